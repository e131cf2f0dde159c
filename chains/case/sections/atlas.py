from collections.abc import Sequence

import numpy as np

from chains.case.atlas import MOST_LEAVES, RESAMPLES, Atlas, Tree
from chains.case.exhibits import AUTHOR, Cell, Chart, Column, Grid, Section, Series, Table

Bits = Sequence[float | None]
_ROW_HEIGHT = 17


def map_section(atlas: Atlas) -> Section:
    exhibits = [*_plane(atlas), *_heat_maps(atlas)]
    authors = {spot.name: spot.author for spot in atlas.works}
    if atlas.author_tree:
        exhibits += _tree(
            "author-tree", "The authors as a tree", atlas.author_tree, {a: a for a in atlas.authors}
        )
    if atlas.work_tree:
        exhibits += _tree("work-tree", "The works as a tree", atlas.work_tree, authors)
    warnings = []
    if len(atlas.works) > MOST_LEAVES:
        warnings.append(f"With over {MOST_LEAVES} works, the tree and the heat map show only the authors.")
    if atlas.authors_left_out:
        warnings.append(f"The {atlas.authors_left_out:,} authors with the least text are left off the map.")
    return Section("map", "The map", _lead(atlas), [*exhibits, _markers(atlas)], warnings)


def _nearest(atlas: Atlas, bits: Bits) -> str:
    return atlas.authors[int(np.argmin([np.inf if value is None else value for value in bits]))]


def _lead(atlas: Atlas) -> str:
    tested = [spot for spot in atlas.works if spot.author and None not in spot.bits]
    at_home = sum(_nearest(atlas, spot.bits) == spot.author for spot in tested)
    lead = f"Held out in turn, {at_home:,} of {len(tested):,} known works fit their own author’s chain best."
    if not tested:
        lead = "Each author has one work, so none can be held against its own author’s chain."
    if not (last := atlas.works[-1]).author:
        lead += f" The questioned text fits the chain of {_nearest(atlas, last.bits)} best."
    return lead


def _plane(atlas: Atlas) -> list[Chart | Table]:
    series = []
    for author in [*atlas.authors, ""]:
        if spots := [spot for spot in atlas.works if spot.author == author]:
            x, y, names = [one.x for one in spots], [one.y for one in spots], [one.name for one in spots]
            series.append(
                Series(author or "Questioned text", x, y, "points" if author else "star", author, names)
            )
    if len(series) > 13:  # Too many for a legend.
        x, y = np.transpose([np.array([one.x, one.y], float).mean(axis=1) for one in series]).tolist()
        series.append(Series("", x, y, "text", labels=[one.name for one in series]))
    title, (across, up) = "The works on a map", atlas.variance
    note = (
        f"Works that use the {atlas.measured} commonest tokens alike lie close together. Two axes show only "
        f"{across + up:.0%} of their differences, so a map illustrates a verdict and cannot replace it."
    )
    labels = (f"First principal component ({across:.0%})", f"Second ({up:.0%})")
    columns = [Column("Work"), Column("Author", AUTHOR), Column("Across", ".3f"), Column("Up", ".3f")]
    return [
        Chart("map", title, series, None, *labels, note, height=460),
        Table(
            "map", title, columns, [[one.name, one.author, one.x, one.y] for one in atlas.works], folded=True
        ),
    ]


def _heat_maps(atlas: Atlas) -> list[Chart | Table]:
    pooled: dict[str, Bits] = {}
    for author in atlas.authors:
        spots = [spot for spot in atlas.works if spot.author == author]
        bits = np.average(np.array([spot.bits for spot in spots], float), 0, [spot.tokens for spot in spots])
        pooled[author] = [None if np.isnan(value) else value for value in bits.tolist()]
    rows = [*pooled.items(), *((spot.name, spot.bits) for spot in atlas.works if not spot.author)]
    works = [(spot.name, spot.bits) for spot in atlas.works]
    chart, table = _heat_map(
        "work-entropy", "Each work under each author’s chain", "Work", works, atlas.authors
    )
    return [
        *_heat_map("author-entropy", "Each author’s works under each chain", "Works of", rows, atlas.authors),
        *([chart] if len(works) <= MOST_LEAVES else []),
        table,
    ]


def _heat_map(
    key: str, title: str, heading: str, rows: Sequence[tuple[str, Bits]], authors: list[str]
) -> tuple[Chart, Table]:
    bits = np.array([row for _, row in rows], float)
    behind = bits - np.nanmin(bits, axis=1, keepdims=True)
    shades = (1 - behind / max(1e-9, np.nanquantile(behind, 0.9))).clip(min=0).round(3).tolist()
    column = Column("", ".3f")
    grid = Grid(
        [name for name, _ in rows],
        authors,
        [[None if np.isnan(shade) else shade for shade in row] for row in shades],
        [list(map(column.show, row)) for _, row in rows],
    )
    note = (
        "Cross-entropy, in bits per token: how surprised the chain is. The deepest shade in a row marks the "
        "least surprised. No chain has read the work that it scores."
    )
    height = max(260, 130 + _ROW_HEIGHT * len(rows))
    columns = [Column(heading), *(Column(author, column.style) for author in authors)]
    return (
        Chart(key, title, [], grid, "Chain of", heading, note, height=height),
        Table(key, title, columns, [[name, *row] for name, row in rows], folded=True),
    )


def _tree(key: str, title: str, tree: Tree, authors: dict[str, str]) -> list[Chart | Table]:
    members = [[leaf] for leaf in range(len(tree.leaves))]
    for branch in tree.branches:
        members.append(members[branch.left] + members[branch.right])
    order = members[-1]
    heights, depths = [float(order.index(leaf)) for leaf in range(len(order))], [0.0] * len(order)
    x: list[float | None] = []
    y: list[float | None] = []
    for branch in tree.branches:
        x += [depths[branch.left], branch.distance, branch.distance, depths[branch.right], None]
        y += [heights[branch.left]] * 2 + [heights[branch.right]] * 2 + [None]
        heights.append((heights[branch.left] + heights[branch.right]) / 2)
        depths.append(branch.distance)
    joins, inner = slice(len(order), -1), tree.branches[:-1]  # The root is in every tree.
    series = [
        Series("", x, y),
        Series(
            "",
            depths[joins],
            heights[joins],
            "text",
            labels=[f"{100 * one.support:.0f}" for one in inner],
        ),
    ]
    for author in dict.fromkeys(authors.get(leaf, "") for leaf in tree.leaves):
        own: list[float | None] = [
            heights[n] for n, leaf in enumerate(tree.leaves) if authors.get(leaf, "") == author
        ]
        series.append(Series(author, [0.0] * len(own), own, "points" if author else "star", author))
    note = (
        "The further left two join, the more alike they are. A number is the bootstrap support: in how many "
        f"of every 100 trees that group recurs, when the words are drawn again at random {RESAMPLES} times. "
        "Distrust a group with under 70."
    )
    rows: list[list[Cell]] = [
        ["; ".join(tree.leaves[leaf] for leaf in group), branch.distance, branch.support]
        for branch, group in zip(inner, members[joins], strict=True)
    ]
    leaves, height = [tree.leaves[leaf] for leaf in order], max(220, 80 + _ROW_HEIGHT * len(order))
    return [
        Chart(key, title, series, x_label="Cosine distance", note=note, leaves=leaves, height=height),
        Table(
            key,
            title,
            [Column("Group"), Column("Distance", ".3f"), Column("Support", ".0%")],
            rows,
            folded=True,
        ),
    ]


def _markers(atlas: Atlas) -> Table:
    return Table(
        "characteristic",
        "Each author’s characteristic words and phrases",
        [
            Column("Author", AUTHOR),
            Column("Phrase"),
            Column("Their rate", ".1f"),
            Column("Others’ rate", ".1f"),
            Column("In context"),
        ],
        [[one.author, one.phrase, one.rate, one.others_rate, one.example] for one in atlas.markers],
        "Rates are per 10,000 tokens. Names are left out, and so is whatever rests on one work of several.",
    )
