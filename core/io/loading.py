"""From files to a Source."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any, TypeAlias

import pyarrow as pa

from ..errors import InputError
from .build.draft import Draft
from .build.source import Source
from .files import File, Opener, Upload, stem
from .formats.dispatch import sort_files

Given: TypeAlias = str | os.PathLike[str] | Upload


def read_files(
    graph: Given | Sequence[Given], /, *, nodes: Given | Sequence[Given] | None = None, **options: Any
) -> Source:
    """Parse files, and settle what their columns mean. The options become the defaults of the Source."""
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
