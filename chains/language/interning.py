"""Giving each distinct spelling a number."""

import numpy as np
from numpy.typing import NDArray

from chains.kernels import kernel
from chains.language.characters import Codes
from chains.language.spans import Offsets


def intern(codes: Codes, starts: Offsets, ends: Offsets) -> tuple[NDArray[np.int32], Codes]:
    """Number the spans by first appearance. Also returns the distinct spellings, each ended by a zero."""
    ids = np.empty(len(starts), np.int32)
    spellings = np.empty(len(codes) + len(starts), np.uint32)
    offsets = np.empty(len(starts) + 1, np.int32)
    slots = 1 << max(4, min(len(starts) // 4, 1 << 19).bit_length())
    while (size := _intern(codes, starts, ends, np.full(slots, -1, np.int32), spellings, offsets, ids)) < 0:
        slots *= 4
    return ids, spellings[:size].copy()


@kernel
def _intern(
    codes: Codes,
    starts: Offsets,
    ends: Offsets,
    table: NDArray[np.int32],
    spellings: Codes,
    offsets: Offsets,
    ids: NDArray[np.int32],
) -> int:
    """Open addressing over `table`. Returns the length of `spellings` used, or -1 if it fills up."""
    mask = len(table) - 1
    distinct = 0
    offsets[0] = 0
    for token in range(len(starts)):
        start, end = starts[token], ends[token]
        while codes[end - 1] == 0:
            end -= 1
        word = codes[start:end]
        key = 0
        for i in range(len(word)):
            key = (key + word[i]) * 0x2545F4914F6CDD1D
        slot = (key >> 32) & mask
        while table[slot] >= 0:
            found = table[slot]
            known = spellings[offsets[found] : offsets[found + 1] - 1]
            if len(known) == len(word):
                difference = 0
                for i in range(len(word)):
                    difference |= known[i] ^ word[i]
                if not difference:
                    break
            slot = (slot + 1) & mask
        found = table[slot]
        if found < 0:
            if 2 * distinct > mask:
                return -1
            found = table[slot] = distinct
            for i in range(len(word)):
                spellings[offsets[distinct] + i] = word[i]
            distinct += 1
            offsets[distinct] = offsets[found] + len(word) + 1
            spellings[offsets[distinct] - 1] = 0
        ids[token] = found
    return offsets[distinct]
