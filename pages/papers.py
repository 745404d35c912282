"""The two papers' results, computed again beside the published ones."""

import streamlit as st

from ui.papers import paper1, paper2, rewiring
from ui.server import shell
from ui.widgets import tabs

PAPERS = {
    "1": "Reweighting edges (Pérez-Solà and Herrera-Joancomartí 2013)",
    "2": "Within and across networks (Altenburger and Ugander 2018)",
    "rewiring": "Assortativity and accuracy",
}

with shell.page("Papers"), st.container(key="papers"):
    for tab, paper in zip(tabs.show("paper", PAPERS, resets="part").values(), (paper1, paper2, rewiring), strict=True):
        # Only the open tab runs, since each may have long work to do.
        if tab.open:
            with tab:
                paper.show()
