"""The predicted labels, as a table and on the graph."""

from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

import assortlab as al

from .. import graph_view
from ..widgets import downloads
from . import labelling, tables
from .request import Request

_COLUMNS = {
    "node": "Node",
    "predicted": "Predicted",
    "hidden": "Hidden label",
    "confidence": tables.share_column(
        "Confidence",
        "The probability that the classifier gives its answer. The accuracy at the top is the better guide.",
    ),
    "reached": st.column_config.CheckboxColumn(
        "Reached", help="Whether a path of edges leads to a known node. Without one, the edges say nothing about it."
    ),
    "unfamiliar": st.column_config.CheckboxColumn(
        "Unfamiliar",
        help="The node resembles no labelled one, and may be of none of these classes, whatever its confidence.",
    ),
}


def table(request: Request, result: al.trust.Assessment) -> None:
    about = "Select a row to see the node on the graph, and to set its label. The downloads have every probability."
    st.subheader("Predicted labels", anchor=False, help=about)
    predictions, shown, whole = result.predictions, result.predictions.copy(deep=False), request.picked.graph
    if request.ratio and "hidden" not in shown:
        shown.insert(list(shown).index("predicted") + 1, "hidden", whole.label_names[result.classification.to_predict])
    unneeded = [f"p_{name}" for name in whole.classes]
    unneeded += [name for name, usual in (("reached", True), ("unfamiliar", False)) if shown[name].eq(usual).all()]
    key = f"predictions-{result.graph.digest[:12]}"
    selecting: dict[str, Any] = {"on_select": partial(_select, shown, key), "selection_mode": "single-row"}
    columns = _COLUMNS | dict.fromkeys(unneeded)
    tables.show(shown, columns, key=key, **({} if tables.is_large(shown) else selecting))
    if request.abstain is not None:
        st.caption(
            f"{predictions['predicted'].isna().sum():,} are left unassigned. The accuracy is that with all assigned."
        )
    about = request.about(result)
    with st.container(horizontal=True, vertical_alignment="center"):
        downloads.table_button(predictions, "predictions", "Download for Excel", about=about)
        downloads.table(predictions, "predictions", about=about, label="Other formats")
        downloads.graph(result.graph, result.score, result.classification, about=about)
        downloads.reproduce("predict", about=about, **request.arguments)


def _select(shown: pd.DataFrame, key: str) -> None:
    rows = st.session_state[key].selection.rows
    graph_view.select(shown["node"].iloc[rows[0]] if rows else None)


def picture(request: Request, result: al.trust.Assessment) -> None:
    about = "Coloured by prediction, with the known nodes ringed. Click a node to see why, and to set its label."
    st.subheader("On the graph", anchor=False, help=about)
    classification = result.classification
    graph_view.show(
        request.picked.graph,
        score=result.score,
        classifier=result.classifier,
        known=classification.known,
        seed=result.seed,
        result=classification,
        doubtful=classification.unfamiliar,
        controls=graph_view.PREDICTION_CONTROLS,
        below=None if request.ratio else partial(labelling.one_node, request.picked),
        height=420,
        about=request.about(result),
    )
