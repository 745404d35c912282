"""What a score is given."""

from functools import cached_property

import numpy as np
import pandas as pd

from .._utils import parallel
from .._utils.arrays import Array, Floats, Integers, frozen
from ..common_neighbours import count_common, sum_over_common
from ..errors import InputError
from ..graph import Graph


class Edges:
    """A graph's edges as arrays with one value for each edge. It holds no hidden label.

    Attributes
    ----------
    source, target, weight : ndarray
        The edge's ends as node numbers, and its weight.
    source_degree, target_degree, source_strength, target_strength : ndarray
        Each end's number of neighbours, and total weight.
    common, either : ndarray
        The number of nodes that are a neighbour of both ends, and of either.
    graph : Graph
        The whole graph, without its labels. A score that `uses_labels` finds the known ones in it.

    Examples
    --------
    >>> import assortlab as al
    >>> edges = al.Edges(al.load("karate"))
    >>> len(edges), int(edges.common.max())
    (78, 10)
    """

    def __init__(self, graph: Graph, known: Integers | None = None) -> None:
        self.graph = graph.without_labels() if known is None else graph.without_labels().with_labels(known)
        self.source, self.target, self.weight = graph.source, graph.target, graph.weight

    def __len__(self) -> int:
        return len(self.source)

    def _at_source(self, values: Array) -> Floats:
        return frozen(parallel.repeated(values.astype(np.float64), self.graph.first_edge))

    def _at_target(self, values: Array) -> Floats:
        return frozen(values.astype(np.float64).take(self.target))

    @cached_property
    def source_degree(self) -> Floats:
        return self._at_source(self.graph.degree)

    @cached_property
    def target_degree(self) -> Floats:
        return self._at_target(self.graph.degree)

    @cached_property
    def source_strength(self) -> Floats:
        return self._at_source(self.graph.strength)

    @cached_property
    def target_strength(self) -> Floats:
        return self._at_target(self.graph.strength)

    @property
    def common(self) -> Integers:
        """The number of common neighbours."""
        return count_common(self.graph)

    @property
    def either(self) -> Integers:
        """The number of nodes that are a neighbour of either end."""
        degree = self.graph.degree.astype(np.int32)
        count = parallel.repeated(degree, self.graph.first_edge)
        count += degree.take(self.target, mode="clip")
        count -= self.common
        return count

    def sum_over_common(self, node_values: Array) -> Floats:
        """The sum, over the common neighbours, of a value given for each node."""
        values = np.array(node_values, np.float64)
        if values.shape != (self.graph.node_count,):
            raise InputError(f"Give one value for each of the {self.graph.node_count} nodes.")
        return sum_over_common(self.graph, values)

    def common_neighbours(self, edge: int) -> Integers:
        """The node numbers of one edge's common neighbours."""
        start, other, _ = self.graph.neighbours
        i, j = self.source[edge], self.target[edge]
        return np.intersect1d(other[start[i] : start[i + 1]], other[start[j] : start[j + 1]]).astype(np.int64)

    def between(self, i: int, j: int) -> int | None:
        """The number of the edge between two nodes, if there is one."""
        start, other, edge = self.graph.neighbours
        found = edge[start[i] : start[i + 1]][other[start[i] : start[i + 1]] == j]
        return int(found[0]) if len(found) else None

    def name(self, edge: int) -> str:
        return f"{self.graph.ids[self.source[edge]]!r} – {self.graph.ids[self.target[edge]]!r}"

    def attribute(self, name: str) -> Floats:
        """An edge column as numbers."""
        if name not in self.graph.edge_attributes:
            columns = ", ".join(self.graph.edge_attributes) or "none"
            raise InputError(f"The edges have no column {name!r}. They have: {columns}.")
        values = self.graph.edge_attributes[name]
        numbers = np.asarray(pd.to_numeric(values, errors="coerce"), np.float64)
        if len(bad := np.flatnonzero(np.isnan(numbers))):
            problem = "is empty" if pd.isna(values[bad[0]]) else f"holds {values[bad[0]]!r}"
            raise InputError(f"The column {name!r} {problem} for the edge {self.name(bad[0])}. A score needs a number.")
        return numbers
