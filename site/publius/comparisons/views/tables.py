"""Many questioned texts as a table and as CSV."""

from uuid import UUID

from django.db.models import Count
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from publius.comparisons import batches, presenting
from publius.comparisons.access import get_batch, get_comparison
from publius.comparisons.asking import is_outdated
from publius.comparisons.exporting import to_csv
from publius.downloads import download
from publius.paging import page_of

_VERDICTS = [("outcome", "Verdict"), ("best", "Likeliest candidate"), ("probability", "Probability")]
_VERIFICATIONS = [("outcome", "The evidence"), ("log10_ratio", "Likelihood ratio")]
_NUMERIC = {"words", "probability", "log10_ratio"}


@require_safe
def table(request: HttpRequest, pk: UUID) -> HttpResponse:
    batch = get_batch(request.user, pk)
    if batch.is_single and batch.finished and (only := batch.comparisons.first()):
        return redirect(only)
    sort = request.GET.get("sort", "")
    columns = [
        {
            "label": label,
            "numeric": name in _NUMERIC,
            "sort": f"-{name}" if sort == name else name,
            "state": {name: "ascending", f"-{name}": "descending"}.get(sort),
        }
        for name, label in [
            ("title", "Text"),
            ("words", "Words"),
            *(_VERIFICATIONS if batch.suspect else _VERDICTS),
        ]
    ]
    page = page_of(request, batches.table(batch, sort).defer("verdict", "verification"), 100)
    rows = [
        (
            row,
            batch.fit.candidates.get(row.best),
            row.log10_ratio is not None and presenting.odds(row.log10_ratio),
        )
        for row in page
    ]
    outcomes = batch.comparisons.exclude(outcome="").values_list("outcome").annotate(count=Count("pk"))
    context = {
        "batch": batch,
        "columns": columns,
        "page": page,
        "rows": rows,
        "tally": presenting.tally(list(outcomes.order_by("-count", "outcome")), batch.fit.candidates),
        "outdated": is_outdated(batch),
    }
    return render(request, "comparisons/batch.html", context)


@require_safe
def csv(request: HttpRequest, pk: UUID, batch: bool = False) -> HttpResponseBase:
    inquiry = get_batch(request.user, pk) if batch else get_comparison(request.user, pk)
    # The byte-order mark is what makes Excel read the file as UTF-8.
    return download("\ufeff" + to_csv(inquiry), f"{inquiry.title.removesuffix('.zip')}.csv", "text/csv")
