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

    `nodes` is a table of nodes and their classes. A column is given by its name or its number from 1, and is guessed
    if it is not given; where two readings are plausible, the `InputError` names the option that settles it.

    source, target, id, label: the columns of the two ends, and of a node's id and class. For several files,
        source and target may list a column for each, as in "2,1".
    weight: a column, "count" for the number of rows, or "none". log_weights: use ln(1 + w).
    missing: class values that mean "unlabelled", besides empty, ?, NA, N/A, NaN and null.
    keep_self_loops, drop_unlabelled, largest_component: applied in this order.
    drop_bad_rows: leave out the rows that an error would name.
    layers: of several edge files, the names of those to use. All are combined by default.
    header, node_header: whether the first row names the columns. decimal: "." or ",".

    `assortlab.io.read(...).report()` gives the same graph with an account of every row.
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
    only = graph[0] if isinstance(graph, list | tuple) and len(graph) == 1 else graph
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
