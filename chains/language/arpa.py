"""Export in the ARPA format, which KenLM and SRILM read."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from chains.errors import InputError
from chains.language.chain import Chain
from chains.language.tokens import END, START
from chains.language.trie import Probabilities

_LOG_ZERO = -99
_BLOCK = 200_000


def write_arpa(chain: Chain, path: Path) -> None:
    """A character chain's space is written as <space>."""
    if chain.model.flat and chain.settings.order:
        raise InputError(
            "ARPA cannot hold Dirichlet smoothing, which does not back off; use another smoothing."
        )
    sections = [(size, _lines(chain, length)) for length, size in enumerate(chain.ngram_counts, 1) if size]
    if len(sections) == 1:  # KenLM needs a bigram, so say one that changes nothing.
        sections.append((1, iter([f"{_log10(chain.model.probability[END : END + 1])[0]:.7g}\t<s> </s>\n"])))
    with path.open("w", encoding="utf-8", newline="\n") as file:
        file.write("\\data\\\n")
        file.writelines(f"ngram {length}={size}\n" for length, (size, _) in enumerate(sections, 1))
        for length, (_, lines) in enumerate(sections, 1):
            file.write(f"\n\\{length}-grams:\n")
            file.writelines(lines)
        file.write("\n\\end\\\n")


def _lines(chain: Chain, length: int) -> Iterator[str]:
    model, trie = chain.model, chain.model.trie
    words = np.array([chain.label(token).replace(" ", "<space>") for token in range(trie.levels[2])], object)
    parents, tokens = trie.parents(), trie.last_tokens()
    continued = length <= trie.order and trie.levels[length + 2] > trie.levels[length + 1]
    pattern = "%.7g\t" + " ".join(["%s"] * length) + ("\t%.7g\n" if continued else "\n")
    for first in range(trie.levels[length], trie.levels[length + 1], _BLOCK):
        nodes = prefixes = np.arange(first, min(first + _BLOCK, trie.levels[length + 1]), dtype=np.int32)
        cells = np.empty((len(nodes), length + 1 + continued), object)
        cells[:, 0] = np.where(nodes == START, 0, _log10(model.probability[nodes]))
        for column in range(length, 0, -1):
            cells[:, column] = words[tokens[prefixes]]
            prefixes = parents[prefixes]
        if continued:
            cells[:, -1] = _log10(model.backoff[nodes])
        yield pattern * len(nodes) % tuple(cells.ravel())


def _log10(values: Probabilities) -> np.ndarray:
    with np.errstate(divide="ignore"):
        return np.log10(values, dtype=np.float64).clip(min=_LOG_ZERO)
