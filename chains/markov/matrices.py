"""Reading a transition matrix, with or without labels, as probabilities, percentages or counts."""

import re

import numpy as np
from scipy import sparse

from chains.markov.cells import Row, ambiguity_error, first_ambiguous, number, weight, without_captions
from chains.markov.chain import MarkovChain, MatrixError, listed, row_sum_error
from chains.markov.estimation import FittedChain
from chains.markov.sizes import check_dense_size

MOST_ROUNDING = 0.02
_TOTALS = ("total", "totals", "sum", "grand total", "row sum", "σ")


def read_matrix(rows: list[Row], normalise: bool = False, transpose: bool = False) -> MarkovChain:
    return from_cells(*_layout(rows), normalise, transpose)


def from_cells(
    states: list[str], cells: list[list[str]], normalise: bool = False, transpose: bool = False
) -> MarkovChain:
    """From a square of cells as they were typed."""
    if transpose:
        cells = [list(column) for column in zip(*cells, strict=True)]
    distinct = {cell for row in cells for cell in row}
    known = {cell: number(cell) for cell in distinct}

    def place(wanted: set[str]) -> tuple[str, str]:
        row, column = next(
            (i, j) for i, line in enumerate(cells) for j, cell in enumerate(line) if cell in wanted
        )
        return cells[row][column], f"The cell in row “{states[row]}”, column “{states[column]}”"

    if bad := {cell for cell, value in known.items() if value is None or value < 0}:
        weight(*place(bad))
    values = np.array([[known[cell] for cell in row] for row in cells], dtype=float)
    notes = ["The matrix was transposed, so that rows are “from”."] if transpose else []
    totals, whole = values.sum(axis=1), np.all(values == values.round())
    percentages = not whole and np.all(np.abs(totals - 100) < 100 * MOST_ROUNDING)
    if not percentages and (cell := first_ambiguous(distinct)) and np.abs(totals - 1).max() > MOST_ROUNDING:
        raise ambiguity_error(*place({cell}))
    if whole and totals.max() > 1 and not any("%" in cell for cell in distinct):
        by_column = values.sum(axis=0)
        if normalise or not (np.all(by_column == 1) or (np.all(by_column == 100) and np.any(totals != 100))):
            if np.all(totals == 100):
                return MarkovChain.from_weights(
                    values, states, [*notes, "Each row sums to 100, so the cells were read as percentages."]
                )
            return FittedChain(
                values, states, notes=[*notes, "The cells are counts, so each row was divided by its sum."]
            )
        raise row_sum_error(values / by_column[0], states, int(np.argmax(totals != by_column[0])), 0)
    if percentages:
        values, totals = values / 100, totals / 100
        notes.append("Each row sums to 100, so the cells were read as percentages.")
    off = np.flatnonzero(np.abs(totals - 1) > 1e-9)
    for row in off:
        if not normalise and abs(totals[row] - 1) >= _rounding(cells[row], 100 if percentages else 1):
            raise row_sum_error(values, states, int(row), MOST_ROUNDING * 0.75)
    if off.size:
        sums = ", ".join(f"{total:.10g}" for total in totals[off[:6]])
        rows_named = f"Row{'s' if off.size > 1 else ''} {listed([states[row] for row in off])}"
        notes.append(
            f"{rows_named} summed to {sums}, and {'were' if off.size > 1 else 'was'} rescaled to sum to 1."
        )
    return MarkovChain.from_weights(sparse.csr_array(values), states, notes)


def _rounding(cells: list[str], scale: int) -> float:
    """How far from 1 a row could be through rounding alone, to the most decimals that it shows."""
    places = [
        len(found[1] or "") + 2 * bool(found[2])
        for cell in cells
        if (found := re.fullmatch(r"\d*(?:[.,](\d+))? ?(%?)", cell)) and number(cell)
    ]
    if not places or not max(places):
        return 0
    return min(max(len(places) * 0.4999 * 10.0 ** -max(places) / scale, 1e-6), MOST_ROUNDING)


def _layout(rows: list[Row]) -> tuple[list[str], list[list[str]]]:
    """The states' names and the square of cells."""
    rows = without_captions(rows)
    check_dense_size(len(rows) - 2)
    table = _trimmed(rows)
    headed, sided = _labelled(table)
    columns = table[0][sided:] if headed else None
    names = [row[0] for row in table[headed:]] if sided else None
    cells = [row[sided:] for row in table[headed:]]
    size, body = len(cells), rows[headed : headed + len(cells)]
    odd = [row for row in body if len(row.cells) - sided != size]
    # A row may stop short where blanks stand for 0, but otherwise a number has been left out.
    ragged = len({len(row.cells) for row in body}) > 1 and not any("" in row.cells[1:] for row in body)
    if size != len(cells[0]) or ragged:
        line, length = (
            (f"Line {odd[0].line}", len(odd[0].cells) - sided)
            if 0 < len(odd) < size
            else ("Each row", len(cells[0]))
        )
        raise MatrixError(
            f"{line} has {length} number{'s' * (length != 1)} in a matrix of {size} row{'s' * (size != 1)}; "
            "give a row and a column for each state."
        )
    check_dense_size(size)
    if names and columns and names != columns:
        cells = _in_order(cells, names, columns)
    return [name or str(row) for row, name in enumerate(names or columns or [""] * size, 1)], cells


def _trimmed(rows: list[Row]) -> list[list[str]]:
    """Rows of one length, without empty margins or totals."""
    width = max(len(row.cells) for row in rows)
    table = [row.cells + [""] * (width - len(row.cells)) for row in rows]
    if len(table) > 1 and not table[0][-1] and table[0][:-1] == [row[0] for row in table[1:]]:
        table[0] = ["", *table[0][:-1]]  # A header without a corner cell, as R writes it.
    for edge in (-1, 0):
        while len(table[0]) > len(table) - _is_text(table[0]) and not any(row[edge] for row in table):
            table = [row[1:] if edge == 0 else row[:-1] for row in table]
    if len(table) > 2 and table[-1][0].casefold() in _TOTALS:
        table.pop()
    if len(table[0]) > 2 and table[0][-1].casefold() in _TOTALS:
        table = [row[:-1] for row in table]
    return _by_name(table)


def _by_name(table: list[list[str]]) -> list[list[str]]:
    """Where one column repeats the header's names, put it first and drop any columns of remarks."""
    top, *body = table
    columns = list(zip(*body, strict=True))
    heads = set(top)
    named = [
        index for index, cells in enumerate(columns) if heads.issuperset(cells) and _is_text(list(cells))
    ]
    if len(named) != 1:
        return table
    names = set(columns[named[0]])
    kept = [
        index
        for index, cells in enumerate(columns)
        if index != named[0] and (top[index] in names or (any(cells) and not _is_text(list(cells))))
    ]
    return [[row[index] for index in named + kept] for row in table]


def _labelled(table: list[list[str]]) -> tuple[bool, bool]:
    """Whether the top row, and the first column, hold names. Numbers are names only where they must be."""
    top, side = table[0], [row[0] for row in table]
    corner_is_free = not top[0] or number(top[0]) is None
    mirrored = len(set(top[1:])) == len(top) - 1 > 1 and sorted(top[1:]) == sorted(side[1:])
    if (
        corner_is_free
        and mirrored
        and all(label.lstrip("-").isdigit() or number(label) is None for label in top[1:])
    ):
        return True, True
    headed = len(side) > 1 and (
        (corner_is_free and _is_text(top[1:]))
        or (len(side) == len(top) + 1 and (_is_text(top) or _counts_up(top)))
    )
    side = side[headed:]
    return headed, len(top) > 1 and (_is_text(side) or (len(top) == len(side) + 1 and _counts_up(side)))


def _counts_up(cells: list[str]) -> bool:
    return any(cells == [str(origin + label) for label in range(len(cells))] for origin in (0, 1))


def _in_order(cells: list[list[str]], names: list[str], columns: list[str]) -> list[list[str]]:
    """Put the columns in the order of the rows. Wholly different names, as in "to rain", are left as is."""
    fold = str if set(names) == set(columns) else str.casefold
    places = {fold(name): column for column, name in enumerate(columns)}
    strays = [name for name in names if fold(name) not in places]
    if len(strays) == len(names):
        return cells
    if strays:
        raise MatrixError(f"Row “{strays[0]}” has no column of that name; name rows and columns alike.")
    order = [places[fold(name)] for name in names]
    return [[row[column] for column in order] for row in cells]


def _is_text(cells: list[str]) -> bool:
    """Whether these are labels: one stray word among numbers is a slip, not a label."""
    words, filled = sum(number(cell) is None for cell in cells), sum(map(bool, cells))
    return words > 0 and (words == filled or words >= max(2, filled / 2))
