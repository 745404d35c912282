"""Excel workbooks, with their cells as a person sees them."""

import io
import re
import zipfile
from dataclasses import replace
from itertools import dropwhile, zip_longest
from typing import Any

import numpy as np
import pyarrow as pa

from ... import limits
from ..._utils.stopping import checkpoint
from ...errors import InputError
from ..files import File, checked_zip
from ..tables.cells import cell_text
from ..tables.problems import reading_as
from ..tables.table import Table, column_names
from .delimited import without_empty_rows

_MOST_SHEET_CELLS = 30_000_000
Rows = list[list[Any]]


def read_workbook(file: File) -> list[Table]:
    """A table for each sheet that holds anything."""
    from python_calamine import CalamineWorkbook, SheetVisibleEnum

    with reading_as("an Excel workbook", file.name):
        _check_sheets(archive := checked_zip(file), file.name)
        book, sheets, hidden = CalamineWorkbook.from_filelike(io.BytesIO(file.data)), {}, set()
        for about in book.sheets_metadata:
            checkpoint()
            sheet = book.get_sheet_by_name(about.name, load_merged_cells=True)
            if rows := sheet.to_python(skip_empty_area=False):
                _fill_merged_cells(rows, sheet.merged_cell_ranges or [])
                sheets[about.name] = rows
            if about.visible != SheetVisibleEnum.Visible:
                hidden.add(about.name)
        if _pads_with_zeros(archive):
            _restore_zeros(file, sheets)
    tables = []
    for title, rows in sheets.items():
        is_only = sheets.keys() - hidden == {title}
        if len(table := _table(file.name if is_only else f"{file.name}, sheet {title}", rows)):
            tables.append(replace(table, is_part=not is_only, is_hidden=title in hidden))
    if all(table.is_hidden for table in tables):
        raise InputError(f"{file.name} has no rows.")
    return tables


def _table(name: str, rows: Rows) -> Table:
    texts = ([cell_text(cell).strip() for cell in cells] for cells in zip_longest(*rows))
    columns = [pa.chunked_array([cells]) for cells in dropwhile(lambda cells: not any(cells), texts)]
    named = dict(zip(column_names([""] * len(columns)), columns, strict=True))
    return without_empty_rows(Table(name=name, columns=named, lines=np.arange(1, len(rows) + 1), unit="row"))


def _fill_merged_cells(rows: Rows, ranges: list[tuple[tuple[int, int], tuple[int, int]]]) -> None:
    """A cell that is merged down a group of rows holds for each. One that is merged across columns is a title."""
    for (top, left), (bottom, right) in ranges:
        if left == right and top < len(rows) and left < len(rows[top]):
            for row in rows[top + 1 : bottom + 1]:
                # A header that is two rows high stands above a row that is otherwise empty.
                if any(cell != "" for cell in row[:left] + row[left + 1 :]):
                    row[left] = rows[top][left]


def _pads_with_zeros(archive: zipfile.ZipFile) -> bool:
    styles = [name for name in archive.namelist() if name.endswith("styles.xml")]
    return any(re.search(rb"""formatCode=["']00+["']""", archive.read(name)) for name in styles)


def _restore_zeros(file: File, sheets: dict[str, Rows]) -> None:
    """The number 1 may be shown as 0001. Only openpyxl tells, and it is too slow to read every workbook."""
    import openpyxl

    book = openpyxl.load_workbook(io.BytesIO(file.data), read_only=True, data_only=True)
    for title, rows in sheets.items():
        book[title].reset_dimensions()
        for cells in book[title].iter_rows():
            checkpoint()
            for cell in cells:
                if cell.data_type == "n" and cell.value is not None and re.fullmatch("00+", cell.number_format):
                    rows[cell.row - 1][cell.column - 1] = cell_text(cell.value).zfill(len(cell.number_format))


def _check_sheets(archive: zipfile.ZipFile, name: str) -> None:
    """A sheet is read as one rectangle, so a single cell far down and to the right would take gigabytes."""
    for info in archive.infolist():
        rows, columns, chunk = 0, 0, b""
        with archive.open(info) as part:
            while more := part.read(2**22):
                chunk = chunk[-1000:] + more
                cells = re.findall(rb"<(?:\w+:)?c [^>]*?\br=[\"']([A-Za-z]+)(\d+)[^>]*(?<!/)>", chunk)
                rows = max([rows, *(int(row) for _, row in cells)])
                for letters in {letters.upper() for letters, _ in cells}:
                    columns = max(columns, sum((code - 64) * 26**n for n, code in enumerate(reversed(letters))))
        if rows * columns > _MOST_SHEET_CELLS:
            size = f"{rows:,} rows by {columns:,} columns; the limit is {_MOST_SHEET_CELLS:,} cells"
            raise limits.LimitError(f"{name} has a sheet of {size}. Delete stray cells, or save it as CSV.")
