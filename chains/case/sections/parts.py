from collections import Counter

import numpy as np

from chains.attribution.questioned import listed
from chains.case.exhibits import AUTHOR, Chart, Column, Mark, Section, Series, Table
from chains.case.segmenting import Segmentation

_LEANING = 0.1
_NO_VERDICT = {
    "unlike": "This text is unlike all the known texts, so its parts cannot be attributed.",
    "too short": "This text is too short for its parts to be attributed.",
    "known work": "This text is among the known texts, so its parts cannot be attributed.",
}


def parts_section(found: Segmentation) -> Section:
    exhibits: list[Chart | Table] = [_rolling(found)]
    if len(found.stretches) > 1:
        exhibits.append(_posterior(found))
    return Section(
        "parts",
        "Who wrote which part",
        _lead(found),
        [*exhibits, _stretches(found), _windows(found)],
        _warnings(found),
    )


def _lead(found: Segmentation) -> str:
    first, changes = found.stretches[0], len(found.stretches) - 1
    if not changes:
        unsure = "" if first.reason == "attributed" else " That does not settle who wrote it."
        return _NO_VERDICT.get(first.reason) or (
            f"No hand-over was found: taken as a whole, the text is nearest to {first.author}.{unsure}"
        )
    held: Counter[str] = Counter()
    for stretch in found.stretches:
        held[stretch.author] += stretch.words
    shares = [f"{author} ({words / found.words:.0%} of the words)" for author, words in held.most_common()]
    times = {1: "once", 2: "twice"}.get(changes, f"{changes:,} times")
    return f"The text appears to change hands {times}, between {listed(shares, len(shares))}."


def _warnings(found: Segmentation) -> list[str]:
    warnings = []
    if len(found.stretches) == 1 and found.stretches[0].reason not in _NO_VERDICT:
        names = list(found.scores)
        leads = np.bincount(np.argmax(list(found.scores.values()), axis=0), minlength=len(names))
        leads[names.index(found.stretches[0].author)] = 0
        if leads.max() > _LEANING * len(found.centres):
            warnings.append(
                f"{names[leads.argmax()]} leads in {leads.max() / len(found.centres):.0%} of the windows, "
                "but not clearly enough to mark a hand-over. One author’s style can vary that much."
            )
    if strange := sum(stretch.reason == "someone else" for stretch in found.stretches):
        warnings.append(
            f"Judged alone, {strange:,} of {len(found.stretches):,} stretches seem to be by someone else. "
            "The model has to give every word to one of the candidates."
        )
    return warnings


def _rolling(found: Segmentation) -> Chart:
    mark: Mark = "line" if len(found.centres) > 1 else "points"
    series = [Series(name, found.centres, scores, mark, name) for name, scores in found.scores.items()]
    if changes := [stretch.first_word for stretch in found.stretches[1:]]:
        low, high = float(np.min(list(found.scores.values()))), float(np.max(list(found.scores.values())))
        x = [word for change in changes for word in (change, change, None)]
        series.append(Series("Hand-over", x, [low, high, None] * len(changes), "guide"))
    return Chart(
        "rolling",
        f"Each candidate’s score in a rolling window of {found.window:,} words",
        series,
        x_label="Words",
        y_label="Score",
        note="The higher a line, the more that part of the text is like the candidate’s known works.",
        offsets=found.offsets,
    )


def _posterior(found: Segmentation) -> Chart:
    holders = dict.fromkeys(stretch.author for stretch in found.stretches)
    return Chart(
        "hand-overs",
        "Who holds the pen, by the hidden Markov model",
        [Series(name, found.centres, found.probabilities[name], "area", name) for name in holders],
        x_label="Words",
        y_label="Probability",
        note="A steep edge is a hand-over whose place is clear. The model assumes that one of the candidates "
        "wrote every part, so quote the probabilities in the table of stretches.",
        shares="y",
        offsets=found.offsets,
        height=200,
    )


def _stretches(found: Segmentation) -> Table:
    return Table(
        "stretches",
        "The stretches",
        [
            Column("Author", AUTHOR),
            Column("Probability", ".0%"),
            Column("From word", ","),
            Column("At the earliest", ","),
            Column("At the latest", ","),
            Column("Words", ","),
            Column("Where it begins"),
        ],
        [
            [one.author, one.probability, one.first_word, one.earliest, one.latest, one.words, one.opening]
            for one in found.stretches
        ],
        "Each probability is the stretch’s own, judged as a text by itself. It runs somewhat high, because "
        "the stretch was picked out for resembling that author.",
    )


def _windows(found: Segmentation) -> Table:
    columns = [Column("Middle word", ","), *(Column(name, "+z.2f") for name in found.scores)]
    rows = [list(row) for row in zip(found.centres, *found.scores.values(), strict=True)]
    return Table("rolling", "The rolling scores", columns, rows, folded=True)
