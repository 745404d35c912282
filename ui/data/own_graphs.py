"""The graphs that this visitor has uploaded or generated."""

import streamlit as st

from ..server import settings, text, workspace
from ..widgets import graph_picker
from . import answers


def show() -> None:
    st.subheader("Your graphs")
    if not (graphs := workspace.graphs()):
        st.caption("None yet. What you upload or generate here is on offer on every page.")
        return
    current, titles = settings.read("dataset", "", str), graph_picker.titles()
    # A graph whose files are still in the uploader would come straight back.
    in_hand = answers.current().key if answers.current().files else None
    for key in list(graphs):
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            st.button(
                text.markdown(titles[key].replace(" (yours)", "").replace("(yours, ", "(")),
                key=f"use {key}",
                icon=":material/check:" if key == current else None,
                width="stretch",
                on_click=graph_picker.select,
                args=(key,),
            )
            st.button(
                ":material/delete:",
                key=f"remove {key}",
                type="tertiary",
                disabled=key == in_hand,
                help="Take its files out of the uploader first." if key == in_hand else "Remove it",
                on_click=_remove,
                args=(key, key == current),
            )
    st.caption("They are on offer on every page, in this browser tab only.")


def _remove(key: str, is_current: bool) -> None:
    workspace.remove(key)
    if is_current:
        graph_picker.select(None)
