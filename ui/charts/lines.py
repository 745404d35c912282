"""Lines and points, as SVG. A browser takes a second to start Plotly, and Explore's first screen has such a chart."""

from pathlib import Path
from typing import Any

import numpy as np
import streamlit as st

import assortlab as al

from .colours import NEUTRAL, series_colours

_MOST_BANDS = 3
_HEIGHT, _PANEL_HEIGHT = 350, 190

_SCRIPT, _STYLE = (Path(__file__).with_suffix(suffix).read_text("utf-8") for suffix in (".js", ".css"))
_drawing = st.components.v2.component("lines", js=_SCRIPT, css=_STYLE, isolate_styles=False)


def show(chart: al.export.Chart, key: str, height: int | None, mark: float | None) -> None:
    """Several panels wrap to the width of the screen, under one legend."""
    colours, is_single = series_colours(chart.by, list(chart.legend)), len(chart.panels) == 1
    legend = [
        {"name": name, "title": title, "colour": colours[name], "symbol": number}
        for number, (name, title) in enumerate(chart.legend.items())
    ]
    baseline = _number(chart.panels[0].baseline)
    level = f" ({baseline:.2f})" if is_single and baseline not in (None, 0, 0.5) else ""
    description = {
        "joined": chart.kind == "lines",
        "crowded": len(legend) > _MOST_BANDS,
        "legend": legend,
        "published": chart.has_published,
        "baseline": None if baseline is None else chart.baseline_title + level,
        "neutral": NEUTRAL,
        "xTitle": chart.x_title,
        "yTitle": chart.y_title,
        "mark": mark,
        "height": height or (_HEIGHT if is_single else _PANEL_HEIGHT),
        "panels": [_panel(chart, panel) for panel in chart.panels],
    }
    _drawing(key=key, data=description)


def _panel(chart: al.export.Chart, panel: al.export.Panel) -> dict[str, Any]:
    places = list(dict.fromkeys(x for series in panel.series for x in series.x))
    named = {name: number for number, name in enumerate(places) if isinstance(name, str)}
    ticks = [(x, al.percent(x)) for x in sorted(places)] if chart.x_in_percent else [(x, n) for n, x in named.items()]

    def points(series: al.export.Series) -> list[dict[str, Any]]:
        columns: dict[str, Any] = {
            "x": [named.get(x, x) for x in series.x],
            "y": series.y,
            "published": series.published,
        }
        if series.spread is not None:
            columns |= dict(zip(("spread", "low", "high"), (series.spread, *_band(series)), strict=True))
        found: list[dict[str, Any]] = [{"note": note} for note in series.notes] or [{} for _ in series.x]
        for name, values in columns.items():
            for point, value in zip(found, () if values is None else values, strict=False):
                point[name] = _number(value)
        return [point for point in found if point["x"] is not None]

    return {
        "title": panel.title,
        "range": value_range(list(chart.panels) if chart.shared_scale else [panel]) or [0, 1],
        "ticks": ticks,
        "baseline": _number(panel.baseline),
        "series": [{"name": series.name, "points": points(series)} for series in panel.series],
    }


def _number(value: float | None) -> float | None:
    """JSON has no NaN."""
    return float(value) if value is not None and np.isfinite(value) else None


def _band(series: al.export.Series) -> tuple[Any, Any]:
    """One standard deviation either way, but no share passes 1."""
    spread = 0 if series.spread is None else np.nan_to_num(series.spread)
    return series.y - spread, np.minimum(series.y + spread, np.maximum(series.y, 1))


def value_range(panels: list[al.export.Panel]) -> list[float] | None:
    """Of the values and their bands. A baseline far below would squeeze the curves into one line, so it is left out."""
    parts: list[Any] = []
    for series in (series for panel in panels for series in panel.series):
        parts += _band(series) if len(panels[0].series) <= _MOST_BANDS else [series.y]
        parts += [] if series.published is None else [series.published]
    values = np.concatenate(parts)
    if not (values := values[np.isfinite(values)]).size:
        return None
    low, high, baseline = values.min(), values.max(), panels[0].baseline
    if baseline is not None and low - baseline <= max(2.5 * (high - low), 0.1):
        low, high = min(low, baseline), max(high, baseline)
    margin = max(0.06 * (high - low), 0.002)
    return [float(low - margin), float(high + margin)]
