"""One text."""

import re
from pathlib import PurePosixPath
from typing import Any
from uuid import UUID

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.http import require_POST

from chains.errors import InputError
from publius.accounts.quotas import check_jobs
from publius.corpora import cleaning, editing, splitting
from publius.corpora.access import get_revision, get_text
from publius.corpora.changes import start_job
from publius.corpora.forms import SplitForm, TextForm, TrimForm
from publius.corpora.models import Revision, Text
from publius.corpora.removal import consequences
from publius.corpora.revisions import excerpt
from publius.corpora.views.common import (
    confirm_loss,
    corpus_page,
    errors_as_messages,
    errors_in,
    is_confirmed,
)
from publius.downloads import download
from publius.paging import page_of
from publius.readiness import needs_kernels

PAGE_CHARACTERS = 12_000
_SLACK = 1_500  # how far a page may run on to finish its paragraph
_CONTEXT = 700
_LONGEST_SPAN = 50_000


def text(request: HttpRequest, pk: UUID) -> HttpResponse:
    text = get_text(request.user, pk, edit=request.method == "POST")
    form = _details(text, request.POST or None)
    if form.is_valid():
        editing.update_texts(text.corpus, Text.objects.filter(pk=pk), **form.cleaned_data)
        messages.success(request, "Saved.")
        return redirect(text)
    return _text_page(request, text, form=form)


def _details(text: Text, data: Any = None) -> TextForm:
    initial = {field: getattr(text, field) or None for field in TextForm.base_fields}
    return TextForm(data, initial=initial | {"author": text.author and text.author.name, "year": text.year})


def _text_page(request: HttpRequest, text: Text, **forms: Any) -> HttpResponse:
    from chains.reading import ENCODINGS
    from chains.reading.paragraphs import reflow

    page = page_of(request, range(0, text.revision.characters or 1, PAGE_CHARACTERS), 1)
    encodings = {text.encoding: text.encoding} | ENCODINGS if cleaning.can_reread(text) else {}
    return corpus_page(
        request,
        "corpora/text.html",
        text.corpus,
        text=text,
        page=page,
        prose=reflow(_page_of_prose(text.revision, page[0])),
        removed=cleaning.what_was_removed(text),
        encodings=encodings,
        filtered_words=text.edited.words - text.revision.words,
        **{"form": _details(text), "trim_form": TrimForm()} | forms,
    )


def _page_of_prose(revision: Revision, start: int) -> str:
    piece = excerpt(revision.pk, start, start + PAGE_CHARACTERS + _SLACK)

    def next_break(position: int) -> int:
        breaks = (piece.find(gap, position, position + _SLACK) for gap in ("\n\n", "\n", " "))
        return next((found for found in breaks if found >= 0), position)

    return piece[next_break(0) if start else 0 : next_break(PAGE_CHARACTERS)].strip("\n")


def passage(request: HttpRequest, pk: UUID) -> HttpResponse:
    from chains.reading.paragraphs import reflow

    revision = get_revision(request.user, pk)
    try:
        start, end = int(request.GET.get("start", 0)), int(request.GET.get("end", 0))
    except ValueError:
        raise Http404 from None
    start = min(max(0, start), revision.characters)
    end = min(max(start, end), revision.characters, start + _LONGEST_SPAN)
    first, last = max(0, start - _CONTEXT), min(revision.characters, end + _CONTEXT)
    piece = reflow(excerpt(revision.pk, first, last))
    before, after = piece[: start - first], piece[end - first :]
    return corpus_page(
        request,
        "corpora/passage.html",
        revision.text.corpus,
        text=revision.text,
        current=revision.text.revision_id == revision.pk,
        before="…" + re.sub(r"^\S{0,40}\s+", "", before) if first else before,
        marked=piece[start - first : end - first],
        after=re.sub(r"\s+\S{0,40}$", "", after) + "…" if last < revision.characters else after,
        share=start / max(1, revision.characters),
        page_number=start // PAGE_CHARACTERS + 1,
    )


@require_POST
@needs_kernels
def trim(request: HttpRequest, pk: UUID) -> HttpResponse:
    text = get_text(request.user, pk, edit=True)
    form = TrimForm(request.POST)
    if form.is_valid():
        with errors_in(form, "words"):
            before = text.edited.words
            cleaning.trim(text, **form.cleaned_data)
            messages.success(request, f"Trimmed. Words left out: {before - text.edited.words:,}.")
            return redirect(text)
    return _text_page(request, get_text(request.user, pk), trim_form=form)


@require_POST
@needs_kernels
def restore(request: HttpRequest, pk: UUID) -> HttpResponse:
    text = get_text(request.user, pk, edit=True)
    with errors_as_messages(request):
        cleaning.restore(text, request.POST.get("reason", ""), restored="again" not in request.POST)
    return redirect(text)


@require_POST
def reread(request: HttpRequest, pk: UUID) -> HttpResponse:
    from chains.reading import ENCODINGS

    text = get_text(request.user, pk, edit=True)
    encoding = request.POST.get("encoding")
    with errors_as_messages(request):
        if not cleaning.can_reread(text) or encoding not in {*ENCODINGS, text.encoding}:
            raise InputError("This text cannot be read in that encoding.")
        check_jobs(request.user)
        title = f"Read {text.title} again"
        return redirect(
            start_job(
                text.corpus, "corpora.reread", title, text.get_absolute_url(), text=pk, encoding=encoding
            )
        )
    return redirect(text)


def original(request: HttpRequest, pk: UUID) -> HttpResponseBase:
    original = get_text(request.user, pk).original
    if original is None:
        raise Http404
    return download(original.read(), PurePosixPath(original.name).name, "application/octet-stream")


def prose(request: HttpRequest, pk: UUID) -> HttpResponseBase:
    text = get_text(request.user, pk)
    return download(text.revision.prose + "\n", f"{text.title}.txt")


def split(request: HttpRequest, pk: UUID) -> HttpResponse:
    """GET previews, and POST has the split made."""
    from chains.reading import propose_headings

    text = get_text(request.user, pk, edit=True)
    given = request.POST or request.GET
    headings = propose_headings(text.edited.prose)[:4]
    form = SplitForm(given if "pattern" in given else {"pattern": headings[0].pattern} if headings else None)
    parts = []
    if form.is_valid():
        with errors_in(form, "pattern"):
            parts = splitting.parts(text, **form.cleaned_data)
            if request.method == "POST":
                check_jobs(request.user)
                start_job(text.corpus, "corpora.split", f"Split {text.title}", text=pk, **form.cleaned_data)
                return redirect(text.corpus)
    return corpus_page(
        request,
        "corpora/split.html",
        text.corpus,
        text=text,
        form=form,
        headings=headings,
        page=page_of(request, parts, 100),
        derived=consequences(Text.objects.filter(pk=pk)),
    )


def delete(request: HttpRequest, pk: UUID) -> HttpResponse:
    text = get_text(request.user, pk, edit=True)
    texts = Text.objects.filter(pk=pk)
    if not is_confirmed(request):
        return confirm_loss(request, text.corpus, texts, f"Delete {text.title}?", text.get_absolute_url())
    editing.delete_texts(text.corpus, texts)
    messages.success(request, f"Deleted {text.title}.")
    return redirect(reverse("corpora:texts", args=[text.corpus_id]))
