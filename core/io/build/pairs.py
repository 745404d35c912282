"""Merging the rows of an edge list into one edge for each unordered pair of nodes."""

import numpy as np

from ... import limits
from ..._utils import parallel
from ..._utils.arrays import Array, Floats, Integers
from ...errors import InputError
from ...graph import UNLABELLED, Graph, Rows


def merge(ids: Array, rows: Rows, others: dict[str, Array], *, weighted: bool, mirror_once: bool, loops: bool) -> Graph:
    """A graph without classes. Unless it is `weighted`, a pair weighs 1 however often it is listed.

    Other columns of numbers add up as weights do, the rest keep their first value, and `count` is the number of rows.
    """
    pairs = Pairs(rows.source, rows.target, len(ids))
    weight = pairs.total(rows.weight, mirror_once=mirror_once) if weighted else np.ones(len(pairs.low))
    if weight.max(initial=0) == np.inf:
        raise InputError("The weights of a pair add up to infinity. Divide all weights by a constant.")
    is_loop, attributes = pairs.low == pairs.high, dict[str, Array](count=pairs.count)
    limits.check_edges(int(np.count_nonzero((weight > 0) & ~is_loop)))
    for key, values in others.items():
        is_numeric = values.dtype.kind in "fiu"
        attributes[key] = pairs.total(values, mirror_once=mirror_once) if is_numeric else pairs.first(values)
    if (count := attributes["count"]).dtype.kind == "f" and np.all(np.abs(count) < 2**31) and not np.any(count % 1):
        attributes["count"] = count.astype(np.int32)
    is_edge = (weight > 0) & (loops | ~is_loop)
    low, high, kept, *columns = parallel.selected([pairs.low, pairs.high, weight, *attributes.values()], is_edge)
    return Graph(
        ids=ids,
        source=low,
        target=high,
        weight=kept,
        labels=np.full(len(ids), UNLABELLED),
        classes=(),
        edge_attributes=dict(zip(attributes, columns, strict=True)),
        loops=np.bincount(pairs.low[is_loop], weight[is_loop], len(ids) * is_loop.any()).astype(float),
    )


class Pairs:
    """The distinct pairs among some rows, sorted by (low, high)."""

    def __init__(self, source: Integers, target: Integers, node_count: int) -> None:
        keys = np.minimum(source, target) * np.int64(node_count) + np.maximum(source, target)
        # np.unique would take twice the memory.
        keys = keys[order := parallel.abandonable(keys.argsort)]
        is_first, self._pair = np.diff(keys, prepend=-1) > 0, np.empty(len(keys), np.int32)
        self._pair[order], keys = np.cumsum(is_first, dtype=np.int32) - 1, keys[is_first]
        del order
        self.low, self.high = (end.astype(np.int32) for end in np.divmod(keys, node_count))
        self.count, self._is_backward = np.bincount(self._pair).astype(np.int32), source > target

    def first(self, values: Array) -> Array:
        """Each pair's value in its first row."""
        rows = np.full(len(self.low), len(values))
        np.minimum.at(rows, self._pair, np.arange(len(values)))
        return values[rows]

    def total(self, values: Floats, *, mirror_once: bool) -> Floats:
        """Each pair's sum. With `mirror_once`, rows that give every pair equally in both directions count one way."""
        if not mirror_once or (values.all() and np.any((self.count == 1) & (self.low != self.high))):
            return self._sum(values)
        there, back = (self._sum(np.where(self._is_backward == way, values, 0.0)) for way in (False, True))
        # A computed matrix is often symmetric only up to rounding.
        equal = np.isclose(there, back, rtol=1e-9, atol=0) | np.isnan(there) | (self.low == self.high)
        return there if equal.all() else self._sum(values)

    def _sum(self, values: Floats) -> Array:
        # Three or more fractions add up differently in another order, and the order of rows must not matter.
        is_exact = self.count.max(initial=0) < 3 or np.array_equal(values, np.rint(values))
        order = slice(None) if is_exact else np.argsort(values)
        return np.bincount(self._pair[order], values[order]).astype(np.float64, copy=False)
