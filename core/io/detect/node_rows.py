"""Whether a row of a node table is one node with its columns, a node with all its classes, or a group of nodes."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pyarrow.compute as pc

from ..tables.cells import SEVERAL, Column, chained, column_of, is_blank, is_in, with_gaps
from ..tables.numbers import is_key
from ..tables.table import Table
from .rules import Finding, Guess

ARE_NODES = 0.8
"""Cells count as nodes if the edges name this share of them."""
ARE_CLASSES = 0.8
"""The later cells count as classes if this share of them also occur in the second column."""
MEMBERS_A_GROUP = 2


@dataclass
class NodeRows:
    """A node table as it is in the file, without titles. `nodes` may be the ids of the edges."""

    grid: Table
    nodes: list[Column]

    @cached_property
    def is_ragged(self) -> bool:
        """Whether the rows differ in length. A spreadsheet pads its rows, so only a program writes such a file."""
        widths = self.grid.widths
        return self.grid.header is None and widths is not None and bool(widths.max() > max(2, widths.min()))

    @cached_property
    def further(self) -> Column:
        """The cells after the first of each row."""
        cells = chained(list(self.grid.columns.values())[1:])
        return cells.filter(~is_blank(cells))

    def share_of_nodes(self, cells: Column) -> float:
        return float(is_in(cells, chained(self.nodes)).mean())


def columns_of_one_length(case: NodeRows) -> Finding[str] | None:
    return None if case.is_ragged and case.nodes else Finding("columns", "its rows have one length")


def members_of_groups(case: NodeRows) -> Finding[str] | None:
    """As SNAP's circles, which start with a name, and its communities, which do not."""
    members, first = case.further, case.grid.first_columns(1)[0]
    if len(members.unique()) < MEMBERS_A_GROUP * len(first) or case.share_of_nodes(members) < ARE_NODES:
        return None
    layout = "members" if case.share_of_nodes(first) >= ARE_NODES else "name and members"
    return Finding(layout, "each row lists several nodes")


def classes_of_a_node(case: NodeRows) -> Finding[str] | None:
    first, second, *others = case.grid.columns.values()
    later = chained(others)
    later = later.filter(~is_blank(later))
    has_no_header = case.share_of_nodes(first[:1]) > 0
    if has_no_header and len(later) and is_key(first) and is_in(later, second).mean() >= ARE_CLASSES:
        return Finding("classes", "its further cells repeat the values of its second column")
    return None


def columns_with_gaps(case: NodeRows) -> Finding[str]:
    return Finding("columns", "its further cells are neither nodes nor classes")


NODE_ROWS: Guess[NodeRows, str] = Guess(
    [columns_of_one_length], [members_of_groups], [classes_of_a_node], [columns_with_gaps]
)


def one_node_a_row(grid: Table, nodes: list[Column]) -> Table:
    """The same table if it has columns, and otherwise a table of `id` and `class`."""
    layout, evidence = NODE_ROWS.decide(NodeRows(grid, nodes))
    if layout == "columns":
        return grid
    first, *others = grid.columns.values()
    if layout == "classes":
        cells = [with_gaps(column, is_blank(column)) for column in others]
        joined = pc.binary_join_element_wise(pc.fill_null(cells[0], ""), *cells[1:], SEVERAL, null_handling="skip")
        columns, lines, what = {"id": first, "class": joined}, grid.lines, "a node and its classes"
    else:
        groups, members = (first, others) if layout == "name and members" else (column_of(grid.lines), [first, *others])
        is_member = ~is_blank(ids := chained(members))
        rows = np.tile(np.arange(len(grid)), len(members))[is_member]
        columns, lines, what = {"id": ids.filter(is_member), "class": groups.take(rows)}, grid.lines[rows], "a group"
    table = replace(grid, columns=columns, lines=lines, header=tuple(columns), widths=None)
    return table.noting(f"{grid.name}: each row was read as {what}, since {evidence}.")
