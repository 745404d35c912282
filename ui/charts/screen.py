"""Charts on the screen, drawn with Plotly from what `al.export` prepared."""

from __future__ import annotations

import textwrap
from typing import Any

import numpy as np
import streamlit as st

import assortlab as al

from ..server import text
from . import lines
from .colours import series_colours
from .plots import DOTTED, Plot, axis, draw, value_range, vertical_line

_SHADES = [[0, "rgba(31,127,196,0.04)"], [1, "rgba(31,127,196,0.7)"]]
"""From transparent, so that one scale suits both themes."""
_MOST_LABELLED_CELLS = 12


def show(
    chart: al.export.Chart | al.export.HeatMap,
    key: str,
    *,
    height: int | None = None,
    mark: float | None = None,
    **details: Any,
) -> None:
    """Draw the chart, lines with a vertical rule at `mark`. For bars, `details` go to `st.plotly_chart`."""
    if isinstance(chart, al.export.HeatMap):
        return draw(*_heat_map(chart), height or min(150 + 26 * len(chart.rows), 460), key, **details)
    if all(np.isnan(series.y).all() for panel in chart.panels for series in panel.series) and not chart.has_published:
        st.caption("There is nothing to draw, because these figures are undefined for this graph.")
        return None
    if chart.kind != "bars":
        return lines.show(chart, key, height, mark)
    panel = chart.panels[0]
    rows = len(panel.series[0].x) * (8 + 17 * len(panel.series))
    return draw(*_bars(chart, panel), height or 90 + rows, key, **details)


def _bars(chart: al.export.Chart, panel: al.export.Panel) -> tuple[list[Plot], Plot]:
    colours, start = series_colours(chart.by, list(chart.legend)), panel.baseline or 0
    thickness, traces = 0.8 / len(panel.series), list[Plot]()
    for number, series in enumerate(panel.series):
        rows = (np.arange(len(series.x)) - 0.4 + (number + 0.5) * thickness).tolist()
        names = list(map(text.plotly, series.x))
        bars = {"type": "bar", "orientation": "h", "base": start, "x": np.nan_to_num(series.y - start).tolist()}
        bars |= {"y": rows, "width": thickness, "name": text.plotly(series.title), "legendgroup": series.name}
        bars |= {"marker": {"color": colours[series.name]}, "hovertemplate": "%{customdata[1]}: %{customdata[2]}"}
        bars |= {"customdata": list(map(list, zip(range(len(names)), names, series.labels, strict=True)))}
        if series.published is None:
            traces.append(bars | {"text": series.labels, "textposition": "outside", "constraintext": "none"})
            continue
        diamond = {"symbol": "diamond", "size": 8, "color": "#ffffff", "line": {"color": "#1b2430", "width": 1.5}}
        marks = {"x": series.published.tolist(), "y": rows, "mode": "markers", "marker": diamond, "name": "Published"}
        marks |= {"hovertemplate": "%{x:.3f}", "legendgroup": "published", "showlegend": not number, "legendrank": 2000}
        traces += [bars, marks]

    low, high = value_range([al.export.Panel("", panel.series)]) or (start, start + 1)
    low, high = min(low, start), max(high, start)
    room = 0.2 * (high - low)
    names = ["<br>".join(map(text.plotly, textwrap.wrap(name, 24, max_lines=2, placeholder="…"))) for name in series.x]
    side = {
        "tickvals": list(range(len(names))),
        "ticktext": names,
        "range": [len(names) - 0.5, -0.5],
        "showgrid": False,
    }
    along = axis(
        chart.y_title, range=[low - room if low < start else low, max(high + room, chart.top or high)], showgrid=True
    )
    layout = {"xaxis": along, "yaxis": axis("", **side), "barmode": "overlay", "shapes": [vertical_line(start, DOTTED)]}
    return traces, layout | {"showlegend": len(traces) > 1}


def _heat_map(chart: al.export.HeatMap) -> tuple[list[Plot], Plot]:
    rows, columns = (list(map(text.plotly, names)) for names in (chart.rows, chart.columns))
    cells: Plot = {"type": "heatmap", "z": chart.values.tolist(), "colorscale": _SHADES, "showscale": False}
    cells |= {"zmin": 0, "zmax": chart.top or float(np.nanmax(chart.values, initial=0)) or 1, "xgap": 1, "ygap": 1}
    cells |= {"x": columns, "y": rows, "hovertemplate": "%{y} – %{x}: %{z:,.3~f}<extra></extra>"}
    if len(rows) <= _MOST_LABELLED_CELLS:
        # Without zeros, the pattern stands out. The style sheet gives the numbers the theme's ink.
        labels = [[cell.removeprefix("0") if cell.strip("0.") else "" for cell in row] for row in chart.texts]
        cells |= {"text": labels, "texttemplate": "%{text}", "textfont": {"size": 11}}

    def category_axis(title: str, names: Any, marks: list[str]) -> Plot:
        short = [text.plotly(name if len(name) <= 24 else f"{name[:23]}…") for name in names]
        ticks = {"tickvals": marks, "ticktext": short} if len(names) <= 30 else {"showticklabels": False}
        return axis(title, type="category", showgrid=False, **ticks)

    side = category_axis(chart.y_title, chart.rows, rows) | {"autorange": "reversed"}
    return [cells], {"xaxis": category_axis(chart.x_title, chart.columns, columns), "yaxis": side}
