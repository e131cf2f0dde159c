"""From files to answers. A questioned text that is a known work is judged by a fit without that work."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

from chains import threads
from chains.attribution.blas import single_threaded_blas
from chains.attribution.fitting import fit, without
from chains.attribution.judging import prior_of
from chains.attribution.model import Fit
from chains.attribution.verdict import Verdict, Verification
from chains.errors import InputError
from chains.progress import Progress, portion, silent
from chains.reading import Text, read

Source = str | os.PathLike[str] | Text
Answer = TypeVar("Answer", bound=Verdict | Verification)


def attribute(
    known: Source | Iterable[Source],
    questioned: Source | Iterable[Source],
    *,
    closed: bool = False,
    priors: Mapping[str, float] | None = None,
    progress: Progress = silent,
) -> Any:
    """A `Verdict` for one file or text; a list of them for a list, a folder, an archive or a table."""
    texts, asked = _texts(known), _texts(questioned)
    if priors:  # Refused before the fit, not after it.
        prior_of(sorted({text.author for text in texts}), priors, closed)
    model = fit(texts, portion(progress, 0, 0.7))
    verdicts = judge_all(
        model, texts, asked, closed=closed, priors=priors, progress=portion(progress, 0.7, 1)
    )
    return _as_asked(questioned, verdicts)


def verify(
    suspect: Source | Iterable[Source],
    reference: Source | Iterable[Source],
    questioned: Source | Iterable[Source],
    *,
    name: str = "",
    progress: Progress = silent,
) -> Any:
    """A `Verification`, or a list of them, as with `attribute`. The texts of `suspect` are pooled."""
    own, others, asked = _texts(suspect), _texts(reference), _texts(questioned)
    authors = {text.author for text in own}
    name = name or (authors.pop() if len(authors) == 1 else "") or "the suspect"
    proses = {text.prose for text in own}
    # The suspect's folder often lies among the reference authors'.
    others = [text for text in others if text.prose not in proses and text.author != name]
    texts = [replace(text, author=name) for text in own] + others
    if len({text.author for text in others}) < 2 and all(text.author for text in others):
        raise InputError("Testing one suspect needs at least two reference authors; add texts by others.")
    model = fit(texts, portion(progress, 0, 0.7))
    return _as_asked(questioned, verify_all(model, texts, asked, name, progress=portion(progress, 0.7, 1)))


def judge_all(
    model: Fit,
    known: Sequence[Text],
    questioned: Sequence[Text],
    *,
    closed: bool = False,
    priors: Mapping[str, float] | None = None,
    progress: Progress = silent,
) -> list[Verdict]:
    def ask(model: Fit, text: Text, left_out: Sequence[str]) -> Verdict:
        return model.judge(text.prose, name=text.name, closed=closed, priors=priors, left_out=left_out)

    return _answer_all(ask, model, known, questioned, progress)


def verify_all(
    model: Fit,
    known: Sequence[Text],
    questioned: Sequence[Text],
    suspect: str,
    *,
    progress: Progress = silent,
) -> list[Verification]:
    def ask(model: Fit, text: Text, left_out: Sequence[str]) -> Verification:
        return model.verify(text.prose, suspect, name=text.name, left_out=left_out)

    return _answer_all(ask, model, known, questioned, progress)


@single_threaded_blas()
def _answer_all(
    ask: Callable[[Fit, Text, Sequence[str]], Answer],
    model: Fit,
    known: Sequence[Text],
    questioned: Sequence[Text],
    progress: Progress,
) -> list[Answer]:
    answers: list[Answer] = []
    again: dict[tuple[str, ...], list[int]] = defaultdict(list)

    def first_answer(text: Text) -> Answer:
        answer = ask(model, text, ())
        if not (answer.known_works and model.unlearning):
            return answer
        unlearned = model.unlearning.fit_for(text.prose, model, answer.known_works)
        return ask(unlearned, text, answer.known_works) if unlearned else answer

    for answer in threads.stream(first_answer, questioned):
        answers.append(answer)
        if answer.known_works:
            again[(*answer.left_out, *answer.known_works)].append(len(answers) - 1)
        progress("Judging", 0.5 * len(answers) / len(questioned))
    for done, (left_out, places) in enumerate(again.items()):
        rest = without(known, left_out)
        step = portion(progress, 0.5 + 0.5 * done / len(again), 0.5 + 0.5 * (done + 1) / len(again))
        refit = _refit(rest, model, step)
        for place in places:
            if refit:
                answers[place] = ask(refit, questioned[place], left_out)
            else:
                notice = (
                    "Without that work too little of its author is known to test it; add another of theirs."
                )
                answers[place] = replace(answers[place], notices=(notice, *answers[place].notices))
    progress("Judging", 1)
    return answers


def _refit(rest: Sequence[Text], model: Fit, progress: Progress) -> Fit | None:
    """None if an author would be lost: the text would then be pinned on one of the others."""
    if {text.author for text in rest} != set(model.candidates):
        return None
    try:
        return fit(rest, progress)
    except InputError:
        return None


def _texts(sources: Source | Iterable[Source]) -> list[Text]:
    given = [sources] if isinstance(sources, str | os.PathLike | Text) else list(sources)
    paths = [source for source in given if not isinstance(source, Text)]
    return [source for source in given if isinstance(source, Text)] + (read(*paths) if paths else [])


def _as_asked(questioned: Source | Iterable[Source], answers: list[Answer]) -> Answer | list[Answer]:
    if isinstance(questioned, str | os.PathLike):
        one = Path(questioned).is_file() and Path(questioned).suffix.lower() != ".zip"
        return answers[0] if one and len(answers) == 1 else answers
    return answers[0] if isinstance(questioned, Text) else answers
