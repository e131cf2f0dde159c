"""The answers, as plain values, and the sentences that state them."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Literal

from chains.spreadsheet import to_csv

Reason = Literal["attributed", "someone else", "too close", "too short", "unlike", "known work"]

# The verbal scale of forensic reporting: the least log10 of the ratio for each phrase.
_STRENGTHS = ((4, "very strong"), (3, "strong"), (2, "moderately strong"), (1, "moderate"), (0.3, "weak"))


def percent(probability: float) -> str:
    """Never 0% or 100%: no test supports either."""
    return "over 99%" if probability > 0.99 else "under 1%" if probability < 0.01 else f"{probability:.0%}"


def strength_of(log10_ratio: float) -> str:
    return next((phrase for least, phrase in _STRENGTHS if abs(log10_ratio) >= least), "no")


@dataclass(frozen=True)
class Standing:
    name: str
    probability: float
    score: float
    """The sum of the evidence, in standard deviations above other authors' texts."""
    delta: float
    """The Cosine Delta distance: lower is nearer."""


@dataclass(frozen=True)
class Quote:
    start: int
    end: int
    work: str


@dataclass(frozen=True)
class Reliability:
    """The self-test at the nearest length: all its passages, and those judged about as confidently."""

    length: int
    trials: int
    right: int
    alike: int
    alike_right: int

    @property
    def sentence(self) -> str:
        said = (
            f"On held-out passages of about {self.length:,} words from this corpus, the likeliest "
            f"candidate was the author {self.right:,} times in {self.trials:,}"
        )
        if self.alike < 10 or self.alike == self.trials:
            return f"{said}."
        return (
            f"{said}, and {self.alike_right:,} times in {self.alike:,} when it led about as clearly as here."
        )


@dataclass(frozen=True)
class Verdict:
    text: str
    words: int
    best: str
    verdict: str
    """`best`, or empty for no one."""
    probability: float
    someone_else: float
    closed: bool
    reason: Reason
    sentence: str
    candidates: tuple[Standing, ...]
    delta_best: str
    reliability: Reliability
    notices: tuple[str, ...]
    quoted: tuple[Quote, ...]
    known_works: tuple[str, ...]
    left_out: tuple[str, ...]

    @classmethod
    def from_dict(cls, values: Mapping[str, Any]) -> "Verdict":
        """The reverse of `dataclasses.asdict`, also after a passage through JSON."""
        fields = _restore(values)
        fields["candidates"] = tuple(Standing(**standing) for standing in values["candidates"])
        fields["reliability"] = Reliability(**values["reliability"])
        return cls(**fields)


@dataclass(frozen=True)
class Verification:
    text: str
    words: int
    suspect: str
    log10_ratio: float
    ratio: float
    """How many times likelier the evidence is if the suspect wrote the text than if someone else did."""
    favours: Literal["suspect", "someone else", "neither"]
    strength: str
    cllr: float
    sentence: str
    notices: tuple[str, ...]
    quoted: tuple[Quote, ...]
    known_works: tuple[str, ...]
    left_out: tuple[str, ...]

    @classmethod
    def from_dict(cls, values: Mapping[str, Any]) -> "Verification":
        return cls(**_restore(values))


def _restore(values: Mapping[str, Any]) -> dict[str, Any]:
    tuples = {name: tuple(values[name]) for name in ("notices", "known_works", "left_out")}
    return {**values, **tuples, "quoted": tuple(Quote(**quote) for quote in values["quoted"])}


def verdicts_csv(verdicts: Iterable[Verdict]) -> str:
    return _csv(
        ("text", "best", "verdict", "probability", "someone_else", "reason", "words", "delta_best"), verdicts
    )


def verifications_csv(results: Iterable[Verification]) -> str:
    return _csv(("text", "suspect", "ratio", "log10_ratio", "favours", "strength", "cllr", "words"), results)


def _csv(header: tuple[str, ...], results: Iterable[Verdict | Verification]) -> str:
    rows = ([*(getattr(result, name) for name in header), " ".join(result.notices)] for result in results)
    shown = ([float(f"{cell:.4g}") if isinstance(cell, float) else cell for cell in row] for row in rows)
    return to_csv([*header, "notices"], shown)
