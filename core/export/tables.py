"""A DataFrame as CSV, TSV, JSON, Excel, Parquet, LaTeX, Markdown or aligned text."""

import json
import math
import warnings
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pandas.api import types
from pyarrow import parquet

from .._utils.files import TABLE_SUFFIXES, FileName, suffix_among, write
from .._utils.stopping import checkpoint
from ..errors import InputError
from . import escaping
from .pieces import batched, encoded, factorized, row_pieces, values_of
from .workbook import workbook_bytes

_GUARDED = ("csv", "tsv")
_ROW_GROUP_CELLS = 2_000_000


def _with_row_names(frame: pd.DataFrame) -> pd.DataFrame:
    """Row labels, such as a mixing matrix's classes, are part of the table."""
    if types.is_integer_dtype(frame.index) and not frame.index.name:
        return frame
    # Parquet cannot hold two columns of one name.
    names = [f"{name} (row)" if name in frame.columns else name or "" for name in frame.index.names]
    return frame.reset_index(names=names, allow_duplicates=True)


def table_text(frame: pd.DataFrame, format: str = "csv", *, decimals: int = 4, about: str = "") -> str:
    """The table as `csv`, `tsv` or `json` in full precision, or rounded as `latex`, `markdown` or `table`."""
    return "".join(_pieces(frame, format, decimals, about))


def _pieces(frame: pd.DataFrame, format: str, decimals: int, about: str) -> Iterable[str]:
    frame = _with_row_names(frame)
    match format:
        case "csv" | "tsv":
            return _delimited(frame, "," if format == "csv" else "\t")
        case "json":
            return _json(frame)
        case "latex":
            return _latex(frame, decimals, about)
        case "markdown":
            return _markdown(frame, decimals, about)
        case "table":
            return _aligned(frame, decimals)
        case "xlsx" | "parquet":
            raise InputError(f"The format {format} is not text. Write it to a file whose name ends in .{format}.")
    raise InputError(f"There is no table format called {format!r}. Choose from {', '.join(TABLE_SUFFIXES.values())}.")


def table_bytes(frame: pd.DataFrame, format: str = "csv", *, decimals: int = 4, about: str = "") -> bytes:
    """A file's content: `xlsx`, `parquet`, or any format of `table_text`."""
    if format == "xlsx":
        return workbook_bytes(_with_row_names(frame), about=about)
    if format == "parquet":
        return _parquet(_with_row_names(frame), about)
    return encoded(_pieces(frame, format, decimals, about))


def table_format(path: FileName) -> str:
    """The format that a file's name asks for."""
    return TABLE_SUFFIXES[suffix_among(path, TABLE_SUFFIXES)]


def save_table(
    frame: pd.DataFrame, path: FileName, *, format: str | None = None, decimals: int = 4, about: str = ""
) -> Path:
    """Write a table to a file, whole or not at all.

    Parameters
    ----------
    frame : DataFrame
        An index that has a name, or is not made of whole numbers, becomes the first column.
    path : str or Path
        Ends in `.csv`, `.tsv`, `.json`, `.xlsx`, `.parquet`, `.tex`, `.md` or `.txt`.
    format : {"csv", "tsv", "json", "xlsx", "parquet", "latex", "markdown", "table"}, optional
        In place of the one that the suffix names.
    decimals : int
        For `latex`, `markdown` and `table`. The other formats are not rounded.
    about : str
        What the table was computed from. LaTeX, Markdown, Excel and Parquet have a place for it.

    Returns
    -------
    Path

    Warns
    -----
    UserWarning
        If text in a CSV or TSV file got an apostrophe, so that no spreadsheet runs it as a formula.

    Examples
    --------
    >>> import assortlab as al
    >>> path = al.export.save_table(pd.DataFrame({"node": ["@ada", "007"]}), "nodes.parquet")
    >>> pd.read_parquet(path)["node"].tolist()
    ['@ada', '007']
    """
    format = format or table_format(path)
    written = write(path, table_bytes(frame, format, decimals=decimals, about=about))
    warn_if_guarded(frame, format)
    return written


def guard_note(frame: pd.DataFrame) -> str | None:
    """A sentence on the cells that CSV and TSV would change, if there are any."""
    frame = _with_row_names(frame)
    texts = [frame.columns.to_series(), *(values for _, values in frame.items() if not types.is_numeric_dtype(values))]
    guarded: list[str] = []
    for values in texts:
        cells = values.astype("string[pyarrow]").dropna()
        guarded += filter(escaping.is_formula, cells[cells.str.match(escaping.FORMULA.pattern)])
    if not guarded:
        return None
    example = escaping.printable(guarded[0][:40])
    which = f"the cell {example} gets" if len(guarded) == 1 else f"{len(guarded):,} cells, such as {example}, get"
    return (
        f"In CSV, {which} a leading apostrophe, so that no spreadsheet runs a formula. "
        "Excel (.xlsx) and Parquet files keep all text as it is."
    )


def warn_if_guarded(frame: pd.DataFrame, format: str) -> None:
    if format in _GUARDED and (note := guard_note(frame)):
        warnings.warn(note, stacklevel=3)


def _parquet(frame: pd.DataFrame, about: str) -> bytes:
    def column(values: pd.Series) -> pa.Array:
        checkpoint()
        if isinstance(values.dtype, pd.CategoricalDtype):
            codes, distinct = factorized(values)
            return pa.array(distinct.astype("string")).take(pa.array(codes, mask=codes < 0))
        mixed = types.infer_dtype(values) in ("mixed", "mixed-integer")
        return pa.array(values.astype("string") if mixed else values, from_pandas=True)

    table = pa.table([column(values) for _, values in frame.items()], list(map(str, frame.columns)))
    stream = pa.BufferOutputStream()
    with parquet.ParquetWriter(stream, table.schema.with_metadata({"about": about} if about else {})) as writer:
        for rows in row_pieces(*frame.shape, cells=_ROW_GROUP_CELLS):
            writer.write_table(table[rows])
    return stream.getvalue().to_pybytes()


def _delimited(frame: pd.DataFrame, separator: str) -> Iterator[str]:
    """Joined column by column in Arrow, which is several times faster than `to_csv` on a long edge list."""
    yield separator.join(escaping.field(str(name)) for name in frame.columns) + "\n"
    columns = [_fields(values) for _, values in frame.items()]
    for rows in row_pieces(*frame.shape) if columns else ():
        found = pc.binary_join_element_wise(*(_written(column[rows]) for column in columns), _text(separator))
        yield pc.binary_join(pa.LargeListArray.from_arrays([0, len(found)], found), _text("\n"))[0].as_py() + "\n"


def _text(value: str) -> pa.Scalar:
    return pa.scalar(value, pa.large_string())


def _written(fields: pa.Array) -> pa.Array:
    is_coded = isinstance(fields, pa.DictionaryArray)
    return (fields.dictionary_decode() if is_coded else fields.cast(pa.large_string())).fill_null("")


def _fields(values: pd.Series) -> pa.Array:
    if types.is_numeric_dtype(values) and not types.is_bool_dtype(values):
        return pa.array(values)
    # Each distinct text is looked at once: an edge list repeats few ids many times.
    codes, distinct = factorized(values)
    texts = pa.array([escaping.field(str(value)) for value in values_of(distinct)], pa.large_string())
    return pa.DictionaryArray.from_arrays(pa.array(codes, mask=codes < 0), texts, safe=False)


def _json(frame: pd.DataFrame) -> Iterable[str]:
    # pandas' own writer keeps at most 15 digits.
    names = [str(name) for name in frame.columns]
    encode = json.JSONEncoder(ensure_ascii=False, default=_plain).encode
    parts = (frame.iloc[rows] for rows in row_pieces(*frame.shape))
    defined = (part.astype(object).where(part.notna() & ~part.isin([math.inf, -math.inf]), None) for part in parts)
    rows = (encode(dict(zip(names, row, strict=True))) for part in defined for row in part.to_numpy().tolist())
    return chain(["[\n", next(rows, "")], batched(f",\n{row}" for row in rows), ["\n]\n"])


def _plain(value: Any) -> Any:
    return value.tolist() if hasattr(value, "tolist") else str(value)


def _readable(frame: pd.DataFrame, decimals: int, escape: Callable[[str], str]) -> list[tuple[list[str], bool]]:
    """Each column's heading and cells, and whether it holds numbers."""

    def column(name: Any, values: pd.Series) -> tuple[list[str], bool]:
        whole = types.is_float_dtype(values) and bool((values.dropna() % 1 == 0).all())
        shown = [
            "" if pd.isna(value) else escape(_rounded(value, 0 if whole else decimals)) for value in values_of(values)
        ]
        return [escape(str(name)), *shown], types.is_numeric_dtype(values) and not types.is_bool_dtype(values)

    return [column(name, values) for name, values in frame.items()]


def _rounded(value: Any, decimals: int) -> str:
    if not isinstance(value, float):
        return str(value)
    if abs(value) >= 1e12 or 1e-12 < abs(value) < 0.5 * 10**-decimals:
        return f"{value:.1e}"
    return f"{value:z.{decimals}f}"


def _aligned(frame: pd.DataFrame, decimals: int) -> Iterable[str]:
    padded = []
    for texts, numeric in _readable(frame, decimals, escaping.printable):
        width = max(map(len, texts))
        padded.append([text.rjust(width) if numeric else text.ljust(width) for text in texts])
    return batched("  ".join(row).rstrip() + "\n" for row in zip(*padded, strict=True))


def _latex(frame: pd.DataFrame, decimals: int, about: str) -> Iterable[str]:
    columns = _readable(frame, decimals, escaping.latex)
    rows = (" & ".join(row) + " \\\\\n" for row in zip(*(texts for texts, _ in columns), strict=True))
    alignment = "".join("r" if numeric else "l" for _, numeric in columns)
    comment, rule = f"% {escaping.printable(about)}\n" if about else "", "\\hline\n"
    opening = [comment, f"\\begin{{tabular}}{{{alignment}}}\n", rule, next(rows, ""), rule]
    return chain(opening, batched(rows), [rule, "\\end{tabular}\n"])


def _markdown(frame: pd.DataFrame, decimals: int, about: str) -> Iterable[str]:
    columns = _readable(frame, decimals, escaping.markdown)
    rows = zip(*(texts for texts, _ in columns), strict=True)
    rule = ["--:" if numeric else "---" for _, numeric in columns]
    lines = (f"| {' | '.join(row)} |\n" for row in chain(islice(rows, 1), [rule], rows))
    return chain(batched(lines), [f"\nFrom {escaping.markdown(about)}.\n" if about else ""])
