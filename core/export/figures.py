"""Charts for print. Series differ in marker and line as well as in colour, so they read in black and white."""

from __future__ import annotations

import io
import math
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
from matplotlib.ticker import FixedLocator, MaxNLocator

from .._utils.arrays import Floats
from .._utils.files import CHART_SUFFIXES, FileName, suffix_among, write
from .._utils.validation import percent
from ..errors import InputError
from ..scores.registry import SCORES
from .escaping import printable

# Okabe and Ito's colours without the pale yellow, which vanishes in print.
_COLOURS = ("#000000", "#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9")
_MARKERS = "os^DvPX<>*h"
_LINES = ((0, (4, 2)), "-", (0, (6, 1.5, 1, 1.5)), (0, (2, 1)), (0, (8, 2)))
_MOST_BANDS = 3
_HATCHES = ("", "////", "....", "xxxx", "\\\\\\\\")
_AXIS_TITLES = {"auc": "AUC", "macro_f1": "Macro F1", "gain": "Gain in accuracy", "ratio": "Labelled share"}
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


def _name(value: object, column: str) -> str:
    """A score goes by its title."""
    score = SCORES.all().get(str(value)) if column == "score" else None
    return _text(score.title if score else value)


def _axis_title(column: str) -> str:
    return _AXIS_TITLES.get(column, _text(column).replace("_", " ").capitalize())


def _series(number: int) -> dict[str, Any]:
    colour = _COLOURS[number % len(_COLOURS)]
    fill = colour if number % 2 else "white"
    return {"color": colour, "marker": _MARKERS[number % len(_MARKERS)], "markersize": 4.5, "markerfacecolor": fill}


def _require(frame: pd.DataFrame, *columns: str) -> None:
    for column in columns:
        if column not in frame:
            raise InputError(f"The table has no column {column!r}. It has: {', '.join(map(str, frame.columns))}.")
    if frame.empty:
        raise InputError("The table is empty, so there is nothing to draw.")


def _legend(figure: Figure, handles: dict[str, Any]) -> None:
    widths = [0.7 + 0.065 * len(name) for name in handles]
    inches = figure.get_figwidth()
    per_row = len(widths) if sum(widths) < inches else max(1, int(inches / max(widths)))
    figure.set_figheight(figure.get_figheight() + 0.2 * math.ceil(len(handles) / per_row))
    figure.legend(handles.values(), handles.keys(), loc="outside lower center", ncols=min(per_row, len(handles)))


@_styled()
def curves_figure(summary: pd.DataFrame, *, metric: str = "accuracy", by: str = "score", title: str = "") -> Figure:
    """A metric against the labelled share, from `evaluate`: a line for each value of `by`, and for up to three lines a
    band of one standard deviation. Other scores, classifiers or datasets in the table get a panel each."""
    _require(summary, "ratio", metric, by)
    others = [name for name in ("dataset", "classifier", "score") if name != by and name in summary]
    split = [name for name in others if summary[name].nunique() > 1]
    panels = list(summary.groupby(split, sort=False)) if split else [((), summary)]
    across = 2 if len(panels) == 4 else min(len(panels), 3)
    down = math.ceil(len(panels) / across)
    figure = Figure(figsize=(4.8, 3.1) if across == 1 else (7.2, 0.4 + 2 * down))
    names, handles, baseline = list(summary[by].unique()), {}, {}
    for place, (key, panel) in enumerate(panels):
        shared = figure.axes[0] if place and "dataset" not in split else None
        axes = figure.add_subplot(down, across, place + 1, sharey=shared)
        for name, rows in panel.groupby(by, sort=False):
            handles[_name(name, by)] = _curve(axes, rows, metric, names.index(name), band=len(names) <= _MOST_BANDS)
        if metric == "accuracy" and "majority" in panel:
            level = panel.groupby("ratio")["majority"].mean()
            baseline["Always the largest class"] = axes.axhline(level.mean(), color="0.45", linestyle=":", linewidth=1)
        _mark_ratios(axes, np.unique(panel["ratio"]))
        axes.grid(axis="y", color="0.92")
        axes.set_axisbelow(True)
        axes.set_title("\n".join(map(_name, key, split)))
        axes.set_xlabel(_axis_title("ratio") if place >= len(panels) - across else "")
        axes.set_ylabel(_axis_title(metric) if place % across == 0 else "")
    _legend(figure, handles | baseline)
    return _titled(figure, title)


def _mark_ratios(axes: Axes, ratios: Floats) -> None:
    """A tick at each ratio that was run, if they are few and far enough apart to be read."""
    roomy = np.all(np.diff(ratios) > np.ptp(ratios) / 7)
    axes.xaxis.set_major_locator(FixedLocator(ratios.tolist()) if roomy else MaxNLocator(5, steps=[1, 2, 5, 10]))
    axes.xaxis.set_major_formatter(lambda ratio, _: percent(ratio))


def _curve(axes: Axes, rows: pd.DataFrame, metric: str, number: int, *, band: bool) -> Any:
    by_ratio = rows.astype({metric: float}).groupby("ratio")
    mean, style = by_ratio[metric].mean(), _series(number)
    # A table of single splits has no column of spreads, but holds what they are made of.
    spread = by_ratio[f"{metric}_sd"].mean().astype(float) if f"{metric}_sd" in rows else by_ratio[metric].std()
    low, high = mean - spread, (mean + spread).clip(upper=1)
    if len(mean) == 1:
        axes.vlines(mean.index, low, high, color=style["color"], alpha=0.3, linewidth=4)
    elif band:
        axes.fill_between(mean.index, low, high, color=style["color"], alpha=0.12, linewidth=0)
    return axes.plot(mean.index, mean, linestyle=_LINES[number % len(_LINES)], linewidth=1.3, **style)[0]


@_styled()
def scatter_figure(frame: pd.DataFrame, x: str, y: str, *, by: str | None = None, title: str = "") -> Figure:
    """One column against another, with a marker for each value of `by`."""
    _require(frame, x, y, by or x)
    figure = Figure(figsize=(4.8, 3.4))
    axes = figure.add_subplot(xlabel=_axis_title(x), ylabel=_axis_title(y))
    groups = enumerate(frame.groupby(by, sort=False)) if by else [(1, ("", frame))]
    handles = {
        _name(name, by or ""): axes.plot(rows[x], rows[y], ls="", **_series(at))[0] for at, (name, rows) in groups
    }
    if by:
        _legend(figure, handles)
    return _titled(figure, title)


@_styled()
def bars_figure(frame: pd.DataFrame, names: str, values: str | Sequence[str], *, title: str = "") -> Figure:
    """A horizontal bar for each row, named by the column `names`, and for each of the columns `values`."""
    columns = [values] if isinstance(values, str) else list(values)
    _require(frame, names, *columns)
    figure = Figure(figsize=(4.8, min(0.8 + len(frame) * (0.1 + 0.15 * len(columns)), 40)))
    axes, rows, height = figure.add_subplot(), np.arange(len(frame)), 0.8 / len(columns)
    handles = {}
    for at, column in enumerate(columns):
        look: dict[str, Any] = {"color": "white" if at % 2 else "0.7", "hatch": _HATCHES[at % len(_HATCHES)]}
        lengths = frame[column].astype(float)
        bars = axes.barh(rows - 0.4 + (at + 0.5) * height, lengths, height, edgecolor="black", linewidth=0.6, **look)
        axes.bar_label(bars, fmt="{:,.0f}" if (lengths.dropna() % 1 == 0).all() else "{:.3f}", padding=2, fontsize=8)
        handles[_axis_title(column)] = bars
    axes.set_yticks(rows, [_name(name, names) for name in frame[names]])
    axes.invert_yaxis()
    axes.margins(x=0.15, y=0.02)
    if len(columns) > 1:
        _legend(figure, handles)
    else:
        axes.set_xlabel(_axis_title(columns[0]))
    return _titled(figure, title)


@_styled()
def heat_map_figure(matrix: pd.DataFrame, *, label: str = "", title: str = "") -> Figure:
    """A matrix in shades of grey, with its values written in while they fit. The index and columns name the axes."""
    _require(matrix)
    values = matrix.to_numpy(dtype=float, na_value=np.nan)
    down, across = values.shape
    rows, columns = ([_text(name) for name in names] for names in (matrix.index, matrix.columns))
    room = 0.07 * max(map(len, rows)), 0.05 * max(map(len, columns))
    figure = Figure(figsize=(min(1.7 + room[0] + 0.5 * across, 24), min(1.1 + room[1] + 0.3 * down, 24)))
    axes = figure.add_subplot(xlabel=_text(matrix.columns.name or ""), ylabel=_text(matrix.index.name or ""))
    mesh = axes.pcolormesh(np.ma.masked_invalid(values), cmap="Greys", rasterized=values.size > 2500)
    size = min(9, 1200 / max(down, across))
    axes.set_xticks(np.arange(across) + 0.5, columns, rotation=40, ha="right", rotation_mode="anchor", fontsize=size)
    axes.set_yticks(np.arange(down) + 0.5, rows, fontsize=size)
    axes.invert_yaxis()
    axes.spines[:].set_visible(True)
    figure.colorbar(mesh, label=_text(label))
    if across <= 20 and down <= 72:
        places = 0 if np.all(np.nan_to_num(values) % 1 == 0) else 2 if np.nanmax(np.abs(values)) > 0.2 else 3
        for row, column in np.argwhere(np.isfinite(values)):
            value = values[row, column]
            ink = "white" if np.greater(mesh.norm(value), 0.58) else "black"
            axes.text(column + 0.5, row + 0.5, f"{value:z.{places}f}", ha="center", va="center", color=ink, size=8)
    return _titled(figure, title)


def _titled(figure: Figure, title: str) -> Figure:
    if title:
        figure.suptitle(printable(title), fontsize=10)
    return figure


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
    """Write the figure in the format that the file's name asks for."""
    return write(path, chart_bytes(figure, suffix_among(path, CHART_SUFFIXES)[1:]))
