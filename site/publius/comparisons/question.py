"""What is asked about a text, apart from the text itself."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Any

from publius.corpora.selection import EVERYTHING, Selection


@dataclass(frozen=True)
class Question:
    """Authors are given by id, as strings, so that a question outlives their renaming."""

    candidates: tuple[str, ...] = ()  # none means everyone
    selection: Selection = EVERYTHING
    priors: Mapping[str, float] = field(default_factory=dict)  # relative weights; 1 unless given
    closed: bool = False
    suspect: str = ""  # if given, the other candidates are reference authors

    @classmethod
    def from_dict(cls, stored: Mapping[str, Any]) -> "Question":
        rebuilt = {
            "candidates": tuple(stored["candidates"]),
            "selection": Selection.from_dict(stored["selection"]),
        }
        return cls(**{**stored, **rebuilt})

    def as_dict(self) -> dict[str, Any]:
        return asdict(self)


ANYONE = Question()
