"""The one place where lists of edges and of nodes become a Graph, under the options."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import compress
from typing import Any

import numpy as np

from ... import limits
from ..._utils import parallel
from ..._utils.arrays import Array, Flags
from ...errors import InputError, counted, listed, quoted
from ...graph import UNLABELLED, Graph, Rows
from ..options import NEIGHBOURS, Options
from ..tables.left_out import LeftOut
from ..tables.network import EdgeList, membership
from ..tables.problems import Fault
from ..tables.table import Table
from .faults import row_error, rows_of
from .features import node_attributes, odd_feature_notes, with_evidence
from .joining import Joined
from .kinds import kinds_note, node_kinds
from .labels import find_label, label_nodes
from .neighbours import linked
from .periods import late_rows
from .provenance import with_provenance
from .relations import Layer, Sorting, sort_rows
from .report import BAD, LOOPS, WEIGHTLESS, Account, Report
from .weights import COUNT, NONE, attributes, merge, shared_weight_columns, weigh, weight_name


def build(source: Joined, options: Options) -> Report:
    limits.check_nodes(len(source.ids))
    if not len(source.ids):
        raise InputError("The graph has no nodes.")
    layers = source.chosen_layers(options.layers)
    tables = [edges.table for edges in layers] + [nodes.table for nodes in source.lists]
    account = Account([*source.notes, *(note for table in tables for note in table.notes)], given=options)
    graph, bad_rows = _edges(source, options, account)
    graph = _with_nodes(graph, source, options, account)
    graph, options = with_provenance(graph), _without_class_as_feature(options, account)
    graph = with_evidence(graph, source.lists, options).with_directions(source.has_directions(options))
    account.notes += odd_feature_notes(graph)
    graph = _linked_if_edgeless(graph, source, options, account)
    account.pairs = graph.edge_count
    if any(map(len, bad_rows)) and all(edges.ends for edges in source.layers):
        graph = graph.subgraph(_outside(source, dict(zip(map(id, layers), bad_rows, strict=True))))
    graph = replace(_filtered(graph, options), order_in_doubt=source.order_in_doubt)
    label = account.labels[0][1] if account.labels else options.label
    return Report(graph, source, replace(options, label=label, directions=graph.directions), account)


def _without_class_as_feature(options: Options, account: Account) -> Options:
    """A project's list of features may name a column that has since become the class."""
    classes = {name for _, name in account.labels}.intersection(options.features)
    account.notes += [f"The column {quoted(name)} is the class, so it is not used as a feature." for name in classes]
    return replace(options, features=tuple(name for name in options.features if name not in classes))


def _linked_if_edgeless(graph: Graph, source: Joined, options: Options, account: Account) -> Graph:
    if not source.has_no_edges:
        if options.neighbours is not None:
            account.notes.append("The option neighbours has no effect, since the files give edges.")
        return graph
    graph = linked(graph, source.lists, options)
    account.rows_read = graph.edge_count
    nearest = counted(options.neighbours or NEIGHBOURS, "row")
    account.notes.insert(
        0, f"There are no edges, so each row was linked to the {nearest} with the most similar features."
    )
    return graph


def _edges(source: Joined, options: Options, account: Account) -> tuple[Graph, Sequence[Array]]:
    """The graph without anything about its nodes, and the rows dropped from each layer."""
    weighed, bad_rows, sorting = sorted_rows(source, options, account)
    account.notes += sorting.notes
    account.notes += [f"{counted(count, 'row')} gave no edge: {why}." for why, count in sorting.set_aside.items()]
    account.set_aside.update(sorting.set_aside)
    parts = [_merged(source.ids, *each, options, account) for each in zip(weighed, sorting.added, strict=True)]
    graph = parts[0] if len(parts) == 1 else _combined(parts, any(account.weights.values()), options)
    if options.log_weights and any(account.weights.values()):
        # ln(1 + w), because ln w would delete every edge of weight 1.
        rows = graph.rows and graph.rows._replace(weight=np.log1p(graph.rows.weight))
        graph = replace(graph, weight=np.log1p(graph.weight), loops=np.log1p(graph.loops), rows=rows)
    about: dict[str, Any] = {"name": source.name, "population": source.population, "metric": source.metric}
    return replace(graph, relations=sorting.relations, **about), bad_rows


def _with_nodes(graph: Graph, source: Joined, options: Options, account: Account) -> Graph:
    """Add the classes, the other columns and the kinds."""
    for nodes in source.lists:
        account.bad_nodes += len(_dropped(nodes.table, nodes.faults, source, options, account))
    if labels := find_label(source.lists, options.label):
        classes, faults = label_nodes(labels, graph.node_count, options)
        account.bad_nodes += len(_dropped(labels[0][0].table, faults, source, options, account))
        account.notes += classes.notes
        account.labels = labels
        graph = replace(graph, labels=classes.codes, classes=classes.names)
    columns = node_attributes(source.lists, graph.node_count, labels, options, account.notes)
    graph = replace(graph, node_attributes=columns)
    if kinds := node_kinds(graph, source.layers, options.node_kind):
        graph = replace(graph, kinds=kinds)
        account.notes.append(kinds_note(graph, kinds))
    return graph


def sorted_rows(source: Joined, options: Options, account: Account) -> tuple[Sequence[Layer], Sequence[Array], Sorting]:
    """The chosen layers with their weights, the rows dropped from each, and the relations of the others."""
    layers = source.chosen_layers(options.layers)
    late = late_rows(layers, options, account.notes)
    weighed, bad_rows = zip(
        *(_weighed(*each, source, options, account) for each in zip(layers, late, strict=True)), strict=True
    )
    return weighed, bad_rows, sort_rows(weighed, options, len(source.ids))


def _weighed(
    edges: EdgeList, late: Flags | None, source: Joined, options: Options, account: Account
) -> tuple[Layer, Array]:
    """One list of edges with its weights, and the rows that were dropped."""
    # Before any question about the weight, which a shifted row can cause.
    table, bad = edges.table, _dropped(edges.table, edges.faults, source, options, account)
    name = weight_name(edges, options.weight)
    weight, faults = weigh(edges, name, options)
    bad = np.union1d(bad, _dropped(table, faults, source, options, account))
    keep: Flags | slice = ~membership(len(table), [bad]) if len(bad) else slice(None)
    if late is not None:
        account.set_aside["too late, or without a date"] += int(late[keep].sum())
        keep = ~(late | membership(len(table), [bad]))
    if options.weight is None and name == NONE and (unused := shared_weight_columns(source.layers)):
        account.offered_weights = unused
        account.notes.append(f"{table.name} was read without weights. You can choose {listed(unused, 'or', 50)}.")
    elif options.weight is None and name.casefold() not in (NONE, "weight"):
        account.notes.append(f"{table.name}: {quoted(name)} was taken as the weight.")
    words = "the number of rows" if name == COUNT and name not in table.columns else f"the column “{name}”"
    account.weights[table.name] = "" if name == NONE else name if name.startswith("column ") else words
    account.rows_read += len(table)
    account.set_aside[BAD] += len(bad)
    # A symmetric matrix is read by one half, whose order means nothing.
    is_directed = edges.directed is not False or bool(options.directions and table.unit != "entry")
    return Layer(edges, weight, name, keep, is_directed), bad


def _merged(ids: Array, layer: Layer, keep: Flags | slice, options: Options, account: Account) -> Graph:
    """The graph of these rows of one list of edges. They all have one sign."""
    edges, name, loops = layer.edges, layer.weight_column, options.keep_self_loops
    weight = layer.weight[keep]
    rows = Rows(edges.source[keep], edges.target[keep], np.abs(weight) if weight.min(initial=0) < 0 else weight)
    is_loop = rows.source == rows.target
    account.set_aside[LOOPS] += int(np.count_nonzero(is_loop))
    account.set_aside[WEIGHTLESS] += int(np.count_nonzero((rows.weight == 0) & ~is_loop))
    others = attributes(edges, name, options.decimal, keep)
    graph = merge(ids, rows, others, weighted=name != NONE, mirror_once=layer.mirror_once, loops=loops)
    if not layer.is_directed:
        return graph
    is_edge = (rows.weight > 0) & (loops | ~is_loop)
    return replace(graph, rows=Rows(*parallel.selected(list(rows), is_edge)))


def _dropped(table: Table, faults: Sequence[Fault], source: Joined, options: Options, account: Account) -> Array:
    """The rows to drop, if the options allow that."""
    for fault in faults:
        if not options.drop_bad_rows:
            raise row_error(fault, source, options)
        rows = counted(len(fault.rows), "row")
        account.notes.append(f"Dropped {rows}, starting with {fault.cause}.")
        account.dropped.append(LeftOut(table.name, rows, f"dropped as bad, starting with {fault.cause}"))
    return rows_of(faults)


def _combined(parts: Sequence[Graph], weighted: bool, options: Options) -> Graph:
    """Layers add up, each merged by its own rule; but without any weights, a pair still weighs 1."""
    pairs = [Rows(part.source, part.target, part.weight) for part in parts]
    own = [part.rows or each for part, each in zip(parts, pairs, strict=True)]
    everything, directed = (Rows(*map(np.concatenate, zip(*rows, strict=True))) for rows in (pairs, own))
    shared = [key for key in parts[0].edge_attributes if all(key in part.edge_attributes for part in parts)]
    others = {key: np.concatenate([part.edge_attributes[key] for part in parts]) for key in shared}
    graph = merge(parts[0].ids, everything, others, weighted=weighted, mirror_once=False, loops=options.keep_self_loops)
    loops = sum((part.loops for part in parts if len(part.loops)), np.zeros(graph.node_count))
    loops = loops if weighted else np.sign(loops)
    return replace(graph, loops=loops, rows=directed if any(part.rows for part in parts) else None)


def _outside(source: Joined, bad_rows: dict[int, Array]) -> Flags:
    """The nodes that are named outside the dropped rows. A footer such as "Total" leaves no node behind."""
    named = [nodes.places[nodes.usable] for nodes in source.lists]
    for edges in source.layers:
        named += [np.delete(end, bad_rows.get(id(edges), [])) for end in (edges.source, edges.target)]
    return membership(len(source.ids), named)


def _filtered(graph: Graph, options: Options) -> Graph:
    """The nodes that the options keep, and the classes that still have any."""
    if options.drop_unlabelled:
        if not graph.labelled_count:
            raise InputError("No node has a class, so dropping the unlabelled nodes would leave none.")
        graph = graph.subgraph(graph.labels != UNLABELLED)
    if options.largest_component:
        graph = graph.subgraph(graph.component == np.bincount(graph.component).argmax())
    code = np.append(np.cumsum(present := graph.class_sizes > 0) - 1, UNLABELLED)
    return replace(graph, labels=code[graph.labels], classes=tuple(compress(graph.classes, present)))
