"""Columns of cells, held as Arrow arrays, and their text."""

import re
from collections.abc import Iterable, Sequence
from typing import Any, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..._utils.arrays import Array, Flags

Column: TypeAlias = pa.ChunkedArray

SEVERAL = " ‖ "
"""Stands between the values of a cell for which a format gives more than one."""
CURRENCY = "$€£¥₹"
_NUMBER = f"^[-+]?([{CURRENCY}] ?-?)?([0-9][0-9.,'’ \u00a0\u202f]*|[.,][0-9]+)([eE][-+]?[0-9]+)?[%{CURRENCY}]?$"


def as_arrow(values: Any) -> Column:
    """Of the type that Arrow finds for them, or else as text."""
    if not isinstance(values, pa.Array | pa.ChunkedArray):
        try:
            values = pa.array(values, from_pandas=True)
        except (pa.ArrowException, OverflowError, TypeError, UnicodeError):
            values = pa.array([cell_text(value) for value in values], pa.string())
    return values if isinstance(values, pa.ChunkedArray) else pa.chunked_array([values])


def holds_lists(column: Column) -> bool:
    return any(test(column.type) for test in (pa.types.is_list, pa.types.is_large_list, pa.types.is_fixed_size_list))


def column_of(values: Any) -> Column:
    """Any sequence as a column of numbers or of text."""
    column = as_arrow(values)
    if pa.types.is_dictionary(column.type):
        column = column.cast(column.type.value_type)
    if is_numeric(column) or column.type == pa.string():
        return column
    if pa.types.is_boolean(column.type):
        return pc.if_else(column, "True", "False")
    try:
        return column.cast(pa.string())
    except pa.ArrowException:
        return pa.chunked_array([[cell_text(value) for value in column.to_pylist()]], pa.string())


def is_numeric(column: Column) -> bool:
    return pa.types.is_integer(column.type) or pa.types.is_floating(column.type)


def cell_text(value: Any) -> str:
    """One value as text. Spreadsheets and data frames turn whole numbers into floats, so 7.0 is "7"."""
    if isinstance(value, float | np.floating):
        return "" if value != value else str(int(value)) if value.is_integer() else str(value)
    if isinstance(value, list):
        return SEVERAL.join(map(cell_text, value))
    return "" if value is None or type(value).__name__ in ("NAType", "NaTType") else str(value)


def one_cell(values: Iterable[Any]) -> str:
    """Several values as the text of one cell, each distinct value once."""
    return SEVERAL.join(dict.fromkeys(map(cell_text, values)))


def as_text(column: Column) -> Column:
    """The column as text, with "" for no value."""
    if pa.types.is_floating(column.type):
        encoded = column.cast(pa.float64()).combine_chunks().dictionary_encode()
        texts = pa.array([cell_text(value) for value in encoded.dictionary.to_pylist()], pa.string())
        column = pa.chunked_array([texts.take(encoded.indices)])
    text = column.cast(pa.string())
    return text.fill_null("") if text.null_count else text


def as_array(column: Column) -> Array:
    """Numbers as numbers; text as objects, with None for no value and one object for each distinct text."""
    if is_numeric(column):
        return column.to_numpy()
    encoded = as_text(column).combine_chunks().dictionary_encode()
    texts = encoded.dictionary.to_numpy(zero_copy_only=False)
    texts[texts == ""] = None
    return texts[encoded.indices.to_numpy()]


def flags(column: Any) -> Flags:
    return column.fill_null(False).to_numpy(zero_copy_only=False)


def is_blank(column: Column) -> Flags:
    return flags(column.is_null(nan_is_null=True)) if is_numeric(column) else _lengths(column) == 0


def _lengths(texts: Column) -> Array:
    return pc.binary_length(as_text(texts)).to_numpy(zero_copy_only=False)


def matches(texts: Column, pattern: str) -> Flags:
    return flags(pc.match_substring_regex(texts, pattern))


def number_like(column: Column) -> Flags:
    """For each cell whether it is a number in some style."""
    return ~is_blank(column) if is_numeric(column) else matches(column, _NUMBER)


def is_number(cell: str) -> bool:
    return re.match(_NUMBER, cell) is not None


def equal_to(column: Column, text: str) -> Flags:
    """Where the column holds this text. An empty cell equals ""."""
    return flags(pc.equal(as_text(column), text))


def is_distinct(column: Column) -> bool:
    return len(column.unique()) == len(column)


def is_in(column: Column, values: Any) -> Flags:
    return flags(pc.is_in(column, value_set=chained([values])))


def numbered(count: int, first: int) -> Column:
    return chained([np.arange(first, first + count)])


def looked_up(wanted: Column, keys: Column, values: Column, otherwise: Column | None = None) -> Column:
    """The value of each wanted key; where there is none, the key itself or its entry in `otherwise`."""
    return pc.coalesce(values.take(pc.index_in(wanted, value_set=keys)), wanted if otherwise is None else otherwise)


def chained(columns: Iterable[Column]) -> Column:
    """The text of these columns, one below the other."""
    return pa.chunked_array([chunk for column in columns for chunk in as_text(column_of(column)).chunks], pa.string())


def occurs(cell: str, columns: Sequence[Column]) -> bool:
    """Whether any column holds this text. Their tops are searched first, since that is usually enough."""
    return any(equal_to(part, cell).any() for column in columns for part in (column[:1000], column[1000:]))


def with_gaps(column: Column, gaps: Flags) -> Column:
    """Null in these rows. Not by `if_else`, which in older pyarrow garbles a sliced column beside a null."""
    return column.take(pa.array(np.arange(len(column)), mask=gaps))
