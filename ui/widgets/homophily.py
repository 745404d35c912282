"""Homophily and monophily for each class, and whether a two-step method would suit the graph."""

import streamlit as st

import assortlab as al

from ..server import jobs, settings
from ..server.cache import cached

_COLUMNS = {
    "class": st.column_config.TextColumn("Class"),
    "nodes": st.column_config.NumberColumn("Nodes", format="localized"),
    "share": st.column_config.NumberColumn("Share", format="%.2f", help="The class's share of the labelled nodes."),
    "homophily": st.column_config.NumberColumn(
        "Homophily",
        format="%.2f",
        help="The share of its members' neighbours that are of their own class. Above Share, like links to like.",
    ),
    "monophily": st.column_config.NumberColumn(
        "Monophily",
        format="%.3f",
        help="How much more its members differ in that share than chance would make them. Above 0, some strongly "
        "prefer one class, so their friends resemble each other.",
    ),
}

_table = cached(al.homophily)
_advice = cached(al.paper2.two_step_advice)


def show(graph: al.Graph, *, offer: bool = True) -> None:
    """With `offer`, the advice comes with buttons that change the page's classifier."""
    if not graph.labelled_count:
        st.caption("Homophily needs labelled nodes.")
        return
    st.dataframe(_table(graph), hide_index=True, column_config=_COLUMNS, placeholder="–")
    with jobs.job("Comparing one step with two") as progress:
        advice, two_steps = _advice(graph, progress=progress)
    if not two_steps:
        st.caption(advice)
        return
    st.info(advice, icon=":material/lightbulb:")
    if offer:
        with st.container(horizontal=True):
            for name, label in {"vote2": "Use the two-step vote", "link": "Use LINK"}.items():
                st.button(label, key=f"use-{name}", on_click=settings.write, args=("classifier", name))
