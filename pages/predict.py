"""Predict: a label for each unlabelled node, and how far to trust it."""

import streamlit as st

import assortlab as al
from ui import graph_view
from ui.predict import labels as predict_labels
from ui.predict import trust as predict_trust
from ui.predict.request import Request
from ui.server import settings, shell
from ui.widgets import controls, graph_picker, reliance


def pick_request(graph: al.Graph) -> Request:
    with st.sidebar:
        score, classifier = controls.pick_score(graph, default="none"), controls.pick_classifier(default="auto")
        about = "Every node of this graph has a label. Hide most of them, to check the estimate against the truth."
        complete = graph.labelled_count == graph.node_count
        trial = complete and settings.switch("trial", "Hide labels to try it", help=about)
        ratio = controls.pick_ratio() if trial else None
        return Request(graph, score, classifier, controls.pick_seed(), ratio)


def draw(request: Request) -> None:
    summary = st.container()
    left, right = st.columns([4, 3], gap="medium")
    # The labels come first, so that they can be taken away while a long estimate runs.
    if request.unlabelled_count:
        with left:
            predict_labels.show(request)
    if reason := al.trust.obstacle(request.graph):
        summary.warning(reason, icon=":material/warning:")
        return
    with summary:
        predict_trust.summary(request)
    with right:
        predict_trust.by_class(request)
    with left:
        predict_trust.suspects(request)
    with right:
        predict_trust.reweighting(request)
    if request.classifier == "auto":
        with left:
            reliance.show(request.graph, score=request.score, known=None, seed=request.seed)

    picture = st.expander("The graph: click a node to see why it got its label", key="picture", on_change="rerun")
    if picture.open:
        with picture:
            graph_view.show(
                request.whole,
                score=request.score,
                classifier=request.classifier,
                known=request.known,
                seed=request.seed,
            )


with shell.page("Predict"):
    chosen = pick_request(graph_picker.pick_graph())
    if chosen.graph.labelled_count:
        draw(chosen)
    else:
        st.info("No node of this graph has a class, so there is nothing to learn from.", icon=":material/info:")
        shell.link("Data", "Add a table of nodes and their classes")
        shell.link("Transfer", "Or learn the classes from another network")
