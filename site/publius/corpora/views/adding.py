"""The first page, and the ways in for texts."""

from typing import Any
from uuid import UUID

from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.csrf import csrf_exempt, csrf_protect
from django.views.decorators.http import require_POST

from chains.errors import InputError
from publius.corpora import uploads
from publius.corpora.access import corpora_for, get_corpus
from publius.corpora.bundle import BundleUploadHandler
from publius.corpora.editing import into_corpus
from publius.corpora.examples import EXAMPLES, start_example
from publius.corpora.forms import ColumnsForm, PasteForm, UploadForm
from publius.corpora.models import Upload
from publius.corpora.totals import counted_corpora
from publius.corpora.views.common import corpus_page, errors_as_messages, errors_in
from publius.paging import page_of


def add(request: HttpRequest, pk: UUID | None = None, **forms: Any) -> HttpResponse:
    """With no corpus to add to, this is the first page."""
    forms = {"upload_form": UploadForm(auto_id="upload_%s"), "paste_form": PasteForm()} | forms
    if pk:
        return corpus_page(request, "corpora/add.html", get_corpus(request.user, pk, edit=True), **forms)
    page = page_of(request, counted_corpora(corpora_for(request.user)), 12)
    return render(request, "corpora/home.html", {"page": page, "examples": EXAMPLES, **forms})


@csrf_exempt
@require_POST
def upload(request: HttpRequest, pk: UUID | None = None) -> HttpResponse:
    # The handler must be in place before the token's check reads the body.
    request.upload_handlers = [BundleUploadHandler(request)]
    return _upload(request, pk)


@csrf_protect
def _upload(request: HttpRequest, pk: UUID | None) -> HttpResponse:
    form = UploadForm(request.POST, auto_id="upload_%s")
    scripted = request.headers.get("Accept") == "application/json"
    if form.is_valid():
        sent: list[Any] = request.FILES.getlist("files")
        names = form.names(sent)
        given = list(zip(names, sent, strict=True))
        with errors_in(form), into_corpus(request.user, pk, uploads.name_for(names)) as corpus:
            uploads.receive(corpus, given, **form.overruled())
            return JsonResponse({"url": corpus.get_absolute_url()}) if scripted else redirect(corpus)
    if scripted:
        return JsonResponse({"error": next(iter(form.errors.values()))[0]}, status=400)
    return add(request, pk, upload_form=form)


@require_POST
def paste(request: HttpRequest, pk: UUID | None = None) -> HttpResponse:
    form = PasteForm(request.POST)
    if form.is_valid():
        given = form.cleaned_data
        name = given["author"] or given["title"]
        with errors_in(form, "pasted"), into_corpus(request.user, pk, name) as corpus:
            uploads.paste(corpus, **given)
            return redirect(corpus)
    return add(request, pk, paste_form=form)


@require_POST
def example(request: HttpRequest, key: str) -> HttpResponse:
    if key not in EXAMPLES:
        raise Http404
    with errors_as_messages(request):
        return redirect(start_example(request.user, key))
    return redirect("corpora:home")


def columns(request: HttpRequest, pk: UUID) -> HttpResponse:
    table = get_object_or_404(Upload.objects.of(request.user), pk=pk, state=Upload.State.TABLE)
    try:
        preview = uploads.preview(table)
    except InputError as error:
        return corpus_page(request, "corpora/columns.html", table.corpus, table=table, error=str(error))
    form = ColumnsForm(preview.header, request.POST or None, initial=preview.guess._asdict())
    if form.is_valid():
        with errors_in(form):
            uploads.confirm_columns(table, **form.cleaned_data)
            return redirect(table.corpus)
    return corpus_page(request, "corpora/columns.html", table.corpus, table=table, preview=preview, form=form)


@require_POST
def discard(request: HttpRequest, pk: UUID, upload: UUID | None = None) -> HttpResponse:
    """Drop one upload that has not been read, or else the list of refused files."""
    corpus = get_corpus(request.user, pk, edit=True)
    rows = corpus.uploads.filter(pk=upload) if upload else corpus.uploads.filter(state=Upload.State.REFUSED)
    rows.delete()
    return redirect(corpus)
