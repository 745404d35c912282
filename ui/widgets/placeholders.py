"""The offer to count a class such as "Unknown" as unlabelled."""

from collections.abc import Callable

import streamlit as st

import assortlab as al

from ..server import text


def offer_to_unlabel(graph: al.Graph, unlabel: Callable[[str], None]) -> None:
    """For the largest such class, if there is one. `unlabel` is called with its name."""
    for name in al.trust.placeholder_classes(graph)[:1]:
        count, quoted = graph.class_sizes[graph.classes.index(name)], text.markdown(f"“{name}”")
        with st.container(horizontal=True, vertical_alignment="center"):
            question = f"{count:,} of {graph.labelled_count:,} labels read {quoted}, which counts as a class."
            st.info(f"{question} Does it mean that the class is not known?", icon=":material/help:")
            st.button(f"Treat {quoted} as unlabelled", key="unlabel", type="primary", on_click=unlabel, args=(name,))
