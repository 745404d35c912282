"""What Explore is for, in a line, and three ways to begin."""

from typing import Any

import streamlit as st

from ..server import shell, text, workspace

_EXAMPLES: dict[str, dict[str, Any]] = {
    "It helps: handwritten digits, linked by likeness": {"dataset": "digits", "score": "jaccard", "colour": "change"},
    "It hurts: a karate club loses most of its edges": {
        "dataset": "karate",
        "score": "cc",
        "ratio": 0.5,
        "edges": "deleted",
    },
}
_MOST_PROJECTS = 8
_ABOUT = (
    "Linked nodes often share a class, so a few known labels can predict the rest. Reweighting gives more say to the "
    "edges whose ends have much in common. This page hides labels that you have, predicts them with and without "
    "reweighting, and counts how many come back right."
)


def _own_graphs() -> None:
    if not (projects := list(workspace.graphs().items())):
        shell.link("Data", "Bring your graph")
        return
    with st.popover("Your projects", type="tertiary"):
        for key, name in projects[:_MOST_PROJECTS]:
            shell.link("Explore", text.markdown(name), dataset=key)
        shell.link("Data", "See all, or bring another graph")


def show() -> None:
    with st.container(horizontal=True, vertical_alignment="center", key="starts"):
        st.markdown("Predict nodes' classes from their links, and see if reweighting helps.", help=_ABOUT)
        with st.container(horizontal=True, vertical_alignment="center", width="content", gap="small"):
            with st.popover("See an example", type="tertiary"):
                for label, settings in _EXAMPLES.items():
                    shell.link("Explore", label, **settings)
            _own_graphs()
            shell.link("Learn", "Take the lesson")
