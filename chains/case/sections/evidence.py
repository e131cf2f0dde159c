import numpy as np
from numpy.typing import NDArray

from chains.attribution.questioned import listed
from chains.case.exhibits import AUTHOR, PHRASE, Cell, Chart, Column, Section, Series, Table
from chains.case.usage import Usage
from chains.case.weighing import Weighing

_POINTS = 800


def evidence_section(weighing: Weighing) -> Section:
    first, second = weighing.candidates[:2]
    ahead, behind = (first, second) if weighing.lead >= 0 else (second, first)
    dissent = [view for view, lead in weighing.view_leads.items() if lead * weighing.lead <= 0]
    count = len(weighing.views)
    lead = f"The evidence puts {ahead} ahead of {behind} by {abs(weighing.lead):.2f} points"
    if dissent:
        lead += (
            f", in {count - len(dissent)} of the {count} views of the text: not in {listed(dissent, count)}."
        )
    else:
        lead += f", and all {count} views of the text agree."
    warnings = []
    if not weighing.shares.any():
        lead = f"Nothing in this text counts for either {first} or {second}."
    elif weighing.is_topical:
        warnings.append(
            f"Topic rather than style may be driving this. Without the content words, {ahead} keeps little "
            "or none of the lead. Known texts by both on the same subject would settle it."
        )
    exhibits = [_running_total(weighing), _views(weighing), *_phrases(weighing), _habits(weighing)]
    return Section("evidence", "The evidence", lead, exhibits, warnings)


def _running_total(weighing: Weighing) -> Chart | Table:
    first, second = weighing.candidates[:2]
    at = np.unique(np.linspace(0, len(weighing.shares) - 1, _POINTS).astype(int))
    words, totals = (
        np.cumsum(weighing.is_word)[at].tolist(),
        np.cumsum(weighing.shares, dtype=float)[at].round(4),
    )
    return Chart(
        "running-total",
        "The running total along the text",
        [
            Series(f"{first} ahead", words, totals.clip(min=0).tolist(), "area", first),
            Series(f"{second} ahead", words, totals.clip(max=0).tolist(), "area", second),
        ],
        x_label="Words",
        y_label="Lead so far",
        note="A steady climb means that the evidence is spread through the text; a jump, that it is in one "
        "passage. A point is one standard deviation of other authors’ scores.",
        offsets=weighing.starts[at].tolist(),
        height=240,
    )


def _phrases(weighing: Weighing) -> list[Chart | Table]:
    columns = [
        Column("Phrase", PHRASE),
        Column("Uses", ","),
        Column("Points", ".3f"),
        Column("Its strongest use"),
    ]
    return [
        Table(
            f"phrases-{key}",
            f"The strongest words and phrases for {author}",
            columns,
            [
                [one.phrase, one.times, abs(one.share), one.strongest]
                for one in weighing.phrases
                if one.share * side > 0
            ],
        )
        for key, author, side in zip(("for", "against"), weighing.candidates, (1, -1), strict=False)
    ]


def _habits(weighing: Weighing) -> Table:
    first, second = weighing.candidates[:2]
    return Table(
        "habits",
        "The words that best tell the two apart",
        [
            Column("Word", PHRASE),
            Column("A habit of", AUTHOR),
            Column(f"Expected from {first}", ",.1f"),
            Column(f"Expected from {second}", ",.1f"),
            Column("Found here", ","),
        ],
        [
            [habit.marker.phrase, habit.marker.author, *habit.expected, habit.times]
            for habit in weighing.habits
        ],
        "These come from the known texts alone, and the expected numbers are for a text of this length. "
        "A word that the text avoids can say as much as one that it uses.",
    )


def _views(weighing: Weighing) -> Table:
    names, views = weighing.candidates, weighing.views
    rows: list[list[Cell]] = [
        [view, names[int(np.argmax(scores))], *scores]
        for view, scores in [*views.items(), ("all together", np.sum(list(views.values()), axis=0).tolist())]
    ]
    return Table(
        "views",
        "Does the verdict survive each view?",
        [Column("View"), Column("Favours", AUTHOR), *(Column(name, "+z.2f") for name in names)],
        rows,
        "Each view reads the text in another way, and their points add up to the scores. "
        "The view of function words sees only words such as “of”, and so knows least of the topic.",
    )


def token_table(
    starts: NDArray[np.int32], ends: NDArray[np.int32], shares: NDArray[np.float32], prose: str
) -> Table:
    """It is as long as the text, so it is made only on request."""
    columns = (starts.tolist(), ends.tolist(), shares.tolist(), np.cumsum(shares, dtype=float).tolist())
    return Table(
        "tokens",
        "Each token’s share of the lead",
        [Column("Token"), Column("Offset", "d"), Column("Points", "+z.4f"), Column("Running total", "+z.3f")],
        [[prose[start:end], start, share, total] for start, end, share, total in zip(*columns, strict=True)],
        folded=True,
    )


def usage_tables(usage: Usage) -> list[Table]:
    counts: list[list[Cell]] = [
        [run.context + run.token, count.author, count.times, count.chances, count.per_10000]
        for run in usage.runs
        for count in run.counts
    ]
    return [
        Table(
            "counts",
            "Each author’s counts",
            [
                Column("Run"),
                Column("Author", AUTHOR),
                Column("Uses", ","),
                Column("Out of", ","),
                Column("Per 10,000 tokens", ".1f"),
            ],
            counts,
        ),
        Table(
            "passages",
            "Passages",
            [Column("Author", AUTHOR), Column("Work"), Column("Passage")],
            [[author, one.work, one] for author, passages in usage.passages.items() for one in passages],
        ),
    ]
