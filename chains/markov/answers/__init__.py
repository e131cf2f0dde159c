"""Each question about a chain as a function that returns JSON, shared by pages and the command line.

An answer opens with a plain `sentence`. A figure is `{"value": 0.2, "exact": "1/5"}`: `exact` is null
where there is no short fraction, and an infinite figure has a null `value` and the `exact` "∞".
`most` bounds the rows of tables; None gives them all.
"""

import inspect
from collections.abc import Callable
from typing import Any

from chains.errors import InputError
from chains.markov.answers import classes, future, pictures, settling, times
from chains.markov.answers.figures import Json
from chains.markov.chain import MarkovChain

QUESTIONS: dict[str, Callable[..., Json]] = {
    "picture": pictures.picture,
    "estimates": pictures.estimates,
    "steps": future.steps,
    "sequence": future.sequence,
    "structure": classes.structure,
    "long_run": settling.long_run,
    "mixing": settling.mixing,
    "methods": settling.methods,
    "times": times.times,
    "cover": times.cover,
}


def answer(chain: MarkovChain, question: str, **options: Any) -> Json:
    """Ask one of QUESTIONS. Options that it has no use for, and those that are None, are passed over."""
    if question not in QUESTIONS:
        raise InputError(f"There is no question “{question}”; choose from {', '.join(QUESTIONS)}.")
    wanted = inspect.signature(QUESTIONS[question]).parameters
    return QUESTIONS[question](
        chain, **{name: value for name, value in options.items() if name in wanted and value is not None}
    )


def report(chain: MarkovChain, questions: list[str], **options: Any) -> Json:
    """The states, a stationary vector for each closed class, and the answers to `questions`."""
    return {
        "states": chain.states,
        "stationary": chain.stationary.vectors.tolist(),
        "notes": chain.notes,
        **{question: answer(chain, question, **options) for question in questions},
    }
