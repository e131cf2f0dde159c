"""Typed words: sequences of states, weights by name, and the words that pages carry."""

import re
import unicodedata
from collections.abc import Mapping, Sequence

from chains.errors import InputError
from chains.markov.cells import text_of, weight


def _folded_words(text: str) -> set[str]:
    from chains.language.spelling import is_word
    from chains.language.tokens import tokenize

    return set(filter(is_word, tokenize(unicodedata.normalize("NFC", text), "word", lowercase=True).types))


def word_index(pages: Sequence[str], words: Mapping[str, str]) -> dict[str, list[int]]:
    """For each word, the positions of the pages that carry it."""
    positions = {page: position for position, page in enumerate(pages) if page in words}
    if strays := words.keys() - positions.keys():
        raise InputError(
            f"There are words for “{min(strays)}”, but no such page; check its spelling, or link to it."
        )
    index: dict[str, list[int]] = {}
    for page, position in positions.items():
        for word in _folded_words(words[page]):
            index.setdefault(word, []).append(position)
    return index


def matches(index: Mapping[str, list[int]], query: str) -> list[int]:
    """The positions, in order, of the pages that carry every word of the query."""
    found = [set(index.get(word, ())) for word in _folded_words(query)]
    return sorted(set.intersection(*found)) if found else []


def typed_states(text: str, states: list[str], unit: str = "") -> list[str]:
    """The states that a typed sequence names. Those of a text chain are found as its tokens were."""
    text, known = unicodedata.normalize("NFC", text).strip(), set(states)
    if text in known:
        return [text]
    if unit == "char":
        parts = ["␣" if character.isspace() else character for character in text]
    elif unit == "word" and not known.issuperset(text.split()):
        from chains.language.tokens import tokenize

        tokens = tokenize(text, "word")
        parts = [tokens.types[token] for token in tokens.ids]
    elif unit:
        parts = text.split()
    else:
        splits = (
            [part.strip() for part in re.split(",|;|->|→|\n", text)],
            re.split(r"(?:[\s,;→]|->)+", text),
            list(text),
        )
        parts = list(
            filter(
                None, next((split for split in splits if known.issuperset(filter(None, split))), splits[1])
            )
        )
    return [part.lower() if part not in known and part.lower() in known else part for part in parts]


def named_weights(text: str) -> dict[str, float]:
    """From entries such as `home: 3`, `home 3` or `home` for 1, a line each or with commas between."""
    entries = [
        entry.strip() for entry in re.split(r"\n|;" if "\n" in text.strip() else r";|,(?!\d)", text_of(text))
    ]
    weights: dict[str, float] = {}
    for entry in filter(None, entries):
        found = re.fullmatch(r"(.+?)\s*(?:[:=,\t]|\s)\s*([-+]?[\d.][\d.,/eE+-]*\s?%?)", entry)
        name = found[1] if found else entry
        weights[name] = weights.get(name, 0) + (weight(found[2], f"The weight of “{name}”") if found else 1)
    return weights


def page_words(content: bytes | str) -> dict[str, str]:
    """From lines such as `home: welcome to our book shop`. A tab or a comma may stand for the colon."""
    words: dict[str, str] = {}
    for line, entry in enumerate(text_of(content).split("\n") if content else [], 1):
        if not entry.strip():
            continue
        parts = re.split(
            r"\t|:(?!//|\d+/)" if re.search(r"\t|:(?!//|\d+/)", entry) else "[,;]", entry, maxsplit=1
        )
        if len(parts) < 2:
            raise InputError(f"Line {line} of the words has no colon; write it as “page: its words”.")
        page = parts[0].strip().strip('"')
        words[page] = f"{words.get(page, '')} {parts[1].strip()}".strip()
    return words
