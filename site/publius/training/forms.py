from typing import Any

from django import forms

from chains.errors import InputError
from chains.language.settings import Settings, default_order, highest_order
from publius.corpora.forms import SelectionForm
from publius.training.catalogue import as_settings
from publius.training.wording import SMOOTHINGS, SPLITS, UNITS


class ChainForm(SelectionForm):
    unit = forms.ChoiceField(choices=UNITS, help_text="What counts as one step of the chain.")
    split = forms.ChoiceField(
        label="Sequences",
        choices=SPLITS,
        help_text="Where the chain starts afresh. Lines suit verse and lists.",
    )
    lowercase = forms.BooleanField(required=False, label="Ignore capitals")
    order = forms.IntegerField(
        required=False,
        min_value=0,
        widget=forms.NumberInput(
            {"placeholder": f"{default_order('word')}, or {default_order('char')} for characters"}
        ),
        help_text=f"How many earlier tokens the next depends on: up to {highest_order('word')} for words and "
        f"{highest_order('char')} for characters. Order 2 is a trigram model.",
    )
    smoothing = forms.ChoiceField(
        choices=SMOOTHINGS, help_text="How some probability is saved for what the texts never say."
    )
    strength = forms.FloatField(
        required=False,
        help_text="The Dirichlet prior's a, or deleted interpolation's λ. Leave it empty to have it fitted.",
    )

    def clean(self) -> None:
        super().clean()
        if not self.errors and "choose" not in self.data:
            for name in ("order", "strength"):
                try:
                    self.settings(leave_out="strength" if name == "order" else "")
                except InputError as error:
                    return self.add_error(name, str(error))

    def fixed(self) -> dict[str, Any]:
        """What "Choose for me" takes as given."""
        return {name: self.cleaned_data[name] for name in ("unit", "split", "lowercase")}

    def settings(self, leave_out: str = "") -> Settings:
        chosen = {
            name: self.cleaned_data[name] for name in ("order", "smoothing", "strength") if name != leave_out
        }
        return as_settings(
            self.fixed() | {name: value for name, value in chosen.items() if value is not None}
        )


class ChainFileForm(forms.Form):
    file = forms.FileField(label="Chain file", widget=forms.FileInput({"accept": ".chain"}))
