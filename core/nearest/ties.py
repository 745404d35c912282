"""Choosing a node's k best candidates without letting an id decide between equals.

Those tied for the last places share the places that are left. To join all members of a large tie would take edges in
proportion to the square of their number. So in a tie larger than `tie_room`, a hash of the nodes' `fingerprints`
decides. If even those are equal, none of the tied nodes is chosen.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy import sparse

from .._numba.jit import kernel
from .._numba.random import scramble
from .._utils import parallel
from .._utils.arrays import Floats, Integers
from .._utils.stopping import checkpoint

_TIED_CHOICES = 2_000_000
_EQUAL = 1 - 1e-11
"""Values this close are tied, so that the order in which a sum was added up does not part them."""
_LOTTERY = 1e-5 / 2**64
_ROUNDS = 3


def tie_room(nodes: int, k: int) -> int:
    """The most tied candidates that may all be chosen."""
    return min(max(2 * k, _TIED_CHOICES // max(nodes, 1)), nodes)


def fingerprints(weights: sparse.csr_array) -> Integers:
    """For each node a hash of the graph's shape within three steps of it (Weisfeiler and Leman 1968)."""
    links = sparse.csr_array((np.ones(weights.nnz, np.uint64), weights.indices, weights.indptr), weights.shape)
    keys = np.diff(weights.indptr).astype(np.uint64)
    for turn in np.arange(_ROUNDS, dtype=np.uint64)[:, None]:
        checkpoint()
        keys = scramble(keys + links @ scramble(keys, turn), turn)
    return keys


class Candidates(NamedTuple):
    """Scratch space for one node's candidates, and what `choose` needs to know of all nodes."""

    nodes: Integers
    values: Floats
    shares: Floats
    heap: Floats
    fingerprints: Integers


def candidates(keys: Integers, k: int) -> Candidates:
    """For choosing up to k among nodes with these fingerprints."""
    size = len(keys) + 1
    return Candidates(np.empty(size, np.uint32), np.empty(size), np.empty(size), np.empty(k), keys)


@kernel(allocates=False, inner=True)
def kth_largest(values: Floats, below: float, heap: Floats) -> float:
    """Among the values under `below`, or 0 if they are too few. k is the length of `heap`."""
    size = len(heap)
    for place in range(size):
        heap[place] = 0
    for value in values:
        if (value > heap[0]) & (value < below):
            place, child = 0, 1
            while child < size:
                child += heap[min(child + 1, size - 1)] < heap[child]
                if heap[child] >= value:
                    break
                heap[place], place, child = heap[child], child, 2 * child + 1
            heap[place] = value
    return heap[0]


@kernel(allocates=False, inner=True)
def _to_front(among: Candidates, first: int, count: int, low: float, below: float) -> int:
    """Bring those from `first` on whose values lie in [low, below) to that place. Returns where they end."""
    nodes, values = among.nodes, among.values
    for place in range(first, count):
        if (values[place] >= low) & (values[place] < below):
            nodes[first], nodes[place] = nodes[place], nodes[first]
            values[first], values[place] = values[place], values[first]
            first += 1
    return first


@kernel(allocates=False, inner=True)
def choose(among: Candidates, chooser: int, count: int, k: int, room: int) -> int:
    """Bring the k best of the first `count` candidates, whose values are positive, to the front, with their shares.

    Returns how many they are: fewer than k + `room`.
    """
    sure, below, has_drawn = 0, np.inf, False
    while True:
        cut = kth_largest(among.values[sure:count], below, among.heap[: k - sure])
        end = _to_front(among, sure, count, cut * _EQUAL, below)
        sure = _to_front(among, sure, end, cut / _EQUAL, below)
        if end - sure <= room:
            break
        if has_drawn:
            below = cut * _EQUAL
        else:
            for place in range(sure, end):
                ticket = scramble(among.fingerprints[chooser], among.fingerprints[among.nodes[place]])
                among.values[place] *= 1 + _LOTTERY * ticket
        has_drawn = True
    for place in range(end):
        among.shares[place] = 1 if place < sure else (k - sure) / (end - sure)
    return end


class Chosen(NamedTuple):
    """Some nodes' choices, as the rows of a sparse matrix."""

    start: Integers
    nodes: Integers
    values: Floats


@kernel(allocates=False, inner=True)
def keep(among: Candidates, count: int, chosen: Chosen, row: int) -> None:
    """Write the candidates that `choose` brought to the front as this row, each value times its share."""
    begin = chosen.start[row]
    for place in range(count):
        chosen.nodes[begin + place] = among.nodes[place]
        chosen.values[begin + place] = among.values[place] * among.shares[place]
    chosen.start[row + 1] = begin + count


def all_choices(nanoseconds: Floats, most: Integers, fill: Callable[[int, Chosen], object]) -> sparse.csr_array:
    """The matrix whose rows from `first` on are written by `fill(first, chosen)`.

    For each row, `nanoseconds` holds what it is expected to take, and `most` how many entries it may have.
    """
    nodes, elapsed = len(nanoseconds), np.cumsum(nanoseconds)
    tasks = min(parallel.task_count(elapsed[-1]), nodes)
    cuts = np.searchsorted(elapsed, elapsed[-1] * np.arange(1, tasks) / tasks)

    def work(rows: Integers) -> sparse.csr_array:
        room = most[rows].sum()
        chosen = Chosen(np.zeros(len(rows) + 1, np.int32), np.empty(room, np.int32), np.empty(room))
        fill(int(rows[0]), chosen)
        size = chosen.start[-1]
        return sparse.csr_array(
            (chosen.values[:size].copy(), chosen.nodes[:size].copy(), chosen.start), (len(rows), nodes)
        )

    return sparse.vstack(parallel.run(work, filter(len, np.split(np.arange(nodes), cuts))), format="csr")
