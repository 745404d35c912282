"""The picker's controls for reading a graph. Each group returns the options of `al.load` that differ from the usual."""

import math
from collections.abc import Hashable, Sequence
from typing import Any, NamedTuple

import streamlit as st

import assortlab as al

from ..server import settings
from ..server.cache import cached
from .graph_origin import Origin
from .option_names import ABOUT, weight_title


class Offer(NamedTuple):
    """What a source lets the visitor choose, and what it usually has."""

    weights: list[str]
    layers: list[str]
    classes: list[str]
    usual: dict[str, Any]
    has_matrix: bool
    has_dated_edges: bool


def offer(origin: Origin) -> Offer:
    return _offer(origin.identity, origin)


@cached
def _offer(identity: Hashable, _origin: Origin) -> Offer:
    source = _origin.read()
    options = source.options
    usual = {
        "weight": options.weight or "",
        "log_weights": options.log_weights,
        "keep_self_loops": options.keep_self_loops,
        "layers": list(options.layers or source.relation_choices),
        "label": options.label or "",
        "missing": list(options.missing),
        "bins": options.bins or 0,
        "features": list(options.features),
        "edges_before": options.edges_before or "",
    }
    relations, has_matrix = (
        list(dict.fromkeys([*source.relation_choices, *options.layers])),
        bool(source.feature_matrices),
    )
    return Offer(source.weight_choices, relations, source.label_choices, usual, has_matrix, source.has_dated_edges)


def _name(picker: str, setting: str) -> str:
    return setting if picker == "dataset" else f"{picker}_{setting}"


def reset(picker: str) -> None:
    for setting in settings.READING:
        settings.write(_name(picker, setting), None)


def ask_before_building(picker: str, origin: Origin) -> dict[str, Any]:
    """Drawn before the graph is built, so that a choice which makes building fail can be changed back."""
    offered = offer(origin)
    usual = offered.usual
    weights = {name: weight_title(name) for name in (*offered.weights, usual["weight"])}
    chosen = {
        "weight": settings.choice(
            _name(picker, "weight"), "Weight of an edge", weights, default=usual["weight"], help=ABOUT["weight"]
        ),
        "log_weights": settings.switch(
            _name(picker, "log_weights"), "Take the logarithm", default=usual["log_weights"], help=ABOUT["log_weights"]
        ),
    }
    if len(offered.layers) > 1:
        name, about = _name(picker, "layers"), ABOUT["layers"]
        chosen["layers"] = settings.choices(name, "Relations", offered.layers, default=usual["layers"], help=about)
        if not chosen["layers"]:
            raise al.InputError("Choose at least one relation.")
    if offered.has_dated_edges:
        chosen["edges_before"] = _ask_last_date(_name(picker, "edges_before"), usual["edges_before"])
    chosen |= _ask_class(picker, offered)
    return {option: value for option, value in chosen.items() if value != usual[option]}


def _ask_last_date(name: str, usual: str) -> str:
    return settings.show(
        st.text_input,
        "Only edges from before",
        name,
        settings.read(name, usual, str),
        on_change=lambda new: settings.write(name, new.strip() or None),
        placeholder="Any date",
        help=ABOUT["edges_before"],
    )


def _ask_class(picker: str, offered: Offer) -> dict[str, Any]:
    chosen: dict[str, Any] = {}
    usual, column, bins, missing = offered.usual, *(_name(picker, name) for name in ("class", "bins", "missing"))
    if len(offered.classes) > 1:

        def choose_class(new: object) -> None:
            settings.write(column, new)
            settings.write(bins, None)

        columns = {name: name or "Not chosen" for name in (*offered.classes, usual["label"])}
        chosen["label"] = settings.show(
            st.selectbox,
            "Class",
            column,
            settings.read(column, usual["label"], lambda given: settings.one_of(columns, given)),
            on_change=choose_class,
            options=list(columns),
            format_func=columns.get,
            help=ABOUT["label"],
        )
    other_column = chosen.get("label", usual["label"]) != usual["label"]
    if other_column or bins in settings.current():
        chosen["bins"] = settings.read(bins, 0 if other_column else usual["bins"], _parse_bins)
        settings.show(
            st.text_input,
            "Bins, for a column of numbers",
            bins,
            _bins_text(chosen["bins"]) if chosen["bins"] else "",
            on_change=lambda new: settings.write(bins, new.strip() or None),
            help="How many bins of equal size, such as 4. Or where to cut, with commas: 18, 65",
        )
    if values := settings.current().get(missing):
        options = list(dict.fromkeys([*usual["missing"], *filter(None, values)]))
        chosen["missing"] = settings.choices(missing, "Treat as unlabelled", options, default=usual["missing"])
    return chosen


def _bins_text(bins: int | Sequence[float]) -> str:
    return str(bins) if isinstance(bins, int) else ", ".join(str(float(cut)) for cut in bins)


def _parse_bins(given: str) -> int | list[float]:
    try:
        if given.strip().isdecimal():
            if 2 <= int(given) <= al.limits.CLASSES:
                return int(given)
        elif (cuts := sorted({float(cut) for cut in given.split(",") if cut.strip()})) and all(
            map(math.isfinite, cuts)
        ):
            return cuts
    except ValueError:
        pass
    raise ValueError(f"Give a number of bins from 2 to {al.limits.CLASSES}, or cut points with commas.")


def ask_about_graph(picker: str, origin: Origin, graph: al.Graph) -> dict[str, Any]:
    """The switches for features and directions. `graph` is built without their changes."""
    changes: dict[str, Any] = {}
    usual = graph.features is not None
    if usual or offer(origin).has_matrix or _has_usable_column(graph):
        name = _name(picker, "features")
        if settings.switch(name, "Use the node features", default=usual, help=ABOUT["features"]) != usual:
            changes["features"] = "none" if usual else "all"
    if graph.rows is not None:
        name, about = _name(picker, "directions"), ABOUT["directions"]
        if settings.switch(name, "Use the directions", default=graph.directions, help=about) != graph.directions:
            changes["directions"] = not graph.directions
    return changes


@cached
def _has_usable_column(graph: al.Graph) -> bool:
    return any(column.reason is None for column in graph.screen_columns().values())


def ask_about_loops(picker: str, origin: Origin, graph: al.Graph) -> dict[str, Any]:
    if not graph.self_loop_count:
        return {}
    usual, label = offer(origin).usual["keep_self_loops"], f"Count its {graph.self_loop_count:,} self-loops"
    kept = settings.switch(_name(picker, "loops"), label, default=usual, help=ABOUT["keep_self_loops"])
    return {} if kept == usual else {"keep_self_loops": kept}
