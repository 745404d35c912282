"""Arithmetic on all the connected parts of a graph at once."""

import numpy as np

from .._utils.arrays import Floats, Integers
from ..graph import Graph


class Parts:
    def __init__(self, graph: Graph) -> None:
        self.of_node = graph.component.astype(np.int64)
        self.size = np.bincount(self.of_node)
        self.members = np.argsort(self.of_node, kind="stable")
        self.first = np.cumsum(self.size) - self.size
        """Where each part starts in `members`."""

    def mean(self, values: Floats) -> Floats:
        """For each part, the mean of each column over its nodes."""
        return np.add.reduceat(values[self.members], self.first) / self.size[:, None]

    def largest(self, values: Floats) -> Integers:
        """For each part, its node with the largest value."""
        return np.lexsort((-values, self.of_node))[self.first]

    def standardised(self, positions: Floats) -> Floats:
        """Each part centred on 0, with a mean squared distance of 1 from there."""
        centred = positions - self.mean(positions)[self.of_node]
        spread = np.sqrt(self.mean(centred**2).sum(axis=1))
        return centred / np.maximum(spread, 1e-12)[self.of_node, None]
