"""Classic chains, each chosen to show one thing."""

from typing import NamedTuple

from chains.errors import InputError
from chains.markov.chain import MarkovChain
from chains.markov.sources import read_chain


class Preset(NamedTuple):
    title: str
    lesson: str
    kind: str
    source: str


def _ruin(up: str, down: str) -> str:
    inner = [f"{state} {state - 1} {down}\n{state} {state + 1} {up}" for state in range(2, 5)]
    return "\n".join(["1 1 1", *inner, "5 5 1"])


_BLOCKED = "\n".join(
    f"{state} {min(max(state + move, 0), 20)} 1/2" for state in range(21) for move in (-1, 1)
)
WEB_LINKS = "1 1 1\n1 2 2\n2 3 2\n2 4 1\n1 5 1\n2 1 1\n2 5 2\n3 4 2\n3 5 2\n4 1 1\n4 4 4\n4 5 3\n5 2 1\n5 4 1"
WEB_WORDS = "1: book shop\n2: book reviews\n3: garden tools\n4: news and reviews\n5: book club news"

PRESETS = {
    "weather": Preset(
        "Weather",
        "Three kinds of day. Whatever today is like, the forecast for next month is the same.",
        "matrix",
        ",nice,rainy,snowy\nnice,0,3/4,1/4\nrainy,1/4,1/4,1/2\nsnowy,1/4,1/2,1/4",
    ),
    "dog": Preset(
        "The dog",
        "Two sentences as a chain of words: the smallest language model.",
        "sentence",
        "A dog is a man's best friend. It's a dog eat dog world out there.",
    ),
    "web": Preset(
        "Five web pages", "A surfer who only follows links: PageRank without damping.", "edges", WEB_LINKS
    ),
    "two-states": Preset(
        "Two states",
        "Each is left at its own rate, and the flows between them balance.",
        "matrix",
        ",on,off\non,7/10,3/10\noff,1/10,9/10",
    ),
    "ruin": Preset(
        "Gambler’s ruin",
        "A walk on 1 to 5 that stops at either end, with the odds against you.",
        "edges",
        _ruin("2/5", "3/5"),
    ),
    "fair-ruin": Preset(
        "A fair game", "The same walk, as likely to go up as down.", "edges", _ruin("1/2", "1/2")
    ),
    "blocked-walk": Preset(
        "A walk between walls", "From 0 to 20: uniform in the end, but slow to get there.", "edges", _BLOCKED
    ),
    "left-to-right": Preset(
        "Left to right",
        "Reducible, yet with only one stationary distribution.",
        "matrix",
        "1/2,1/2,0\n0,1/2,1/2\n0,0,1",
    ),
    "identity": Preset(
        "Going nowhere", "Two closed classes, so no single stationary distribution.", "matrix", "1,0\n0,1"
    ),
    "flip": Preset(
        "Flip-flop", "Period 2: it has a stationary distribution, but never settles.", "matrix", "0,1\n1,0"
    ),
    "two-towns": Preset(
        "Two distant towns",
        "Nearly two separate chains, where textbook methods give a small residual and a wrong answer.",
        "matrix",
        ",inn,mill,port,quay\ninn,0.5,0.5,0,0\nmill,0.5,0.5,1e-15,0\nport,0,0,0.5,0.5\nquay,3e-15,0,0.5,0.5",
    ),
}


def preset(name: str) -> MarkovChain:
    if name not in PRESETS:
        raise InputError(f"There is no example called “{name}”; choose from {', '.join(PRESETS)}.")
    return read_chain(PRESETS[name].source, PRESETS[name].kind)
