"""Measures of a node's place in the graph, which know nothing of classes."""

import numpy as np
from scipy import sparse

from ..._utils.arrays import Floats
from ..._utils.stopping import checkpoint
from ..linalg import reciprocal, rescaled

_DEGREE_BANDS = 5
_BAND_WEIGHT = 1.5
_PAGERANK_STEPS = 10


def _standardised(measures: list[Floats]) -> Floats:
    checkpoint()
    table = np.column_stack(measures)
    table -= table.mean(axis=0)
    checkpoint()
    return (table / np.maximum(table.std(axis=0), 1e-3)).astype(np.float32)


def roles(plain: sparse.csr_array, close: sparse.csr_array, triangles: Floats) -> Floats:
    """Nodes × measures of the node and of its neighbours. `triangles` counts each of a node's triangles twice."""
    links = plain.sign()
    degree, strength = links.sum(axis=1), plain.sum(axis=1)
    alone, size, mean = degree == 0, np.log1p(degree), rescaled(links, reciprocal(degree))

    def largest_nearby(values: Floats) -> Floats:
        checkpoint()
        return (
            sparse.csr_array((values[plain.indices], plain.indices, plain.indptr), plain.shape)
            .max(axis=1)
            .toarray()
            .ravel()
        )

    weight = np.log(strength * reciprocal(degree) + alone)
    checkpoint()
    clustering = triangles / np.maximum(degree * (degree - 1), 1)
    neighbour_size = mean @ size
    attention = np.log(0.05 + links @ reciprocal(degree))
    measures = [
        size,
        np.log1p(strength),
        weight,
        clustering,
        np.log1p(triangles),
        neighbour_size,
        largest_nearby(size),
        np.log(largest_nearby(reciprocal(degree)) + alone),
        attention,
        np.log(close.sum(axis=1) / (close.data.mean() if close.nnz else 1) + alone),
        np.log(0.02 + plain @ reciprocal(strength)),
        *(mean @ measure for measure in (clustering, weight, neighbour_size, attention)),
    ]
    checkpoint()
    bands = np.linspace(np.log(2), size.max(), _DEGREE_BANDS)
    neighbours_by_band = np.log1p(links @ np.exp(-2 * (size[:, None] - bands) ** 2))
    return np.hstack([_standardised(measures), _BAND_WEIGHT * _standardised(list(neighbours_by_band.T))])


def directed_roles(arcs: sparse.csr_array) -> Floats:
    """Nodes × measures of what the node sends and receives, and of what its targets and its sources do."""
    links = arcs.sign()
    reverse = links.T.tocsr()
    sent, received, mutual = links.sum(axis=1), reverse.sum(axis=1), links.multiply(reverse).sum(axis=1)
    rank = np.ones(len(sent))
    for _ in range(_PAGERANK_STEPS):
        checkpoint()
        rank = 0.15 + 0.85 * (reverse @ (rank * reciprocal(sent)))
    shared = [np.log1p(sent), np.log1p(received), mutual * reciprocal(sent), np.log(rank)]
    measures = [
        *shared,
        shared[0] - shared[1],
        np.log1p(mutual),
        mutual * reciprocal(received),
        np.log1p(arcs.sum(axis=1)) - np.log1p(arcs.sum(axis=0)),
        *(links @ measure * reciprocal(sent) for measure in shared),
        *(reverse @ measure * reciprocal(received) for measure in shared),
    ]
    return _standardised(measures)
