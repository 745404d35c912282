"""Whether the first row of a table names its columns."""

import csv
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow.compute as pc

from ...errors import InputError, listed, quoted
from ..tables import names
from ..tables.cells import Column, as_text, equal_to, is_blank, is_distinct, is_in, is_number, number_like, occurs
from ..tables.numbers import mostly_numbers, sample
from ..tables.problems import Question
from ..tables.table import SPACES, Table
from .rules import Finding, Guess
from .titles import ends_are_nodes, without_titles

WORDS_COMPARED = 4
"""At most this many of the first row's words are looked for elsewhere."""
MANY_WORDS = 4
"""A first row with at least this many words, none of which recurs, is not an edge."""


@dataclass
class FirstRow:
    """`others` are columns of another file that may hold the same ids."""

    grid: Table
    others: Sequence[Column]
    of_nodes: bool

    @cached_property
    def cells(self) -> list[str]:
        return self.grid.row(0)

    @cached_property
    def below(self) -> dict[str, Column]:
        return {name: column[1:] for name, column in self.grid.columns.items()}

    @cached_property
    def filled(self) -> dict[str, str]:
        """The cells that hold anything, by their columns."""
        return {name: cell for name, cell in zip(self.below, self.cells, strict=True) if cell}

    @cached_property
    def words(self) -> list[str]:
        return [cell for cell in self.filled.values() if not is_number(cell)]

    @cached_property
    def recurring(self) -> list[str]:
        """The words that stand further down, or in the other file."""
        columns = [*self.grid.first_columns(start=1), *self.others]
        return [word for word in self.words[:WORDS_COMPARED] if occurs(word, columns)]

    @cached_property
    def shapes_below(self) -> set[str]:
        cells = (as_text(sample(column, 500)).unique().to_pylist() for column in self.grid.first_columns(start=1))
        return {_shape(cell) for column in cells for cell in column}

    @property
    def is_shaped_like_ids(self) -> bool:
        return all(_shape(cell) in self.shapes_below for cell in self.filled.values())

    def recurs(self, cell: str) -> bool:
        return bool(cell) and occurs(cell, self.grid.first_columns(start=1))

    def question(self) -> Question:
        option, row = ("node_header", "node") if self.of_nodes else ("header", "edge")
        data = f"{'a' if self.of_nodes else 'an'} {row}"
        doubt = f"{self.grid.name}: is the first row, {listed(self.grid.cells(0))}, a header or {data}?"
        return Question(doubt, option, {"A header": True, data.capitalize(): False})


def _shape(text: str) -> str:
    """The pattern of an id: n12 and n7 both give "n0", and any single letter gives "a"."""
    return "a" if len(text) == 1 and text.isalpha() else re.sub(r"\d+", "0", text)


def names_of_ends_are_nodes(row: FirstRow) -> Question | None:
    return row.question() if not row.of_nodes and ends_are_nodes(row.cells, row.grid) else None


def known_column_names(row: FirstRow) -> Finding[bool] | None:
    if names.known_words(row.cells) > 1 or (names.is_header(row.cells) and not row.recurs(row.cells[0])):
        return Finding(True, "it holds the usual names of columns")
    return None


def too_small_for_a_header(row: FirstRow) -> Finding[bool] | None:
    if len(row.grid) == 1 or (len(row.cells) == 1 and not row.of_nodes):
        return Finding(False, "no table stands below it")
    return None


def title_of_a_list(row: FirstRow) -> Finding[bool] | None:
    first, *others = row.cells
    if not others and names.key(first) in (*names.IDS, *names.CLASSES) and not row.recurs(first):
        return Finding(True, f"{quoted(first)} is the usual name of a column")
    return None


def empty_corner(row: FirstRow) -> Finding[bool] | None:
    """pandas and R leave the cell above their index empty. In two columns, it may also be a row that lacks a cell."""
    if row.cells[0] or len(row.filled) < (1 if row.of_nodes else 2) or not is_distinct(row.below["column 1"]):
        return None
    if len(row.cells) > 2 or row.cells[1] == "0" or not row.recurs(row.cells[1]):
        return Finding(True, "its first cell is empty, above the names of the rows")
    return None


def numbered_by_pandas(row: FirstRow) -> Finding[bool] | None:
    first = row.below["column 1"]
    counts_up = list(row.filled.values()) == [str(number) for number in range(len(row.filled))]
    if counts_up and not mostly_numbers(first) and not occurs("0", [first, *row.others]):
        return Finding(True, "it counts the columns from 0, above ids that are no numbers")
    return None


def holds_a_number(row: FirstRow) -> Finding[bool] | None:
    return Finding(False, "it holds a number") if len(row.words) < len(row.filled) else None


def words_above_numbers(row: FirstRow) -> Finding[bool] | None:
    """This does not apply if the row's ids occur elsewhere: then it is data, with a word typed in place of a number."""
    if not any(mostly_numbers(row.below[name]) for name, cell in row.filled.items() if not is_number(cell)):
        return None
    ids_recur = len(row.recurring) >= (1 if row.of_nodes else 2) and not names.end_pairs(row.cells)
    if ids_recur or len(row.recurring) == len(row.words):
        return None
    return Finding(True, "it has words above columns of numbers")


def holds_a_value_that_recurs(row: FirstRow) -> Finding[bool] | None:
    return Finding(False, f"{quoted(row.recurring[0])} stands in other rows too") if row.recurring else None


def starts_with_a_node_in_other_letters(row: FirstRow) -> Finding[bool] | None:
    if row.of_nodes and occurs(row.cells[0].lower(), [pc.utf8_lower(as_text(column[1:])) for column in row.others]):
        return Finding(False, f"{quoted(row.cells[0])} is a node but for letter case")
    return None


def starts_with_a_numbered_id(row: FirstRow) -> Finding[bool] | None:
    first, second = row.cells[0], row.grid.row(1)[0]
    if row.of_nodes and not first.isalpha() and _shape(first) == _shape(second):
        return Finding(False, f"{quoted(first)} is written like the id {quoted(second)}")
    return None


def words_that_describe_no_node(row: FirstRow) -> Finding[bool] | None:
    return Finding(True, "its words are neither a node nor a value of any node") if row.of_nodes else None


def short_names_of_ends(row: FirstRow) -> Finding[bool] | None:
    return Finding(True, "it names the two ends of an edge") if names.end_pairs(row.cells) else None


def only_row_without_listed_nodes(row: FirstRow) -> Finding[bool] | None:
    """R calls its columns V1 and V2, which look like ids."""
    is_made_up = [names.key(cell) for cell in row.cells[:2]] in (["v1", "v2"], ["x1", "x2"])
    if (is_made_up or not row.is_shaped_like_ids) and any(occurs(cell, row.others) for cell in row.grid.cells(1)):
        return Finding(True, "the node table lists the next row's nodes, and none of its words")
    return None


def shaped_like_the_ids(row: FirstRow) -> Finding[bool] | None:
    return Finding(False, "its cells are written like the ids below") if row.is_shaped_like_ids else None


def many_words(row: FirstRow) -> Finding[bool] | None:
    """This does not apply if the delimiter is a space, since the words may then be a title."""
    if len(row.words) >= MANY_WORDS and row.grid.delimiter != SPACES:
        return Finding(True, "none of its many words recurs")
    return None


IS_HEADER: Guess[FirstRow, bool] = Guess(
    [names_of_ends_are_nodes],
    [known_column_names],
    [too_small_for_a_header],
    [title_of_a_list, empty_corner, numbered_by_pandas],
    [holds_a_number, words_above_numbers],
    [holds_a_value_that_recurs, starts_with_a_node_in_other_letters, starts_with_a_numbered_id],
    [words_that_describe_no_node, short_names_of_ends, only_row_without_listed_nodes],
    [shaped_like_the_ids],
    [many_words],
    ask=FirstRow.question,
)


def with_header(grid: Table, header: bool | None, others: Sequence[Column], *, of_nodes: bool) -> Table:
    """Make the first row the header if it is one. `header` settles that; None means "guess"."""
    if grid.header is not None:
        return grid
    if len(grid) > 3 and grid.row(2)[0].startswith('{"ImportId"'):
        return grid.without(slice(1, 3), "Qualtrics' further headers").below_header(grid.row(0))
    if header is None:
        first_row = FirstRow(grid, others, of_nodes)
        if commented := _header_in_comment(first_row):
            return grid.titled(commented).guessing("header", "the last comment is the header", "it names each column")
        header, evidence = IS_HEADER.decide(first_row)
        grid = grid.guessing("header", f"the first row is {'the header' if header else 'data'}", evidence)
        if header and not _has_known_names(first_row.cells):
            grid = grid.noting(f"{grid.where(0)} was read as the header: {listed(grid.cells(0))}.")
    if not header:
        return grid
    titles = _titles(grid)
    table = _without_repeats_of(titles, grid.below_header(titles))
    _refuse_a_second_table(table)
    return table


def with_fixed_header(grid: Table, header: Sequence[str], others: Sequence[Column] = ()) -> Table:
    """For a format that names the columns itself. A title or a header that was added to the file is no data."""
    grid = without_titles(grid, others)
    first = grid.row(0)
    as_named = [names.key(cell) for cell in first if cell] == list(map(names.key, header))
    if (as_named or names.is_header(first)) and not occurs(first[0] or "?", [*grid.first_columns(start=1), *others]):
        grid = grid.without(slice(1), "a header, which this format does not need")
    return grid.titled([*header, *[""] * (len(grid.cells(0)) - len(header))])


def _has_known_names(row: list[str]) -> bool:
    return names.is_header(row) or bool(names.end_pairs(row))


def _titles(grid: Table) -> list[str]:
    first = grid.row(0)
    first[0] = first[0].lstrip("#% ")
    if grid.widths is None:
        return first
    first = first[: grid.widths[0]]
    return ["", *first] if _has_row_names(first, grid) else first


def _has_row_names(header: list[str], grid: Table) -> bool:
    """R's write.table gives the row names no cell in the header."""
    if grid.widths is None or len(grid) < 2 or np.any(grid.widths[1:] != len(header) + 1):
        return False
    first, last = (grid.columns[f"column {number}"][1:] for number in (1, len(header) + 1))
    may_be_names = not names.is_header(header) or number_like(first).all()
    return bool(may_be_names and is_distinct(first) and not is_blank(last).all())


def _without_repeats_of(titles: list[str], table: Table) -> Table:
    """Files that were joined end to end repeat their header."""
    repeats = np.full(len(table), names.is_header(titles))
    for column, title in zip(table.columns.values(), titles, strict=False):
        if title and repeats.any():
            repeats &= equal_to(column, title)
    return table.without(repeats, "the header again") if repeats.any() else table


def _refuse_a_second_table(table: Table) -> None:
    if not len(table) or table.lines[-1] - table.lines[0] < len(table):
        return
    after_gaps = np.flatnonzero(np.diff(table.lines) > 1) + 1
    starts = table.first_columns(1)[0].take(after_gaps)
    # Only a first cell that occurs once can start a header. This keeps a double-spaced file quick to check.
    counts = starts.value_counts()
    lone = counts.field("values").filter(pc.equal(counts.field("counts"), 1))
    for row in after_gaps[is_in(starts, lone) & ~number_like(starts)][-100:]:
        if names.is_header(cells := table.cells(row)) and not occurs(cells[0], table.first_columns(start=row + 1)):
            raise InputError(f"{table.where(row)} starts another table, {listed(cells)}. Give it a file of its own.")


def _header_in_comment(row: FirstRow) -> list[str] | None:
    """SNAP and NumPy write the header as the last comment. Unknown words count only if the first row is data."""
    if names.is_header(row.cells) or (titles := _last_comment_as_titles(row.grid)) is None:
        return None
    with suppress(Question):
        if _has_known_names(titles) or not IS_HEADER.decide(row).answer:
            return titles
    return None


def _last_comment_as_titles(grid: Table) -> list[str] | None:
    last = grid.comment.rpartition("\n")[2].lstrip("#% \t")
    if not last:
        return None
    for delimiter in filter(None, (grid.delimiter, SPACES)):
        line = " ".join(last.split()) if delimiter == SPACES else last
        cells = [cell.strip() for cell in next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))]
        are_words = len(cells) > MANY_WORDS or (len(cells) > 1 and all(map(str.isidentifier, filter(None, cells))))
        fits = len(cells) in (len(grid.filled()), len(grid.columns))
        if fits and ((are_words and delimiter != SPACES) or _has_known_names(cells)):
            return cells
    return None
