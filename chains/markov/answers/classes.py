"""The structure of a chain in plain sentences, each with its reason."""

import numpy as np

from chains.markov.answers.figures import Json, counted, decimal
from chains.markov.chain import MarkovChain, listed
from chains.markov.stationary import row_of


def structure(chain: MarkovChain, most: int | None = None) -> Json:
    found = chain.structure
    shown = np.argsort(~found.closed, kind="stable")[:most]
    closed = int(found.closed.sum())
    if found.ergodic:
        sentence = "The chain is ergodic: every state can reach every other, and it moves in no fixed rhythm."
    elif found.irreducible:
        sentence = (
            "The chain is irreducible but not ergodic: every state can reach every other, "
            f"in a rhythm of {found.periods[0]} steps."
        )
    else:
        sentence = (
            f"The chain is reducible: its states fall into {len(found.closed):,} classes, "
            f"of which {closed:,} {'is' if closed == 1 else 'are'} closed."
        )
    return {
        "sentence": sentence,
        "irreducible": found.irreducible,
        "ergodic": found.ergodic,
        "reversible": all(chain.stationary.reversible),
        "class_count": len(found.closed),
        "findings": [
            {"topic": topic, "sentence": said}
            for topic, said in (
                ("Reach", _reach(chain)),
                ("Recurrent and transient states", _recurrence(chain)),
                ("Absorbing states", _absorbing(chain)),
                (
                    "Period",
                    _period(
                        chain,
                        int(shown[0])
                        if found.has_limit
                        else int(np.argmax(found.closed & (found.periods > 1))),
                    ),
                ),
                ("Detailed balance", _balance(chain)),
            )
        ],
        "classes": [
            {
                "states": chain.names(found.classes[number][:most]),
                "size": len(found.classes[number]),
                "kind": "transient"
                if not found.closed[number]
                else "absorbing"
                if len(found.classes[number]) == 1
                else "recurrent",
                "period": int(found.periods[number]) or None,
            }
            for number in shown
        ],
    }


def _reach(chain: MarkovChain) -> str:
    found = chain.structure
    if found.irreducible:
        return "It is irreducible, because a path of arrows leads from each state to every other."
    inside = found.closed_classes[0][0]
    outside = np.argmax(found.class_of != found.class_of[inside])
    return (
        f"It is reducible, because no path leads from “{chain.states[inside]}” to “{chain.states[outside]}”."
    )


def _recurrence(chain: MarkovChain) -> str:
    transient = chain.names(np.flatnonzero(~chain.structure.recurrent))
    if not transient:
        return (
            "Every state is recurrent: wherever the chain can go from it, there is a way back, "
            "so it is sure to return."
        )
    return (
        f"{listed(transient)} {'is' if len(transient) == 1 else 'are'} transient, "
        "because the chain can leave for a "
        "closed class and never come back. Any other state is recurrent: once there, "
        "the chain is sure to return."
    )


def _absorbing(chain: MarkovChain) -> str:
    names = chain.names(np.flatnonzero(chain.structure.absorbing))
    if not names:
        return "No state is absorbing, because each has an arrow to another."
    return f"{listed(names)} {'is' if len(names) == 1 else 'are'} absorbing, because no arrow leads out."


def _period(chain: MarkovChain, number: int) -> str:
    found = chain.structure
    members, period = found.classes[number], found.periods[number]
    subject = "The chain" if found.irreducible else f"The closed class of “{chain.states[members[0]]}”"
    if period > 1:
        return (
            f"{subject} has period {period}, "
            f"because every way back to a state takes a multiple of {period} steps."
        )
    others = " So has every other closed class." if found.closed.sum() > 1 else ""
    loops = members[chain.matrix.diagonal()[members] > 0]
    if loops.size:
        return f"{subject} has period 1, because “{chain.states[loops[0]]}” can follow itself.{others}"
    lengths = _coprime_returns(chain, members[0])
    ways = (
        f"can be returned to in {', '.join(map(str, lengths[:-1]))} or {lengths[-1]} steps,"
        if lengths
        else "has return times"
    )
    return (
        f"{subject} has period 1 without any self-loop, "
        f"because “{chain.states[members[0]]}” {ways} with no common divisor.{others}"
    )


def _coprime_returns(chain: MarkovChain, state: int) -> list[int]:
    reached, divisor = chain.distribution(state), 0
    lengths: list[int] = []
    for step in range(1, 100):
        reached = np.sign(reached @ chain.matrix)
        if reached[state] and np.gcd(divisor, step) != divisor:
            lengths, divisor = [*lengths, step], int(np.gcd(divisor, step))
        if divisor == 1:
            return lengths
    return []


def _balance(chain: MarkovChain) -> str:
    found = chain.stationary
    if all(found.reversible):
        where = (
            ""
            if chain.structure.irreducible
            else f" within its {counted(len(found.classes), 'closed class', 'closed classes')}"
        )
        return (
            f"It holds{where}: in the long run as much flows from any state to another as flows back, "
            "so the chain looks the same run backward."
        )
    members = found.classes[found.reversible.index(False)]
    flows = chain.matrix[members][:, members].multiply(found.weights[members, None]).tocsr()
    source, target = divmod(int((flows - flows.T).argmax()), len(members))
    return (
        "It fails, so the chain is not reversible: "
        f"in the long run {decimal(row_of(flows, source)[target])} of all steps go from "
        f"“{chain.states[members[source]]}” to “{chain.states[members[target]]}”, "
        f"but {decimal(row_of(flows, target)[source])} go back."
    )
