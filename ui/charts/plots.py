"""What all charts on the screen share: Plotly's frame, an axis, and the range of the values.

Nothing here depends on the theme, since a visitor can change it without the page running again.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go
import streamlit as st

import assortlab as al

from ..server import text
from .colours import NEUTRAL

Plot = dict[str, Any]
"""A trace or a layout. Plain dicts, because Plotly's own classes take longer to check than the results to compute."""

DOTTED = {"color": NEUTRAL, "dash": "dot", "width": 1.5}
MOST_BANDS = 3
"""With more lines in a panel, their bands would hide each other."""


def draw(traces: list[Plot], layout: Plot, height: int, key: str, **details: Any) -> None:
    frame = {
        "height": height,
        "margin": {"l": 0, "r": 0, "t": 10, "b": 10},
        "legend": {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom", "traceorder": "normal"},
        # A swipe over a chart should scroll the page.
        "dragmode": False,
    }
    figure = go.Figure([{"type": "scatter"} | trace for trace in traces], frame | layout, _validate=False)
    st.plotly_chart(figure, key=key, config={"displayModeBar": False}, **details)


def axis(title: str, **details: Any) -> Plot:
    return {"title": {"text": text.plotly(title), "standoff": 12}, "fixedrange": True, "zeroline": False} | details


def vertical_line(x: float, line: Plot) -> Plot:
    return {"type": "line", "x0": x, "x1": x, "y0": 0, "y1": 1, "yref": "paper", "layer": "below", "line": line}


def band(series: al.export.Series) -> tuple[Any, Any]:
    """One standard deviation either way. The band of a share is cut off at 1."""
    spread = 0 if series.spread is None else np.nan_to_num(series.spread)
    return series.y - spread, np.minimum(series.y + spread, np.maximum(series.y, 1))


def value_range(panels: Sequence[al.export.Panel]) -> list[float] | None:
    """Of the values and their bands. A baseline far below would squeeze the curves into one line, so it is left out."""
    parts: list[Any] = []
    for series in (series for panel in panels for series in panel.series):
        parts += band(series) if len(panels[0].series) <= MOST_BANDS else [series.y]
        parts += [] if series.published is None else [series.published]
    values = np.concatenate(parts)
    if not (values := values[np.isfinite(values)]).size:
        return None
    low, high, baseline = values.min(), values.max(), panels[0].baseline
    if baseline is not None and low - baseline <= max(2.5 * (high - low), 0.1):
        low, high = min(low, baseline), max(high, baseline)
    margin = max(0.06 * (high - low), 0.002)
    return [float(low - margin), float(high + margin)]
