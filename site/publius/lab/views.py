"""The lab's first page, and the pages that each ask a few questions of one chain."""

from typing import Any

from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.views.decorators.http import require_GET

from chains.errors import InputError
from publius.downloads import download
from publius.lab import plots
from publius.lab.forms import GRID_STATES, KINDS, QuestionForm
from publius.lab.models import SavedChain, Web
from publius.lab.subjects import Subject, get_subject, options_of
from publius.paging import page_of
from publius.readiness import needs_kernels

TABS = {
    "see": "See it",
    "steps": "Steps",
    "structure": "Structure",
    "long_run": "Long run",
    "times": "Times",
}
_QUESTIONS = {
    "see": ["picture"],
    "steps": ["steps", "sequence"],
    "structure": ["structure"],
    "long_run": ["long_run", "mixing", "methods"],
    "times": ["times", "cover"],
    "counts": ["estimates"],
}


@require_GET
def home(request: HttpRequest) -> HttpResponse:
    from chains.markov.presets import PRESETS

    context = {
        "examples": PRESETS,
        "kinds": KINDS,
        "saved": page_of(request, SavedChain.objects.of(request.user).defer("source", "options"), size=20),
        "webs": page_of(
            request, Web.objects.of(request.user).defer("source", "options"), size=20, parameter="webs"
        ),
    }
    return render(request, "lab/home.html", context)


@require_GET
@needs_kernels
def study(request: HttpRequest, key: str, tab: str) -> HttpResponse:
    subject = get_subject(request.user, key)
    if subject.row and not subject.row.is_ready:
        if subject.row.failure and not subject.row.trained_id:
            return redirect("lab:edit", subject.row.pk)
        return render(request, "lab/waiting.html", {"row": subject.row})
    form = QuestionForm(request.GET)
    form.is_valid()
    given = {name: value for name, value in form.cleaned_data.items() if value not in ("", None)}
    context = _about(subject) | {"tab": tab, "given": given, "faults": form.errors}
    partial = request.headers.get("HX-Target") == "after"
    for question in ["steps"] if partial else _QUESTIONS[tab]:
        options = options_of(question, given)
        if question != "sequence" or options:
            optional = question in ("cover", "methods", "mixing") and question not in request.GET
            context[question] = subject.ask(question, options, unless_slow=optional)
    context["plots"] = plots.of_answers(context)
    return render(request, "lab/after.html" if partial else f"lab/{tab}.html", context)


def _about(subject: Subject) -> dict[str, Any]:
    from chains.markov.estimation import FittedChain
    from chains.markov.presets import PRESETS

    # A large chain is opened only by the worker.
    chain = subject.chain if subject.is_small else None
    fitted = isinstance(chain, FittedChain) or (
        chain is None and subject.row is not None and subject.row.kind in ("text", "sequences", "sentence")
    )
    kind = subject.row.kind if subject.row else PRESETS[subject.key].kind
    in_grid = chain is not None and len(chain) <= GRID_STATES
    return {
        "subject": subject,
        "tabs": [
            (name, f"lab:{name}", title)
            for name, title in (TABS | {"counts": "Counts"} if fitted else TABS).items()
        ],
        "states": chain.states if chain else [],
        "copy_as": "grid" if in_grid and kind != "sentence" else kind,
        "noun": "word" if kind in ("text", "sentence") else "state",
    }


@require_GET
@needs_kernels
def export(request: HttpRequest, key: str, form: str) -> HttpResponseBase:
    from chains.markov import files

    subject = get_subject(request.user, key)
    if form not in files.FORMATS or (subject.row and not subject.row.is_ready):
        raise Http404
    mark = "\ufeff" if form == "csv" else ""
    return download(
        mark + files.export(subject.chain, form),
        f"{subject.name}.{form}",
        "text/csv" if mark else "text/plain",
    )


@require_GET
def integers(request: HttpRequest) -> HttpResponse:
    from chains.markov.integers import integer_walk

    form = QuestionForm(request.GET)
    if not form.is_valid():
        raise InputError("The probability of a step up must be a number from 0 to 1.")
    up = 0.5 if form.cleaned_data["up"] is None else form.cleaned_data["up"]
    walk = integer_walk(up)
    return render(request, "lab/integers.html", {"walk": walk, "up": up, "paths": plots.paths(walk["paths"])})
