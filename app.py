"""Explore, the home page: does this reweighting help here?"""

import streamlit as st

from ui.server import shell


def explore() -> None:
    # Imported here, because Streamlit runs this file for every other page too.
    from ui.explore import answer, columns, first_paint, kinds, picture, runs, starts, strength, structure
    from ui.widgets import controls, graph_picker, homophily, missing_labels, reliance

    starts.show()
    graph = graph_picker.pick_graph()
    missing_labels.check(graph_picker.picked(), "Explore")
    with st.sidebar:
        score, classifier = controls.pick_score(graph), controls.pick_classifier(graph)
        question = runs.Question(graph, score, classifier, controls.pick_splits(graph), graph_picker.picked().subject)

    # Each part has a container, so that one which comes and goes does not move the others.
    with st.container():
        kinds.offer_equivalence(graph, score)
    with st.container():
        schedule = runs.started(question)
        result, sides = schedule.result(question), picture.sides(question)
        answer.show_verdict(result, sides)
    left, right = st.container(key="picture-and-curves").columns([4, 3], gap="medium")
    with left:
        shown = picture.show(question)
    with right:
        if first_paint.awaits("graph"):
            return
        schedule.let_the_answer_draw()
        answer.show_curves(result)
        status = st.container()
    if first_paint.awaits("curves"):
        return

    if question.weighs_evidence:
        with st.container():
            reliance.show(graph, score=score, known=shown.known, seed=question.splits.seed, result=shown.classification)
    with st.container():
        kinds.show_relations(graph)
    with st.container():
        columns.show(sides)
    with st.container():
        strength.show(question)
    structure.show_mixing(sides)
    structure.show_chance(sides, question.splits.seed)
    structure.show_scores(graph, score, shown.known)
    left, right = st.columns(2, gap="medium")
    with left:
        structure.show_edges(sides[-1], shown)
    with right:
        st.subheader("Homophily and monophily", anchor=False)
        homophily.show(graph)
    with status:
        schedule.refine(question)


shell.home(explore)
