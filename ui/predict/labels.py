"""The predicted labels on the Predict page."""

from collections.abc import Mapping
from typing import Any

import pandas as pd
import streamlit as st

import assortlab as al

from ..widgets import downloads
from .request import Request

_MOST_CELLS_AT_ONCE = 100_000
"""A larger table is sent to the browser as it is scrolled."""


def share_column(label: str, about: str) -> Any:
    return st.column_config.ProgressColumn(label, format="%.2f", min_value=0, max_value=1, width=120, help=about)


_COLUMNS = {
    "node": "Node",
    "predicted": "Predicted",
    "hidden": "Hidden label",
    "confidence": share_column(
        "Confidence",
        "The probability that the classifier gives its answer. The accuracy to expect is the better guide.",
    ),
    "reached": st.column_config.CheckboxColumn(
        "Reached", help="Whether a path of edges leads to a known node. Without one, the label is little but a guess."
    ),
}


def show_table(table: pd.DataFrame, columns: Mapping[str, Any], *, rows: int = 10) -> None:
    height, lazy = 28 * min(len(table), rows) + 38, table.size > _MOST_CELLS_AT_ONCE
    st.dataframe(
        table, hide_index=True, height=height, row_height=28, column_config=columns, placeholder="–", lazy=lazy
    )


def show(request: Request) -> None:
    st.subheader("Predicted labels", anchor=False)
    result, table = request.classified()
    shown = table.copy(deep=False)
    if request.known is not None:
        shown.insert(2, "hidden", request.whole.label_names[request.whole.index(shown["node"])])
    show_table(shown, dict.fromkeys(table.columns, st.column_config.NumberColumn(format="%.2f")) | _COLUMNS)

    name = f"{request.graph.name}-predictions"
    with st.container(horizontal=True, vertical_alignment="center"):
        downloads.table_button(table, name, "Download the predictions")
        downloads.table(table, name, "download-predictions", label="Other formats")
        downloads.graph(request.graph, request.score, result)
        known = request.ratio and al.export.Expression(f"al.known_ids(graph, {request.ratio}, seed={request.seed})")
        downloads.reproduce(
            "predict", classifier=request.classifier, score=request.score, known=known, seed=request.seed
        )
