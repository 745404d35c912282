"""To and from NetworkX, pandas and SciPy."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from .. import limits
from ..errors import InputError
from ..graph import Graph
from .build.draft import Draft
from .build.source import Source
from .detect.matrices import matrix_edges
from .formats.listing import listed_network
from .tables import names
from .tables.cells import as_text, cell_text, column_of
from .tables.network import Contents, EdgeList, Network, NodeList
from .tables.table import Table

if TYPE_CHECKING:
    import networkx as nx
    import pandas as pd


def network_source(name: str, network: Network, **options: Any) -> Source:
    return Draft(options.pop("name", name), Contents(networks=[network])).source(**options)


def networkx_source(graph: nx.Graph, **options: Any) -> Source:
    if not hasattr(graph, "is_directed"):
        raise InputError(f"Give a NetworkX graph, not a {type(graph).__name__}.")
    name = "The NetworkX graph"
    limits.check_nodes(len(graph))
    nodes, edges = list(graph.nodes(data=True)), list(graph.edges(data=True))
    ids = [column_of([cell_text(node) for node, _ in nodes])]
    ends = [column_of([cell_text(edge[end]) for edge in edges]) for end in (0, 1)]
    table = Table.of_records(name, [data for _, _, data in edges], "edge")
    if "weight" in table.columns:
        # As text, a weight of NaN is empty and does not pass for a missing one.
        table.columns["weight"] = as_text(column_of([data.get("weight", 1) for _, _, data in edges]))
    node_table = Table.of_records(name, [data for _, data in nodes], "node")
    network = listed_network((node_table, ids), (table, ends), directed=graph.is_directed())
    return network_source(str(graph.name or "graph"), network, **options)


def matrix_source(matrix: Any, *, ids: Any = None, labels: Any = None, **options: Any) -> Source:
    edges = matrix_edges("The matrix", matrix, ids)
    if labels is None:
        return network_source("graph", Network(edges), **options)
    if isinstance(labels, Mapping):
        by_id = {cell_text(node): label for node, label in labels.items()}
        labels = [by_id.get(node) for node in edges.ids.to_pylist()]
    if len(labels) != len(edges.ids):
        raise InputError(f"There are {len(labels):,} labels for {len(edges.ids):,} rows. Give one for each row.")
    nodes = NodeList(table=Table.of("The labels", {"class": labels}, len(labels)), ids=edges.ids)
    return network_source("graph", Network(edges, nodes), **options)


def frame_table(name: str, frame: pd.DataFrame | pd.Series, *, of_nodes: bool) -> Table:
    """A node table's index may hold the ids, so it becomes a column."""
    import pandas as pd

    if isinstance(frame, pd.Series):
        frame = frame.to_frame(frame.name or "class")
    if not isinstance(frame, pd.DataFrame):
        raise InputError(f"{name} must be a pandas DataFrame, not a {type(frame).__name__}.")
    limits.check_table(*frame.shape, name)
    columns: list[tuple[Any, Any]] = [(title, frame.iloc[:, place].copy()) for place, title in enumerate(frame.columns)]
    index = frame.index
    if any(index.names):
        columns = [(title or "", index.get_level_values(level)) for level, title in enumerate(index.names)] + columns
    elif of_nodes and (len(columns) == 1 or not names.first_named([str(title) for title in frame], names.IDS[:-3])):
        columns.append(("", index))
    return Table.of(name, columns, len(frame))


def pandas_source(edges: pd.DataFrame, nodes: pd.DataFrame | pd.Series | None = None, **options: Any) -> Source:
    contents = Contents()
    table = frame_table("The edge table", edges, of_nodes=False)
    if len(edges) > 1 and set(edges.index) == set(edges.columns[: len(edges) + 1]) and _is_adjacency(edges):
        matrix = edges.loc[:, edges.index].fillna(0).to_numpy()
        contents.networks.append(Network(matrix_edges("The matrix", matrix, edges.index)))
    else:
        contents.edge_tables.append(table)
    if nodes is not None:
        contents.node_tables.append(frame_table("The node table", nodes, of_nodes=True))
    return Draft(options.pop("name", "graph"), contents).source(**options)


def _is_adjacency(frame: pd.DataFrame) -> bool:
    """Three edges in three numbered columns also have the same names along both sides."""
    small_default = len(frame) < 4 and list(frame.columns) == list(range(len(frame)))
    return all(dtype.kind in "biuf" for dtype in frame.dtypes) and not (small_default and np.diag(frame).any())


def graph_source(graph: Graph) -> Source:
    ids = column_of(graph.ids)
    weight = {"weight": graph.weight} if np.any(graph.weight != 1) else {}
    others = {key: values for key, values in graph.edge_attributes.items() if key != "count" or np.any(values != 1)}
    table = Table.of(graph.name, others | weight, len(graph.source), "edge")
    edges = EdgeList(
        table=table,
        ids=ids,
        source=graph.source,
        target=graph.target,
        attributes=tuple(table.columns),
        weights=tuple(weight),
        directed=False,
    )
    nodes = Table.of(graph.name, {**graph.node_attributes, "class": graph.label_names}, graph.node_count, "node")
    source = Source.joined(graph.name, [edges], [NodeList(table=nodes, ids=ids)])
    return replace(source, population=graph.population).using(keep_self_loops=graph.edge_count < len(graph.source))


def from_networkx(graph: nx.Graph, **options: Any) -> Graph:
    return networkx_source(graph, **options).graph()


def from_pandas(edges: pd.DataFrame, nodes: pd.DataFrame | pd.Series | None = None, **options: Any) -> Graph:
    return pandas_source(edges, nodes, **options).graph()


def from_scipy(matrix: Any, **options: Any) -> Graph:
    return matrix_source(matrix, **options).graph()


def to_pandas(graph: Graph, *, label: str = "class") -> tuple[pd.DataFrame, pd.DataFrame]:
    """source, target, weight and the edge attributes; id, the class and the node attributes."""
    import pandas as pd

    edges = {"source": graph.ids[graph.source], "target": graph.ids[graph.target], "weight": graph.weight}
    if graph.original_weight is not None:
        edges["original_weight"] = graph.original_weight
    nodes = {"id": graph.ids, label: graph.label_names}
    return pd.DataFrame(_with(edges, graph.edge_attributes)), pd.DataFrame(_with(nodes, graph.node_attributes))


def _with(columns: dict[str, Any], attributes: Mapping[str, Any]) -> dict[str, Any]:
    """An attribute that is called like one of our columns gets an underscore."""
    for key, values in attributes.items():
        while key in columns:
            key += "_"
        columns[key] = values
    return columns


def to_networkx(graph: Graph, *, label: str = "class") -> nx.Graph:
    """With the class as the node attribute `label`. A missing value is a missing attribute."""
    import networkx as nx

    def records(columns: dict[str, Any], count: int) -> list[dict[str, Any]]:
        rows = zip(*(values.tolist() for values in columns.values()), strict=True) if count else ()
        return [{k: v for k, v in zip(columns, row, strict=True) if v is not None and v == v} for row in rows]

    before = {} if graph.original_weight is None else {"original_weight": graph.original_weight}
    nodes = records(_with({label: graph.label_names}, graph.node_attributes), graph.node_count)
    edges = records(_with({"weight": graph.weight, **before}, graph.edge_attributes), len(graph.weight))
    result: nx.Graph = nx.Graph(name=graph.name)
    result.add_nodes_from(zip(graph.ids, nodes, strict=True))
    result.add_edges_from(zip(graph.ids[graph.source], graph.ids[graph.target], edges, strict=True))
    return result
