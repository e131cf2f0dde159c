"""Chains on disk: CSV, Matrix Market and DOT for other programs, and arrays for Publius."""

import io
import json
from collections.abc import Iterable
from pathlib import Path

import numpy as np
from scipy import sparse

from chains.array_file import open_arrays, write_arrays
from chains.errors import InputError
from chains.markov.chain import MarkovChain, rows_of
from chains.markov.estimation import FittedChain
from chains.spreadsheet import to_csv

FORMATS = ("csv", "mtx", "dot")
SQUARE_STATES = 200
_MAGIC, _VERSION = b"PUBLAB\r\n", 1


def export(chain: MarkovChain, form: str) -> str:
    """CSV is a labelled matrix for a small chain and an edge list for a large one."""
    if form not in FORMATS:
        raise InputError(f"There is no format “{form}”; choose from {', '.join(FORMATS)}.")
    if form == "mtx":
        from scipy.io import mmwrite

        output = io.BytesIO()
        mmwrite(output, chain.matrix, comment=f" states: {json.dumps(chain.states)}", symmetry="general")
        return output.getvalue().decode()
    if form == "csv" and len(chain) <= SQUARE_STATES:
        # Decimals, since a spreadsheet would turn 1/3 into a date. Reading recovers the fractions.
        rows = zip(chain.states, chain.matrix.toarray().tolist(), strict=True)
        return to_csv(["", *chain.states], ([name, *row] for name, row in rows))
    arrows = zip(
        rows_of(chain.matrix).tolist(), chain.matrix.indices.tolist(), chain.matrix.data.tolist(), strict=True
    )
    if form == "csv":
        return to_csv(
            ["from", "to", "probability"], ((chain.states[i], chain.states[j], p) for i, j, p in arrows)
        )
    return dot(
        (f"s{row} [label={dot_string(name)}]" for row, name in enumerate(chain.states)),
        (f's{i} -> s{j} [label="{p if chain.exact is None else chain.exact[i, j]}"]' for i, j, p in arrows),
    )


def dot(*statements: Iterable[str]) -> str:
    return (
        "digraph chain {\n  rankdir=LR\n"
        + "".join(f"  {line}\n" for group in statements for line in group)
        + "}\n"
    )


def dot_string(text: str) -> str:
    """Graphviz reads backslash escapes and character entities in labels."""
    printable = "".join(character if character.isprintable() else " " for character in text)
    return '"' + printable.replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;") + '"'


def save(chain: MarkovChain, path: Path) -> None:
    facts: dict[str, object] = {"states": chain.states, "notes": chain.notes}
    matrix, arrays = chain.matrix, {}
    if isinstance(chain, FittedChain):
        matrix, arrays = chain.counts, {} if chain.starts is None else {"starts": chain.starts}
        facts |= {"prior": chain.prior, "unit": chain.unit}
    write_arrays(
        path,
        _MAGIC,
        _VERSION,
        facts,
        {"data": matrix.data, "indices": matrix.indices, "indptr": matrix.indptr, **arrays},
    )


def load(path: Path) -> MarkovChain:
    facts, arrays = open_arrays(path, _MAGIC, _VERSION, "lab chain")
    size = len(facts["states"])
    matrix = sparse.csr_array((arrays["data"], arrays["indices"], arrays["indptr"]), shape=(size, size))
    if "prior" not in facts:
        return MarkovChain(matrix, **facts)
    return FittedChain(matrix, starts=np.array(arrays["starts"]) if "starts" in arrays else None, **facts)
