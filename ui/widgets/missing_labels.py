"""What Explore and Compare say of a graph that has too few labels to hide some."""

import streamlit as st

from ..server import shell, visitor
from .graph_picker import Picked


def check(picked: Picked, page: str) -> None:
    """Unless two nodes have a label, end the page with the reason and with links to what can be done instead."""
    if picked.graph.labelled_count >= 2:
        return
    reason = f"{page} hides some labels and tries to find them again, so it needs two labelled nodes at least."
    if picked.has_sets:
        st.info(f"{reason} This graph has sets of nodes instead of classes, and a node can be in several.")
        shell.link("Predict", "Rank the nodes for a set on the Predict page", goal="more", like="set")
    else:
        st.info(reason)
        shell.link("Data", "Add labels on the Data page")
        shell.link("Predict", "Or find more nodes like a few examples", goal="more")
    raise visitor.Waiting
