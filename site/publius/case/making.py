"""Working out each kind of analysis and storing it."""

import json
from collections.abc import Callable
from dataclasses import asdict
from functools import lru_cache
from pathlib import Path
from typing import Any

from numpy.typing import NDArray

from chains import case
from chains.array_file import open_arrays, write_arrays
from chains.case import sections
from chains.case.brief import describe_filters
from chains.progress import Progress, portion, silent
from chains.reading import Filters, Text
from publius import files
from publius.accounts.quotas import check_storage
from publius.case.analyses import find, saved
from publius.case.models import Analysis
from publius.comparisons import fits
from publius.comparisons.models import Comparison, Fit
from publius.corpora.revisions import excerpt

_MAGIC, _FORMAT = b"PUBLEVI\0", 1
_OPEN_CONCORDANCES = 4


def make(analysis: Analysis, progress: Progress = silent) -> None:
    _MAKERS[analysis.kind](analysis, progress)


def _evidence(analysis: Analysis, progress: Progress) -> None:
    assert analysis.comparison
    known, pair = concordance(analysis.fit, portion(progress, 0, 0.4)), analysis.options["pair"]
    fitted, prose = fits.open_fit(analysis.fit), analysis.comparison.prose
    found = case.weigh(fitted, known, prose, pair[0], pair[1], portion(progress, 0.4, 1))
    arrays = {"starts": found.starts, "ends": found.ends, "shares": found.shares}
    result = {"section": sections.evidence_section(found).as_dict(), "candidates": found.candidates}
    _store(analysis, result, lambda path: write_arrays(path, _MAGIC, _FORMAT, {}, arrays))


def token_arrays(evidence: Analysis) -> dict[str, NDArray[Any]]:
    """Each token's `starts`, `ends` and `shares`."""
    return open_arrays(files.local_path(evidence.file_name), _MAGIC, _FORMAT, "file of evidence")[1]


def _parts(analysis: Analysis, progress: Progress) -> None:
    comparison, window = analysis.comparison, analysis.options["window"]
    assert comparison
    found = case.segment(
        fits.open_fit(analysis.fit), comparison.prose, window, comparison.question.closed, progress
    )
    stretches = [asdict(stretch) for stretch in found.stretches]
    _store(analysis, {"section": sections.parts_section(found).as_dict(), "stretches": stretches})


def _map(analysis: Analysis, progress: Progress) -> None:
    known = case.Concordance.of(fits.known_texts(analysis.fit), portion(progress, 0, 0.2))
    comparison = analysis.comparison
    questioned = Text(comparison.name, comparison.prose) if comparison else None
    atlas = case.draw_map(known, questioned, portion(progress, 0.2, 1))
    _store(analysis, {"section": sections.map_section(atlas).as_dict()})


def _report(analysis: Analysis, progress: Progress) -> None:
    from chains.case.report_file import to_html

    comparison = analysis.comparison
    assert comparison
    report = case.report(brief(comparison), fits.open_fit(analysis.fit), portion(progress, 0, 0.5))
    html = to_html(report, comparison.title, analysis.options["address"], portion(progress, 0.5, 1))
    result = {"section": report.sections[-1].as_dict()}
    _store(analysis, result, lambda path: path.write_bytes(html.encode()))


_MAKERS = {"evidence": _evidence, "parts": _parts, "map": _map, "report": _report}


def brief(comparison: Comparison) -> case.Brief:
    """The texts as they were when the comparison was made."""
    question = comparison.question
    return case.Brief(
        fits.known_texts(comparison.fit),
        Text(comparison.name, comparison.prose),
        question.closed,
        comparison.priors,
        comparison.suspect,
        comparison.left_out,
        colours_of(comparison.fit),
        {"Known texts": question.selection.describe().capitalize(), "Filters": _filters(comparison)},
    )


def _filters(comparison: Comparison) -> str:
    if comparison.filters_digest == comparison.corpus.filters_digest:
        return describe_filters(Filters(**comparison.corpus.filters))
    return "Some, which have since been changed" if comparison.filters_digest else "None"


def colours_of(fit: Fit) -> dict[str, int]:
    return {name: candidate["colour"] for name, candidate in fit.candidates.items()}


def concordance(fit: Fit, progress: Progress = silent) -> case.Concordance:
    """Made on first need, and shared by all the comparisons that use the fit."""
    row = saved(find("concordance", fit))
    if not row.is_ready:
        _store(row, {}, case.Concordance.of(fits.known_texts(fit), progress).save)
    return _mapped(fit, row.file())


@lru_cache(_OPEN_CONCORDANCES)
def _mapped(fit: Fit, file: files.Intact) -> case.Concordance:
    revisions = dict(fit.works.values_list("name", "revision_id"))
    return case.Concordance.load(file.path, lambda work, start, end: excerpt(revisions[work], start, end))


def _store(analysis: Analysis, result: dict[str, Any], write: Callable[[Path], object] | None = None) -> None:
    encoded, size = json.dumps(result), 0
    if write:
        with files.writing(analysis.file_name) as path:
            write(path)
            size = path.stat().st_size
            check_storage(analysis.owner, size)
    fields = {
        "result": json.loads(encoded),
        "file_bytes": size,
        "stored_bytes": size + len(encoded),
        "finished": True,
    }
    if not Analysis.objects.filter(pk=analysis.pk).update(**fields):
        files.delete(analysis.file_name)
        raise Analysis.DoesNotExist
    vars(analysis).update(fields)
