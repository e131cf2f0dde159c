"""The stored ranks of a web of pages: in rank order and memory-mapped, so that any page of them is quick."""

from collections.abc import Callable, Iterable
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from chains import markov
from chains.array_file import open_arrays, write_arrays
from chains.markov.answers.pictures import DRAWN_STATES, whole_diagram
from chains.markov.words import matches, named_weights, page_words, word_index
from chains.progress import Progress
from publius import files
from publius.lab.models import Brought

_MAGIC, _VERSION = b"PUBRANK\n", 1


class Ranks:
    def __init__(self, path: Path) -> None:
        self.facts, arrays = open_arrays(path, _MAGIC, _VERSION, "ranking")
        self.ranks, self._names, self._bounds = arrays["ranks"], arrays["names"], arrays["bounds"]

    def name(self, position: int) -> str:
        return self._names[self._bounds[position] : self._bounds[position + 1]].tobytes().decode()

    def pairs(self) -> Iterable[tuple[str, float]]:
        names, bounds = self._names.tobytes(), self._bounds.tolist()
        return (
            (names[bounds[row] : bounds[row + 1]].decode(), rank)
            for row, rank in enumerate(self.ranks.tolist())
        )

    def search(self, query: str) -> list[int] | range:
        return matches(self.facts["index"], query) if query else range(len(self.ranks))

    def row(self, position: int) -> dict[str, Any]:
        name, rank = self.name(position), float(self.ranks[position])
        return {
            "place": position + 1,
            "page": name,
            "rank": rank,
            "bar": rank / self.ranks[0],
            "words": self.facts["words"].get(name, ""),
        }


@lru_cache(maxsize=4)
def open_ranks(name: str) -> Ranks:
    return Ranks(files.local_path(name))


def rank(web: Brought, progress: Progress) -> tuple[int, Callable[[Path], None]]:
    """Rank the web, starting from its last ranks if it has been edited. Returns its size and a writer."""
    options = web.options
    links, words = markov.read_links(web.content()), page_words(options["words"])
    links = (
        links if options["self_loops"] == "keep" else links.with_self_loops(options["self_loops"] == "add")
    )
    start = dict(open_ranks(web.result).pairs()) if web.result else None
    ranking = markov.pagerank(
        links, options["damping"], named_weights(options["favour"]) or None, start=start, progress=progress
    )
    found = ranking.as_dict(ranking.order())
    pages, ranks = found.pop("pages"), np.array(found.pop("ranks"))
    facts = found | {
        "warm": start is not None,
        "notes": links.notes(),
        "links": len(links.sources),
        "words": words,
        "index": word_index(pages, words),
    }
    if len(pages) <= DRAWN_STATES:
        diagram = whole_diagram(markov.MarkovChain.from_weights(links.matrix(), links.pages))
        linking = links.matrix().sum(axis=1) > 0
        diagram["arrows"] = [arrow for arrow in diagram["arrows"] if linking[arrow["from"]]]
        facts["diagram"] = diagram | {"sizes": (ranking.ranks / ranks[0]).tolist()}
    encoded = [page.encode() for page in pages]
    arrays = {
        "ranks": ranks,
        "names": np.frombuffer(b"".join(encoded), np.uint8),
        "bounds": np.cumsum([0, *map(len, encoded)]),
    }
    return len(pages), lambda path: write_arrays(path, _MAGIC, _VERSION, facts, arrays)
