"""Grouping the rows of an edge list by their unordered pair of nodes."""

import numpy as np

from ..._utils import parallel
from ..._utils.arrays import Array, Floats, Integers
from ..tables.cells import blocks, squeezed


class Pairs:
    """The distinct pairs among some rows, sorted by (low, high)."""

    def __init__(self, source: Integers, target: Integers, node_count: int) -> None:
        self._source, self._target = source, target
        self._order, low, high = _sorted_rows(source, target, node_count)
        self._is_first = np.ones(len(source), bool)
        self._is_first[1:] = (high[1:] != high[:-1]) | (low[1:] != low[:-1])
        self._repeats = np.flatnonzero(~self._is_first)
        self._repeated_pairs = self._repeats - np.arange(1, len(self._repeats) + 1)
        self.low, self.high = squeezed(low, self._is_first), squeezed(high, self._is_first)
        self.count = np.ones(len(self.low), np.int32)
        np.add.at(self.count, self._repeated_pairs, np.int32(1))

    def first(self, values: Array) -> Array:
        """Each pair's value in its first row."""
        rows = self._order[self._is_first]
        np.minimum.at(rows, self._repeated_pairs, self._order[self._repeats])
        return values[rows]

    def total(self, values: Floats, *, mirror_once: bool) -> Floats:
        """Each pair's sum. With `mirror_once`, rows that give every pair equally in both directions count one way."""
        if not mirror_once or (values.all() and np.any((self.count == 1) & (self.low != self.high))):
            return self._sum(values)
        backward = self._source > self._target
        there, back = self._sum(np.where(backward, 0.0, values)), self._sum(np.where(backward, values, 0.0))
        # A computed matrix is often symmetric only up to rounding.
        equal = np.isclose(there, back, rtol=1e-9, atol=0) | np.isnan(there) | (self.low == self.high)
        return there if equal.all() else self._sum(values)

    def _sum(self, given: Floats) -> Floats:
        values = np.empty(len(given))
        parallel.run(lambda rows: given.take(self._order[rows], out=values[rows], mode="clip"), blocks(len(values)))
        if len(thirds := self._repeats[1:][np.diff(self._repeats) == 1]):
            crowded = np.zeros(len(values), bool)
            crowded[thirds] = crowded[thirds - 1] = crowded[thirds - 2] = True
            crowd = values[crowded]
            # Three or more fractions add up differently in another order, and the order of rows must not matter.
            if not np.array_equal(crowd, np.rint(crowd)):
                values[crowded] = crowd[np.lexsort((crowd, np.cumsum(self._is_first[crowded])))]
        repeated = values[self._repeats]
        sums = squeezed(values, self._is_first)
        with np.errstate(over="ignore", invalid="ignore"):
            np.add.at(sums, self._repeated_pairs, repeated)
        return sums


def _sorted_rows(source: Integers, target: Integers, node_count: int) -> tuple[Integers, Integers, Integers]:
    """The rows' numbers in the order of their pairs, with the lower and the higher end of each."""
    node_bits, row_bits = max(node_count - 1, 1).bit_length(), len(source).bit_length()
    # Sorting plain integers is several times faster than argsort, so the row's number rides in the low bits if it fits.
    row_bits *= 2 * node_bits + row_bits <= 64
    keys = np.empty(len(source), np.uint64)
    order, low, high = (np.empty(len(source), np.int32) for _ in range(3))

    def pack(rows: slice) -> None:
        block = keys[rows]
        block[:] = np.minimum(source[rows], target[rows])
        block <<= node_bits
        block |= np.maximum(source[rows], target[rows]).astype(np.uint64)
        if row_bits:
            block <<= row_bits
            block |= np.arange(rows.start, rows.stop, dtype=np.uint64)

    def unpack(rows: slice) -> None:
        block = keys[rows] if row_bits else keys[order[rows]]
        if row_bits:
            order[rows] = block & (2**row_bits - 1)
        high[rows] = (block >> row_bits) & (2**node_bits - 1)
        low[rows] = block >> (row_bits + node_bits)

    parallel.run(pack, blocks(len(keys)))
    if row_bits:
        keys.sort()
    else:
        order[:] = np.argsort(keys)
    parallel.run(unpack, blocks(len(keys)))
    return order, low, high
