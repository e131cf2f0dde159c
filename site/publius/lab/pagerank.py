"""The PageRank pages."""

from uuid import UUID

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_GET, require_POST

from chains.errors import InputError
from publius.downloads import csv_download
from publius.lab import building
from publius.lab.forms import WebForm
from publius.lab.models import Web
from publius.paging import page_of
from publius.readiness import needs_kernels


@needs_kernels
def web(request: HttpRequest, pk: UUID | None = None) -> HttpResponse:
    from chains.markov.presets import WEB_LINKS, WEB_WORDS
    from publius.lab.webs import open_ranks

    if pk:
        row = get_object_or_404(Web.objects.of(request.user).select_related("job"), pk=pk)
    else:
        row = Web(owner_id=request.user.pk)
        if "example" in request.GET:
            row.name, row.source, row.options = "Five web pages", WEB_LINKS, {"words": WEB_WORDS}
    failure, ready = row.failure, row.is_ready
    initial = {"name": row.name, "source": row.source, **row.options}
    form = WebForm(request.POST or None, request.FILES or None, initial=initial)
    form.has_upload = bool(row.upload)
    if form.is_valid():
        try:
            form.submit(row)
        except InputError as error:
            failure = building.failure_of(error)
        else:
            return redirect(row)
    context = {
        "row": row if pk else None,
        "form": form,
        "failure": failure,
        "query": request.GET.get("q", "")[:500].strip(),
    }
    if ready:
        ranks = open_ranks(row.result)
        page = page_of(request, ranks.search(request.GET.get("q", "")[:500].strip()))
        context |= {
            "facts": ranks.facts,
            "best": ranks.row(0),
            "page": page,
            "rows": list(map(ranks.row, page)),
        }
    return render(request, "lab/pagerank.html", context)


@require_GET
def ranks_csv(request: HttpRequest, pk: UUID) -> HttpResponseBase:
    from publius.lab.webs import open_ranks

    row = get_object_or_404(Web.objects.of(request.user), pk=pk)
    if not row.is_ready:
        raise Http404
    return csv_download(["page", "rank"], open_ranks(row.result).pairs(), f"{row.name}.csv")


@require_POST
def delete(request: HttpRequest, pk: UUID) -> HttpResponse:
    row = get_object_or_404(Web.objects.of(request.user), pk=pk)
    building.discard(row)
    messages.success(request, f"Deleted “{row.name}”.")
    return redirect("lab:home")
