"""What pages say when labels are missing: there are too few to hide some, or a class such as "Unknown" means none."""

from collections.abc import Callable, Container

import streamlit as st

import assortlab as al

from ..server import shell, text, visitor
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


def in_doubt(graph: al.Graph, kept: Container[str] = ()) -> list[str]:
    """The classes whose names suggest a missing label, except those that the visitor has `kept` as real."""
    return [name for name in al.evaluation.placeholder_classes(graph) if name not in kept]


def offer_to_unlabel(
    graph: al.Graph,
    unlabel: Callable[[str], None],
    keep: Callable[[str], None] | None = None,
    kept: Container[str] = (),
) -> None:
    """For the largest class in doubt, if there is one. `unlabel` or `keep` is called with its name."""
    for name in in_doubt(graph, kept)[:1]:
        count, quoted = graph.class_sizes[graph.classes.index(name)], text.markdown(f"“{name}”")
        with st.container(horizontal=True, vertical_alignment="center"):
            question = f"{count:,} of {graph.labelled_count:,} labels read {quoted}, which counts as a class."
            st.info(f"{question} Does it mean that the class is not known?", icon=":material/help:")
            st.button(f"Treat {quoted} as unlabelled", key="unlabel", type="primary", on_click=unlabel, args=(name,))
            if keep:
                st.button("It is a class", key="keep_class", on_click=keep, args=(name,))
