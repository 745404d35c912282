"""Formats that spread one graph over several files: NetKit and LINQS."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from itertools import takewhile
from typing import Any, NamedTuple

from ..._utils.stopping import checkpoint
from ...errors import InputError, counted, quoted
from ..detect.edge_columns import edge_list
from ..detect.headers import with_fixed_header
from ..detect.node_columns import node_list
from ..files import File, base_name
from ..options import Layout
from ..tables import names
from ..tables.network import Network
from ..tables.table import Table
from .delimited import read_delimited, records_of

Companion = Callable[[str], File | None]
"""Gives the file of this name if it came with the one being read."""


class _Paper(NamedTuple):
    line: int
    width: int
    first: str
    last: str
    words: dict[int, str]

    def class_name(self, full_width: int) -> str:
        """A paper without a class ends early, with its id or with the 0 or 1 of a word."""
        return "" if self.width < full_width and (self.width == 1 or self.last in ("0", "1")) else self.last


def read_netkit(file: File, companion: Companion) -> list[Network]:
    """A schema, which names a node file and a file for each type of edge."""
    attributes: list[tuple[str, str]] = []
    node_files, edge_files, reversible = [], [], []
    for line in file.utf8().decode().splitlines():
        word, _, rest = " ".join(line.split()).partition(" ")
        match word.lower():
            case "@attribute":
                title, _, kind = rest.partition(" ")
                attributes.append((title, kind.upper()))
            case "@nodedata":
                node_files.append(rest)
            case "@edgetype":
                reversible.append(False)
            case "@reversible" if reversible:
                reversible[-1] = True
            case "@edgedata" if reversible:
                edge_files.append((rest, len(reversible) - 1))
    if len(node_files) != 1 or not edge_files:
        raise InputError(f"{file.name} is not a NetKit schema with one @nodedata and at least one @edgedata.")

    def table_of(name: str) -> Table:
        if (found := companion(name)) is None:
            raise InputError(f"{file.name} needs the file {quoted(base_name(name))}. Give the files together.")
        return read_delimited(found.name, found.utf8())

    layers = []
    for name, edge_type in edge_files:
        table = with_fixed_header(table_of(name), ("source", "target", "weight"))
        edges = edge_list(table, Layout(source=1, target=2))
        layers.append(replace(edges, directed=not reversible[edge_type], mirror_once=not reversible[edge_type]))
    table = with_fixed_header(table_of(node_files[0]), [title for title, _ in attributes], [e.ids for e in layers])
    key = next((title for title, kind in attributes if kind == "KEY"), 1)
    # NetKit classifies the last categorical attribute unless it is told otherwise.
    classes = [title for title, kind in attributes if kind.startswith(("CATEGORICAL", "{")) and title in table.columns]
    nodes = replace(node_list(table, table.get(key, "id"), layers[0].ids), label=classes[-1] if classes else None)
    return [Network(layers[0], nodes), *map(Network, layers[1:])]


def read_linqs(file: File, companion: Companion) -> list[Network]:
    """`cited citing` in .cites; in .content an id, the words of the paper, and its class."""
    table = with_fixed_header(read_delimited(file.name, file.utf8()), ("cited", "citing"))
    edges = replace(edge_list(table, Layout(source=2, target=1)), declares_directions=True)
    if (content := companion(re.sub(r"(?i)cites$", "content", file.name))) is None:
        return [Network(edges)]
    return [Network(edges, node_list(linqs_nodes(content), "id", edges.ids))]


def linqs_nodes(file: File) -> Table:
    """The words can fill thousands of columns, so they become a sparse matrix."""
    rows = []
    for line, cells in records_of(file.name, file.utf8()):
        while cells and not cells[-1].strip():
            cells.pop()
        if cells:
            checkpoint()
            words = {place: cell for place, cell in enumerate(cells[1:]) if cell not in ("0", "0.0")}
            rows.append(_Paper(line, len(cells), cells[0].strip(), cells[-1].strip(), words))
    if not rows:
        raise InputError(f"{file.name} has no rows.")
    width = max(2, *(row.width for row in rows[-100:]))
    # A title is narrower than a paper without a class, and a header ends with a word for the class.
    above = list(
        takewhile(lambda row: row.width < max(width - 1, 2) or names.key(row.last) in names.CLASSES, rows[:-1])
    )
    rows = rows[len(above) :]
    columns = {"id": [row.first for row in rows], "class": [row.class_name(width) for row in rows]}
    table = replace(Table.of(file.name, columns, len(rows), "line"), matrix=_words(rows, width - 2))
    table.lines[:] = [row.line for row in rows]
    return table.noting(f"{file.name}: skipped {counted(len(above), 'line')} above the table.") if above else table


def _words(papers: list[_Paper], count: int) -> Any:
    from scipy import sparse

    cells = [(row, *word) for row, paper in enumerate(papers) for word in paper.words.items() if word[0] < count]
    with suppress(ValueError):
        rows, columns, values = zip(*cells, strict=True)
        return sparse.csr_array((list(map(float, values)), (rows, columns)), shape=(len(papers), count))
    return None
