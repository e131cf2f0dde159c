"""Authors and works side by side: cross-entropies, trees, a flat map, and what marks each author."""

from collections import Counter
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.cluster import hierarchy
from scipy.spatial.distance import squareform

from chains.case.concordance import Concordance
from chains.case.markers import Marker, Presence
from chains.errors import InputError
from chains.language.tokens import tokenize
from chains.progress import Progress, silent

if TYPE_CHECKING:
    from chains.reading import Text

Doubles = NDArray[np.float64]

COMMON, POOLED_WEIGHT, RESAMPLES = 300, 200, 200
MOST_AUTHORS, MOST_LEAVES = 100, 150
_FEWEST_MEASURED, _TOKENS_FOR_EACH = 100, 25
_MARKERS = {1: 6, 2: 3, 3: 2}  # How many, by the number of words in each.


@dataclass(frozen=True)
class Branch:
    left: int
    right: int
    """Leaves are numbered first, and then the branches in order."""
    distance: float
    support: float
    """The share of resampled trees that have a branch with just these leaves."""


@dataclass(frozen=True)
class Tree:
    leaves: list[str]
    branches: list[Branch]


@dataclass(frozen=True)
class Spot:
    name: str
    author: str
    """Empty for the questioned text."""
    tokens: int
    x: float
    y: float
    bits: list[float | None]
    """Per token, under each author's chain. None under that of an author who has no other work."""


@dataclass(frozen=True)
class Atlas:
    authors: list[str]
    works: list[Spot]
    measured: int
    """How many of the commonest tokens the map and the trees rest on."""
    variance: tuple[float, float]
    """The share of the works' differences that each axis shows."""
    author_tree: Tree | None
    work_tree: Tree | None
    markers: list[Marker]
    authors_left_out: int


def draw_map(known: Concordance, questioned: "Text | None" = None, progress: Progress = silent) -> Atlas:
    """The questioned text is placed among the known ones, and changes none of their positions."""
    if len(known.authors) < 2 or "" in known.authors:
        raise InputError(
            "A map needs texts by at least two named authors; put each author's in a folder of that name."
        )
    sizes = np.diff(known.bounds)
    largest = np.argsort(-np.bincount(known.owners, sizes), kind="stable")[:MOST_AUTHORS]
    authors = [known.authors[place] for place in np.sort(largest).tolist()]
    works = [work for author in authors for work in known.works_of(author) if sizes[work] > 1]
    names, writers = [known.works[w] for w in works], [known.authors[known.owners[w]] for w in works]
    texts = [known.ids[known.bounds[work] : known.bounds[work + 1]] for work in works]
    if questioned and len((tokens := tokenize(questioned.prose)).ids) > 1:
        names, writers = [*names, questioned.name], [*writers, ""]
        texts.append(known.number(tokens.types)[tokens.ids])
    owners = np.array([authors.index(writer) if writer else -1 for writer in writers])

    progress("Scoring each work under each chain", 0)
    common = np.flatnonzero(~known.is_name)[:COMMON]
    states = np.full(len(known.types) + 1, len(common), np.int32)
    states[common] = np.arange(len(common))
    texts = [states[text] for text in texts]
    bits = cross_entropies(texts, owners, len(common) + 1)

    progress("Growing the trees", 0.3)
    # A token that a work seldom has room for tells of its topic, so short works are measured on fewer.
    measured = min(len(common), max(_FEWEST_MEASURED, int(np.median(sizes[works])) // _TOKENS_FOR_EACH))
    rates = np.array([np.bincount(text, minlength=measured)[:measured] / len(text) for text in texts])
    scores = (rates - rates[owners >= 0].mean(axis=0)) / (rates[owners >= 0].std(axis=0) + 1e-4)
    profiles = np.array([scores[owners == place].mean(axis=0) for place in range(len(authors))])
    # Measured from the mean work, the author of most of the works would have no direction of their own.
    by_author = np.vstack([profiles, scores[len(works) :]]) - profiles.mean(axis=0)
    author_tree = grow(authors + names[len(works) :], by_author)
    work_tree = grow(names, scores) if len(names) <= MOST_LEAVES else None
    points, variance = _flatten(_unit(scores), len(works))

    markers = []
    for length, most in _MARKERS.items():
        progress("Finding each author's habits", 0.2 + 0.2 * length)
        presence = Presence(known, authors, length)
        markers += [marker for author in authors for marker in presence.markers(author, most)]
    spots = [
        Spot(name, writer, len(text), x, y, [None if np.isnan(value) else value for value in row])
        for name, writer, text, (x, y), row in zip(names, writers, texts, points, bits.tolist(), strict=True)
    ]
    markers.sort(key=lambda marker: marker.author)
    return Atlas(
        authors, spots, measured, variance, author_tree, work_tree, markers, len(known.authors) - len(authors)
    )


def cross_entropies(texts: list[NDArray[np.int32]], owners: NDArray[np.int64], states: int) -> Doubles:
    """Bits per token of each text under each author's order-1 chain, which has never seen that text.

    An author's counts are smoothed toward the chain of all the texts. No chain learns from an owner of -1.
    """
    rows = np.repeat(np.arange(len(texts)), [len(text) - 1 for text in texts])
    pairs = np.concatenate([text[:-1] * states + text[1:] for text in texts])
    counts = sparse.csr_array((np.ones(len(rows)), (rows, pairs)), (len(texts), states**2)).tocoo()
    text, pair, times = counts.row, counts.col, counts.data
    context = pair // states
    slots = text.astype(np.int64) * states + context
    leaving = np.bincount(slots, times)[slots]

    def without_itself(members: NDArray[np.bool_]) -> tuple[Doubles, Doubles]:
        """For each entry: the members' counts of that pair and of its context, less the text's own."""
        own = members[text]
        table = np.bincount(pair[own], times[own], states**2)
        return table[pair] - own * times, table.reshape(states, -1).sum(axis=1)[context] - own * leaving

    seen, chances = without_itself(owners >= 0)
    pooled = (seen + 1 / states) / (chances + 1)
    bits = np.empty((len(texts), owners.max() + 1))
    for author in range(bits.shape[1]):
        seen, chances = without_itself(owners == author)
        chance = (seen + POOLED_WEIGHT * pooled) / (chances + POOLED_WEIGHT)
        bits[:, author] = np.bincount(text, -times * np.log2(chance)) / np.bincount(text, times)
        if np.count_nonzero(owners == author) == 1:
            bits[owners == author, author] = np.nan
    return bits


def grow(leaves: list[str], scores: Doubles) -> Tree | None:
    """Average linkage on cosine distances. Support is from resampling the columns, with a fixed seed."""
    if len(leaves) < 3:
        return None
    random, columns = np.random.default_rng(0), scores.shape[1]
    seen: Counter[int] = Counter()
    for _ in range(RESAMPLES):
        seen.update(_link(scores[:, random.integers(columns, size=columns)])[1])
    links, clades = _link(scores)
    return Tree(
        leaves,
        [
            Branch(int(left), int(right), distance, seen[clade] / RESAMPLES)
            for (left, right, distance, _), clade in zip(links.tolist(), clades, strict=True)
        ],
    )


def _link(scores: Doubles) -> tuple[Doubles, list[int]]:
    """The merges, and the leaves under each as the bits of a number."""
    unit = _unit(scores)
    links = hierarchy.linkage(squareform((1 - unit @ unit.T).clip(min=0), checks=False), "average")
    clades = [1 << leaf for leaf in range(len(scores))]
    for left, right in links[:, :2].astype(int).tolist():
        clades.append(clades[left] | clades[right])
    return links, clades[len(scores) :]


def _flatten(vectors: Doubles, known: int) -> tuple[list[list[float]], tuple[float, float]]:
    """Every vector on the first two principal components of the known ones."""
    centred = vectors - vectors[:known].mean(axis=0)
    _, strengths, axes = np.linalg.svd(centred[:known], full_matrices=False)
    points, shares = np.zeros((len(vectors), 2)), np.zeros(2)
    for number, axis in enumerate(axes[:2]):
        points[:, number] = centred @ axis * np.sign(axis[np.abs(axis).argmax()])  # The sign is arbitrary.
        shares[number] = strengths[number] ** 2 / max(1e-12, (strengths**2).sum())
    return points.tolist(), (float(shares[0]), float(shares[1]))


def _unit(vectors: Doubles) -> Doubles:
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(min=1e-12)
