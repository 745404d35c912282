"""The steps in which labels are hidden and neighbours vote."""

from dataclasses import replace

import numpy as np
import streamlit as st

import assortlab as al

from ..graph_view import Scene, Store, ViewState, classified
from ..widgets import graph_picker
from .step import RUNS, VOTE, Step, accuracy, explore, finding, first_split, largest_class, pick_score, suggest

LEADERS = {"0", "33"}
FOLLOWERS = {"4", "26"}
HARM_RATIO = 0.5
_CLEAR_CHANGE = 0.01


def _clicked(store: Store, known: set[str], classifier: str) -> Scene:
    """The club with these members known, but for the labels that the student has revealed or hidden."""
    graph = graph_picker.open_graph("karate")
    flipped = store.read(graph).flip
    if set(flipped) == known:
        st.toast("One label must stay in view, or there is nothing to learn from.")
        store.write({"flip": (flipped := flipped[:-1])})
    return Scene.knowing(graph, known ^ set(flipped), score="none", classifier=classifier)


def _tally(scene: Scene) -> str:
    outcome = al.explain.outcome(classified(scene))
    hidden, guessed = ~outcome.known, outcome.guessed
    if not hidden.any():
        return "Every label is revealed, so nothing is left to predict."
    right, wrong = (np.count_nonzero(hidden & ~guessed & (outcome.wrong == side)) for side in (False, True))
    luck = f" Guessing those gets {np.count_nonzero(guessed & ~outcome.wrong)} more right." if guessed.any() else ""
    return (
        f"With {outcome.known.sum()} of {len(hidden)} labels known, the vote gets **{right} right** and "
        f"**{wrong} wrong**, and leaves **{guessed.sum()} undecided**.{luck}"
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
    step = store.read(scene.graph).step
    finding(f"{'At the end' if step is None else f'After step {step}'}. {_tally(replace(scene, step=step))}")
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
    before, after = (accuracy(graph, name, VOTE, HARM_RATIO) for name in ("none", score))
    change = "goes" if abs(after - before) < _CLEAR_CHANGE else "falls" if after < before else "rises"
    finding(
        f"It keeps {reweighted.edges_kept} of {original.edges_kept} edges and cuts off {reweighted.nodes_cut_off} of "
        f"{graph.node_count} members. Assortativity goes from {original.edge:.2f} to {reweighted.edge:.2f}.\n\n"
        f"Over {RUNS} draws of {HARM_RATIO:.0%} of the labels, accuracy **{change} from {before:.2f} to "
        f"{after:.2f}**. Naming one side for everybody gives {largest_class(graph)[1]:.2f}."
    )
    suggest("Click a pale node to see what it lost. Then find a score that raises assortativity but not accuracy.")
    explore(dataset="karate", score=score, classifier=VOTE, ratio=HARM_RATIO)
    return first_split(graph, score, VOTE, HARM_RATIO)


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
