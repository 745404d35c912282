"""From a sorted edge list to each node's list of neighbours, and to the symmetric sparse matrix W."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from ._numba.jit import kernel
from ._utils import parallel
from ._utils.arrays import Floats, Integers, frozen
from ._utils.stopping import pieces


class Neighbours(NamedTuple):
    """Node i's entries are those from start[i] up to start[i + 1], in ascending order of the other end.

    All are uint32, because numba checks every signed index for being negative.
    """

    start: Integers
    other: Integers
    edge: Integers
    """The entry's place in the edge list."""


@kernel(allocates=False)
def _mirror(
    source: Integers, target: Integers, first: int, last: int, free: Integers, ends: bool, entries: Integers
) -> None:
    """Give each of these edges an entry at both its ends, which holds the other end or else the edge's number."""
    # Edges come sorted, so each row fills in ascending order. A loop writes one entry twice.
    for edge in range(np.uint32(first), np.uint32(last)):
        i, j = source[edge], target[edge]
        at_i, at_j = free[i], free[j]
        entries[at_i], entries[at_j] = j if ends else edge, i if ends else edge
        free[i], free[j] = at_i + 1, at_j + 1


def neighbour_lists(source: Integers, target: Integers, degree: Integers) -> Neighbours:
    start = np.zeros(len(degree) + 1, np.uint32)
    start[1:] = np.cumsum(degree)

    def fill(ends: bool) -> Integers:
        entries, free = np.empty(start[-1], np.uint32), start.copy()
        for piece in pieces(len(source), 30):
            _mirror(source.view(np.uint32), target.view(np.uint32), piece.start, piece.stop, free, ends, entries)
        return frozen(entries)

    return Neighbours(frozen(start), *parallel.run_if_large(fill, (True, False), len(source)))


def symmetric_matrix(neighbours: Neighbours, values: Floats) -> sparse.csr_array:
    """One value for each edge as a matrix, with sorted int32 indices and read-only arrays."""
    start, other, edge = (part.view(np.int32) for part in neighbours)
    entries = np.empty(len(edge), values.dtype)
    for piece in pieces(len(edge), 10):
        entries[piece.start : piece.stop] = values[edge[piece.start : piece.stop]]
    matrix = sparse.csr_array((frozen(entries), other, start), shape=(len(start) - 1,) * 2)
    matrix.has_canonical_format = True
    return matrix


@kernel(allocates=False)
def _join(source: Integers, target: Integers, parent: Integers) -> None:
    """Union-find with path halving. A parent never exceeds its child, so one more pass numbers the roots in order."""
    for edge in range(len(source)):
        i, j = source[edge], target[edge]
        while parent[i] != i:
            parent[i] = i = parent[parent[i]]
        while parent[j] != j:
            parent[j] = j = parent[parent[j]]
        parent[max(i, j)] = min(i, j)
    count = 0
    for node in range(len(parent)):
        is_root = parent[node] == node
        parent[node] = count if is_root else parent[parent[node]]
        count += is_root


def components(source: Integers, target: Integers, nodes: int) -> Integers:
    """Each node's connected component. SciPy's function brings in its dense linear algebra, which is slow to import."""
    parent = np.arange(nodes, dtype=np.int32)
    _join(source, target, parent)
    return frozen(parent)
