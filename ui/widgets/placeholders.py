"""The offer to count a class such as "Unknown" as unlabelled."""

from collections.abc import Callable, Container

import streamlit as st

import assortlab as al

from ..server import text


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
