"""Charts on the screen, drawn with Plotly from what `al.export` prepared.

Nothing here depends on the theme, since a visitor can change it without the page running again.
"""

from __future__ import annotations

import textwrap
from typing import Any

import numpy as np
import plotly.graph_objects as go
import streamlit as st

import assortlab as al

from ..server import text
from .colours import NEUTRAL, series_colours

Plot = dict[str, Any]
"""A trace or a layout. Plain dicts, because Plotly's own classes take longer to check than the results to compute."""

_SYMBOLS = ("square", "circle", "diamond", "star", "x", "triangle-up", "triangle-down", "pentagon", "cross")
_GLYPHS = "■●◆★✖▲▼⬟✚"
_SHADES = [[0, "rgba(31,127,196,0.04)"], [1, "rgba(31,127,196,0.7)"]]
"""From transparent, so that one scale suits both themes."""
_DOTTED = {"color": NEUTRAL, "dash": "dot", "width": 1.5}
_MOST_BANDS = 3
_MOST_LABELLED_CELLS = 12
_PANEL_HEIGHT = 210
_GRID = """<style>
[class*="st-key-panels-"] { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(19rem, 100%), 1fr)); }
[class*="st-key-panels-"] > * { min-width: 0; }
</style>"""


def show(
    chart: al.export.Chart | al.export.HeatMap,
    key: str,
    *,
    height: int | None = None,
    mark: float | None = None,
    **details: Any,
) -> Any:
    """Draw the chart, with a vertical rule at `mark`. `details` go to `st.plotly_chart`, whose event is returned."""
    if isinstance(chart, al.export.HeatMap):
        return _plot(*_heat_map(chart), height or min(150 + 26 * len(chart.rows), 460), key, **details)
    if len(chart.panels) > 1:
        return _small_multiples(chart, key, height or _PANEL_HEIGHT)
    panel = chart.panels[0]
    if chart.kind == "bars":
        rows = len(panel.series[0].x) * (8 + 17 * len(panel.series))
        return _plot(*_bars(chart, panel), height or 90 + rows, key, **details)
    return _plot(*_lines(chart, panel, mark), height or 380, key, **details)


def _plot(traces: list[Plot], layout: Plot, height: int, key: str, **details: Any) -> Any:
    frame = {
        "height": height,
        "margin": {"l": 0, "r": 0, "t": 10, "b": 10},
        "legend": {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom", "traceorder": "normal"},
        # A swipe over a chart should scroll the page.
        "dragmode": False,
    }
    figure = go.Figure([{"type": "scatter"} | trace for trace in traces], frame | layout, _validate=False)
    return st.plotly_chart(figure, key=key, config={"displayModeBar": False}, **details)


def _small_multiples(chart: al.export.Chart, key: str, height: int) -> None:
    """A chart for each panel, so that they wrap to the width of any screen."""
    colours = series_colours(chart.by, list(chart.legend))
    marks = [
        (_GLYPHS[at % len(_GLYPHS)], colours[name], title) for at, (name, title) in enumerate(chart.legend.items())
    ]
    marks += [("◇", "inherit", "Published")] * chart.has_published
    marks += [("┈", NEUTRAL, chart.baseline_title)] * (chart.panels[0].baseline is not None)
    items = (
        f'<span><span aria-hidden="true" style="color:{ink}">{m}</span> {text.html(t)}</span>' for m, ink, t in marks
    )
    st.html(f'<div style="display:flex;flex-wrap:wrap;gap:0.2rem 1.2rem;font-size:0.875rem">{"".join(items)}</div>')
    shared = _range(list(chart.panels)) if chart.shared_scale else None
    st.html(_GRID)
    with st.container(key=f"panels-{key}", gap="small"):
        for number, panel in enumerate(chart.panels):
            traces, layout = _lines(chart, panel, None)
            title = {"text": "<br>".join(map(text.plotly, textwrap.wrap(panel.title, 48))), "font": {"size": 13}}
            layout |= {"title": title, "showlegend": False, "margin": {"l": 0, "r": 0, "t": 36, "b": 10}}
            layout["yaxis"]["range"] = shared or layout["yaxis"]["range"]
            _plot(traces, layout, height, f"{key}-{number}")


def _axis(title: str, **details: Any) -> Plot:
    return {"title": {"text": text.plotly(title), "standoff": 12}, "fixedrange": True, "zeroline": False} | details


def _range(panels: list[al.export.Panel]) -> list[float] | None:
    """Of the values and their bands. A baseline far below would squeeze the curves into one line, so it is left out."""
    parts = []
    for series in (series for panel in panels for series in panel.series):
        banded = series.spread is not None and len(panels[0].series) <= _MOST_BANDS
        spread = np.nan_to_num(series.spread) if banded and series.spread is not None else 0
        parts += [series.y - spread, np.minimum(series.y + spread, np.maximum(series.y, 1))]
        parts += [] if series.published is None else [series.published]
    values = np.concatenate(parts)
    if not (values := values[np.isfinite(values)]).size:
        return None
    low, high, baseline = values.min(), values.max(), panels[0].baseline
    if baseline is not None and low - baseline <= max(2.5 * (high - low), 0.1):
        low, high = min(low, baseline), max(high, baseline)
    margin = max(0.06 * (high - low), 0.002)
    return [float(low - margin), float(high + margin)]


def _lines(chart: al.export.Chart, panel: al.export.Panel, mark: float | None) -> tuple[list[Plot], Plot]:
    colours, names = series_colours(chart.by, list(chart.legend)), list(chart.legend)
    traces: list[Plot] = []
    for series in panel.series:
        x, colour = list(series.x), colours[series.name]
        marker = {"color": colour, "symbol": _SYMBOLS[names.index(series.name) % len(_SYMBOLS)], "size": 7}
        own = {"x": x, "y": series.y.tolist(), "name": text.plotly(series.title), "legendgroup": series.name}
        unnamed = own | {"showlegend": False}
        if chart.kind == "points":
            hover = "%{text}<br>%{x:.3f}, %{y:.3f}"
            notes = {"text": list(map(text.plotly, series.notes)), "hovertemplate": hover}
            traces.append(own | notes | {"mode": "markers", "marker": marker | {"size": 8, "opacity": 0.75}})
            continue
        line = own | {"mode": "lines+markers", "marker": marker, "hovertemplate": "%{y:.3f}"}
        if series.spread is not None and np.isfinite(series.spread).any():
            spread = np.nan_to_num(series.spread)
            line |= {"customdata": spread.tolist(), "hovertemplate": "%{y:.3f} ± %{customdata:.3f}"}
            if len(x) == 1:
                line["error_y"] = {"array": spread.tolist(), "color": colour, "thickness": 1}
            elif len(names) <= _MOST_BANDS:
                outline = [*np.minimum(series.y + spread, 1).tolist(), *(series.y - spread)[::-1].tolist()]
                fill = {"fill": "toself", "fillcolor": "rgba({},{},{},0.16)".format(*bytes.fromhex(colour[1:]))}
                traces.append(unnamed | fill | {"x": x + x[::-1], "y": outline, "mode": "none", "hoverinfo": "skip"})
        traces.append(line | {"line": {"color": colour, "width": 2.5 if len(names) <= _MOST_BANDS else 1.6}})
        if series.published is not None:
            diamond = {"symbol": "diamond-open", "size": 10, "color": colour, "line": {"width": 1.5}}
            look = {"mode": "markers", "marker": diamond, "hovertemplate": "published %{y:.3f}"}
            traces.append(unnamed | look | {"y": series.published.tolist()})

    places = sorted({x for series in panel.series for x in series.x})
    layout: Plot = {"xaxis": _axis(chart.x_title), "yaxis": _axis(chart.y_title, range=_range([panel]))}
    if chart.kind == "lines":
        layout["hovermode"] = "x unified"
    if isinstance(places[0], str):
        layout["xaxis"]["type"] = "category"
    if chart.x_in_percent:
        layout["xaxis"] |= {"tickvals": places, "tickformat": ".3~%"}
    if chart.has_published:
        diamond = {"symbol": "diamond-open", "size": 9, "color": NEUTRAL}
        traces.append({"x": places[:1], "y": [None], "name": "Published", "mode": "markers", "marker": diamond})
    if panel.baseline is not None:
        name = chart.baseline_title + f" ({panel.baseline:.2f})" * (panel.baseline not in (0, 0.5))
        level = {"x": places, "y": [panel.baseline] * len(places), "name": name, "line": _DOTTED, "hoverinfo": "skip"}
        traces.append(level | {"mode": "lines" if len(places) > 1 else "markers"})
    if mark is not None:
        layout["shapes"] = [_rule(mark, {"color": NEUTRAL, "width": 1})]
    return traces, layout


def _rule(x: float, line: Plot) -> Plot:
    return {"type": "line", "x0": x, "x1": x, "y0": 0, "y1": 1, "yref": "paper", "layer": "below", "line": line}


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

    low, high = _range([al.export.Panel("", panel.series)]) or (start, start + 1)
    low, high = min(low, start), max(high, start)
    room = 0.2 * (high - low)
    names = ["<br>".join(map(text.plotly, textwrap.wrap(name, 24, max_lines=2, placeholder="…"))) for name in series.x]
    side = {
        "tickvals": list(range(len(names))),
        "ticktext": names,
        "range": [len(names) - 0.5, -0.5],
        "showgrid": False,
    }
    along = _axis(chart.y_title, range=[low - room * (low < start), max(high + room, chart.top or high)], showgrid=True)
    layout = {"xaxis": along, "yaxis": _axis("", **side), "barmode": "overlay", "shapes": [_rule(start, _DOTTED)]}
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

    def axis(title: str, names: Any, marks: list[str]) -> Plot:
        short = [text.plotly(name if len(name) <= 16 else f"{name[:15]}…") for name in names]
        ticks = {"tickvals": marks, "ticktext": short} if len(names) <= 30 else {"showticklabels": False}
        return _axis(title, type="category", showgrid=False, **ticks)

    side = axis(chart.y_title, chart.rows, rows) | {"autorange": "reversed"}
    return [cells], {"xaxis": axis(chart.x_title, chart.columns, columns), "yaxis": side}
