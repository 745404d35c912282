"""Whether more assortativity means more accuracy, by classifier, on the catalogue's graphs."""

from collections import deque

import pandas as pd
import streamlit as st

import assortlab as al

from ..server import jobs, text
from ..widgets import gains, graph_picker
from . import claims, store


def show() -> None:
    st.subheader("Does a gain in assortativity bring a gain in accuracy?", anchor=False, help=gains.ABOUT)
    st.caption(
        "The first paper finds that it does, when edges are reweighted for a vote of neighbours. OpenGSL (Zhou et al. "
        "2023) finds that it does not, when edges are learned for a neural network. Here every score that needs no "
        "labels is tried under one classifier of each kind."
    )
    answer, status = st.container(), st.container()
    with st.spinner("Reading the graphs"):
        graphs = [graph_picker.open_graph(name) for name in al.rewiring.graph_names()]
        studies = {graph.name: al.rewiring.study(graph, store.results()) for graph in graphs}
    with status:
        waiting = [name for name, study in studies.items() if not study.finished]
        shipped = [name for name in waiting if al.datasets.get(name).shipped]
        others = len(waiting) - len(shipped)
        label = f"Add the {al.counted(others, 'other graph')} on this machine"
        about = "It can take some minutes. What is finished is kept."
        is_asked = others > 0 and st.button(label, type="primary", icon=":material/play_arrow:", help=about)
        due = waiting if is_asked else shipped
        for number, name in enumerate(due, 1):
            with jobs.job(f"Trying every score on {name}, graph {number} of {len(due)}", memory=0) as progress:
                deque(studies[name].compute(progress=progress), maxlen=0)
    if is_asked:
        st.rerun()
    with answer:
        _draw(pd.concat([study.table() for study in studies.values() if study.finished], ignore_index=True))


def _draw(cells: pd.DataFrame) -> None:
    for number, (column, claim) in enumerate(zip(st.columns(2, border=True), al.rewiring.claims(cells), strict=True)):
        with column:
            claims.card(number + 1, claim, al.rewiring.RULE)
    about = al.export.caption_of(cells)
    gains.show(cells, about, by="classifier")
    st.caption(text.markdown(f"From {about}."))
