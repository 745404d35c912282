"""Methods whose answer solves one sparse linear system: `harmonic`, `spreading`, `rwr` and `linbp`."""

from collections.abc import Callable
from contextlib import suppress
from typing import TypeAlias

import numpy as np
from scipy import sparse

from .._utils import parallel
from .._utils.arrays import Flags, Floats, Integers
from .._utils.registry import Cost
from .._utils.stopping import checkpoint
from ..graph import Graph
from .base import OTHER_METHODS, Model, graph_size
from .laplacian import harmonic_extension
from .linalg import (
    ConvergenceError,
    as_float32,
    normalised,
    one_blas_thread,
    reciprocal,
    rescaled,
    solve,
    sparse_product,
    sparse_product_float64,
    unit_weights,
)
from .logistic.regression import fit_logistic, logistic_cost
from .priors import known_shares, scaled
from .registry import register_classifier
from .terms import Votes, plain_votes

ALPHA = 0.9
"""In `spreading`, the part of a node's value that comes from its neighbours."""
RESTART = 0.5
"""In `rwr`, the chance at each step that the walk starts again."""
REACH = 0.5
"""In `linbp`, the compatibilities are scaled to this share of the strength at which beliefs would diverge."""
PRIOR_EDGES = 3
READ_OUT_C = 10.0
# Each round solves in float32 for what the rounds before it left, which is measured in float64.
_ROUND_TOLERANCE, _ROUND_STEPS = 1e-5, 80
_TOLERANCE = 1e-8
_SMALLEST = 1e-280
_MAX_ROUNDS = 200
_FAINT, _LOST = 1e-200, 1e-240
_BAND = 1500
"""Within this many steps, any value fades from 1 to below `_SMALLEST`."""


_RowMap: TypeAlias = Callable[[Floats], Floats]


def _each_split(graph: Graph, estimate: Callable[[Floats], Floats]) -> Model:
    """`estimate` takes the one-hot known labels to scores from 0 up; a node whose scores are all 0 gets the shares."""
    classes = len(graph.classes)

    def model(known: Integers, seeds: Integers) -> Floats:
        answer = np.empty((*known.shape, classes), np.float32)
        with one_blas_thread():
            for split, shares in enumerate(known_shares(known, classes)):
                scores = estimate((known[split, :, None] == np.arange(classes)).astype(float))
                answer[split] = scaled(scores)
                answer[split, _sizes(scores) == 0] = shares
        return answer

    return model


def _cost(products: int, copies: int) -> Callable[[Graph], Cost]:
    """For this many sparse products a split, and this many float64 copies of the estimates."""

    def cost(graph: Graph) -> Cost:
        nodes, entries, classes = graph_size(graph)
        product = 1e-9 * (entries * (1 + classes / 8) + nodes * (5 + classes)) + 2e-5
        return Cost(
            3e-8 * entries,
            products * product,
            25 * entries + (30 * entries + 8 * copies * nodes * classes) * parallel.thread_count(),
        )

    return cost


def _sizes(values: Floats) -> Floats:
    """Each row's sum of magnitudes. NumPy's own sum is slow along a short last axis."""
    return np.einsum("nc->n", np.abs(values))


def _correction(passed_on: Callable[[Floats], Floats], residual: Floats) -> Floats:
    """One round: roughly the x with x = residual + passed_on(x)."""
    largest = np.abs(residual).max() or 1
    right = (residual / largest).astype(np.float32)
    found = solve(lambda values: values - passed_on(values), right, tolerance=_ROUND_TOLERANCE, steps=_ROUND_STEPS)
    return largest * found.astype(float)


def _fading_solution(matrix: sparse.csr_array, quick: sparse.csr_array, given: Floats, mix: _RowMap) -> Floats:
    """The x with x = given + mix(matrix · x), where `quick` is the matrix in float32.

    It fades by orders of magnitude with distance, so rounds go on until each node's residual is small beside its own
    values, or those are too small for a float.
    """
    solution, residual = np.zeros(given.shape), given
    for _ in range(_MAX_ROUNDS):
        solution += _correction(lambda values: mix(sparse_product(quick, values)), residual)
        residual, sizes = given - solution + mix(sparse_product_float64(matrix, solution)), _sizes(solution)
        checkpoint()
        # The neighbours count a little, since a node's own values may cancel.
        settled = _sizes(residual) <= 10 * _TOLERANCE * (sizes + 1e-6 * (matrix @ sizes)) + _SMALLEST
        if settled.all():
            solution[sizes < _SMALLEST / _TOLERANCE] = 0
            return solution
        residual[settled] = 0
    raise ConvergenceError("The spreading of the labels")


def _read_at_any_distance(
    matrix: sparse.csr_array, quick: sparse.csr_array, given: Floats, mix: _RowMap, read: _RowMap
) -> Floats:
    """`read` of the fading solution, for a `read` in which only a row's ratios count.

    Where the solution fades beyond the range of a float, the faint part is solved again on a larger scale, from what
    the rest passes on to it.
    """
    solution = _fading_solution(matrix, quick, given, mix)
    answer, faint = read(solution), np.ones(len(given), bool)
    while True:
        sizes = _sizes(solution)
        sizes += matrix @ sizes
        faint &= sizes < _FAINT
        if not sizes[lost := faint & (sizes < _LOST)].any():
            return answer
        from scipy.sparse.csgraph import dijkstra

        given = (given + mix(matrix @ (solution * ~faint[:, None]))) * faint[:, None]
        given /= np.abs(given).max() or 1
        steps = dijkstra(matrix, indices=np.flatnonzero(_sizes(given)), unweighted=True, limit=_BAND, min_only=True)
        band, solution = np.flatnonzero(faint & np.isfinite(steps)), np.zeros(given.shape)
        solution[band] = _fading_solution(matrix[band][:, band], quick[band][:, band], given[band], mix)
        answer[lost] = read(solution)[lost]


def _harmonic_votes(graph: Graph, known: Integers, seeds: Integers) -> Votes:
    return plain_votes(graph, known, harmonic(graph)(known, seeds)[0])


@register_classifier(
    "harmonic",
    title="Harmonic function",
    explanation="Each unknown node's estimate is exactly the weighted mean of its neighbours'. Relaxation with the "
    "weighted vote approximates it.",
    formula="p(U) = (D − W)(U, U)⁻¹ W(U, L) y(L), for the unknown nodes U and the known nodes L",
    citation="Zhu, Ghahramani and Lafferty (2003), ICML",
    group=OTHER_METHODS,
    cost=_cost(products=90, copies=10),
    votes=_harmonic_votes,
)
def harmonic(graph: Graph) -> Model:
    weights = unit_weights(graph)
    symmetric, root = normalised(weights)
    quick, inverse = as_float32(symmetric), reciprocal(root)

    def estimate(labels: Floats) -> Floats:
        known = _sizes(labels) > 0
        free = ~known & np.isin(graph.component, graph.component[known], kind="table")
        among_free = rescaled(quick, free.astype(np.float32))
        # In terms of D^½ p the system is symmetric, with 1 on its diagonal. Most graphs need no more than that.
        solution = labels * root[:, None]
        with suppress(ConvergenceError):
            for _ in range(4):
                residual = (sparse_product_float64(symmetric, solution) - solution) * free[:, None]
                # On a chain or behind a light edge, a small residual can hide a large error. The sums then show it.
                missing = np.abs(1 - _sizes(solution) * inverse)
                if np.maximum(_sizes(residual) * inverse, missing / 20)[free].max(initial=0) <= _TOLERANCE:
                    return np.maximum(solution, 0)
                solution += _correction(lambda values: sparse_product(among_free, values), residual)
        return np.maximum(harmonic_extension(weights, free, labels), 0)

    return _each_split(graph, estimate)


@register_classifier(
    "spreading",
    title="Label spreading",
    explanation="Known labels spread along the edges and fade with distance, and hubs pass on less to each neighbour.",
    formula="p ∝ (I − 0.9 D^-½ W D^-½)⁻¹ y",
    citation="Zhou, Bousquet, Lal, Weston and Schölkopf (2004), NIPS 16",
    group=OTHER_METHODS,
    cost=_cost(products=40, copies=8),
)
def spreading(graph: Graph) -> Model:
    fading = ALPHA * normalised(unit_weights(graph))[0]
    quick = as_float32(fading)

    def estimate(labels: Floats) -> Floats:
        return _read_at_any_distance(fading, quick, labels, lambda values: values, lambda found: np.maximum(found, 0))

    return _each_split(graph, estimate)


def _walk(graph: Graph, restart: float) -> tuple[sparse.csr_array, sparse.csr_array, Floats]:
    """In terms of D^-½ p the walk is symmetric: its step, the same in float32, and D^½, with 1 for a lone node."""
    symmetric, root = normalised(unit_weights(graph))
    step = (1 - restart) * symmetric
    return step, as_float32(step), np.where(root > 0, root, 1)[:, None]


def restart_walk(graph: Graph, starts: Flags, restart: float = RESTART) -> Floats:
    """Nodes × walks: the share of its time that each walk spends at each node. `starts` has the same shape."""
    step, quick, root = graph.derived(("walk", restart), lambda: _walk(graph, restart))
    given = restart * starts / np.maximum(starts.sum(axis=0), 1) / root
    with one_blas_thread():
        return np.maximum(_fading_solution(step, quick, given, lambda values: values), 0) * root


@register_classifier(
    "rwr",
    title="Random walk with restart",
    explanation="For each class, a walker wanders along the edges and keeps starting again at a known node of that "
    "class. A node gets the class whose walker visits it most. It is the usual baseline for finding disease genes.",
    formula="p ∝ (I − 0.5 W D⁻¹)⁻¹ y, where each class's y sums to 1",
    citation="Tong, Faloutsos and Pan (2006), ICDM; Köhler, Bauer, Horn and Robinson (2008), AJHG 82(4)",
    group=OTHER_METHODS,
    cost=_cost(products=25, copies=8),
)
def rwr(graph: Graph) -> Model:
    step, quick, root = _walk(graph, RESTART)

    def estimate(labels: Floats) -> Floats:
        given = labels / np.maximum(labels.sum(axis=0), 1) / root
        return _read_at_any_distance(step, quick, given, lambda values: values, lambda found: np.maximum(found, 0))

    return _each_split(graph, estimate)


def compatibilities(symmetric: sparse.csr_array, labels: Floats) -> tuple[Floats, Floats]:
    """How much more often than by chance an edge joins each two classes, and each class's share q of the edges' ends.

    Chance is q qᵀ, which allows for classes of unequal size and degree; the excess is divided by its root. Both come
    from the edges among known nodes, and from a few made-up ones: half join like with like, half are at random.
    """
    shares = scaled(labels.sum(axis=0))
    prior = PRIOR_EDGES * len(shares) * (np.diag(shares) + np.outer(shares, shares))
    counts = labels.T @ sparse_product_float64(symmetric, labels) * (symmetric.nnz / (symmetric.sum() or 1)) + prior
    joint = counts / (counts.sum() or 1)
    ends = joint.sum(axis=1)
    chance = np.outer(ends, ends)
    return (joint - chance) * reciprocal(np.sqrt(chance)), ends


@register_classifier(
    "linbp",
    title="Linearised belief propagation",
    explanation="Learns from the edges among known nodes which classes link to which, and passes beliefs on by that "
    "rule, so like need not link to like.",
    formula="Logistic regression on S B H, where B = E + ε S B H, S = D^-½ W D^-½, E holds the centred known labels "
    "and H the centred class compatibilities",
    citation="Gatterbauer, Günnemann, Koutra and Faloutsos (2015), PVLDB 8(5)",
    group=OTHER_METHODS,
    cost=lambda graph: (
        _cost(products=35, copies=10)(graph)
        + logistic_cost(graph, graph.node_count * len(graph.classes), len(graph.classes))
    ),
)
def linbp(graph: Graph) -> Model:
    symmetric = normalised(unit_weights(graph))[0]
    quick = as_float32(symmetric)

    def estimate(labels: Floats) -> Floats:
        known, (rule, ends) = _sizes(labels) > 0, compatibilities(symmetric, labels)
        # The largest eigenvalue of D^-½ W D^-½ is 1.
        rule *= REACH / max(float(np.linalg.norm(rule, 2)), 1e-9)
        given = (labels - known[:, None] * ends) * reciprocal(np.sqrt(ends))

        def hear(beliefs: Floats) -> Floats:
            # Beliefs fade with distance, so what a node hears is measured against its own size, and against how much
            # was said, of which it may be no more than the rounding error.
            heard = sparse_product_float64(symmetric, beliefs) @ rule
            return heard / (_sizes(heard) + 0.01 * (symmetric @ _sizes(beliefs)) + _SMALLEST)[:, None]

        heard = _read_at_any_distance(symmetric, quick, given, lambda values: values @ rule.astype(values.dtype), hear)
        heard *= reciprocal(np.sqrt(np.square(heard).sum(axis=1).mean(keepdims=True)))
        read_out = fit_logistic(heard[known], labels[known].argmax(axis=1), labels.shape[1], c=READ_OUT_C)
        return read_out.probabilities(heard) * (_sizes(heard) > 0)[:, None]

    return _each_split(graph, estimate)
