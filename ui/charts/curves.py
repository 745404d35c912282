"""Accuracy against the labelled share on one dataset: a panel for each classifier, a line for each score.

All panels lie on one hidden pair of axes, because Plotly takes seconds to draw as many real ones.
"""

import math
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import plotly.graph_objects as go

import assortlab as al

from ..server import text
from . import colours
from . import common as charts
from .heat_map import columns
from .scatter import LEGEND, looks

_ACROSS = 6
_HEIGHT, _GAP = 108, 38
_TICK_STEPS = (0.01, 0.02, 0.05, 0.1, 0.2, 0.5)

Point = tuple[float | None, float | None, str]
_BREAK: Point = (None, None, "")


class _Panel(NamedTuple):
    """Its edges on the hidden axes, and the values at those edges."""

    across: tuple[float, float]
    up: tuple[float, float]
    ratios: tuple[float, float]
    accuracies: tuple[float, float]

    def x(self, ratio: float) -> float:
        return float(np.interp(ratio, self.ratios, self.across))

    def y(self, accuracy: float) -> float:
        return float(np.interp(accuracy, self.accuracies, self.up))

    def level(self, accuracy: float) -> list[Point]:
        low, high = self.accuracies
        return [*((x, self.y(accuracy), "") for x in self.across), _BREAK] if low < accuracy < high else []

    def ticks(self) -> list[float]:
        low, high = self.accuracies
        step = next(step for step in _TICK_STEPS if high - low <= 4.5 * step)
        return [step * count for count in range(round(1 / step) + 1) if low < step * count < high]


def _span(values: pd.Series) -> tuple[float, float]:
    """Four points at least, so that noise does not look like a difference."""
    low, high = values.min(), values.max()
    margin = max(0.07 * (high - low), (0.04 - (high - low)) / 2)
    return low - margin, high + margin


def small_multiples(cells: pd.DataFrame, *, one_scale: bool) -> go.Figure:
    names = [column.name for column in columns(list(cells["classifier"].unique()))]
    across, tall = min(_ACROSS, len(names)), _HEIGHT * (2 if len(names) <= _ACROSS else 1)
    accuracy = dict(list(cells.groupby("classifier")["accuracy"]))
    panels = {}
    for place, name in enumerate(names):
        row, column = divmod(place, across)
        top, margin = -row * (tall + _GAP), 0.2 * across / _ACROSS
        span = _span(cells["accuracy"] if one_scale else accuracy[name])
        panels[name] = _Panel(
            (column + margin, column + 1 - margin / 6), (top - tall, top), _span(cells["ratio"]), span
        )

    lines: dict[str, dict[str, list[Point]]] = {score: {} for score in cells["score"].unique()}
    ordered = cells.sort_values("ratio")[["score", "classifier", "ratio", "accuracy"]]
    for score, name, ratio, value in ordered.itertuples(index=False):
        about = f"{value:.1%} at {al.percent(ratio)} labelled"
        lines[score].setdefault(name, []).append((panels[name].x(ratio), panels[name].y(value), about))
    traces = _frame(panels, across, sorted(cells["ratio"].unique()), cells["majority"].mean())
    for score, look in looks(cells).items():
        points = [point for line in lines[score].values() for point in (*line, _BREAK)]
        line = {"width": 1.4, "dash": "dash" if score == "none" else "solid"}
        traces.append(_trace(points, mode="lines+markers", line=line, hoverinfo="text+name", showlegend=True, **look))

    bottom = panels[names[-1]].up[0] - 22
    hidden = {"visible": False, "fixedrange": True}
    axes = {"xaxis": hidden | {"range": [0, across]}, "yaxis": hidden | {"range": [bottom, 28]}}
    return charts.figure(traces, axes | {"legend": LEGEND, "hovermode": "closest"}, round(90 - bottom))


def _frame(panels: dict[str, _Panel], across: int, ratios: list[float], majority: float) -> list[dict[str, Any]]:
    """Grid lines, the accuracy of a guess, titles and the labels of both axes."""
    ticks = [(panel, tick) for panel in panels.values() for tick in panel.ticks()]
    marked = ratios[:: math.ceil(len(ratios) / 5)]
    labels: dict[str, list[Point]] = {
        "top center": [(sum(panel.across) / 2, panel.up[1] + 3, text.plotly(name)) for name, panel in panels.items()],
        "middle left": [(panel.across[0], panel.y(tick), f"{tick:.0%} ") for panel, tick in ticks],
        "bottom center": [
            (panel.x(ratio), panel.up[0] - 2, al.percent(ratio))
            for panel in list(panels.values())[-across:]
            for ratio in marked
        ],
    }
    grid = [point for panel, tick in ticks for point in panel.level(tick)]
    guess = [point for panel in panels.values() for point in panel.level(majority)]
    dotted = {"color": colours.NEUTRAL, "dash": "dot", "width": 1.5}
    return [
        _trace(grid, mode="lines", line={"color": colours.NEUTRAL, "width": 1}, opacity=0.25),
        _trace(guess, mode="lines", line=dotted, name="Always the largest class", showlegend=True, legendrank=2000),
        *(
            _trace(points, mode="text", textposition=side, textfont={"size": 12 if side == "top center" else 10})
            for side, points in labels.items()
        ),
    ]


def _trace(points: list[Point], **details: Any) -> dict[str, Any]:
    places = {axis: [point[place] for point in points] for place, axis in enumerate(("x", "y", "text"))}
    return places | {"showlegend": False, "hoverinfo": "skip", "hoverlabel": {"namelength": -1}} | details
