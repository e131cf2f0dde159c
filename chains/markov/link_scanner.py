"""The quick way through a large, regular edge list: compiled splitting and labelling on every core.

It gives up on anything irregular, which the table reader then reads or explains.
"""

import unicodedata

import numpy as np

from chains.kernels import kernel
from chains.markov.sizes import check_edge_count
from chains.threads import slices, spread

BATCH = 8_192
NUMERAL, NUMERALS = 1 << 62, 10**7
ZERO, POINT, LETTER_E, PLUS, MINUS = b"0.e+-"
NEWLINE, RETURN, SPACE, QUOTE, APOSTROPHE, HASH, PERCENT = b"\n\r \"'#%"


class Irregular(Exception):
    """The file needs the table reader."""


class _Labels:
    """A hash table from the labels' bytes to their numbers, given in order of first appearance."""

    def __init__(self, data: np.ndarray) -> None:
        self.data, self.count = data, 0
        self.table = np.zeros((1 << 10, 2), dtype=np.int64)
        self.known = np.empty((1 << 9, 3), dtype=np.int64)
        self.direct = np.zeros(NUMERALS, dtype=np.int32)

    def number(self, fields: np.ndarray, numbers: np.ndarray) -> None:
        """`fields` has a row of key, start and stop for each label."""
        needed = self.count + len(fields)
        if needed > len(self.known):
            known, size = self.known[: self.count], 1 << needed.bit_length()
            self.table, self.direct = np.zeros((2 * size, 2), dtype=np.int64), np.zeros(NUMERALS, np.int32)
            self.known, self.count = np.empty((size, 3), dtype=np.int64), 0
            self.number(known, np.empty(len(known), dtype=np.int32))
        self.count = _number(self.data, fields, self.table, self.direct, self.known, self.count, numbers)

    def names(self) -> list[str]:
        try:
            joined = _join(self.data, self.known[: self.count]).tobytes().decode()
        except UnicodeDecodeError:
            raise Irregular from None
        if not unicodedata.is_normalized("NFC", joined) or "\xa0" in joined:
            raise Irregular
        return joined.split("\n")[:-1]


def scan(
    content: bytes, begin: int, delimiter: str, weighted: bool
) -> tuple[list[str], np.ndarray, np.ndarray, np.ndarray | None]:
    """Pages, sources, targets and weights, from lines of two or three fields that start at `begin`."""
    data = np.frombuffer(content, dtype=np.uint8)
    cuts = [content.find(b"\n", stop) + 1 or len(data) for _, stop in slices(begin, len(data), 1 << 19)]
    parts = list(zip([begin, *cuts], cuts, strict=False))
    lines = spread(lambda part: _count_lines(data[part[0] : part[1]]) + 1, parts)
    check_edge_count(sum(lines) - len(parts) - 1)

    def read(part: int) -> tuple[_Labels, np.ndarray, np.ndarray]:
        (position, stop), labels, done = parts[part], _Labels(data), 0
        ends, weights = np.empty(2 * lines[part], dtype=np.int32), np.empty(lines[part] if weighted else 0)
        fields = np.empty((2 * BATCH, 3), dtype=np.int64)
        while position < stop:
            position, count = _split(data, position, stop, ord(delimiter), weighted, fields, weights[done:])
            if count < 0:
                raise Irregular
            labels.number(fields[: 2 * count], ends[2 * done :])
            done += count
        return labels, ends[: 2 * done], weights[:done]

    found = spread(read, range(len(parts)))
    labels, renumberings = found[0][0], [np.arange(found[0][0].count, dtype=np.int32)]
    for other, _, _ in found[1:]:
        renumberings.append(np.empty(other.count, dtype=np.int32))
        for first in range(0, other.count, BATCH):
            labels.number(other.known[first : min(first + BATCH, other.count)], renumberings[-1][first:])
    offsets = np.cumsum([0, *(len(ends) // 2 for _, ends, _ in found)])
    sources, targets = np.empty((2, offsets[-1]), dtype=np.int32)
    spread(
        lambda part: _renumber(
            found[part][1], renumberings[part], sources[offsets[part] :], targets[offsets[part] :]
        ),
        range(len(parts)),
    )
    return labels.names(), sources, targets, np.concatenate([part[2] for part in found]) if weighted else None


@kernel
def _count_lines(data: np.ndarray) -> int:
    count = 0
    for position in range(len(data)):
        count += data[position] == NEWLINE
    return count


@kernel
def _split(
    data: np.ndarray,
    position: int,
    stop: int,
    delimiter: int,
    weighted: bool,
    fields: np.ndarray,
    weights: np.ndarray,
) -> tuple[int, int]:
    """Fill `fields` and `weights` from the next lines. Returns where it got to and their number, or -1.

    A label of up to 7 bytes is its own key. A longer one has a negative key, which is only a hash.
    A short number, as most large graphs use, has its value plus NUMERAL.
    """
    count = 0
    while position < stop and 2 * count < len(fields):
        byte = data[np.uint64(position)]
        if byte in (NEWLINE, RETURN) or (
            byte in (HASH, PERCENT) and position + 1 < stop and data[position + 1] <= SPACE
        ):
            while position < stop and data[position] != NEWLINE:
                if byte == RETURN and data[position] != RETURN:
                    return position, -1
                position += 1
            position += 1
            continue
        for column in range(3 if weighted else 2):
            while position < stop and data[np.uint64(position)] == SPACE:
                position += 1
            quoted = position < stop and data[np.uint64(position)] == QUOTE
            closer = QUOTE if quoted else delimiter
            position += quoted
            start, key, value, numeral = position, 1, 0, True
            while position < stop:
                byte = data[np.uint64(position)]
                if byte == closer or byte < SPACE:
                    break
                key, value = key << 8 | byte, 10 * value + (byte & 15)
                numeral &= (byte >= ZERO) & (byte <= ZERO + 9)
                position += 1
            end = position
            if (
                end == start
                or data[np.uint64(end - 1)] == SPACE
                or data[np.uint64(start)] in (SPACE, APOSTROPHE)
            ):
                return position, -1
            if quoted:
                if position == stop or data[position] != QUOTE:
                    return position, -1
                position += 1
            if column == 2:
                weights[count] = _decimal(data, start, end)
                if not weights[count] < np.inf:
                    return position, -1
            else:
                if end - start > 7:
                    for earlier in range(start, end):
                        key = (key ^ data[np.uint64(earlier)]) * 0x100000001B3
                    key |= -1 << 63
                elif numeral and (data[np.uint64(start)] != ZERO or end - start == 1):
                    key = NUMERAL + value
                field = np.uint64(2 * count + column)
                fields[field, 0], fields[field, 1], fields[field, 2] = key, start, end
            if column < (2 if weighted else 1):
                if position == stop or data[np.uint64(position)] != delimiter:
                    return position, -1
                position += 1
        while position < stop and data[np.uint64(position)] in (SPACE, RETURN):
            position += 1
        if position < stop and data[np.uint64(position)] != NEWLINE:
            return position, -1
        position += 1
        count += 1
    return position, count


@kernel
def _decimal(data: np.ndarray, start: int, end: int) -> float:
    """A number such as 12, 0.25 or 2.5e-3, or NaN for anything else."""
    value, places, exponent, sign, digits = 0.0, -1, 0, 0, 0
    for position in range(start, end):
        byte = data[position]
        if ZERO <= byte <= ZERO + 9:
            digits += 1
            if sign:
                exponent = min(10 * exponent + (byte & 15), 999)
            else:
                value = 10 * value + (byte - float(ZERO))
                places += places >= 0
        elif byte == POINT and places < 0 and not sign:
            places = 0
        elif byte | 32 == LETTER_E and digits and not sign:
            sign, digits = 1, 0
        elif byte in (PLUS, MINUS) and sign and data[position - 1] | 32 == LETTER_E:
            sign = 1 if byte == PLUS else -1
        else:
            return np.nan
    shift = sign * exponent - max(places, 0)
    if not digits or abs(shift) > 300:
        return np.nan
    return value * 10.0**shift if shift >= 0 else value / 10.0**-shift


@kernel
def _number(
    data: np.ndarray,
    fields: np.ndarray,
    table: np.ndarray,
    direct: np.ndarray,
    known: np.ndarray,
    count: int,
    numbers: np.ndarray,
) -> int:
    """Number the `fields`, adding new ones to `known` and to `table`, whose rows are key and number.

    Numerals go instead to `direct`, which has each one's number plus 1 and is far smaller.
    """
    mask = np.uint64(len(table) - 1)
    homes = np.empty(len(fields), dtype=np.uint64)
    for field in range(len(fields)):
        mixed = np.uint64(fields[field, 0]) * np.uint64(0x9E3779B97F4A7C15)
        homes[field] = (
            (mixed ^ (mixed >> np.uint64(32))) * np.uint64(0xBF58476D1CE4E5B9) >> np.uint64(32)
        ) & mask
    for batch in range(0, len(fields), 256):
        last = min(batch + 256, len(fields))
        # Touch the slots in a loop without branches first, so that their cache misses overlap.
        for field in range(batch, last):
            key = fields[field, 0]
            numbers[field] = direct[key - NUMERAL] if key >= NUMERAL else table[homes[field], 1]
        for field in range(batch, last):
            key, start, end, slot = fields[field, 0], fields[field, 1], fields[field, 2], homes[field]
            if key >= NUMERAL:
                if not direct[key - NUMERAL]:
                    known[count, 0], known[count, 1], known[count, 2] = key, start, end
                    direct[key - NUMERAL] = count = count + 1
                numbers[field] = direct[key - NUMERAL] - 1
                continue
            while table[slot, 0] != 0:
                same = table[slot, 0] == key
                if same and key < 0:
                    other = table[slot, 1]
                    same = known[other, 2] - known[other, 1] == end - start
                    for offset in range(end - start if same else 0):
                        same &= data[np.uint64(start + offset)] == data[np.uint64(known[other, 1] + offset)]
                if same:
                    break
                slot = (slot + np.uint64(1)) & mask
            if table[slot, 0] == 0:
                table[slot, 0], table[slot, 1] = key, count
                known[count, 0], known[count, 1], known[count, 2] = key, start, end
                count += 1
            numbers[field] = table[slot, 1]
    return count


@kernel
def _renumber(ends: np.ndarray, numbers: np.ndarray, sources: np.ndarray, targets: np.ndarray) -> None:
    for link in range(len(ends) // 2):
        sources[link], targets[link] = numbers[ends[2 * link]], numbers[ends[2 * link + 1]]


@kernel
def _join(data: np.ndarray, fields: np.ndarray) -> np.ndarray:
    """The fields' bytes, a line each."""
    length = len(fields)
    for field in range(len(fields)):
        length += fields[field, 2] - fields[field, 1]
    joined, length = np.empty(length, dtype=np.uint8), 0
    for field in range(len(fields)):
        for position in range(fields[field, 1], fields[field, 2]):
            joined[length] = data[position]
            length += 1
        joined[length] = NEWLINE
        length += 1
    return joined
