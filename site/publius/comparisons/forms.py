from typing import Any

from django import forms
from django.core.exceptions import ValidationError

from publius.comparisons.question import Question
from publius.corpora.forms import NameField, SelectionForm
from publius.corpora.models import Author, Corpus, Text
from publius.corpora.selection import questioned_texts
from publius.training.forms import ChainForm

_PRIOR = forms.FloatField(min_value=0, required=False)


class ComparisonForm(SelectionForm):
    """Every field may be left out, so that another page can post a text alone."""

    pasted = forms.CharField(
        label="Paste the text",
        required=False,
        strip=False,
        widget=forms.Textarea({"rows": 9, "dir": "auto", "class": "prose"}),
    )
    title = NameField(label="Title (optional)", required=False)
    texts = forms.ModelMultipleChoiceField(Text.objects.none(), required=False)
    all_questioned = forms.BooleanField(required=False)
    # Browsers send nothing for unticked boxes: this tells "no candidates" from "the usual ones".
    choosing = forms.BooleanField(required=False)
    candidates = forms.MultipleChoiceField(required=False)
    closed = forms.BooleanField(
        required=False,
        label="The author is certainly one of the candidates",
        help_text="Tick this only if other evidence rules out everyone else.",
    )
    suspect = forms.ChoiceField(
        required=False,
        label="Question",
        help_text="With one suspect, the other candidates stand for everyone else who might have written it.",
    )

    def __init__(self, corpus: Corpus, authors: list[Author], *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.corpus, self.authors = corpus, {str(author.pk): author for author in authors}
        fields: dict[str, Any] = self.fields
        fields["texts"].queryset = corpus.texts.all()
        fields["candidates"].choices = [(pk, pk) for pk in self.authors]
        fields["suspect"].choices = [
            ("", "Who wrote it?"),
            *((pk, f"Did {author.name} write it?") for pk, author in self.authors.items()),
        ]

    def clean(self) -> None:
        super().clean()
        data = self.cleaned_data
        if data["choosing"] and len(data.get("candidates", ())) < 2:
            self.add_error(None, "Tick at least two candidates.")
        data["priors"] = {}
        for pk in data.get("candidates") or self.authors:
            try:
                weight = _PRIOR.clean(self.data.get(f"prior-{pk}"))
            except ValidationError:
                self.add_error(None, f"The prior for {self.authors[pk].name} must be a number from 0 up.")
            else:
                if weight not in (None, 1):
                    data["priors"][pk] = weight

    def question(self) -> Question:
        data = self.cleaned_data
        chosen = {*data["candidates"], data["suspect"]} - {""} if data["candidates"] else set()
        candidates = () if chosen == self.authors.keys() else tuple(sorted(chosen))
        if data["suspect"]:
            return Question(candidates, self.selection(), suspect=data["suspect"])
        return Question(candidates, self.selection(), data["priors"], data["closed"])

    def chosen_texts(self) -> list[Text]:
        texts = list(self.cleaned_data["texts"])
        if self.cleaned_data["all_questioned"]:
            texts += questioned_texts(self.corpus)
        return list(dict.fromkeys(texts))

    def candidate_rows(self) -> list[tuple[Author, bool, str]]:
        """Each author, whether they are ticked, and their prior as it was typed."""
        ticked = set(self["candidates"].value() or ()) if self.data.get("choosing") else self.authors
        return [
            (author, pk in ticked, self.data.get(f"prior-{pk}", "1")) for pk, author in self.authors.items()
        ]


class SettingsForm(ChainForm):
    """The works are those that the comparison pinned."""

    year_from = year_to = tags = None  # type: ignore[assignment]
