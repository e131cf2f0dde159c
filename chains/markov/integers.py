"""The walk on all the integers, which has no matrix and so is simulated."""

from typing import Any

import numpy as np

from chains.errors import InputError

WALKS, STEPS, DRAWN = 400, 10_000, 6


def integer_walk(up: float, seed: int = 0) -> dict[str, Any]:
    """Sample paths from 0, and how many walks have come back, after how long, at growing horizons."""
    if not 0 <= up <= 1:
        raise InputError(f"The probability of a step up is {up:g}; give one from 0 to 1.")
    ups = np.random.default_rng(seed).random((WALKS, STEPS), dtype=np.float32) < up
    paths = np.cumsum(2 * ups.view(np.int8) - 1, axis=1, dtype=np.int16)
    home = paths == 0
    returns = np.where(home.any(axis=1), home.argmax(axis=1) + 1, STEPS + 1)
    chance = 1 - abs(2 * up - 1)
    if up == 0.5:
        kind = "null recurrent"
        sentence = "The walk keeps coming back to 0, but the mean wait for it grows without bound"
    else:
        kind = "transient"
        way = "upward" if up > 0.5 else "downward"
        sentence = f"The walk drifts off {way}, and comes back to 0 only with probability {chance:.4g}"
    return {
        "kind": kind,
        "sentence": f"{sentence}: it is {kind}.",
        "return_probability": chance,
        "walks": WALKS,
        "paths": [[0, *path[:1_000].tolist()] for path in paths[:DRAWN]],
        "horizons": [
            {
                "steps": horizon,
                "returned": float(np.mean(returns <= horizon)),
                "mean_return": float(returns[returns <= horizon].mean())
                if returns.min() <= horizon
                else None,
            }
            for horizon in (10, 100, 1_000, STEPS)
        ],
    }
