"""State diagrams: Graphviz lays them out, and lab.css colours them."""

import threading
from functools import lru_cache
from math import cos, sin, tau
from typing import Any

from chains.markov.files import dot, dot_string

LONGEST_LABEL = 24
_graphviz = threading.Lock()  # It keeps global state.


def svg(diagram: dict[str, Any]) -> str:
    """State i has the id `state-i`, and the arrow from i to j `arrow-i-j`."""
    sizes = diagram.get("sizes")
    states = [
        f's{row} [id="state-{row}" label={dot_string(_shortened(name))}'
        + (
            f" width={0.4 + 0.7 * sizes[row] ** 0.5:.2f} height={0.4 + 0.7 * sizes[row] ** 0.5:.2f}"
            if sizes
            else ""
        )
        + (' class="current"]' if name == diagram.get("centre") else "]")
        for row, name in enumerate(diagram["states"])
    ]
    arrows = [
        's{from} -> s{to} [id="arrow-{from}-{to}" '.format_map(arrow)
        + f'label=" {_brief(arrow["probability"])} " penwidth={0.7 + 2 * arrow["probability"]["value"]:.2f}]'
        for arrow in diagram["arrows"]
    ]
    style = [
        'graph [bgcolor=transparent nodesep=0.3 ranksep=0.25 pad=0.15 id="diagram"]',
        "node [fontname=Helvetica fontsize=14 width=0.6 height=0.6 margin=0.04]",
        "edge [fontname=Helvetica fontsize=11 arrowsize=0.6]",
    ]
    if len(states) <= 7 or "centre" in diagram:
        return _draw(dot(style, states, arrows), "dot")
    return _draw(dot(style, states, arrows, _curled(diagram)), "neato")


def _curled(diagram: dict[str, Any]) -> list[str]:
    """If the states lie in a line or a ring, places for them on an oval, since a line would be too thin."""
    size = len(diagram["states"])
    neighbours: list[set[int]] = [set() for _ in range(size)]
    for source, target in ((arrow["from"], arrow["to"]) for arrow in diagram["arrows"]):
        neighbours[source] |= {target} - {source}
        neighbours[target] |= {source} - {target}
    if max(map(len, neighbours)) > 2:
        return []
    order = [min(range(size), key=lambda state: len(neighbours[state]))]
    while rest := set(range(size)).difference(order):
        order.append(min(neighbours[order[-1]] & rest or rest))
    angles = (tau * place / size for place in range(size))
    return [
        f's{state} [pos="{-0.25 * size * cos(angle):.2f},{0.19 * size * sin(angle):.2f}!"]'
        for state, angle in zip(order, angles, strict=True)
    ]


@lru_cache(maxsize=64)
def _draw(source: str, program: str) -> str:
    import pygraphviz

    with _graphviz:
        graph = pygraphviz.AGraph(string=source)
        if program == "neato":
            graph.graph_attr.update(splines="true", overlap="scale", sep="+8")
            graph.edge_attr.update(len="1.25")
        drawn = graph.draw(format="svg", prog=program).decode()
    return drawn[drawn.index("<svg") :]


def _shortened(name: str) -> str:
    return name if len(name) <= LONGEST_LABEL else name[: LONGEST_LABEL - 1] + "…"


def _brief(figure: dict[str, Any]) -> str:
    return figure["exact"] if figure["exact"] and len(figure["exact"]) <= 5 else f"{figure['value']:.2g}"
