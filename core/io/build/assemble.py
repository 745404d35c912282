"""The one place where lists of edges and of nodes become a Graph, under the options."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import compress

import numpy as np

from ... import limits
from ..._utils import parallel
from ..._utils.arrays import Array, Flags
from ...errors import InputError, counted, listed, quoted
from ...graph import UNLABELLED, Graph, Rows
from ..options import Options
from ..tables.network import EdgeList, membership
from ..tables.problems import Fault, RowError
from .features import node_attributes, with_evidence
from .joining import Joined
from .labels import find_label, label_nodes
from .report import Account, Report
from .weights import COUNT, NONE, attributes, merge, weigh, weight_columns, weight_name


def build(source: Joined, options: Options) -> Report:
    limits.check_nodes(count := len(source.ids))
    if not count:
        raise InputError("The graph has no nodes.")
    layers = source.chosen_layers(options.layers)
    tables = [edges.table for edges in layers] + [nodes.table for nodes in source.lists]
    account = Account([*source.notes, *(note for table in tables for note in table.notes)])
    parts, bad_rows = zip(*(_layer(source.ids, edges, options, account) for edges in layers), strict=True)
    graph = parts[0] if len(parts) == 1 else _combined(parts, any(account.weights.values()), options)
    if options.log_weights and any(account.weights.values()):
        # ln(1 + w), because ln w would delete every edge of weight 1.
        rows = graph.rows and graph.rows._replace(weight=np.log1p(graph.rows.weight))
        graph = replace(graph, weight=np.log1p(graph.weight), loops=np.log1p(graph.loops), rows=rows)
    account.bad_nodes = sum(len(_dropped(nodes.faults, options, account)) for nodes in source.lists)
    if labels := find_label(source.lists, options.label):
        classes, faults = label_nodes(labels, count, options)
        account.bad_nodes += len(_dropped(faults, options, account))
        account.notes += classes.notes
        graph = replace(graph, labels=classes.codes, classes=classes.names)
        options = replace(options, label=labels[0][1])
    columns = node_attributes(source.lists, count, labels, options.decimal)
    graph = replace(
        graph, name=source.name, population=source.population, metric=source.metric, node_attributes=columns
    )
    declared = all(edges.directed for edges in layers) if options.directions is None else options.directions
    graph, account.pairs = with_evidence(graph, source.lists, options).with_directions(declared), graph.edge_count
    if any(map(len, bad_rows)) and all(edges.ends for edges in source.layers):
        graph = graph.subgraph(_outside(source, dict(zip(map(id, layers), bad_rows, strict=True))))
    graph = replace(_filtered(graph, options), order_in_doubt=source.order_in_doubt)
    return Report(graph, source, replace(options, directions=graph.directions), account)


def _layer(ids: Array, edges: EdgeList, options: Options, account: Account) -> tuple[Graph, Array]:
    """The graph of one list of edges, and the rows that were dropped."""
    # Before any question about the weight, which a shifted row can cause.
    table, bad = edges.table, _dropped(edges.faults, options, account)
    name = weight_name(edges, options.weight)
    weight, faults = weigh(edges, name, options.decimal)
    bad = np.union1d(bad, _dropped(faults, options, account))
    keep: Flags | slice = ~membership(len(table), [bad]) if len(bad) else slice(None)
    if options.weight is None and name == NONE and (unused := weight_columns(edges)):
        account.notes.append(f"{table.name} was read without weights. You can choose {listed(unused, 'or', 50)}.")
    elif options.weight is None and name.casefold() not in (NONE, "weight"):
        account.notes.append(f"{table.name}: {quoted(name)} was taken as the weight.")
    rows = Rows(edges.source[keep], edges.target[keep], weight[keep])
    is_loop, is_count = rows.source == rows.target, name == COUNT and name not in table.columns
    words = "the number of rows" if is_count else f"the column “{name}”"
    account.weights[table.name] = "" if name == NONE else words
    account.rows += [len(table), len(bad), is_loop.sum(), np.sum((rows.weight == 0) & ~is_loop)]
    others = attributes(edges, name, options.decimal, keep)
    # The number of rows is what it is, however they are directed.
    once, loops = edges.mirror_once and not is_count, options.keep_self_loops
    graph = merge(ids, rows, others, weighted=name != NONE, mirror_once=once, loops=loops)
    # A symmetric matrix is read by one half, whose order means nothing.
    if edges.directed is not False or (options.directions and table.unit != "entry"):
        is_edge = (rows.weight > 0) & (loops | ~is_loop)
        graph = replace(graph, rows=Rows(*parallel.selected(list(rows), is_edge)))
    return graph, bad


def _dropped(faults: Sequence[Fault], options: Options, account: Account) -> Array:
    """The rows to drop, if the options allow that."""
    for rows, cause, remedy in faults:
        if not options.drop_bad_rows:
            raise RowError(f"{cause}. {remedy}", len(rows))
        account.notes.append(f"Dropped {counted(len(rows), 'row')}, starting with {cause}.")
    return np.unique(np.concatenate([fault.rows for fault in faults] or [np.zeros(0, int)]))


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
