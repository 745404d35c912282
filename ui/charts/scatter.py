"""Assortativity against error reduction, and the look that a grid's charts share."""

from typing import Any

import pandas as pd
import plotly.graph_objects as go

from ..server import text
from . import colours
from . import common as charts
from .heat_map import score_title

_SYMBOLS = ("circle", "diamond", "star", "square", "x", "triangle-up", "triangle-down", "pentagon", "cross")
LEGEND = {"orientation": "h", "x": 0, "y": 1, "yref": "container", "yanchor": "top"}


def looks(cells: pd.DataFrame) -> dict[str, dict[str, Any]]:
    """Scores differ in their marker too, since nine colours are hard to tell apart."""
    return {
        score: {
            "name": text.plotly(score_title(score)),
            "legendgroup": score,
            "marker": {"color": colours.score_colour(score), "symbol": _SYMBOLS[place % len(_SYMBOLS)], "size": 6},
        }
        for place, score in enumerate(cells["score"].unique())
    }


def scatter(cells: pd.DataFrame, measure: str) -> go.Figure:
    """A point for each cell. `measure` is `edge` or `node`."""
    traces = []
    for score, look in looks(cells).items():
        own = cells[cells["score"] == score]
        names = [text.plotly(f"{row.classifier} on {row.dataset}") for row in own.itertuples()]
        trace = {"x": own[measure].tolist(), "y": own["error_reduction"].tolist(), "text": names, "mode": "markers"}
        trace["hovertemplate"] = "%{text}<br>assortativity %{x:.3f}, error reduction %{y:.3f}"
        traces.append(look | trace | {"marker": look["marker"] | {"size": 8, "opacity": 0.75}})
    axes = {
        "xaxis": {"title": {"text": f"{measure.capitalize()} assortativity"}, "zeroline": False},
        "yaxis": {"title": {"text": "Error reduction"}},
        "legend": LEGEND,
    }
    return charts.figure(traces, axes, 420)
