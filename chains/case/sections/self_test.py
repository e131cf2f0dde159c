from chains.case.evaluation import Evaluation
from chains.case.exhibits import AUTHOR, Chart, Column, Grid, Section, Series, Table

_MOST_IN_A_GRID = 100


def self_test_section(test: Evaluation) -> Section:
    usual = next(level for level in test.accuracy if level.words == test.words)
    lead = (
        f"Tested on known text that it had not read, Publius named the right author for {usual.right:,} of "
        f"{usual.passages:,} passages of about {usual.words:,} words ({usual.right / usual.passages:.1%}). "
        f"Guessing would get one in {len(test.candidates):,}."
    )
    exhibits = [*_lengths(test), *_confusion(test), *_reliability(test), _doubts(test)]
    return Section("self-test", "The self-test", lead, exhibits, test.notices)


def _lengths(test: Evaluation) -> list[Chart | Table]:
    words = [float(level.words) for level in test.accuracy]
    shares = [level.right / level.passages for level in test.accuracy]
    title = "Accuracy against the length of the passage"
    series = [
        Series("Right", words, shares, "dotted line"),
        Series("Guessing", [words[0], words[-1]], [1 / len(test.candidates)] * 2, "guide"),
    ]
    note = (
        "Find the length of your own text here. The test learns from less text than a real comparison does."
    )
    return [
        Chart("accuracy", title, series, None, "Words in the passage", "Right", note, words, "y"),
        Table(
            "accuracy",
            title,
            [
                Column("Words", ","),
                Column("Passages", ","),
                Column("Right", ","),
                Column("Share right", ".1%"),
            ],
            [[one.words, one.passages, one.right, one.right / one.passages] for one in test.accuracy],
            folded=True,
        ),
    ]


def _confusion(test: Evaluation) -> list[Chart | Table]:
    names, title = test.candidates, f"Who is taken for whom, at about {test.words:,} words"
    if len(names) > _MOST_IN_A_GRID:
        columns = [Column("Author", AUTHOR), Column("Taken for", AUTHOR), Column("Passages", ",")]
        pairs = [
            (a, b, n)
            for a, row in zip(names, test.confusion, strict=True)
            for b, n in zip(names, row, strict=True)
        ]
        return [Table("confusion", title, columns, [list(pair) for pair in pairs if pair[2]])]
    grid = Grid(
        names,
        names,
        [[count / sum(row) if sum(row) else None for count in row] for row in test.confusion],
        [[f"{count:,}" for count in row] for row in test.confusion],
    )
    note = "The confusion matrix. Right answers lie on the diagonal, and shade elsewhere marks a likeness."
    return [
        Chart(
            "confusion",
            title,
            [],
            grid,
            "Taken for",
            "True author",
            note,
            height=max(260, 130 + 18 * len(names)),
        ),
        Table(
            "confusion",
            title,
            [Column("True author", AUTHOR), *(Column(name, ",") for name in names)],
            [[name, *row] for name, row in zip(names, test.confusion, strict=True)],
            folded=True,
        ),
    ]


def _reliability(test: Evaluation) -> list[Chart | Table]:
    bands, title = test.reliability, "Can the probabilities be believed?"
    series = [
        Series(
            "This corpus",
            [band.stated for band in bands],
            [band.right for band in bands],
            "dotted line",
            labels=[f"{band.passages:,} passages" for band in bands],
        ),
        Series("Perfect", [0, 1], [0, 1], "guide"),
    ]
    note = (
        "The reliability diagram, over passages of every length. Points below the diagonal are "
        f"overconfident. The mean gap is {100 * test.calibration_error:.1f} percentage points, on the same "
        "passages that the probabilities were fitted to."
    )
    columns = [Column("From", ".0%"), Column("To", ".0%"), Column("Passages", ",")]
    return [
        Chart("reliability", title, series, None, "Probability stated", "Share right", note, shares="xy"),
        Table(
            "reliability",
            title,
            [*columns, Column("Stated", ".0%"), Column("Right", ".0%")],
            [[band.low, band.high, band.passages, band.stated, band.right] for band in bands],
            folded=True,
        ),
    ]


def _doubts(test: Evaluation) -> Table:
    tested = f"{test.works_tested:,} of the {test.works:,} known works were tested at a telling length. "
    return Table(
        "misattributed",
        "Known texts that look misattributed",
        [
            Column("Work"),
            Column("Filed under", AUTHOR),
            Column("Taken for", AUTHOR),
            Column("Passages so taken", ","),
            Column("Out of", ","),
            Column("Words in each", ","),
            Column("Probability", ".0%"),
        ],
        [[d.work, d.author, d.taken_for, d.taken, d.passages, d.words, d.probability] for d in test.doubts],
        tested
        + (
            "These may be wrongly filed, jointly written, or only unusual for their author."
            if test.doubts
            else "None of them was mostly taken for another author’s."
        ),
    )
