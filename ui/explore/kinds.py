"""Explore on a graph with kinds: each relation's assortativity, and a remedy if no edge joins two predicted nodes."""

from typing import Any

import streamlit as st

import assortlab as al

from .. import charts
from ..server import settings, text
from ..server.cache import cached
from ..widgets import downloads, graph_picker

_MOST_BARS = 12
_ABOUT = (
    "The assortativity of each type, sign or file of edges: 1 if its ties always stay within a class, 0 by chance, and "
    "below 0 if they join unlike nodes. Auto learns from each separately. Other methods use the sum of those that are "
    "not negative; choose them under How it is read."
)
_COLUMNS: dict[str, Any] = {
    "relation": "Relation",
    "negative": "Negative",
    "ties": st.column_config.NumberColumn("Ties", format="localized"),
    "labelled_ties": st.column_config.NumberColumn("Between labelled nodes", format="localized"),
    "assortativity": st.column_config.NumberColumn("Assortativity", format="%.3f"),
}

_table = cached(al.relation_assortativity)


def show_relations(graph: al.Graph) -> None:
    if not graph.relations:
        return
    table = _table(graph)
    st.subheader("Which ties join like with like?", anchor=False, help=_ABOUT)
    left, right = st.columns([4, 3], gap="medium")
    largest = table.dropna().nlargest(_MOST_BARS, "labelled_ties").sort_index()
    with right:
        st.dataframe(table, hide_index=True, column_config=_COLUMNS, placeholder="–")
        downloads.table(table, "relation-assortativity", about=graph_picker.picked().subject)
    with left:
        if largest.empty:
            st.caption("No relation joins labelled nodes of two classes, so assortativity is undefined for each.")
        else:
            chart = al.export.bars_chart(largest, "relation", "assortativity", title_of_values="Assortativity")
            charts.show(chart, "relations")


def offer_equivalence(graph: al.Graph, score: str) -> None:
    """Where every edge leads to another kind, assortativity is undefined until like kinds are linked."""
    if graph.kinds is None or score.startswith("equivalence") or _links_predicted_nodes(graph):
        return
    kinds = " and ".join(f"“{name}”" for name in sorted(set(graph.kinds.node_names[graph.predictable])))
    note = (
        f"No edge joins two nodes of the kind {kinds}, so assortativity is undefined. Link those with like neighbours."
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        st.info(text.markdown(note), icon=":material/lightbulb:")
        st.button(
            "Use structural equivalence", "use_equivalence", on_click=settings.write, args=("score", "equivalence")
        )


def _links_predicted_nodes(graph: al.Graph) -> bool:
    predictable = graph.predictable
    return bool((predictable[graph.source] & predictable[graph.target]).any())
