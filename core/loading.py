"""`load`: from a dataset's name or from files to a Graph."""

import os
import re
from collections.abc import Sequence
from typing import Any

from . import datasets, projects
from .errors import InputError
from .graph import Graph
from .io.build.source import Source
from .io.loading import Given, read_files


def load(graph: Given | Sequence[Given], /, *, nodes: Given | Sequence[Given] | None = None, **options: Any) -> Graph:
    """Load a dataset by its name, or a graph from one file or from several over the same nodes.

    A column is given by its name or its number from 1. Whatever is not given is guessed; where several readings are
    plausible, the `InputError` names the options that settle it.

    Parameters
    ----------
    graph : str, path, or list of paths
        A dataset's name, a `.assortlab` project, files of edges or whole graphs, or a table without edges.
    nodes : path or list of paths, optional
        Tables of nodes and their classes. Several add up.
    **options
        label, id, source, target : column
            The class, a node's id, and an edge's ends. `target` may be a list. For several files of edges, `source`
            and `target` may give a column for each, as in "2,1".
        weight : column, "count" or "none"; log_weights : bool
            What an edge weighs, and whether to use ln(1 + weight).
        features : "all", "none", or a list of node columns and of files with a row for each node
            None by default, but for the datasets that come with features.
        directions : bool
            Whether edges run from source to target. By default only where the format declares it.
        missing, keep_class : str or list of str
            Further values that mean unlabelled, and values that are classes just as they are written.
        bins : int or list of float
            Cut a class column of numbers into so many bins of equal size, or at these points.
        roles : dict
            For a file's or sheet's name, "edges", "nodes", "features" or "unused".
        match : {"exact", "alike", "plus-one", "minus-one", "row-from-0", "row-from-1", "name", "source", "target"}
            How the rows of a node table are matched with the ids in the edges.
        adjacency_list : bool; split : str
            Whether a row lists a node and its neighbours, and the mark between several targets in one cell.
        neighbours : int, default 10
            A table without edges becomes a graph in which each row is linked to so many of the most similar ones.
        two_mode : bool
            Whether the two ends are two kinds of things, each numbered on its own.
        header, node_header : bool; decimal : {".", ","}
            Whether the first row names the columns, and the decimal mark.
        layers : str or list of str
            Which files, sheets or relations of edges to use. By default all.
        edge_type : column or "none"; signed : bool; negative : str or list of str
            The column that sorts the edges into relations; whether a negative weight is a bad tie, and not a mistake;
            and the types or files whose ties are bad ones. Bad ties are never added to good ones.
        node_kind : column, "sides" or "none"
            What kind of thing each node is. Only a kind that has labels is predicted.
        edges_before : date or number; edge_date : column
            Leave out the edges from then on, and the column that dates them.
        drop_bad_rows, keep_self_loops, drop_unlabelled, largest_component : bool
            Applied in this order.

    Returns
    -------
    Graph

    See Also
    --------
    assortlab.io.read : The same graph, with an account of every row.

    Examples
    --------
    >>> import assortlab as al, pathlib
    >>> _ = pathlib.Path("edges.csv").write_text("source,target\\nann,bo\\nbo,cy\\n")
    >>> _ = pathlib.Path("nodes.csv").write_text("id,team\\nann,sales\\nbo,\\ncy,design\\n")
    >>> al.load("edges.csv", nodes="nodes.csv", label="team").label_names.tolist()
    ['sales', None, 'design']
    >>> al.load("karate").node_count
    34
    """
    return read(graph, nodes=nodes, **options).graph()


def read(graph: Given | Sequence[Given], /, *, nodes: Given | Sequence[Given] | None = None, **options: Any) -> Source:
    """Parse what `load` takes once, for any number of graphs under different options.

    Parameters
    ----------
    graph, nodes, **options
        As for `load`. The options become the defaults of the result.

    Returns
    -------
    Source
        Its `graph(**options)` gives a Graph, and its `report(**options)` an account of every row as well.

    Examples
    --------
    >>> import assortlab as al
    >>> al.io.read("karate").graph(weight="none").edge_count
    78
    """
    only: Any = graph[0] if isinstance(graph, list | tuple) and len(graph) == 1 else graph
    if projects.is_project(only):
        if nodes is not None:
            raise InputError("A project has its own node files. Add yours to it on the Data page.")
        return projects.source(only, **options)
    is_name = isinstance(graph, str) and not (re.search(r"[./\\]", graph) or os.path.exists(graph))  # noqa: PTH110
    if isinstance(graph, str) and (is_name or datasets.find(graph)):
        if nodes is not None:
            raise InputError(f"The dataset {graph!r} has its own nodes. A node table goes with a file of edges.")
        return datasets.source(graph, **options)
    return read_files(graph, nodes=nodes, **options)
