"""ReFeX's raw measurements: the base features of a node's two regions, and sums of a feature around each node."""

from functools import cached_property

import numpy as np

from ..._numba.jit import is_stopped, kernel
from ..._utils import parallel
from ..._utils.arrays import Floats, Integers
from ..._utils.stopping import checkpoint
from ...adjacency import symmetric_matrix
from ...common_neighbours import count_common
from ...graph import Graph
from ..linalg import sparse_product_float64

CHILDREN = ("wn1", "wnm1", "xe1")
"""Of the ten features that ReFeX derives from each one, only these can survive pruning. Every other has the same bins
as one of these or as the parent, and pruning breaks that tie by name.
"""


@kernel
def _add_to_common(
    start: Integers, other: Integers, weight: Floats, marks: Floats, sums: Floats, stop: Integers
) -> None:
    """Add each edge's weight to the common neighbours of its ends, scanning the shorter list."""
    for node in range(len(sums)):
        if is_stopped(stop):
            return
        begin, end = start[node], start[node + 1]
        for entry in range(begin, end):
            marks[other[entry]] = 1.0
        for entry in range(begin, end):
            neighbour, value = other[entry], weight[entry]
            first, last = start[neighbour], start[neighbour + 1]
            if last - first < end - begin or (last - first == end - begin and neighbour < node):
                for place in range(first, last):
                    sums[other[place]] += value * marks[other[place]]
        for entry in range(begin, end):
            marks[other[entry]] = 0.0


class Regions:
    """Region 0 of a node is the node, and region 1 adds its neighbours. Each edge counts as two directed edges."""

    def __init__(self, graph: Graph) -> None:
        is_loop = graph.source == graph.target
        self._seen = graph.degree > 0
        self._loop_weight = 2.0 * np.bincount(graph.source[is_loop], graph.weight[is_loop], graph.node_count)
        self._graph = graph = graph.with_weights(graph.weight * ~is_loop) if graph.has_loops else graph
        self._degree = graph.degree.astype(np.float64)
        self._links = symmetric_matrix(graph.neighbours, np.ones(len(graph.source)))
        self._common = symmetric_matrix(graph.neighbours, count_common(graph).astype(np.float64))

    @cached_property
    def base(self) -> dict[str, Floats]:
        """The 26 base features by name."""
        graph, links, degree, strength = self._graph, self._links, self._degree, self._graph.strength
        loops, loop_weight = (self._loop_weight > 0).astype(np.float64), self._loop_weight
        among = self._common @ np.ones(graph.node_count)
        among_weight = self._weight_among_neighbours(among)
        checkpoint()
        leaving = links @ degree - degree - among
        # A difference of large sums need not be exactly 0 when no edge leaves.
        leaving_weight = np.where(leaving > 0, np.maximum(links @ strength - strength - among_weight, 0), 0)
        inside = 2 * degree + among + loops + links @ loops
        inside_weight = 2 * strength + among_weight + loop_weight + links @ loop_weight
        features = {"wn0": 1.0 * self._seen, "wn1": (degree + 1) * self._seen}
        for region, within, crossing in (
            (0, (loops, loop_weight), (degree, strength)),
            (1, (inside, inside_weight), (leaving, leaving_weight)),
        ):
            checkpoint()
            both = (2 * crossing[0], 2 * crossing[1])
            for edges, (count, total) in {"we": within, "xes": crossing, "xed": crossing, "xe": both}.items():
                features[f"{edges}u{region}"] = count
                features[f"{edges}t{region}"] = total
                features[f"{edges}m{region}"] = total / np.maximum(count, 1)
        return features

    def _weight_among_neighbours(self, count: Floats) -> Floats:
        graph = self._graph
        if np.all(graph.weight == graph.weight[:1]):
            return count * graph.weight.max(initial=0)
        sums = np.zeros(graph.node_count)
        start, other, _ = graph.neighbours
        parallel.interruptible(_add_to_common, start, other, graph.weights.data, np.zeros_like(sums), sums)
        return 2 * sums

    def children(self, parents: Integers) -> dict[str, Floats]:
        """The three children of each of these features; all arrays are features × nodes."""
        values, degree = np.array(parents.T, np.float64, order="C"), self._degree[:, None]
        around = sparse_product_float64(self._links, values)
        # Walks of two steps, less those that end at the node itself or at one of its neighbours.
        outside = (
            sparse_product_float64(self._links, around) - degree * values - sparse_product_float64(self._common, values)
        )
        return {"wn1": 2 * around.T, "wnm1": (2 * around / (degree + 1)).T, "xe1": 2 * outside.T}
