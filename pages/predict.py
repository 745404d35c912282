"""Predict: a label for each unlabelled node, how far to trust it, and which to label next."""

import streamlit as st

import assortlab as al
from ui.predict import labelling, predictions, trust
from ui.predict.request import Request
from ui.server import jobs, settings, shell
from ui.widgets import controls, graph_picker, label_edits, placeholders, reliance

TABS = {
    "next": "Label next",
    "check": "Check the estimate",
    "suspects": "Possible mistakes",
    "added": "Your labels",
}


def pick_request(graph: al.Graph) -> Request:
    with st.sidebar:
        score, classifier = controls.pick_score(graph, default="none"), controls.pick_classifier(graph, default="auto")
        about = "Every node of this graph has a label. Hide most of them, to check the estimate against the truth."
        complete = graph.labelled_count == graph.node_count
        trial = complete and settings.switch("trial", "Hide labels to try it", help=about)
        ratio = controls.pick_ratio() if trial else None
        seconds = jobs.estimate(graph, classifier, splits=al.trust.FOLDS)
        about = f"Otherwise about {al.trust.ENOUGH:,} are held out, which is enough for the estimate."
        is_slow = graph.labelled_count * (ratio or 1) > al.trust.ENOUGH and seconds > jobs.QUICK
        some = is_slow and not settings.switch("check_all", f"Check every label ({jobs.duration(seconds)})", help=about)
        enough = al.trust.ENOUGH if some else None
        return Request(graph_picker.picked(), score, classifier, controls.pick_seed(), ratio, enough)


def improve(request: Request, result: al.trust.Assessment) -> None:
    st.subheader("Improve the labels", anchor=False)
    with st.container(horizontal=True, horizontal_alignment="distribute"):
        default = "suspects" if result.predictions.empty else "check" if result.needs_sample else "next"
        tab = settings.choice(
            "tab", "Labelling", TABS, default=default, widget=st.segmented_control, label_visibility="collapsed"
        )
        label_edits.undo_buttons(request.picked)
    if tab in ("next", "check") and result.predictions.empty and not request.picked.sample:
        st.caption("Every node has a label.")
    elif tab == "next":
        labelling.label_next(request, result.description)
    elif tab == "check":
        labelling.check_estimate(request, result.description)
    elif tab == "added":
        labelling.added(request.picked, result.description)
    elif result.held_out:
        trust.suspects(request, result, result.held_out)
    labelling.confirmation(request.picked)


def draw(request: Request) -> None:
    summary, table, picture, labels = st.container(), st.container(), st.container(), st.container(key="labelling")
    left, right = st.columns(2, gap="medium")
    # In the order of their use, so that the predictions can be taken away while a long estimate runs.
    result = request.predicted()
    if len(result.predictions):
        with table:
            predictions.table(request, result)
    with summary:
        result = request.cross_validated()
        if result.expected:
            figures = trust.summary(request, result, result.expected)
        else:
            st.warning(result.obstacle, icon=":material/warning:")
    with picture, shell.messages():
        predictions.picture(request, result)
    with labels, shell.messages():
        if not request.ratio:
            improve(request, result)
        elif result.held_out:
            st.subheader(TABS["suspects"], anchor=False)
            trust.suspects(request, result, result.held_out)
    if not result.held_out:
        return
    with left:
        trust.by_class(request, result.held_out, result.description)
    with right, shell.messages():
        if request.classifier == "auto":
            reliance.show(request.graph, score=request.score, known=None, seed=request.seed)
        result = trust.sources(request, result)
    with figures:
        trust.report(request, result)
    with left:
        trust.reweighting(request, result)


with shell.page("Predict"):
    chosen = pick_request(graph_picker.pick_graph())
    with st.container():
        placeholders.offer_to_unlabel(chosen.graph, graph_picker.treat_as_missing)
    if chosen.graph.labelled_count:
        draw(chosen)
    else:
        st.info("No node of this graph has a class, so there is nothing to learn from.", icon=":material/info:")
        shell.link("Data", "Add a table of nodes and their classes")
        shell.link("Transfer", "Or learn the classes from another network")
        st.subheader("Or label some nodes here", anchor=False)
        label_edits.undo_buttons(chosen.picked)
        labelling.label_next(chosen, f"{chosen.graph.name}, no labels known, seed {chosen.seed}")
        labelling.confirmation(chosen.picked)
