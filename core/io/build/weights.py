"""The weight and the attributes of each row of an edge list, and of each pair of nodes once its rows are merged."""

from collections.abc import Sequence

import numpy as np

from ... import limits
from ..._utils import parallel
from ..._utils.arrays import Array, Flags, Floats, Integers
from ...errors import InputError, listed, quoted
from ...graph import UNLABELLED, Graph, Rows
from ..options import Options
from ..tables import names
from ..tables.cells import as_array, is_blank
from ..tables.classes import plain
from ..tables.network import EdgeList
from ..tables.numbers import is_time, mostly_numbers, numbers, numbers_or_none, sample
from ..tables.problems import Fault, Question

NONE, COUNT = "none", "count"
_MOST_TEXTS = 1000


def weight_name(edges: EdgeList, wanted: str | int | None) -> str:
    """The column to use, "none" or "count". A column that is called count comes before the number of rows."""
    table = edges.table
    if wanted is None:
        if len(edges.weights) > 1:
            columns = listed([name for name in edges.weights if name != NONE], "or", 50)
            raise Question(f"{table.name}: is {columns} the weight, or is there none?", "weight", edges.weights)
        return edges.weights[0] if edges.weights else NONE
    if (word := plain(str(wanted))) == NONE or (word == COUNT and table.find(COUNT) is None):
        return word
    if (name := table.get(wanted, "weight")) in (edges.ends or ()):
        raise InputError(f"{table.name}: the column {quoted(name)} holds nodes, so it cannot be the weight.")
    return name


def weight_columns(edges: EdgeList) -> list[str]:
    """The columns that make sense as a weight."""
    numeric = (name for name in edges.attributes[:50] if mostly_numbers(edges.table.columns[name]))
    offered = [
        *edges.weights,
        *(name for name in numeric if not is_time(edges.table, name) and names.key(name) != "id"),
    ]
    return [name for name in dict.fromkeys(offered) if name != NONE]


def shared_weight_columns(layers: Sequence[EdgeList]) -> list[str]:
    """Those that every layer has, and that the option `weight` can therefore name."""
    first, *others = map(weight_columns, layers)
    return [name for name in first if all(name in other for other in others)]


def weigh(edges: EdgeList, name: str, options: Options) -> tuple[Floats, list[Fault]]:
    """Negative weights are bad ties, unless the options say that they are mistakes."""
    if name == NONE or name not in (table := edges.table).columns:
        return np.ones(len(edges.table)), []
    weight = numbers(table, name, options.decimal)
    is_usable = np.isfinite(weight)
    if options.signed is False or (options.signed is None and options.drop_bad_rows and not are_signs(weight)):
        is_usable &= weight >= 0
    if not len(rows := np.flatnonzero(~is_usable)):
        return weight, []
    value, cell = weight[rows[0]], table.columns[name].slice(rows[0], 1)
    defect = "is infinite" if np.isinf(value) else "is negative" if value < 0 else "is not a number"
    what = "is empty" if is_blank(cell)[0] else f"{quoted(cell[0])} {defect}"
    remedy = "Write a number of 0 or more, or choose another weight, or none."
    # The user may have said that negative weights are mistakes.
    is_signal = options.signed is None and bool(np.any(weight[rows] < 0))
    return weight, [Fault(rows, f"{table.where(rows[0])}: the weight {what}", remedy, is_signal)]


def are_signs(weights: Floats) -> bool:
    """Whether negative weights surely are signs. A single one may be a slip, and a repeated -99 may mark a gap."""
    negative = weights[weights < 0]
    if len(negative) < 2:
        return not len(negative)
    return bool(negative.min() < negative.max() or -negative[0] == np.nanmax(weights))


def attributes(edges: EdgeList, weight: str, decimal: str | None, keep: Flags | slice) -> dict[str, Array]:
    """The other columns of the rows kept. Times and free text describe a row, not a pair, so they are left out."""
    table, kept = edges.table, {}
    for name in edges.attributes[:50]:
        column = table.columns[name]
        if names.key(name) == "weight" or (name == weight and table.header is None) or is_time(table, name):
            continue
        values = numbers_or_none(table, name, decimal)
        if values is not None or len(sample(column).unique()) <= _MOST_TEXTS:
            kept[name] = (as_array(column) if values is None else values)[keep]
    return kept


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
        if values.dtype.kind in "fiu":
            attributes[key] = pairs.total(values, mirror_once=mirror_once)
        else:
            attributes[key] = values[pairs.first_rows]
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
        def key(rows: slice) -> Integers:
            return np.minimum(source[rows], target[rows]).astype(np.int64) << bits | np.maximum(
                source[rows], target[rows]
            )

        bits = node_count.bit_length()
        self._order, keys = _sorted_with_order(parallel.filled(len(source), np.int64, key))
        is_first = np.ones(len(keys) + 1, bool)
        np.not_equal(keys[1:], keys[:-1], out=is_first[1:-1])
        bounds = np.flatnonzero(is_first)
        firsts = self._firsts = bounds[:-1]
        self.low = parallel.filled(len(firsts), np.int32, lambda pairs: keys[firsts[pairs]] >> bits)
        self.high = parallel.filled(len(firsts), np.int32, lambda pairs: keys[firsts[pairs]] & (1 << bits) - 1)
        self.count, self._is_backward = np.subtract(bounds[1:], firsts, dtype=np.int32), source > target

    @property
    def first_rows(self) -> Integers:
        return self._order[self._firsts]

    def total(self, values: Floats, *, mirror_once: bool) -> Floats:
        """Each pair's sum. With `mirror_once`, rows that give every pair equally in both directions count one way."""
        if not mirror_once or (values.all() and np.any((self.count == 1) & (self.low != self.high))):
            return self._sum(values)
        there, back = (self._sum(np.where(self._is_backward == way, values, 0.0)) for way in (False, True))
        # A computed matrix is often symmetric only up to rounding.
        equal = np.isclose(there, back, rtol=1e-9, atol=0) | np.isnan(there) | (self.low == self.high)
        return there if equal.all() else self._sum(values)

    def _sum(self, values: Floats) -> Array:
        values = parallel.taken(np.asarray(values, np.float64), self._order)
        with np.errstate(over="ignore"):
            sums = np.add.reduceat(values, self._firsts) if len(values) else values
        # Three or more fractions add up differently in another order, and the order of rows must not matter.
        if (is_many := self.count > 2).any() and not np.array_equal(values, np.rint(values)):
            values = values[np.repeat(is_many, self.count)]
            pairs, order = np.repeat(np.arange(is_many.sum()), self.count[is_many]), np.argsort(values)
            sums[is_many] = np.bincount(pairs[order], values[order])
        return sums


def _sorted_with_order(keys: Integers) -> tuple[Integers, Integers]:
    """A stable sort, in place. With each row's number in the low bits of its key, it is several times as fast."""
    bits = len(keys).bit_length()
    if int(keys.max(initial=0)).bit_length() + bits > 63:
        order = parallel.abandonable(lambda: keys.argsort(kind="stable"))
        return order, keys[order]
    order = np.arange(len(keys), dtype=np.int32)
    keys <<= bits
    keys |= order
    parallel.sort(keys)
    np.bitwise_and(keys, (1 << bits) - 1, out=order, casting="unsafe")
    keys >>= bits
    return order, keys
