"""Methods whose answer solves one sparse linear system: `harmonic`, `spreading` and `linbp`."""

from collections.abc import Callable

import numpy as np
from scipy import sparse

from .._utils.arrays import Floats, Integers, softmax
from ..graph import Graph
from .base import OTHER_METHODS, Model
from .linalg import normalised, one_blas_thread, reciprocal, rescaled, solve, unit_weights
from .priors import known_shares, scaled
from .registry import register_classifier
from .terms import plain_votes

ALPHA = 0.9
"""In `spreading`, the part of a node's value that comes from its neighbours."""
REACH = 0.5
"""In `linbp`, the compatibilities are scaled to this share of the strength at which beliefs would diverge."""
_TOLERANCE = 1e-9
_MAX_STEPS = 2000
_MAX_ROUNDS = 4


def _each_split(graph: Graph, estimate: Callable[[Floats], Floats]) -> Model:
    """`estimate` takes the one-hot known labels to scores from 0 up; a node whose scores are all 0 gets the shares."""
    classes = len(graph.classes)

    def model(known: Integers, seeds: Integers) -> Floats:
        answer = np.empty((*known.shape, classes))
        with one_blas_thread():
            for split, shares in enumerate(known_shares(known, classes)):
                scores = estimate((known[split, :, None] == np.arange(classes)).astype(float))
                answer[split] = np.where(scores.any(axis=1, keepdims=True), scaled(scores), shares)
        return answer

    return model


def _solve_everywhere(apply: Callable[[Floats], Floats], right: Floats, size: Callable[[Floats], Floats]) -> Floats:
    """Solve until each node's residual is small beside `size(solution)`, its own scale.

    One run would leave far-off or lightly linked nodes to rounding, since it measures the residual as a whole.
    """
    solution = np.zeros(right.shape)
    for _ in range(_MAX_ROUNDS):
        residual = right - apply(solution)
        residual[np.abs(residual).max(axis=1) <= 1000 * _TOLERANCE * size(solution)] = 0
        if not (largest := np.abs(residual).max()):
            break
        solution += largest * solve(apply, residual / largest, tolerance=_TOLERANCE, steps=_MAX_STEPS)
    return solution


def _largest(solution: Floats) -> Floats:
    return np.abs(solution).max(axis=1)


@register_classifier(
    "harmonic",
    title="Harmonic function",
    explanation="Each unknown node's estimate is exactly the weighted mean of its neighbours'. Relaxation with the "
    "weighted vote approximates it.",
    formula="p(U) = (D − W)(U, U)⁻¹ W(U, L) y(L), for the unknown nodes U and the known nodes L",
    citation="Zhu, Ghahramani and Lafferty (2003), ICML",
    group=OTHER_METHODS,
    votes=lambda graph, known, seeds: plain_votes(graph, known, harmonic(graph)(known, seeds)[0]),
)
def harmonic(graph: Graph) -> Model:
    symmetric, root = normalised(unit_weights(graph))

    def estimate(labels: Floats) -> Floats:
        free = 1 - labels.sum(axis=1)
        among_free = rescaled(symmetric, free)
        # In terms of D^½ p the system is symmetric, with 1 on its diagonal.
        right = among_free @ (labels * root[:, None])
        solution = _solve_everywhere(lambda values: values - among_free @ values, right, lambda _: root / 100)
        return np.maximum(solution, 0) * reciprocal(root)[:, None] + labels

    return _each_split(graph, estimate)


@register_classifier(
    "spreading",
    title="Label spreading",
    explanation="Known labels spread along the edges and fade with distance, and hubs pass on less to each neighbour.",
    formula="p ∝ (I − 0.9 D^-½ W D^-½)⁻¹ y",
    citation="Zhou, Bousquet, Lal, Weston and Schölkopf (2004), NIPS 16",
    group=OTHER_METHODS,
)
def spreading(graph: Graph) -> Model:
    fading = ALPHA * normalised(unit_weights(graph))[0]

    def estimate(labels: Floats) -> Floats:
        return np.maximum(_solve_everywhere(lambda values: values - fading @ values, labels, _largest), 0)

    return _each_split(graph, estimate)


def compatibilities(weights: sparse.csr_array, labels: Floats) -> Floats:
    """How much likelier than chance an edge joins each two classes, from the edges among known nodes.

    The matrix is symmetric and its rows sum to 0. Each class starts with one edge inside it and a little of every
    other kind, so with no edge among known nodes, like is taken to link to like.
    """
    classes = labels.shape[1]
    counts = labels.T @ (weights @ labels) + np.eye(classes) + 1 / classes
    scale = np.ones(classes)
    for _ in range(200):
        scale = np.sqrt(scale / (counts @ scale))
    return counts * np.outer(scale, scale) - 1 / classes


def _spectral_radius(weights: sparse.csr_array) -> float:
    from scipy.sparse.linalg import eigsh

    if not weights.nnz or weights.shape[0] < 3:
        return float(weights.sum(axis=1).max()) or 1.0
    with one_blas_thread():
        return float(eigsh(weights, 1, which="LA", v0=np.ones(weights.shape[0]), tol=1e-6, rng=0)[0][0])


@register_classifier(
    "linbp",
    title="Linearised belief propagation",
    explanation="Learns from the edges among known nodes which classes link to which, and passes beliefs on by that "
    "rule, so like need not link to like.",
    formula="B = E + ε W B H, where E holds the centred known labels and H the centred class compatibilities",
    citation="Gatterbauer, Günnemann, Koutra and Faloutsos (2015), PVLDB 8(5)",
    group=OTHER_METHODS,
)
def linbp(graph: Graph) -> Model:
    weights = unit_weights(graph)
    radius = _spectral_radius(weights)

    def estimate(labels: Floats) -> Floats:
        rule = compatibilities(weights, labels)
        rule *= REACH / radius / max(float(np.linalg.norm(rule, 2)), 1e-9)
        given = labels - labels.mean(axis=1, keepdims=True)
        beliefs = _solve_everywhere(lambda values: values - weights @ values @ rule, given, _largest)
        # Beliefs fade by orders of magnitude with distance. A root keeps their order and saves them from rounding.
        strength = _largest(beliefs)
        typical = strength[~labels.any(axis=1)].sum() / len(strength)
        scores = beliefs * reciprocal(np.sqrt(strength * typical))[:, None]
        return softmax(scores) * (labels.any(axis=0) & (strength > 0)[:, None])

    return _each_split(graph, estimate)
