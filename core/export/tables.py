"""A DataFrame as CSV, TSV, JSON, LaTeX or aligned text."""

import json
import math
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pandas.api import types

from .._utils.files import TABLE_SUFFIXES, FileName, suffix_among, write
from ..errors import InputError
from . import escaping


def table_text(frame: pd.DataFrame, format: str = "csv") -> str:
    """The table as `csv`, `tsv` or `json` in full precision, or rounded for reading as `latex` or `table`."""
    if format not in _WRITERS:
        raise InputError(f"There is no table format called {format!r}. Choose from {', '.join(_WRITERS)}.")
    if not types.is_integer_dtype(frame.index) or frame.index.name:
        # Row labels, such as a mixing matrix's classes, are part of the table.
        frame = frame.reset_index(names=[name or "" for name in frame.index.names], allow_duplicates=True)
    return _WRITERS[format](frame)


def table_format(path: FileName) -> str:
    """The format that a file's name asks for."""
    return TABLE_SUFFIXES[suffix_among(path, TABLE_SUFFIXES)]


def save_table(frame: pd.DataFrame, path: FileName, *, format: str | None = None) -> Path:
    return write(path, table_text(frame, format or table_format(path)))


def _delimited(frame: pd.DataFrame, separator: str) -> str:
    """Joined column by column in Arrow, which is several times faster than `to_csv` on a long edge list."""
    header = separator.join(_fields(pd.Series(frame.columns.map(str))).to_pylist())
    if frame.empty:
        return header + "\n"
    columns = [_fields(values) for _, values in frame.items()]
    rows = pc.binary_join_element_wise(*columns, _text(separator))
    body = pc.binary_join(pa.LargeListArray.from_arrays([0, len(rows)], rows), _text("\n"))
    return f"{header}\n{body[0].as_py()}\n"


def _text(value: str) -> pa.Scalar:
    return pa.scalar(value, pa.large_string())


def _fields(values: pd.Series) -> pa.Array:
    if types.is_bool_dtype(values):
        return pa.array(values.map({True: "True", False: "False"}), pa.large_string()).fill_null("")
    if types.is_numeric_dtype(values):
        return pa.array(values).cast(pa.large_string()).fill_null("")
    # Each distinct text is looked at once: an edge list repeats few ids many times.
    codes, distinct = pd.factorize(values)
    texts = pa.array([escaping.field(str(value)) for value in distinct.tolist()], pa.large_string())
    return texts.take(pa.array(codes, mask=codes < 0)).fill_null("")


def _json(frame: pd.DataFrame) -> str:
    # pandas' own writer keeps at most 15 digits.
    names = [str(name) for name in frame.columns]
    defined = frame.astype(object).where(frame.notna() & ~frame.isin([math.inf, -math.inf]), None)
    encode = json.JSONEncoder(ensure_ascii=False, default=lambda value: value.tolist()).encode
    rows = (encode(dict(zip(names, row, strict=True))) for row in defined.to_numpy().tolist())
    return "[\n" + ",\n".join(rows) + "\n]\n"


def _readable(frame: pd.DataFrame, escape: Callable[[str], str]) -> list[tuple[list[str], bool]]:
    """Each column's heading and cells, and whether it holds numbers."""

    def column(name: Any, values: pd.Series) -> tuple[list[str], bool]:
        whole = types.is_float_dtype(values) and bool((values.dropna() % 1 == 0).all())
        shown = ["" if pd.isna(value) else escape(_rounded(value, whole)) for value in values.tolist()]
        return [escape(str(name)), *shown], types.is_numeric_dtype(values) and not types.is_bool_dtype(values)

    return [column(name, values) for name, values in frame.items()]


def _rounded(value: Any, whole: bool) -> str:
    if not isinstance(value, float):
        return str(value)
    if abs(value) >= 1e12 or 1e-12 < abs(value) < 5e-5:
        return f"{value:.1e}"
    return f"{value:z.0f}" if whole else f"{value:z.4f}"


def _aligned(frame: pd.DataFrame) -> str:
    padded = []
    for texts, numeric in _readable(frame, escaping.printable):
        width = max(map(len, texts))
        padded.append([text.rjust(width) if numeric else text.ljust(width) for text in texts])
    return "".join("  ".join(row).rstrip() + "\n" for row in zip(*padded, strict=True))


def _latex(frame: pd.DataFrame) -> str:
    columns = _readable(frame, escaping.latex)
    header, *rows = (" & ".join(row) + r" \\" for row in zip(*(texts for texts, _ in columns), strict=True))
    alignment = "".join("r" if numeric else "l" for _, numeric in columns)
    lines = [rf"\begin{{tabular}}{{{alignment}}}", r"\hline", header, r"\hline", *rows, r"\hline", r"\end{tabular}"]
    return "\n".join(lines) + "\n"


_WRITERS: dict[str, Callable[[pd.DataFrame], str]] = {
    "csv": lambda frame: _delimited(frame, ","),
    "tsv": lambda frame: _delimited(frame, "\t"),
    "json": _json,
    "latex": _latex,
    "table": _aligned,
}
