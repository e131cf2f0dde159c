"""The state of the writing page, all of which is in its address."""

from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple
from uuid import UUID

from django.http import Http404, HttpRequest, QueryDict

from chains.errors import InputError
from chains.language.settings import Settings, default_order
from publius.corpora.access import get_corpus
from publius.corpora.models import Author
from publius.corpora.selection import Selection, known
from publius.generation.forms import ControlsForm
from publius.generation.writing import MOST_VOICES, new_seed
from publius.training import catalogue
from publius.training.models import Chain

_EVEN_SHARE = "50"
_QUOTING_ORDER = {
    "word": 5,
    "spaced": 5,
    "char": 12,
}  # Where the slider ends: by then a chain all but quotes.


class Choice(NamedTuple):
    author: Author
    chosen: bool
    share: str


class Desk:
    """Writes with a corpus's authors, or with one uploaded chain."""

    def __init__(self, request: HttpRequest, corpus_id: UUID | None, chain_id: UUID | None) -> None:
        self.user, self.path = request.user, request.path
        self.corpus = get_corpus(self.user, corpus_id) if corpus_id else None
        self.query = query = request.GET.copy()
        self.pattern = (
            catalogue.get_chain(self.user, chain_id) if chain_id else self._pattern(query.get("chain"))
        )
        """The chain whose settings and choice of works the voices follow."""
        self.settings = Settings(**self.pattern.settings) if self.pattern else Settings()
        self.changed = bool(
            self.corpus and query.get("version", str(self.corpus.version)) != str(self.corpus.version)
        )
        self.reseeded = bool(query.pop("again", None)) or not query.get("seed")
        if self.reseeded:
            query["seed"] = str(new_seed())
        unit = (
            query.get("unit") if self.corpus and query.get("unit") in _QUOTING_ORDER else self.settings.unit
        )
        self.trained_order = self.settings.order if unit == self.settings.unit else default_order(str(unit))
        self.highest_order = max(self.trained_order, _QUOTING_ORDER[str(unit)] if self.corpus else 0)
        self.unit_changed = query.get("order_unit", unit) != unit
        if self.unit_changed:
            query["order"] = str(self.trained_order)
        query["unit"] = query["order_unit"] = str(unit)
        if self.corpus:
            query["version"] = str(self.corpus.version)
        if "measure" in query:
            query.setdefault("length", "")
        for name, value in (
            ControlsForm.DEFAULTS | {"order": self.trained_order, "split": self.settings.split}
        ).items():
            query.setdefault(name, str(value))
        self.form = ControlsForm(query)
        self.form.fields["order"].widget.attrs["max"] = self.highest_order
        self.mode = query["mode"]

    @cached_property
    def choices(self) -> list[Choice]:
        if self.corpus is None:
            return []
        authors = list(self.corpus.authors.filter(pk__in=known(self.corpus).values("author")))
        if authors and "author" not in self.query and "voices" not in self.query:
            self.query["author"] = str(authors[0].pk)
        chosen = set(self.query.getlist("author"))
        return [
            Choice(a, str(a.pk) in chosen, str(self.query.get(f"share-{a.pk}", _EVEN_SHARE))) for a in authors
        ]

    @cached_property
    def options(self) -> dict[str, Any]:
        options = self.form.options()
        order = min(int(self.form.cleaned_data["order"]), self.highest_order)
        # At the chain's own order the generator may back off to meet a constraint; a moved slider is obeyed.
        options["order"] = None if order == self.trained_order else order
        if (
            len(shares := [choice.share for choice in self.choices if choice.chosen]) > 1
            and self.mode != "apart"
        ):
            if not all(share.isdecimal() and len(share) < 4 for share in shares):
                raise InputError("A voice's share must be a whole number from 0 to 100.")
            options["weights"] = [int(share) for share in shares]
        return options

    @cached_property
    def chains(self) -> list[Chain]:
        if self.corpus is None:
            assert self.pattern
            return [self.pattern]
        authors = [choice.author for choice in self.choices if choice.chosen]
        if not 1 <= len(authors) <= MOST_VOICES:
            raise InputError(
                f"Choose at most {MOST_VOICES} voices at once." if authors else "Choose a voice."
            )
        order = (
            self.highest_order if (self.options["order"] or 0) > self.trained_order else self.trained_order
        )
        data = self.form.cleaned_data
        settings = replace(self.settings, unit=data["unit"], split=data["split"], order=order)
        selection = Selection.from_dict(self.pattern.selection if self.pattern else {})
        return catalogue.voices_for(authors, settings, selection)

    def address(self) -> str:
        """The query that brings back what is on the page."""
        query = QueryDict(mutable=True)
        query.setlist("author", [str(choice.author.pk) for choice in self.choices if choice.chosen])
        for name, values in self.query.lists():
            if any(values) and not (name.startswith("share-") and values == [_EVEN_SHARE]):
                query.setlist(name, values)
        return query.urlencode()

    def _pattern(self, chain_id: str | None) -> Chain | None:
        """A link may outlive its chain; the page then falls back to the default settings."""
        try:
            return catalogue.get_chain(self.user, UUID(chain_id)) if chain_id else None
        except (ValueError, Http404):
            return None
