"""Graphs from and to the objects of other libraries."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Self

from .._utils.arrays import Array
from ..errors import InputError
from .data import GraphData

if TYPE_CHECKING:
    import networkx as nx
    import pandas as pd
    from scipy import sparse

Columns = dict[str, Array]


def _readers() -> Any:
    """The one import that points up: objects are read as files are, and the readers are built on Graph."""
    from ..io import objects

    return objects


class Conversions(GraphData):
    """The `from_...` and `to_...` methods of `Graph`."""

    @classmethod
    def from_networkx(cls, graph: Any, **options: Any) -> Self:
        """Convert a NetworkX graph. The directions of a directed one count.

        Parameters
        ----------
        graph : networkx.Graph
            Of any of the four kinds.
        **options
            Those of `load`. `label` names the node attribute that holds the class.

        Returns
        -------
        Graph

        Examples
        --------
        >>> import assortlab as al, networkx as nx
        >>> al.Graph.from_networkx(nx.karate_club_graph(), label="club").classes
        ('Mr. Hi', 'Officer')
        """
        return _readers().from_networkx(graph, **options)

    @classmethod
    def from_igraph(cls, graph: Any, **options: Any) -> Self:
        """Convert an igraph graph, keeping the order of its vertices. The directions of a directed one count.

        Parameters
        ----------
        graph : igraph.Graph
            The ids are the vertex attribute `name` if that tells the vertices apart, and otherwise their numbers.
        **options
            Those of `load`. `label` names the vertex attribute that holds the class.

        Returns
        -------
        Graph

        Examples
        --------
        >>> import assortlab as al
        >>> al.Graph.from_igraph(al.load("karate").to_igraph(label="club"), label="club").classes
        ('Mr. Hi', 'Officer')
        """
        return _readers().from_igraph(graph, **options)

    @classmethod
    def from_pandas(cls, edges: pd.DataFrame, nodes: pd.DataFrame | pd.Series | None = None, **options: Any) -> Self:
        """Convert an edge table and a node table.

        Parameters
        ----------
        edges : DataFrame
            A row for each edge, or an adjacency matrix with the ids along both sides.
        nodes : DataFrame or Series, optional
            A row for each node, with the ids in a column or in the index.
        **options
            Those of `load`.

        Returns
        -------
        Graph

        Examples
        --------
        >>> import assortlab as al, pandas as pd
        >>> edges = pd.DataFrame({"source": ["a", "b"], "target": ["b", "c"]})
        >>> al.Graph.from_pandas(edges, pd.Series({"a": "x", "c": "y"})).label_names.tolist()
        ['x', None, 'y']
        """
        return _readers().from_pandas(edges, nodes, **options)

    @classmethod
    def from_scipy(
        cls, matrix: Any, *, ids: Any = None, labels: Any = None, features: Any = None, **options: Any
    ) -> Self:
        """Convert an adjacency matrix. Node i is row i, in every array that goes in or comes out.

        Parameters
        ----------
        matrix : sparse array, ndarray or DataFrame
            Square. A DataFrame's names are the ids.
        ids : sequence, optional
            One for each row; by default the row numbers from 0.
        labels : sequence, mapping or Series, optional
            A class for each row, or for each id in the keys or the index. None, NaN and -1 mean unlabelled.
        features : ndarray, sparse array or DataFrame, optional
            A row for each row of the matrix. A DataFrame may be indexed by id.
        **options
            Those of `load`. With `directions=True`, an entry (i, j) is an edge from i to j.

        Returns
        -------
        Graph

        Examples
        --------
        >>> import assortlab as al
        >>> al.Graph.from_scipy([[0, 1, 0], [1, 0, 1], [0, 1, 0]], labels=[0, -1, 2]).label_names.tolist()
        ['0', None, '2']
        """
        return _readers().from_scipy(matrix, ids=ids, labels=labels, features=features, **options)

    @classmethod
    def from_pyg(cls, data: Any, **options: Any) -> Self:
        """Convert a PyTorch Geometric `Data` object, without importing torch. Node i stays node i.

        Parameters
        ----------
        data : torch_geometric.data.Data
            `edge_index` gives the edges, `y` the classes and `x` the features. The weight is `edge_weight`, or else an
            `edge_attr` of one column; a wider one becomes the columns "edge_attr 1" and so on, which `weight` can
            name. `train_mask`, `val_mask` and `test_mask` become the published splits. Directions count if edges run
            both ways between low and high numbers, and not all have a twin.
        **options
            Those of `load`.

        Returns
        -------
        Graph

        Examples
        --------
        >>> import assortlab as al, numpy as np, types
        >>> data = types.SimpleNamespace(edge_index=np.array([[0, 1], [1, 2]]), y=np.array([0, 0, 1]), num_nodes=3)
        >>> al.Graph.from_pyg(data).edge_count
        2
        """
        return _readers().from_pyg(data, **options)

    def to_networkx(self, *, label: str = "class") -> nx.Graph:
        """Convert to an undirected NetworkX graph. A missing value is a missing attribute.

        Parameters
        ----------
        label : str, default "class"
            The node attribute that gets the class.

        Returns
        -------
        networkx.Graph

        Examples
        --------
        >>> import assortlab as al
        >>> al.load("karate").to_networkx(label="club").nodes["33"]["club"]
        'Officer'
        """
        return networkx_graph(self.name, self.ids, self.source, self.target, *self._columns(label))

    def to_igraph(self, *, label: str = "class") -> Any:
        """Convert to an undirected igraph graph, with vertices in the order of `ids`. igraph must be installed.

        Parameters
        ----------
        label : str, default "class"
            The vertex attribute that gets the class. The ids go into `name`.

        Returns
        -------
        igraph.Graph

        Examples
        --------
        >>> import assortlab as al
        >>> al.load("karate").to_igraph().ecount()
        78
        """
        return igraph_graph(self.name, self.ids, self.source, self.target, *self._columns(label))

    def to_pandas(self, *, label: str = "class") -> tuple[pd.DataFrame, pd.DataFrame]:
        """Convert to an edge table and a node table.

        Parameters
        ----------
        label : str, default "class"
            The name of the column that gets the class.

        Returns
        -------
        edges : DataFrame
            `source`, `target`, `weight`, after a reweighting `original_weight`, and the edge attributes.
        nodes : DataFrame
            `id`, the class and the node attributes.

        Examples
        --------
        >>> import assortlab as al
        >>> edges, nodes = al.load("karate").to_pandas()
        >>> len(edges), list(nodes)
        (78, ['id', 'class'])
        """
        import pandas as pd

        nodes, edges = self._columns(label)
        edges = beside({"source": self.ids[self.source], "target": self.ids[self.target]}, edges)
        return pd.DataFrame(edges), pd.DataFrame(beside({"id": self.ids}, nodes))

    def _columns(self, label: str) -> tuple[Columns, Columns]:
        before = {} if self.original_weight is None else {"original_weight": self.original_weight}
        nodes = beside({label: self.label_names}, self.node_attributes)
        return nodes, beside({"weight": self.weight, **before}, self.edge_attributes)

    def to_scipy(self) -> sparse.csr_array:
        """Copy the symmetric matrix of weights.

        Returns
        -------
        scipy.sparse.csr_array
            With rows and columns in the order of `ids`.

        Examples
        --------
        >>> import assortlab as al
        >>> al.Graph.from_scipy([[0, 2], [2, 0]]).to_scipy().toarray().tolist()
        [[0.0, 2.0], [2.0, 0.0]]
        """
        return self.weights.copy()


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
