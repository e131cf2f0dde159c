from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.contrib import messages
from django.db.models import QuerySet
from django.forms import BaseForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from chains.errors import InputError
from publius.corpora.models import Corpus, Original, Text
from publius.corpora.removal import consequences

_SUGGESTIONS = 300


def corpus_page(request: HttpRequest, template: str, corpus: Corpus, **context: Any) -> HttpResponse:
    suggestions = corpus.authors.values_list("name", flat=True)[:_SUGGESTIONS]
    context |= {"corpus": corpus, "can_edit": corpus.can_edit(request.user), "author_names": suggestions}
    return render(request, template, context)


@contextmanager
def errors_in(form: BaseForm, field: str | None = None) -> Iterator[None]:
    """Show a refusal in the form, which keeps what was typed."""
    try:
        yield
    except InputError as error:
        form.add_error(field, str(error))


@contextmanager
def errors_as_messages(request: HttpRequest) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        messages.error(request, str(error))


def confirm_loss(
    request: HttpRequest, corpus: Corpus, texts: QuerySet[Text], question: str, back: str, **context: Any
) -> HttpResponse:
    """Say what would go with some texts. The page sends the same form again, with `confirmed`."""
    others = corpus.texts.exclude(pk__in=texts.values("pk")).filter(original__isnull=False)
    shared = Original.objects.filter(pk__in=texts.values("original")).filter(pk__in=others.values("original"))
    defaults = {
        "count": texts.count(),
        "titles": texts.values_list("title", flat=True)[:8],
        "derived": consequences(texts),
        "staying": shared.values_list("name", flat=True)[:3],
        "fields": [
            (name, value)
            for name, values in request.POST.lists()
            for value in values
            if name != "csrfmiddlewaretoken"
        ],
        "verb": "Delete",
    }
    return corpus_page(
        request, "corpora/confirm.html", corpus, question=question, back=back, **defaults | context
    )


def is_confirmed(request: HttpRequest) -> bool:
    return request.method == "POST" and "confirmed" in request.POST
