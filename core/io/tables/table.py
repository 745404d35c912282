"""A table of cells that knows where in its file each row stands."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain, repeat
from typing import Any, Self

import numpy as np
import pandas as pd

from ... import limits
from ..._utils.arrays import Flags, Integers
from ...errors import InputError, listed, quoted
from .cells import Column, as_text, column_of, is_blank
from .classes import plain

SPACES = " "
"""As a delimiter, any run of spaces and tabs."""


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
    is_typed: bool = False
    """Whether a column of text is known to be text, and not numbers that were written out."""
    is_part: bool = False
    """A sheet of a workbook or a member of an archive, which may have nothing to do with the graph."""
    is_array: bool = False
    """Whether it comes from a matrix or from arrays, whose order of nodes the graph keeps."""
    matrix: Any = None
    """Features, with a row for each row of the table."""
    splits: tuple[Flags, ...] | None = None
    """The training, validation and test masks, each splits by rows."""

    @staticmethod
    def of(name: str, columns: Mapping[Any, Any] | list[tuple[Any, Any]], rows: int, unit: str = "row") -> "Table":
        """From named columns of any values."""
        pairs = list(columns.items() if isinstance(columns, Mapping) else columns)
        header = tuple(str(title) for title, _ in pairs)
        named = dict(zip(column_names(header), (column_of(values) for _, values in pairs), strict=True))
        lines = np.arange(1, rows + 1, dtype=np.int32)
        return Table(name=name, columns=named, lines=lines, unit=unit, header=header, is_typed=True)

    @staticmethod
    def of_records(name: str, records: Sequence[Mapping[Any, Any]], unit: str) -> "Table":
        """From one mapping of attributes a row. Values that are themselves collections are left out."""
        titles = dict.fromkeys(title for record in records for title in record)
        limits.check_table(len(records), len(titles), name)
        columns = {title: [record.get(title) for record in records] for title in titles}
        flat = {title: cells for title, cells in columns.items() if not any(isinstance(c, dict | list) for c in cells)}
        return Table.of(name, flat, len(records), unit)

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
        """Those that may hold ids, from this row on."""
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
        names, number = list(self.columns), str(wanted).strip()
        if isinstance(wanted, str) and (alike := [name for name in names if plain(name) == plain(wanted)]):
            return wanted if wanted in alike else alike[0]
        return names[int(number) - 1] if number.isdecimal() and 0 < int(number[:9]) <= len(names) else None

    def get(self, wanted: str | int, role: str) -> str:
        if (name := self.find(wanted)) is None:
            offer = f"It has {listed(list(self.columns), most=12)}." if self.columns else "It has none."
            raise InputError(f"{self.name} has no column {quoted(wanted)} to use as the {role}. {offer}")
        return name

    def select(self, rows: slice | Flags) -> Self:
        columns = {name: c[rows] if isinstance(rows, slice) else c.filter(rows) for name, c in self.columns.items()}
        widths = None if self.widths is None else self.widths[rows]
        return replace(self, columns=columns, lines=self.lines[rows], widths=widths)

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
    names: dict[str, None] = {}
    for number, title in enumerate(header, 1):
        name = title.strip() or f"column {number}"
        while name in names:
            name += f" ({number})"
        names[name] = None
    return list(names)
