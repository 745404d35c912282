"""What does this network sort by? Every node column's assortativity, and making one of them the class."""

from functools import partial

import pandas as pd
import streamlit as st

import assortlab as al

from .. import charts
from ..server import jobs, settings, text
from ..server.cache import cached
from ..widgets import controls, downloads, graph_picker
from ..widgets.reweighting import Reweighting, for_code
from .structure import SECONDS_UNASKED

_MOST_BARS = 12
_SECONDS_AN_EDGE = 4e-8
_ABOUT = (
    "For each column of the node table, how much more alike linked nodes are than chance would make them: 1 is always "
    "alike, 0 is chance, and below 0 unlike nodes link. For numbers it is the correlation between an edge's two ends."
)


_table = cached(al.column_assortativity)


def show(sides: list[Reweighting]) -> None:
    graph, known = sides[-1].graph, sides[-1].chosen.known
    scores = list(dict.fromkeys(side.chosen.score for side in sides))
    if not graph.node_attributes:
        return
    seconds = _SECONDS_AN_EDGE * graph.edge_count * len(graph.node_attributes) * len(scores)
    if not controls.wanted(
        "all_columns", "Find out which columns this network sorts by", seconds, limit=SECONDS_UNASKED
    ):
        return
    with jobs.job("Measuring the columns"):
        table = _table(graph, scores, known=known)
    if (table["kind"] == "class").all():
        return
    st.subheader("What does this network sort by?", anchor=False, help=_ABOUT)
    picked = graph_picker.picked()
    table["column"] = table["column"].mask(table["kind"] == "class", f"{picked.class_column or 'class'} (the class)")
    kinds = dict(zip(table["column"], table["kind"], strict=True))
    drawn = list(kinds)[:_MOST_BARS]
    rows = table[table["column"].isin(drawn)]
    chart = al.export.bars_chart(rows, "column", "assortativity", by="score", title_of_values="Assortativity")
    left, right = st.columns([4, 3], gap="medium")
    with right:
        more = f" These are the {len(drawn)} strongest of {len(kinds):,}." if len(kinds) > len(drawn) else ""
        st.markdown(f"Click a bar to make that column the class, on every page.{more}")
        bins = _pick_class(picked, kinds)
        if picked.options.get("bins"):
            cut = f"{picked.class_column} is cut into {len(graph.classes)} classes: {', '.join(graph.classes[:20])}."
            st.caption(text.markdown(f"{cut} As classes it has another assortativity than as numbers."))
        with st.container(horizontal=True):
            downloads.table(table, "column-assortativity", about=picked.subject)
            downloads.chart(chart, "column-assortativity", about=picked.subject)
            downloads.reproduce("column_assortativity", scores=for_code(graph, scores, known), about=picked.subject)
    # A new class gets a new chart, which has forgotten the click.
    key = f"columns-{graph.label_digest[:8]}"

    def take_click() -> None:
        for point in st.session_state[key].selection.points[:1]:
            _make_class(picked, kinds, bins, drawn[point["customdata"][0]])

    with left, st.container(key="columns"):
        charts.show(chart, key, on_select=take_click, selection_mode="points")


def _pick_class(picked: graph_picker.Picked, kinds: dict[str, str]) -> int:
    """What a click on a bar does, as a select box. Returns the number of bins for a numeric column."""
    bins = settings.read("number_of_bins", 4, settings.number_from(2, 20))
    if isinstance(in_force := picked.options.get("bins"), int):
        bins = min(in_force, 20)

    def change_bins(count: int) -> None:
        settings.write("number_of_bins", count)
        if in_force:
            graph_picker.set_class(picked.class_column, bins=count)

    with st.container(horizontal=True):
        choices = [
            name for name in picked.class_choices if name == picked.class_column or not _objection(picked, kinds, name)
        ]
        current = picked.class_column if picked.class_column in choices else None
        choose = partial(_make_class, picked, kinds, bins)
        settings.show(st.selectbox, "Class", "class-column", current, on_change=choose, options=choices)
        if "number" in kinds.values() or in_force:
            about = "A column of numbers is cut into this many classes of about equal size."
            limits = {"min_value": 2, "max_value": 20, "help": about}
            settings.show(st.number_input, "Bins for numbers", "number_of_bins", bins, on_change=change_bins, **limits)
    return bins


def _make_class(picked: graph_picker.Picked, kinds: dict[str, str], bins: int, column: str | None) -> None:
    if column is None or column == picked.class_column or kinds[column] == "class":
        return
    if objection := _objection(picked, kinds, column):
        st.toast(text.markdown(f"{column} cannot be the class: {objection}."))
    elif kinds[column] == "number":
        graph_picker.set_class(column, bins=bins)
        st.toast(text.markdown(f"{column} is now the class, cut into {bins} bins."))
    else:
        graph_picker.set_class(column)


def _objection(picked: graph_picker.Picked, kinds: dict[str, str], column: str) -> str | None:
    """Why the column cannot be the class, if it cannot."""
    if column not in kinds or column not in picked.class_choices or column not in picked.graph.node_attributes:
        return "it is in no table of nodes"
    if kinds[column] != "number" and (count := _value_count(picked.graph, column)) > al.limits.CLASSES:
        return f"it has {count:,} values, and a graph has {al.limits.CLASSES} classes at most"
    return None


@cached
def _value_count(graph: al.Graph, column: str) -> int:
    return pd.Series(graph.node_attributes[column]).nunique()
