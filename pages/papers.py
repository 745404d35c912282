"""The two papers' results, computed again beside the published ones."""

import streamlit as st

from ui.papers import paper1, paper2
from ui.server import settings, shell

PAPERS = {
    "1": "Reweighting edges (Pérez-Solà and Herrera-Joancomartí 2013)",
    "2": "Within and across networks (Altenburger and Ugander 2018)",
}


def turned() -> None:
    settings.write("paper", next(key for key, title in PAPERS.items() if title == st.session_state["paper_tabs"]))


with shell.page("Papers"):
    chosen = settings.read("paper", "1", lambda given: settings.one_of(PAPERS, given))
    st.session_state["paper_tabs"] = PAPERS[chosen]
    # Only the open tab runs, since each may have long work to do.
    first, second = st.tabs(list(PAPERS.values()), key="paper_tabs", on_change=turned)
    settings.publish()
    if chosen == "1":
        with first:
            paper1.show()
    else:
        with second:
            paper2.show()
