"""What the node tables and files of node features give besides the class: columns, features and splits."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow.compute as pc
from scipy import sparse

from ..._utils.arrays import Array, Integers
from ...errors import listed, quoted
from ...graph import Graph, Splits
from ...node_features import NodeFeatures, odd_cells
from ..files import stem
from ..options import Options
from ..tables import names, vectors
from ..tables.cells import Column, as_array, as_text, column_of, is_blank, is_numeric, matches
from ..tables.network import NodeList, first_rows
from ..tables.numbers import are_codes, column_of_numbers, mostly_numbers, numbers_or_none, odd_cells_note
from ..tables.problems import Question
from ..tables.table import Table
from .labels import Label

_WIDE = 50


def as_features(nodes: NodeList, decimal: str | None) -> NodeList:
    """A table that holds only features. Many numbers, or numbers without names, become one matrix."""
    table, titles = nodes.table, nodes.attributes
    if titles and (table.header is None or len(titles) > _WIDE):
        columns = {name: column_of_numbers(table, name, decimal) for name in titles}
        if len(numbers := {name: found for name, found in columns.items() if found}) == len(titles):
            notes = [odd_cells_note(table, name, found) for name, found in numbers.items() if found.odd]
            matrix = np.array([found.values for found in numbers.values()], np.float32).T
            table = replace(table, columns={}, header=(), matrix=matrix, notes=(*table.notes, *notes))
        elif table.header is None:
            table = replace(table, columns={f"{stem(table.name)} {name}": table.columns[name] for name in titles})
    return replace(nodes, table=table, is_features=True)


def with_vectors(nodes: NodeList) -> NodeList:
    """Each column whose cells are lists of numbers becomes a matrix. In the class they are several classes."""
    table, found = nodes.table, {}
    for name in nodes.attributes:
        column = table.columns[name]
        if is_numeric(column) or name == nodes.label or names.key(name) in names.CLASSES:
            continue
        if (matrix := vectors.of_texts(as_text(column))) is not None and not _holds_single_numbers(table, name):
            found[name] = matrix
    if not found:
        return nodes
    untitled = table.untitled()
    columns = {name: column for name, column in table.columns.items() if name not in found}
    header = table.header and tuple("" if name in untitled else name for name in columns)
    return replace(nodes, table=replace(table, columns=columns, header=header, vectors={**table.vectors, **found}))


def _holds_single_numbers(table: Table, name: str) -> bool:
    """Whether cells such as 1,5 and 1,234,567 are single numbers, and not lists."""
    return numbers_or_none(table, name, ".") is not None or numbers_or_none(table, name, ",") is not None


def node_attributes(
    lists: list[NodeList], count: int, labels: list[Label], options: Options, notes: list[str]
) -> dict[str, Array]:
    """Every column but the ids and the class. Tables add up, and a node that is listed twice keeps its first value."""
    found: dict[str, list[Column]] = {}
    for each in sorted(lists, key=lambda each: not each.id_column):
        for name in each.attributes:
            if not any(name == label and (each is other or other is labels[0][0]) for other, label in labels):
                column = _typed(each.table, name, options, notes)
                rows = first_rows(np.where(each.usable & ~is_blank(column), each.places, -1), count)
                found.setdefault(name, []).append(column.take(np.ma.masked_less(rows, 0)))
    for parts in found.values():
        parts[:] = parts if all(map(is_numeric, parts)) else [part.cast("string") for part in parts]
    return {name: as_array(pc.coalesce(*parts)) for name, parts in found.items()}


def _typed(table: Table, name: str, options: Options, notes: list[str]) -> Column:
    """Numbers as numbers, but codes such as 007 as text. Only of a feature do we ask for a doubtful decimal mark."""
    column = table.columns[name]
    if is_numeric(column) or not mostly_numbers(column) or are_codes(column):
        return column
    try:
        found = column_of_numbers(table, name, options.decimal)
    except Question:
        if {"all", name, table.name}.isdisjoint(options.features):
            return column
        raise
    # In a format with types, whole numbers that are stored as text are codes, unless an odd cell forced that.
    if found is None or (table.is_typed and matches(as_text(column), r"^\d*$").all()):
        return column
    if found.odd:
        notes.append(odd_cells_note(table, name, found))
    values = found.values
    return column_of(values.astype(np.int64) if np.all(np.abs(values) < 2**53) and not np.any(values % 1) else values)


def with_evidence(graph: Graph, lists: list[NodeList], options: Options) -> Graph:
    """Add the published splits, and the features asked for: columns, and files by their names."""
    for nodes in lists:
        if nodes.table.splits is not None:
            rows = first_rows(nodes.places, graph.node_count)
            graph = replace(graph, splits=Splits(*(masks[:, rows] & (rows >= 0) for masks in nodes.table.splits)))
    if not (wanted := options.features):
        return graph
    columns = "all" if "all" in wanted else _wanted_columns(graph, lists, wanted)
    return graph.with_features(columns, matrix=_wanted_matrix(lists, wanted, graph.node_count))


def _wanted_columns(graph: Graph, lists: list[NodeList], wanted: Sequence[str]) -> list[str]:
    """Those that are named, and the usable ones of the files that are."""
    others = {"none", *(name for nodes in lists for name in (nodes.table.name, *nodes.matrices))}
    columns = [name for name in wanted if name not in others]
    for nodes in lists:
        if nodes.table.name in wanted and nodes.table.matrix is None:
            usable = {name for name, screening in graph.screen_columns().items() if not screening.reason}
            columns += [name for name in nodes.attributes if name in usable]
    return columns


def _wanted_matrix(lists: list[NodeList], wanted: Sequence[str], count: int) -> Any:
    """The matrices side by side; None if there is none."""
    blocks = [
        _rows_of(matrix, first_rows(nodes.places, count))
        for nodes in lists
        for name, matrix in nodes.matrices.items()
        if not {"all", name, nodes.table.name}.isdisjoint(wanted)
    ]
    if len(blocks) < 2:
        return blocks[0] if blocks else None
    if not any(map(sparse.issparse, blocks)):
        return np.hstack(blocks)
    return sparse.hstack([each if sparse.issparse(each) else sparse.csr_array(np.nan_to_num(each)) for each in blocks])


def odd_feature_notes(graph: Graph) -> list[str]:
    """For the columns of text that became features of another kind, such as dates."""
    features, notes = graph.features or NodeFeatures(), []
    for name, values in features.columns.items():
        if values.dtype != object and (odd := odd_cells(graph.node_attributes[name], values)):
            kind = f"The feature {quoted(name)} is of the kind {features.kinds[name]}"
            notes.append(f"{kind}, so cells with {listed(odd, 'or', 4)} counted as empty.")
    return notes


def _rows_of(matrix: Any, rows: Integers) -> Any:
    """A node without a row, -1, gets zeros in a sparse matrix and gaps in a dense one."""
    if sparse.issparse(matrix):
        return sparse.diags_array((rows >= 0).astype(float)) @ sparse.csr_array(matrix)[rows]
    return np.where(rows[:, None] >= 0, matrix[rows], np.nan)
