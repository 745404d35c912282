"""Columns of nodes and of edges as the objects of other graph libraries."""

from collections.abc import Mapping
from typing import Any

from ._utils.arrays import Array
from .errors import InputError

Columns = dict[str, Array]


def beside(columns: Columns, attributes: Mapping[str, Array]) -> Columns:
    """Our columns and then the user's. One that is called like one of ours gets an underscore."""
    columns = dict(columns)
    for key, values in attributes.items():
        while key in columns:
            key += "_"
        columns[key] = values
    return columns


def networkx_graph(name: str, ids: Array, source: Array, target: Array, nodes: Columns, edges: Columns) -> Any:
    import networkx as nx

    def records(columns: Columns) -> list[dict[str, Any]]:
        rows = zip(*(values.tolist() for values in columns.values()), strict=True)
        return [{k: v for k, v in zip(columns, row, strict=True) if v is not None and v == v} for row in rows]

    result: nx.Graph = nx.Graph(name=name)
    result.add_nodes_from(zip(ids, records(nodes), strict=True))
    result.add_edges_from(zip(ids[source], ids[target], records(edges), strict=True))
    return result


def igraph_graph(name: str, ids: Array, source: Array, target: Array, nodes: Columns, edges: Columns) -> Any:
    try:
        import igraph
    except ImportError as error:
        raise InputError("This needs igraph: `pip install igraph`.") from error

    return igraph.Graph(
        n=len(ids),
        edges=list(zip(source.tolist(), target.tolist(), strict=True)),
        graph_attrs={"name": name},
        vertex_attrs={key: values.tolist() for key, values in beside({"name": ids}, nodes).items()},
        edge_attrs={key: values.tolist() for key, values in edges.items()},
    )
