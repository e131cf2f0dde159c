import json
import re
from typing import Any

from django import forms
from django.db.models import Q, QuerySet

from publius.corpora.authors import tidy
from publius.corpora.models import NAME_LENGTH, YEAR_LIMIT, Author, Corpus, Text
from publius.corpora.selection import Selection


class NameField(forms.CharField):
    def __init__(self, suggestions: str = "", **options: Any) -> None:
        attributes = {"dir": "auto", "autocomplete": "off"} | ({"list": suggestions} if suggestions else {})
        super().__init__(max_length=NAME_LENGTH, widget=forms.TextInput(attributes), **options)


class YearField(forms.IntegerField):
    def __init__(self, **options: Any) -> None:
        super().__init__(min_value=-YEAR_LIMIT, max_value=YEAR_LIMIT, required=False, **options)


class ListField(forms.CharField):
    """Items separated by commas or line breaks."""

    def __init__(self, separators: str = ",;\n，、", max_length: int = 1_000, **options: Any) -> None:
        self.separators = separators
        super().__init__(required=False, max_length=max_length, **options)

    def prepare_value(self, value: Any) -> Any:
        return ", ".join(value) if isinstance(value, list | tuple) else value

    def clean(self, value: Any) -> list[str]:
        items = map(tidy, re.split(f"[{self.separators}]", super().clean(self.prepare_value(value))))
        return list(dict.fromkeys(filter(None, items)))


class SelectionForm(forms.Form):
    year_from = YearField(label="From year")
    year_to = YearField(label="Up to year")
    tags = ListField(label="With the tags", help_text="Separated by commas. A work must have them all.")

    def clean(self) -> None:
        first, last = self.cleaned_data.get("year_from"), self.cleaned_data.get("year_to")
        if first is not None and last is not None and first > last:
            self.add_error("year_to", "The last year comes before the first.")

    def selection(self) -> Selection:
        return Selection.from_dict(self.cleaned_data)


class OverruleForm(forms.Form):
    author = NameField("authors", required=False, help_text="Leave it empty to go by folders and file names.")
    tags = ListField(help_text="Separated by commas.")
    questioned = forms.BooleanField(required=False, label="The authorship is in question")


class UploadForm(OverruleForm):
    # Browsers send only the last part of a file's path, so the page sends the whole of each here.
    paths = forms.CharField(required=False, widget=forms.HiddenInput)

    def overruled(self) -> dict[str, Any]:
        return {name: self.cleaned_data[name] for name in OverruleForm.base_fields}

    def names(self, sent: list[Any]) -> list[str]:
        try:
            paths = json.loads(self.cleaned_data["paths"])
        except ValueError:
            paths = None
        if not (
            isinstance(paths, list) and len(paths) == len(sent) and all(isinstance(p, str) for p in paths)
        ):
            paths = [file.name for file in sent]
        return [path.encode(errors="replace").decode().replace("\0", "")[-1_000:] for path in paths]


class PasteForm(OverruleForm):
    pasted = forms.CharField(label="Text", strip=False, widget=forms.Textarea({"rows": 8, "dir": "auto"}))
    title = NameField(required=False)
    author = NameField("authors", required=False)
    year = YearField()


class ColumnsForm(forms.Form):
    text = forms.ChoiceField(label="The text is in")
    author = forms.ChoiceField(label="The author is in", required=False)
    title = forms.ChoiceField(label="The title is in", required=False)
    year = forms.ChoiceField(label="The year is in", required=False)

    def __init__(self, header: list[str], *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        for field in self.fields.values():
            assert isinstance(field, forms.ChoiceField)
            field.choices = [("", "No column")] * (not field.required) + [(name, name) for name in header]

    def clean(self) -> None:
        if self.cleaned_data.get("text", "?") == self.cleaned_data.get("author"):
            self.add_error("author", "The author and the text cannot be in the same column.")


class CorpusForm(forms.Form):
    name = NameField()
    leave_out_speech = forms.BooleanField(
        required=False,
        label="Leave out quoted speech",
        help_text="Characters have voices of their own. This keeps only the narrator's.",
    )
    leave_out_labels = forms.BooleanField(
        required=False,
        label="Leave out speaker labels",
        help_text="Such as “HAMLET:” in plays and transcripts.",
    )
    leave_out_words = ListField(
        ",;\n，、",
        max_length=200_000,
        label="Leave out these words",
        help_text="Separated by commas or line breaks. Names of people and places are the usual choice.",
        widget=forms.Textarea({"rows": 3, "dir": "auto"}),
    )


class TextForm(forms.Form):
    title = NameField()
    author = NameField("authors", required=False)
    year = YearField()
    tags = ListField(help_text="Separated by commas.")
    questioned = forms.BooleanField(
        required=False,
        label="The authorship is in question",
        help_text="No chain learns from a questioned text.",
    )


class TrimForm(forms.Form):
    words = forms.CharField(
        label="Words of the text",
        help_text="Select them in the text, or type them.",
        widget=forms.Textarea({"rows": 2, "dir": "auto"}),
    )
    part = forms.ChoiceField(
        label="Leave out",
        choices=[
            ("before", "Everything before them"),
            ("after", "Everything after them"),
            ("these", "These words, wherever they are"),
        ],
    )


class SplitForm(forms.Form):
    pattern = NameField(
        label="Each work begins with a line like",
        help_text="Write # for a number, in figures or Roman numerals, and * for anything.",
    )
    regex = forms.BooleanField(required=False, label="This is a regular expression")


class BulkForm(forms.Form):
    action = forms.ChoiceField(
        label="With the ticked texts",
        choices=[
            ("author", "Set the author"),
            ("year", "Set the year"),
            ("tag", "Add tags"),
            ("untag", "Take tags off"),
            ("questioned", "Mark as questioned"),
            ("known", "Mark as known"),
            ("move", "Move to another corpus"),
            ("delete", "Delete"),
        ],
    )
    author = NameField("authors", required=False)
    year = YearField()
    tags = ListField()
    to = forms.ModelChoiceField(
        Corpus.objects.none(), required=False, label="Corpus", empty_label="Choose one"
    )

    def __init__(self, corpus: Corpus, *args: Any) -> None:
        super().__init__(*args)
        self.fields["to"].queryset = Corpus.objects.filter(owner=corpus.owner_id).exclude(pk=corpus.pk)  # type: ignore[attr-defined]

    def clean(self) -> None:
        action = self.cleaned_data.get("action", "")
        field, wanted = {
            "author": ("author", "Name the author."),
            "tag": ("tags", "Give a tag."),
            "untag": ("tags", "Give a tag."),
            "move": ("to", "Choose a corpus."),
        }.get(action, (None, ""))
        if field and not self.cleaned_data.get(field, True):
            self.add_error(field, wanted)


class RenameForm(forms.Form):
    name = NameField()


class MergeForm(forms.Form):
    into = forms.ModelChoiceField(
        Author.objects.none(), label="Give all their texts to", empty_label="Choose an author"
    )

    def __init__(self, author: Author, *args: Any) -> None:
        super().__init__(*args)
        self.fields["into"].queryset = author.corpus.authors.exclude(pk=author.pk)  # type: ignore[attr-defined]


_KINDS = {
    "known": Q(questioned=False, author__isnull=False),
    "questioned": Q(questioned=True),
    "unassigned": Q(questioned=False, author=None),
}


class SearchForm(forms.Form):
    q = forms.CharField(label="Title, author or file name", required=False, widget=forms.SearchInput)
    show = forms.ChoiceField(
        required=False,
        choices=[
            ("", "All texts"),
            ("known", "Known"),
            ("questioned", "Questioned"),
            ("unassigned", "With no author"),
        ],
        widget=forms.Select({"data-autosubmit": True}),
    )
    author = forms.UUIDField(required=False, widget=forms.HiddenInput)

    def matching(self, corpus: Corpus) -> QuerySet[Text]:
        if not self.is_valid():
            return corpus.texts.none()
        given = self.cleaned_data
        texts = corpus.texts.filter(_KINDS.get(given["show"], Q()))
        for word in given["q"].split()[:20]:
            texts = texts.filter(
                Q(title__icontains=word) | Q(name__icontains=word) | Q(author__name__icontains=word)
            )
        return texts.filter(author=given["author"]) if given["author"] else texts
