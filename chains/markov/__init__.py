"""Any finite Markov chain: its structure, its long run, its passage times, and PageRank."""

from importlib import import_module
from typing import Any

# Loaded on first use: a small matrix needs no compiler, and PageRank no sparse solvers.
_HOMES = {
    "MarkovChain": "chain",
    "MatrixError": "chain",
    "read_chain": "sources",
    "preset": "presets",
    "fit": "estimation",
    "from_sentence": "estimation",
    "from_text_chain": "estimation",
    "power": "steps",
    "after": "steps",
    "sequence_probability": "steps",
    "hitting": "passage",
    "return_times": "passage",
    "absorption": "passage",
    "long_run": "passage",
    "cover_time": "cover",
    "spectral_gap": "mixing",
    "mixing_time": "mixing",
    "entropy_rates": "mixing",
    "compare_methods": "methods",
    "metropolis_hastings": "metropolis",
    "design": "metropolis",
    "walk": "walks",
    "Links": "links",
    "read_links": "links",
    "pagerank": "ranking",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'chains.markov' has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
