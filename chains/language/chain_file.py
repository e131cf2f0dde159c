"""The chain file."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from chains.array_file import open_arrays, write_arrays
from chains.errors import InputError
from chains.language.chain import Chain
from chains.language.model import Model
from chains.language.settings import Settings
from chains.language.source import Source
from chains.language.spelling import Mark
from chains.language.trie import Trie
from chains.language.validation import is_sound, is_well_shaped
from chains.language.vocabulary import Vocabulary

VERSION = 1
_MAGIC = b"PUBCHAIN"
_TYPES = {
    "vocabulary": "u1",
    "suffix": "<i4",
    "first_child": "<i4",
    "cumulative": "<i4",
    "probability": "<f4",
    "backoff": "<f4",
    "source_short": "<u2",
    "source_long": "<i4",
    "source_text_starts": "<i8",
}


def save(chain: Chain, path: str | Path, source: bool = True) -> None:
    model, trie = chain.model, chain.model.trie
    facts = {"settings": asdict(chain.settings), "levels": trie.levels, "house_style": chain.house_style}
    arrays: list[NDArray[Any]] = [chain.vocabulary.packed, trie.suffix, trie.first_child, trie.cumulative]
    arrays += [model.probability, model.backoff]
    if source and chain.source:
        facts["source_names"] = chain.source.names
        arrays += [chain.source.short, chain.source.long, chain.source.text_starts]
    write_arrays(path, _MAGIC, VERSION, facts, dict(zip(_TYPES, arrays, strict=False)))


def load(path: str | Path, validate: bool = False) -> Chain:
    """Open by memory map. `validate` checks the whole file now, and not when it first generates."""
    facts, arrays = open_arrays(path, _MAGIC, VERSION, "chain file")
    try:
        chain = _assemble(facts, arrays)
        sound = all(a.dtype == _TYPES[name] and a.ndim == 1 and a.flags.aligned for name, a in arrays.items())
        if sound and is_well_shaped(chain) and (not validate or is_sound(chain)):
            return chain
    except (ValueError, KeyError, TypeError, IndexError, AttributeError, OverflowError):
        pass
    raise InputError(f"{Path(path).name} is damaged; train or download the chain again.")


def _assemble(facts: dict[str, Any], arrays: dict[str, NDArray[Any]]) -> Chain:
    settings = Settings(**facts["settings"])
    levels = tuple(np.array(facts["levels"], np.int32).tolist())
    trie = Trie(levels, arrays["suffix"], arrays["first_child"], arrays["cumulative"])
    source = None
    if "source_names" in facts:
        names = [str(name) for name in facts["source_names"]]
        source = Source(arrays["source_short"], arrays["source_long"], arrays["source_text_starts"], names)
    return Chain(
        settings,
        Vocabulary(arrays["vocabulary"], levels[2]),
        Model(trie, arrays["probability"], arrays["backoff"], flat=settings.smoothing == "dirichlet"),
        {
            token: Mark(str(spelling), bool(before), bool(after))
            for token, (spelling, before, after) in facts["house_style"].items()
        },
        source,
    )
