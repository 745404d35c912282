"""A sweep's table, read back from CSV."""

import numpy as np
import pandas as pd

from .._utils.files import FileName
from ..errors import InputError
from ..io.files import Opener, Upload
from ..io.formats.delimited import read_delimited
from ..io.tables.cells import is_blank, quoted
from ..io.tables.numbers import numbers
from ..io.tables.table import Table
from .grid import TABLE_FORMAT, Cell

_NAMES = ("dataset", "score", "classifier", "data")
_WHOLE = ("runs", "seed", "stratified", "edges_kept", "format")
_DEFINED = ("ratio", "accuracy", "gain", "won", "lost", "majority", *_WHOLE)
_MAY_BE_UNDEFINED = ("accuracy_sd", "gain_sd", "auc", "macro_f1", "error_reduction", "unreached", "edge", "node")
_WANTED = (*_NAMES, *_DEFINED, *_MAY_BE_UNDEFINED)
_RANGES = dict.fromkeys(("ratio", "accuracy", "won", "lost", "majority", "stratified"), (0, 1)) | {
    "gain": (-1, 1),
    "runs": (1, 2**53),
    "seed": (0, 2**53),
    "edges_kept": (0, 2**53),
}


def read_table(file: FileName | Upload) -> pd.DataFrame:
    """The table that `assortlab sweep` wrote as CSV or TSV, also after a spreadsheet has saved it again."""
    opened = Opener().open(file)[0]
    table = _with_header(read_delimited(opened.name, opened.utf8()))
    for name in Cell._fields:
        if (blank := is_blank(table.columns[name])).any():
            raise InputError(f"{table.where(int(blank.argmax()))} has no {name}. Remove any row of totals or notes.")
    if "format" in table.columns and len(other := set(_numbers(table, "format")) - {TABLE_FORMAT}):
        raise InputError(f"{table.name} has format {other.pop():g}, and this AssortLab reads format {TABLE_FORMAT}.")
    if absent := [name for name in _WANTED if name not in table.columns]:
        raise InputError(f"{table.name} lacks the column {absent[0]}. Open the whole table that the sweep wrote.")
    if not len(table):
        raise InputError(f"{table.name} has no rows of results.")
    frame = pd.DataFrame({name: table.columns[name].to_pandas().str.normalize("NFC") for name in _NAMES})
    for name in (*_DEFINED, *_MAY_BE_UNDEFINED):
        frame[name] = _numbers(table, name)
    if (repeats := frame.duplicated(list(Cell._fields))).any():
        raise InputError(f"{table.where(int(repeats.argmax()))} repeats a cell. Open one sweep's table at a time.")
    if (frame.groupby("dataset")[["data", "runs", "seed", "stratified"]].nunique() > 1).any(axis=None):
        raise InputError(f"{table.name} mixes results from different data or settings, which cannot be compared.")
    return frame.astype(dict.fromkeys(_WHOLE, int))[list(_WANTED)]


def _with_header(table: Table) -> Table:
    for row in range(min(len(table), 20)):
        titles = [title.lower().replace(" ", "_") for title in table.row(row)]
        if set(Cell._fields) <= set(titles):
            return table.titled(titles).select(slice(row + 1, None))
    raise InputError(f"{table.name} is not a table from `assortlab sweep`, whose header begins with dataset, score.")


def _numbers(table: Table, name: str) -> np.ndarray:
    column = table.columns[name]
    # A sweep groups no thousands, so a comma can only be a decimal mark.
    values = numbers(table, name, "," if "," in "".join(column.to_pylist()) else ".")
    low, high = _RANGES.get(name, (-np.inf, np.inf))
    wrong = ~(np.isfinite(values) & (low <= values) & (values <= high))
    if name in _MAY_BE_UNDEFINED:
        wrong &= ~is_blank(column)
    if wrong.any():
        row, span = int(wrong.argmax()), f" from {low} to {high:,}" if name in _RANGES else ""
        raise InputError(f"{table.where(row)}: {name} must be a number{span}, not {quoted(column[row])}.")
    return values
