"""The choices that define a chain."""

from dataclasses import dataclass

from chains import limits
from chains.errors import InputError

UNITS = ("word", "char", "spaced")
SPLITS = ("sentence", "line", "text")
SMOOTHINGS = ("kneser-ney", "mle", "dirichlet", "interpolated", "backoff")


def highest_order(unit: str) -> int:
    return limits.CHAR_ORDER if unit == "char" else limits.WORD_ORDER


def default_order(unit: str) -> int:
    return 4 if unit == "char" else 2


@dataclass(frozen=True)
class Settings:
    unit: str = "word"
    order: int = 2
    lowercase: bool = False
    split: str = "sentence"
    smoothing: str = "kneser-ney"
    strength: float | None = None
    """The Dirichlet prior's a, or deleted interpolation's λ. Fitted on held-out text unless given."""

    def __post_init__(self) -> None:
        for name, choices in (("unit", UNITS), ("split", SPLITS), ("smoothing", SMOOTHINGS)):
            if getattr(self, name) not in choices:
                raise InputError(
                    f"The {name} must be one of {', '.join(choices)}, not {getattr(self, name)!r}."
                )
        highest = highest_order(self.unit)
        if not isinstance(self.order, int) or not 0 <= self.order <= highest:
            raise InputError(
                f"The order must be from 0 to {highest} for the unit {self.unit}, not {self.order}."
            )
        if self.strength is None:
            return
        if self.smoothing not in ("dirichlet", "interpolated"):
            raise InputError("A strength applies only to dirichlet and interpolated smoothing.")
        # Past these, probabilities vanish or overflow.
        if not 1e-12 <= self.strength <= 1e12 or (self.smoothing == "interpolated" and self.strength >= 1):
            raise InputError("The strength must be from 1e-12 to 1e12, and below 1 for interpolation.")

    @property
    def verbatim(self) -> bool:
        """Whether texts are ready-made lines of tokens, to be taken uncleaned as KenLM takes them."""
        return self.unit == "spaced" and self.split == "line"
