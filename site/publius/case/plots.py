"""The library's charts as plotly figures."""

from collections.abc import Mapping
from typing import Any

from chains.case.exhibits import Chart, Grid, Series
from publius.charts import author_colour, author_symbol, chart, label

_LONGEST_LABEL = 28


def figure(drawn: Chart, colours: Mapping[str, int]) -> dict[str, Any]:
    x: dict[str, Any] = {"title": {"text": label(drawn.x_label)}, "zeroline": False}
    y: dict[str, Any] = {"title": {"text": label(drawn.y_label)}}
    layout = {"xaxis": x, "yaxis": y, "showlegend": drawn.has_legend}
    traces = [_trace(series, drawn, colours.get(series.author)) for series in drawn.series]
    if drawn.grid:
        traces = [_heat_map(drawn.grid)]
        x |= _ticks(drawn.grid.columns) | {"side": "top"}
        y |= _ticks(drawn.grid.rows) | {"autorange": "reversed"}
    if drawn.leaves:
        y |= _ticks(drawn.leaves) | {"range": [len(drawn.leaves) - 0.4, -0.8]}
    if drawn.log_ticks:
        x |= {"type": "log", "tickvals": drawn.log_ticks, "tickformat": ",d"}
    if drawn.offsets:
        x |= {
            "tickformat": ",d",
            "showspikes": True,
            "spikemode": "across",
            "spikethickness": 1,
            "spikecolor": "var(--edge)",
        }
        layout |= {"hovermode": "x", "hoverdistance": -1}
    for name in drawn.shares:
        {"x": x, "y": y}[name].update(range=[0, 1.04], tickformat=".0%")
    return chart(traces, layout, title=drawn.title, height=drawn.height + 30 * drawn.has_legend)


def _ticks(names: list[str]) -> dict[str, Any]:
    """By number, since plotly would read some names as dates."""
    short = [name if len(name) <= _LONGEST_LABEL else f"…{name[1 - _LONGEST_LABEL :]}" for name in names]
    ticks = {"tickvals": range(len(names)), "ticktext": list(map(label, short)), "tickfont": {"size": 11}}
    return ticks | {"showgrid": False, "zeroline": False}


def _heat_map(grid: Grid) -> dict[str, Any]:
    return {
        "type": "heatmap",
        "z": grid.shades,
        "text": grid.labels,
        "texttemplate": "%{text}" if grid.has_room_for_labels else "",
        "textfont": {"color": "var(--ink)", "size": 12},
        "hovertemplate": "%{y} · %{x}: %{text}<extra></extra>",
        "colorscale": [[0, "var(--surface)"], [1, "var(--heat)"]],
        "zmin": 0,
        "zmax": 1,
        "showscale": False,
        "xgap": 1,
        "ygap": 1,
    }


def _trace(series: Series, drawn: Chart, place: int | None) -> dict[str, Any]:
    colour = "var(--ink)" if place is None else author_colour(place)
    trace: dict[str, Any] = {
        "name": label(series.name),
        "x": series.x,
        "y": series.y,
        "mode": "lines",
        "line": {"color": colour, "width": 1.6},
        "text": list(map(label, series.labels)),
        "showlegend": bool(series.name),
        "hoverinfo": "skip" if drawn.leaves else "text+name" if series.labels else "x+y+name",
    }
    if drawn.offsets and series.mark != "guide":
        trace["customdata"] = drawn.offsets
    marks: dict[str, dict[str, Any]] = {
        "area": {"fill": "tozeroy"},
        "dotted line": {"mode": "lines+markers"},
        "guide": {"line": {"color": "var(--edge)", "width": 1, "dash": "dash"}, "hoverinfo": "skip"},
        "points": {
            "mode": "markers",
            "marker": {"color": colour, "symbol": author_symbol(place or 0), "size": 8},
        },
        "star": {"mode": "markers", "marker": {"color": colour, "symbol": "star", "size": 15}},
        "text": {"mode": "text", "textposition": "top right", "textfont": {"size": 10}, "hoverinfo": "skip"},
    }
    return trace | marks.get(series.mark, {})
