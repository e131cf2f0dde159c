"""What a person may ask of the generator."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from chains.errors import InputError

DEFAULT_MAX_COPY = 12
MOST_REQUIRED = 8
LONGEST_PHRASE = 200
UNBOUNDED = 2**40


@dataclass(frozen=True)
class Dials:
    """What shapes the odds of each step."""

    weights: tuple[float, ...]
    order: int
    temperature: float
    top_p: float
    smoothed: bool


@dataclass(frozen=True)
class Request:
    count: int = 1
    seed: int | None = None

    sentences: int | None = None
    """With no length given, a sample is one sentence (or line)."""
    words: int | None = None
    """Exactly so many, in whole sentences. Where the chain cannot do that, it comes near and says so."""
    characters: int | None = None
    """At most so many, and as near as whole sentences come."""
    min_words: int | None = None
    max_words: int | None = None
    min_characters: int | None = None
    max_characters: int | None = None

    start: str = ""
    contain: str | Sequence[str] = ()
    end: str = ""
    never: str | Sequence[str] = ()

    max_copy: int | None = None
    """The longest run of words to share with the source. The default can yield; a given limit cannot."""
    original: bool = True
    """False lifts the limit on copying."""
    balanced: bool = True

    weights: Sequence[float] | None = None
    """Each chain's share of a blend, whatever the amount of its text."""
    order: int | None = None
    temperature: float = 1.0
    top_p: float = 1.0
    smoothed: bool = False

    def __post_init__(self) -> None:
        lengths = ("words", "characters", "min_words", "max_words", "min_characters", "max_characters")
        least = dict.fromkeys(("count", "sentences", *lengths), 1) | {"seed": 0, "max_copy": 0, "order": 0}
        for name, bound in least.items():
            value = getattr(self, name)
            if value is not None and (not isinstance(value, int) or value < bound):
                raise InputError(
                    f"{name.replace('_', ' ').capitalize()} must be a whole number from {bound} up."
                )
        if not 0 <= self.temperature <= 10:
            raise InputError("The temperature must be from 0 to 10.")
        if not 0 < self.top_p <= 1:
            raise InputError("Top-p must be above 0 and at most 1.")
        if self.measure == "characters" and (self.words or self.min_words or self.max_words):
            raise InputError("Give the length in words or in characters, not both.")
        if self.max_copy is not None and not self.original:
            raise InputError("A limit on copying is both set and lifted; choose one.")
        low, high = self.bounds
        if not low <= (self.target or low) <= high:
            raise InputError(
                "The lengths contradict each other; keep the length between the least and greatest."
            )
        if len(self.required) > MOST_REQUIRED:
            raise InputError(f"At most {MOST_REQUIRED} words or phrases can be required; drop some.")
        if any(len(phrase) > LONGEST_PHRASE for phrase in (*self.required, *self.banned, self.end)):
            raise InputError(f"A required or banned phrase may have at most {LONGEST_PHRASE} characters.")

    @property
    def measure(self) -> str:
        return "characters" if self.characters or self.min_characters or self.max_characters else "words"

    @property
    def target(self) -> int | None:
        return self.words or self.characters

    @property
    def bounds(self) -> tuple[int, int]:
        return self.min_words or self.min_characters or 1, self.max_words or self.max_characters or UNBOUNDED

    @property
    def required(self) -> tuple[str, ...]:
        return _phrases(self.contain)

    @property
    def banned(self) -> tuple[str, ...]:
        return _phrases(self.never)

    def shares(self, chains: int) -> tuple[float, ...]:
        weights = (1.0,) * chains if self.weights is None else tuple(map(float, self.weights))
        if (
            len(weights) != chains
            or not all(0 <= weight < math.inf for weight in weights)
            or not any(weights)
        ):
            raise InputError("Give one weight for each chain, from 0 up, and at least one above 0.")
        return weights


def _phrases(given: str | Sequence[str]) -> tuple[str, ...]:
    listed = [given] if isinstance(given, str) else given
    return tuple(dict.fromkeys(phrase.strip() for phrase in listed if phrase.strip()))
