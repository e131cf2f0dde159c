"""How long things take: hitting, return, absorption and cover times."""

import numpy as np

from chains.errors import InputError
from chains.markov import passage
from chains.markov.answers.figures import (
    Json,
    decimal,
    figure,
    leading,
    prominence,
    spoken,
    state_named,
    states_named,
    usual_start,
)
from chains.markov.answers.settling import accuracy
from chains.markov.chain import MarkovChain, listed
from chains.markov.cover import always_covers, cover_time, visited_sets
from chains.progress import Progress, silent


def times(chain: MarkovChain, start: str = "", target: str = "", most: int | None = None) -> Json:
    """`target` may name several states, to reach any one of them."""
    origin = state_named(chain, start, usual_start(chain))
    ranked = leading(prominence(chain), 2) if len(chain) > 200 else np.arange(len(chain))
    goals = states_named(chain, target) or [int(ranked[ranked != origin][-1]) if len(chain) > 1 else 0]
    found, returns = passage.hitting(chain, goals), passage.return_times(chain)
    named, source = listed(chain.names(goals)).replace("” and “", "” or “"), f"“{chain.states[origin]}”"
    if origin in goals:
        back = figure(returns[origin])
        sentence = f"The chain is already at {source}, and " + (
            "may never come back to it."
            if back["value"] is None
            else f"comes back after {spoken(back)} steps on average."
        )
    elif found.steps[origin] < np.inf:
        sentence = (
            f"From {source}, the mean number of steps to reach {named} is "
            f"{spoken(figure(found.steps[origin]))}."
        )
    else:
        sentence = (
            f"From {source}, the chain reaches {named} with probability "
            f"{spoken(figure(found.probabilities[origin]))}, so the mean wait is infinite."
        )
    error = max(found.error, chain.stationary.error)
    return {
        "sentence": sentence,
        "start": chain.states[origin],
        "targets": chain.names(goals),
        "accuracy": accuracy(error, "Found by iteration") if error else "",
        "rows": [
            {
                "state": chain.states[state],
                "probability": figure(found.probabilities[state]),
                "steps": figure(found.steps[state]),
                "return": figure(returns[state]),
            }
            for state in leading(prominence(chain), most)
        ],
        "absorption": None if chain.structure.recurrent.all() else _absorption(chain, most),
    }


def _absorption(chain: MarkovChain, most: int | None) -> Json:
    try:
        found = passage.absorption(chain)
    except InputError as error:
        return {"classes": [], "rows": [], "accuracy": str(error)}
    columns = leading(found.probabilities.sum(axis=0), most and 12)
    classes = chain.structure.closed_classes
    return {
        "classes": [listed(chain.names(classes[column]), 2) for column in columns],
        "accuracy": accuracy(found.error, "Found by iteration") if found.error else "",
        "rows": [
            {
                "state": chain.states[state],
                "probabilities": list(map(figure, chances[columns])),
                "steps": figure(steps),
            }
            for state, chances, steps in zip(
                found.transient[:most], found.probabilities, found.steps, strict=False
            )
        ],
    }


def cover_is_quick(chain: MarkovChain, start: str, most_sets: int) -> bool:
    try:
        origin = state_named(chain, start, usual_start(chain))
    except InputError:
        return True
    return not always_covers(chain, origin) or visited_sets(chain, origin, most_sets) is not None


def cover(chain: MarkovChain, start: str = "", seed: int = 0, progress: Progress = silent) -> Json:
    origin = state_named(chain, start, usual_start(chain))
    found = cover_time(chain, origin, seed, progress)
    opening = f"From “{chain.states[origin]}”, the mean number of steps to visit every state is"
    if found.method == "infinite":
        sentence = (
            f"{opening} infinite, because the chain can enter a closed class while a state outside it is "
            "still unseen."
        )
    elif found.method == "at least":
        sentence = (
            f"{opening} too large to simulate: a walk was stopped with states still unseen, "
            f"and the average so far was {decimal(float(found.steps))}."
        )
    elif found.interval:
        mean, low, high = (decimal(float(f"{value:.3g}")) for value in (float(found.steps), *found.interval))
        sentence = (
            f"{opening} about {mean}. That is an estimate from {found.runs:,} "
            f"simulated walks, with a 95% interval of {low} to {high}."
        )
    else:
        sentence = f"{opening} {spoken(figure(found.steps))}."
    return {
        "sentence": sentence,
        "steps": figure(found.steps),
        "method": found.method,
        "interval": found.interval and list(found.interval),
        "runs": found.runs,
    }
