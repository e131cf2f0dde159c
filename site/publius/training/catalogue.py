"""Finding the chain for an author's texts as they now stand. Nothing here trains."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict
from datetime import timedelta
from typing import Any, NamedTuple
from uuid import UUID

from django.db import connection, transaction
from django.db.models import CharField, Q, QuerySet, Value
from django.db.models.functions import Cast, Replace
from django.http import Http404
from django.shortcuts import get_object_or_404
from django.utils import timezone

from chains.errors import InputError
from chains.language.settings import Settings, default_order
from publius.corpora.access import corpora_for
from publius.corpora.models import Author, Corpus
from publius.corpora.removal import unpinned
from publius.corpora.revisions import batches
from publius.corpora.selection import EVERYTHING, Selection, known
from publius.training.models import Chain, Recipe, Source
from publius.training.wording import describe

AnySettings = Settings | Mapping[str, Any] | None
GRACE = timedelta(days=1)


class Wish(NamedTuple):
    """All that defines a chain, apart from the texts."""

    author: Author
    settings: Settings = Settings()
    selection: Selection = EVERYTHING

    @classmethod
    def of(cls, row: Chain | Recipe) -> "Wish":
        assert row.author
        return cls(row.author, Settings(**row.settings), Selection.from_dict(row.selection))

    @property
    def description(self) -> str:
        return describe(self.settings) + (f"; {self.selection.describe()}" if self.selection else "")


def visible_chains(user: Any, edit: bool = False) -> QuerySet[Chain]:
    return Chain.objects.filter(Q(owner=user) | Q(corpus__in=corpora_for(user, edit)))


def get_chain(user: Any, pk: UUID | str, edit: bool = False) -> Chain:
    return get_object_or_404(visible_chains(user, edit).select_related("corpus", "author", "job"), pk=pk)


def get_chains(user: Any, ids: Sequence[UUID]) -> list[Chain]:
    """In the order given. Plain SQL, since building the query would cost a bot more than its sample."""
    keys = [Chain._meta.pk.get_db_prep_value(pk, connection) for pk in ids]
    sql = f"SELECT * FROM {Chain._meta.db_table} WHERE id IN ({', '.join(['%s'] * len(ids))})"
    found = {chain.pk: chain for chain in Chain.objects.raw(sql, keys)}
    others = {pk for pk in ids if pk not in found or found[pk].owner_id != user.pk}
    if others and visible_chains(user).filter(pk__in=others).count() != len(others):
        raise Http404
    return [found[pk] for pk in ids]


def as_settings(given: AnySettings) -> Settings:
    if isinstance(given, Settings):
        return given
    given = given or {}
    return Settings(**{"order": default_order(given.get("unit", "word")), **given})


def chain_for(author: Author, settings: AnySettings = None, selection: Selection = EVERYTHING) -> Chain:
    return voices_for([author], settings, selection)[0]


def require_text(author: Author, selection: Selection) -> None:
    if not _plan([Wish(author, selection=selection)]):
        raise _no_text(author, selection)


def _no_text(author: Author, selection: Selection) -> InputError:
    wanted = f"{selection.describe()}. Widen the choice." if selection else "text to learn from. Add some."
    return InputError(f"{author.name} has no {wanted}")


def voices_for(authors: Sequence[Author], settings: AnySettings, selection: Selection) -> list[Chain]:
    """A chain for each author in turn, all of whom must have text."""
    found = chains_for(authors, settings, selection)
    for author in authors:
        if author.pk not in found:
            raise _no_text(author, selection)
    return [found[author.pk] for author in authors]


def chains_for(
    authors: Iterable[Author], settings: AnySettings = None, selection: Selection = EVERYTHING
) -> dict[UUID, Chain]:
    """A chain, trained or not, for each of these authors of one corpus who has text."""
    wishes = [Wish(author, as_settings(settings), selection) for author in authors]
    return {wish.author.pk: chain for wish, chain in provide(wishes).items()}


def provide(wishes: Sequence[Wish]) -> dict[Wish, Chain]:
    """The current chain of each wish that has text, with rows made for those that are new."""
    plans = _plan(wishes)
    if len(found := _existing(plans)) == len(plans):
        return found
    with transaction.atomic():
        # With the corpus locked, the texts can neither change nor go while their chains are recorded.
        Corpus.objects.select_for_update().get(pk=wishes[0].author.corpus_id)
        plans = _plan(wishes)
        found = _existing(plans)
        new = {wish: plan for wish, plan in plans.items() if wish not in found}
        Chain.objects.bulk_create(chain for chain, _ in new.values())
        Source.objects.bulk_create(
            Source(chain_id=chain.pk, revision_id=UUID(revision), position=position)
            for chain, revisions in new.values()
            for position, revision in enumerate(revisions)
        )
    found |= {wish: chain for wish, (chain, _) in new.items()}
    return {wish: found[wish] for wish in plans}


def look_up(wishes: Sequence[Wish]) -> dict[Wish, Chain]:
    """Like `provide`, but only the rows that there are."""
    return _existing(_plan(wishes))


def is_current(chain: Chain) -> bool:
    """Whether training afresh would give this chain. An uploaded one has nothing to fall behind."""
    if chain.corpus is None:
        return True
    if (
        chain.author is None
        or chain.author.texts.exclude(filters_digest=chain.corpus.filters_digest).exists()
    ):
        return False
    return chain in look_up([Wish.of(chain)]).values()


def standing_wishes(corpus: Corpus) -> list[Wish]:
    """The chains that are kept up to date: each author's default, and those that the user asked for."""
    recipes = Recipe.objects.filter(author__corpus=corpus).select_related("author")
    return [*map(Wish, corpus.authors.all()), *map(Wish.of, recipes)]


@transaction.atomic
def clear_away(corpus: Corpus, **_: Any) -> None:
    """Delete the chains that nothing pins, sparing the standing ones and current ones of the last day."""
    Corpus.objects.select_for_update().get(pk=corpus.pk)
    chains = list(unpinned(corpus.chains.select_related("author")))
    recent = [Wish.of(chain) for chain in chains if chain.author and chain.created > timezone.now() - GRACE]
    spared = set(look_up(standing_wishes(corpus) + recent).values())
    for batch in batches([chain.pk for chain in chains if chain not in spared]):
        Chain.objects.filter(pk__in=batch).delete()


def _plan(wishes: Sequence[Wish]) -> dict[Wish, tuple[Chain, list[str]]]:
    """For each wish that has text, an unsaved chain and its revisions in order."""
    from chains.language.chain_file import VERSION

    if not wishes:
        return {}
    # Pages run this over thousands of texts, and making a UUID or a list of each would be most of the cost.
    keys = [Replace(Cast(field, CharField()), Value("-")) for field in ("author_id", "revision_id")]
    details = ["year", "tags"] if any(wish.selection for wish in wishes) else []
    works = defaultdict(list)
    texts = known(wishes[0].author.corpus, {wish.author for wish in wishes})
    for author_id, *work in texts.values_list(*keys, "revision__words", *details):
        works[author_id].append(work)
    plans = {}
    for wish in wishes:
        author, settings, selection = wish.author, asdict(wish.settings), wish.selection.as_dict()
        chosen = {
            pk: words for pk, words, *more in works[author.pk.hex] if not more or wish.selection.admits(*more)
        }
        inputs = [VERSION, settings, selection, [author.pk.hex, *chosen]]
        if chosen:
            chain = Chain(
                owner_id=author.owner_id,
                corpus_id=author.corpus_id,
                author=author,
                name=author.name,
                key=hashlib.sha256(json.dumps(inputs, sort_keys=True).encode()).hexdigest(),
                settings=settings,
                selection=selection,
                words=sum(chosen.values()),
            )
            plans[wish] = chain, list(chosen)
    return plans


def _existing(plans: dict[Wish, tuple[Chain, list[str]]]) -> dict[Wish, Chain]:
    planned = [chain for chain, _ in plans.values()]
    rows = Chain.objects.filter(
        corpus__in={one.corpus_id for one in planned}, key__in=[one.key for one in planned]
    )
    by_key = {chain.key: chain for chain in rows.select_related("job", "author")}
    return {wish: by_key[chain.key] for wish, (chain, _) in plans.items() if chain.key in by_key}
