"""All that `auto` works out about a graph before it sees a label."""

import numpy as np
from scipy import sparse

from ..._utils.arrays import Array, Floats
from ...adjacency import symmetric_matrix
from ...graph import Graph
from ...scores.edges import Edges
from ..linalg import normalised, reciprocal, rescaled, single
from .roles import roles

_WIDEST = np.log(1e9)
"""Weights are clipped to this log ratio from their median, so that float32 holds every sum and quotient."""


class Structure:
    """float32 matrices over the nodes. None depends on the unit of the weights, or on self-loops."""

    def __init__(self, graph: Graph) -> None:
        if graph.has_loops:
            graph = graph.with_weights(graph.weight * (graph.source != graph.target))
        edges, logs = Edges(graph), np.log(graph.weight)
        weight = np.exp(np.clip(logs - np.median(logs if len(logs) else 0), -_WIDEST, _WIDEST))

        def matrix(values: Array) -> sparse.csr_array:
            return symmetric_matrix(graph.neighbours, values)

        plain = matrix(weight)
        symmetric, root = normalised(plain)
        self.symmetric, self.root = single(symmetric), np.maximum(root, 1e-6).astype(np.float32)
        self.independent = single(normalised(matrix(weight / (1 + edges.common)))[0])
        """Weights divided by 1 + the common neighbours, so that a clique counts about as one neighbour."""

        close = matrix(weight * _closeness(edges))
        self.close = single(normalised(close)[0])
        """Weights that grow with the common neighbours."""
        itself = sparse.diags_array(close.max(axis=1).toarray())
        self.close_rows = _with_intercept(_unit_length(sparse.csr_array(close + itself)))

        # Counts are heavy-tailed, and a few heavy edges should not drown the rest.
        damped = matrix(np.log2(1 + weight))
        self.damped = single(damped)
        self.unit_rows = _with_intercept(_unit_length(damped))
        # A heavy edge may mean something else than a light one, so it gets a second column.
        rows = sparse.hstack([self.damped, plain > 1.001], format="csr")
        self.rows = _with_intercept(rows / np.sqrt(max(_squares(rows).mean(), 1e-12)))
        self.roles = roles(plain, close, matrix(edges.common).sum(axis=1))


def _closeness(edges: Edges) -> Floats:
    """Jaccard, smoothed less than in `blend` so that small groups stand out, and lowered at hubs."""
    i, j, k = edges.source_degree, edges.target_degree, edges.common
    return (k + 2) / (i + j - k + 30) / ((1 + i / 30) * (1 + j / 30)) ** 2


def _squares(weights: sparse.csr_array) -> Floats:
    return weights.power(2).sum(axis=1)


def _unit_length(weights: sparse.csr_array) -> sparse.csr_array:
    return rescaled(weights, reciprocal(np.sqrt(_squares(weights))))


def _with_intercept(rows: sparse.csr_array) -> sparse.csr_array:
    ones = sparse.csr_array(np.ones((rows.shape[0], 1), np.float32))
    return sparse.hstack([single(rows), ones], format="csr")
