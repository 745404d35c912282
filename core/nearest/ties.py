"""The one rule for ties: equals are chosen together or not at all, since only an id could tell them apart.

Those tied for the last places share the places that are left. A tie among more than `tie_room` is passed over, because
joining all its members would take a number of edges that grows with the square of theirs.
"""

import numpy as np

from .._numba.jit import kernel
from .._utils.arrays import Floats, Integers

_TIED_CHOICES = 2_000_000
_EQUAL = 1 - 1e-9
"""Values this close are tied, so that the order in which a sum was added up does not part them."""


def tie_room(nodes: int, k: int) -> int:
    """The largest tie that is still chosen."""
    return min(max(3 * k, _TIED_CHOICES // max(nodes, 1)), nodes)


@kernel(allocates=False, inner=True)
def _kth_largest(values: Floats, count: int, below: float, heap: Floats) -> float:
    """Among those of the first `count` values that lie under `below`, or 0 if too few. k is the length of `heap`."""
    size = len(heap)
    for place in range(size):
        heap[place] = 0
    for value in values[:count]:
        if (value > heap[0]) & (value < below):
            place = 0
            while (child := 2 * place + 1) < size:
                child += heap[min(child + 1, size - 1)] < heap[child]
                if heap[child] >= value:
                    break
                heap[place], place = heap[child], child
            heap[place] = value
    return heap[0]


@kernel(allocates=False, inner=True)
def choose(values: Floats, count: int, room: int, heap: Floats, places: Integers, shares: Floats) -> int:
    """Choose the k largest of the first `count` values, which are positive; k is the length of the scratch `heap`.

    Their places and shares, 1 unless tied for last, are written to arrays of k + `room`. Returns how many they are.
    """
    chosen, below, k = 0, np.inf, len(heap)
    while chosen < k:
        cut = _kth_largest(values, count, below, heap[: k - chosen])
        low, high, tied = cut * _EQUAL, cut / _EQUAL, 0
        for place in range(count):
            if (values[place] >= low) & (values[place] < below):
                if values[place] > high:
                    places[chosen], shares[chosen] = place, 1
                    chosen += 1
                else:
                    tied += 1
        if tied <= room:
            share = min((k - chosen) / max(tied, 1), 1)
            for place in range(count):
                if (values[place] >= low) & (values[place] <= high) & (values[place] < below):
                    places[chosen], shares[chosen] = place, share
                    chosen += 1
            break
        below = low
    return chosen
