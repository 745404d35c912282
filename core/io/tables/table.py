"""A table of cells that knows where in its file each row stands."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, repeat
from typing import Any, Self

import numpy as np
import pandas as pd
import pyarrow as pa

from ... import limits
from ..._utils.arrays import Flags, Floats, Integers
from ...errors import InputError, counted, listed, quoted
from . import names, vectors
from .cells import Column, as_arrow, as_text, column_of, holds_lists, is_blank
from .classes import plain
from .left_out import UNEXPLAINED, LeftOut

SPACES = " "
"""As a delimiter, any run of spaces and tabs."""
NESTED = "a cell holds parts of its own"


@dataclass(frozen=True, kw_only=True)
class Table:
    name: str
    columns: dict[str, Column]
    lines: Integers
    """The number by which a person finds each row in the file."""
    unit: str = "line"
    header: tuple[str, ...] | None = None
    """The names, as many as the file gives; None if it gives none, or if they are still among the rows."""
    widths: Integers | None = None
    """In delimited text, the number of cells in each row."""
    delimiter: str | None = None
    comment: str = ""
    """The comments above the rows."""
    notes: tuple[str, ...] = ()
    guesses: tuple[tuple[str, str], ...] = ()
    """Each guess about it as a sentence, after the option that would overrule it."""
    left_out: tuple[LeftOut, ...] = ()
    lost: int = 0
    """How many of the file's rows it lacks without a reason in `left_out`."""
    further_targets: tuple[str, ...] = ()
    """The columns of a survey that have become rows."""
    has_lists: bool = False
    """Whether the format itself gave a list for some cell."""
    is_typed: bool = False
    """Whether a column of text is known to be text, and not numbers that were written out."""
    is_part: bool = False
    """A sheet of a workbook or a member of an archive, which may have nothing to do with the graph."""
    is_hidden: bool = False
    is_array: bool = False
    """Whether it comes from a matrix or from arrays, whose order of nodes the graph keeps."""
    matrix: Any = None
    """Features, with a row for each row of the table."""
    vectors: Mapping[str, Floats] = field(default_factory=dict)
    """The columns whose cells are lists of numbers, each as a matrix."""
    splits: tuple[Flags, ...] | None = None
    """The training, validation and test masks, each splits by rows."""

    @staticmethod
    def of(name: str, columns: Mapping[Any, Any] | list[tuple[Any, Any]], rows: int, unit: str = "row") -> "Table":
        """From named columns of any values."""
        pairs = list(columns.items() if isinstance(columns, Mapping) else columns)
        header = tuple(str(title) for title, _ in pairs)
        given = dict(zip(column_names(header), (as_arrow(values) for _, values in pairs), strict=True))
        found = {title: matrix for title, cells in given.items() if (matrix := _as_matrix(title, cells)) is not None}
        return Table(
            name=name,
            columns={title: column_of(cells) for title, cells in given.items() if title not in found},
            vectors=found,
            lines=np.arange(1, rows + 1, dtype=np.int32),
            unit=unit,
            header=tuple(written for written, title in zip(header, given, strict=True) if title not in found),
            is_typed=True,
            has_lists=any(map(holds_lists, given.values())),
        )

    @staticmethod
    def of_records(name: str, records: Sequence[Mapping[Any, Any]], unit: str) -> "Table":
        """From one mapping of attributes a row."""
        titles = dict.fromkeys(title for record in records for title in record)
        limits.check_table(len(records), len(titles), name)
        columns = {title: [record.get(title) for record in records] for title in titles}
        nested = [title for title, cells in columns.items() if any(isinstance(cell, dict) for cell in cells)]
        flat = {title: cells for title, cells in columns.items() if title not in nested}
        return Table.of(name, flat, len(records), unit).lacking(nested, "column", NESTED)

    def __len__(self) -> int:
        return len(self.lines)

    def where(self, row: int) -> str:
        return f"{self.name}, {self.unit} {self.lines[row]}"

    def row(self, row: int) -> list[str]:
        return [as_text(column.slice(row, 1))[0].as_py() for column in self.columns.values()]

    def cells(self, row: int) -> list[str]:
        """The cells of a row that hold anything."""
        return [cell for cell in self.row(row) if cell]

    def first_columns(self, count: int = 8, start: int = 0) -> list[Column]:
        """The columns that may hold ids, from the row `start` on."""
        return [column[start:] for column in list(self.columns.values())[:count]]

    def filled(self) -> list[str]:
        """The columns that hold anything."""
        return [name for name, cells in self.columns.items() if not all(is_blank(c).all() for c in (cells[:99], cells))]

    def untitled(self) -> list[str]:
        """Columns that a header leaves without a name, such as pandas' index and R's row names."""
        titles = zip(self.columns, chain(self.header, repeat("")) if self.header else (), strict=False)
        return [name for name, title in titles if not title or title.startswith(("Unnamed: ", "...", "__index_level"))]

    def find(self, wanted: str | int) -> str | None:
        """The column of this name, or else of this number from 1."""
        titles, number = list(self.columns), str(wanted).strip()
        if isinstance(wanted, str) and (alike := [name for name in titles if plain(name) == plain(wanted)]):
            return wanted if wanted in alike else alike[0]
        return titles[int(number) - 1] if number.isdecimal() and 0 < int(number[:9]) <= len(titles) else None

    def get(self, wanted: str | int, role: str) -> str:
        if (name := self.find(wanted)) is None:
            offer = f"It has {listed(list(self.columns), most=12)}." if self.columns else "It has none."
            raise InputError(f"{self.name} has no column {quoted(wanted)} to use as the {role}. {offer}")
        return name

    def select(self, rows: slice | Flags) -> Self:
        """Only these rows, for a look at them. The others count as lost, so a reader must drop rows with `without`."""
        columns = {name: c[rows] if isinstance(rows, slice) else c.filter(rows) for name, c in self.columns.items()}
        lines, widths = self.lines[rows], None if self.widths is None else self.widths[rows]
        return replace(self, columns=columns, lines=lines, widths=widths, lost=self.lost + len(self) - len(lines))

    def without(self, rows: slice | Flags, reason: str | None) -> Self:
        """Drop rows, and list them with the reason. Only rows that hold nothing, and the header, need none."""
        if isinstance(rows, slice) and rows.start is None:
            kept: slice | Flags = slice(rows.stop, None)
        else:
            kept = np.ones(len(self), bool)
            kept[rows] = False
        entry = () if reason is None else (LeftOut.of_rows(self.name, self.unit, self.lines[rows], reason),)
        return replace(self.select(kept), lost=self.lost, left_out=(*self.left_out, *entry))

    def lacking(self, titles: Sequence[str], kind: str, reason: str, *, is_routine: bool = False) -> Self:
        """List some columns, variables or sections of the file that are not in the table."""
        entries = (LeftOut(self.name, f"the {kind} {quoted(t)}", reason, is_routine=is_routine) for t in titles)
        return replace(self, left_out=(*self.left_out, *entries))

    def not_used(self) -> list[LeftOut]:
        lost = [LeftOut(self.name, counted(self.lost, self.unit), UNEXPLAINED, self.lost)] if self.lost else []
        return [*self.left_out, *lost]

    def with_account_of(self, other: "Table") -> Self:
        """With the notes, guesses and left-out parts of the table from which this one was made."""
        return replace(self, notes=other.notes, guesses=other.guesses, left_out=other.left_out, lost=other.lost)

    def below_header(self, header: Sequence[str]) -> Self:
        return self.without(slice(1), None).titled(header)

    def guessing(self, option: str, what: str, evidence: str) -> Self:
        """Record a guess with its evidence. A choice that the options made has none, and is not recorded."""
        if not evidence:
            return self
        return replace(self, guesses=(*self.guesses, (option, f"{self.name}: {what}, since {evidence}.")))

    def titled(self, header: Sequence[str]) -> Self:
        titles = column_names([*header, *[""] * len(self.columns)])
        return replace(self, columns=dict(zip(titles, self.columns.values(), strict=False)), header=tuple(header))

    def noting(self, note: str) -> Self:
        return replace(self, notes=(*self.notes, note))

    def head(self, rows: int = 8, columns: int = 30) -> pd.DataFrame:
        """The first rows as text, indexed by their place in the file."""
        shown = {name: as_text(column[:rows]).to_pylist() for name, column in list(self.columns.items())[:columns]}
        return pd.DataFrame(shown, index=pd.Index(self.lines[:rows], name=self.unit))


def column_names(header: Sequence[str]) -> list[str]:
    """A distinct name for every column."""
    taken: dict[str, None] = {}
    for number, title in enumerate(header, 1):
        name = title.strip() or f"column {number}"
        while name in taken:
            name += f" ({number})"
        taken[name] = None
    return list(taken)


def _as_matrix(title: str, cells: Column) -> Floats | None:
    """A column of lists of numbers, as a matrix. In the class column, such lists are several classes instead."""
    if not holds_lists(cells) or names.key(title) in names.CLASSES:
        return None
    is_numbers = pa.types.is_integer(cells.type.value_type) or pa.types.is_floating(cells.type.value_type)
    return vectors.of_lists(cells.combine_chunks()) if is_numbers else None
