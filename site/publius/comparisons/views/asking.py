"""The list of comparisons, the form for a new one, and repeating or deleting one."""

from contextlib import suppress
from typing import Any
from uuid import UUID

from django.contrib import messages
from django.db.models import Count, Q, QuerySet, Sum
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.csrf import csrf_exempt, csrf_protect
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from publius.comparisons import asking, fits
from publius.comparisons.access import batches_for, comparisons_for, get_batch, get_comparison
from publius.comparisons.forms import ComparisonForm
from publius.comparisons.models import Batch, Comparison
from publius.corpora.access import corpora_for, get_corpus
from publius.corpora.bundle import BundleUploadHandler
from publius.corpora.models import Author, Corpus
from publius.corpora.selection import known, questioned_texts
from publius.corpora.views.common import errors_as_messages, errors_in
from publius.paging import page_of
from publius.readiness import needs_kernels

_TEXTS_LISTED = 60


@require_safe
def home(request: HttpRequest) -> HttpResponse:
    corpora = corpora_for(request.user).annotate(author_count=Count("authors")).order_by("-created")
    context = {"corpora": page_of(request, corpora, 12, "corpora"), **_saved(request)}
    return render(request, "comparisons/home.html", context)


def _saved(request: HttpRequest, **scope: Any) -> dict[str, Any]:
    alone = comparisons_for(request.user).filter(Q(batch=None) | Q(batch__is_single=True), **scope)
    comparisons = alone.select_related("corpus", "job").defer("verdict", "verification")
    batches = batches_for(request.user).filter(is_single=False, **scope).select_related("corpus", "job")
    counted = batches.annotate(count=Count("comparisons")).order_by("-created")
    return {
        "comparisons": page_of(request, comparisons, 20),
        "batches": page_of(request, counted, 10, "tables"),
    }


@csrf_exempt
@require_http_methods(["GET", "HEAD", "POST"])
def new(request: HttpRequest, pk: UUID) -> HttpResponse:
    corpus = get_corpus(request.user, pk)
    if request.method != "POST":
        return _form_page(request, corpus, ComparisonForm(corpus, _authors(corpus)))
    # The handler must be in place before the token's check reads the body.
    request.upload_handlers = [BundleUploadHandler(request)]
    return _submit(request, corpus)  # type: ignore[return-value]


@csrf_protect
@needs_kernels
def _submit(request: HttpRequest, corpus: Corpus) -> HttpResponse:
    form = ComparisonForm(corpus, _authors(corpus), request.POST)
    uploads: list[Any] = request.FILES.getlist("files")
    if form.is_valid():
        with errors_in(form):
            return redirect(
                asking.compare(
                    request.user,
                    corpus,
                    form.question(),
                    pasted=form.cleaned_data["pasted"],
                    uploads=[(file.name, file) for file in uploads],
                    texts=form.chosen_texts(),
                    title=form.cleaned_data["title"],
                )
            )
    return _form_page(request, corpus, form, status=400)


def _authors(corpus: Corpus) -> list[Author]:
    """Those with known text, and how much."""
    authors: QuerySet[Author] = corpus.authors.filter(texts__in=known(corpus))
    return list(authors.annotate(words=Sum("texts__revision__words")).order_by("name"))


def _form_page(request: HttpRequest, corpus: Corpus, form: ComparisonForm, status: int = 200) -> HttpResponse:
    asked = request.POST.getlist("texts") or request.GET.getlist("text")
    ticked = set()
    for pk in asked:
        with suppress(ValueError):
            ticked.add(UUID(pk))
    questioned = questioned_texts(corpus)
    listed = [*questioned[:_TEXTS_LISTED], *corpus.texts.filter(pk__in=ticked).select_related("revision")]
    context = {
        "corpus": corpus,
        "form": form,
        "fit": fits.look_up(corpus),
        "texts": list(dict.fromkeys(listed)),
        "ticked": ticked,
        "questioned_count": questioned.count(),
        "all_questioned": "questioned" in asked or "all_questioned" in request.POST,
        "unfolded": bool(form.errors),
        **_saved(request, corpus=corpus),
    }
    return render(request, "comparisons/new.html", context, status=status)


def _inquiry(request: HttpRequest, pk: UUID, batch: bool) -> Comparison | Batch:
    return get_batch(request.user, pk) if batch else get_comparison(request.user, pk)


@require_POST
@needs_kernels
def again(request: HttpRequest, pk: UUID, batch: bool = False) -> HttpResponse:
    inquiry = _inquiry(request, pk, batch)
    with errors_as_messages(request):
        inquiry = asking.run_again(inquiry)
    return redirect(inquiry)


@require_POST
def delete(request: HttpRequest, pk: UUID, batch: bool = False) -> HttpResponse:
    inquiry = _inquiry(request, pk, batch)
    asking.delete(inquiry)
    messages.success(request, f"Deleted “{inquiry.title}”.")
    return redirect("comparisons:new", inquiry.corpus_id)
