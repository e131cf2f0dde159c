"""The fit: all that is learned from the known texts, and what it can say of a questioned one."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields, is_dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from chains.array_file import open_arrays, write_arrays
from chains.attribution import judging
from chains.attribution.calibration import Calibration
from chains.attribution.delta import Delta
from chains.attribution.evidence import Evidence, gather
from chains.attribution.questioned import Questioned
from chains.attribution.quotes import Keys
from chains.attribution.self_test import Bounds, Trials
from chains.attribution.standard import Standard
from chains.attribution.table import Chains, Table, Transitions
from chains.attribution.unlearning import Unlearning
from chains.attribution.verdict import Verdict, Verification
from chains.attribution.views import VIEWS, Lexicon

FORMAT = 5
"""Raised whenever the same texts would give another fit."""
_MAGIC = b"PUBLFIT\0"


class Work(NamedTuple):
    name: str
    author: str
    words: int


@dataclass(frozen=True, eq=False, repr=False)
class Fit:
    candidates: tuple[str, ...]
    works: tuple[Work, ...]
    notices: tuple[str, ...]
    window: int
    """The usual length of a training chunk, in tokens. A questioned text is read in windows as long."""
    lexicon: Lexicon
    runs: Keys
    tables: tuple[Table, ...]
    standard: Standard
    calibration: Calibration
    bounds: Bounds
    trials: Trials
    delta: Delta
    unlearning: Unlearning | None = None
    """Kept for a corpus of many works, and never saved."""

    def __repr__(self) -> str:
        return f"<Fit of {len(self.candidates)} candidates on {len(self.works)} texts>"

    @property
    def views(self) -> tuple[str, ...]:
        return tuple(view.name for view in VIEWS)

    def judge(
        self,
        prose: str,
        *,
        name: str = "",
        closed: bool = False,
        priors: Mapping[str, float] | None = None,
        left_out: Sequence[str] = (),
    ) -> Verdict:
        """Who wrote it? `priors` are relative weights, 1 for any candidate not named."""
        return judging.judge(Questioned(self, prose), name, closed, priors, left_out)

    def verify(
        self, prose: str, suspect: str, *, name: str = "", left_out: Sequence[str] = ()
    ) -> Verification:
        """Did `suspect` write it? The other candidates are the reference authors."""
        return judging.verify(Questioned(self, prose), suspect, name, left_out)

    def evidence(self, prose: str, candidates: Sequence[str] | None = None) -> Evidence:
        return gather(Questioned(self, prose), candidates)

    def known_works(self, prose: str) -> tuple[str, ...]:
        """The known texts that this text is, or is an excerpt of."""
        return Questioned(self, prose).known_works

    def save(self, path: str | Path) -> None:
        arrays: dict[str, Any] = {}
        write_arrays(path, _MAGIC, FORMAT, _flatten(replace(self, unlearning=None), arrays), arrays)


_PARTS = {
    part.__name__: part
    for part in (Fit, Lexicon, Chains, Table, Transitions, Standard, Calibration, Bounds, Trials, Delta)
}


def load(path: str | Path) -> Fit:
    """Open by memory map. Kernels check no bounds, so open only fits that Publius itself has stored."""
    facts, arrays = open_arrays(path, _MAGIC, FORMAT, "attribution fit")
    works = tuple(map(Work._make, facts.pop("works")))
    return _restore(facts, arrays, works=works)


def _flatten(value: Any, arrays: dict[str, Any]) -> Any:
    """The value as JSON, with its arrays moved to `arrays`."""
    if isinstance(value, np.ndarray):
        arrays[name := str(len(arrays))] = value
        return {"array": name}
    if is_dataclass(value):
        inner = {field.name: _flatten(getattr(value, field.name), arrays) for field in fields(value)}
        return {"part": type(value).__name__, **inner}
    return [_flatten(item, arrays) for item in value] if isinstance(value, tuple) else value


def _restore(value: Any, arrays: Mapping[str, Any], **ready: Any) -> Any:
    if isinstance(value, list):
        return tuple(_restore(item, arrays) for item in value)
    if not isinstance(value, dict):
        return value
    if "array" in value:
        return arrays[value["array"]]
    part = _PARTS[value.pop("part")]
    return part(**{name: _restore(inner, arrays) for name, inner in value.items()}, **ready)
