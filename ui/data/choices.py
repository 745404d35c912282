"""The choice of class and weight, and of the nodes to keep."""

from contextlib import suppress

import streamlit as st

import assortlab as al

from ..widgets.option_names import ABOUT, weight_title
from .answers import Answers

_SWITCHES = {
    "log_weights": "Logarithm of the weight",
    "keep_self_loops": "Count self-loops",
    "drop_unlabelled": "Drop unlabelled nodes",
    "largest_component": "Largest component only",
}


def show(source: al.io.Source, said: Answers) -> None:
    now = source.options
    left, right = st.columns(2, gap="medium")
    with left:
        weights = list(dict.fromkeys([*source.weight_choices, *filter(None, [now.weight])]))
        with st.container(horizontal=True):
            said.ask(
                st.selectbox,
                "Weight of an edge",
                "weight",
                now.weight,
                options=weights,
                format_func=weight_title,
                help=ABOUT["weight"],
            )
        _switches(("log_weights", "keep_self_loops"), now, said)
    if not source.label_choices:
        return
    with right:
        with st.container(horizontal=True):
            about = "The node attribute to predict. Any other can take its place."
            said.ask(st.selectbox, "Class", "label", now.label, options=source.label_choices, help=about)
            values = []
            with suppress(al.InputError):
                values = source.label_values()
            said.ask(
                st.multiselect,
                "Treat as unlabelled",
                "missing",
                list(now.missing),
                options=list(dict.fromkeys([*values, *now.missing])),
                placeholder="Empty, ? and NA",
                help="Values such as Unknown, which are no class. Empty cells, ? and NA are always unlabelled.",
            )
        _switches(("drop_unlabelled", "largest_component"), now, said)


def _switches(options: tuple[str, ...], now: al.io.Options, said: Answers) -> None:
    with st.container(horizontal=True, gap="medium"):
        for option in options:
            said.ask(st.checkbox, _SWITCHES[option], option, getattr(now, option), help=ABOUT[option])
