"""The one place where rows of edges become a Graph: `assemble` for arrays, `build` for files under options."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ... import limits
from ..._utils import parallel
from ..._utils.arrays import Array, Flags
from ...errors import InputError, counted, listed, quoted
from ...graph import UNLABELLED, Graph, Rows
from ..options import Options
from ..tables.classes import Classes, classes_of
from ..tables.network import EdgeList
from ..tables.numbering import distinct_ids, number_ids
from ..tables.problems import Fault
from . import weights
from .features import node_attributes, with_evidence
from .joining import Joined, membership
from .labels import Label, find_label, label_nodes
from .pairs import Pairs
from .report import Report, RowCounts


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
    source, target = np.asarray(source, np.int32), np.asarray(target, np.int32)
    order: Array | slice = slice(None)
    if not ids_are_sorted:
        text, (number,) = number_ids([distinct_ids("The graph", ids)])
        ids, source, target, order = text.to_numpy(), number[source], number[target], np.argsort(number)
    if weight is not None:
        weight = np.asarray(weight, np.float64)
        if not weight.min(initial=0) >= 0:
            raise InputError("A weight must be a number, and not negative.")

    pairs = Pairs(source, target, len(ids))
    merged = np.ones(len(pairs.low)) if weight is None else pairs.total(weight, mirror_once=mirror_once)
    if merged.max(initial=0) == np.inf:
        raise InputError("The weights of a pair add up to infinity. Divide all weights by a constant.")
    is_loop = pairs.low == pairs.high
    loops: Array = np.bincount(pairs.low[is_loop], merged[is_loop], len(ids)) if is_loop.any() else np.zeros(0)
    is_edge = merged > 0
    limits.check_edges(int(np.count_nonzero(between_two := is_edge & ~is_loop)))
    is_edge = is_edge if keep_self_loops else between_two

    attributes: dict[str, Array] = {"count": pairs.count}
    for key, values in (edge_attributes or {}).items():
        is_numeric = values.dtype.kind in "fiu"
        attributes[key] = pairs.total(values, mirror_once=mirror_once) if is_numeric else pairs.first(values)
    low, high, merged, *others = parallel.selected([pairs.low, pairs.high, merged, *attributes.values()], is_edge)
    attributes = dict(zip(attributes, others, strict=True))
    del pairs
    if (count := attributes["count"]).dtype.kind == "f" and np.all(np.abs(count) < 2**31) and not np.any(count % 1):
        attributes["count"] = count.astype(np.int32)
    labels = Classes(np.full(len(ids), UNLABELLED), (), []) if labels is None else classes_of(labels)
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
        rows=_rows(source, target, weight, keep_self_loops) if directed else None,
    )


def _rows(source: Array, target: Array, weight: Array | None, keep_self_loops: bool) -> Rows:
    weight = np.ones(len(source)) if weight is None else weight
    return Rows(*parallel.selected([source, target, weight], (weight > 0) & (keep_self_loops | (source != target))))


def build(source: Joined, options: Options) -> Report:
    layers = source.chosen_layers(options.layers)
    tables = [edges.table for edges in layers] + [each.nodes.table for each in source.lists]
    notes = [*source.notes, *(note for table in tables for note in table.notes)]
    parts, counts, bad_rows = zip(*(_layer(source.ids, edges, options, notes) for edges in layers), strict=True)
    weighted = any(each.weight != weights.NONE for each in counts)
    graph = parts[0] if len(parts) == 1 else _combined(parts, weighted, options)
    labels, classes, dropped = _classes(source, options, notes)
    graph = replace(
        _logarithm(graph) if options.log_weights and weighted else graph,
        name=source.name,
        population=source.population,
        labels=classes.codes,
        classes=classes.names,
        node_attributes=node_attributes(source.lists, len(source.ids), labels, options.decimal),
    )
    declared = all(edges.declares_directions for edges in layers)
    graph = with_evidence(graph, source.lists, options)
    graph = graph.with_directions(declared if options.directions is None else options.directions)
    whole = graph.edge_count
    if any(map(len, bad_rows)):
        graph = graph.subgraph(_outside(source, dict(zip(map(id, layers), bad_rows, strict=True))))
    if options.drop_unlabelled:
        if not graph.labelled_count:
            raise InputError("No node has a class, so dropping the unlabelled nodes would leave none.")
        graph = graph.subgraph(graph.labels != UNLABELLED)
    if options.largest_component:
        graph = graph.subgraph(graph.component == np.bincount(graph.component).argmax())
    return Report(
        graph=_without_empty_classes(graph),
        source=source,
        options=replace(options, label=labels[0][1] if labels else options.label, directions=graph.directions),
        rows=counts,
        edges_before_filters=whole,
        node_rows_dropped=dropped,
        remarks=tuple(notes),
    )


def _layer(ids: Array, edges: EdgeList, options: Options, notes: list[str]) -> tuple[Graph, RowCounts, Array]:
    table = edges.table
    if edges.faults and not options.drop_bad_rows:
        # Before any question about the weight, which a shifted row can cause.
        raise edges.faults[0].refuse()
    name = weights.weight_name(edges, options.weight)
    weight, faults = weights.weigh(edges, name, options.decimal)
    bad = _refuse_or_note([*edges.faults, *faults], options, notes)
    keep: Flags | slice = ~membership(len(table), [bad]) if len(bad) else slice(None)
    if options.weight is None and name == weights.NONE and (unused := weights.weight_columns(edges)):
        notes.append(f"{table.name} was read without weights. You can choose {listed(unused, 'or', 50)}.")
    elif options.weight is None and name.casefold() not in (weights.NONE, "weight"):
        notes.append(f"{table.name}: {quoted(name)} was taken as the weight.")
    source, target, weight = edges.source[keep], edges.target[keep], None if weight is None else weight[keep]
    graph = assemble(
        ids,
        source,
        target,
        weight,
        # A symmetric matrix is read by one half, whose order means nothing.
        directed=edges.directed or (bool(options.directions) and table.unit != "entry"),
        ids_are_sorted=True,
        # The number of rows is what it is, however they are directed.
        mirror_once=edges.mirror_once and (name != weights.COUNT or name in table.columns),
        keep_self_loops=options.keep_self_loops,
        edge_attributes=weights.attributes(edges, name, options.decimal, keep),
    )
    is_loop = source == target
    zero = 0 if weight is None else int(np.count_nonzero((weight == 0) & ~is_loop))
    is_column = name in table.columns and name != weights.NONE
    loops = int(np.count_nonzero(is_loop))
    return graph, RowCounts(table.name, name, is_column, len(table), len(bad), loops, zero), bad


def _outside(source: Joined, bad_rows: dict[int, Array]) -> Flags:
    """The nodes that are named outside the dropped rows. A footer such as "Total" leaves no node behind."""
    named = [each.places[each.usable()] for each in source.lists]
    for edges in source.layers:
        if edges.ends is None:
            return np.ones(len(source.ids), bool)
        named += [np.delete(end, bad_rows.get(id(edges), [])) for end in (edges.source, edges.target)]
    if not (outside := membership(len(source.ids), named)).any():
        raise InputError("No row is left once the bad ones are dropped.")
    return outside


def _refuse_or_note(faults: Sequence[Fault], options: Options, notes: list[str]) -> Array:
    """The rows to drop, if the options allow that."""
    for fault in faults:
        if not options.drop_bad_rows:
            raise fault.refuse()
        notes.append(f"Dropped {counted(len(fault.rows), 'row')}, starting with {fault.cause}.")
    return np.unique(np.concatenate([fault.rows for fault in faults] or [np.zeros(0, int)]))


def _classes(source: Joined, options: Options, notes: list[str]) -> tuple[list[Label], Classes, int]:
    dropped = sum(len(_refuse_or_note(each.nodes.faults, options, notes)) for each in source.lists)
    if not (found := find_label(source.lists, options.label)):
        return [], Classes(np.full(len(source.ids), UNLABELLED), (), []), dropped
    classes, faults = label_nodes(found, len(source.ids), options)
    dropped += len(_refuse_or_note(faults, options, notes))
    notes += classes.notes
    return found, classes, dropped


def _combined(parts: Sequence[Graph], weighted: bool, options: Options) -> Graph:
    """Layers add up, each merged by its own rule; but without any weights, a pair still weighs 1."""
    source, target, weight = map(np.concatenate, zip(*((p.source, p.target, p.weight) for p in parts), strict=True))
    shared = [key for key in parts[0].edge_attributes if all(key in part.edge_attributes for part in parts)]
    graph = assemble(
        parts[0].ids,
        source,
        target,
        weight if weighted else None,
        mirror_once=False,
        ids_are_sorted=True,
        keep_self_loops=options.keep_self_loops,
        edge_attributes={key: np.concatenate([part.edge_attributes[key] for part in parts]) for key in shared},
    )
    loops = sum((part.loops for part in parts if len(part.loops)), np.zeros(graph.node_count))
    loops = loops if weighted else np.sign(loops)
    rows = [part.rows or Rows(part.source, part.target, part.weight) for part in parts]
    directed = any(part.rows for part in parts)
    return replace(graph, loops=loops, rows=Rows(*map(np.concatenate, zip(*rows, strict=True))) if directed else None)


def _logarithm(graph: Graph) -> Graph:
    """ln(1 + w), because ln w would delete every edge of weight 1."""
    rows = graph.rows and graph.rows._replace(weight=np.log1p(graph.rows.weight))
    return replace(graph, weight=np.log1p(graph.weight), loops=np.log1p(graph.loops), rows=rows)


def _without_empty_classes(graph: Graph) -> Graph:
    if (present := graph.class_sizes > 0).all():
        return graph
    code = np.append(np.cumsum(present) - 1, UNLABELLED)
    classes = tuple(name for name, kept in zip(graph.classes, present, strict=True) if kept)
    return replace(graph, labels=code[graph.labels], classes=classes)
