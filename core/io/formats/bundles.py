"""Formats that spread one graph over several files: NetKit and LINQS."""

import re
from collections.abc import Callable
from dataclasses import replace
from itertools import takewhile
from typing import Any, cast

import numpy as np
import pyarrow.compute as pc

from ...errors import InputError, quoted
from ..detect.edges import edge_list
from ..detect.headers import with_fixed_header
from ..detect.node_columns import node_list
from ..files import File, base_name
from ..tables import names
from ..tables.cells import chained, matches
from ..tables.left_out import LeftOut
from ..tables.network import Network
from ..tables.numbers import cell_matrix
from ..tables.table import Table
from .delimited import read_delimited

Companion = Callable[[str], File | None]
"""Gives the file of this name if it came with the one being read."""


def read_netkit(file: File, companion: Companion) -> list[Network]:
    """A schema, which names a node file and a file for each type of edge."""
    schema = re.sub(r"[ \t]+", " ", file.text())
    attributes = re.findall(r"(?im)^ ?@attribute (\S+) ?(.*)", schema)
    node_files = re.findall(r"(?im)^ ?@nodedata (.*\S)", schema)
    edge_files = [
        (name, not re.search(r"(?im)^ ?@reversible", edge_type))
        for edge_type in re.split(r"(?im)^ ?@edgetype", schema)[1:]
        for name in re.findall(r"(?im)^ ?@edgedata (.*\S)", edge_type)
    ]
    if len(node_files) != 1 or not edge_files:
        raise InputError(f"{file.name} is not a NetKit schema with one @nodedata and at least one @edgedata.")

    def table_of(name: str) -> Table:
        if (found := companion(name)) is None:
            raise InputError(f"{file.name} needs the file {quoted(base_name(name))}. Give the files together.")
        return read_delimited(found.name, found.utf8())

    layers = []
    for name, one_way in edge_files:
        edges = edge_list(with_fixed_header(table_of(name), ("source", "target", "weight")), ("source", "target"))
        layers.append(replace(edges, directed=None if one_way else False, mirror_once=one_way))
    table = with_fixed_header(table_of(node_files[0]), [title for title, _ in attributes], [e.ids for e in layers])
    key = next((title for title, kind in attributes if kind.strip().upper() == "KEY"), 1)
    # NetKit classifies the last categorical attribute unless it is told otherwise.
    classes = [title for title, kind in attributes if re.match(r"(?i)categ|\{", kind) and title in table.columns]
    nodes = replace(node_list(table, table.get(key, "id"), layers[0].ids), label=classes[-1] if classes else None)
    return [Network(layers[0], nodes), *map(Network, layers[1:])]


def read_linqs(file: File, companion: Companion) -> list[Network]:
    """`cited citing` in .cites; in .content an id, the words of the paper, and its class."""
    table = with_fixed_header(read_delimited(file.name, file.utf8()), ("cited", "citing"))
    edges = replace(edge_list(table, ("citing", "cited")), directed=True)
    if (content := companion(re.sub(r"(?i)cites$", "content", file.name))) is None:
        return [Network(edges)]
    return [Network(edges, node_list(linqs_nodes(content), "id", edges.ids))]


def linqs_nodes(file: File) -> Table:
    """The words can fill thousands of columns, so they become a sparse matrix."""
    grid = read_delimited(file.name, file.utf8())
    # A title is narrower than a paper without a class, and a header ends with a word for the class.
    rows = [grid.cells(row) for row in range(min(len(grid), 5))]
    width = max([3, *map(len, rows)])
    above = [*takewhile(lambda row: len(row) < width - 1 or names.key(row[-1]) in names.CLASSES, rows[:-1])]
    titles = (body := grid.without(slice(len(above)), "titles above the table") if above else grid).filled()
    widths, words = np.minimum(cast(Any, body.widths), len(titles)), cell_matrix(body, titles[1:-1], ".")
    last = chained(map(body.columns.__getitem__, titles)).take((widths - 1) * len(body) + np.arange(len(body)))
    # A paper without a class ends early, with its id or with the 0, 1 or share of a word.
    is_short = widths < max(len(titles), 2)
    has_none = is_short & ((widths == 1) | matches(last, r"^[01]$|^\d\.\d"))
    columns = {"id": body.columns[titles[0]], "class": pc.if_else(has_none, "", last)}
    are_words = words.nnz and not np.isnan(words.data).any() and np.array_equal(is_short, has_none)
    table = replace(body, columns=columns, header=tuple(columns), widths=None, matrix=words if are_words else None)
    if titles[2:] and not are_words:
        entry = LeftOut(file.name, "the columns between the id and the class", "they are not all counts of words")
        return replace(table, left_out=(*table.left_out, entry))
    return table
