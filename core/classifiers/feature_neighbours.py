"""Which nodes have the most similar features. Neither labels nor the order of the nodes play any part."""

from typing import Any

import numpy as np
from scipy import sparse

from .._numba.jit import kernel
from .._utils import parallel
from .._utils.arrays import Floats, frozen
from .._utils.registry import Cost
from ..adjacency import Neighbours
from ..graph import Graph
from ..nearest.cells import search_seconds
from ..nearest.points import distinct_rows, nearest_points
from .encoding import dense, encode, encoded_width
from .linalg import one_blas_thread, sparse_product

DIMENSIONS = 64
_SAMPLE = 20_000
_ENTRIES_PER_TASK = 200_000


def _times(matrix: Any, columns: Floats) -> Floats:
    """Each row is summed in the same order wherever it stands, so equal rows give equal bits. BLAS promises less."""
    parts = parallel.slices(matrix.shape[0], matrix.shape[0] if sparse.issparse(matrix) else 10_000)
    return np.concatenate(parallel.run(lambda rows: sparse_product(sparse.csr_array(matrix[rows]), columns), parts))


def _directions(matrix: Any) -> Floats:
    """The leading right singular vectors, as columns, of a sample of the different rows."""
    from sklearn.utils.extmath import randomized_svd

    sketch = _times(matrix, np.random.default_rng(0).standard_normal((matrix.shape[1], 16), np.float32))
    sample = matrix[distinct_rows(sketch).first[:_SAMPLE]]
    with one_blas_thread():
        return parallel.abandonable(lambda: randomized_svd(sample, DIMENSIONS, n_iter=3, random_state=0))[2].T


def _reduced(matrix: Any) -> Floats:
    if matrix.shape[1] <= DIMENSIONS:
        return np.ascontiguousarray(dense(matrix), np.float32)
    return _times(matrix, np.ascontiguousarray(_directions(matrix), np.float32))


def _unit_rows(vectors: Floats) -> Floats:
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
    return np.divide(vectors, lengths, out=np.zeros_like(vectors), where=lengths > 0)


@kernel(allocates=False)
def _average(lists: Neighbours, vectors: Floats, first: int, last: int, total: Floats, means: Floats) -> None:
    # In float64, where sums of float32 values come out alike in any order.
    start, other, _ = lists
    for node in range(first, last):
        degree = start[node + 1] - start[node]
        if not degree:
            continue
        for axis in range(len(total)):
            total[axis] = 0
        for entry in range(start[node], start[node + 1]):
            row = vectors[other[entry]]
            for axis in range(len(total)):
                total[axis] += row[axis]
        for axis in range(len(total)):
            means[node, axis] = total[axis] / degree


def _neighbour_means(graph: Graph, vectors: Floats) -> Floats:
    """Weights play no part. A node without neighbours keeps its own vector."""
    lists, given, means = graph.neighbours, frozen(vectors), vectors.copy()
    parallel.run(
        lambda rows: _average(lists, given, *rows, np.empty(given.shape[1]), means),
        parallel.row_ranges(lists.start, _ENTRIES_PER_TASK),
    )
    return means


def feature_vectors(graph: Graph, hops: int = 0) -> Floats:
    """The encoded features in at most `DIMENSIONS` columns, plus their means one step away, and so on up to `hops`.

    Vectors of words have length 1, so that their distances rank as their cosines do.
    """

    def compute() -> Floats:
        matrix = encode(graph).matrix
        scaled = _unit_rows if sparse.issparse(matrix) else np.asarray
        total = means = graph.derived("reduced features", lambda: scaled(_reduced(matrix)))
        for _ in range(hops if graph.edge_count else 0):
            means = _neighbour_means(graph, means)
            total = total + means
        return frozen(scaled(total))

    return graph.derived(("feature vectors", hops), compute)


def feature_choices(graph: Graph, k: int = 10, hops: int = 0) -> sparse.csr_array:
    """Row i holds a 1 for each of the k nodes nearest to node i by `feature_vectors`; tied nodes share a place."""

    def compute() -> sparse.csr_array:
        vectors = feature_vectors(graph, hops)
        if not sparse.issparse(encode(graph).matrix) or (has_words := vectors.any(axis=1)).all():
            return nearest_points(vectors, k)
        # A node without words is like no other, though it lies closer to each than most do.
        spread = sparse.eye_array(len(vectors), dtype=np.float32, format="csr")[has_words]
        return sparse.csr_array(spread.T @ nearest_points(vectors[has_words], k) @ spread)

    return graph.derived(("feature choices", k, hops), compute)


def feature_neighbours(graph: Graph, k: int = 10, hops: int = 0) -> sparse.csr_array:
    """The symmetric form of `feature_choices`, in float32: two nodes are joined if either chose the other."""
    chosen = feature_choices(graph, k, hops)
    return sparse.csr_array(chosen.maximum(chosen.T))


def feature_neighbours_cost(graph: Graph, k: int = 10, hops: int = 0) -> Cost:
    nodes, width = graph.node_count, encoded_width(graph)
    axes = min(width, DIMENSIONS)
    reduction = 0.1 + 2e-9 * min(nodes, _SAMPLE) * width if width > DIMENSIONS else 0
    serial = reduction + nodes * (4e-8 * axes + 1e-7 * k) + 3e-9 * hops * len(graph.source) * axes
    return Cost(
        once=serial + search_seconds(nodes, axes) / parallel.thread_count(), memory=nodes * (32 * axes + 80 * k)
    )
