"""The charts of the second paper's studies. A classifier has one colour in all of them."""

from typing import Any

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

import assortlab as al

from ..server import text
from . import colours
from . import common as charts

_COLOURS = dict(zip(al.paper2.METHODS, al.distinct_colours(len(al.paper2.METHODS)), strict=True))
_CHANCE = {"type": "line", "xref": "paper", "x0": 0, "x1": 1, "y0": 0.5, "y1": 0.5, "layer": "below"} | {
    "line": {"color": colours.NEUTRAL, "dash": "dot", "width": 1.5}
}
_PUBLISHED = {"mode": "markers", "hovertemplate": "published %{y:.3f}<extra></extra>", "showlegend": False}


def title(classifier: str) -> str:
    return al.get_classifier(classifier).title


def legend(*, published: bool) -> None:
    """One key for the charts below it."""
    marks = [("●", colour, title(name)) for name, colour in _COLOURS.items()]
    marks += [("◇", "inherit", "Published")] * published + [("┈", colours.NEUTRAL, "Chance")]
    items = (f'<span><span style="color:{colour}">{mark}</span> {name}</span>' for mark, colour, name in marks)
    st.html(f'<div style="display:flex;flex-wrap:wrap;gap:0.2rem 1.2rem;font-size:0.875rem">{"".join(items)}</div>')


def _auc_layout(values: pd.Series, x_axis: dict[str, Any], **more: Any) -> dict[str, Any]:
    low = min([0.4, *(values.dropna() - 0.05)])
    y_axis = {"title": {"text": "AUC"}, "range": [low, 1.03], "fixedrange": True, "zeroline": False}
    return {"xaxis": x_axis | {"fixedrange": True}, "yaxis": y_axis, "shapes": [_CHANCE], "showlegend": False} | more


def within(curves: pd.DataFrame, height: int = 300) -> go.Figure:
    """Figure 1 for one graph, with the published values if the table has them."""
    lines = [trace.to_plotly_json() for trace in charts.curves(curves, "auc", by="classifier").data[:-1]]
    if "published" in curves:
        for name, own in curves.groupby("classifier", sort=False):
            marker = {"symbol": "diamond-open", "size": 9, "color": _COLOURS[str(name)], "line": {"width": 1.5}}
            lines.append(_PUBLISHED | {"x": own["ratio"].tolist(), "y": own["published"].tolist(), "marker": marker})
    x_axis = {"title": {"text": "Labelled share"}, "tickvals": curves["ratio"].unique().tolist(), "tickformat": ".0%"}
    return charts.figure(lines, _auc_layout(curves["auc"], x_axis, hovermode="x unified"), height)


def _bars(values: pd.Series) -> dict[str, Any]:
    """Bars that start at chance, so that their length is what was learned."""
    bars = {"type": "bar", "base": 0.5, "y": (values - 0.5).tolist(), "customdata": values.tolist()}
    return bars | {"hovertemplate": "%{customdata:.3f}"}


def _series(results: pd.DataFrame) -> list[tuple[dict[str, Any], pd.DataFrame]]:
    return [
        ({"name": title(str(name)), "y": own["auc"].tolist(), "marker": {"color": _COLOURS[str(name)]}}, own)
        for name, own in results.groupby("classifier", sort=False)
    ]


def months(results: pd.DataFrame) -> go.Figure:
    """Figure 2's upper half."""
    traces = [
        trace | {"x": own["test"].str[-7:].tolist(), "mode": "lines+markers", "hovertemplate": "%{y:.3f}"}
        for trace, own in _series(results)
    ]
    x_axis = {"title": {"text": "Tested month; trained on the one before"}, "type": "date", "tickformat": "%b %Y"}
    return charts.figure(traces, _auc_layout(results["auc"], x_axis, hovermode="x unified"), 320)


def schools(results: pd.DataFrame) -> go.Figure:
    """Figure 2's lower half."""
    traces = []
    for trace, own in _series(results):
        place = {"x": own["test"].tolist(), "offsetgroup": trace["name"]}
        traces.append(trace | place | _bars(own["auc"]))
        ink = "#e4e9f0" if st.context.theme.type == "dark" else "#1b2430"
        marker = {"symbol": "diamond-open", "size": 8, "color": ink, "line": {"width": 1.5}}
        traces.append(_PUBLISHED | place | {"y": own["published"].tolist(), "marker": marker})
    x_axis = {"title": {"text": f"Tested school; trained on {results['train'].iloc[0]}"}, "type": "category"}
    grouped = {"barmode": "group", "scattermode": "group", "bargap": 0.25, "scattergap": 0.25}
    return charts.figure(traces, _auc_layout(results["auc"], x_axis, **grouped), 320)


def side_by_side(table: pd.DataFrame, within_name: str) -> go.Figure:
    """The columns `within` and `across` for each classifier. `admissible` says whether it can move at all."""
    names = [text.plotly(title(name)).replace(", ", "<br>") for name in table["classifier"]]
    series = {"within": (f"Within {within_name}, half labelled", colours.NEUTRAL), "across": ("Across", "#1f7fc4")}
    traces = [
        _bars(table[column])
        | {"x": names, "name": text.plotly(name), "offsetgroup": column, "marker": {"color": colour}}
        | {"textposition": "outside", "cliponaxis": False}
        | {"text": ["" if pd.isna(value) else f"{value:.2f}" for value in table[column]]}
        for column, (name, colour) in series.items()
    ]
    note = {"text": "cannot transfer", "textangle": -90, "showarrow": False, "font": {"color": colours.NEUTRAL}}
    note |= {"y": 0.51, "yanchor": "bottom"}
    refused = [note | {"x": place + 0.2} for place, allowed in enumerate(table["admissible"]) if not allowed]
    layout = _auc_layout(pd.concat([table["within"], table["across"]]), {"type": "category"}, annotations=refused)
    layout["yaxis"]["range"][1] = 1.07
    return charts.figure(traces, layout | {"showlegend": True, "barmode": "group"}, 350)
