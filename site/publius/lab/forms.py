from typing import Any, NamedTuple

from django import forms

from chains import limits
from chains.errors import InputError
from publius.lab.building import EDITABLE_BYTES, as_text, submit
from publius.lab.models import NAME_LENGTH, Brought

GRID_STATES = 12
REMEDIES = ("normalise", "transpose")


class Kind(NamedTuple):
    tab: str
    label: str
    help: str
    example: str


KINDS = {
    "grid": Kind("Grid", "", "", ""),
    "matrix": Kind(
        "Matrix",
        "Matrix",
        (
            "Rows are “from” and columns “to”, with or without names. Cells may be 1/3, 0.25, "
            "25% or counts, and blank for 0."
        ),
        ",sun,rain\nsun,0.8,0.2\nrain,1/3,2/3",
    ),
    "edges": Kind(
        "Edge list",
        "Arrows",
        "A line for each arrow: from, to, and perhaps a weight.",
        "home,shop,3\nhome,news,1\nshop,home\nnews,shop",
    ),
    "sequences": Kind(
        "Observed sequences",
        "Sequences",
        "A line for each sequence of states, or one sequence down a column.",
        "sun sun rain sun sun sun rain rain\nrain sun sun",
    ),
    "sentence": Kind(
        "Sentence", "Text", "Each word and mark becomes a state.", "One fish, two fish, red fish, blue fish."
    ),
    "design": Kind(
        "Design",
        "Wanted shares",
        (
            "A line for each state, with how much of the long run it should get. "
            "Metropolis-Hastings builds a chain to match."
        ),
        "valley: 1\nhill: 4\npass: 1\npeak: 6",
    ),
}


class SourceForm(forms.Form):
    """Typed text or a file. A small file is moved into the text box, so that a fault can be mended there."""

    name = forms.CharField(max_length=NAME_LENGTH, required=False, help_text="Optional.")
    source = forms.CharField(
        required=False,
        strip=False,
        max_length=limits.PASTED_BYTES,
        widget=forms.Textarea({"rows": 9, "spellcheck": "false", "class": "source", "dir": "auto"}),
    )
    file = forms.FileField(
        label="Or a file", required=False, help_text="CSV, TSV, XLSX, plain text or Matrix Market."
    )

    has_upload = False
    untitled = "Untitled chain"

    def options(self) -> dict[str, Any]:
        raise NotImplementedError

    def submit(self, row: Brought, **remedies: bool) -> None:
        cleaned = self.cleaned_data
        row.name, row.source = cleaned["name"] or self.untitled, cleaned["source"]
        row.options = self.options() | remedies
        submit(row, cleaned.get("file"))

    def clean(self) -> dict[str, Any]:
        cleaned = self.cleaned_data
        if upload := cleaned.get("file"):
            cleaned["name"] = cleaned.get("name") or upload.name.rsplit(".", 1)[0][:NAME_LENGTH]
            cleaned["source"] = ""
            if upload.size <= EDITABLE_BYTES:
                try:
                    cleaned["source"], cleaned["file"] = as_text(upload).replace("\0", ""), None
                except InputError as error:
                    raise forms.ValidationError({"file": str(error)}) from None
                self.data = self.data.copy()  # type: ignore[attr-defined]
                self.data[("source")], self.data["name"] = cleaned["source"], cleaned["name"]
        if not cleaned.get("source", "").strip():
            cleaned["source"] = ""
            if not (cleaned.get("file") or self.has_upload or self.errors):
                self.add_error("source", "Type something here, or choose a file.")
        return cleaned


class ChainForm(SourceForm):
    prior = forms.FloatField(
        label="Dirichlet prior",
        min_value=0,
        required=False,
        help_text=(
            "Added to every count, so that what was never seen stays possible. "
            "Leave it empty for maximum likelihood."
        ),
    )
    proposal = forms.ChoiceField(
        label="Each step proposes",
        choices=[
            ("line", "a neighbour in the list"),
            ("ring", "a neighbour, with the ends joined"),
            ("any", "any state"),
        ],
    )

    def __init__(self, kind: str, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        source = self.fields["source"]
        source.label, source.help_text = KINDS[kind].label, KINDS[kind].help
        source.widget.attrs["placeholder"] = KINDS[kind].example
        wanted = {
            "prior": kind not in ("grid", "design"),
            "proposal": kind == "design",
            "file": kind not in ("grid", "design"),
        }
        for field in (field for field, kept in wanted.items() if not kept):
            del self.fields[field]

    def options(self) -> dict[str, Any]:
        return {key: value for key in ("prior", "proposal") if (value := self.cleaned_data.get(key))}


class WebForm(SourceForm):
    untitled = "Untitled web"

    damping = forms.FloatField(
        initial=0.85,
        min_value=0,
        max_value=1,
        help_text="The chance of following a link rather than jumping.",
    )
    self_loops = forms.ChoiceField(
        label="Links from a page to itself",
        choices=[("keep", "Keep them"), ("drop", "Ignore them"), ("add", "Give every page one")],
    )
    favour = forms.CharField(
        label="Jumps land on",
        required=False,
        max_length=100_000,
        help_text="Such as “home: 3, news: 1”. Leave it empty for every page alike.",
    )
    words = forms.CharField(
        label="Words on the pages",
        required=False,
        max_length=limits.PASTED_BYTES,
        widget=forms.Textarea({"rows": 5, "class": "source", "dir": "auto"}),
        help_text="Optional, for searching. A line for each page: “page: its words”.",
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["source"].label = "Links"
        self.fields["source"].help_text = "A line for each link: from, to, and perhaps a weight."

    def options(self) -> dict[str, Any]:
        return {key: self.cleaned_data[key] for key in ("damping", "self_loops", "favour", "words")}


class QuestionForm(forms.Form):
    """The options of the questions, as a page's address holds them."""

    start = forms.CharField(required=False, max_length=2_000)
    target = forms.CharField(required=False, max_length=2_000)
    around = forms.CharField(required=False, max_length=2_000)
    sequence = forms.CharField(required=False, max_length=4_000)
    steps = forms.IntegerField(required=False, min_value=0, max_value=10**15)
    up = forms.FloatField(required=False, min_value=0, max_value=1)
