"""The choice of class, weight, directions and features, and of the nodes to keep."""

from contextlib import suppress
from typing import Any

import streamlit as st

import assortlab as al

from ..server import settings, text
from ..widgets.option_names import ABOUT, weight_title
from . import kinds
from .answers import Answers

_SWITCHES = {
    "directions": "Edges have directions",
    "log_weights": "Logarithm of the weight",
    "keep_self_loops": "Count self-loops",
    "drop_bad_rows": "Drop unreadable rows",
    "drop_unlabelled": "Drop unlabelled nodes",
    "largest_component": "Largest component only",
}
_MOST_BOXES = 24


def show(source: al.io.Source, said: Answers) -> None:
    now = source.options
    left, right = st.columns(2, gap="medium")
    with left:
        if source.has_no_edges:
            details: dict[str, Any] = {"min_value": 1, "max_value": 1000, "help": ABOUT["neighbours"], "width": 200}
            said.ask(st.number_input, "Neighbours of each row", "neighbours", al.io.NEIGHBOURS, **details)
            _switches(("drop_bad_rows",), now, said)
        else:
            _edges(source, now, said)
    if source.label_choices:
        with right:
            _classes(source, now, said)
            _switches(("drop_unlabelled", "largest_component"), now, said)


def _edges(source: al.io.Source, now: al.io.Options, said: Answers) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        weights = list(dict.fromkeys([*source.weight_choices, *filter(None, [now.weight])]))
        details: dict[str, Any] = {"options": weights, "format_func": weight_title, "help": ABOUT["weight"]}
        said.ask(st.selectbox, "Weight of an edge", "weight", now.weight, **details)
        if len(source.relation_choices) > 1:
            relations = list(dict.fromkeys([*source.relation_choices, *now.layers]))
            said.ask(
                st.multiselect,
                "Relations",
                "layers",
                [],
                options=relations,
                placeholder="All",
                help=ABOUT["layers"],
            )
        kinds.show(source, now, said)
    _switches(("directions", "log_weights", "keep_self_loops", "drop_bad_rows"), now, said)


def _classes(source: al.io.Source, now: al.io.Options, said: Answers) -> None:
    values = []
    with suppress(al.InputError):
        values = source.label_values()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        titles = {name: name for name in source.label_choices} | {"none": "No class"}
        about = ABOUT["label"]
        said.ask(st.selectbox, "Class", "label", now.label, options=list(titles), format_func=titles.get, help=about)

        def values_of(label: str, option: str, placeholder: str) -> None:
            options = list(dict.fromkeys([*values, *getattr(now, option)]))
            said.ask(st.multiselect, label, option, [], options=options, placeholder=placeholder, help=ABOUT[option])

        values_of("Treat as unlabelled", "missing", "Empty, ? and NA")
        with st.popover("More", key="import_more_classes"):
            values_of("Keep as classes, just as written", "keep_class", "None")
            if now.bins is None or isinstance(now.bins, int):
                details: dict[str, Any] = {
                    "options": [0, *sorted({2, 3, 4, 5, 10, now.bins or 2})],
                    "help": ABOUT["bins"],
                }
                said.ask(st.selectbox, "Bins for numbers", "bins", 0, format_func=lambda n: str(n or "None"), **details)


def _switches(options: tuple[str, ...], now: al.io.Options, said: Answers) -> None:
    with st.container(horizontal=True, gap="small"):
        for option in options:
            said.ask(st.checkbox, _SWITCHES[option], option, getattr(now, option), help=ABOUT[option])


def features(source: al.io.Source, graph: al.Graph, screened: dict[str, Any], said: Answers) -> None:
    """Every other column of the nodes, ticked if it is in use, and with the reason if it should not be."""
    matrices = source.feature_matrices
    if not screened and not matrices:
        return
    st.subheader("Features", anchor=False, help=ABOUT["features"])
    wanted = source.defaults.features
    used = [name for name in matrices if "all" in wanted or name in wanted]
    used += list(graph.features.columns if graph.features else ())
    titles = {name: f"{name} ({width:,} numbers a node)" for name, width in matrices.items()}
    titles |= {name: f"{name} ({each.kind})" for name, each in screened.items()}

    def use(names: list[str]) -> None:
        # Never "all", or a column that comes with a later file would be ticked unasked.
        said.set("features", names or "none")

    if len(titles) > _MOST_BOXES:
        details: dict[str, Any] = {"options": list(titles), "format_func": titles.get, "placeholder": "None"}
        with st.expander(f"{len(used):,} of {len(titles):,} columns are used"):
            settings.show(st.multiselect, "Columns to use", "import_features", used, on_change=use, **details)
    else:
        with st.container(horizontal=True, gap="medium"):
            for number, (name, title) in enumerate(titles.items()):
                changed = [other for other in titles if (other in used) != (other == name)]
                key, label = f"import_feature_{number}", text.markdown(title)
                settings.show(st.checkbox, label, key, name in used, on_change=lambda _, new=changed: use(new))  # type: ignore[misc]
    left_out = [f"“{name}” {each.reason}" for name, each in screened.items() if each.reason and name not in used]
    if left_out:
        st.caption(text.markdown(f"Left out: {'; '.join(left_out[:_MOST_BOXES])}."))
    for name in used:
        if name in screened and screened[name].warning:
            st.warning(text.markdown(f"“{name}” {screened[name].warning}."), icon=":material/warning:")
