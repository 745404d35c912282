"""Data: upload a graph, browse the catalogue, or generate a graph."""

import streamlit as st

from ui.data import catalogue, generator, projects
from ui.server import shell
from ui.widgets import tabs

TABS = {"own": "Your own graph", "catalogue": "Catalogue", "generate": "Generate a graph"}


with shell.page("Data"):
    st.title("Data", anchor=False)
    tabs_by_name = tabs.show("tab", TABS)
    with st.sidebar:
        projects.show_list()
    for tab, part in zip(tabs_by_name.values(), (projects, catalogue, generator), strict=True):
        if tab.open:
            with tab, shell.messages():
                part.show()
