"""Train on some graphs and label another, beside what the same methods achieve within one graph."""

from typing import Any

import streamlit as st

import assortlab as al
from ui.server import jobs, settings, shell, text
from ui.transfer import request, result, within
from ui.widgets import downloads, paper2_figures

VIEWS = {
    "overview": "Within against across",
    "predictions": "Predictions",
    "figure1": "Within one network (Figure 1)",
    "figure2": "Months and schools (Figure 2)",
}

with shell.page("Transfer"):
    asked = request.pick()
    st.caption(text.markdown(asked.question))
    memory = sum(jobs.memory_needed(graph, asked.classifier) for graph in asked.graphs)
    with jobs.job("Training", memory=memory) as progress:
        found = asked.transfer(asked.classifier, progress)
    about = f"{asked.about}, {al.export.classifier_title(asked.classifier).replace(',', '')}"
    result.headline(found, asked.trained_on, asked.graphs[-1], about)
    with st.container(horizontal=True, vertical_alignment="center"):
        look: dict[str, Any] = {"widget": st.segmented_control, "label_visibility": "collapsed"}
        view = settings.choice("transfer_view", "View", VIEWS, **look)
        st.space("stretch")
        downloads.reproduce("transfer", graphs=asked.picked, about=about, classifier=asked.classifier, **asked.options)
        downloads.table_button(found.predictions, "predictions", "Predictions", about=about)
    if view == "overview":
        left, right = st.columns(2, gap="large")
        with right:
            result.features(found, about)
        with left:
            within.beside_across(asked, tested=found.tested > 0)
            if found.left_out is not None:
                result.left_out(found.left_out, about)
    elif view == "predictions":
        result.predictions(found, about)
    elif view == "figure1":
        within.curves(asked)
    else:
        paper2_figures.figure2()
