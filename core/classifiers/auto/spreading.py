"""Base models in which the known labels spread along the edges of some graph."""

import numpy as np
from scipy import sparse

from ..._utils.arrays import Floats
from ..linalg import solve, sparse_product
from .cross_validation import Folds, by_blocks
from .evidence import MOST_STEPS
from .structure import Structure

_SPREAD_STEPS, _SPREAD_DECAY = 8, 0.85


def class_total(values: Floats) -> Floats:
    """The sum over the classes. NumPy's own sum is slow along a short last axis."""
    return np.einsum("...c->...", values)[..., None]


def _log_shares(folds: Folds, shares: Floats) -> Floats:
    """Log odds from diffused class shares, which are overwritten.

    A class may lead nearly everywhere because it is large, or only because one of its known nodes is a hub. In the
    first case the shares vary from node to node, so a mean lead is kept only as far as the shares vary.
    """
    logs = np.maximum(shares, 0, out=shares)
    logs += 0.1 / folds.classes
    np.log(logs, out=logs)
    lead = logs[:, -1].mean(axis=0) - np.log(folds.shares + 0.1 / folds.classes)
    centred = folds.out_of_fold_centred(logs)
    contrast = centred.var()
    return centred + lead * contrast / (contrast + 0.5)


def harmonic(structure: Structure, folds: Folds) -> Floats:
    root = structure.root[:, None, None]

    def settle(centred: Floats, hidden: Floats) -> Floats:
        def apply(values: Floats) -> Floats:
            product = sparse_product(structure.leaky, values)
            product *= hidden
            return np.subtract(values, product, out=product)

        return (
            solve(apply, sparse_product(structure.leaky, centred * root) * hidden, tolerance=0.02, steps=MOST_STEPS)
            / root
        )

    shares = by_blocks(settle, folds.centred, folds.hidden)
    shares += folds.shares
    return _log_shares(folds, shares)


def spread(symmetric: sparse.csr_array, folds: Folds) -> Floats:
    def pass_on(labels: Floats) -> Floats:
        votes = sparse_product(symmetric, labels)
        for _ in range(_SPREAD_STEPS - 1):
            votes *= _SPREAD_DECAY
            votes += labels
            votes = sparse_product(symmetric, votes)
        return votes

    votes = by_blocks(pass_on, folds.labels)
    # Smoothing: where hardly a vote arrives, the estimate falls back on the class shares.
    total = class_total(votes)
    smoothing = 0.01 * total.mean() + 1e-20
    votes += smoothing * folds.shares
    votes /= total + smoothing
    return _log_shares(folds, votes)
