"""The list of a corpus's texts, and what is done to many at once."""

from uuid import UUID

from django.contrib import messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.defaultfilters import pluralize

from chains.errors import InputError
from publius.accounts.quotas import check_jobs
from publius.corpora import editing
from publius.corpora.access import get_corpus
from publius.corpora.changes import start_job
from publius.corpora.forms import BulkForm, SearchForm
from publius.corpora.models import Corpus, Text
from publius.corpora.views.common import confirm_loss, corpus_page, errors_in, is_confirmed
from publius.paging import page_of


def texts(request: HttpRequest, pk: UUID) -> HttpResponse:
    corpus = get_corpus(request.user, pk, edit=request.method == "POST")
    search = SearchForm(request.GET, auto_id="search_%s")
    matching = search.matching(corpus)
    form = BulkForm(corpus, request.POST or None)
    if form.is_valid():
        with errors_in(form):
            return _apply(request, corpus, _ticked(request, matching), form)
    page = page_of(
        request, matching.select_related("author", "revision").order_by("author__name", "sort_name", "id")
    )
    ticked = request.POST.getlist("texts")
    return corpus_page(
        request, "corpora/texts.html", corpus, page=page, search=search, form=form, ticked=ticked
    )


def _ticked(request: HttpRequest, matching: QuerySet[Text]) -> QuerySet[Text]:
    try:
        ids = [UUID(pk) for pk in request.POST.getlist("texts")]
    except ValueError:
        ids = []
    chosen = matching if "all" in request.POST else matching.filter(pk__in=ids)
    if not chosen.exists():
        raise InputError("Tick some texts first.")
    return chosen


def _apply(request: HttpRequest, corpus: Corpus, chosen: QuerySet[Text], form: BulkForm) -> HttpResponse:
    given, back, count = form.cleaned_data, request.get_full_path(), chosen.count()
    counted = f"{count:,} text{pluralize(count)}"
    done = "Changed"
    match given["action"]:
        case "author" | "year" as field:
            editing.update_texts(corpus, chosen, **{field: given[field]})
        case "questioned" | "known" as kind:
            editing.update_texts(corpus, chosen, questioned=kind == "questioned")
        case "tag":
            editing.retag(corpus, chosen, add=given["tags"])
        case "untag":
            editing.retag(corpus, chosen, take=given["tags"])
        case "move" if not is_confirmed(request):
            question = f"Move {counted} to {given['to'].name}?"
            return confirm_loss(request, corpus, chosen, question, back, verb="Move")
        case "move":
            check_jobs(request.user)
            ids = list(chosen.values_list("pk", flat=True))
            start_job(corpus, "corpora.move", f"Move {counted}", texts=ids, to=given["to"].pk)
            return redirect(corpus)
        case "delete" if not is_confirmed(request):
            return confirm_loss(request, corpus, chosen, f"Delete {counted}?", back)
        case "delete":
            editing.delete_texts(corpus, chosen)
            done = "Deleted"
    messages.success(request, f"{done} {counted}.")
    return redirect(back)
