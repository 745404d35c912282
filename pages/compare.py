"""Scores against classifiers, on the current graph or from a sweep."""

import streamlit as st

from ui.charts import html_tables
from ui.compare import computed, request, sweep
from ui.server import settings, shell, workspace

with shell.page("Compare"):
    html_tables.prepare()
    with st.sidebar:
        sources = {"graph": "One graph", "sweep": "A sweep"}
        about = "Compute the results here, or open those that `assortlab sweep` wrote."
        source = settings.choice("results", "Results of", sources, widget=st.segmented_control, help=about)
        if source == "graph" and (shared := len(workspace.sweep_tables())):
            st.caption(f"This server has {shared} {'sweep' if shared == 1 else 'sweeps'} for all its visitors.")
    if source == "graph":
        computed.show(request.pick())
    else:
        sweep.show()
