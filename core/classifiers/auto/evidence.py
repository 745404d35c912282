"""What a source of evidence provides, and the regressions that the sources share."""

from collections.abc import Iterator
from typing import Any, NamedTuple, Protocol

import numpy as np
from scipy import sparse

from ..._utils.arrays import Floats
from ..linalg import solve, sparse_product
from .cross_validation import Folds, by_blocks
from .priors import Prior

MOST_STEPS = 5000
"""The limit for every solver. The systems here are regularised, and usually take a few dozen steps."""


class Evidence(NamedTuple):
    name: str
    """Of the base model; for an input of the trees, of the base model that is credited with it."""
    values: Floats
    """A row for each node, found without that node's own label."""
    credit: Any = None
    """If it rests on node features, the part that each encoded column has in it: one row, or for the inputs of the
    trees a sparse matrix with a row for each input."""


class Source(Protocol):
    """The edges, the features or the directions, made ready before any label is seen."""

    priors: dict[str, Prior]
    wants_trees: bool
    """Whether trees can find more in it than its base models do. On the edges alone they add nothing."""

    def base_models(self, folds: Folds) -> Iterator[Evidence]:
        """Nodes × classes, on the scale of log odds."""

    def tree_inputs(self, folds: Folds) -> Iterator[Evidence]:
        """Nodes × any number of measures."""


def class_sizes(folds: Folds) -> Evidence:
    others = folds.counts - (folds.known[:, None] == np.arange(folds.classes))
    return Evidence("sizes", np.log(others + 1, dtype=np.float32))


def log_estimate(folds: Folds, departure: Floats) -> Floats:
    """Log odds from a regression on the centred labels, clipped because least squares overshoots 0 and 1."""
    logs = np.log(np.maximum(departure + folds.shares + 0.5, 0.25))
    return (logs - logs.mean(axis=0)) * np.float32(1.5 + 1.1 * np.log(folds.classes))


def link_ridge(rows: sparse.csr_array, folds: Folds, penalty: float) -> Floats:
    """Ridge regression of the labels on the rows, solved in the dual and for all folds at once."""
    given = rows[folds.given]
    transposed = given.T.tocsr()

    def regress(centred: Floats, seen: Floats) -> Floats:
        def apply(values: Floats) -> Floats:
            return sparse_product(given, sparse_product(transposed, values)) * seen + penalty * values

        return sparse_product(rows, sparse_product(transposed, solve(apply, centred, tolerance=0.04, steps=MOST_STEPS)))

    return by_blocks(regress, folds.centred[folds.given], 1 - folds.hidden[folds.given])


def class_mix(mean: sparse.csr_array, folds: Folds) -> Floats:
    """How far the class shares among each node's known neighbours lie from those among all known nodes."""
    known_part = folds.out_of_fold(sparse_product(mean, 1 - folds.hidden))
    return folds.contrasts(folds.out_of_fold(sparse_product(mean, folds.centred)) / (known_part + 0.02))


def side_by_side(*parts: tuple[float, Floats]) -> Floats:
    """Groups of measures for a kernel, each scaled so that its weight is its total deviation."""
    return np.hstack([part * (weight / np.sqrt(part.var(axis=0).sum() + 1e-6)) for weight, part in parts])
