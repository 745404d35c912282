"""All that `auto` works out about a graph before it sees a label."""

from functools import cached_property

import numpy as np
from scipy import sparse

from ..._utils.arrays import Array, Floats
from ..._utils.stopping import checkpoint
from ...adjacency import symmetric_matrix
from ...common_neighbours import count_common
from ...graph import Graph
from ..linalg import as_float32, normalised, reciprocal, rescaled
from .roles import roles

_LEAK = 1e-4
_WIDEST = np.log(1e9)
"""Weights are clipped to this log ratio from their median, so that float32 holds every sum and quotient."""


class Structure:
    """float32 matrices over the nodes. None depends on the unit of the weights, or on self-loops."""

    def __init__(self, graph: Graph) -> None:
        if graph.has_loops:
            graph = graph.with_weights(graph.weight * (graph.source != graph.target))
        weight = relative(graph.weight)

        def matrix(values: Array) -> sparse.csr_array:
            checkpoint()
            return symmetric_matrix(graph.neighbours, values)

        plain = matrix(weight)
        symmetric, root = normalised(plain)
        self.root = np.maximum(root, 1e-6).astype(np.float32)
        self.leaky = as_float32(symmetric * (1 - _LEAK))
        """D^-½ W D^-½, a little reduced so that the harmonic function converges in float32 whatever the weights."""
        self.independent = as_float32(normalised(matrix(weight / (1 + count_common(graph))))[0])
        """Weights divided by 1 + the common neighbours, so that a clique counts about as one neighbour."""

        close = matrix(weight * _closeness(graph))
        self.close = as_float32(normalised(close)[0])
        """Weights that grow with the common neighbours."""
        checkpoint()
        itself = sparse.diags_array(close.max(axis=1).toarray().ravel())
        checkpoint()
        self.close_rows = with_intercept(unit_length(sparse.csr_array(close + itself)))

        # Counts are heavy-tailed, and a few heavy edges should not outweigh the rest.
        damped = matrix(np.log2(1 + weight))
        self.damped = as_float32(damped)
        self.unit_rows = with_intercept(unit_length(damped))
        # A heavy edge may mean something else than a light one, so it gets a second column.
        rows = _beside(self.damped, plain > 1.001)
        rows.data /= np.sqrt(max(_squares(rows).mean(), 1e-12))
        self.rows = with_intercept(rows)
        self.roles = roles(plain, close, matrix(count_common(graph)).sum(axis=1))

    @cached_property
    def mean(self) -> sparse.csr_array:
        """Takes the mean over each node's neighbours."""
        return averaging(self.damped)


def structure_of(graph: Graph) -> Structure:
    return graph.derived("auto structure", lambda: Structure(graph))


def relative(weight: Floats) -> Floats:
    """In units of the median."""
    logs = np.log(weight)
    return np.exp(np.clip(logs - np.median(logs if len(logs) else 0), -_WIDEST, _WIDEST))


def averaging(weights: sparse.csr_array) -> sparse.csr_array:
    return as_float32(rescaled(weights, reciprocal(weights.sum(axis=1))))


def _closeness(graph: Graph) -> Floats:
    """Jaccard, smoothed less than in `blend` so that small groups stand out, and lowered at hubs."""
    i, j, k = graph.degree[graph.source], graph.degree[graph.target], count_common(graph)
    return (k + 2) / (i + j - k + 30) / ((1 + i / 30) * (1 + j / 30)) ** 2


def _squares(weights: sparse.csr_array) -> Floats:
    checkpoint()
    return sparse.csr_array((weights.data**2, weights.indices, weights.indptr), weights.shape).sum(axis=1)


def _beside(left: sparse.csr_array, right: sparse.csr_array) -> sparse.csr_array:
    checkpoint()
    joined = sparse.hstack([left, right], format="csr")
    checkpoint()
    return joined


def unit_length(weights: sparse.csr_array) -> sparse.csr_array:
    return rescaled(weights, reciprocal(np.sqrt(_squares(weights))))


def with_intercept(rows: sparse.csr_array) -> sparse.csr_array:
    checkpoint()
    return _beside(as_float32(rows), sparse.csr_array(np.ones((rows.shape[0], 1), np.float32)))
