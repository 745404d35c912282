"""Explore, the home page: does this reweighting help here?"""

import streamlit as st

import assortlab as al
from ui.server import shell

_PICTURE_HEIGHT = "max(440px, 100vh - 380px)"


def explore() -> None:
    # Imported here, because Streamlit runs this file for every other page too.
    from ui import graph_view
    from ui.charts import common as charts
    from ui.explore import answer, structure, trials
    from ui.widgets import controls, graph_picker, homophily, reliance

    graph = graph_picker.pick_graph()
    with st.sidebar:
        score, classifier, ratio = controls.pick_score(graph), controls.pick_classifier(), controls.pick_ratio()
        left, right = st.columns(2)
        with left:
            runs = controls.pick_runs()
        with right:
            seed = controls.pick_seed()
        ratios = tuple(sorted({ratio, *controls.pick_ratios()}))
    if graph.labelled_count < 2:
        st.info("Explore hides some labels and tries to find them again, so it needs two labelled nodes at least.")
        shell.link("Data", "Add labels on the Data page")
        return

    question = trials.Question(graph, score, classifier, ratio, ratios, runs, seed)
    # Each part has a container, so that one which comes and goes does not move the others.
    with st.container():
        results = trials.started(question)
        answer.show_verdict(question, results.summary)
    picture, curves = st.columns([4, 3], gap="medium")
    known = al.known_ids(graph, ratio, seed=seed)
    with picture:
        scene = graph_view.show(
            graph, score=score, classifier=classifier, known=known, seed=seed, height=_PICTURE_HEIGHT
        )
    charts.let_the_rest_draw()
    with curves:
        metric = answer.show_curves(question, results.summary)
        with (status := st.container()):
            results.show_progress()
        answer.show_caption_and_downloads(question, results.summary, metric)

    if classifier == "auto":
        with st.container():
            reliance.show(graph, score=score, known=known, seed=seed)
    structure.show_mixing(graph, question.scores)
    scores, edges = st.columns([4, 3], gap="medium")
    with scores:
        structure.show_scores(graph, score)
    with edges:
        structure.show_edges(graph, score, graph_view.classified(scene))
        st.subheader("Homophily and monophily", anchor=False)
        homophily.show(graph)
    with status:
        results.refine(question)


shell.home(explore)
