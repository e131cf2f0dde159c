from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.http import urlencode

from publius.accounts.quotas import check_jobs
from publius.corpora import gutenberg
from publius.corpora.access import get_corpus
from publius.corpora.editing import into_corpus
from publius.corpora.views.common import errors_as_messages
from publius.jobs.queue import enqueue

_RESULTS = 100


def search(request: HttpRequest, pk: UUID | None = None) -> HttpResponse:
    """GET searches the cached catalogue. Only a POST reaches the mirror, and then through a job."""
    corpus = get_corpus(request.user, pk, edit=True) if pk else None
    query = (request.POST or request.GET).get("q", "").replace("\0", "").strip()[:200]
    mirror = gutenberg.mirror()
    books = []
    with errors_as_messages(request):
        if "import" in request.POST:
            numbers = [
                int(number)
                for number in request.POST.getlist("books")
                if number.isdecimal() and len(number) < 9
            ]
            with into_corpus(request.user, pk, query.title()) as target:
                gutenberg.import_later(target, numbers)
            return redirect(target)
        if request.method == "POST":
            check_jobs(request.user)
            back = f"{request.path}?{urlencode({'q': query})}"
            title = "Fetch the catalogue of Project Gutenberg"
            return redirect(enqueue(request.user, "corpora.catalogue", title, {"query": query}, url=back))
    if query and mirror.has_catalogue():
        with errors_as_messages(request):
            books = mirror.search(query, _RESULTS)
    context = {"corpus": corpus, "query": query, "books": books, "cut_short": len(books) == _RESULTS}
    return render(request, "corpora/gutenberg.html", context | {"has_catalogue": mirror.has_catalogue()})
