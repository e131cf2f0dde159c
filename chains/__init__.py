"""Markov chains for text: read it, train on it, write in its voice and say who wrote it."""

from importlib import import_module
from typing import Any

# Loaded on first use, so that importing one corner of the library does not pay for all of it.
_HOMES = {
    "InputError": "chains.errors",
    "Text": "chains.reading",
    "read": "chains.reading",
    "Chain": "chains.language.chain",
    "load": "chains.language.chain_file",
    "train": "chains.language.training",
    "choose": "chains.language.selection",
    "compare": "chains.language.comparison",
    "generate": "chains.synthesis",
    "attribute": "chains.attribution",
    "verify": "chains.attribution",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'chains' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return __all__
