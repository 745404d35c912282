"""Data: upload a graph, browse the catalogue, or generate a graph."""

import streamlit as st

from ui.data import catalogue, generator, own_graphs, upload
from ui.server import shell

with shell.page("Data"):
    st.title("Data")
    # Uploads are drawn on every run, or Streamlit would forget their files; the other tabs only when open.
    upload_tab, catalogue_tab, generator_tab = st.tabs(
        ["Your own graph", "Catalogue", "Generate a graph"], key="data_tab", on_change="rerun"
    )
    with upload_tab, shell.messages():
        upload.show()
    if catalogue_tab.open:
        with catalogue_tab, shell.messages():
            catalogue.show()
    if generator_tab.open:
        with generator_tab, shell.messages():
            generator.show()
    # Last, so that it lists a graph that this run has added.
    with st.sidebar:
        own_graphs.show()
