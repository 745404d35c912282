"""Which lines above a table are no part of it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...errors import quoted
from ..tables import names
from ..tables.cells import Column, is_distinct, is_number, occurs
from ..tables.numbers import sample
from ..tables.table import SPACES, Table
from .rules import Finding, Guess

MOST_TITLES = 30
MOST_COLUMNS = 200
"""A wider table is a matrix or features from a program, and has no title."""
WORDS_COMPARED = 5


@dataclass
class TopLine:
    """One of the first `rows` of a grid. `others` are columns of another file that may hold the same ids."""

    grid: Table
    rows: list[list[str]]
    """Only the cells that hold anything."""
    place: int
    others: Sequence[Column]

    @property
    def cells(self) -> list[str]:
        return self.rows[self.place]

    @property
    def width_below(self) -> int:
        return max(map(len, self.rows[self.place + 1 :]), default=0)

    @cached_property
    def gaps(self) -> list[bool]:
        """Whether an empty line follows this row, and the next."""
        return (np.diff(self.grid.lines[self.place : self.place + 3]) > 1).tolist()

    @property
    def is_set_apart(self) -> bool:
        return self.gaps == [True, False]

    def names_a_node(self, place: int) -> bool:
        known = [*self.grid.first_columns(start=place + 1), *self.others]
        return any(not is_number(word) and occurs(word, known) for word in self.rows[place][:WORDS_COMPARED])


def no_table_below(line: TopLine) -> Finding[bool] | None:
    return Finding(False, "no row below it has several cells") if line.width_below < 2 else None


def sizes_of_word2vec(line: TopLine) -> Finding[bool] | None:
    if line.width_below > 2 and line.cells == [str(len(line.grid) - 1), str(line.width_below - 1)]:
        return Finding(True, "it counts the rows and the columns")
    return None


def starts_with_a_number(line: TopLine) -> Finding[bool] | None:
    return Finding(False, "it starts with a number") if not line.cells or is_number(line.cells[0]) else None


def header_beside_row_names(line: TopLine) -> Finding[bool] | None:
    """R's write.table leaves out the header's cell above the row names."""
    is_one_short = len(line.cells) == line.width_below - 1 > 1 and not line.gaps[0]
    if is_one_short and is_distinct(line.grid.first_columns(1, line.place + 1)[0]):
        return Finding(False, "it has a cell for every column but the rows' names")
    return None


def names_a_node(line: TopLine) -> Finding[bool] | None:
    return Finding(False, "it names a node") if line.names_a_node(line.place) else None


def lone_cell(line: TopLine) -> Finding[bool] | None:
    return Finding(True, "it is a single cell above a table") if len(line.cells) == 1 else None


def other_width_above_a_gap(line: TopLine) -> Finding[bool] | None:
    if line.gaps[0] and len(line.cells) != line.width_below:
        return Finding(True, "an empty line and rows of another width follow it")
    return None


def other_number_of_words(line: TopLine) -> Finding[bool] | None:
    later = line.rows[max(line.place + 1, len(line.rows) // 2) :]
    if line.grid.delimiter == SPACES and len(line.cells) not in map(len, later):
        return Finding(True, "no later line has as many words")
    return None


def set_apart_with_a_number(line: TopLine) -> Finding[bool] | None:
    """As in "Export, 2024". A header would hold no number."""
    if line.is_set_apart and any(map(is_number, line.cells)):
        return Finding(True, "an empty line sets it apart")
    return None


def header_below(line: TopLine) -> Finding[bool] | None:
    may_be_title = line.is_set_apart or (line.grid.delimiter == SPACES and bool(line.others))
    if not may_be_title or len(line.rows) <= line.place + 2:
        return None
    words = [*line.cells, *line.rows[line.place + 1][:WORDS_COMPARED]]
    if any(map(is_number, words)) or line.names_a_node(line.place + 1):
        return None
    return Finding(True, "the next line is a header")


def like_the_rows_below(line: TopLine) -> Finding[bool]:
    return Finding(False, "it looks like the rows below")


IS_TITLE: Guess[TopLine, bool] = Guess(
    [no_table_below],
    [sizes_of_word2vec],
    [starts_with_a_number, header_beside_row_names],
    [names_a_node],
    [lone_cell, other_width_above_a_gap, other_number_of_words, set_apart_with_a_number, header_below],
    [like_the_rows_below],
)


def without_titles(grid: Table, others: Sequence[Column] = ()) -> Table:
    """Drop the lines above the table proper. `others` are columns of another file that may hold the same ids."""
    if grid.header is not None or len(grid.columns) > MOST_COLUMNS:
        return grid
    rows = [grid.row(place) for place in range(min(len(grid), MOST_TITLES))]
    start, evidence = _sure_header(grid, rows) or _first_row_of_the_table(grid, rows, others)
    if not start:
        return grid
    return grid.without(slice(start), f"the title {quoted(' '.join(grid.cells(0)))}, since {evidence}")


def _sure_header(grid: Table, rows: list[list[str]]) -> Finding[int] | None:
    """A row whose words make it the header, with no node above it."""
    sure = [place for place, row in enumerate(rows) if names.is_header(row) and not ends_are_nodes(row, grid)]
    # A title such as "Name,Survey" may look like a header too, so the row with more known column names wins.
    start = max(sure, key=lambda place: min(names.known_words(rows[place]), 2), default=None)
    if start is None or any(occurs(row[0], grid.first_columns(start=start)) for row in rows[:start] if row[0]):
        return None
    return Finding(start, "the header stands below it")


def _first_row_of_the_table(grid: Table, rows: list[list[str]], others: Sequence[Column]) -> Finding[int]:
    filled, evidence = [[cell for cell in row if cell] for row in rows], ""
    for place in range(len(rows)):
        found = IS_TITLE.decide(TopLine(grid, filled, place, others))
        if not found.answer:
            return Finding(place, evidence)
        evidence = evidence or found.evidence
    return Finding(0, "")


def ends_are_nodes(row: list[str], table: Table) -> bool:
    """Nodes may be called user1 and user2, as the ends are in a header. Then they stand in other columns too."""
    ends = [(cell, row.index(cell)) for pair in names.end_pairs(row, letters=False)[:1] for cell in pair]
    columns = table.first_columns()
    if not any(cell[-1].isdecimal() for cell, _ in ends):
        # A real node called "source" or "target" has many edges, so a sample is enough to find it.
        columns = list(map(sample, columns))
    return any(occurs(cell, columns[:place] + columns[place + 1 :]) for cell, place in ends)
