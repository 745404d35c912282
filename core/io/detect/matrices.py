"""Whether a table is an adjacency matrix, with names along its top, its side, both or neither."""

from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pyarrow.compute as pc

from ...errors import InputError, listed, quoted
from ..tables import names
from ..tables.cells import Column, chained, is_blank, is_in, is_number, looked_up, number_like
from ..tables.matrices import matrix_edges
from ..tables.network import EdgeList
from ..tables.numbers import NOTHING, cell_matrix, is_key, sample
from ..tables.problems import TOTAL
from ..tables.table import Table
from .rules import Finding, Guess

MOSTLY_NUMBERS = 0.8
SURELY_A_MATRIX = 6
"""A square table of numbers with this many rows is a matrix, and not a short edge list."""
LONG_ROW = 20
MANY_ZEROS = 0.3
"""A column with at least this share of zeros and gaps does not hold ids."""
MANY_ZEROS_BESIDE_NUMBERS = 0.4
"""The same share, for a table whose rows are numbered."""
_FEATURES = "If its columns are features, give it the role nodes or name its class, and similar rows are linked."
_TRUTHS = {"false": "0", "true": "1", "x": "1"}
_ZEROS = ("", "0", "0.0")
_BINARY = (*_ZEROS, "1", "1.0")


class Layout(NamedTuple):
    """Where a matrix stands in its table."""

    has_top: bool
    titles: list[str]
    """The columns of its cells, in the order of its rows."""
    ids: list[str] | None = None
    first_number: int = 0


class Grid:
    """A table whose header is not settled."""

    def __init__(self, table: Table) -> None:
        self.table, self.size = table, len(table)
        self.titles = list(table.columns)
        while len(self.titles) > self.size and is_blank(table.columns[self.titles[-1]]).all():
            self.titles.pop()
        self.top = table.row(0)[: len(self.titles)]

    @cached_property
    def cells(self) -> Table:
        """With true, false and crosses as digits."""
        table = self.table
        if not {cell.lower() for cell in table.row(self.size - 1)[1:]} <= {"", *_TRUTHS}:
            return table
        digits = chained([list(_TRUTHS)]), chained([list(_TRUTHS.values())])
        return replace(table, columns={n: looked_up(pc.ascii_lower(c), *digits, c) for n, c in table.columns.items()})

    @cached_property
    def side(self) -> list[str]:
        return self.table.first_columns()[0].to_pylist()

    def columns(self, titles: list[str], *, has_top: bool) -> list[Column]:
        return [self.cells.columns[title][1 if has_top else 0 :] for title in titles]

    def are_numbers(self, titles: list[str], *, has_top: bool) -> bool:
        cells = chained(column[:2000] for column in self.columns(titles[:50], has_top=has_top))
        return bool((number_like(cells) | is_in(cells, NOTHING)).mean() >= MOSTLY_NUMBERS)

    def is_matrix(self, titles: list[str], *, has_top: bool) -> bool:
        """A small square of numbers is a short edge list, unless it is symmetric or its diagonal is empty."""
        if len(titles) < 3 or not self.are_numbers(titles, has_top=has_top):
            return False
        if len(titles) >= SURELY_A_MATRIX:
            return True
        cells = np.array([column.to_pylist() for column in self.columns(titles, has_top=has_top)])
        is_hollow = all(not cell.strip("0.,e+") for cell in cells.diagonal())
        return is_hollow or (np.array_equal(cells, cells.T) and ("0" in cells or len(titles) > 3))

    def not_square(self) -> InputError:
        across, down = self.table.row(0)[1:], self.side[1:]
        cause = f"{self.table.name} looks like a matrix, but of different nodes"
        if not any(map(is_number, across)) and (odd := sorted(set(across) ^ set(down))):
            cause += f": only one side has {listed(odd, most=3)}"
        return InputError(
            f"{cause}. Give its rows and its columns the same nodes, or list its cells as edges. {_FEATURES}"
        )


def an_edge_in_each_column(grid: Grid) -> InputError | None:
    if grid.size < 4 and len(grid.titles) > LONG_ROW and all(map(is_number, grid.table.row(0) + grid.table.row(1))):
        return InputError(f"{grid.table.name} seems to have an edge in each column. Transpose it, to one edge a row.")
    return None


def same_names_along_both_sides(grid: Grid) -> Finding[Layout | None] | None:
    top, titles = grid.top, grid.titles
    if not len(titles) == grid.size > 2 or (top[-1] and is_number(top[0])):
        return None
    # R's write.table leaves no cell for the corner.
    across, down = top[1:] if top[-1] else top[:-1], grid.side[1:]
    if not _are_the_same(across, down) or not grid.are_numbers(titles[1:], has_top=True):
        return None
    title_of = dict(zip(across, titles[1:], strict=True))
    ordered = [title_of[name] for name in down] if set(across) == set(down) else titles[1:]
    return Finding(Layout(True, ordered, down), "the same names stand along its top and its side")


def _are_the_same(across: list[str], down: list[str]) -> bool:
    """R makes column names syntactic, so that 1 becomes X1 or V1, and "New York" New.York."""
    keys = zip(map(names.key, across), map(names.key, down), strict=True)
    is_same = set(across) == set(down) or all(one in (other, f"x{other}", f"v{other}") for one, other in keys)
    return is_same and len(set(down)) == len(down)


def names_along_the_top(grid: Grid) -> Finding[Layout | None] | None:
    """A series of names, such as id1 to id24, is no header of edges although its first two would be."""
    top = grid.top
    is_series = len({name.rstrip("0123456789") for name in top}) == 1
    if len(grid.titles) != grid.size - 1 or len(set(top) - {""}) < len(top) or (names.is_header(top) and not is_series):
        return None
    if not grid.is_matrix(grid.titles, has_top=True):
        return None
    by_r, by_pandas = [f"V{n + 1}" for n in range(len(top))], [str(n) for n in range(len(top))]
    layout = Layout(True, grid.titles, None if top in (by_r, by_pandas) else top, 1 if top == by_r else 0)
    return Finding(layout, "it is a square of numbers below a row of names")


def names_down_the_side(grid: Grid) -> Finding[Layout | None] | None:
    if len(grid.titles) != grid.size + 1 or names.is_header(grid.top):
        return None
    are_names = len(set(grid.side)) == grid.size and not all(map(is_number, grid.side))
    if are_names and grid.is_matrix(grid.titles[1:], has_top=False):
        return Finding(Layout(False, grid.titles[1:], grid.side), "it is a square of numbers beside a column of names")
    return None


def square_of_numbers(grid: Grid) -> Finding[Layout | None] | None:
    if len(grid.titles) == grid.size and not names.is_header(grid.top) and grid.is_matrix(grid.titles, has_top=False):
        return Finding(Layout(False, grid.titles), "it is a square of numbers")
    return None


def header_of_edges(grid: Grid) -> Finding[Layout | None] | None:
    if len(grid.table.filled()) < 3 or names.end_pairs(grid.top):
        return Finding(None, "it has the columns of an edge list")
    return None


def numbers_below_an_empty_corner(grid: Grid) -> InputError | None:
    """A matrix that is not square. If its rows are numbered it may be edges beside pandas' index, unless many are 0."""
    if (
        len(grid.top) <= 3
        or grid.top[0]
        or not all(grid.top[1:])
        or not grid.are_numbers(grid.titles[1:], has_top=True)
    ):
        return None
    side, *cells = (column[:2000] for column in grid.columns(grid.titles[:50], has_top=True))
    if not number_like(side).any() or is_in(chained(cells), _ZEROS).mean() > MANY_ZEROS_BESIDE_NUMBERS:
        return grid.not_square()
    return None


def zeros_where_the_ends_would_be(grid: Grid) -> InputError | None:
    widths = grid.table.widths
    if grid.size <= 4 or (widths is not None and np.count_nonzero(np.bincount(widths[1:])) > 2):
        return None
    columns = grid.columns(grid.table.filled()[:50], has_top=True)
    if all(map(_holds_cells, columns[1:] if is_key(columns[0]) else columns)):
        return grid.not_square()
    return None


def _holds_cells(column: Column) -> bool:
    cells = sample(column)
    return bool(number_like(cells).any() and (is_in(cells, _BINARY).all() or is_in(cells, _ZEROS).mean() > MANY_ZEROS))


def no_square(grid: Grid) -> Finding[Layout | None]:
    return Finding(None, "it is no square of numbers")


MATRIX: Guess[Grid, Layout | None] = Guess(
    [an_edge_in_each_column],
    [same_names_along_both_sides],
    [names_along_the_top, names_down_the_side, square_of_numbers],
    [header_of_edges],
    [numbers_below_an_empty_corner, zeros_where_the_ends_would_be],
    [no_square],
)


def table_matrix(table: Table, decimal: str | None) -> EdgeList | None:
    """The matrix in a table; None if the table is no matrix."""
    if table.is_typed and 3 < len(table) <= len(table.columns) <= len(table) + 1:
        table = _with_names_as_cells(table)
    if table.header is not None or len(table) < 2:
        return None
    layout, evidence = MATRIX.decide(grid := Grid(table))
    if layout is None:
        return None
    body = grid.cells.without(slice(1), None) if layout.has_top else grid.cells
    return _read(body.guessing("source", "it is an adjacency matrix", evidence), layout, decimal)


def _with_names_as_cells(table: Table) -> Table:
    """Parquet names the columns apart from the rows, and has the index last."""
    untitled = table.untitled()
    titles = sorted(table.columns, key=lambda name: name not in untitled)
    cells = [chained([["" if name in untitled else name], table.columns[name]]) for name in titles]
    return replace(Table.of(table.name, [("", column) for column in cells], len(table) + 1), header=None)


def _read(body: Table, layout: Layout, decimal: str | None) -> EdgeList:
    matrix, ids = cell_matrix(body, layout.titles, decimal), layout.ids
    rows, is_unread = matrix.tocoo().row, np.isnan(matrix.data)
    # People cross out the diagonal.
    matrix.data[is_unread & (rows == matrix.indices)] = 0
    if len(unread := np.flatnonzero(np.isnan(matrix.data))):
        row, title = rows[unread[0]], layout.titles[matrix.indices[unread[0]]]
        value = quoted(body.columns[title][row])
        raise InputError(f"{body.where(row)}: {value} is not a weight. Write a number of 0 or more.")
    is_margin = ids and (ids[-1] == "All" or TOTAL.fullmatch(ids[-1]))
    if ids and is_margin and np.allclose(matrix[:-1].sum(axis=0)[:-1], matrix[[-1]].toarray()[0, :-1]):
        body, matrix, ids = body.without(slice(-1, None), "the totals, with their column"), matrix[:-1, :-1], ids[:-1]
    edges = matrix_edges(body.name, matrix, ids, first_number=layout.first_number)
    body = body.noting(f"{body.name} was read as an adjacency matrix of {len(edges.ids):,} nodes.")
    return replace(edges, table=edges.table.with_account_of(body))
