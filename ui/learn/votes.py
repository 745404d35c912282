"""The steps in which labels are hidden and neighbours vote."""

import streamlit as st

import assortlab as al

from ..graph_view import Scene, Store, ViewState, classified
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
    pick_score,
    split_scene,
    suggest,
    typical_split,
)

LEADERS = {"0", "33"}
FOLLOWERS = {"4", "26"}
HARM_RATIO = 0.5
_CLEAR_CHANGE = 0.01


def _clicked(store: Store, known: set[str], classifier: str) -> Scene:
    """The club with these members known, but for the labels that the student has revealed or hidden."""
    graph = graph_picker.open_graph("karate")
    flipped = store.read(graph).flip
    if set(flipped) == known:
        # The picture refuses the click that would hide the last label, but a link can still ask for it.
        store.write({"flip": (flipped := flipped[:-1])})
    return Scene.knowing(graph, known ^ set(flipped), score="none", classifier=classifier)


def _tally(scene: Scene) -> str:
    outcome = al.explain.outcome(classified(scene))
    known, wrong, undecided = outcome.known.sum(), outcome.wrong.sum(), outcome.guessed.sum()
    hidden = len(outcome.known) - known
    if not hidden:
        return "Every label is revealed, so nothing is left to predict."
    unlucky = (outcome.guessed & outcome.wrong).sum()
    guesses = f", whose guesses account for {unlucky} of the crosses" if unlucky else ""
    return (
        f"With {known} of {known + hidden} labels known, the vote gets **{hidden - wrong} right** and "
        f"**{wrong} wrong**, marked with crosses. It leaves **{undecided} undecided**{guesses}."
    )


def _start_again(store: Store, scene: Scene) -> None:
    if store.read(scene.graph).flip:
        st.button("Start again", type="tertiary", icon=":material/undo:", on_click=lambda: store.write({"flip": []}))


def _voting(store: Store) -> Scene:
    st.markdown(
        "Now hide every label but those of the club's two leaders, who are ringed. Each other member takes the side "
        "of their known neighbours, and a heavier edge casts a larger **vote**. A pale node is undecided, "
        "most often because no neighbour is known, and can only guess."
    )
    scene = _clicked(store, LEADERS, "vote1")
    finding(_tally(scene))
    suggest("Click a node to reveal its label, and again to hide it. How few labels leave nobody undecided?")
    _start_again(store, scene)
    return scene


def _inference(store: Store) -> Scene:
    st.markdown(
        "A prediction is evidence too. In **collective inference** the hidden nodes vote with what they believe so "
        "far, again and again, so that each label travels one edge further at every step until the beliefs settle. "
        "This time we know only two members with few friends."
    )
    scene = _clicked(store, FOLLOWERS, VOTE)
    step = scene.at(store.read(scene.graph).step).step
    finding(f"{'At the end' if step is None else f'After step {step}'}. {_tally(scene.at(step))}")
    suggest("Press play under the picture, or go one step at a time. Then click a node to reveal it, and play again.")
    _start_again(store, scene)
    return scene


def _harm(store: Store) -> Scene:
    graph = graph_picker.open_graph("karate")
    st.markdown(
        "An edge that scores 0 is deleted, and a node that loses every edge hears no vote. In a sparse graph that can "
        "cost more than the cleaner edges gain."
    )
    score = pick_score(store, "cc")
    original, reweighted = (row for _, row in al.assortativity_table(graph, ["none", score]).iterrows())
    by_split = accuracies(graph, ["none", score], [VOTE], HARM_RATIO)
    before, after = (by_split[name, VOTE].mean() for name in ("none", score))
    split = typical_split(by_split)
    scene = split_scene(graph, score, VOTE, HARM_RATIO, split)
    change = "goes" if abs(after - before) < _CLEAR_CHANGE else "falls" if after < before else "rises"
    finding(
        f"It keeps {reweighted.edges_kept} of {original.edges_kept} edges and cuts off {reweighted.nodes_cut_off} of "
        f"{graph.node_count} members. Assortativity goes from {original.edge:.2f} to {reweighted.edge:.2f}.\n\n"
        f"Over {RUNS} draws of {HARM_RATIO:.0%} of the labels, accuracy **{change} from {before:.2f} to "
        f"{after:.2f}**. Naming one side for everybody gives {largest_class(graph)[1]:.2f}. In the picture, a "
        f"typical draw, the crosses go from {crosses(scene.original)} to {crosses(scene)}."
    )
    suggest("Click a pale node to see what it lost. Then find a score that raises assortativity but not accuracy.")
    explore("karate", score=score, classifier=VOTE, ratio=HARM_RATIO, split=split + 1, view="both")
    return scene


VOTING = Step(
    name="voting",
    tab="Votes",
    title="Neighbours vote",
    tell=_voting,
    view=ViewState(view="original"),
    controls=("flip",),
)
INFERENCE = Step(
    name="inference",
    tab="Inference",
    title="Predictions vote too",
    tell=_inference,
    view=ViewState(view="original", step=0),
    controls=("flip",),
)
HARM = Step(
    name="harm",
    tab="When it hurts",
    title="When reweighting hurts",
    tell=_harm,
    view=ViewState(view="both"),
)
