"""Homophily and monophily for each class, and whether a two-step method would suit the graph."""

import streamlit as st

import assortlab as al

from ..server import jobs, settings
from ..server.cache import cached

_CLEAR_LEAD = 0.02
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


@cached
def _advice(graph: al.Graph, progress: al.Progress) -> tuple[str, bool]:
    """A sentence, and whether it speaks for the two-step methods."""
    friends, further = al.paper2.agreement(graph)
    if friends is None or further is None or (graph.class_sizes > 0).sum() < 2:
        return "", False
    facts = f"Friends share a class {friends:.0%} of the time, and friends of friends {further:.0%}."
    if further > friends:
        return f"{facts} Two-step methods suit such a graph: the vote of friends of friends, and LINK.", True
    # With monophily, the many friends of friends can tell more than the few friends, though each tells less.
    both = ["vote1", "vote2"]
    splits = al.evaluate(graph, scores="none", classifiers=both, ratios=0.5, runs=8, per_split=True, progress=progress)
    votes = splits.pivot(index="split", columns="classifier", values="auc")
    if (votes["vote2"] > votes["vote1"] + _CLEAR_LEAD).all():
        one, two = votes.mean()
        lead = f"Yet together they tell more: with half the labels their vote has AUC {two:.2f}, against {one:.2f}."
        return f"{facts} {lead} Try that vote, or LINK.", True
    return facts, False


def show(graph: al.Graph, *, offer: bool = True) -> None:
    """With `offer`, the advice comes with buttons that change the page's classifier."""
    if not graph.labelled_count:
        st.caption("Homophily needs labelled nodes.")
        return
    st.dataframe(_table(graph), hide_index=True, column_config=_COLUMNS, placeholder="undefined")
    with jobs.job("Comparing one step with two") as progress:
        advice, two_steps = _advice(graph, progress)
    if not two_steps:
        st.caption(advice)
        return
    st.info(advice, icon=":material/lightbulb:")
    if offer:
        with st.container(horizontal=True):
            for name, label in {"vote2": "Use the two-step vote", "link": "Use LINK"}.items():
                st.button(label, key=f"use-{name}", on_click=settings.write, args=("classifier", name))
