"""Class counts among the known nodes, and the local estimate that they give."""

import numpy as np

from .._numba.jit import kernel
from .._utils.arrays import Floats, Integers


@kernel(allocates=False)
def _count(known: Integers, counts: Integers) -> None:
    for split in range(len(known)):
        for node in range(known.shape[1]):
            counts[split, np.uint64(known[split, node] + 1)] += 1


def known_counts(known: Integers, classes: int) -> Integers:
    """For each split, the number of known nodes of each class."""
    counts = np.zeros((len(known), classes + 1), np.int64)
    _count(np.require(known, np.int16, ["C", "W"]), counts)
    return counts[:, 1:]


def scaled(values: Floats | Integers, axis: int = -1) -> Floats:
    """Scaled to sum to 1 along the axis, except where all are 0."""
    totals = values.sum(axis, keepdims=True)
    return values / np.where(totals > 0, totals, 1)


def known_shares(known: Integers, classes: int) -> Floats:
    """For each split, the class shares among the known nodes; equal shares if there are none."""
    counts = known_counts(known, classes)
    return scaled(counts + ~counts.any(axis=1, keepdims=True))


def local_estimate(known: Integers, classes: int, *, uniform: bool) -> Floats:
    """For each split, the class probabilities that an unknown node starts with."""
    return np.full((len(known), classes), 1 / classes) if uniform else known_shares(known, classes)
