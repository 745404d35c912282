"""The steps about edges, with every label in view."""

import numpy as np
import streamlit as st

import assortlab as al

from ..graph_view import Scene, Store, ViewState
from ..server import cache, settings
from ..widgets import graph_picker
from .step import Step, explore, finding, labelled, pick_score, signed, suggest


@cache.cached
def _two_groups(percent: int) -> al.Graph:
    return al.datasets.block_model(sizes=(40, 40), degree=6, homophily=percent / 100, name="two-groups")


def _assortativity(store: Store) -> Scene:
    st.markdown(
        "In many networks like links to like: friends share a taste, and papers cite their own field. "
        "**Assortativity** measures how strongly. It is 1 if every edge stays within a class, 0 if edges ignore the "
        "classes, and below 0 if unlike nodes link."
    )
    name, label = f"{store.prefix}chance", "Chance that an edge stays within a class"
    chance = settings.number(name, label, low=0, high=100, default=90, widget=st.slider, step=5, format="%d%%")
    graph = _two_groups(chance)
    mixing = al.assortativity(graph)
    within, by_chance = np.trace(mixing.edge_mixing), (mixing.edge_mixing.sum() ** 2).sum()
    finding(
        f"{round(within * graph.edge_count)} of this random graph's {graph.edge_count} edges stay within a class. That "
        f"is a share of {within:.3f}, where chance alone would give {by_chance:.3f}.\n\n"
        f"Assortativity = ({within:.3f} − {by_chance:.3f}) / (1 − {by_chance:.3f}) ≈ **{signed(mixing.edge)}**"
    )
    suggest("Slide down to the middle. If one node's colour were hidden, could you still tell it from its neighbours?")
    return labelled(graph)


def _scoring(store: Store) -> Scene:
    graph = graph_picker.open_graph("karate")
    st.markdown(
        f"These are the {graph.node_count} members of a karate club that split in two. Friends who share many friends "
        "tend to be on the same side. A **score** puts a number on that for each edge, without looking at any label. "
        "In its formula, *k* counts the shared neighbours and *d* all the neighbours of one end."
    )
    score = pick_score(store, "jaccard")
    values, same = al.edge_scores(graph, score), graph.labels[graph.source] == graph.labels[graph.target]
    finding(
        f"{al.get_score(score).explanation}\n\nOn average the {same.sum()} edges within a side score "
        f"**{values[same].mean():.2f}**, and the {(~same).sum()} between the sides **{values[~same].mean():.2f}**."
    )
    suggest("Click an edge to see its score worked out. Then click one that joins the two sides.")
    return labelled(graph, score)


def _reweighting(store: Store) -> Scene:
    graph = graph_picker.open_graph("digits")
    st.markdown(
        f"Each of these {graph.node_count:,} nodes is a handwritten digit, linked to those that look most like it. "
        "**Reweighting** multiplies each edge's weight by its score, here Jaccard. If edges between classes score "
        "low, they fade, and assortativity rises although no label was used."
    )
    label = "The power to which the score is raised"
    power = settings.number(f"{store.prefix}power", label, low=0, high=4, default=1, widget=st.slider)
    score = str(al.ScoreSetting("jaccard", power=power))
    before, after = al.assortativity(graph), al.assortativity(al.reweight(graph, score))
    crossing = [1 - np.trace(mixing.edge_mixing) for mixing in (before, after)]
    finding(
        f"Edges between different digits held {crossing[0]:.1%} of the weight, and now hold {crossing[1]:.1%}. "
        f"Assortativity goes from {before.edge:.2f} to **{after.edge:.2f}**."
    )
    suggest("Turn the power down to nothing and then right up. The weights move the nodes: watch the classes part.")
    explore("digits", score=score, colour="true", apart=True)
    return labelled(graph, score)


ASSORTATIVITY = Step(
    name="assortativity",
    tab="Assortativity",
    title="Does like link to like?",
    tell=_assortativity,
    view=ViewState(view="original", colour="true", edges="class"),
)
SCORING = Step(
    name="scoring",
    tab="Scores",
    title="Scoring an edge",
    tell=_scoring,
    view=ViewState(view="original", colour="true", edge=["0", "3"]),
)
REWEIGHTING = Step(
    name="reweighting",
    tab="Reweighting",
    title="Reweighting pulls classes apart",
    tell=_reweighting,
    view=ViewState(colour="true", apart=True),
)
