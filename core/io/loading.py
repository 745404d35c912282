"""From files to a Source."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any, TypeAlias

import pandas as pd
import pyarrow as pa

from ..errors import InputError
from .build.draft import Draft
from .build.source import Source
from .detect.headers import with_header
from .detect.titles import without_titles
from .files import Opener, Upload, stem
from .formats.dispatch import read_all

Given: TypeAlias = str | os.PathLike[str] | Upload
Several: TypeAlias = Given | Sequence[Given]


def read_files(graph: Several, /, *, nodes: Several | None = None, **options: Any) -> Source:
    """Parse files, and settle what their columns mean. The options become the defaults of the Source."""
    wanted = _several(options.pop("features", None))
    # An upload never causes another file to be read.
    on_disk = not any(isinstance(item, Upload) for item in _several(graph))
    files = [item for item in wanted if not isinstance(item, str) or (on_disk and "." in item and Path(item).is_file())]
    columns = [item for item in wanted if not any(item is file for file in files)]
    source = parse(graph, nodes=nodes, features=files).source(features=columns, **options)
    # Arrow would hold on to the memory of the parsed text, which building the graph can use.
    pa.default_memory_pool().release_unused()
    return source


def parse(graph: Several, /, *, nodes: Several | None = None, features: Sequence[Given] = ()) -> Draft:
    """Parse files without deciding yet what their columns mean."""
    opener, given = Opener(), _several(graph)
    if not given and not _several(nodes):
        raise InputError("Give a file of edges, or a dataset name.")
    opened = ([file for item in _several(items) for file in opener.open(item)] for items in (given, nodes, features))
    contents = read_all(opener, *opened)
    first = (given or _several(nodes))[0]
    name = stem(first.name if isinstance(first, Upload) else Path(first).name)
    return Draft(name or "graph", contents)


def read_table(file: Given) -> pd.DataFrame:
    """A file's first table, under the names in its first row, with every cell as text."""
    contents = parse(file).contents
    if not contents.tables[""]:
        raise InputError("This file is no table. Give a CSV, Excel or Parquet file.")
    table = with_header(without_titles(contents.tables[""][0]), True, [], of_nodes=True)
    return table.head(len(table), len(table.columns)).reset_index(drop=True)


def _several(given: Any) -> list[Given]:
    items = [] if given is None else list(given) if isinstance(given, list | tuple) else [given]
    for item in items:
        if not isinstance(item, str | os.PathLike | Upload):
            remedy = "For objects use Graph.from_networkx, Graph.from_pandas or Graph.from_scipy."
            raise InputError(f"Give a name or a path, not a {type(item).__name__}. {remedy}")
    return items
