"""The generator's controls."""

from typing import Any

from django import forms

from chains.errors import InputError


def _slider(label: str, low: float, high: float, step: float, help_text: str) -> forms.FloatField:
    widget = forms.NumberInput({"type": "range", "step": step, "class": "instant"})
    return forms.FloatField(label=label, min_value=low, max_value=high, widget=widget, help_text=help_text)


def _number(label: str, least: int = 1, placeholder: str = "", help_text: str = "") -> forms.IntegerField:
    widget = forms.NumberInput({"class": "typed", "placeholder": placeholder})
    return forms.IntegerField(
        label=label, min_value=least, max_value=10**9, required=False, widget=widget, help_text=help_text
    )


def _words(label: str, help_text: str = "") -> forms.CharField:
    widget = forms.TextInput({"class": "typed", "dir": "auto", "autocomplete": "off"})
    return forms.CharField(label=label, required=False, max_length=2000, widget=widget, help_text=help_text)


def _choice(
    label: str, choices: dict[str, str], widget: type[forms.Widget] = forms.Select
) -> forms.ChoiceField:
    return forms.ChoiceField(label=label, choices=choices, widget=widget({"class": "instant"}))


def _tick(label: str, help_text: str = "") -> forms.BooleanField:
    return forms.BooleanField(
        label=label, required=False, widget=forms.CheckboxInput({"class": "instant"}), help_text=help_text
    )


class ControlsForm(forms.Form):
    DEFAULTS = {
        "mode": "write",
        "length": 3,
        "measure": "sentences",
        "count": 1,
        "temperature": 1,
        "top_p": 1,
    }

    mode = _choice(
        "Mode", {"write": "Write", "apart": "Side by side", "step": "Step through"}, forms.RadioSelect
    )
    length = _number("Length", placeholder="any")
    measure = _choice("Counted in", {"sentences": "sentences", "words": "words", "characters": "characters"})
    count = _number("Samples", placeholder="1")
    order = _slider("Order", 0, 16, 1, "Low is noise, high is quotation.")
    temperature = _slider("Temperature", 0.1, 3, 0.05, "Low is tame, high is wild.")

    start = _words("Starts with")
    contain = _words("Contains", "Words or phrases, with commas between.")
    end = _words("Ends with")
    never = _words("Never uses", "Words or phrases, with commas between.")
    least = _number("At least")
    most = _number("At most")

    max_copy = _number(
        "Longest copied run", 0, "12", "In words. Left empty, it gives way where a corpus is too small."
    )
    copy_freely = _tick("Copy without limit")
    unbalanced = _tick("Allow unbalanced quotes")
    smoothed = _tick("Sample from the smoothed chain", "Any word can then follow any other.")
    top_p = _slider("Top-p", 0.05, 1, 0.05, "Keep only the likeliest tokens that add up to this share.")
    unit = _choice(
        "One step is", {"word": "a word", "char": "a character (invents words)", "spaced": "a spaced token"}
    )
    split = _choice(
        "The texts are", {"sentence": "sentences", "line": "lines (verse, names)", "text": "unbroken"}
    )
    seed = _number("Seed", 0, help_text="The same seed and settings give the same text.")

    def options(self) -> dict[str, Any]:
        """For `chains.generate`, apart from the order and the weights, which depend on the chains."""
        if not self.is_valid():
            name, errors = next(iter(self.errors.items()))
            raise InputError(f"{self.fields[name].label}: {errors[0]}")
        data = self.cleaned_data
        bounded = "characters" if data["measure"] == "characters" else "words"
        return {
            **{name: data[name] for name in ("seed", "temperature", "top_p", "start", "end", "smoothed")},
            **{name: _phrases(data[name]) for name in ("contain", "never")},
            "count": data["count"] or 1,
            data["measure"]: data["length"],
            f"min_{bounded}": data["least"],
            f"max_{bounded}": data["most"],
            "max_copy": None if data["copy_freely"] else data["max_copy"],
            "original": not data["copy_freely"],
            "balanced": not data["unbalanced"],
        }


def _phrases(typed: str) -> list[str]:
    return [
        phrase.strip()
        for phrase in typed.translate(dict.fromkeys(map(ord, "，、،"), ",")).split(",")
        if phrase.strip()
    ]
