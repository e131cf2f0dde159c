"""The writing page, and saved samples."""

import hashlib
from typing import Any
from uuid import UUID

from django.db.models import Count
from django.http import Http404, HttpRequest, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.cache import patch_vary_headers
from django.views.decorators.http import require_POST, require_safe

from chains.errors import InputError
from chains.language.settings import Settings
from publius.accounts.sharing import shared_view
from publius.corpora.access import corpora_for, get_revision
from publius.downloads import download
from publius.generation import writing
from publius.generation.desk import Desk
from publius.generation.marking import marked
from publius.generation.models import Sample
from publius.paging import page_of
from publius.readiness import needs_kernels
from publius.training.cache import open_chain
from publius.training.catalogue import get_chain, visible_chains
from publius.training.tasks import awaited

_MOST_STEPS = 400


@require_safe
def home(request: HttpRequest) -> HttpResponseBase:
    corpora = corpora_for(request.user).annotate(author_count=Count("authors")).order_by("-created")
    context = {
        "corpora": page_of(request, corpora, 24),
        "uploaded": page_of(
            request, visible_chains(request.user).filter(corpus=None, stored_bytes__gt=0), 24, "chains"
        ),
        "saved": page_of(request, Sample.objects.of(request.user).defer("columns"), 20, "saved"),
    }
    return render(request, "generation/home.html", context)


@require_safe
@needs_kernels
def write(
    request: HttpRequest, corpus_id: UUID | None = None, chain_id: UUID | None = None
) -> HttpResponseBase:
    desk = Desk(request, corpus_id, chain_id)
    context: dict[str, Any] = {"desk": desk, "form": desk.form}
    try:
        if jobs := awaited(desk.chains, request.user):
            context |= {"jobs": jobs, "working": any(job.active for job in jobs)}
        elif desk.mode == "step":
            context["step"] = _step(desk)
        else:
            context["columns"] = marked(writing.write(desk.chains, desk.options, desk.mode == "apart"))
    except InputError as error:
        context |= {"error": str(error), "downloadable": isinstance(error, writing.TooLongToShowError)}
    context["query"] = desk.address()
    context["partial"] = partial = request.headers.get("HX-Target") == "result"
    response = render(request, "generation/result.html" if partial else "generation/write.html", context)
    response["HX-Replace-Url"] = f"{desk.path}?{context['query']}"
    patch_vary_headers(response, ["HX-Target"])
    return response


def _step(desk: Desk) -> dict[str, Any]:
    from chains.synthesis import next_odds

    query = desk.query
    # Steps are token numbers, which mean something only for these chains after this start.
    footing = hashlib.sha256(
        repr([desk.options["start"], *(c.pk for c in desk.chains)]).encode()
    ).hexdigest()[:8]
    picked = str(query.get("picked", "")).split(".") if query.get("footing") == footing else []
    move = query.pop("pick", [""])[0]
    picked = [] if move == "clear" else picked[:-1] if move == "back" else [*picked, move]
    tokens = [int(token) for token in picked if token.isdecimal() and len(token) < 10][:_MOST_STEPS]
    query["picked"], query["footing"] = ".".join(map(str, tokens)), footing
    step = next_odds([open_chain(chain) for chain in desk.chains], tokens, **desk.options)
    rest = 1 - sum(option.probability for option in step.options)
    return {
        "odds": step,
        "rest": rest,
        "picked": query["picked"],
        "footing": footing,
        "full": len(tokens) == _MOST_STEPS,
    }


@require_safe
@needs_kernels
def text_file(
    request: HttpRequest, corpus_id: UUID | None = None, chain_id: UUID | None = None
) -> HttpResponseBase:
    desk = Desk(request, corpus_id, chain_id)
    columns = writing.write(desk.chains, desk.options, desk.mode == "apart", whole=True)
    return download(writing.as_text(columns), f"{' and '.join(chain.name for chain in desk.chains)}.txt")


@require_POST
@needs_kernels
def keep(
    request: HttpRequest, corpus_id: UUID | None = None, chain_id: UUID | None = None
) -> HttpResponseBase:
    desk = Desk(request, corpus_id, chain_id)
    if desk.changed:
        raise InputError(
            "The corpus has changed since that was written. Go back, reload, and save the new text."
        )
    columns = writing.write(desk.chains, desk.options, desk.mode == "apart")
    return redirect(writing.save(request.user, desk.chains, desk.options, columns))


@require_safe
@needs_kernels
def source(request: HttpRequest, chain_id: UUID, text: int, first: int, last: int) -> HttpResponseBase:
    from chains.synthesis import locate

    chain = get_chain(request.user, chain_id)
    revisions = chain.revision_ids()
    if text >= len(revisions):
        raise Http404
    revision = get_revision(request.user, revisions[text])
    return redirect(revision.passage_url(*locate(revision.prose, Settings(**chain.settings), (first, last))))


def _get_sample(request: HttpRequest, pk: UUID) -> Sample:
    return get_object_or_404(Sample.objects.of(request.user), pk=pk)


@require_safe
def sample(request: HttpRequest, pk: UUID) -> HttpResponseBase:
    saved = _get_sample(request, pk)
    if "download" in request.GET:
        return download(writing.as_text(saved.columns), f"{saved.title}.txt")
    context = {"sample": saved, "columns": marked(saved.columns), "corpus_id": saved.corpus_id}
    return render(request, "generation/sample.html", context)


@shared_view(Sample)
def shared(request: HttpRequest, saved: Sample) -> HttpResponseBase:
    context = {"sample": saved, "columns": marked(saved.columns, linked=False), "shared": True}
    return render(request, "generation/sample.html", context)


@require_POST
def delete(request: HttpRequest, pk: UUID) -> HttpResponseBase:
    _get_sample(request, pk).delete()
    return redirect("generation:home")
