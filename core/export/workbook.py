"""A DataFrame as an Excel workbook, in which text is never a formula, a link or a number."""

import io
import math
from numbers import Integral, Real
from typing import Any

import numpy as np
import pandas as pd

from .._utils.stopping import checkpoint
from ..errors import InputError
from .pieces import values_of

MOST_SHEET_ROWS = 1_048_575
"""Under the header."""
_MOST_COLUMNS = 16_384
_LONGEST_TEXT = 32_767
_MOST_DIGITS = 15


def workbook_bytes(frame: pd.DataFrame, *, about: str = "", bold: pd.DataFrame | None = None) -> bytes:
    """One sheet, with the cells that `bold` flags in bold. `about` becomes the workbook's title."""
    import xlsxwriter

    class Sheet(xlsxwriter.worksheet.Worksheet):
        def _write_row(self, *details: Any, **named: Any) -> None:
            """Half of the time passes in `close`, which offers no other place to stop."""
            checkpoint()
            super()._write_row(*details, **named)

    if len(frame) > MOST_SHEET_ROWS or frame.shape[1] > _MOST_COLUMNS:
        limits = f"{MOST_SHEET_ROWS:,} rows and {_MOST_COLUMNS:,} columns"
        raise InputError(f"An Excel sheet holds {limits}, and this table is larger. Save it as Parquet or CSV.")
    stream = io.BytesIO()
    # Otherwise each sheet passes through a temporary file, and a public server keeps users' data off its disk.
    with xlsxwriter.Workbook(stream, {"in_memory": True}) as workbook:
        workbook.set_properties({"title": about})
        sheet = workbook.add_worksheet("Table", Sheet)
        sheet.freeze_panes(1, 0)
        # Text is formatted as text, so that an id stays one when its cell is edited.
        styles = {
            (is_text, is_bold): workbook.add_format({"num_format": "@" if is_text else "General", "bold": is_bold})
            for is_text in (False, True)
            for is_bold in (False, True)
        }
        for column, (name, values) in enumerate(frame.items()):
            cells = [str(name), *map(_cell, values_of(values))]
            flags = [True, *([False] * len(values) if bold is None else bold.iloc[:, column].tolist())]
            for row, (cell, is_bold) in enumerate(zip(cells, flags, strict=True)):
                if not row % 1000:
                    checkpoint()
                if cell is not None:
                    write = {str: sheet.write_string, bool: sheet.write_boolean}.get(type(cell), sheet.write_number)
                    write(row, column, cell, styles[isinstance(cell, str), is_bold])
            widest = max(len(cell) for cell in cells[:200] if isinstance(cell, str))
            sheet.set_column(column, column, min(max(widest + 2, 10), 50))
    return stream.getvalue()


def _cell(value: Any) -> str | float | bool | None:
    """A number that Excel cannot hold becomes text."""
    if isinstance(value, float):
        return None if math.isnan(value) else value if math.isfinite(value) else str(value)
    if isinstance(value, bool | np.bool_):
        return bool(value)
    if isinstance(value, Integral):
        return int(value) if abs(int(value)) < 10**_MOST_DIGITS else str(value)
    if isinstance(value, Real):
        return _cell(float(value))
    if value is None or value is pd.NA or value is pd.NaT:
        return None
    if len(text := str(value)) > _LONGEST_TEXT:
        raise InputError(
            f"An Excel cell holds {_LONGEST_TEXT:,} characters, and {text[:30]!r}… is longer. Use Parquet."
        )
    return text
