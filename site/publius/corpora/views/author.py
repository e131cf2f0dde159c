from uuid import UUID

from django.contrib import messages
from django.db.models import Count, Sum
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from publius.corpora import authors
from publius.corpora.access import get_author
from publius.corpora.forms import MergeForm, RenameForm
from publius.corpora.selection import known
from publius.corpora.views.common import confirm_loss, corpus_page, errors_in, is_confirmed
from publius.paging import page_of
from publius.training.catalogue import Wish, look_up


def author(request: HttpRequest, pk: UUID) -> HttpResponse:
    author = get_author(request.user, pk, edit=request.method == "POST")
    corpus = author.corpus
    rename = RenameForm(request.POST if "name" in request.POST else None, initial={"name": author.name})
    merge = MergeForm(author, request.POST if "into" in request.POST else None)
    if rename.is_valid():
        with errors_in(rename, "name"):
            authors.rename_author(author, rename.cleaned_data["name"])
            return redirect(author)
    if merge.is_valid():
        into = merge.cleaned_data["into"]
        authors.merge_author(author, into)
        messages.success(request, f"The texts of {author.name} are now by {into.name}.")
        return redirect(into)
    wishes = {Wish.of(recipe): recipe for recipe in author.recipes.all()}
    chains = look_up([Wish(author), *wishes]) if corpus.is_settled else {}
    return corpus_page(
        request,
        "corpora/author.html",
        corpus,
        author=author,
        totals=known(corpus, [author]).aggregate(works=Count("*"), words=Sum("revision__words", default=0)),
        page=page_of(
            request, author.texts.select_related("revision", "author").order_by("year", "sort_name", "id")
        ),
        chains=[
            (wish, wishes.get(wish), chains.get(wish)) for wish in dict.fromkeys([Wish(author), *wishes])
        ],
        rename=rename,
        merge=merge,
    )


def delete(request: HttpRequest, pk: UUID) -> HttpResponse:
    author = get_author(request.user, pk, edit=True)
    if not is_confirmed(request):
        question = f"Delete {author.name} and their texts?"
        return confirm_loss(request, author.corpus, author.texts.all(), question, author.get_absolute_url())
    authors.delete_author(author)
    messages.success(request, f"Deleted {author.name}.")
    return redirect(author.corpus)
