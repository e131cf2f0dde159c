from chains.attribution import Verdict, Verification
from chains.case.exhibits import AUTHOR, Cell, Column, Section, Table


def verdict_section(verdict: Verdict, verification: Verification | None = None) -> Section:
    """With one suspect the answer is a likelihood ratio, and no probabilities are given."""
    columns = [Column("Candidate", AUTHOR), Column("Probability", ".0%")]
    columns += [Column("Score", "+z.2f"), Column("Cosine Delta", ".3f")]
    rows: list[list[Cell]] = [[one.name, one.probability, one.score, one.delta] for one in verdict.candidates]
    note = (
        "A score is in standard deviations above other authors’ texts. Cosine Delta, a second opinion, is a "
        "distance: lower is nearer. "
    )
    if verification or verdict.reason == "unlike":
        columns, rows = [columns[0], *columns[2:]], [[row[0], *row[2:]] for row in rows]
    else:
        note += verdict.reliability.sentence
        if not verdict.closed:
            rows.append(["Someone else", verdict.someone_else, None, None])
    tables = [Table("candidates", "The candidates", columns, rows, note)]
    warnings = list((verification or verdict).notices)
    if verification:
        tables.insert(
            0,
            Table(
                "likelihood-ratio",
                "The likelihood ratio",
                [
                    Column("Suspect", AUTHOR),
                    Column("Ratio", ".3g"),
                    Column("Support"),
                    Column("For"),
                    Column("Cllr", ".2f"),
                ],
                [
                    [
                        verification.suspect,
                        verification.ratio,
                        verification.strength,
                        verification.favours,
                        verification.cllr,
                    ]
                ],
                "This is the weight of the evidence, not the probability that the suspect wrote the text.",
            ),
        )
        if verification.cllr >= 1:
            warnings.append(
                "Do not rely on this ratio: in the self-test such ratios were no better than silence."
            )
    return Section("verdict", "The verdict", (verification or verdict).sentence, [*tables], warnings)
