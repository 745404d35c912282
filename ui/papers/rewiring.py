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
    status, answer = st.container(), st.container()
    with status, st.spinner("Reading the graphs"):
        graphs = sorted(map(graph_picker.open_graph, al.rewiring.graph_names()), key=lambda graph: graph.edge_count)
        studies = {graph.name: al.rewiring.study(graph, store.results()) for graph in graphs}
    with answer:
        if tables := [study.table() for study in studies.values() if study.finished]:
            _draw(pd.concat(tables, ignore_index=True))
        else:
            st.skeleton(height=320)

    waiting = [name for name, study in studies.items() if not study.finished]
    shipped = [name for name in waiting if al.datasets.get(name).shipped]
    with status:
        # The shipped graphs need no asking. The page is drawn again after each of them.
        if shipped:
            _compute(studies[shipped[0]], f"{shipped[0]}, with {al.counted(len(shipped) - 1, 'graph')} to follow")
            st.rerun()
        label = f"Add the {al.counted(len(waiting), 'other graph')} on this machine"
        about = "It can take some minutes. What is finished is kept."
        if waiting and st.button(label, type="primary", icon=":material/play_arrow:", help=about):
            for number, name in enumerate(waiting, 1):
                _compute(studies[name], f"{name}, graph {number} of {len(waiting)}")
            st.rerun()


def _compute(study: al.sweeps.Sweep, subject: str) -> None:
    with jobs.job(f"Trying every score on {subject}", memory=0) as progress:
        deque(study.compute(progress=progress), maxlen=0)


def _draw(cells: pd.DataFrame) -> None:
    for number, (column, claim) in enumerate(zip(st.columns(2, border=True), al.rewiring.claims(cells), strict=True)):
        with column:
            claims.card(number + 1, claim, al.rewiring.RULE)
    about = al.export.caption_of(cells)
    gains.show(cells, about, by="classifier")
    st.caption(text.markdown(f"From {about}."))
