"""Why a candidate is on the list, in the user's terms: its ties to the examples, and its columns.

These describe what it shares with the examples. They are not the model's own weights.
"""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from .._utils.arrays import Array, Flags, Floats, Integers
from ..graph import Graph

_MOST_NAMED = 3
_MOST_COLUMNS = 3
_BINS = 5
_LEAST_LIFT, _LEAST_DEVIATIONS = 1.5, 3.0
"""A value is a reason if the examples have it this much more often than the other nodes, and clearly so."""
_LONGEST_VALUE = 40
_NO_STEP = -1


class Ties(NamedTuple):
    """The shortest ways from each node to the examples, up to two steps."""

    direct: sparse.csr_array
    """Nodes × nodes: each node's edges to examples."""
    through: Integers
    """Each node's neighbour with the largest share of its edges to examples, or -1 if none has any."""

    @property
    def direct_count(self) -> Integers:
        return np.diff(self.direct.indptr)


def ties(graph: Graph, members: Flags) -> Ties:
    nodes, weights = np.flatnonzero(members), graph.weights
    to_members = sparse.csr_array(weights[nodes].T)
    direct = sparse.csr_array((to_members.data, nodes[to_members.indices], to_members.indptr), shape=weights.shape)
    tied = np.flatnonzero((np.diff(direct.indptr) > 0) & ~members)
    tied = tied[np.argsort(direct.sum(axis=1)[tied] / graph.strength[tied], kind="stable")]
    # The later a neighbour comes in `tied`, the better it is.
    place, neighbour = weights[tied].tocoo().coords
    best = np.full(graph.node_count, _NO_STEP)
    np.maximum.at(best, neighbour, place)
    return Ties(direct, np.append(tied, _NO_STEP)[best])


def reasons(graph: Graph, members: Flags, nodes: Integers) -> Array:
    """One or two sentences for each of `nodes`. They cite no column that `graph.node_attributes` lacks."""
    of_ties = _tie_sentences(graph, members, nodes, _names(graph))
    columns = [name for name in (graph.features.columns if graph.features else ()) if name in graph.node_attributes]
    return of_ties + _column_sentences(graph, members, nodes, columns) if columns else of_ties


def _names(graph: Graph) -> Array:
    if graph.name_column is None:
        return graph.ids
    names = graph.node_attributes[graph.name_column]
    return np.where(pd.isna(names), graph.ids, names)


def _tie_sentences(graph: Graph, members: Flags, nodes: Integers, names: Array) -> Array:
    found = ties(graph, members)
    is_direct, through = found.direct_count[nodes] > 0, found.through[nodes]
    is_indirect = ~is_direct & (through != _NO_STEP)
    # Thousands of nodes share a go-between, so each sentence is made once.
    direct, indirect = np.empty((2, graph.node_count), object)
    tied = np.union1d(nodes[is_direct], through[is_indirect])
    rows = found.direct[tied]
    heaviest_first = names[rows.indices[np.lexsort((-rows.data, rows.tocoo().row))]].tolist()
    for node, (start, end) in zip(tied.tolist(), pairwise(rows.indptr.tolist()), strict=True):
        examples = _enumerated(heaviest_first[start:end])
        direct[node], indirect[node] = f"Linked to {examples}.", f"Linked through {names[node]} to {examples}."
    sentences = np.full(len(nodes), "No example within two steps.", object)
    sentences[is_direct], sentences[is_indirect] = direct[nodes[is_direct]], indirect[through[is_indirect]]
    return sentences


def _enumerated(examples: list[str]) -> str:
    if len(examples) == 1:
        return f"the example {examples[0]}"
    opening = ", among them" if len(examples) > _MOST_NAMED else ":"
    return f"{len(examples):,} examples{opening} {', '.join(examples[:_MOST_NAMED])}"


def _column_sentences(graph: Graph, members: Flags, nodes: Integers, columns: list[str]) -> Array:
    assert graph.features is not None
    best = np.zeros((len(nodes), _MOST_COLUMNS))
    which = np.zeros(best.shape, int)
    for number, name in enumerate(columns):
        lifts = np.column_stack([best, _lifts(graph.features.columns[name], members)[nodes]])
        order = np.argsort(-lifts, axis=1, kind="stable")[:, :_MOST_COLUMNS]
        best = np.take_along_axis(lifts, order, axis=1)
        which = np.take_along_axis(np.column_stack([which, np.full(len(nodes), number)]), order, axis=1)
    sentences = np.full(len(nodes), "", object)
    for slot in range(_MOST_COLUMNS):
        opening = ", " if slot else " Like the examples in "
        for number in np.unique(which[best[:, slot] > 0, slot]):
            rows, name = (best[:, slot] > 0) & (which[:, slot] == number), columns[number]
            sentences[rows] += f"{opening}{name} (" + _texts(graph.node_attributes[name][nodes[rows]]) + ")"
    sentences[best[:, 0] > 0] += "."
    return sentences


def _lifts(values: Array, members: Flags) -> Floats:
    """For each node, how many times commoner its value is among the examples than elsewhere; 0 if not clearly so."""
    codes = pd.factorize(values, use_na_sentinel=False)[0]
    if values.dtype != object and codes.max() > _BINS:
        cuts = np.unique(np.nanquantile(values, np.arange(1, _BINS) / _BINS))
        codes = np.where(np.isnan(values), _BINS, np.searchsorted(cuts, values))
    count, size = np.bincount(codes, members), members.sum()
    expected = size * (np.bincount(codes) - count + 0.5) / (len(codes) - size + 1)
    deviation = np.sqrt(expected * (1 - expected / size) + 1)
    is_clear = (count >= _LEAST_LIFT * expected) & (count - expected >= _LEAST_DEVIATIONS * deviation)
    return np.where(is_clear, count / expected, 0)[codes]


def _texts(values: Array) -> Array:
    codes, distinct = pd.factorize(values)
    texts = [f"{value:.10g}" if isinstance(value, float) else str(value) for value in distinct.tolist()]
    short = [text if len(text) <= _LONGEST_VALUE else text[: _LONGEST_VALUE - 1] + "…" for text in texts]
    return np.array([*short, "blank"], object)[codes]
