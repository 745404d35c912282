"""A table without edges becomes a graph by linking each row to those that are most like it."""

from dataclasses import replace

import numpy as np

from ...errors import InputError, quoted
from ...graph import Graph
from ...scores.reweighting import reweight
from ..detect.lone_tables import OWN_IDS
from ..detect.node_columns import node_list
from ..options import NEIGHBOURS, Options
from ..tables.cells import chained, is_blank, numbered
from ..tables.network import EdgeList, NodeList
from ..tables.table import Table
from .features import with_evidence

NO_FILE = "the nearest neighbours"


def own_nodes(table: Table, options: Options) -> tuple[EdgeList, NodeList]:
    """The table's rows as nodes, and an empty list of edges over them."""
    if options.id is not None:
        column: str | None = table.get(options.id, "id")
    else:
        column, evidence = OWN_IDS.decide(table)
        table = table.guessing("id", f"the ids are {quoted(column) if column else 'the row numbers from 0'}", evidence)
    if column is None:
        nodes = NodeList(table=replace(table, is_array=True), ids=numbered(len(table), 0), id_column="row number")
    else:
        nodes = node_list(table, column, chained([]))
    ids, nothing = chained([nodes.ids.filter(~is_blank(nodes.ids)).unique()]), np.zeros((2, 0), np.int32)
    return EdgeList.of(Table.of(NO_FILE, {}, 0), ids, nothing, {False}, are_rows=column is None), nodes


def linked(graph: Graph, lists: list[NodeList], options: Options) -> Graph:
    """The graph with the edges that `knn` finds from its features. With none chosen, it goes by all."""
    described = graph if graph.features else with_evidence(graph, lists, replace(options, features=("all",)))
    if not described.features:
        cause = f"There are no edges: {lists[0].table.name} only lists nodes, and has no features to link them by"
        raise InputError(f"{cause}. Add an edge list.")
    found = reweight(described, f"knn:k={options.neighbours or NEIGHBOURS}")
    return replace(graph, source=found.source, target=found.target, weight=found.weight, edge_attributes={})
