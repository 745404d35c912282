"""`sparsify`: each node keeps its best edges."""

import numpy as np

from .._numba.jit import kernel
from .._utils import parallel
from .._utils.arrays import Array, Floats, Integers
from .._utils.registry import Cost
from ..adjacency import Neighbours
from ..common_neighbours import count_cost
from ..graph import Graph
from ..nearest.ties import kth_largest
from .edges import Edges
from .registry import register_score

_ENTRIES_PER_TASK = 200_000


@kernel(allocates=False)
def _find_bars(
    lists: Neighbours, overlap: Floats, first: int, last: int, own: Floats, heap: Floats, bars: Floats
) -> None:
    for node in range(first, last):
        entries = lists.edge[lists.start[node] : lists.start[node + 1]]
        for place in range(len(entries)):
            own[place] = overlap[entries[place]]
        if len(entries):
            bars[node] = kth_largest(own[: len(entries)], np.inf, heap[: int(np.sqrt(len(entries)))])


def _overlap(edges: Edges) -> Floats:
    """Jaccard's. A self-loop gets 0, since a node that kept only its loop would be cut off."""
    overlap = edges.common / edges.either
    return np.where(edges.source == edges.target, 0, overlap) if edges.graph.has_loops else overlap


def _bars(graph: Graph, overlap: Floats) -> Floats:
    """For each node the overlap of its ⌊√d⌋-th best edge."""
    lists, bars, widest = graph.neighbours, np.zeros(graph.node_count), graph.degree.max(initial=0)
    parallel.run(
        lambda rows: _find_bars(lists, overlap, *rows, np.empty(widest), np.empty(widest), bars),
        parallel.row_ranges(lists.start, _ENTRIES_PER_TASK),
    )
    return bars


def _worked(edges: Edges, edge: int) -> str:
    (start, _, number), overlap = edges.graph.neighbours, _overlap(edges)
    ends = edges.source[edge], edges.target[edge]
    own: list[Integers] = [number[start[end] : start[end + 1]] for end in ends]
    tests = [f"{1 + np.sum(overlap[each] > overlap[edge])} ≤ √({len(each)})" for each in own]
    return f"1 if {tests[0]} or {tests[1]} else 0"


@register_score(
    "sparsify",
    title="Best edges only",
    formula="1 if r(i) ≤ √d(i) or r(j) ≤ √d(j) else 0, where r is the edge's rank by Jaccard among that end's edges",
    explanation="Each node keeps the few edges whose ends share the most neighbours, and the rest are deleted. No node "
    "is cut off.",
    citation="Satuluri, Parthasarathy and Ruan 2011",
    worked=_worked,
    cost=lambda graph: count_cost(graph) + Cost(once=4e-8 * len(graph.source)),
)
def sparsify(edges: Edges) -> Array:
    overlap = _overlap(edges)
    bars = _bars(edges.graph, overlap)
    return overlap >= np.minimum(parallel.repeated(bars, edges.graph.first_edge), bars[edges.target])
