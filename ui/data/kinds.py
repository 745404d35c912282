"""The choice of the edges' types and signs, of the nodes' kinds, and of the last date."""

from typing import Any

import streamlit as st

import assortlab as al

from ..server import settings
from ..widgets.option_names import ABOUT
from .answers import Answers


def show(source: al.io.Source, now: al.io.Options, said: Answers) -> None:
    with st.popover("Kinds", key="import_kinds", help="Kinds of edges, kinds of nodes, and dates."):
        types = {"none": "All of one type"} | {name: name for name in source.edge_columns}
        _choose(said, "Type of an edge", "edge_type", now.edge_type, types)
        if len(source.edge_types) > 1:
            _negative(source.edge_types, said)
        kinds = {"none": "All of one kind", "sides": "Sources and targets"}
        _choose(said, "Kind of a node", "node_kind", None, kinds | {name: name for name in source.label_choices})
        if source.has_dated_edges:
            settings.show(
                st.text_input,
                "Only edges from before",
                "import_edges_before",
                now.edges_before or "",
                on_change=lambda new: said.set("edges_before", new.strip() or None),
                placeholder="Any date",
                help=ABOUT["edges_before"],
            )


def _choose(said: Answers, label: str, option: str, guess: object, titles: dict[str, str]) -> None:
    details: dict[str, Any] = {"options": list(titles), "format_func": titles.get, "help": ABOUT[option]}
    said.ask(st.selectbox, label, option, guess or "none", **details)


def _negative(types: dict[str, bool], said: Answers) -> None:
    settings.show(
        st.multiselect,
        "Bad ties",
        "import_negative",
        [name for name, is_negative in types.items() if is_negative],
        on_change=lambda new: said.set("negative", new or "none"),
        options=list(types),
        placeholder="None",
        help=ABOUT["negative"],
    )
