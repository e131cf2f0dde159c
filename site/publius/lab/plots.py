"""The lab's charts, drawn from its answers."""

from typing import Any

from publius.charts import author_colour, chart, label

Json = dict[str, Any]
_DASHES = ("solid", "dash", "dot", "dashdot", "longdash", "longdashdot")


def of_answers(answers: Json) -> Json:
    picture, steps, methods = (answers.get(question, {}) for question in ("picture", "steps", "methods"))
    plots = {}
    if "heat" in picture and not picture["table"]:
        plots["heat"] = heat_map(picture["heat"], "The probability of each step, from a row to a column")
    if picture.get("unigrams"):
        plots["unigrams"] = bars(picture["unigrams"], "The share of the text that each takes (unigrams)")
    if picture.get("letters"):
        plots["letters"] = bars(picture["letters"], "The share of each letter, with ␣ for a space")
        plots["letter_pairs"] = heat_map(picture["letters"], "Which letter follows which")
    if "curves" in steps:
        plots["curves"] = converging(steps)
    if "attempts" in methods:
        plots["convergence"] = convergence(methods["attempts"][0]["history"])
    return plots


def heat_map(found: Json, title: str) -> Json:
    names = list(map(label, found["states"]))
    axis = {"type": "category", "dtick": 1, "showgrid": False, "tickfont": {"size": 11}}
    trace = {
        "type": "heatmap",
        "x": names,
        "y": names,
        "z": found["matrix"],
        "zmin": 0,
        "xgap": 1,
        "ygap": 1,
        "colorscale": [[0, "var(--wash)"], [0.2, "var(--author-0)"], [1, "var(--ink)"]],
        "colorbar": {"thickness": 10, "outlinewidth": 0},
        "hovertemplate": "%{y} → %{x}: %{z:.3g}<extra></extra>",
    }
    layout = {"xaxis": axis | {"side": "top"}, "yaxis": axis | {"autorange": "reversed"}}
    return chart([trace], layout, title=title, height=120 + 15 * len(names))


def bars(found: Json, title: str) -> Json:
    trace = {
        "type": "bar",
        "x": list(map(label, found["states"])),
        "y": found["shares"],
        "hovertemplate": "%{x}: %{y:.2%}<extra></extra>",
    }
    layout = {
        "xaxis": {"type": "category", "dtick": 1, "tickfont": {"size": 11}},
        "yaxis": {"tickformat": ".0%"},
    }
    return chart([trace], layout, title=title, height=260)


def converging(steps: Json) -> Json:
    traces = [
        {
            "type": "scatter",
            "mode": "lines",
            "name": f"from {label(curve['start'])}",
            "y": curve["chances"],
            "line": _line(number),
        }
        for number, curve in enumerate(steps["curves"])
    ]
    layout = {
        "xaxis": {"title": {"text": "Steps"}},
        "yaxis": {"rangemode": "tozero"},
        "showlegend": True,
        "hovermode": "x unified",
    }
    return chart(
        traces, layout, title=f"The probability of being at “{steps['target']}”, from several starts"
    )


def convergence(history: list[float]) -> Json:
    trace = {
        "type": "scatter",
        "mode": "lines" if len(history) > 30 else "lines+markers",
        "x0": 1,
        "y": [max(change, 1e-17) for change in history],
    }
    layout = {
        "xaxis": {"title": {"text": "Steps"}},
        "yaxis": {"type": "log", "exponentformat": "power", "range": [-17.5, 1]},
    }
    return chart(
        [trace], layout, title="Power iteration: how far each step moved the distribution", height=260
    )


def paths(walks: list[list[int]]) -> Json:
    traces = [
        {
            "type": "scatter",
            "mode": "lines",
            "y": walk,
            "line": {"color": author_colour(number), "width": 1.3},
            "hoverinfo": "x+y",
        }
        for number, walk in enumerate(walks)
    ]
    layout = {
        "xaxis": {"title": {"text": "Steps"}},
        "yaxis": {"title": {"text": "Position"}},
        "showlegend": False,
    }
    return chart(traces, layout, title=f"The beginnings of {len(walks)} walks", height=380)


def _line(number: int) -> Json:
    return {"color": author_colour(number), "dash": _DASHES[number], "width": 2 if number else 3}
