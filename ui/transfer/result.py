"""One transfer in words: how well it went, which features carried it, and its predictions."""

from typing import Any

import pandas as pd
import streamlit as st

import assortlab as al

from .. import charts
from ..server import text
from ..widgets import downloads

_TASKS = {
    "across-network": ":blue-badge[across-network] Nodes are not matched, so who a neighbour is cannot carry over.",
    "across-layer": ":orange-badge[across-layer]",
}
_FATES = {"weak": "gray", "holds": "green", "fades": "orange", "reverses": "red"}
_FEATURES_SHOWN = 5
_ROWS_SHOWN = 10_000


def headline(result: al.across.Transfer, source: str, test: al.Graph, about: str) -> None:
    opening = f"Trained on {source}, {al.export.classifier_title(result.classifier).partition(',')[0]} labels"
    if result.accuracy is None:
        labelled = len(result.predictions)
        count = f"all {labelled:,}" if labelled == test.node_count else f"{labelled:,} of the {test.node_count:,}"
        sentence = f"{opening} {count} nodes of {test.name}."
    else:
        sentence = f"{opening} {result.accuracy:.1%} of {test.name} correctly. {result.verdict}"
    st.subheader(text.markdown(sentence), anchor=False)
    st.markdown(" ".join([_TASKS[result.task], *map(text.markdown, result.notes)]))
    if result.estimate:
        st.markdown(text.markdown(result.estimate))
    st.caption(text.markdown(f"From {about}."))
    if result.accuracy is None or result.majority is None:
        return
    ranking = "How well a class's members are ranked above other nodes. 0.5 is chance and 1 is perfect."
    metrics = (
        ("Accuracy", f"{result.accuracy:.1%}", f"How many of the {result.tested:,} labelled test nodes it gets right."),
        ("Always the largest class", f"{result.majority:.1%}", "The accuracy of naming the largest training class."),
        ("AUC", "undefined" if result.auc is None else f"{result.auc:.3f}", ranking),
        ("Macro F1", f"{result.macro_f1:.3f}", "Precision and recall, with all classes counting alike."),
    )
    columns = st.container(key="numbers").columns(len(metrics))
    for column, (label, value, meaning) in zip(columns, metrics, strict=True):
        column.metric(label, value, help=meaning, border=True)


def features(result: al.across.Transfer, about: str) -> None:
    how = (
        "Features are ranked by their share in the fit. Each is then judged alone, by the AUC "
        "with which it tells its class from the rest. A node's neighbourhood is the node with its neighbours."
    )
    st.markdown("**What carries the prediction**", help=how)
    if result.features is None:
        st.write("LINK uses no features of shape. It learns which particular neighbours go with which class.")
        return
    if result.features.empty:
        st.write("No feature tells the nodes apart, so every node gets the class shares of the training graphs.")
    for row in result.features.head(_FEATURES_SHOWN).to_dict("records"):
        meaning, name = text.markdown(row["meaning"][:1].upper() + row["meaning"][1:]), text.markdown(row["class"])
        tested = "" if pd.isna(row["test_auc"]) else f", {row['test_auc']:.2f} in the test graph"
        fate = row["fate"] and f":{_FATES[row['fate']]}-badge[{row['fate']}]"
        with st.container(gap=None):
            st.markdown(f"{meaning}: {row['direction']} for **{name}** {fate}")
            st.caption(f"{text.markdown(row['feature'])} · AUC alone {row['train_auc']:.2f} in training{tested}")
    downloads.table(result.features, "features", about=about, label="Leading features")


def left_out(table: pd.DataFrame, about: str) -> None:
    st.markdown("**Each training graph, labelled from the others**")
    shares = {"accuracy": "Accuracy", "majority": "Always the largest class", "auc": "AUC", "macro_f1": "Macro F1"}
    columns = {name: st.column_config.NumberColumn(title, format="%.3f") for name, title in shares.items()}
    titles: dict[str, Any] = {"graph": "Left out", "tested": "Labelled nodes", **columns}
    st.dataframe(table, hide_index=True, column_config=titles, placeholder="", width="content")
    downloads.table(table, "left-out", about=about, label="Left-out graphs")


def predictions(result: al.across.Transfer, about: str) -> None:
    table = result.predictions
    left, right = st.columns([3, 2], gap="large")
    with left:
        shares = {"confidence": "Confidence"} | {name: f"P({name[2:]})" for name in table.filter(regex="^p_").columns}
        columns: dict[str, Any] = {"node": "Node", "predicted": "Predicted", "label": "True class"}
        columns |= {name: st.column_config.NumberColumn(title, format="%.2f") for name, title in shares.items()}
        surest = table.nlargest(_ROWS_SHOWN, "confidence")
        st.dataframe(surest, hide_index=True, column_config=columns, placeholder="", height=360)
        if len(table) > _ROWS_SHOWN:
            st.caption(f"The surest {_ROWS_SHOWN:,} of {len(table):,} nodes. The download has them all.")
        downloads.table(table, "predictions", about=about, label="Other formats")
    with right:
        if result.tested:
            st.markdown("**True class against predicted class**")
            confusion = al.export.heat_map_chart(pd.crosstab(table["label"], table["predicted"]), label="Nodes")
            charts.show(confusion, "confusion", height=320)
            downloads.chart(confusion, "confusion", about=about)
        else:
            st.markdown("**Nodes in each predicted class**")
            st.dataframe(table["predicted"].value_counts().rename("Nodes").rename_axis("Class"))
