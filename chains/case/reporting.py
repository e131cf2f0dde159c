"""The whole case: every analysis of one comparison, with what a reader needs to check it."""

import hashlib
from dataclasses import dataclass, replace
from importlib.metadata import version

from chains import attribution
from chains.attribution.questioned import FEWEST_WORDS, listed
from chains.case import sections
from chains.case.atlas import RESAMPLES, draw_map
from chains.case.brief import Brief, fit_fairly
from chains.case.concordance import Concordance
from chains.case.evaluation import evaluate
from chains.case.exhibits import AUTHOR, Column, Section, Table
from chains.case.segmenting import segment
from chains.case.weighing import Weighing, choose_pair, weigh
from chains.progress import Progress, portion, silent


@dataclass(frozen=True)
class Report:
    brief: Brief
    sections: list[Section]
    weighing: Weighing | None
    colours: dict[str, int]


def report(brief: Brief, fit: attribution.Fit | None = None, progress: Progress = silent) -> Report:
    """`fit` saves making one, and must be of just the brief's known texts."""
    if fit is None:
        fit, known, left_out = fit_fairly(brief.known, brief.questioned.prose, portion(progress, 0, 0.4))
        brief = replace(brief, known=known, left_out=[*brief.left_out, *left_out])
    prose, name = brief.questioned.prose, brief.questioned.name
    verdict = fit.judge(prose, name=name, closed=brief.closed, priors=brief.priors, left_out=brief.left_out)
    verification = fit.verify(prose, brief.suspect, left_out=brief.left_out) if brief.suspect else None
    found, weighing = [sections.verdict_section(verdict, verification)], None
    concordance = Concordance.of(brief.known, portion(progress, 0.4, 0.5))
    if has_evidence(verdict.reason, verdict.words):
        first, second = choose_pair([one.name for one in verdict.candidates], brief.suspect)[:2]
        weighing = weigh(fit, concordance, prose, first, second, portion(progress, 0.5, 0.6))
        parts = segment(fit, prose, closed=brief.closed, progress=portion(progress, 0.6, 0.8))
        found += [sections.evidence_section(weighing), sections.parts_section(parts)]
    atlas = draw_map(concordance, brief.questioned, portion(progress, 0.8, 1))
    found += [
        sections.self_test_section(evaluate(fit, max(1, verdict.words))),
        sections.map_section(atlas),
        Section(
            "methods",
            "Methods",
            _methods(fit, atlas.measured),
            [_settings(brief), _texts(brief, fit, verdict.words)],
        ),
    ]
    colours = {author: brief.colours.get(author, place) for place, author in enumerate(fit.candidates)}
    return Report(brief, found, weighing, colours)


def has_evidence(reason: str, words: int) -> bool:
    """Whether the scores of a text with this verdict say anything of its author."""
    return reason != "unlike" and words >= FEWEST_WORDS


def _methods(fit: attribution.Fit, measured: int) -> str:
    return (
        f"The text was compared with {len(fit.works):,} known works of {sum(w.words for w in fit.works):,} "
        f"words by {len(fit.candidates):,} candidates, using Publius {version('publius')}. Typography was "
        "normalised, names were masked, and stretches shared with a known work were not counted. "
        f"Each text was read as Markov transitions in {len(fit.views)} views: "
        f"{listed(fit.views, len(fit.views))}. "
        "Transitions were weighted by ridge regression and by the candidates’ smoothed chains, and each "
        "candidate’s score was standardised against other authors’ passages of the same length. "
        "Scores became probabilities by logistic calibration on held-out works and held-out authors "
        f"({len(fit.trials.truth):,} passages). The score is a sum over tokens, which gives the evidence. "
        "Hand-overs were found by a hidden Markov model over authors. "
        f"The map and the trees use the standardised frequencies of the {measured} commonest tokens, with "
        f"cosine distance, average linkage and {RESAMPLES} bootstrap resamples. The result depends on the "
        "choice of candidates and known texts. It does not allow for imitation, translation or heavy "
        "editing, and it is evidence to weigh with other evidence, not proof."
    )


def _settings(brief: Brief) -> Table:
    priors = ", ".join(f"{name} {weight:g}" for name, weight in sorted(brief.priors.items()))
    settings = {
        "Question": f"Did {brief.suspect} write it?" if brief.suspect else "Who wrote it?",
        "The author is certainly a candidate": "Yes" if brief.closed else "No",
        "Priors": f"{priors}, and 1 for any other" if priors else "Equal",
        "Works left out": ", ".join(brief.left_out) or "None",
        **brief.preparation,
        "Version": f"Publius {version('publius')}, fit format {attribution.FORMAT}",
        "Fingerprint of the known texts": attribution.fingerprint(brief.known),
    }
    return Table(
        "settings", "Settings", [Column("Setting"), Column("Value")], [[*row] for row in settings.items()]
    )


def _texts(brief: Brief, fit: attribution.Fit, words: int) -> Table:
    sizes = {work.name: work.words for work in fit.works}
    known = sorted(brief.known, key=lambda text: (text.author, text.name))
    texts = [
        (brief.questioned, "Questioned", words),
        *((text, text.author, sizes[text.name]) for text in known),
    ]
    return Table(
        "texts",
        "The texts",
        [Column("Text"), Column("Author", AUTHOR), Column("Words", ","), Column("SHA-256")],
        [[text.name, by, size, hashlib.sha256(text.prose.encode()).hexdigest()] for text, by, size in texts],
        "Each hash is of the cleaned prose, in UTF-8.",
    )
