"""The charts that several pages draw."""

import time
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import streamlit as st

import assortlab as al

from ..server import text
from . import colours

METRICS = {"accuracy": "Accuracy", "auc": "AUC", "macro_f1": "Macro F1", "error_reduction": "Error reduction"}
# From transparent, so that one scale suits both themes.
_SHADES = [[0, "rgba(31,127,196,0.04)"], [1, "rgba(31,127,196,0.85)"]]
_MOST_LABELLED_CELLS = 12
_HEAD_START_SECONDS = 0.7


def figure(traces: list[dict[str, Any]], layout: dict[str, Any], height: int) -> go.Figure:
    """From plain dicts and unchecked, because Plotly's checks take longer than the results they show."""
    frame = {
        "height": height,
        "margin": {"l": 0, "r": 0, "t": 10, "b": 10},
        "legend": {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom"},
    }
    return go.Figure([{"type": "scatter"} | trace for trace in traces], frame | layout, _validate=False)


def let_the_rest_draw() -> None:
    """Pause before a browser's first chart, since it draws nothing else for two seconds while it starts Plotly."""
    if st.context.url and not st.session_state.get("_has_plotly"):
        st.session_state["_has_plotly"] = True
        time.sleep(_HEAD_START_SECONDS)


def show(chart: go.Figure, key: str | None = None, **details: Any) -> Any:
    st.session_state["_has_plotly"] = True
    return st.plotly_chart(chart, key=key, config={"displayModeBar": False}, **details)


def _see_through(colour: str) -> str:
    return "rgba({},{},{},0.16)".format(*bytes.fromhex(colour[1:]))


def _series(summary: pd.DataFrame, by: str) -> dict[str, tuple[str, str]]:
    """The title and colour of each line."""
    names = list(summary[by].unique())
    if by == "score":
        titles = ["Original" if name == "none" else al.ScoreSetting.parse(name).title for name in names]
        return dict(zip(names, zip(titles, map(colours.score_colour, names), strict=True), strict=True))
    titles = [al.get_classifier(name).title if by == "classifier" else name for name in names]
    return dict(zip(names, zip(titles, al.distinct_colours(len(names)), strict=True), strict=True))


def curves(
    summary: pd.DataFrame, metric: str = "accuracy", *, by: str = "score", mark: float | None = None, height: int = 380
) -> go.Figure:
    """A metric of `evaluate` against the labelled share, with a band of one standard deviation over the splits."""
    traces: list[dict[str, Any]] = []
    for name, (title, colour) in _series(summary, by).items():
        own = summary[summary[by] == name].sort_values("ratio")
        x, y = own["ratio"].tolist(), own[metric].to_numpy()
        spread = np.nan_to_num(own[f"{metric}_sd"].to_numpy()) if f"{metric}_sd" in own else 0 * y
        outline = [*np.minimum(y + spread, 1).tolist(), *(y - spread)[::-1].tolist()]
        band = {"x": x + x[::-1], "y": outline, "fill": "toself", "fillcolor": _see_through(colour), "mode": "none"}
        traces.append(band | {"legendgroup": name, "showlegend": False, "hoverinfo": "skip"})
        line = {"x": x, "y": y.tolist(), "name": text.plotly(title), "legendgroup": name, "mode": "lines+markers"}
        line |= {"line": {"color": colour, "width": 2.5}, "customdata": spread.tolist()}
        line |= {"marker": {"size": 7, "symbol": "square" if name == "none" else "circle"}}
        traces.append(line | {"hovertemplate": "%{y:.3f} ± %{customdata:.3f}"})

    ratios = sorted(summary["ratio"].unique().tolist())
    guess = {"accuracy": float(summary["majority"].mean()), "auc": 0.5, "error_reduction": 0.0}.get(metric)
    layout: dict[str, Any] = {
        "xaxis": {"title": {"text": "Labelled share"}, "tickvals": ratios, "tickformat": ".3~%", "fixedrange": True},
        "yaxis": {"title": {"text": METRICS[metric]}, "zeroline": False, "fixedrange": True},
        "hovermode": "x unified",
    }
    if guess is not None:
        baseline = {"x": ratios, "y": [guess] * len(ratios), "name": f"Always the largest class ({guess:.2f})"}
        baseline |= {"mode": "lines" if len(ratios) > 1 else "markers", "hoverinfo": "skip"}
        traces.append(baseline | {"line": {"color": colours.NEUTRAL, "dash": "dot", "width": 1.5}})
        layout["yaxis"] |= _leaving_out(guess, [value for trace in traces[:-1] for value in trace["y"]])
    if mark is not None:
        rule = {"type": "line", "x0": mark, "x1": mark, "y0": 0, "y1": 1, "yref": "paper", "layer": "below"}
        layout["shapes"] = [rule | {"line": {"color": colours.NEUTRAL, "width": 1}, "opacity": 0.5}]
    return figure(traces, layout, height)


def _leaving_out(baseline: float, values: list[float]) -> dict[str, Any]:
    """A baseline far below would squeeze the curves into one line, so it is then left to the legend."""
    defined = [value for value in values if not np.isnan(value)]
    low, high = min(defined, default=0), max(defined, default=1)
    margin = max(0.06 * (high - low), 0.002)
    return {"range": [low - margin, high + margin]} if low - baseline > max(2.5 * (high - low), 0.1) else {}


def heat_map(matrix: pd.DataFrame, *, top: float | None = None, height: int | None = None) -> go.Figure:
    """Counts or shares, with rows from the top down. The axes take their titles from the index and the columns."""
    counts = all(pd.api.types.is_integer_dtype(dtype) for dtype in matrix.dtypes)
    values, number = matrix.to_numpy(), "{:,}" if counts else "{:.2f}"
    rows, columns = ([text.plotly(name) for name in names] for names in (matrix.index, matrix.columns))
    cells: dict[str, Any] = {"type": "heatmap", "z": values.tolist(), "colorscale": _SHADES, "showscale": False}
    cells |= {"zmin": 0, "zmax": top or float(values.max(initial=0)) or 1, "xgap": 1, "ygap": 1}
    cells |= {
        "x": columns,
        "y": rows,
        "hovertemplate": f"%{{y}} – %{{x}}: %{{z:{',' if counts else '.3f'}}}<extra></extra>",
    }
    if len(matrix) <= _MOST_LABELLED_CELLS:
        labels = [[number.format(value).removeprefix("0") if value >= 0.005 else "" for value in row] for row in values]
        ink = "#e4e9f0" if st.context.theme.type == "dark" else "#1b2430"
        cells |= {"text": labels, "texttemplate": "%{text}", "textfont": {"size": 11, "color": ink}}

    def axis(names: pd.Index, marks: list[str]) -> dict[str, Any]:
        short = [text.plotly(name if len(name) <= 16 else f"{name[:15]}…") for name in map(str, names)]
        ticks = {"tickvals": marks, "ticktext": short} if len(names) <= 30 else {"showticklabels": False}
        title = {"text": text.plotly(names.name or "").capitalize()}
        return ticks | {"type": "category", "title": title, "fixedrange": True, "showgrid": False}

    axes = {"xaxis": axis(matrix.columns, columns), "yaxis": axis(matrix.index, rows) | {"autorange": "reversed"}}
    return figure([cells], axes, height or min(150 + 26 * len(matrix), 460))
