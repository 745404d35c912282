"""A graph as a file of any kind."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from .._utils.files import GRAPH_SUFFIXES, TABLE_SUFFIXES, FileName, suffix_among, write_all
from ..errors import InputError
from ..graph import Graph
from .disclosure import with_columns
from .graph_tables import edge_table, node_table
from .tables import table_bytes, table_format, warn_if_guarded
from .xml_graphs import gexf, graphml

if TYPE_CHECKING:
    from ..evaluation.prediction import Classification


def graph_bytes(
    graph: Graph, format: str, *, directed: bool = False, classification: Classification | None = None
) -> bytes:
    """The graph as `graphml`, `gexf`, or its edges in a table format."""
    edges = edge_table(graph, directed=directed)
    if format in ("graphml", "gexf"):
        return (graphml if format == "graphml" else gexf)(
            node_table(graph, classification=classification), edges, directed
        )
    return table_bytes(edges, format)


def save_graph(
    graph: Graph,
    path: FileName,
    *,
    nodes: FileName | None = None,
    directed: bool = False,
    classification: Classification | None = None,
    format: str | None = None,
    columns: Sequence[str] | None = None,
) -> list[Path]:
    """Write a graph with its weights, classes and other columns.

    Parameters
    ----------
    graph : Graph
    path : str or Path
        Ends in `.graphml`, `.gexf`, `.html` for a page that works offline, or a table's suffix for the edges alone.
    nodes : str or Path, optional
        A file for the node table: `id`, `class` and the other node columns.
    directed : bool
        Write the input's own rows, each with its weight times the score of its pair.
    classification : Classification, optional
        From `classify`. Gives the nodes `predicted` and `confidence`, and `known` to mark the labels that were given.
    format : str, optional
        In place of the one that the suffix of `path` names.
    columns : list of str, optional
        The node and edge columns to write besides ids, classes and weights. By default all. A page holds none.

    Returns
    -------
    list of Path
        The files. None is replaced until all are written.

    Examples
    --------
    >>> import assortlab as al
    >>> _ = al.export.save_graph(al.reweight(al.load("karate"), "jaccard"), "karate.graphml")
    >>> al.load("karate.graphml").node_count
    34
    """
    if columns is not None:
        graph = with_columns(graph, [columns] if isinstance(columns, str) else columns)
    if format is None:
        suffix = suffix_among(path, (*GRAPH_SUFFIXES, *TABLE_SUFFIXES))
        format = TABLE_SUFFIXES.get(suffix, suffix[1:])
    contents: dict[Path, bytes | str] = {}
    tables = {}
    if format == "html":
        from .page import graph_page  # pyvis is slow to import.

        contents[Path(path)] = graph_page(graph, classification=classification, directed=directed)
    elif f".{format}" in GRAPH_SUFFIXES:
        contents[Path(path)] = graph_bytes(graph, format, directed=directed, classification=classification)
    else:
        tables[Path(path)] = edge_table(graph, directed=directed), format
    if nodes is not None:
        if Path(nodes).resolve() == Path(path).resolve():
            raise InputError("The edges and the nodes need a file each.")
        tables[Path(nodes)] = node_table(graph, classification=classification), table_format(nodes)
    written = write_all(contents | {file: table_bytes(*table) for file, table in tables.items()})
    for table in tables.values():
        warn_if_guarded(*table)
    return written
