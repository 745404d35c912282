"""The base models. Each scores every node's classes without seeing that node's own label."""

from collections.abc import Iterator

import numpy as np
from scipy import sparse

from ..._utils.arrays import Floats
from ..linalg import solve, times
from .cross_validation import Folds
from .kernel_ridge import kernel_ridge
from .structure import Structure

_SPREAD_STEPS, _SPREAD_DECAY = 8, 0.85


def _total(values: Floats) -> Floats:
    """The sum over the classes. NumPy's own sum is slow along a short last axis."""
    return np.einsum("...c->...", values)[..., None]


def _log_shares(folds: Folds, shares: Floats) -> Floats:
    """Log odds from diffused class shares.

    A class that leads nearly everywhere may be large, or may only have a known hub. Its mean lead is therefore kept
    only as far as the nodes differ from each other, which they do in the first case.
    """
    logs = np.log(np.maximum(shares, 0) + 0.1 / folds.classes)
    lead = logs[:, -1].mean(axis=0) - np.log(folds.shares + 0.1 / folds.classes)
    out_of_fold_centred = folds.out_of_fold_centred(logs)
    contrast = out_of_fold_centred.var()
    return out_of_fold_centred + lead * contrast / (contrast + 0.5)


def _log_estimate(folds: Folds, departure: Floats) -> Floats:
    """Log odds from a regression on the centred labels, clipped because least squares overshoots 0 and 1."""
    logs = np.log(np.maximum(departure + folds.shares + 0.5, 0.25))
    return (logs - logs.mean(axis=0)) * np.float32(1.5 + 1.1 * np.log(folds.classes))


def _standardised(scores: Floats) -> Floats:
    """Unit variance, so that one prior on the weight suits graphs of any density."""
    return scores / max(scores.std(), 1e-4)


def _harmonic(structure: Structure, folds: Folds) -> Floats:
    def apply(values: Floats) -> Floats:
        product = times(structure.symmetric, values)
        product *= folds.hidden
        return np.subtract(values, product, out=product)

    root = structure.root[:, None, None]
    right = times(structure.symmetric, folds.centred * root) * folds.hidden
    return _log_shares(folds, solve(apply, right, tolerance=0.02, steps=150) / root + folds.shares)


def _spread(symmetric: sparse.csr_array, folds: Folds) -> Floats:
    votes = times(symmetric, folds.labels)
    for _ in range(_SPREAD_STEPS - 1):
        votes *= _SPREAD_DECAY
        votes += folds.labels
        votes = times(symmetric, votes)
    # Smoothing: where hardly a vote arrives, the estimate falls back on the class shares.
    total = _total(votes)
    smoothing = 0.01 * total.mean() + 1e-20
    return _log_shares(folds, (votes + smoothing * folds.shares) / (total + smoothing))


def _ridge(rows: sparse.csr_array, folds: Folds, penalty: float) -> Floats:
    """Ridge regression of the labels on the rows, solved in the dual and for all folds at once."""
    given = rows[folds.given]
    transposed, seen = given.T.tocsr(), 1 - folds.hidden[folds.given]

    def apply(values: Floats) -> Floats:
        return times(given, times(transposed, values)) * seen + penalty * values

    dual = solve(apply, folds.centred[folds.given], tolerance=0.04, steps=30)
    return times(rows, times(transposed, dual))


def _class_counts(structure: Structure, folds: Folds, guess: Floats) -> tuple[Floats, Floats]:
    """How many nodes of each class lie one and two steps away, counting each hidden node by its guessed class."""
    guess = np.maximum(guess + folds.shares, 0) ** 2 + 1e-4
    guess *= folds.hidden / _total(guess)
    guess += folds.labels
    near = times(structure.damped, guess)
    return folds.out_of_fold(near), folds.out_of_fold(times(structure.damped, near))


def _neighbour_classes(structure: Structure, folds: Folds, by_links: Floats, by_role: Floats) -> Floats:
    """Kernel ridge on the class counts around each node, where two earlier estimates fill in the hidden labels."""
    near, far = _class_counts(structure, folds, (by_links + by_role) / 2)
    shares = np.sqrt(near / np.maximum(_total(near), 1e-9))
    parts = (
        (1, np.log1p(near)),
        (0.6, np.log1p(far)),
        (1, shares),
        (1, structure.roles),
        (0.5, folds.out_of_fold(by_links)),
    )
    points = np.hstack([part * (weight / np.sqrt(part.var(axis=0).sum() + 1e-6)) for weight, part in parts])
    return kernel_ridge(points, folds.held_out, folds.centred[folds.held_out, -1:])[1]


def base_scores(structure: Structure, folds: Folds) -> Iterator[tuple[str, Floats]]:
    """Each base model's name and scores: nodes × classes, on the scale of log odds."""
    yield "sizes", np.log(folds.counts + 1 - (folds.known[:, None] == np.arange(folds.classes)), dtype=np.float32)
    yield "harmonic", _harmonic(structure, folds)
    yield "spread", _spread(structure.independent, folds)
    yield "close_spread", _spread(structure.close, folds)
    yield "close_rows", _log_estimate(folds, folds.out_of_fold(_ridge(structure.close_rows, folds, 1.5)))
    by_links = _ridge(structure.rows, folds, 0.7)
    yield "rows", _log_estimate(folds, folds.out_of_fold(by_links))
    by_unit_links = _ridge(structure.unit_rows, folds, 2.0)
    yield "unit_rows", _standardised(folds.out_of_fold_centred(by_unit_links))
    by_links += 1.5 * by_unit_links
    del by_unit_links
    by_role, left_out = kernel_ridge(structure.roles, folds.sample, folds.centred[folds.sample])
    yield "role", _log_estimate(folds, left_out)
    yield "company", _log_estimate(folds, _neighbour_classes(structure, folds, by_links, by_role))
