"""The base models that read the node features: a node's own, and those of the nodes around it."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
from scipy import sparse

from ..._utils.arrays import Floats
from ..._utils.stopping import checkpoint
from ...graph import Graph
from ..encoding import PLAIN_COLUMNS, encode, total_variance
from ..feature_neighbours import feature_neighbours, feature_vectors
from ..linalg import normalised, single, solve, times
from .cross_validation import Folds
from .evidence import MOST_STEPS, Evidence, class_sizes, log_estimate
from .priors import COLUMN_PRIORS, FEATURE_PRIORS, SIMILAR_COLUMN_PRIORS, SIMILAR_PRIORS, doubting
from .spreading import spread
from .structure import structure_of

PENALTY = 2.0
"""For features with a total variance of 1."""
_DIFFUSION_STEPS, _DIFFUSION_DECAY = 8, 0.9
_PROBES = 32
_CLEAR_DEVIATIONS = 4
_MOST_SEARCHED = 100_000
"""Nodes. Beyond, the search for feature neighbours would take longer than the rest of a fit."""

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


def uses_neighbours(graph: Graph) -> bool:
    """Whether each node's nearest neighbours by features are looked for."""
    return graph.node_count <= _MOST_SEARCHED


class OwnColumns:
    """The base models that read a node's own features, and no edge."""

    def __init__(self, graph: Graph) -> None:
        self.encoded, self.ridge = encode(graph), _own_ridge(graph)(_unchanged, _unchanged)
        self.similar = single(normalised(feature_neighbours(graph))[0]) if uses_neighbours(graph) else None

    def base_models(self, folds: Folds) -> Iterator[Evidence]:
        yield (linear := self.ridge.evidence("columns", folds))
        if self.similar is not None:
            # Nearness cannot be traced to single columns, so the regression's credit stands in.
            yield Evidence("similar_columns", spread(self.similar, folds), linear.credit)

    def tree_inputs(self, folds: Folds) -> Iterator[Evidence]:
        yield Evidence("columns", self.encoded.compact, self.encoded.loadings)


class Columns(OwnColumns):
    """All that the classifier `columns` reads."""

    wants_trees = True

    def __init__(self, graph: Graph) -> None:
        super().__init__(graph)
        self.priors = COLUMN_PRIORS if self.similar is None else COLUMN_PRIORS | SIMILAR_COLUMN_PRIORS

    def base_models(self, folds: Folds) -> Iterator[Evidence]:
        yield class_sizes(folds)
        yield from super().base_models(folds)


def _follow_the_edges(compact: Floats, weights: sparse.csr_array) -> bool:
    """Whether some feature is clearly more, or less, alike at the ends of an edge than by chance (Moran's I)."""
    centred = compact - compact.mean(axis=0)
    covariance = np.einsum("nj,nj->j", centred, times(weights, centred), dtype=float)
    by_chance = centred.var(axis=0, dtype=float) * np.sqrt(2 * np.square(weights.data, dtype=float).sum())
    return bool(np.any(np.abs(covariance) > _CLEAR_DEVIATIONS * by_chance + 1e-6))


class Features(OwnColumns):
    """A node's own features and those around it."""

    wants_trees = True

    def __init__(self, graph: Graph) -> None:
        super().__init__(graph)
        structure, ridge = structure_of(graph), _own_ridge(graph)
        self.mean = structure.mean
        step = smoothing_matrix(structure.damped)
        self.priors = FEATURE_PRIORS if self.similar is None else FEATURE_PRIORS | SIMILAR_PRIORS
        if not _follow_the_edges(self.encoded.compact, structure.leaky):
            self.priors = doubting(self.priors)

        def twice(values: Floats) -> Floats:
            return times(step, times(step, values))

        self.ridges = {
            "neighbour_columns": ridge(partial(times, self.mean), partial(times, self.mean.T.tocsr())),
            "smoothed_columns": ridge(twice, twice),
            "diffused_columns": ridge(partial(_diffused, step), partial(_diffused, step)),
        }
        self.components = None
        if self.similar is not None:
            vectors = feature_vectors(graph, hops=1)
            self.components = Ridge(vectors, vectors.T, _unchanged, _unchanged)

    def base_models(self, folds: Folds) -> Iterator[Evidence]:
        yield from super().base_models(folds)
        nearby = {name: ridge.evidence(name, folds) for name, ridge in self.ridges.items()}
        yield from nearby.values()
        if self.components is not None:
            credit = nearby["smoothed_columns"].credit
            yield self.components.evidence("smoothed_components", folds)._replace(credit=credit)

    def tree_inputs(self, folds: Folds) -> Iterator[Evidence]:
        yield from super().tree_inputs(folds)
        yield Evidence("neighbour_columns", times(self.mean, self.encoded.compact), self.encoded.loadings)
