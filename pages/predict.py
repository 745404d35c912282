"""Predict: a label for each unlabelled node, how far to trust it, and which to label next."""

from dataclasses import replace
from typing import Any

import streamlit as st

import assortlab as al
from ui.predict import labelling, predictions, ranking, samples, trust
from ui.predict.request import Request
from ui.server import jobs, settings, shell, text
from ui.widgets import controls, graph_picker, label_edits, missing_labels, reliance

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
        complete = not graph.to_predict.any()
        trial = complete and settings.switch("trial", "Hide labels to try it", help=about)
        ratio = controls.pick_ratio() if trial else None
        seconds = jobs.estimate(graph, classifier, splits=al.evaluation.FOLDS)
        about = f"Otherwise about {al.evaluation.ENOUGH:,} are held out, which is enough for the estimate."
        is_slow = graph.labelled_count * (ratio or 1) > al.evaluation.ENOUGH and seconds > jobs.QUICK
        some = is_slow and not settings.switch("check_all", f"Check every label ({jobs.duration(seconds)})", help=about)
        enough = al.evaluation.ENOUGH if some else None
        predicts = trial or not complete
        abstain, seed = pick_abstain() if predicts else None, controls.pick_seed()
    threshold = pick_threshold(graph) if predicts else None
    return Request(graph_picker.picked(), score, classifier, seed, ratio, enough, abstain, threshold)


def pick_threshold(graph: al.Graph) -> dict[str, float] | None:
    """Only where a class is rare, and so is seldom any node's likeliest."""
    if (rare := al.evaluation.rare_class(graph)) is None:
        return None
    name = graph.classes[rare]
    about = "Name the rare class wherever its probability reaches a threshold. A low one finds more, and errs more."
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        if not settings.switch("flagging", text.markdown(f"Set a threshold for {name}"), help=about):
            return None
        look: dict[str, Any] = {"widget": st.slider, "width": 280}
        return {name: settings.number("least", "Least probability", low=0.0, high=1.0, default=0.2, **look)}


def pick_abstain() -> float | None:
    about = "Unfamiliar nodes, and those below a confidence of your choice, get no class in the table."
    if not settings.switch("unassigned", "Leave doubtful nodes unassigned", help=about):
        return None
    return settings.number("abstain", "Least confidence", low=0.0, high=1.0, default=0.5, widget=st.slider, step=0.05)


def offer_ranking(result: al.trust.Assessment) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(text.markdown(result.rare_class_note), width="content")
        st.button("List the likeliest", key="to-ranking", on_click=settings.write, args=("goal", "more"))


def usual_tab(result: al.trust.Assessment) -> str:
    if result.predictions.empty:
        return "suspects"
    wants_sample = result.needs_sample and not result.predictions["unfamiliar"].any()
    return "check" if wants_sample or samples.is_waiting(result.graph) else "next"


def improve(request: Request, result: al.trust.Assessment) -> None:
    st.subheader("Improve the labels", anchor=False)
    with st.container(horizontal=True, horizontal_alignment="distribute"):
        default = usual_tab(result)
        tab = settings.choice(
            "tab", "Labelling", TABS, default=default, widget=st.segmented_control, label_visibility="collapsed"
        )
        label_edits.undo_buttons(request.picked)
    if tab in ("next", "check") and result.predictions.empty:
        st.caption("Every node has a label.")
    elif tab == "next":
        labelling.label_next(request, request.about(result))
    elif tab == "check":
        samples.check_estimate(request, request.about(result))
    elif tab == "added":
        labelling.added(request.picked, request.about(result))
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
        assert result.held_out and result.expected
        held, figures = result.held_out, trust.summary(request, result, result.expected)
        if result.rare_class_note:
            offer_ranking(result)
    with labels, shell.messages():
        if request.ratio:
            st.subheader(TABS["suspects"], anchor=False)
            trust.suspects(request, result, held)
        else:
            improve(request, result)
    with picture, shell.messages():
        predictions.picture(request, result)
    with left, shell.messages():
        if result.has_figures:
            trust.by_class(request, held, request.about(result))
        result = replace(result, comparison=request.comparison())
    with right, shell.messages():
        if request.weighs_evidence:
            reliance.show(
                request.graph,
                score=request.score,
                seed=request.seed,
                result=result.classification,
                with_accuracy=result.has_figures,
            )
        result = trust.sources(request, result)
    with figures:
        trust.report(request, result)
    with left:
        trust.reweighting(request, result)


def too_few_classes(request: Request, reason: str) -> None:
    """Nothing is predicted until the labels have two classes."""
    graph, picked = request.graph, request.picked
    if request.ratio:
        advice = "Raise the labelled share in the sidebar, or try another seed."
        st.info(text.markdown(f"{reason} {advice}"), icon=":material/info:")
        return
    if not graph.labelled_count:
        st.info("No node of this graph has a class, so there is nothing to learn from.", icon=":material/info:")
        shell.link("Data", "Add a table of nodes and their classes")
        shell.link("Transfer", "Or learn the classes from another network")
    else:
        st.info(text.markdown(reason), icon=":material/info:")
        labelling.offer_to_vouch(picked)
    st.button("Find more like a few examples", key="to-ranking", on_click=settings.write, args=("goal", "more"))
    st.subheader("Or label some nodes here", anchor=False)
    label_edits.undo_buttons(picked)
    labelling.label_next(request, f"{picked.subject}, {graph.labelled_count} labels known, seed {request.seed}")
    labelling.confirmation(picked)


def classify_all(graph: al.Graph) -> None:
    chosen = pick_request(graph)
    with st.container():
        missing_labels.offer_to_unlabel(chosen.graph, graph_picker.treat_as_missing)
    if why := al.evaluation.obstacle(chosen.graph, with_remedy=False):
        too_few_classes(chosen, why)
    else:
        draw(chosen)


with shell.page("Predict"):
    whole = graph_picker.pick_graph()
    if ranking.is_wanted(graph_picker.picked()):
        ranking.draw(graph_picker.picked())
    else:
        classify_all(whole)
