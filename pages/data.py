"""Data: upload a graph, browse the catalogue, or generate a graph."""

import streamlit as st

from ui.data import catalogue, generator, projects
from ui.server import settings, shell

TABS = {"own": "Your own graph", "catalogue": "Catalogue", "generate": "Generate a graph"}


def turn_tab() -> None:
    settings.write("tab", next(name for name, title in TABS.items() if title == st.session_state["data_tab"]))


with shell.page("Data"):
    st.title("Data", anchor=False)
    st.session_state["data_tab"] = TABS[tab := settings.read("tab", "own", lambda given: settings.one_of(TABS, given))]
    places = dict(zip(TABS, st.tabs(list(TABS.values()), key="data_tab", on_change=turn_tab), strict=True))
    with st.sidebar:
        projects.show_list()
    with places[tab], shell.messages():
        {"own": projects, "catalogue": catalogue, "generate": generator}[tab].show()
