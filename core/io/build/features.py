"""What the node lists give besides the class: attributes, features and splits."""

from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow.compute as pc
from scipy import sparse

from ..._utils.arrays import Array
from ...graph import Graph, Splits
from ..files import stem
from ..options import Options
from ..tables.cells import Column, as_array, column_of, is_blank, is_numeric, matches
from ..tables.network import NodeList, first_rows
from ..tables.numbers import numbers_or_none, sample
from ..tables.table import Table
from .labels import Label

_WIDE = 50


def as_features(nodes: NodeList, decimal: str | None) -> NodeList:
    """A table that holds only features. Many numbers, or numbers without names, become one matrix."""
    table, titles = nodes.table, nodes.attributes
    if titles and (table.header is None or len(titles) > _WIDE):
        columns = [numbers_or_none(table, name, decimal) for name in titles]
        if all(column is not None for column in columns):
            table = replace(table, columns={}, header=(), matrix=np.array(columns, np.float32).T)
        elif table.header is None:
            table = replace(table, columns={f"{stem(table.name)} {name}": table.columns[name] for name in titles})
    return replace(nodes, table=table, is_features=True)


def node_attributes(lists: list[NodeList], count: int, labels: list[Label], decimal: str | None) -> dict[str, Array]:
    """Every column but the ids and the class. Tables add up, and a node that is listed twice keeps its first value."""
    found: dict[str, list[Column]] = {}
    for each in sorted(lists, key=lambda each: not each.id_column):
        for name in each.attributes:
            if not any(name == label and (each is other or other is labels[0][0]) for other, label in labels):
                column = _typed(each.table, name, decimal)
                rows = first_rows(np.where(each.usable & ~is_blank(column), each.places, -1), count)
                found.setdefault(name, []).append(column.take(np.ma.masked_less(rows, 0)))
    for parts in found.values():
        parts[:] = parts if all(map(is_numeric, parts)) else [part.cast("string") for part in parts]
    return {name: as_array(pc.coalesce(*parts)) for name, parts in found.items()}


def _typed(table: Table, name: str, decimal: str | None) -> Column:
    """Numbers as numbers, but for codes with leading zeros or too many digits."""
    if is_numeric(column := table.columns[name]) or table.is_typed or matches(sample(column), r"^0\d|^\d{16}").any():
        return column
    if (values := numbers_or_none(table, name, decimal)) is None:
        return column
    return column_of(values.astype(np.int64) if np.all(np.abs(values) < 2**53) and not np.any(values % 1) else values)


def with_evidence(graph: Graph, lists: list[NodeList], options: Options) -> Graph:
    """Add the published splits, and the features asked for: columns, and files by their names."""
    everything, wanted = "all" in options.features, dict.fromkeys(options.features)
    columns = [name for name in wanted if name not in ("all", "none", *(each.table.name for each in lists))]
    blocks: list[Any] = []
    for nodes in lists:
        table, rows = nodes.table, first_rows(nodes.places, graph.node_count)
        if table.splits is not None:
            graph = replace(graph, splits=Splits(*(masks[:, rows] & (rows >= 0) for masks in table.splits)))
        if table.name in wanted and table.matrix is None:
            usable = [name for name, screening in graph.screen_columns().items() if not screening.reason]
            columns += [name for name in nodes.attributes if name in usable]
        elif table.matrix is not None and (everything or table.name in wanted):
            if sparse.issparse(table.matrix):
                blocks.append(sparse.diags_array((rows >= 0) * 1.0) @ sparse.csr_array(table.matrix)[rows])
            else:
                blocks.append(np.where(rows[:, None] >= 0, table.matrix[rows], np.nan))
    if len(blocks) > 1 and any(map(sparse.issparse, blocks)):
        blocks = [sparse.hstack([b if sparse.issparse(b) else sparse.csr_array(np.nan_to_num(b)) for b in blocks])]
    matrix = np.hstack(blocks) if len(blocks) > 1 else next(iter(blocks), None)
    return graph.with_features("all" if everything else columns, matrix=matrix) if wanted else graph
