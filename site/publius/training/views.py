from dataclasses import asdict
from typing import Any
from uuid import UUID

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from chains.language.settings import Settings
from publius import charts
from publius.accounts.quotas import check_jobs
from publius.corpora.access import get_author
from publius.corpora.removal import consequences
from publius.corpora.selection import Selection
from publius.corpora.views.common import corpus_page, errors_as_messages, errors_in
from publius.paging import page_of
from publius.training import catalogue, recipes, tasks, transfer, wording
from publius.training.forms import ChainFileForm, ChainForm
from publius.training.models import Chain, Export, Recipe


def chain(request: HttpRequest, pk: UUID) -> HttpResponse:
    chain = catalogue.get_chain(request.user, pk)
    context: dict[str, Any] = {
        "chain": chain,
        "corpus": chain.corpus,
        "can_edit": chain.owner_id == request.user.pk,
        "current": catalogue.is_current(chain),
        "works": Selection.from_dict(chain.selection).describe(),
        "page": page_of(request, chain.sources.select_related("revision__text").order_by("position"), 20),
        "exports": {export.form: export for export in Export.objects.filter(chain=chain)},
        "ngrams": [(wording.gram(n), count) for n, count in enumerate(chain.facts.get("ngrams", ()), 1)],
    }
    if chain.settings:
        context["description"] = wording.describe(Settings(**chain.settings))
    if chain.curve:
        context |= _curve(chain, chain.curve["bits"])
    if chain.corpus is None:
        context["derived"] = consequences(Chain.objects.filter(pk=pk))
    return render(request, "training/chain.html", context)


def _curve(chain: Chain, bits: dict[str, list[float]]) -> dict[str, Any]:
    order = chain.settings["order"]
    best = bits[chain.settings["smoothing"]][order]
    traces: list[dict[str, Any]] = [
        {
            "name": wording.SMOOTHINGS[smoothing],
            "x": list(range(len(values))),
            "y": values,
            "mode": "lines+markers",
            "line": {"color": charts.author_colour(index)},
            "marker": {"symbol": charts.author_symbol(index), "size": 8},
            "hovertemplate": "order %{x}: %{y:.3f} bits",
        }
        for index, (smoothing, values) in enumerate(bits.items())
    ]
    ring = {"symbol": "circle-open", "size": 20, "color": "var(--ink)", "line": {"width": 2}}
    traces.append(
        {"name": "Chosen", "x": [order], "y": [best], "mode": "markers", "marker": ring, "hoverinfo": "skip"}
    )
    layout = {
        "xaxis": {"title": {"text": "Order"}, "dtick": 1},
        "yaxis": {"title": {"text": "Bits per token"}},
    }
    return {
        "figure": charts.chart(traces, layout, title="Held-out bits per token at each order", height=360),
        "best_bits": best,
        "curve_rows": [(wording.SMOOTHINGS[smoothing], values) for smoothing, values in bits.items()],
    }


def new(request: HttpRequest, pk: UUID) -> HttpResponse:
    author = get_author(request.user, pk, edit=True)
    form = ChainForm(request.POST or None, initial=asdict(Settings()) | {"order": None})
    if form.is_valid():
        with errors_in(form):
            if "choose" in request.POST:
                return redirect(tasks.choose_later(author, form.selection(), **form.fixed()))
            return redirect(tasks.train_and_keep(author, form.settings(), form.selection()))
    return corpus_page(request, "training/new.html", author.corpus, author=author, form=form)


@require_POST
def train(request: HttpRequest, pk: UUID) -> HttpResponse:
    """Train a chain that is not ready, or go on to the successor of one that is out of date."""
    chain = catalogue.get_chain(request.user, pk)
    with errors_as_messages(request):
        check_jobs(request.user)
        if chain.author:
            chain = catalogue.chain_for(*catalogue.Wish.of(chain))
        tasks.train_later([chain], request.user)
    return redirect(chain)


@require_POST
def forget(request: HttpRequest, pk: UUID) -> HttpResponse:
    recipe = get_object_or_404(Recipe.objects.of(request.user), pk=pk)
    recipes.forget(recipe)
    return redirect(recipe.author)


def download(request: HttpRequest, pk: UUID, form: str) -> HttpResponseBase:
    """POST has the file made, and GET sends it. The stored file, which holds the texts, needs no making."""
    chain = catalogue.get_chain(request.user, pk)
    if not chain.is_ready or form not in (*Export.Form.values, "whole"):
        raise Http404
    if request.method == "POST" and form != "whole":
        with errors_as_messages(request):
            transfer.export_later(chain, form, request.user)
    elif file := transfer.as_download(chain, form):
        return file
    return redirect(chain)


def upload(request: HttpRequest) -> HttpResponse:
    form = ChainFileForm(*((request.POST, request.FILES) if request.method == "POST" else ()))
    if form.is_valid():
        file = form.cleaned_data["file"]
        with errors_in(form, "file"):
            return redirect(transfer.receive_chain(request.user, file.name, file, file.size))
    page = page_of(request, Chain.objects.of(request.user).filter(corpus=None).select_related("job"))
    return render(request, "training/upload.html", {"form": form, "page": page})


@require_POST
def delete(request: HttpRequest, pk: UUID) -> HttpResponse:
    chain = get_object_or_404(Chain.objects.of(request.user), pk=pk, corpus=None)
    recipes.discard(chain)
    messages.success(request, f"Deleted {chain.name}.")
    return redirect("training:upload")
