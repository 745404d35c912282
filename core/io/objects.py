"""Reading the objects of other libraries, for `Graph.from_networkx` and its like, whose docstrings say more."""

from collections.abc import Mapping
from typing import Any, cast

import numpy as np
import pandas as pd
from scipy import sparse

from .. import limits
from ..errors import InputError
from ..graph import Graph
from .build.draft import Draft
from .formats.listing import listed_network
from .tables import names
from .tables.cells import Column, as_text, cell_text, column_of, is_in
from .tables.matrices import matrix_edges
from .tables.network import Contents, EdgeList, Network, NodeList
from .tables.table import Table


def _graph(name: str, contents: Network | Contents, options: dict[str, Any], order: Column | None = None) -> Graph:
    """The nodes come in this `order`, or else as they would from files."""
    contents = contents if isinstance(contents, Contents) else Contents(networks=[contents])
    if not isinstance(options.get("features"), str | list | tuple | None):
        raise InputError("Put the features among the columns of the nodes, and name those or say 'all'.")
    graph = Draft(options.pop("name", name), contents).source(**options).graph()
    return graph if order is None else graph.reordered(order.filter(is_in(order, graph.ids)).to_numpy())


def _listed(nodes: list[Any], edges: list[Any], directed: bool) -> Network:
    """From (id, attributes) for each node and (id, id, attributes) for each edge."""
    ids = [column_of([cell_text(node) for node, _ in nodes])]
    ends = [column_of([cell_text(edge[end]) for edge in edges]) for end in (0, 1)]
    table = Table.of_records("The graph", [data for _, _, data in edges], "edge")
    if "weight" in table.columns:
        # As text, a weight of NaN is empty and does not pass for a missing one.
        table.columns["weight"] = as_text(column_of([data.get("weight", 1) for _, _, data in edges]))
    node_table = Table.of_records("The graph", [data for _, data in nodes], "node")
    return listed_network((node_table, ids), (table, ends), {directed})


def _by_row(what: str, given: Any, rows: Any) -> Any:
    """A value for each id: by the keys or the index if those hold ids, and otherwise in the order given."""
    if isinstance(given, Mapping):
        return list(map({cell_text(node): value for node, value in given.items()}.get, rows))
    if isinstance(given, pd.Series | pd.DataFrame):
        index, is_default = given.index.map(cell_text), given.index.equals(pd.RangeIndex(len(given)))
        strays = index[~index.isin(rows) | index.duplicated()]
        if not len(strays) and (len(given) == len(rows) or not is_default):
            return given.set_axis(index).reindex(rows)
        if not is_default:
            remedy = "Index them by node id, or match them by their order with .reset_index(drop=True)."
            raise InputError(f"The index of the {what} holds {strays[0]!r}, which is no node or a repeat. {remedy}")
    if (count := given.shape[0] if hasattr(given, "shape") else len(given)) != len(rows):
        raise InputError(f"There are {count:,} {what} for {len(rows):,} rows. Give one for each row.")
    return given


def _frame_table(name: str, frame: pd.DataFrame | pd.Series, edges: pd.DataFrame | None = None) -> Table:
    """With `edges` it is their node table, whose index may hold the ids and so becomes a column."""
    if isinstance(frame, pd.Series):
        frame = frame.to_frame(frame.name or "class")
    if not isinstance(frame, pd.DataFrame):
        raise InputError(f"{name} must be a pandas DataFrame, not a {type(frame).__name__}.")
    limits.check_table(*frame.shape, name)
    columns: list[tuple[Any, Any]] = [(title, frame.iloc[:, place].copy()) for place, title in enumerate(frame.columns)]
    index = frame.index
    if any(index.names):
        columns = [(title or "", index.get_level_values(level)) for level, title in enumerate(index.names)] + columns
    elif edges is not None and (len(columns) == 1 or not names.first_named([*map(str, frame)], names.SURE_IDS)):
        # An index that someone has set, and that holds both ends of every edge, beats a column of ranks that does too.
        holds_ends = not index.equals(pd.RangeIndex(len(index))) and edges.isin(list(index)).all().sum() >= 2
        columns.insert(0, ("id" if holds_ends else "", index))
    return Table.of(name, columns, len(frame))


def _frame_edges(frame: pd.DataFrame, ids: Any) -> EdgeList:
    """A matrix with its columns in the order of its rows, under the names of either side that has some."""
    sides = [side for side in (frame.index, frame.columns) if list(side) != list(range(len(side)))]
    rows, columns = ([cell_text(name) for name in side] for side in (frame.index, frame.columns))
    if len(set(columns)) == len(columns) and set(rows) == set(columns):
        frame = frame.set_axis(columns, axis=1)[rows]
    elif len(sides) == 2 and len(rows) == len(columns):
        raise InputError("The rows and the columns of the matrix have different names. Name the same nodes in both.")
    return matrix_edges("The matrix", frame.fillna(0).to_numpy(), sides[0] if ids is None and sides else ids)


def from_networkx(graph: Any, **options: Any) -> Graph:
    if not hasattr(graph, "adjacency"):
        raise InputError(f"Give a NetworkX graph, not a {type(graph).__name__}.")
    limits.check_nodes(len(graph))
    network = _listed(list(graph.nodes(data=True)), list(graph.edges(data=True)), graph.is_directed())
    return _graph(str(graph.name or "graph"), network, options)


def from_igraph(graph: Any, **options: Any) -> Graph:
    if not hasattr(graph, "vcount"):
        raise InputError(f"Give an igraph graph, not a {type(graph).__name__}.")
    limits.check_nodes(graph.vcount())
    records = [vertex.attributes() for vertex in graph.vs]
    is_named = len({cell_text(record.get("name")) for record in records} - {"", None}) == len(records)
    ids = [cell_text(record.pop("name") if is_named else number) for number, record in enumerate(records)]
    given = ({key: value for key, value in edge.attributes().items() if value is not None} for edge in graph.es)
    edges = [(ids[one], ids[other], data) for (one, other), data in zip(graph.get_edgelist(), given, strict=True)]
    network = _listed(list(zip(ids, records, strict=True)), edges, graph.is_directed())
    return _graph(str(graph["name"]) if "name" in graph.attributes() else "graph", network, options, column_of(ids))


def from_pandas(edges: pd.DataFrame, nodes: pd.DataFrame | pd.Series | None = None, **options: Any) -> Graph:
    contents, table = Contents(), _frame_table("The edge table", edges)
    is_square = len(edges) > 1 and set(edges.index) == set(edges.columns[: len(edges) + 1])
    # Three edges in three numbered columns also have the same names along both sides.
    is_short = len(edges) < 4 and list(edges.columns) == list(range(len(edges)))
    if is_square and all(t.kind in "biuf" for t in edges.dtypes) and not (is_short and np.diag(edges.fillna(0)).any()):
        contents.networks.append(Network(_frame_edges(edges, edges.index)))
    else:
        contents.tables["edges"].append(table)
    if nodes is not None:
        contents.tables["nodes"].append(_frame_table("The node table", nodes, edges))
    return _graph("graph", contents, options | {"directions": options.get("directions") or False})


def from_scipy(matrix: Any, *, ids: Any = None, labels: Any = None, features: Any = None, **options: Any) -> Graph:
    edges = _frame_edges(matrix, ids) if isinstance(matrix, pd.DataFrame) else matrix_edges("The matrix", matrix, ids)
    rows, nodes, directions = edges.ids.to_numpy(), None, options.get("directions") or False
    if labels is not None:
        table = Table.of("The labels", {"class": _by_row("labels", labels, rows)}, len(rows))
        # As in scikit-learn's semi-supervised methods, -1 is no class.
        nodes, options = NodeList(table=table, ids=edges.ids), {"missing": "-1"} | options
    graph = _graph("graph", Network(edges, nodes), options | {"directions": directions})
    if isinstance(features, pd.DataFrame | pd.Series):
        features = _by_row("features", features, rows).set_axis(rows)
    elif not isinstance(features, str | None):
        features = sparse.csr_array(features) if sparse.issparse(features) else np.atleast_1d(features)
        features = _by_row("rows of features", features, rows)[is_in(edges.ids, graph.ids)]
    return graph.with_features(features)


def from_pyg(data: Any, **options: Any) -> Graph:
    from .formats.arrays import from_variables

    def array(name: str) -> Any:
        if not hasattr(value := getattr(data, name, None), "detach"):
            return np.array(value) if isinstance(value, list) else value
        if "sparse" not in str((tensor := cast(Any, value).detach().cpu()).layout):
            return tensor.numpy()
        tensor = tensor.to_sparse_coo().coalesce()
        return sparse.csr_array((tensor.values().numpy(), tuple(tensor.indices().numpy())), shape=tuple(tensor.shape))

    if hasattr(data, "edge_types") or (ends := array("edge_index")) is None or np.any(ends >= data.num_nodes):
        raise InputError("Give a Data object with an edge_index from 0. Convert a HeteroData with to_homogeneous().")
    count, labels = int(data.num_nodes), array("y")
    if labels is not None and (np.size(labels) != count or np.any(np.nan_to_num(labels) % 1)):
        raise InputError(f"y has the shape {np.shape(labels)}. Give one whole number, its class, for each node.")
    parts = ("edge_index", "edge_weight", "edge_attr", "edge_type", "x", "y", "train_mask", "val_mask", "test_mask")
    arrays = {"num_nodes": np.array(count)} | {name: values for name in parts if (values := array(name)) is not None}
    if "x" in arrays and arrays["x"].shape[:-1] != (count,):
        raise InputError(f"x has the shape {arrays['x'].shape}. Give one row of features for each node.")
    has_twins = not np.setxor1d([count, 1] @ ends, [1, count] @ ends).size
    directions = bool(np.any(ends[0] < ends[1]) and np.any(ends[0] > ends[1]) and not has_twins)
    network = cast(Network, from_variables("The data", arrays, False, 0)[0])
    options = {"features": "all", "missing": "-1", "directions": directions} | options
    return _graph("graph", network, options)
