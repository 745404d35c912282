"""Nearest neighbours among the rows of a dense matrix."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from .._numba.jit import kernel
from .._numba.random import scramble
from .._utils.arrays import Floats, Integers
from .._utils.stopping import checkpoint
from .cells import PROBES, search
from .ties import tie_room


class Distinct(NamedTuple):
    """A matrix's different rows, in a random order that follows from their values alone."""

    first: Integers
    """For each of them, a row that holds it."""
    of_row: Integers
    """For each row, which of them it is."""
    copies: Integers


@kernel(allocates=False)
def _hash_rows(bits: Integers, keys: Integers) -> None:
    negative_zero = np.uint32(1 << 31)
    for row in range(len(bits)):
        for column in range(bits.shape[1]):
            value = np.uint64(0 if bits[row, column] == negative_zero else bits[row, column])
            keys[row] += scramble(value << np.uint64(32), column)


def distinct_rows(points: Floats) -> Distinct:
    keys = np.zeros(len(points), np.uint64)
    _hash_rows(np.require(points, np.float32, ["C", "W"]).view(np.uint32), keys)
    return Distinct(*np.unique(keys, return_index=True, return_inverse=True, return_counts=True)[1:])


def nearest_points(points: Floats, k: int, probes: int = PROBES) -> sparse.csr_array:
    """Row i holds a 1 for each of the k other points that lie nearest to point i, by Euclidean distance.

    Copies of one point follow the rule in `ties`. Between different points that are equally far, their values decide.
    The search is exact up to `cells.EXACT_POINTS` different points; beyond, more `probes` miss fewer.
    """
    first, of_row, copies = distinct_rows(points)
    near = search(np.ascontiguousarray(points[first], np.float32), min(k + 1, len(first)), probes).points
    checkpoint()
    sizes = (copies[near] - (near == np.arange(len(first))[:, None])).astype(np.float32)
    sizes[(near < 0) | (sizes > tie_room(len(points), k))] = 0
    left = k - (np.cumsum(sizes, axis=1) - sizes)
    taken = (sizes > 0) & (left > 0)
    start = np.append(0, np.cumsum(taken.sum(axis=1)))
    between = sparse.csr_array((np.minimum(left[taken] / sizes[taken], 1), near[taken], start), (len(first),) * 2)
    checkpoint()
    chosen = between[of_row][:, of_row]
    checkpoint()
    chosen.data[chosen.indices == np.repeat(np.arange(len(points)), np.diff(chosen.indptr))] = 0
    chosen.eliminate_zeros()
    return chosen
