"""Ridge regression of the labels on node features, which may first be smoothed along the edges."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from scipy import sparse

from ..._utils.arrays import Floats
from ..._utils.stopping import checkpoint
from ..encoding import PLAIN_COLUMNS, total_variance
from ..linalg import solve, sparse_product
from .cross_validation import Folds, in_blocks
from .evidence import MOST_STEPS, Evidence, log_estimate

PENALTY = 2.0
"""For features with a total variance of 1."""
_PROBES = 32

Operator = Callable[[Floats], Floats]
"""A linear map of arrays that have a row for each node."""


def unchanged(values: Floats) -> Floats:
    return values


def _product(matrix: Floats | sparse.csr_array, values: Floats) -> Floats:
    checkpoint()
    return sparse_product(matrix, values) if sparse.issparse(matrix) else np.tensordot(matrix, values, 1)


def _penalty(variance: float) -> np.float32:
    return np.float32(PENALTY * max(variance, 1e-6))


def _log_odds(folds: Folds, departure: Floats) -> Floats:
    """A rare class departs little from its share even on good evidence, so its departures are scaled up."""
    return log_estimate(folds, departure) / np.sqrt(folds.classes * folds.shares)


class NarrowRidge:
    """For few columns, whose normal equations are solved outright.

    Here and in `WideRidge`, a column's credit is the covariance of its terms with the labels that each fold hid.
    """

    def __init__(self, rows: Floats) -> None:
        self.rows, self.penalty = rows, _penalty(total_variance(rows))

    def evidence(self, name: str, folds: Folds) -> Evidence:
        given, labels = self.rows[folds.given], folds.centred[folds.given]
        departures, credit = np.empty((len(self.rows), folds.classes), np.float32), np.zeros(given.shape[1])
        for fold in range(labels.shape[1]):
            checkpoint()
            is_hidden = folds.hidden[folds.given, fold, 0] > 0
            seen = given[~is_hidden].astype(float)
            mean = seen.sum(axis=0) / max(len(seen), 1)
            seen -= mean
            gram = seen.T @ seen + self.penalty * np.eye(len(mean))
            weights = np.linalg.solve(gram, seen.T @ labels[~is_hidden, fold]).astype(np.float32)
            departures[folds.fold == fold] = self.rows[folds.fold == fold] @ weights - mean @ weights
            credit += np.einsum("jc,jc->j", weights, given[is_hidden].T @ labels[is_hidden, -1])
        return Evidence(name, _log_odds(folds, departures), credit)


class WideRidge:
    """On smooth(X) for many columns. Sparse ones would fill up if smoothed, so each product is smoothed instead."""

    def __init__(self, rows: Floats, columns: Floats, smooth: Operator, transposed: Operator) -> None:
        """`rows` is X and `columns` its transpose; `transposed` is the transpose of `smooth`."""
        self.forward: Operator = lambda weights: smooth(_product(rows, weights))
        self.backward: Operator = lambda values: _product(columns, transposed(values))
        if smooth is unchanged:
            self.penalty = _penalty(total_variance(rows))
        else:
            probes = np.random.default_rng(0).standard_normal((rows.shape[1], _PROBES), np.float32)
            self.penalty = _penalty(total_variance(self.forward(probes)) / _PROBES)

    def evidence(self, name: str, folds: Folds) -> Evidence:
        def regress(centred: Floats, hidden: Floats) -> tuple[Floats, Floats]:
            seen = 1 - hidden
            share = seen / np.maximum(seen.sum(axis=0), 1)

            def estimates(weights: Floats) -> Floats:
                values = self.forward(weights)
                values -= np.einsum("nfc,nfc->fc", values[folds.given], share[folds.given])
                return values

            def apply(weights: Floats) -> Floats:
                return self.backward(estimates(weights) * seen) + self.penalty * weights

            weights = solve(apply, self.backward(centred), tolerance=0.01, steps=MOST_STEPS)
            credit = np.einsum("jfc,jfc->jc", weights, self.backward(centred[:, -1:] * hidden))
            return folds.out_of_fold(estimates(weights)), credit

        departures, credit = zip(*in_blocks(regress, folds.centred, folds.hidden), strict=True)
        return Evidence(name, _log_odds(folds, np.hstack(departures)), np.hstack(credit).sum(axis=1))


Ridge = NarrowRidge | WideRidge


def ridges_on(rows: Any) -> Callable[[Operator, Operator], Ridge]:
    """Makes a regression on these dense or sparse rows for any way to smooth them, given with its transpose."""
    if not sparse.issparse(rows) and rows.shape[1] <= PLAIN_COLUMNS:
        return lambda smooth, transposed: NarrowRidge(smooth(rows))
    return partial(WideRidge, rows, rows.T.tocsr() if sparse.issparse(rows) else rows.T)
