"""DeepWalk as a matrix factorisation, then logistic regression."""

import numpy as np
from scipy import sparse

from .._utils import parallel
from .._utils.arrays import Floats
from .._utils.registry import Cost
from ..graph import Graph
from .base import OTHER_METHODS, Model, graph_size
from .linalg import as_float32, normalised, one_blas_thread, reciprocal, sparse_product, unit_weights
from .logistic.regression import logistic_cost, logistic_model
from .registry import register_classifier

WINDOW = 10
DIMENSIONS = 128
RANK = 512
CONTEXTS = 1024
_MAX_CELLS = 1 << 26
_ROUNDS = 2
_COLUMNS_AT_ONCE = 64
_PARTS = 4
"""Products are cut into this many tasks however many threads there are, so that they round alike everywhere."""


def _walked(symmetric: sparse.csr_array, columns: Floats) -> Floats:
    """(S + … + S¹⁰) / 10 times the columns."""
    total = np.empty_like(columns)

    def walk(some: slice) -> None:
        step = sparse_product(symmetric, columns[:, some])
        part = step.copy()
        for _ in range(WINDOW - 1):
            part += (step := sparse_product(symmetric, step))
        np.divide(part, WINDOW, out=total[:, some])

    parallel.run(walk, parallel.slices(columns.shape[1], _COLUMNS_AT_ONCE))
    return total


def _row_parts(tall: Floats) -> list[slice]:
    return parallel.slices(len(tall), len(tall) // _PARTS + 1)


def _product(tall: Floats, small: Floats) -> Floats:
    result = np.empty((len(tall), small.shape[1]), np.float32)
    parallel.run(lambda rows: np.matmul(tall[rows], small, out=result[rows]), _row_parts(tall))
    return result


def _inner(tall: Floats, other: Floats) -> Floats:
    """tallᵀ · other"""
    return np.sum(parallel.run(lambda rows: tall[rows].T @ other[rows], _row_parts(tall)), axis=0)


def _leading(matrix: Floats, count: int, power: float) -> Floats:
    """U Σ^power for the largest singular values of a tall matrix, without those that are only rounding."""
    from scipy.linalg import eigh

    gram, width = _inner(matrix, matrix).astype(np.float64), matrix.shape[1]
    wanted = {"subset_by_index": (width - count, width - 1)} if 4 * count < width else {"driver": "evd"}
    squares, directions = eigh(gram, **wanted)
    kept = np.flatnonzero(squares > 1e-6 * squares.max(initial=0))[-count:]
    return _product(matrix, (directions[:, kept] * squares[kept] ** ((power - 1) / 2)).astype(np.float32))


def _association(graph: Graph) -> Floats:
    """ln max(1, how much likelier than chance a short walk from each node meets each context): nodes × contexts.

    It is exact up to `RANK` nodes. Beyond, the walks are reduced to their leading directions by subspace iteration,
    as in Qiu et al.'s NetMF for large windows, and the contexts are a fixed random sample of the nodes.
    """
    symmetric, root = normalised(unit_weights(graph))
    symmetric, nodes, random = as_float32(symmetric), graph.node_count, np.random.default_rng(0)
    affordable = _MAX_CELLS // nodes
    if nodes <= RANK:
        basis = np.eye(nodes, dtype=np.float32)
    else:
        basis = random.standard_normal((nodes, min(RANK, affordable)), np.float32)
        for _ in range(_ROUNDS):
            basis = _leading(_walked(symmetric, basis), RANK, 0)
    within = _inner(basis, _walked(symmetric, basis))
    basis *= np.minimum(np.linalg.norm(root) * reciprocal(root), 1e15).astype(np.float32)[:, None]
    contexts = random.permutation(np.flatnonzero(root))[: min(CONTEXTS, affordable)]
    association = _product(basis, within @ basis[contexts].T)
    return np.log(association.clip(min=1, out=association), out=association)


def embedding(graph: Graph) -> Floats:
    """U √Σ for the largest singular values of the association matrix: nodes × at most 128."""
    if not graph.edge_count:
        return np.zeros((graph.node_count, 1), np.float32)
    with one_blas_thread():
        return _leading(_association(graph), DIMENSIONS, 0.5)


def _cost(graph: Graph) -> Cost:
    nodes, entries, _ = graph_size(graph)
    rank, contexts = (min(most, nodes, _MAX_CELLS // nodes) for most in (RANK, CONTEXTS))
    walks = (_ROUNDS + 1) * WINDOW * rank * (0.15 * entries + nodes)
    products = 0.02 * nodes * (5 * rank**2 + rank * contexts + contexts**2)
    seconds = 1e-9 * ((walks + products) / min(parallel.thread_count(), _PARTS) + 0.15 * (2 * rank**3 + contexts**3))
    memory = 4 * nodes * max(3.5 * rank, rank + 1.3 * contexts) + 30 * entries + 40 * contexts**2
    width = min(DIMENSIONS, contexts)
    return Cost(once=seconds, memory=memory) + logistic_cost(graph, nodes * width, width)


@register_classifier(
    "deepwalk",
    title="DeepWalk",
    explanation="Places nodes that random walks often join near each other in a space of 128 dimensions, and learns "
    "where each class lies.",
    formula="Logistic regression on U √Σ, where U Σ Vᵀ ≈ ln max(1, vol(W) (P + … + P¹⁰) D⁻¹ / 10) and P = D⁻¹ W",
    citation="Perozzi, Al-Rfou and Skiena (2014), KDD; as a factorisation, Qiu et al. (2018), WSDM",
    group=OTHER_METHODS,
    batch_size=lambda graph: 2,
    cost=_cost,
)
def deepwalk(graph: Graph) -> Model:
    return logistic_model(graph.derived("deepwalk", lambda: embedding(graph)), len(graph.classes))
