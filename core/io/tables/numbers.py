"""Numbers as people write them: 0.5, 0,5, 1,234.5, 1.234,5 and 1 234."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from ..._utils.arrays import Floats
from ...errors import quoted
from .cells import Column, as_text, chained, flags, is_blank, is_in, is_numeric, matches, number_like
from .classes import BLANKS, plain
from .names import TIMES, key
from .problems import NO_VALUE, Question
from .table import Table

_PLAIN = r"(?i)^[-+]?((\d+\.?\d*|\.\d+)(e[-+]?\d+)?|inf|infinity)$"
DATE = r"^(\d{1,4}[-/.]\d\d?[-/.]\d{2,4}($|[ T])|\d\d?:\d\d)"
NOTHING = ["", "-", ".", "NA"]
"""In a matrix."""
_GROUPED = r"^[-+]?[1-9]\d{{0,2}}({group}\d{{3}})+({mark}\d+)?$"


def numbers(table: Table, name: str, decimal: str | None = None) -> Floats:
    """A column's values, with NaN where there is no number. Asks if 1,234 or 1.234 could be meant either way."""
    column = table.columns[name]
    if is_numeric(column):
        return column.cast(pa.float64(), safe=False).to_numpy()
    # Semicolons come from spreadsheets that group thousands with a point.
    if decimal == "." or (decimal is None and table.delimiter != ";"):
        with suppress(pa.ArrowInvalid):
            return column.cast(pa.float64()).to_numpy()
    encoded = as_text(column).combine_chunks().dictionary_encode()
    texts, places = encoded.dictionary, encoded.indices.to_numpy()
    point, comma = _read(texts, ".", ","), _read(texts, ",", ".")
    only_point, only_comma = np.isnan(comma) & ~np.isnan(point), np.isnan(point) & ~np.isnan(comma)
    either = (point < comma) | (point > comma)
    if decimal is None and either.any():
        if only_point.any() != only_comma.any():
            decimal = "." if only_point.any() else ","
        elif not only_comma.any() and table.delimiter != ";" and not matches(texts.filter(either), ",").any():
            decimal = "."
        else:
            row = int(np.argmax(either[places]))
            readings = " or ".join(f"{values[places[row]]:g}" for values in (point, comma))
            doubt = f"{table.where(row)}: {quoted(column[row])} could be {readings}. Is the decimal mark '.' or ','?"
            raise Question(doubt, "decimal", {"A point": ".", "A comma": ","})
    return np.where(only_comma | (either & (decimal == ",")), comma, point)[places]


def sample(column: Column, size: int = 5000) -> Column:
    """Cells from all over a column."""
    runs = (column.slice(start * (len(column) // 50), size // 50) for start in range(50))
    return column if len(column) <= size else pa.chunked_array([part for run in runs for part in run.chunks])


def mostly_numbers(column: Column) -> bool:
    """Whether a column is one of numbers, perhaps with slips in it."""
    cells = sample(column)
    count = np.count_nonzero(number_like(cells))
    return bool(count > 0 and 2 * count >= np.count_nonzero(~is_blank(cells)))


def has_fractions(column: Column) -> bool:
    cells, fraction = sample(column), r"^[^.]*\.0*[1-9]\d*$|^[^,]*,0*[1-9]\d*$"
    return bool(number_like(cells)[~is_blank(cells)].all() and matches(as_text(cells), fraction).any())


def is_time(table: Table, name: str) -> bool:
    """By its name, or as dates, clock times, or Unix times from 1995 to 2065 in seconds or finer."""
    pattern = r"^([89]\d{8}|[12]\d{9})(\d{3}){0,3}(\.\d+)?$|" + DATE
    return key(name) in TIMES or bool(matches(as_text(sample(table.columns[name])), pattern).all())


def _read(texts: pa.Array, mark: str, group: str) -> Floats:
    """The values if `mark` is the decimal mark."""
    groups = f"[{group}'’ \\x{{a0}}\\x{{202f}}]"
    grouped = matches(texts, _GROUPED.format(group=groups, mark=f"[{mark}]"))
    texts = pc.if_else(grouped, pc.replace_substring_regex(texts, groups, ""), texts)
    misplaced = flags(pc.match_substring(texts, group))
    texts = pc.replace_substring(pc.replace_substring(texts, mark, "."), "−", "-")
    return pc.if_else(matches(texts, _PLAIN) & ~misplaced, texts, "nan").cast(pa.float64()).to_numpy()


def numbers_or_none(table: Table, name: str, decimal: str | None) -> Floats | None:
    """A column's values if all of them are numbers, with NaN for the gaps."""
    with suppress(Question):
        if mostly_numbers(column := table.columns[name]):
            values = numbers(table, name, decimal)
            unread = as_text(column.filter(np.isnan(values))).unique()[:20].to_pylist()
            return values if all(plain(text) in BLANKS for text in unread) else None
    return None


def cell_matrix(table: Table, titles: list[str], decimal: str | None) -> Any:
    """These columns of text as a sparse matrix, with NaN where a cell holds something that is no number."""
    cells = chained(table.columns[title] for title in titles)
    columns, rows = np.divmod(np.flatnonzero(filled := ~is_in(cells, ["0", *NOTHING])), len(table))
    values = numbers(replace(table, columns={"": cells.filter(filled)}, lines=table.lines[rows]), "", decimal)
    return sparse.csr_array((values, (rows, columns)), shape=(len(table), len(titles)))


def distinct_cells(column: Column) -> set[str]:
    """The values in a sample of the column."""
    return set(as_text(sample(column, 20_000)).unique().to_pylist()) - {""}


def is_key(column: Column) -> bool:
    """Whether the column's values, gaps aside, tell nearly all of its first rows apart."""
    cells = as_text(column[:2000])
    cells = cells.filter(~is_in(cells, ["", *NO_VALUE]))
    return len(cells.unique()) >= 0.9 * len(cells) > 0
