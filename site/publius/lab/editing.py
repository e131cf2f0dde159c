"""The pages on which a chain is brought to the lab, changed or deleted."""

import json
from typing import Any
from uuid import UUID

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from chains.errors import InputError
from publius.lab import building
from publius.lab.forms import GRID_STATES, KINDS, REMEDIES, ChainForm
from publius.lab.models import SavedChain
from publius.lab.subjects import Subject, get_subject
from publius.readiness import needs_kernels
from publius.training.catalogue import get_chain

_FIRST_GRID = {
    "states": ["A", "B", "C"],
    "cells": [["1/2", "1/2", ""], ["1/4", "1/2", "1/4"], ["", "1/2", "1/2"]],
}


@needs_kernels
def new(request: HttpRequest, kind: str) -> HttpResponse:
    if kind not in KINDS:
        raise Http404
    row = SavedChain(owner_id=request.user.pk, kind=kind)
    if request.GET.get("like") and request.method == "GET":
        _copy(get_subject(request.user, request.GET["like"]), row)
    elif kind in ("grid", "design"):
        row.source = json.dumps(_FIRST_GRID) if kind == "grid" else KINDS[kind].example
    return _edit(request, row)


@needs_kernels
def edit(request: HttpRequest, pk: UUID) -> HttpResponse:
    return _edit(request, get_object_or_404(SavedChain.objects.of(request.user), pk=pk, trained=None))


@require_POST
def delete(request: HttpRequest, pk: UUID) -> HttpResponse:
    row = get_object_or_404(SavedChain.objects.of(request.user), pk=pk)
    building.discard(row)
    messages.success(request, f"Deleted “{row.name}”.")
    return redirect("lab:home")


@require_POST
def from_chain(request: HttpRequest, pk: UUID) -> HttpResponse:
    return redirect(building.from_trained(request.user, get_chain(request.user, pk)))


def _edit(request: HttpRequest, row: SavedChain) -> HttpResponse:
    failure, posted = row.failure, request.POST.copy() if request.method == "POST" else None
    grid = None if row.kind != "grid" else json.loads(row.source) if posted is None else _posted_grid(posted)
    if posted is not None and grid:
        posted["source"] = json.dumps(grid)
    form = ChainForm(
        row.kind,
        posted,
        request.FILES or None,
        initial={"name": row.name, "source": row.source, **row.options},
    )
    form.has_upload = bool(row.upload)
    # What mended the matrix holds until the matrix itself is changed.
    mended = {key for key in REMEDIES if row.options.get(key)}
    if posted is not None and "resize" not in posted and form.is_valid():
        cleaned = form.cleaned_data
        unchanged = cleaned["source"] == row.source and not cleaned.get("file")
        mended = set(posted.getlist("remedy")) | (mended if unchanged else set())
        try:
            form.submit(row, **{key: True for key in REMEDIES if key in mended})
        except InputError as error:
            failure = building.failure_of(error)
        else:
            return redirect(row)
    context = {
        "form": form,
        "row": None if row._state.adding else row,
        "kind": row.kind,
        "kinds": KINDS,
        "failure": failure,
        "grid": grid and list(zip(grid["states"], grid["cells"], strict=True)),
        "largest_grid": GRID_STATES,
    }
    return render(request, "lab/edit.html", context)


def _posted_grid(posted: QueryDict) -> dict[str, Any]:
    states, cells = posted.getlist("state")[:GRID_STATES], posted.getlist("cell")
    change = {"add": 1, "remove": -1}.get(posted.get("resize", ""), 0)
    old, size = len(states), min(max(len(states) + change, 1), GRID_STATES)
    rows = [[cell.strip() for cell in cells[row * old : (row + 1) * old]] for row in range(size)]
    return {
        "states": [name.strip() or chr(ord("A") + row) for row, name in enumerate([*states, ""][:size])],
        "cells": [(row + [""] * size)[:size] for row in rows],
    }


def _copy(subject: Subject, row: SavedChain) -> None:
    """Start from an example's own text, or from any small chain's matrix."""
    from chains.markov.presets import PRESETS

    row.name = subject.name
    if row.kind != "grid" and subject.row is None:
        row.source = PRESETS[subject.key].source
    elif (
        row.kind == "grid"
        and (subject.row is None or subject.row.is_ready)
        and len(chain := subject.chain) <= GRID_STATES
    ):
        matrix = chain.matrix.toarray() if chain.exact is None else chain.exact
        cells = [[str(cell) if cell else "" for cell in line] for line in matrix.tolist()]
        row.source = json.dumps({"states": chain.states, "cells": cells})
    else:
        raise Http404
