"""A corpus as a whole."""

import re
from typing import Any
from uuid import UUID

from django.conf import settings as site
from django.contrib import messages
from django.db.models import Count, Sum
from django.forms import model_to_dict
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from publius import files
from publius.accounts.quotas import check_jobs
from publius.corpora import archives, editing, findings
from publius.corpora.access import get_corpus
from publius.corpora.changes import settle_later, start_job
from publius.corpora.forms import CorpusForm
from publius.corpora.models import Corpus, Original, Text, Upload
from publius.corpora.removal import consequences
from publius.corpora.selection import known, questioned_texts
from publius.corpora.totals import counted_authors
from publius.corpora.uploads import read_later
from publius.corpora.views.common import confirm_loss, corpus_page, errors_as_messages, is_confirmed
from publius.downloads import download
from publius.jobs.models import Job
from publius.paging import page_of
from publius.training.catalogue import Wish, look_up


def overview(request: HttpRequest, pk: UUID) -> HttpResponse:
    corpus = get_corpus(request.user, pk)
    page = page_of(request, counted_authors(corpus.authors.all()))
    chains = look_up([Wish(author) for author in page]) if corpus.is_settled else {}
    most = max((author.words for author in page), default=0) or 1
    rows = [(author, author.words / most, chains.get(Wish(author))) for author in page]
    working = Job.objects.filter(subject=str(corpus.pk)).active().exists()
    untrained = any(author.words and not (chain and chain.is_ready) for author, _, chain in rows)
    return corpus_page(
        request,
        "corpora/corpus.html",
        corpus,
        page=page,
        rows=rows,
        totals=known(corpus).aggregate(
            works=Count("*"), words=Sum("revision__words"), authors=Count("author", distinct=True)
        ),
        questioned=page_of(request, questioned_texts(corpus), 15, "questioned"),
        unassigned=corpus.texts.filter(author=None, questioned=False).count(),
        findings=page_of(request, findings.current(corpus), 10, "findings"),
        checked=corpus.surveyed_version == corpus.version,
        working=working,
        behind=not working and (untrained or corpus.surveyed_version != corpus.version),
        **(_uploads(request, corpus, working) if corpus.can_edit(request.user) else {}),
    )


def _uploads(request: HttpRequest, corpus: Corpus, working: bool) -> dict[str, Any]:
    uploads = corpus.uploads.defer("contents")
    return {
        "tables": page_of(request, uploads.filter(state=Upload.State.TABLE), 5, "tables"),
        "refused": page_of(request, uploads.filter(state=Upload.State.REFUSED), 20, "refused"),
        "unread": [] if working else uploads.filter(state=Upload.State.WAITING)[:20],
    }


@require_POST
def resume(request: HttpRequest, pk: UUID) -> HttpResponse:
    """Take up the work that was cancelled or that failed."""
    corpus = get_corpus(request.user, pk, edit=True)
    with errors_as_messages(request):
        check_jobs(request.user)
        for upload in corpus.uploads.filter(state=Upload.State.WAITING):
            read_later(upload)
        settle_later(corpus)
    return redirect(corpus)


def settings(request: HttpRequest, pk: UUID) -> HttpResponse:
    corpus = get_corpus(request.user, pk, edit=True)
    form = CorpusForm(request.POST or None, initial=model_to_dict(corpus, list(CorpusForm.base_fields)))
    if form.is_valid():
        editing.configure(corpus, **form.cleaned_data)
        return redirect(corpus)
    return corpus_page(request, "corpora/settings.html", corpus, form=form, archive=corpus.archives.first())


@require_POST
def share(request: HttpRequest, pk: UUID) -> HttpResponse:
    corpus = get_corpus(request.user, pk, edit=True)
    if not site.ACCOUNTS:
        raise Http404
    names = re.findall(r"[^\s,;\0]+", request.POST.get("username", ""))
    with errors_as_messages(request):
        (editing.unshare if "stop" in request.POST else editing.share)(corpus, *names)
    return redirect("corpora:settings", pk)


def export(request: HttpRequest, pk: UUID) -> HttpResponseBase:
    """POST has the archive made, and GET downloads it."""
    corpus = get_corpus(request.user, pk, edit=True)
    if request.method == "POST":
        with errors_as_messages(request):
            check_jobs(request.user)
            start_job(corpus, "corpora.export", f"Export {corpus.name}")
    elif archive := corpus.archives.first():
        return download(files.local_path(archive.file_name), corpus.name + archives.SUFFIX, "application/zip")
    return redirect("corpora:settings", pk)


def delete(request: HttpRequest, pk: UUID) -> HttpResponse:
    corpus = get_corpus(request.user, pk, edit=True)
    if not is_confirmed(request):
        derived = consequences(Corpus.objects.filter(pk=pk), apart_from=(Text, Original))
        back = corpus.get_absolute_url()
        return confirm_loss(
            request, corpus, corpus.texts.all(), f"Delete {corpus.name}?", back, derived=derived
        )
    editing.delete_corpus(corpus)
    messages.success(request, f"Deleted {corpus.name}.")
    return redirect("corpora:home")
