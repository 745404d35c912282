"""The pieces of evidence. Each scores every node's classes without seeing that node's own label."""

from collections.abc import Iterator

import numpy as np
from scipy import sparse

from ..._utils.arrays import Floats
from ..linalg import solve, times
from .cross_validation import Folds
from .kernel_ridge import regress
from .structure import Structure

_SPREAD_STEPS, _SPREAD_FADING = 8, 0.85


def _total(values: Floats) -> Floats:
    """The sum over the classes. NumPy's own sum is slow along a short last axis."""
    return np.einsum("...c->...", values)[..., None]


def _log_shares(folds: Folds, shares: Floats) -> Floats:
    """A class may lead at most nodes. Where nodes differ sharply it is really large; else it just knows a hub."""
    logs = np.log(np.maximum(shares, 0) + 0.1 / folds.classes)
    lead = logs[:, -1].mean(axis=0) - np.log(folds.shares + 0.1 / folds.classes)
    levelled = folds.levelled(logs)
    contrast = levelled.var()
    return levelled + lead * contrast / (contrast + 0.5)


def _log_estimate(folds: Folds, departure: Floats) -> Floats:
    """From a regression's estimate of how far each class's chance lies from its share."""
    logs = np.log(np.maximum(departure + folds.shares + 0.5, 0.25))
    return (logs - logs.mean(axis=0)) * np.float32(1.5 + 1.1 * np.log(folds.classes))


def _standardised(scores: Floats) -> Floats:
    """Faint evidence is made as loud as any other; its weight then says how much it is worth."""
    return scores / max(scores.std(), 1e-4)


def _harmonic(structure: Structure, folds: Folds) -> Floats:
    def apply(values: Floats) -> Floats:
        heard = times(structure.symmetric, values)
        heard *= folds.unseen
        return np.subtract(values, heard, out=heard)

    root = structure.root[:, None, None]
    right = times(structure.symmetric, folds.centred * root) * folds.unseen
    return _log_shares(folds, solve(apply, right, tolerance=0.02, steps=150) / root + folds.shares)


def _spread(symmetric: sparse.csr_array, folds: Folds) -> Floats:
    votes = times(symmetric, folds.labels)
    for _ in range(_SPREAD_STEPS - 1):
        votes *= _SPREAD_FADING
        votes += folds.labels
        votes = times(symmetric, votes)
    # Where hardly a vote arrives, the class shares take over.
    total = _total(votes)
    doubt = 0.01 * total.mean() + 1e-20
    return _log_shares(folds, (votes + doubt * folds.shares) / (total + doubt))


def _ridge(rows: sparse.csr_array, folds: Folds, penalty: float) -> Floats:
    """Ridge regression of the labels on the rows, solved in the dual and for all views at once."""
    given = rows[folds.given]
    transposed, seen = given.T.tocsr(), 1 - folds.unseen[folds.given]

    def apply(values: Floats) -> Floats:
        return times(given, times(transposed, values)) * seen + penalty * values

    dual = solve(apply, folds.centred[folds.given], tolerance=0.04, steps=30)
    return times(rows, times(transposed, dual))


def _surroundings(structure: Structure, folds: Folds, guess: Floats) -> tuple[Floats, Floats]:
    """How many nodes of each class lie one and two steps away, counting each unseen node by its guessed class."""
    guess = np.maximum(guess + folds.shares, 0) ** 2 + 1e-4
    guess *= folds.unseen / _total(guess)
    guess += folds.labels
    near = times(structure.damped, guess)
    return folds.own(near), folds.own(times(structure.damped, near))


def _company(structure: Structure, folds: Folds, by_links: Floats, by_role: Floats) -> Floats:
    """A second look, which learns what mix of classes surrounds each class."""
    near, far = _surroundings(structure, folds, (by_links + by_role) / 2)
    shares = np.sqrt(near / np.maximum(_total(near), 1e-9))
    parts = (1, np.log1p(near)), (0.6, np.log1p(far)), (1, shares), (1, structure.roles), (0.5, folds.own(by_links))
    points = np.hstack([part * (weight / np.sqrt(part.var(axis=0).sum() + 1e-6)) for weight, part in parts])
    return regress(points, folds.held_out, folds.centred[folds.held_out, -1:])[1]


def gather(structure: Structure, folds: Folds) -> Iterator[tuple[str, Floats]]:
    """Each piece by name: nodes × classes, on the scale of log odds."""
    yield "sizes", np.log(folds.counts + 1 - (folds.known[:, None] == np.arange(folds.classes)), dtype=np.float32)
    yield "harmonic", _harmonic(structure, folds)
    yield "spread", _spread(structure.independent, folds)
    yield "close_spread", _spread(structure.close, folds)
    yield "close_rows", _log_estimate(folds, folds.own(_ridge(structure.close_rows, folds, 1.5)))
    by_links = _ridge(structure.rows, folds, 0.7)
    yield "rows", _log_estimate(folds, folds.own(by_links))
    by_unit_links = _ridge(structure.unit_rows, folds, 2.0)
    yield "unit_rows", _standardised(folds.levelled(by_unit_links))
    by_links += 1.5 * by_unit_links
    del by_unit_links
    by_role, left_out = regress(structure.roles, folds.sample, folds.centred[folds.sample])
    yield "role", _log_estimate(folds, left_out)
    yield "company", _log_estimate(folds, _company(structure, folds, by_links, by_role))
