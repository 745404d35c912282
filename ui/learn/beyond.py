"""The steps in which a vote of neighbours is the wrong tool."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

import assortlab as al

from ..graph_view import Scene, Store, ViewState, classified
from ..server import cache, jobs, settings, shell
from ..widgets import graph_picker
from .step import (
    RUNS,
    VOTE,
    Step,
    accuracies,
    crosses,
    explore,
    finding,
    largest_class,
    signed,
    split_scene,
    suggest,
    typical_split,
)

RATIO = 0.2
_VOTERS = {
    "vote1": "Neighbours",
    "vote2": "Neighbours of neighbours",
    "link": "A model of which partners go with which type",
}
_TASKS = {"within": "Some of its own labels", "across": "The other side of the brain"}


def _unlike(store: Store) -> Scene:
    graph = graph_picker.open_graph("fly-left")
    mixing = signed(al.assortativity(graph).edge)
    st.markdown(
        f"These {graph.node_count} neurons are from the brain of a fly larva, and the class is the cell type. Signals "
        f"pass from one type to another, so assortativity is {mixing}, and a vote of neighbours misleads. But cells "
        "of one type link to the same partners, and that can be used instead."
    )
    classifier = settings.choice(f"{store.prefix}voters", "Who decides", _VOTERS, widget=st.radio)
    name, share = largest_class(graph)
    by_split = accuracies(graph, ["none"], list(_VOTERS), RATIO)
    split = typical_split(by_split)
    scene = split_scene(graph, "none", classifier, RATIO, split)
    finding(
        f"With {RATIO:.0%} of the labels, accuracy over {RUNS} draws is "
        f"**{by_split['none', classifier].mean():.2f}**. Calling every neuron a {name} gives {share:.2f}.\n\n"
        f"The picture is a typical draw: **{crosses(scene)} crosses** among {(~scene.known).sum()} hidden labels."
    )
    suggest("Go down the list, and watch the crosses. Which choices beat giving every neuron the same type?")
    explore("fly-left", score="none", classifier=classifier, ratio=RATIO, split=split + 1)
    return scene


def _rewiring(store: Store) -> Scene:
    graph = graph_picker.open_graph("fly-left")
    st.markdown(
        "No score can rescue that vote by weighing the edges anew, since the edges that it needs are not there. But "
        "neurons with the same partners are alike. So **add** an edge from each neuron to the ten whose partners are "
        "most like its own. The second paper's *friends of friends* become the first paper's *neighbours*."
    )
    about = "The share of all the weight that the added edges get. The original edges keep the rest."
    limits: dict[str, Any] = {"low": 0.0, "high": 1.0, "step": 0.25, "help": about}
    strength = settings.number(f"{store.prefix}strength", "Strength", default=1.0, widget=st.slider, **limits)
    score = str(al.ScoreSetting.parse(f"equivalence:strength={strength}"))
    by_split = accuracies(graph, ["none", score], [VOTE], RATIO)
    split = typical_split(by_split)
    scene = split_scene(graph, score, VOTE, RATIO, split)
    before, after = (signed(al.assortativity(side).edge) for side in (graph, scene.reweighting.after))
    finding(
        f"Assortativity goes from {before} to **{after}**. With {RATIO:.0%} of the labels and collective inference, "
        f"accuracy over {RUNS} draws goes from {by_split['none', VOTE].mean():.2f} "
        f"to **{by_split[score, VOTE].mean():.2f}**."
    )
    suggest("Lower the strength, and watch the cell types run together again. No label went into the new edges.")
    explore("fly-left", score=score, ratio=RATIO, split=split + 1, apart=True)
    return scene


@cache.cached
def _transferred(train: al.Graph, test: al.Graph) -> al.Classification:
    with jobs.job("Learning from the other side") as progress:
        result = al.transfer([train], test, "refex", progress=progress)
    nobody = np.zeros(test.node_count, bool)
    return al.Classification(
        graph=test,
        known=nobody,
        probabilities=result.predictions[[f"p_{name}" for name in test.classes]].to_numpy(),
        predicted=pd.Index(test.classes).get_indexer(pd.Index(result.predictions["predicted"])),
        reached=~nobody,
    )


def _across(store: Store) -> Scene:
    left, right = (graph_picker.open_graph(name) for name in ("fly-left", "fly-right"))
    st.markdown(
        "So far some labels came from the graph itself: prediction **within** a network. A new network may have none, "
        "and no vote can cross to it. To predict **across** networks, describe each node by the shape of its "
        "surroundings, such as its degree and its neighbours' degrees, and learn which shapes go with which class."
    )
    task = settings.choice(f"{store.prefix}task", "Label the brain's right side from", _TASKS, widget=st.radio)
    scene = split_scene(right, "none", "refex", RATIO)
    source = f"{scene.known.sum()} of its own {right.node_count} labels"
    if task == "across":
        answer = _transferred(left, right)
        scene = replace(scene, known=answer.known, given=answer)
        source = f"none of its own labels, but all {left.labelled_count} of the left side"
    finding(
        f"Learning shapes from {source}, accuracy is **{al.explain.outcome(classified(scene)).accuracy:.2f}**. "
        f"Naming the largest class gives {largest_class(right)[1]:.2f}."
    )
    suggest("Switch, and see the rings vanish. It works here because both sides are built alike; many pairs are not.")
    shell.link("Transfer", "Try other pairs in Transfer")
    return scene


UNLIKE = Step(
    name="unlike",
    tab="Unlike nodes",
    title="When unlike nodes link",
    tell=_unlike,
    view=ViewState(view="original"),
)
REWIRING = Step(
    name="rewiring",
    tab="Adding edges",
    title="Add the edges that are missing",
    tell=_rewiring,
    view=ViewState(apart=True),
    controls=("view",),
)
ACROSS = Step(
    name="across",
    tab="Across networks",
    title="Within a network, or across two",
    tell=_across,
    view=ViewState(view="original"),
)
