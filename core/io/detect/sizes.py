"""Whether an edge list starts with its sizes: `nodes`, `nodes edges` or `rows columns entries`."""

import re
from dataclasses import replace
from functools import cached_property

import pyarrow as pa
import pyarrow.compute as pc

from ... import limits
from ...errors import InputError, listed
from ..tables.cells import Column, chained, flags, is_blank, numbered
from ..tables.problems import Question
from ..tables.table import Table
from .rules import Finding, Guess

FEWEST_EDGES = 3
MOST_ISOLATED = 0.1
"""The stated number of nodes may exceed the highest id by this share, since some nodes have no edge."""


class Top:
    """The first line of a table without a header, or the first two if each is a single cell."""

    def __init__(self, table: Table) -> None:
        rows = [table.cells(row) for row in range(min(len(table), 2))]
        self.rows = rows if all(len(row) == 1 for row in rows) else rows[:1]
        self.cells = [cell for row in self.rows for cell in row]
        self.table, self.body = table, table.select(slice(len(self.rows), None))
        self.is_market = ".mtx" in table.name or "MatrixMarket" in table.comment

    @property
    def sides(self) -> list[int]:
        """The number of nodes, or those of the rows and of the columns."""
        return list(map(int, self.cells[:-1] or self.cells))

    @property
    def edge_count(self) -> int:
        return int(self.cells[-1]) if len(self.cells) > 1 else len(self.body)

    @cached_property
    def ends(self) -> Column:
        return chained(self.body.first_columns(2))

    @cached_property
    def is_numbered(self) -> bool:
        return bool(flags(pc.ascii_is_decimal(self.ends)).all())

    @cached_property
    def id_range(self) -> tuple[float, float]:
        """Names count as numbered from 1."""
        if not self.is_numbered:
            return 1, len(self.ends.unique())
        found = pc.min_max(self.ends.cast(pa.float64())).as_py()
        return found["min"], found["max"]


def no_counts(top: Top) -> Finding[bool] | None:
    are_counts = 0 < len(top.cells) <= 3 and all(re.fullmatch("[0-9]{1,9}", cell) for cell in top.cells)
    if not are_counts or len(top.body) < FEWEST_EDGES or len(top.body.columns) < 2:
        return Finding(False, "it is not a few whole numbers above an edge list")
    return None


def sizes_of_metis(top: Top) -> InputError | None:
    """In METIS, each line lists the neighbours of one node, so every edge occurs twice."""
    if len(top.cells) < 2 or len(top.body) > int(top.cells[0]) or len(top.body) in (top.edge_count, 2 * top.edge_count):
        return None
    if sum((~is_blank(cells)).sum() for cells in top.body.columns.values()) == 2 * int(top.cells[1]):
        return InputError(f"{top.table.name} is in the format METIS, which is not read. Write it as an edge list.")
    return None


def other_number_of_edges(top: Top) -> Finding[bool] | None:
    if len(top.body) not in (top.edge_count, 2 * top.edge_count):
        return Finding(False, "its last number does not count the edges")
    return None


def other_number_of_nodes(top: Top) -> Finding[bool] | None:
    highest = top.id_range[1]
    is_near = top.sides[0] == top.sides[-1] <= (1 + MOST_ISOLATED) * highest + 1
    if highest > max(top.sides) or not (top.is_market or is_near):
        return Finding(False, "its first number does not count the nodes")
    return None


def sizes_that_are_ids_too(top: Top) -> Question | None:
    is_pair = top.is_numbered and len(top.rows[0]) == len(top.body.filled()) == 2
    if is_pair and max(map(int, top.cells)) <= top.id_range[1]:
        doubt = f"{top.table.where(0)}: is {listed(top.cells)} an edge, or the numbers of nodes and edges?"
        return Question(doubt, "header", {"The numbers": True, "An edge": False})
    return None


def counts_are_right(top: Top) -> Finding[bool]:
    return Finding(True, "it counts the nodes and the edges")


IS_SIZES: Guess[Top, bool] = Guess(
    [no_counts],
    [sizes_of_metis, other_number_of_edges],
    [other_number_of_nodes],
    [sizes_that_are_ids_too],
    [counts_are_right],
)


def without_sizes(table: Table) -> tuple[Table, list[Column]]:
    """The table without such a line, and the nodes that the line implies if their numbering is sure."""
    is_sizes, evidence = IS_SIZES.decide(top := Top(table))
    if not is_sizes:
        return table, []
    body, size = table.without(slice(len(top.rows)), f"the size of the graph, since {evidence}"), top.sides[0]
    if size != top.sides[-1]:
        # A matrix that is not square has two kinds of nodes, which KONECT says in this way.
        return replace(body, comment="% bip"), []
    limits.check_nodes(size, table.name)
    lowest, highest = top.id_range
    from_zero, from_one = lowest == 0, highest == size or (top.is_market and lowest > 0)
    return body, [numbered(size, 0 if from_zero else 1)] if top.is_numbered and from_zero != from_one else []
