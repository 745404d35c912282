"""The one place where rows of edges become a Graph."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pyarrow.compute as pc

from ... import limits
from ..._utils import parallel
from ..._utils.arrays import Array
from ...errors import InputError
from ...graph import UNLABELLED, Graph, Rows
from ..tables.cells import as_text, column_of, quoted, squeezed
from ..tables.classes import Classes, classes_of
from .pairs import Pairs


def assemble(
    ids: Any,
    source: Any,
    target: Any,
    weight: Any = None,
    *,
    labels: Any = None,
    name: str = "graph",
    directed: bool = False,
    mirror_once: bool = True,
    keep_self_loops: bool = False,
    node_attributes: Mapping[str, Array] | None = None,
    edge_attributes: Mapping[str, Array] | None = None,
    population: str | None = None,
    ids_are_sorted: bool = False,
) -> Graph:
    """Merge rows into a Graph. `source` and `target` are places in `ids`; `labels` has a class name for each id.

    Without `weight` a pair weighs 1 however often it is listed. With it, a pair weighs the sum of its rows; but
    rows that list every pair equally in both directions count one way, unless `mirror_once` is off. Numeric edge
    attributes merge as weights do, others keep their first value, and `count` is the number of rows.
    """
    limits.check_nodes(len(ids))
    if not len(ids):
        raise InputError("The graph has no nodes.")
    ids, order = (ids, slice(None)) if ids_are_sorted else _sorted_ids(ids)
    source, target = np.asarray(source, np.int32), np.asarray(target, np.int32)
    if not isinstance(order, slice):
        number = np.argsort(order).astype(np.int32)
        source, target = number[source], number[target]
    if weight is not None:
        weight = np.asarray(weight, np.float64)
        if not weight.min(initial=0) >= 0:
            raise InputError("A weight must be a number, and not negative.")

    pairs = Pairs(source, target, len(ids))
    # Without weights, the pairs and the rows share one array of ones.
    ones = np.ones(len(source) if weight is None else 0)
    merged = ones[: len(pairs.low)] if weight is None else pairs.total(weight, mirror_once=mirror_once)
    if merged.max(initial=0) == np.inf:
        raise InputError("The weights of a pair add up to infinity. Divide all weights by a constant.")
    is_loop = pairs.low == pairs.high
    loops: Array = np.bincount(pairs.low[is_loop], merged[is_loop], len(ids)) if is_loop.any() else np.zeros(0)
    is_edge = merged > 0
    limits.check_edges(int(np.count_nonzero(between_two := is_edge & ~is_loop)))
    is_edge = is_edge if keep_self_loops else between_two

    attributes: dict[str, Array] = {"count": pairs.count}
    for key, values in (edge_attributes or {}).items():
        if values.dtype.kind in "fiu":
            attributes[key] = pairs.total(values.astype(np.float64, copy=False), mirror_once=mirror_once)
        else:
            attributes[key] = pairs.first(values)
    low, high, merged = (squeezed(values, is_edge) for values in (pairs.low, pairs.high, merged))
    attributes = {key: squeezed(values, is_edge) for key, values in attributes.items()}
    del pairs
    if (count := attributes["count"]).dtype.kind == "f" and np.all(np.abs(count) < 2**31) and not np.any(count % 1):
        attributes["count"] = count.astype(np.int32)
    if labels is None:
        labels = Classes(np.full(len(ids), UNLABELLED), (), [])
    elif not isinstance(labels, Classes):
        labels = classes_of(labels)
    if len(labels.codes) != len(ids):
        raise InputError(f"There are {len(labels.codes):,} labels for {len(ids):,} nodes. Give one for each node.")
    return Graph(
        ids=ids,
        source=low,
        target=high,
        weight=merged,
        labels=labels.codes[order],
        classes=labels.names,
        name=name,
        node_attributes={key: np.asarray(values)[order] for key, values in (node_attributes or {}).items()},
        edge_attributes=attributes,
        loops=loops,
        rows=_rows(source, target, weight, ones, keep_self_loops) if directed else None,
        population=population,
    )


def _sorted_ids(ids: Any) -> tuple[Array, Any]:
    """The ids as sorted text, and the index that sorts anything given for each id."""
    text = as_text(column_of(ids))
    order = pc.sort_indices(text).to_numpy()
    ids = text.take(order).to_numpy()
    if len(twice := ids[1:][ids[:-1] == ids[1:]]):
        raise InputError(f"Two nodes have the id {quoted(twice[0])}. Ids are compared as text, and must differ.")
    return ids, order


def _rows(source: Array, target: Array, weight: Array | None, ones: Array, keep_self_loops: bool) -> Rows:
    kept = np.ones(len(source), bool) if keep_self_loops else source != target
    if weight is not None:
        return Rows(*parallel.selected([source, target, weight], kept & (weight > 0)))
    source, target = parallel.selected([source, target], kept)
    return Rows(source, target, ones[: len(source)])
