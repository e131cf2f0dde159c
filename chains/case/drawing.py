"""Charts as SVG and PNG files, in dark ink on white, with no browser."""

import io
import threading
import warnings
from collections.abc import Mapping, Sequence

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, NullLocator, PercentFormatter, StrMethodFormatter

from chains.case.exhibits import Chart, Grid, Series

# The pages' light theme, so that an author has one colour everywhere.
PALETTE = (
    "#0072b2 #e69f00 #009e73 #cc79a7 #c44e00 #56b4e9 #d4c81e #332288 #882255 #4a4a10 #8fd6bd #30343c".split()
)
_INK, _LINE, _GUIDE, _DEEP = "#22211e", "#e2ddd1", "#959083", "#7fb0dc"
_SHAPES = "osD^P"
_STYLE = {
    "font.size": 9,
    "svg.fonttype": "none",
    "svg.hashsalt": "publius",
    "text.parse_math": False,
    "axes.edgecolor": _GUIDE,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
}
_STYLING = threading.Lock()  # matplotlib's settings are global.


def draw(
    chart: Chart, colours: Mapping[str, int], formats: Sequence[str] = ("svg", "png")
) -> dict[str, bytes]:
    """`colours` gives each author's place in the palette."""
    with _STYLING, matplotlib.rc_context(_STYLE), warnings.catch_warnings():  # type: ignore[arg-type]
        warnings.filterwarnings("ignore", "Glyph|Matplotlib currently does not support|constrained_layout")
        figure = Figure((8, chart.height / 100), layout="constrained")
        axes = figure.add_subplot(xlabel=chart.x_label, ylabel=chart.y_label)
        if chart.grid:
            _grid(axes, chart.grid)
        else:
            _plot(axes, chart, colours)
        drawn = {}
        for suffix in formats:
            file = io.BytesIO()
            unsigned = dict.fromkeys(("Date", "Creator", "Format", "Type")) if suffix == "svg" else None
            figure.savefig(file, format=suffix, dpi=150, metadata=unsigned)
            figure.set_layout_engine("none")
            drawn[suffix] = file.getvalue()
        return drawn


def _short(label: str) -> str:
    return "".join(filter(str.isprintable, label if len(label) <= 40 else f"…{label[-39:]}"))


def _grid(axes: Axes, grid: Grid) -> None:
    shading = LinearSegmentedColormap.from_list("", ["#ffffff", _DEEP])
    axes.imshow(np.array(grid.shades, float), shading, aspect="auto", vmin=0, vmax=1, interpolation="none")
    upright = len(grid.columns) > 4
    axes.set_xticks(range(len(grid.columns)), map(_short, grid.columns), rotation=90 * upright)
    axes.set_yticks(range(len(grid.rows)), map(_short, grid.rows))
    if grid.has_room_for_labels:
        for (row, column), label in np.ndenumerate(np.array(grid.labels)):
            axes.text(column, row, label, ha="center", va="center", size=8, in_layout=False)


def _plot(axes: Axes, chart: Chart, colours: Mapping[str, int]) -> None:
    handles = [_series(axes, series, colours.get(series.author)) for series in chart.series]
    axes.grid(color=_LINE, axis="x" if chart.leaves else "both")
    if chart.has_legend:
        named = [
            (handle, _short(one.name)) for handle, one in zip(handles, chart.series, strict=True) if one.name
        ]
        axes.figure.legend(*zip(*named, strict=True), loc="outside upper left", ncols=4, frameon=False)
    if chart.log_ticks:
        axes.set_xscale("log")
        axes.set_xticks(chart.log_ticks, [f"{tick:,.0f}" for tick in chart.log_ticks])
        axes.xaxis.set_minor_locator(NullLocator())
    if chart.offsets:
        axes.xaxis.set(
            major_locator=MaxNLocator(integer=True), major_formatter=StrMethodFormatter("{x:,.0f}")
        )
    if chart.leaves:
        axes.set_yticks(range(len(chart.leaves)), map(_short, chart.leaves))
        axes.set_ylim(len(chart.leaves) - 0.3, -0.7)
    for name in chart.shares:
        axes.set(**{f"{name}lim": (0, 1.03)})
        getattr(axes, f"{name}axis").set_major_formatter(PercentFormatter(1))


def _series(axes: Axes, series: Series, place: int | None) -> object:
    colour = _INK if place is None else PALETTE[place % len(PALETTE)]
    x, y = np.array(series.x, float), np.array(series.y, float)
    if series.mark == "text":
        for point, label in zip(zip(x, y, strict=True), series.labels, strict=True):
            axes.annotate(_short(label), point, (2, 1), textcoords="offset points", size=7).set_in_layout(
                False
            )
        return None
    if series.mark == "area":
        axes.fill_between(x, y, color=colour, alpha=0.35, linewidth=0)
    styles: dict[str, dict[str, object]] = {
        "dotted line": {"marker": "o"},
        "guide": {"color": _GUIDE, "linestyle": "--", "linewidth": 1},
        "points": {"linestyle": "", "marker": _SHAPES[(place or 0) % len(_SHAPES)], "markersize": 5},
        "star": {"linestyle": "", "marker": "*", "markersize": 13},
    }
    return axes.plot(x, y, **({"color": colour, "linewidth": 1.3} | styles.get(series.mark, {})))[0]  # type: ignore[arg-type]
