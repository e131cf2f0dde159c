"""The checks, and what they say."""

import hashlib
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Protocol

from chains.progress import Progress, silent
from chains.survey.language import odd_ones
from chains.survey.overlap import overlaps
from chains.survey.words import Words, words_of

DUPLICATE_SHARE = 0.8
PASSAGE_WORDS = 30
LITTLE_WORDS = 1_000


class Work(Protocol):
    """Such as a `chains.Text`. A questioned text has no author."""

    @property
    def title(self) -> str: ...
    @property
    def author(self) -> str: ...
    @property
    def prose(self) -> str: ...


@dataclass(frozen=True)
class Finding:
    """`works` are indices into what was surveyed. `spans`, if any, are offsets into the prose of each."""

    kind: str  # "duplicate", "shared", "language" or "little"
    message: str
    works: tuple[int, ...] = ()
    spans: tuple[tuple[int, int], ...] = ()


def survey(works: Sequence[Work], progress: Progress = silent) -> list[Finding]:
    """Everything about these works that could mislead a chain or a comparison."""
    texts = []
    for words in words_of([work.prose for work in works]):
        texts.append(words)
        progress("Checking the texts", 0.7 * len(texts) / len(works))
    return [*_repeats(works, texts), *_languages(works, texts), *_shortages(works, texts)]


def _cite(work: Work) -> str:
    return f"“{work.title}” ({work.author})" if work.author else f"“{work.title}”"


def _repeats(works: Sequence[Work], texts: Sequence[Words]) -> Iterator[Finding]:
    firsts: dict[bytes, int] = {}
    for index, words in enumerate(texts):
        first = firsts.setdefault(hashlib.sha256(words.codes.tobytes()).digest(), index)
        if first != index and len(words):
            message = f"{_cite(works[index])} has the same words as {_cite(works[first])}."
            yield Finding("duplicate", message, (index, first))

    # Works with authors go first, so that a questioned text never stands between two that share a passage.
    distinct = sorted(firsts.values(), key=lambda index: not works[index].author)
    for earlier, later, runs in overlaps([texts[index].codes for index in distinct]):
        one, other = distinct[earlier], distinct[later]
        shorter, longer = sorted((other, one), key=lambda index: len(texts[index]))
        share = min(1.0, sum(run.length for run in runs) / len(texts[shorter]))
        passages = [run for run in runs if run.length >= PASSAGE_WORDS]
        if share >= DUPLICATE_SHARE:
            message = f"{share:.0%} of {_cite(works[shorter])} is also in {_cite(works[longer])}."
            yield Finding("duplicate", message, (shorter, longer))
        elif passages and works[other].author not in ("", works[one].author):
            longest = max(passages, key=lambda run: run.length)
            what = "a passage" if len(passages) == 1 else f"{len(passages):,} passages, the longest"
            yield Finding(
                "shared",
                f"{_cite(works[one])} and {_cite(works[other])} share {what} of {longest.length:,} words.",
                (one, other),
                (
                    texts[one].span(longest.earlier, longest.length),
                    texts[other].span(longest.later, longest.length),
                ),
            )


def _languages(works: Sequence[Work], texts: Sequence[Words]) -> Iterator[Finding]:
    for index in odd_ones([words.codes for words in texts]):
        message = f"{_cite(works[index])} hardly uses the words that are commonest in the other texts."
        yield Finding("language", message, (index,))


def _shortages(works: Sequence[Work], texts: Sequence[Words]) -> Iterator[Finding]:
    totals: Counter[str] = Counter()
    for index, (work, words) in enumerate(zip(works, texts, strict=True)):
        totals[work.author] += len(words)
        if not len(words):
            yield Finding("little", f"{_cite(work)} has no words.", (index,))
    for author, total in totals.items():
        if author and total < LITTLE_WORDS:
            yield Finding("little", f"{author} has only {total:,} word{'s' * (total != 1)}.")
