"""The ids in pasted text, files and tables. The graph tells an id from a title, since only an id names a node."""

import os
import re
from collections.abc import Iterable, Iterator
from itertools import takewhile
from typing import Any, NamedTuple, TypeAlias

import pandas as pd

from .. import io
from ..errors import InputError, counted, listed, quoted
from ..graph import Graph
from ..io.tables import names
from ..io.tables.cells import SEVERAL, as_text, cell_text
from .matching import NodeFinder

File: TypeAlias = str | os.PathLike[str] | io.Upload
Row: TypeAlias = list[str]
NODE_TITLES = (
    *names.IDS,
    "gene",
    "geneid",
    "symbol",
    "genesymbol",
    "protein",
    "account",
    "member",
    "members",
    "genes",
)
SET_TITLES = (
    *("set", "sets", "group", "groups", *names.CLASSES, "category", "categories", "tag", "tags"),
    *("disease", "diseases", "pathway", "pathways", "function", "functions", "term", "terms"),
)
YES, NO = {"1", "yes", "y", "true", "x"}, {"0", "no", "n", "false", ""}
_MOST_TITLE_ROWS = 10
_FEWEST_IDS = 3
_DIGIT = re.compile(r"\d")


class Ids(NamedTuple):
    ids: list[str]
    notes: list[str]
    """What was skipped or assumed."""


class Grid(NamedTuple):
    name: str
    header: Row | None
    rows: list[Row]
    notes: list[str]

    def column(self, place: int) -> Row:
        return [row[place] for row in self.rows if place < len(row) and row[place]]

    @property
    def width(self) -> int:
        return max(map(len, self.rows))


def pasted_ids(graph: Graph, text: str) -> list[str]:
    """The ids in text that has them on lines, or between commas, semicolons, tabs or spaces."""
    finder = NodeFinder(graph)
    return list(dict.fromkeys(each for line in text.splitlines() for each in ids_in(line, finder)))


def ids_in(cell: str, finder: NodeFinder) -> Iterator[str]:
    """An id may itself hold a comma or a space, so a cell is cut only where that finds a node."""
    if cell in finder:
        yield cell
        return
    for piece in list_items(cell, r"[,;|\t]"):
        words = piece.split()
        is_list = piece not in finder and any(word in finder for word in words)
        yield from words if is_list else [piece]


def list_items(cell: str, marks: str) -> list[str]:
    """The items of a list in a cell, which may be written as Python or JSON prints it."""
    cell = cell.strip()
    if cell[:1] + cell[-1:] in ("[]", "{}"):
        cell, marks = cell[1:-1], ","
    pieces = (piece.strip().strip("'\"") for piece in re.split(f"{marks}|{SEVERAL.strip()}", cell))
    return [piece for piece in pieces if piece]


def read_ids(graph: Graph, given: File | pd.DataFrame) -> Ids:
    """The ids in a list of examples: a column, a row, or the column of a table that names the most nodes."""
    finder = NodeFinder(graph)
    grid = read_grid(given, finder)
    if len(grid.rows) == 1 and grid.header is None:
        return Ids([each for cell in grid.rows[0] for each in ids_in(cell, finder)], grid.notes)
    place, notes = node_column(grid, finder), grid.notes
    if len(ticked := tick_columns(grid, place)) == 1 == grid.width - 1:
        title = quoted(grid.header[ticked[0]]) if grid.header else ticked[0] + 1
        raise InputError(
            f"{grid.name} has both yes and no in its column {title}, and every row would count as an example. Keep "
            "only the examples' rows, or give the file as the graph's nodes and rank for that class."
        )
    if grid.width > 1:
        title = quoted(grid.header[place]) if grid.header and place < len(grid.header) else place + 1
        notes = [*notes, f"{grid.name}: every row is an example, named in column {title}. No other column is used."]
    return Ids([each for cell in grid.column(place) for each in ids_in(cell, finder)], notes)


def read_grid(given: File | pd.DataFrame, finder: NodeFinder) -> Grid:
    if isinstance(given, pd.DataFrame):
        frame = given.reset_index() if any(given.index.names) else given
        rows = [[_cell(value) for value in row] for row in frame.itertuples(index=False)]
        grid = Grid("The table", [cell_text(title) for title in frame.columns], rows, [])
    else:
        tables = io.parse(given).contents.tables[""]
        if not tables:
            raise InputError("This file is no table or list. Give a text, CSV, Excel or Parquet file.")
        table, *others = tables
        rows = [
            list(row) for row in zip(*(as_text(cells).to_pylist() for cells in table.columns.values()), strict=True)
        ]
        notes = [f"{other.name} is not used." for other in others]
        grid = Grid(table.name, list(table.header) if table.header else None, rows, notes)
    if grid.header is None:
        grid = _with_header(grid, finder)
    if not grid.rows:
        raise InputError(f"{grid.name} lists no node.")
    return grid


def _cell(value: Any) -> str:
    is_list = isinstance(value, Iterable) and not isinstance(value, str | bytes)
    return SEVERAL.join(map(cell_text, value)) if is_list else cell_text(value).strip()


def _with_header(grid: Grid, finder: NodeFinder) -> Grid:
    """The header is the last row above the first node that has a usual title. Any rows above it are a heading."""
    found = None
    for place, row in enumerate(grid.rows[:_MOST_TITLE_ROWS]):
        if any(node in finder for cell in row for node in ids_in(cell, finder) if _is_data(cell, node)):
            break
        if any(names.is_id(cell) or names.key(cell) in (*NODE_TITLES, *SET_TITLES) for cell in row):
            found = place
    if found is None:
        return _with_own_title(grid, finder)
    skipped = [f"{grid.name}: skipped {counted(found, 'row')} above the header."] if found else []
    return Grid(grid.name, grid.rows[found], grid.rows[found + 1 :], [*grid.notes, *skipped])


def _with_own_title(grid: Grid, finder: NodeFinder) -> Grid:
    """Rows with a word in each cell, such as "IBAN" or "Top 3 cases", are titles if the ids below all have digits."""

    def has_word(cell: str) -> bool:
        return any(not _DIGIT.search(each) and each not in finder for each in ids_in(cell, finder))

    def is_words(row: Row) -> bool:
        return all(map(has_word, filter(None, row)))

    above = list(takewhile(is_words, grid.rows[:_MOST_TITLE_ROWS]))
    below = grid._replace(rows=grid.rows[len(above) :])
    if not above or len(below.rows) < _FEWEST_IDS:
        return grid
    if any(has_word(cell) or not _DIGIT.search(cell) for cell in below.column(node_column(below, finder))):
        return grid
    note = f"{grid.name}: the header is {listed([cell for row in above for cell in row if cell])}."
    return below._replace(header=above[-1], notes=[*grid.notes, note])


def _is_data(cell: str, node: str) -> bool:
    """A number in a sentence, as in "Cases of March 3", is no id."""
    return node == cell or " " not in cell.replace(", ", ",").replace("; ", ";")


def node_column(grid: Grid, finder: NodeFinder) -> int:
    """The column that names the most nodes. One that is titled as ids goes before a column of ranks or ages."""
    titles = [*(grid.header or ()), *[""] * grid.width]

    def merit(place: int) -> tuple[bool, int]:
        found = {each for cell in set(grid.column(place)) for each in ids_in(cell, finder) if each in finder}
        return bool(found) and names.key(titles[place]) in NODE_TITLES, len(found)

    return max(range(grid.width), key=merit)


def tick_columns(grid: Grid, nodes: int) -> list[int]:
    """The columns, besides that of the nodes, that say yes of some rows and no or nothing of the others."""

    def has_ticks(place: int) -> bool:
        cells = {row[place].casefold() for row in grid.rows}
        return cells <= YES | NO and not cells.isdisjoint(YES) and not cells.isdisjoint(NO)

    return [place for place in range(grid.width) if place != nodes and has_ticks(place)]
