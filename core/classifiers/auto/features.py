"""The base models that read the node features: a node's own, and those of the nodes around it."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from scipy import sparse

from ..._utils.arrays import Floats
from ..._utils.stopping import checkpoint
from ...graph import Graph
from ..encoding import encode
from ..feature_neighbours import feature_neighbours, feature_vectors
from ..linalg import as_float32, normalised, sparse_product
from .cross_validation import Folds
from .evidence import Evidence, class_sizes
from .priors import COLUMN_PRIORS, FEATURE_PRIORS, SIMILAR_COLUMN_PRIORS, SIMILAR_PRIORS, doubting
from .ridge import NarrowRidge, ridges_on, unchanged
from .spreading import spread
from .structure import structure_of

_DIFFUSION_STEPS, _DIFFUSION_DECAY = 8, 0.9
_CLEAR_DEVIATIONS = 4
_MOST_SEARCHED = 100_000
"""With more nodes than this, the search for feature neighbours would take longer than the rest of a fit."""


def smoothing_matrix(weights: sparse.csr_array) -> sparse.csr_array:
    """D^-½ (W + I) D^-½, one step of a graph convolution."""
    checkpoint()
    return as_float32(normalised(sparse.csr_array(weights + sparse.eye_array(weights.shape[0])))[0])


def _diffused(step: sparse.csr_array, values: Floats) -> Floats:
    """Personalised PageRank, cut short."""
    restart = np.float32(1 - _DIFFUSION_DECAY) * values
    for _ in range(_DIFFUSION_STEPS):
        values = sparse_product(step, values)
        values *= _DIFFUSION_DECAY
        values += restart
    return values


def uses_neighbours(graph: Graph) -> bool:
    """Whether each node's nearest neighbours by features are looked for."""
    return graph.node_count <= _MOST_SEARCHED


class OwnColumns:
    """The base models that read a node's own features, and no edge."""

    def __init__(self, graph: Graph) -> None:
        self.encoded = encode(graph)
        self.make_ridge = ridges_on(self.encoded.matrix)
        self.ridge = self.make_ridge(unchanged, unchanged)
        self.similar = as_float32(normalised(feature_neighbours(graph))[0]) if uses_neighbours(graph) else None

    def base_models(self, folds: Folds) -> Iterator[Evidence]:
        yield (linear := self.ridge.evidence("columns", folds))
        if self.similar is not None:
            # A distance cannot be credited to single columns, so the regression's credits are used for it.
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
    covariance = np.einsum("nj,nj->j", centred, sparse_product(weights, centred), dtype=float)
    by_chance = centred.var(axis=0, dtype=float) * np.sqrt(2 * np.square(weights.data, dtype=float).sum())
    return bool(np.any(np.abs(covariance) > _CLEAR_DEVIATIONS * by_chance + 1e-6))


class Features(OwnColumns):
    """A node's own features and those around it."""

    wants_trees = True

    def __init__(self, graph: Graph) -> None:
        super().__init__(graph)
        structure, ridge = structure_of(graph), self.make_ridge
        self.mean = structure.mean
        step = smoothing_matrix(structure.damped)
        self.priors = FEATURE_PRIORS if self.similar is None else FEATURE_PRIORS | SIMILAR_PRIORS
        if not _follow_the_edges(self.encoded.compact, structure.leaky):
            self.priors = doubting(self.priors)

        def twice(values: Floats) -> Floats:
            return sparse_product(step, sparse_product(step, values))

        self.ridges = {
            "neighbour_columns": ridge(
                partial(sparse_product, self.mean), partial(sparse_product, self.mean.T.tocsr())
            ),
            "smoothed_columns": ridge(twice, twice),
            "diffused_columns": ridge(partial(_diffused, step), partial(_diffused, step)),
        }
        self.components = None if self.similar is None else NarrowRidge(feature_vectors(graph, hops=1))

    def base_models(self, folds: Folds) -> Iterator[Evidence]:
        yield from super().base_models(folds)
        nearby = {name: ridge.evidence(name, folds) for name, ridge in self.ridges.items()}
        yield from nearby.values()
        if self.components is not None:
            credit = nearby["smoothed_columns"].credit
            yield self.components.evidence("smoothed_components", folds)._replace(credit=credit)

    def tree_inputs(self, folds: Folds) -> Iterator[Evidence]:
        yield from super().tree_inputs(folds)
        yield Evidence("neighbour_columns", sparse_product(self.mean, self.encoded.compact), self.encoded.loadings)
