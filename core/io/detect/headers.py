"""Which rows of a table are its title, its header and its data."""

import csv
import re
from collections.abc import Sequence

import numpy as np
import pyarrow.compute as pc

from ...errors import InputError, counted, listed, quoted
from ..tables import names
from ..tables.cells import Column, as_text, chained, equal_to, is_blank, is_distinct, number_like, occurs
from ..tables.numbers import mostly_numbers
from ..tables.problems import Question
from ..tables.table import SPACES, Table

_MOST_TITLES = 30


def without_titles(grid: Table, others: Sequence[Column] = ()) -> Table:
    """Drop the lines above the table proper. `others` are columns of another file that may hold the same ids."""
    if grid.header is not None or len(grid.columns) > 200:
        return grid
    rows = [grid.row(place) for place in range(min(len(grid), _MOST_TITLES))]
    sure = [place for place, row in enumerate(rows) if names.is_header(row) and not _names_nodes(row, grid)]
    # A title may look like a header too, as "Name,Survey" does, but less so than the header.
    start = max(sure, key=lambda place: min(names.known_words(rows[place]), 2), default=None)
    if start is None or any(occurs(row[0], grid.first_columns(8, start)) for row in rows[:start] if row[0]):
        start = next((place for place in range(len(rows)) if not _is_title(grid, rows, place, others)), 0)
    if not start:
        return grid
    skipped = f"{counted(start, grid.unit)} above the table, from {quoted(' '.join(grid.cells(0)))}"
    return grid.select(slice(start, None)).noting(f"{grid.name}: skipped {skipped}.")


def _is_title(grid: Table, rows: list[list[str]], place: int, others: Sequence[Column]) -> bool:
    """A title names no node, and stands out by its width, by a gap below it, or by a header below it."""
    filled = [sum(map(bool, row)) for row in rows]
    cells, below = [cell for cell in rows[place] if cell], max(filled[place + 1 :], default=0)
    if below < 2:
        return False
    gaps = np.diff(grid.lines[place : place + 3]) > 1
    is_number = number_like(chained([cells]))
    in_spaces = grid.delimiter == SPACES

    def is_strange(row: int, numbers: bool) -> bool:
        """Whether the row's words stand nowhere else. Only with `numbers` may it hold any."""
        words = [cell for cell in rows[row] if cell][:5]
        numeric, known = number_like(chained([words])), [*grid.first_columns(8, row + 1), *others]
        return all(numbers if number else not occurs(word, known) for word, number in zip(words, numeric, strict=True))

    # R's write.table leaves out the header's cell above the row names.
    side = grid.first_columns(1, place + 1)[0][:10_000]
    is_short_header = len(cells) == below - 1 > 1 and not gaps[0] and is_distinct(side)
    if not cells or is_number[0] or is_short_header:
        # word2vec starts with the numbers of rows and columns.
        return cells == [str(len(grid) - 1), str(below - 1)] and below > 2
    set_apart, later = list(gaps) == [True, False], filled[max(place + 1, len(filled) // 2) :]
    is_odd = (gaps[0] and len(cells) != below) or (in_spaces and len(cells) not in later)
    stands_out = len(cells) == 1 or is_odd or (set_apart and bool(is_number.any()))
    if not (stands_out or ((set_apart or (in_spaces and others)) and not is_number.any() and len(rows) > place + 2)):
        return False
    return is_strange(place, True) and bool(stands_out or is_strange(place + 1, False))


def with_header(grid: Table, header: bool | None, others: Sequence[Column], *, of_nodes: bool) -> Table:
    """Make the first row the header if it is one. `header` settles that; None means "guess"."""
    if grid.header is not None:
        return grid
    first, body = grid.row(0), grid.select(slice(1, None))
    if len(grid) > 3 and grid.row(2)[0].startswith('{"ImportId"'):
        return grid.select(slice(3, None)).titled(first).noting(f"{grid.name}: skipped Qualtrics' two further headers.")
    commented = _commented_header(grid) if header is None and not names.is_header(first) else None
    if commented and (_says_what(commented) or _is_header(first, body, others, of_nodes) is False):
        return grid.titled(commented)
    if (has_header := _is_header(first, body, others, of_nodes) if header is None else header) is None:
        doubt = f"{grid.name}: is the first row, {listed(grid.cells(0))}, a header or an edge?"
        raise Question(doubt, "header", {"A header": True, "An edge": False})
    if not has_header:
        return grid
    first[0] = first[0].lstrip("#% ")
    if grid.widths is not None:
        first = [""] * _has_row_names(first[: grid.widths[0]], body) + first[: grid.widths[0]]
    if header is None and not _says_what(first):
        body = body.noting(f"{grid.where(0)} was read as the header: {listed(grid.cells(0))}.")
    table, repeats = body.titled(first), np.full(len(body), names.is_header(first))
    # Files that were joined end to end repeat their header.
    for column, title in zip(table.columns.values(), first, strict=False):
        repeats &= equal_to(column, title) if title and repeats.any() else True
    if repeats.any():
        table = table.select(~repeats).noting(f"{table.where(int(repeats.argmax()))}: skipped the repeated header.")
    for row in np.flatnonzero(np.diff(table.lines[:200_000]) > 1)[:9] + 1:
        if names.is_header(cells := table.cells(row)) and not occurs(cells[0], table.first_columns(8, row + 1)):
            raise InputError(f"{table.where(row)} starts another table, {listed(cells)}. Give it a file of its own.")
    return table


def with_fixed_header(grid: Table, header: Sequence[str], others: Sequence[Column] = ()) -> Table:
    """For a format that names the columns itself. A title or a header that was added to the file is no data."""
    grid = without_titles(grid, others)
    first, body = grid.row(0), grid.select(slice(1, None))
    as_named = [names.key(cell) for cell in first if cell] == list(map(names.key, header))
    if (as_named or names.is_header(first)) and not occurs(first[0] or "?", [*body.first_columns(), *others]):
        grid = body.noting(f"{grid.where(0)}: skipped the header.")
    return grid.titled([*header, *[""] * (len(grid.cells(0)) - len(header))])


def _is_header(first: list[str], body: Table, others: Sequence[Column], of_nodes: bool) -> bool | None:
    """None if that is in doubt."""
    if not of_nodes and _names_nodes(first, body):
        return None
    if names.known_words(first) > 1 or (names.is_header(first) and not occurs(first[0] or "?", body.first_columns())):
        return True
    if not len(body) or (len(first) == 1 and not of_nodes):
        return False
    if len(first) == 1 and names.key(first[0]) in (*names.IDS, *names.CLASSES):
        return not occurs(first[0], body.first_columns())
    filled = {name: cell for name, cell in zip(body.columns, first, strict=True) if cell}
    if not first[0] and len(filled) >= 2 - of_nodes and is_distinct(body.columns["column 1"][:10_000]):
        return len(body.columns) > 2 or (of_nodes and first[1] == "0") or not occurs(first[1], body.first_columns())
    numeric = dict(zip(filled, number_like(chained([list(filled.values())])), strict=True))
    over_numbers = {name: mostly_numbers(body.columns[name]) for name in filled}
    if all(numeric.values()):
        # pandas numbers the columns that have no names.
        counts_up = list(filled.values()) == [str(number) for number in range(len(filled))]
        return counts_up and not over_numbers["column 1"] and not occurs("0", [body.columns["column 1"], *others])
    words = [name for name in filled if not numeric[name]]
    recurs = [name for name in words[:4] if occurs(filled[name], [*body.first_columns(), *others])]
    if len(words) == len(filled) and len(recurs) < len(words) and any(over_numbers.values()):
        # A word above numbers is a name, unless it is a slip in a row whose ids are known.
        return len(recurs) < 2 - of_nodes or bool(names.end_pairs(first))
    if recurs or any(numeric.values()):
        return False
    if of_nodes and occurs(first[0].lower(), [pc.utf8_lower(as_text(column[1:50_000])) for column in others]):
        return False
    if of_nodes or names.end_pairs(first):
        return not (of_nodes and _shape(first[0]) == _shape(body.row(0)[0]) and not first[0].isalpha())
    shapes = {_shape(cell) for place in range(min(len(body), 20)) for cell in body.row(place)}
    is_alike = all(_shape(cell) in shapes for cell in first if cell)
    if others and any(occurs(cell, others) for cell in body.row(0)):
        return not is_alike or [names.key(cell) for cell in first[:2]] in (["v1", "v2"], ["x1", "x2"])
    return False if is_alike else (len(words) > 3 and body.delimiter != SPACES) or None


def _says_what(row: list[str]) -> bool:
    return names.is_header(row) or bool(names.end_pairs(row))


def _names_nodes(row: list[str], table: Table) -> bool:
    """Nodes may be called user1 and user2, and then they stand in other columns too."""
    columns = [column[:20_000] for column in table.first_columns()]
    ends = [(cell, row.index(cell)) for pair in names.end_pairs(row, letters=False)[:1] for cell in pair]
    return any(occurs(cell, columns[:place] + columns[place + 1 :]) for cell, place in ends)


def _shape(text: str) -> str:
    """What n12 and n7, or a and b, have in common."""
    return "a" if len(text) == 1 and text.isalpha() else re.sub(r"\d+", "0", text)


def _commented_header(grid: Table) -> list[str] | None:
    """SNAP and NumPy write the header as the last comment."""
    last, widths = grid.comment.rpartition("\n")[2].lstrip("#% \t"), (len(grid.filled()), len(grid.columns))
    for delimiter in filter(None, (grid.delimiter, SPACES)):
        line = " ".join(last.split()) if delimiter == SPACES else last
        cells = [cell.strip() for cell in next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))]
        are_words = len(cells) > 4 or (len(cells) > 1 and all(map(str.isidentifier, filter(None, cells))))
        if len(cells) in widths and ((are_words and delimiter != SPACES) or _says_what(cells)):
            return cells
    return None


def _has_row_names(header: list[str], body: Table) -> bool:
    """R's write.table gives the row names no cell in the header."""
    if body.widths is None or not len(body) or np.any(body.widths != len(header) + 1):
        return False
    first, last = body.columns["column 1"], body.columns[f"column {len(header) + 1}"]
    numbered = not names.is_header(header) or number_like(first[:1000]).all()
    return bool(numbered and is_distinct(first[:10_000]) and not is_blank(last).all())
