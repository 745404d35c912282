"""Files that are parsed, but whose columns are not yet given a meaning."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

import pyarrow as pa

from ...errors import InputError
from ..detect.edge_columns import edge_list, find_ends
from ..detect.headers import with_header, without_titles
from ..detect.matrices import numbered, table_matrix
from ..detect.node_columns import likely_id, node_list
from ..options import Layout, split_options
from ..tables.cells import Column, as_text, listed
from ..tables.network import Contents, EdgeList, NodeList
from ..tables.problems import Question
from ..tables.table import Table
from .source import Source

if TYPE_CHECKING:
    import pandas as pd


class Preview(NamedTuple):
    """The first rows of a file, and the columns that a layout option would choose there."""

    file: str
    of: Literal["edges", "nodes"]
    is_table: bool
    adjustable: bool
    """False for a matrix or a graph format, whose layout is fixed."""
    rows: int
    head: pd.DataFrame
    columns: list[str]
    has_header: bool
    guess: dict[str, str]


@dataclass(frozen=True, eq=False)
class Draft:
    """Parsed files. `source(**options)` settles their layout, and `previews` shows it even while it is in doubt."""

    name: str
    contents: Contents

    def source(self, **options: Any) -> Source:
        layout, options = split_options(options)
        node_tables = self._node_tables(layout)
        known = self._known(node_tables, layout)
        layers = [network.edges for network in self.contents.networks]
        lists = [network.nodes for network in self.contents.networks if network.nodes]
        for grid, own in self._edge_grids(layout):
            matrix = table_matrix(grid, options.get("decimal")) if own.source is None else None
            layers.append(matrix or edge_list(self._edge_table(grid, own), own, known))
        if not layers:
            tables = listed([table.name for table in node_tables])
            raise InputError(f"There are no edges: {tables} only lists nodes. Give an edge list as well.")
        if not lists and not any(len(edges.table) or len(edges.ids) for edges in layers):
            raise InputError(f"{layers[0].table.name} has no edges.")
        for table in node_tables:
            if len(layers) == 1 and layers[0].first_number is not None:
                layers[0], lists, table = _name_rows(layers[0], lists, table, layout)
            edge_ids = pa.chunked_array([chunk for edges in layers for chunk in edges.ids.chunks], pa.string())
            lists.append(node_list(table, layout.id, edge_ids))
        source = Source.joined(self.name, layers, lists)
        return replace(source, notes=(*self.contents.notes, *source.notes)).using(**options)

    def previews(self, **options: Any) -> list[Preview]:
        layout, _ = split_options(options)
        node_tables, shown = self._node_tables(layout), []
        for edges, nodes in self.contents.networks:
            ends = {"source": edges.ids.take(edges.source[:8]), "target": edges.ids.take(edges.target[:8])}
            shown.append(_fixed(edges.table, "edges", ends, edges.attributes))
            shown += [_fixed(nodes.table, "nodes", {"id": nodes.ids}, nodes.attributes)] if nodes else []
        for grid, own in self._edge_grids(layout):
            table, adjustable, guess = grid, True, {}
            with suppress(InputError):
                if adjustable := own.source is not None or not table_matrix(table, "."):
                    table = self._edge_table(table, own)
                    ends_found = find_ends(table, own, self._known(node_tables, layout))
                    guess = dict(zip(("source", "target"), ends_found, strict=True))
            shown.append(_preview(table, "edges", guess)._replace(adjustable=adjustable))
        return shown + [_preview(table, "nodes", {"id": likely_id(table, layout.id)}) for table in node_tables]

    @property
    def nbytes(self) -> int:
        contents = self.contents
        tables = [*contents.edge_tables, *contents.node_tables]
        tables += [part.table for network in contents.networks for part in network if part]
        return sum(16 * len(table) + sum(column.nbytes for column in table.columns.values()) for table in tables)

    @cached_property
    def _node_cells(self) -> list[Column]:
        """Below the first rows, or a title or a column name that both files have would pass for a node."""
        edges = [column[2:] for grid in self.contents.edge_tables for column in _first_columns(grid)]
        tables = [without_titles(table, edges) for table in self.contents.node_tables]
        return [column[1:] for table in tables for column in _first_columns(table)]

    def _edge_grids(self, layout: Layout) -> list[tuple[Table, Layout]]:
        """Each table of edges with its own layout. Among tables that differ, `header` is for those in doubt."""
        grids = [without_titles(grid, self._node_cells) for grid in self.contents.edge_tables]
        layouts = layout.each(len(grids))
        if layout.header is not None and len(grids) > 1 and len(set(sure := list(map(self._has_header, grids)))) > 1:
            layouts = [
                own if has is None else replace(own, header=None) for own, has in zip(layouts, sure, strict=True)
            ]
        return list(zip(grids, layouts, strict=True))

    def _has_header(self, grid: Table) -> bool | None:
        with suppress(Question):
            return self._edge_table(grid, Layout()).header is not None
        return None

    def _edge_table(self, grid: Table, layout: Layout) -> Table:
        return with_header(grid, layout.header, self._node_cells, of_nodes=False)

    def _node_tables(self, layout: Layout) -> list[Table]:
        if not self.contents.node_tables:
            return []
        cells = []
        for grid, own in self._edge_grids(layout):
            has_header = self._has_header(grid) if own.header is None else own.header
            cells += _first_columns(grid if has_header is False or grid.header else grid.select(slice(1, None)))
        cells += [network.edges.ids for network in self.contents.networks]
        return [
            with_header(without_titles(grid, cells), layout.node_header, cells, of_nodes=True)
            for grid in self.contents.node_tables
        ]

    @staticmethod
    def _known(node_tables: list[Table], layout: Layout) -> Column | None:
        if not node_tables or not len(table := node_tables[-1]):
            return None
        return as_text(table.columns[likely_id(table, layout.id)])


def _first_columns(table: Table) -> list[Column]:
    return list(table.columns.values())[:4]


def _name_rows(
    edges: EdgeList, lists: list[NodeList], table: Table, layout: Layout
) -> tuple[EdgeList, list[NodeList], Table]:
    """A matrix without names takes them from the node table: numbers from 0 or 1, or else one name a row, in order."""
    count = len(edges.ids)
    if len(table.filled()) == 1 and len(table) == count:
        table = Table.of(table.name, {"id": edges.ids} | table.columns, count)
    given = as_text(table.columns[likely_id(table, layout.id)])
    wanted = set(given.to_pylist()) - {""}
    fitting = [first for first in (0, 1) if wanted <= set(map(str, range(first, first + count)))]
    if len(fitting) > 1 and edges.table.unit == "entry" and edges.first_number is not None:
        fitting = [edges.first_number]
    if fitting:
        ids, how = numbered(count, fitting[0]), f"numbered from {fitting[0]}"
    elif len(wanted) == len(given) == count:
        ids, how = given, f"named by the rows of {table.name}, in order"
    else:
        raise Question(
            f"{edges.table.name} has {count:,} rows without names, and {table.name} lists {len(given):,} nodes. "
            "List one node for each row, in order, or use the rows' numbers as ids."
        )
    edges = replace(edges, ids=ids, first_number=None, table=edges.table.noting(f"The matrix's rows were {how}."))
    return edges, [replace(nodes, ids=ids) for nodes in lists], table


def _preview(table: Table, of: Literal["edges", "nodes"], guess: dict[str, str]) -> Preview:
    has_header = table.header is not None
    return Preview(table.name, of, True, True, len(table), table.head(), list(table.columns), has_header, guess)


def _fixed(table: Table, of: Literal["edges", "nodes"], ids: dict[str, Column], others: Sequence[str]) -> Preview:
    columns = ids | {name: table.columns[name] for name in others if name not in ids}
    return _preview(replace(table, columns=columns), of, {})._replace(is_table=False, adjustable=False)
