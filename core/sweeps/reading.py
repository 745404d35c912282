"""A sweep's table, read back from its file or from its saved cells."""

import io
from typing import Any

import numpy as np
import pandas as pd

from .._utils.files import FileName
from ..errors import InputError, quoted
from ..evaluation.pairing import COUNTS, NO_SCORE, SUMMARY
from ..export.tables import table_text
from ..io.files import File, Opener, Upload, checked_zip
from ..io.formats.delimited import read_delimited
from ..io.tables.cells import is_blank
from ..io.tables.numbers import numbers
from ..io.tables.problems import reading_as
from ..io.tables.table import Table
from .grid import TABLE_FORMAT, Cell, Plan
from .store import SIGNATURE, read_records, results_in
from .study import MOST_CELLS
from .upgrading import upgraded

_NAMES = ("dataset", "score", "classifier", "data")
_WHOLE = ("runs", "seed", "stratified", "edges_kept", "format")
_DEFINED = ("ratio", "accuracy", "gain", "won", "lost", "majority", *_WHOLE)
_MAY_BE_UNDEFINED = ("accuracy_sd", "gain_sd", "auc", "macro_f1", "error_reduction", "unreached", "edge", "node")
_REQUIRED = (*_NAMES, *_DEFINED, *_MAY_BE_UNDEFINED)
_TEXTS = (*_NAMES, "splits", "baseline", "metric")
_NUMBERS = (
    *_DEFINED,
    *_MAY_BE_UNDEFINED,
    *SUMMARY,
    "nodes_cut_off",
    "edges_added",
    "informativeness",
    "cells",
    "finished",
)
_MOST_SPLITS = 5_000_000
"""In a `.cells` file, all of which are held in memory."""
_RANGES = dict.fromkeys(("ratio", "accuracy", "won", "lost", "majority", "stratified"), (0, 1)) | {
    "gain": (-1, 1),
    "runs": (1, 2**53),
    "seed": (0, 2**53),
    "edges_kept": (0, 2**53),
}


def read_table(file: FileName | Upload) -> pd.DataFrame:
    """Read back the results of a sweep, finished or not.

    Parameters
    ----------
    file : path or Upload
        The table as CSV, TSV, Excel or Parquet, also after a spreadsheet has saved it again, or its ``.cells`` file.

    Returns
    -------
    DataFrame
        The columns that `run` gives; one that the file lacks is NaN. ``finished`` is 0 if cells are missing, because
        the sweep was stopped or the table was cut short. `unfinished` says so in words.

    Examples
    --------
    >>> import pathlib, tempfile
    >>> import assortlab as al
    >>> folder = pathlib.Path(tempfile.mkdtemp())
    >>> _ = (folder / "study.toml").write_text('datasets = ["karate"]\\nratios = [0.5]\\nruns = 8')
    >>> _ = al.sweeps.run(folder / "study.toml", output=folder / "results.csv")
    >>> al.sweeps.read_table(folder / "results.csv.cells")[["dataset", "score", "finished"]]
      dataset    score  finished
    0  karate     none         1
    1  karate  jaccard         1
    """
    opened = Opener().open(file)[0]
    if opened.data.startswith(SIGNATURE):
        with reading_as("a sweep's cells", opened.name):
            frame = _from_cells(opened.name, read_records(opened.name, opened.data))
    else:
        text = _as_text(opened)
        table = _with_header(read_delimited(opened.name, text))
        frame = _from_table(table if text.endswith(b"\n") else _without_torn_row(table))
    return upgraded(_completed(frame))


def unfinished(table: pd.DataFrame) -> str | None:
    """Say so if a sweep's table lacks some of its cells.

    Parameters
    ----------
    table : DataFrame
        From `read_table`.

    Returns
    -------
    str or None
        A sentence, or None if the table is whole.

    Examples
    --------
    >>> import assortlab as al
    >>> al.sweeps.unfinished(pd.DataFrame({"cells": [3, 3], "finished": [0, 0]}))
    'These results are unfinished: they have 2 of 3 cells.'
    """
    if table.empty:
        return "These results are unfinished: they have no cell yet."
    if table["finished"].all():
        return None
    total = int(table["cells"].fillna(0).max())
    count = f"{len(table):,} of {total:,}" if total > len(table) else f"only the first {len(table):,}"
    return f"These results are unfinished: they have {count} cells."


def _completed(frame: pd.DataFrame) -> pd.DataFrame:
    """With the columns that a table of AssortLab 0.1 lacks, and `finished` checked against the rows that are there."""
    grids = frame.groupby("dataset")[["score", "classifier", "ratio"]].nunique().prod(axis=1)
    usual = {
        **dict.fromkeys(SUMMARY, np.nan),
        "splits": np.where(frame["stratified"], "stratified", "random"),
        "baseline": NO_SCORE,
        "metric": "accuracy",
        "cells": len(grids) * grids.max(),
        "finished": 1,
    }
    frame = frame.assign(**{name: value for name, value in usual.items() if name not in frame})
    return frame.assign(finished=int(frame["finished"].all() and not frame["cells"].max() > len(frame)))


def _from_cells(name: str, records: list[dict[str, Any]]) -> pd.DataFrame:
    """The table of the latest run that finished any cell."""
    plans = [Plan.from_json(record["plan"]) for record in reversed(records) if "plan" in record]
    if (
        sum(abs(record.get("runs", 0)) for record in records) > _MOST_SPLITS
        or sum(plan.size for plan in plans) > MOST_CELLS
    ):
        raise InputError(f"{name} is too large to open. Finish the sweep, and open its table.")
    results = results_in(records)
    for plan in plans:
        if len(frame := plan.table({key[0]: results[key] for key in plan.origins.items() if key in results})):
            return frame
    places = [place for place, record in enumerate(records) if "result" in record]
    if not places:
        raise InputError(f"{name} has no finished cell yet.")
    frame = pd.DataFrame(
        dict(zip(Cell._fields, record["cell"], strict=True))
        | record["result"]
        | {column: record["origin"][column] for column in ("seed", "stratified", "data")}
        for record in (records[place] for place in places)
    )
    is_written = any("table" in record for record in records[places[-1] :])
    frame = frame.drop(columns="splits", errors="ignore").astype({"stratified": int})
    return frame.assign(format=1, finished=int(is_written))


def _as_text(file: File) -> bytes:
    """Every format goes through the checks of a delimited table."""
    if file.suffix not in (".xlsx", ".parquet"):
        return file.utf8()
    with reading_as("a sweep's table", file.name):
        if file.suffix == ".parquet":
            return table_text(pd.read_parquet(io.BytesIO(file.data))).encode()
        checked_zip(file)
        sheet = pd.read_excel(io.BytesIO(file.data), engine="calamine", header=None, dtype=str, na_filter=False)
        return table_text(sheet).encode()


def _from_table(table: Table) -> pd.DataFrame:
    for name in Cell._fields:
        if (blank := is_blank(table.columns[name])).any():
            raise InputError(f"{table.where(int(blank.argmax()))} has no {name}. Remove any row of totals or notes.")
    if "format" in table.columns and len(other := set(_numbers(table, "format")) - {1, TABLE_FORMAT}):
        raise InputError(f"{table.name} has format {other.pop():g}, and this AssortLab reads up to {TABLE_FORMAT}.")
    if absent := [name for name in _REQUIRED if name not in table.columns]:
        raise InputError(f"{table.name} lacks the column {absent[0]}. Open the whole table that the sweep wrote.")
    if not len(table):
        raise InputError(f"{table.name} has no rows of results.")
    frame = pd.DataFrame(
        {
            name: column.to_pandas().str.normalize("NFC") if name in _TEXTS else _numbers(table, name)
            for name, column in table.columns.items()
            if name in _TEXTS or name in _NUMBERS
        }
    )
    if (repeats := frame.duplicated(list(Cell._fields))).any():
        raise InputError(f"{table.where(int(repeats.argmax()))} repeats a cell. Open one sweep's table at a time.")
    settings = [name for name in ("data", "runs", "seed", "stratified", "splits", "baseline") if name in frame]
    if (frame.groupby("dataset")[settings].nunique() > 1).any(axis=None):
        raise InputError(f"{table.name} mixes results from different data or settings, which cannot be compared.")
    counts = (*_WHOLE, *COUNTS, "nodes_cut_off", "edges_added", "cells")
    return frame.astype({name: int for name in counts if name in frame and frame[name].notna().all()})


def _with_header(table: Table) -> Table:
    for row in range(min(len(table), 20)):
        titles = [title.lower().replace(" ", "_") for title in table.row(row)]
        if set(Cell._fields) <= set(titles):
            return table.titled(titles).select(slice(row + 1, None))
    raise InputError(f"{table.name} is not a table from `assortlab sweep`, whose header begins with dataset, score.")


def _without_torn_row(table: Table) -> Table:
    """A file that was cut off in mid-row lacks the columns with which every row ends."""
    endings = [table.columns[name][-1:] for name in ("format", "cells", "finished") if name in table.columns]
    return table.select(slice(-1)) if any(is_blank(cell).any() for cell in endings) else table


def _numbers(table: Table, name: str) -> np.ndarray:
    column = table.columns[name]
    # Ratios lie between 0 and 1, so they show the table's decimal mark.
    values = numbers(table, name, "," if "," in "".join(table.columns["ratio"].to_pylist()) else ".")
    low, high = _RANGES.get(name, (-np.inf, np.inf))
    wrong = ~(np.isfinite(values) & (low <= values) & (values <= high))
    if name not in _DEFINED:
        wrong &= ~is_blank(column)
    if wrong.any():
        row, span = int(wrong.argmax()), f" from {low} to {high:,}" if name in _RANGES else ""
        raise InputError(f"{table.where(row)}: {name} must be a number{span}, not {quoted(column[row])}.")
    return values
