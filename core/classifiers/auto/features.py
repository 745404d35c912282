"""The base models that read the node features: a node's own, and those of the nodes around it."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
from scipy import sparse

from ..._utils.arrays import Floats
from ..._utils.stopping import checkpoint
from ...graph import Graph
from ..encoding import PLAIN_COLUMNS, Encoded, encode, total_variance
from ..linalg import normalised, single, solve, times
from .cross_validation import Folds
from .evidence import MOST_STEPS, Evidence, class_sizes, log_estimate
from .priors import COLUMN_PRIORS, DOUBTING_PRIORS, FEATURE_PRIORS
from .structure import structure_of

PENALTY = 2.0
"""For features with a total variance of 1."""
_DIFFUSION_STEPS, _DIFFUSION_DECAY = 8, 0.9
_PROBES = 32
_CLEAR_DEVIATIONS = 4

Operator = Callable[[Floats], Floats]
"""A linear map of arrays that have a row for each node."""


def smoothing_matrix(weights: sparse.csr_array) -> sparse.csr_array:
    """D^-½ (W + I) D^-½, one step of a graph convolution."""
    checkpoint()
    return single(normalised(sparse.csr_array(weights + sparse.eye_array(weights.shape[0])))[0])


def _diffused(step: sparse.csr_array, values: Floats) -> Floats:
    """Personalised PageRank, cut short."""
    restart = np.float32(1 - _DIFFUSION_DECAY) * values
    for _ in range(_DIFFUSION_STEPS):
        values = times(step, values)
        values *= _DIFFUSION_DECAY
        values += restart
    return values


def _unchanged(values: Floats) -> Floats:
    return values


def _product(matrix: Floats | sparse.csr_array, values: Floats) -> Floats:
    checkpoint()
    return times(matrix, values) if sparse.issparse(matrix) else np.tensordot(matrix, values, 1)


class Ridge:
    """Ridge regression on smooth(X). Sparse features would fill up if smoothed, so each product is smoothed instead."""

    def __init__(self, rows: Floats, columns: Floats, smooth: Operator, transposed: Operator) -> None:
        """`rows` is X and `columns` its transpose; `transposed` is the transpose of `smooth`."""
        if not sparse.issparse(rows) and rows.shape[1] <= PLAIN_COLUMNS:
            rows = smooth(rows)
            columns, smooth, transposed = rows.T, _unchanged, _unchanged
        self.forward: Operator = lambda weights: smooth(_product(rows, weights))
        self.backward: Operator = lambda values: _product(columns, transposed(values))
        if smooth is _unchanged:
            variance = total_variance(rows)
        else:
            probes = np.random.default_rng(0).standard_normal((rows.shape[1], _PROBES), np.float32)
            variance = total_variance(self.forward(probes)) / _PROBES
        self.penalty = np.float32(PENALTY * max(variance, 1e-6))

    def evidence(self, name: str, folds: Folds) -> Evidence:
        seen = 1 - folds.hidden[folds.given]
        count = np.maximum(seen.sum(axis=0), 1)

        def estimates(weights: Floats) -> Floats:
            values = self.forward(weights)
            values -= np.einsum("nfc,nfc->fc", values[folds.given], seen) / count
            return values

        def apply(weights: Floats) -> Floats:
            return self.backward(folds.placed(estimates(weights)[folds.given] * seen)) + self.penalty * weights

        right = self.backward(folds.centred)
        weights = solve(apply, right, tolerance=0.01, steps=MOST_STEPS)
        # A column's credit is the covariance of its terms with the labels that each fold hid.
        credit = np.einsum("jfc,jfc->j", weights, self.backward(folds.centred[:, -1:] * folds.hidden))
        return Evidence(name, _log_odds(folds, folds.out_of_fold(estimates(weights))), credit)


def _log_odds(folds: Folds, departure: Floats) -> Floats:
    """A rare class departs little from its share even on good evidence, so its departures are scaled up."""
    return log_estimate(folds, departure) / np.sqrt(folds.classes * folds.shares)


def _own_ridge(graph: Graph) -> Callable[[Operator, Operator], Ridge]:
    rows = encode(graph).matrix
    return partial(Ridge, rows, rows.T.tocsr() if sparse.issparse(rows) else rows.T)


class Columns:
    """A node's own features, with no edge."""

    priors = COLUMN_PRIORS
    wants_trees = True

    def __init__(self, graph: Graph) -> None:
        self.encoded, self.ridge = encode(graph), _own_ridge(graph)(_unchanged, _unchanged)

    def base_models(self, folds: Folds) -> Iterator[Evidence]:
        yield class_sizes(folds)
        yield self.ridge.evidence("columns", folds)

    def tree_inputs(self, folds: Folds) -> Iterator[Evidence]:
        yield Evidence("columns", self.encoded.compact, self.encoded.loadings)


def _follow_the_edges(compact: Floats, weights: sparse.csr_array) -> bool:
    """Whether some feature is clearly more, or less, alike at the ends of an edge than by chance (Moran's I)."""
    centred = compact - compact.mean(axis=0)
    covariance = np.einsum("nj,nj->j", centred, times(weights, centred), dtype=float)
    by_chance = centred.var(axis=0, dtype=float) * np.sqrt(2 * np.square(weights.data, dtype=float).sum())
    return bool(np.any(np.abs(covariance) > _CLEAR_DEVIATIONS * by_chance + 1e-6))


class Features:
    """A node's own features and those around it."""

    wants_trees = True

    def __init__(self, graph: Graph) -> None:
        structure, ridge = structure_of(graph), _own_ridge(graph)
        self.encoded: Encoded = encode(graph)
        self.mean = structure.mean
        step = smoothing_matrix(structure.damped)
        self.priors = FEATURE_PRIORS if _follow_the_edges(self.encoded.compact, structure.leaky) else DOUBTING_PRIORS

        def twice(values: Floats) -> Floats:
            return times(step, times(step, values))

        self.ridges = {
            "columns": ridge(_unchanged, _unchanged),
            "neighbour_columns": ridge(partial(times, self.mean), partial(times, self.mean.T.tocsr())),
            "smoothed_columns": ridge(twice, twice),
            "diffused_columns": ridge(partial(_diffused, step), partial(_diffused, step)),
        }

    def base_models(self, folds: Folds) -> Iterator[Evidence]:
        for name, ridge in self.ridges.items():
            yield ridge.evidence(name, folds)

    def tree_inputs(self, folds: Folds) -> Iterator[Evidence]:
        compact, loadings = self.encoded.compact, self.encoded.loadings
        yield Evidence("columns", compact, loadings)
        yield Evidence("neighbour_columns", times(self.mean, compact), loadings)
