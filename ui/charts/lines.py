"""Lines and points."""

import textwrap

import numpy as np
import streamlit as st

import assortlab as al

from ..server import text
from .colours import NEUTRAL, series_colours
from .plots import DOTTED, MOST_BANDS, Plot, axis, band, draw, value_range, vertical_line

_SYMBOLS = {
    "square": "■",
    "circle": "●",
    "diamond": "◆",
    "star": "★",
    "x": "✖",
    "triangle-up": "▲",
    "triangle-down": "▼",
    "pentagon": "⬟",
    "cross": "✚",
}
"""Plotly's name for each, and the character that stands for it in a shared legend."""
_HEIGHT, _PANEL_HEIGHT = 380, 210
_GRID = """<style>
[class*="st-key-panels-"] { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(19rem, 100%), 1fr)); }
[class*="st-key-panels-"] > * { min-width: 0; }
</style>"""


def show(chart: al.export.Chart, key: str, height: int | None, mark: float | None) -> None:
    """Several panels are charts of their own under one legend, so that they wrap to the width of any screen."""
    if len(chart.panels) == 1:
        draw(*_panel(chart, chart.panels[0], mark), height or _HEIGHT, key)
        return
    st.html(_shared_legend(chart))
    st.html(_GRID)
    with st.container(key=f"panels-{key}", gap="small"):
        for number, panel in enumerate(chart.panels):
            traces, layout = _panel(chart, panel, mark)
            title = {"text": "<br>".join(map(text.plotly, textwrap.wrap(panel.title, 48))), "font": {"size": 13}}
            layout |= {"title": title, "showlegend": False, "margin": {"l": 0, "r": 0, "t": 36, "b": 10}}
            draw(traces, layout, height or _PANEL_HEIGHT, f"{key}-{number}")


def _markers(chart: al.export.Chart) -> dict[str, Plot]:
    colours, symbols = series_colours(chart.by, list(chart.legend)), list(_SYMBOLS)
    return {
        name: {"color": colours[name], "symbol": symbols[number % len(symbols)], "size": 7}
        for number, name in enumerate(chart.legend)
    }


def _shared_legend(chart: al.export.Chart) -> str:
    entries = [(_SYMBOLS[look["symbol"]], look["color"], chart.legend[name]) for name, look in _markers(chart).items()]
    if chart.has_published:
        entries.append(("◇", "inherit", "Published"))
    if chart.panels[0].baseline is not None:
        entries.append(("┈", NEUTRAL, chart.baseline_title))
    items = "".join(
        f'<span><span aria-hidden="true" style="color:{colour}">{symbol}</span> {text.html(title)}</span>'
        for symbol, colour, title in entries
    )
    return f'<div style="display:flex;flex-wrap:wrap;gap:0.2rem 1.2rem;font-size:0.875rem">{items}</div>'


def _panel(chart: al.export.Chart, panel: al.export.Panel, mark: float | None) -> tuple[list[Plot], Plot]:
    markers, traces = _markers(chart), list[Plot]()
    for series in panel.series:
        marker = markers[series.name]
        traces += [_points(series, marker)] if chart.kind == "points" else _line(series, marker, len(markers))
    places = list(dict.fromkeys(x for series in panel.series for x in series.x))
    limits = value_range(chart.panels if chart.shared_scale else [panel])
    layout: Plot = {"xaxis": axis(chart.x_title), "yaxis": axis(chart.y_title, range=limits)}
    if chart.kind == "lines":
        layout["hovermode"] = "x unified"
    if isinstance(places[0], str):
        layout["xaxis"]["type"] = "category"
    if chart.x_in_percent:
        layout["xaxis"] |= {"tickvals": places, "tickformat": ".3~%"}
    if mark is not None:
        layout["shapes"] = [vertical_line(mark, {"color": NEUTRAL, "width": 1})]
    return [*traces, *_reference_traces(chart, panel, places)], layout


def _trace(series: al.export.Series) -> Plot:
    return {"x": list(series.x), "y": series.y.tolist(), "name": text.plotly(series.title), "legendgroup": series.name}


def _points(series: al.export.Series, marker: Plot) -> Plot:
    notes = {"text": list(map(text.plotly, series.notes)), "hovertemplate": "%{text}<br>%{x:.3f}, %{y:.3f}"}
    return _trace(series) | notes | {"mode": "markers", "marker": marker | {"size": 8, "opacity": 0.75}}


def _line(series: al.export.Series, marker: Plot, line_count: int) -> list[Plot]:
    """The line, with its band and its published values."""
    colour, is_crowded, unnamed = marker["color"], line_count > MOST_BANDS, _trace(series) | {"showlegend": False}
    line = _trace(series) | {"mode": "lines+markers", "marker": marker, "hovertemplate": "%{y:.3f}"}
    line["line"] = {"color": colour, "width": 1.6 if is_crowded else 2.5}
    traces = [line]
    if series.spread is not None and np.isfinite(series.spread).any():
        spread = np.nan_to_num(series.spread).tolist()
        line |= {"customdata": spread, "hovertemplate": "%{y:.3f} ± %{customdata:.3f}"}
        if len(series.x) == 1:
            line["error_y"] = {"array": spread, "color": colour, "thickness": 1}
        elif not is_crowded:
            low, high = band(series)
            outline = {"x": [*series.x, *series.x[::-1]], "y": [*high.tolist(), *low[::-1].tolist()]}
            fill = {"fill": "toself", "fillcolor": "rgba({},{},{},0.16)".format(*bytes.fromhex(colour[1:]))}
            traces.insert(0, unnamed | outline | fill | {"mode": "none", "hoverinfo": "skip"})
    if series.published is not None:
        diamond = {"symbol": "diamond-open", "size": 10, "color": colour, "line": {"width": 1.5}}
        look = {"mode": "markers", "marker": diamond, "hovertemplate": "published %{y:.3f}"}
        traces.append(unnamed | look | {"y": series.published.tolist()})
    return traces


def _reference_traces(chart: al.export.Chart, panel: al.export.Panel, places: list[object]) -> list[Plot]:
    """The legend's entry for the published values, and the dotted line of the baseline."""
    traces: list[Plot] = []
    if chart.has_published:
        diamond = {"symbol": "diamond-open", "size": 9, "color": NEUTRAL}
        traces.append({"x": places[:1], "y": [None], "name": "Published", "mode": "markers", "marker": diamond})
    if panel.baseline is not None:
        name = chart.baseline_title + ("" if panel.baseline in (0, 0.5) else f" ({panel.baseline:.2f})")
        level = {"x": places, "y": [panel.baseline] * len(places), "name": name, "line": DOTTED, "hoverinfo": "skip"}
        traces.append(level | {"mode": "lines" if len(places) > 1 else "markers", "marker": {"color": NEUTRAL}})
    return traces
