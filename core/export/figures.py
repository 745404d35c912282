"""Charts for print. Series differ in marker and line as well as in colour, so they read in black and white."""

from __future__ import annotations

import io
import math
import textwrap
import threading
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import matplotlib as mpl
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import FixedLocator, MaxNLocator

from .._utils.files import CHART_SUFFIXES, FileName, suffix_among, write
from .._utils.validation import percent
from ..errors import InputError
from .charts import Chart, HeatMap, Panel, Series, bars_chart, curves_chart, heat_map_chart, scatter_chart
from .escaping import printable

# Okabe and Ito's colours without the pale yellow, which vanishes in print.
_COLOURS = ("#000000", "#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9")
_MARKERS = "os^DvPX<>*h"
_LINES = ((0, (4, 2)), "-", (0, (6, 1.5, 1, 1.5)), (0, (2, 1)), (0, (8, 2)))
_MOST_BANDS = 3
_HATCHES = ("", "////", "....", "xxxx", "\\\\\\\\")
_PUBLISHED: dict[str, Any] = {"linestyle": "", "marker": "D", "markersize": 6, "markerfacecolor": "none"}
_BASELINE: dict[str, Any] = {"color": "0.45", "linestyle": ":", "linewidth": 1}
_STYLE: dict[Any, Any] = {
    "font.size": 9,
    "axes.titlesize": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.frameon": False,
    "legend.handlelength": 3,
    "figure.constrained_layout.use": True,
    "text.parse_math": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "assortlab",
    "pdf.fonttype": 42,
}
_lock = threading.RLock()


@contextmanager
def _styled() -> Iterator[None]:
    # matplotlib's settings are global, and a server draws for several visitors.
    with _lock, mpl.rc_context(_STYLE):
        yield


def _text(value: object) -> str:
    text = printable(str(value))
    return text if len(text) <= 48 else text[:47] + "…"


def _wrapped(text: str, inches: float) -> str:
    return textwrap.fill(printable(text), int(13 * inches), max_lines=4, placeholder="…")


def _marker(number: int) -> dict[str, Any]:
    colour = _COLOURS[number % len(_COLOURS)]
    fill = colour if number % 2 else "white"
    return {"color": colour, "marker": _MARKERS[number % len(_MARKERS)], "markersize": 4.5, "markerfacecolor": fill}


def _legend(figure: Figure, handles: dict[str, Any]) -> None:
    widths = [0.7 + 0.065 * len(name) for name in handles]
    inches = figure.get_figwidth()
    per_row = len(widths) if sum(widths) < inches else max(1, int(inches / max(widths)))
    figure.set_figheight(figure.get_figheight() + 0.2 * math.ceil(len(handles) / per_row))
    figure.legend(handles.values(), handles.keys(), loc="outside lower center", ncols=min(per_row, len(handles)))


@_styled()
def figure(chart: Chart | HeatMap, *, title: str = "") -> Figure:
    """Draw a prepared chart with matplotlib."""
    drawn = _heat_map(chart) if isinstance(chart, HeatMap) else _panels(chart)
    if title:
        lines = _wrapped(title, drawn.get_figwidth())
        drawn.set_figheight(drawn.get_figheight() + 0.2 * len(lines.splitlines()))
        drawn.suptitle(lines, fontsize=10)
    return drawn


def _panels(chart: Chart) -> Figure:
    count = len(chart.panels)
    across = 2 if count == 4 else min(count, 3)
    down = math.ceil(count / across)
    drawn = Figure(figsize=(4.8, 3.2) if count == 1 else (7.2, 0.4 + 2 * down))
    numbers = {name: number for number, name in enumerate(chart.legend)}
    handles: dict[str, Any] = {}
    for place, panel in enumerate(chart.panels):
        axes = drawn.add_subplot(
            down, across, place + 1, sharey=drawn.axes[0] if place and chart.shared_scale else None
        )
        axes.set_title(_wrapped(panel.title, drawn.get_figwidth() / across))
        if chart.kind == "bars":
            handles |= _bars(axes, panel)
            axes.set_xlabel(_text(chart.y_title))
            axes.set_xlim(right=max(axes.get_xlim()[1], chart.top or -np.inf))
            drawn.set_figheight(min(0.9 + len(axes.get_yticks()) * (0.1 + 0.15 * len(numbers)), 40))
            continue
        for series in panel.series:
            handles[_text(series.title)] = _line(axes, chart, series, numbers[series.name])
        if panel.baseline is not None:
            axes.axhline(panel.baseline, **_BASELINE)
        _mark_x(axes, chart, panel)
        axes.grid(axis="y", color="0.92")
        axes.set_axisbelow(True)
        axes.set_xlabel(_text(chart.x_title) if place >= count - across else "")
        axes.set_ylabel(_text(chart.y_title) if place % across == 0 else "")
    if chart.by is None and len(handles) == 1:
        handles.clear()
    if chart.has_published:
        handles["Published"] = Line2D([], [], color="black", **_PUBLISHED)
    if chart.panels[0].baseline is not None:
        handles[chart.baseline_title] = Line2D([], [], **_BASELINE)
    if handles:
        _legend(drawn, handles)
    return drawn


def _mark_x(axes: Axes, chart: Chart, panel: Panel) -> None:
    places = np.unique([x for series in panel.series for x in series.x])
    if chart.x_in_percent:
        # A tick at each share that was run, if they are few and far enough apart to be read.
        roomy = np.all(np.diff(places) > np.ptp(places) / 7)
        axes.xaxis.set_major_locator(FixedLocator(places.tolist()) if roomy else MaxNLocator(5, steps=[1, 2, 5, 10]))
        axes.xaxis.set_major_formatter(lambda ratio, _: percent(ratio))
    elif places.dtype.kind == "U":
        axes.tick_params(axis="x", labelrotation=45)


def _line(axes: Axes, chart: Chart, series: Series, number: int) -> Any:
    style = _marker(number)
    if series.spread is not None:
        low, high = series.y - series.spread, np.minimum(series.y + series.spread, 1)
        if len(series.x) == 1:
            axes.vlines(series.x, low, high, color=style["color"], alpha=0.3, linewidth=4)
        elif len(chart.legend) <= _MOST_BANDS:
            axes.fill_between(series.x, low, high, color=style["color"], alpha=0.12, linewidth=0)
    if series.published is not None:
        axes.plot(series.x, series.published, color=style["color"], **_PUBLISHED)
    dashes = _LINES[number % len(_LINES)] if chart.kind == "lines" else ""
    return axes.plot(series.x, series.y, linestyle=dashes, linewidth=1.3, **style)[0]


def _bars(axes: Axes, panel: Panel) -> dict[str, Any]:
    start, height, handles = panel.baseline or 0, 0.8 / len(panel.series), {}
    for number, series in enumerate(panel.series):
        rows = np.arange(len(series.x)) - 0.4 + (number + 0.5) * height
        look: dict[str, Any] = {"color": "white" if number % 2 else "0.7", "hatch": _HATCHES[number % len(_HATCHES)]}
        lengths = np.nan_to_num(series.y - start)
        bars = axes.barh(rows, lengths, height, left=start, edgecolor="black", linewidth=0.6, **look)
        if series.published is None:
            axes.bar_label(bars, series.labels, padding=2, fontsize=8)
        else:
            axes.plot(series.published, rows, color="black", **_PUBLISHED)[0].set_markerfacecolor("white")
        handles[_text(series.title)] = bars
    if panel.baseline is not None:
        axes.axvline(start, **_BASELINE)
    axes.set_yticks(np.arange(len(series.x)), [_text(name) for name in series.x])
    axes.invert_yaxis()
    axes.margins(x=0.18, y=0.02)
    return handles


def _heat_map(chart: HeatMap) -> Figure:
    down, across = chart.values.shape
    rows, columns = ([_text(name) for name in names] for names in (chart.rows, chart.columns))
    room = 0.07 * max(map(len, rows)), 0.05 * max(map(len, columns))
    drawn = Figure(figsize=(min(1.9 + room[0] + 0.55 * across, 24), min(1.1 + room[1] + 0.3 * down, 24)))
    axes = drawn.add_subplot(xlabel=_text(chart.x_title), ylabel=_text(chart.y_title))
    shaded = np.ma.masked_invalid(chart.values)
    mesh = axes.pcolormesh(shaded, cmap="Greys", vmax=chart.top, rasterized=shaded.size > 2500)
    size = min(9, 1200 / max(down, across))
    axes.set_xticks(np.arange(across) + 0.5, columns, rotation=40, ha="right", rotation_mode="anchor", fontsize=size)
    axes.set_yticks(np.arange(down) + 0.5, rows, fontsize=size)
    axes.invert_yaxis()
    axes.spines[:].set_visible(True)
    drawn.colorbar(mesh, label=_text(chart.label))
    if across <= 20 and down <= 80:
        for (row, column), is_dark in np.ndenumerate(np.ma.filled(mesh.norm(shaded), 0) > 0.58):
            ink = "white" if is_dark else "black"
            axes.text(column + 0.5, row + 0.5, chart.texts[row][column], ha="center", va="center", color=ink, size=8)
    return drawn


def curves_figure(summary: pd.DataFrame, *, metric: str = "accuracy", by: str = "score", title: str = "") -> Figure:
    """Draw a metric against the labelled share.

    Parameters
    ----------
    summary : DataFrame
        From `evaluate` or a sweep. A column `published` is drawn as open diamonds.
    metric : str
        The column to draw. Up to three lines get a band of one standard deviation.
    by : str
        Each value of this column gets a line. Other scores, classifiers or datasets get a panel each.
    title : str

    Returns
    -------
    matplotlib.figure.Figure

    Examples
    --------
    >>> import assortlab as al
    >>> summary = al.evaluate(al.load("karate"), ratios=[0.2, 0.5], runs=4)
    >>> al.export.curves_figure(summary, metric="auc").axes[0].get_ylabel()
    'AUC'
    """
    return figure(curves_chart(summary, metric=metric, by=by), title=title)


def scatter_figure(frame: pd.DataFrame, x: str, y: str, *, by: str | None = None, title: str = "") -> Figure:
    """Draw one column against another.

    Parameters
    ----------
    frame : DataFrame
    x, y : str
        The columns on the two axes.
    by : str, optional
        Each value of this column gets a marker of its own.
    title : str

    Returns
    -------
    matplotlib.figure.Figure

    Examples
    --------
    >>> import assortlab as al
    >>> table = al.assortativity_table(al.load("karate"), scores=["none", "jaccard"])
    >>> al.export.scatter_figure(table, "edge", "node", by="score").axes[0].get_xlabel()
    'Edge assortativity'
    """
    return figure(scatter_chart(frame, x, y, by=by), title=title)


def bars_figure(frame: pd.DataFrame, names: str, values: str | Sequence[str], *, title: str = "") -> Figure:
    """Draw a horizontal bar for each row.

    Parameters
    ----------
    frame : DataFrame
    names : str
        The column that names the rows.
    values : str or list of str
        The column of lengths. Several give each row a group of bars.
    title : str

    Returns
    -------
    matplotlib.figure.Figure

    Examples
    --------
    >>> import assortlab as al
    >>> table = al.assortativity_table(al.load("karate"), scores=["none", "jaccard"])
    >>> [name.get_text() for name in al.export.bars_figure(table, "score", "edge").axes[0].get_yticklabels()]
    ['Original', 'Jaccard']
    """
    return figure(bars_chart(frame, names, values), title=title)


def heat_map_figure(matrix: pd.DataFrame, *, label: str = "", title: str = "") -> Figure:
    """Draw a matrix in shades of grey, with its values written in while they fit.

    Parameters
    ----------
    matrix : DataFrame
        Its index and columns name the rows and columns, and their own names title the axes.
    label : str
        What the shades measure.
    title : str

    Returns
    -------
    matplotlib.figure.Figure

    Examples
    --------
    >>> import assortlab as al
    >>> counts = pd.DataFrame([[8, 1], [2, 9]], index=["a", "b"], columns=["a", "b"])
    >>> [cell.get_text() for cell in al.export.heat_map_figure(counts, label="Nodes").axes[0].texts]
    ['8', '1', '2', '9']
    """
    return figure(heat_map_chart(matrix, label=label), title=title)


@_styled()
def chart_bytes(figure: Figure, format: str = "svg") -> bytes:
    """The figure as `svg`, `pdf`, or `png` at 300 dots an inch."""
    if f".{format}" not in CHART_SUFFIXES:
        raise InputError(f"A chart is saved as svg, png or pdf, not as {format!r}.")
    stream = io.BytesIO()
    dots = min(300, 6000 / max(figure.get_size_inches()))
    with warnings.catch_warnings():
        if format == "svg":
            # The text stays text, and the viewer has its own fonts.
            warnings.filterwarnings("ignore", "Glyph .* missing")
        figure.savefig(stream, format=format, dpi=dots, metadata={"Date": None} if format == "svg" else None)
    return stream.getvalue()


def save_chart(figure: Figure, path: FileName) -> Path:
    """Write a figure to a file, whole or not at all.

    Parameters
    ----------
    figure : matplotlib.figure.Figure
    path : str or Path
        Ends in `.svg`, `.pdf` or `.png`. PNG is at 300 dots an inch.

    Returns
    -------
    Path

    Examples
    --------
    >>> import assortlab as al
    >>> table = al.assortativity_table(al.load("karate"), scores=["none", "jaccard"])
    >>> al.export.save_chart(al.export.bars_figure(table, "score", "edge"), "edge.svg").name
    'edge.svg'
    """
    return write(path, chart_bytes(figure, suffix_among(path, CHART_SUFFIXES)[1:]))
