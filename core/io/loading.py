"""`load`: from a dataset name or files to a Graph."""

import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any, TypeAlias

import pyarrow as pa

from ..errors import InputError
from ..graph import Graph
from .build.draft import Draft
from .build.source import Source
from .files import File, Opener, Upload, stem
from .formats.dispatch import sort_files

Given: TypeAlias = str | os.PathLike[str] | Upload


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
    """Parse what `load` takes. The options become the defaults of the Source."""
    if isinstance(graph, str):
        from .. import datasets

        if datasets.find(graph) or not (re.search(r"[./\\]", graph) or os.path.exists(graph)):  # noqa: PTH110
            if nodes is not None:
                raise InputError(f"The dataset {graph!r} has its own nodes. A node table goes with a file of edges.")
            return datasets.source(graph, **options)
    source = parse(graph, nodes=nodes).source(**options)
    # Arrow would hold on to the memory of the parsed text, which building the graph can use.
    pa.default_memory_pool().release_unused()
    return source


def parse(graph: Given | Sequence[Given], /, *, nodes: Given | Sequence[Given] | None = None) -> Draft:
    """Parse files without deciding yet what their columns mean."""
    opener, given = Opener(), _several(graph)
    if not given:
        raise InputError("Give a file of edges, or a dataset name.")

    def opened(items: list[Given]) -> list[File]:
        return [file for item in items for file in opener.open(item)]

    contents = sort_files(opened(given), opened(_several(nodes)), opener)
    name = stem(given[0].name if isinstance(given[0], Upload) else Path(given[0]).name)
    return Draft(name or "graph", contents)


def _several(given: Any) -> list[Given]:
    items = [] if given is None else list(given) if isinstance(given, list | tuple) else [given]
    for item in items:
        if not isinstance(item, str | os.PathLike | Upload):
            raise InputError(
                f"Give a dataset name or a path, not a {type(item).__name__}. "
                "For objects use Graph.from_networkx, Graph.from_pandas or Graph.from_scipy."
            )
    return items
