"""Numbers as people write them: 0.5, 0,5, 1,234.5, 1.234,5, 1 234, $1500 and 12%."""

from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from ..._utils import parallel
from ..._utils.arrays import Floats
from ..._utils.odd_cells import are_few, are_slips
from ...errors import counted, listed, quoted
from .cells import CURRENCY, Column, as_text, chained, flags, is_blank, is_in, is_numeric, matches, number_like
from .classes import BLANKS, plain
from .names import TIMES, key
from .problems import NO_VALUE, Question
from .table import Table

_PLAIN = r"(?i)^[-+]?((\d+\.?\d*|\.\d+)(e[-+]?\d+)?|inf|infinity)$"
DATE = r"^(\d{1,4}[-/.]\d\d?[-/.]\d{2,4}($|[ T])|\d\d?:\d\d)"
NOTHING = ["", "-", ".", "NA"]
"""How the cells of a matrix say that there is no edge."""
_GROUPED = r"^[-+]?[1-9]\d{{0,2}}({group}\d{{3}})+({mark}\d+)?$"
_CURRENCY = rf"^([-+−]?)[{CURRENCY}]\s*|[\s\x{{a0}}\x{{202f}}]*[%{CURRENCY}]$"
_UNIX_TIME = r"^([89]\d{8}|[12]\d{9})(\d{3}){0,3}(\.\d+)?$"
_FRACTION = r"^[^.]*\.0*[1-9]\d*$|^[^,]*,0*[1-9]\d*$"
_CODE = r"^0\d|^\d{16}"
NEARLY_DISTINCT = 0.9
"""A column is a key if it has this many different values for each filled cell."""
SHORT = 10
"""In a column of at most this many cells, a single odd one is not dismissed as a slip."""


class Numbers(NamedTuple):
    values: Floats
    """NaN for the gaps and the odd cells."""
    odd: list[str]
    """The spellings that are neither a number nor a usual mark for a gap, the commonest first."""
    odd_count: int = 0


def numbers(table: Table, name: str, decimal: str | None = None) -> Floats:
    """A column's values, with NaN where there is no number. Asks if 1,234 or 1.234 could be meant either way."""
    column = table.columns[name]
    if is_numeric(column):
        return column.cast(pa.float64(), safe=False).to_numpy()
    # Semicolons come from spreadsheets that group thousands with a point.
    if decimal == "." or (decimal is None and table.delimiter != ";"):
        with suppress(pa.ArrowInvalid):
            return parallel.filled(len(column), np.float64, lambda rows: column[rows].cast(pa.float64()).to_numpy())
    encoded = as_text(column).combine_chunks().dictionary_encode()
    texts, places = encoded.dictionary, encoded.indices.to_numpy()
    point, comma = _read(texts, ".", ","), _read(texts, ",", ".")
    either = (point < comma) | (point > comma)
    if decimal is None and either.any() and not (decimal := _decimal_mark(texts, point, comma, table.delimiter)):
        row = int(np.argmax(either[places]))
        readings = " or ".join(f"{values[places[row]]:g}" for values in (point, comma))
        doubt = f"{table.where(row)}: {quoted(column[row])} could be {readings}. Is the decimal mark '.' or ','?"
        raise Question(doubt, "decimal", {"A point": ".", "A comma": ","})
    return np.where(np.isnan(point) | (either & (decimal == ",")), comma, point)[places]


def _decimal_mark(texts: pa.Array, point: Floats, comma: Floats, delimiter: str | None) -> str | None:
    """By the texts that can be read in only one way, or else by the dollar sign or the separator."""
    by_point, by_comma = np.any(np.isnan(comma) & ~np.isnan(point)), np.any(np.isnan(point) & ~np.isnan(comma))
    if by_point != by_comma:
        return "." if by_point else ","
    if by_comma or delimiter == ";":
        return None
    in_doubt = texts.filter((point < comma) | (point > comma))
    return "." if matches(in_doubt, "^[^,]*$|[$£¥₹]").all() else None


def _read(texts: pa.Array, mark: str, group: str) -> Floats:
    """The values if `mark` is the decimal mark. 12% is 0.12, as in a spreadsheet."""
    texts = pc.utf8_normalize(texts, "NFKC")
    is_percent = flags(pc.ends_with(texts, "%"))
    texts = pc.replace_substring(pc.replace_substring_regex(texts, _CURRENCY, r"\1"), "−", "-")
    groups = f"[{group}'’ \\x{{a0}}\\x{{202f}}]"
    grouped = matches(texts, _GROUPED.format(group=groups, mark=f"[{mark}]"))
    texts = pc.if_else(grouped, pc.replace_substring_regex(texts, groups, ""), texts)
    misplaced = flags(pc.match_substring(texts, group))
    texts = pc.replace_substring(texts, mark, ".")
    values = pc.if_else(matches(texts, _PLAIN) & ~misplaced, texts, "nan").cast(pa.float64()).to_numpy()
    return np.where(is_percent, values / 100, values)


def column_of_numbers(table: Table, name: str, decimal: str | None) -> Numbers | None:
    """None unless the column is one of numbers, which a few odd cells do not change. May ask for the decimal mark."""
    if not mostly_numbers(column := table.columns[name]):
        return None
    try:
        values = numbers(table, name, decimal)
    except Question:
        # Lists such as 9,331 and 521,92,111 are no numbers under either mark.
        if any(column_of_numbers(table, name, mark) for mark in ".,"):
            raise
        return None
    if not (is_unread := np.isnan(values)).any():
        return Numbers(values, [])
    counts = as_text(column.filter(is_unread)).value_counts().sort("descending", by="counts").to_pylist()
    odd = {each["values"]: each["counts"] for each in counts if plain(each["values"]) not in BLANKS}
    count, read = sum(odd.values()), values[~is_unread]
    if odd and not are_slips(odd=count, fitting=len(read), odd_values=len(odd), fitting_values=len(np.unique(read))):
        return None
    return Numbers(values, list(odd), count)


def odd_cells_note(table: Table, name: str, found: Numbers) -> str:
    cells = f"{counted(found.odd_count, 'cell')} with {listed(found.odd, 'or', 4)}"
    return f"{table.name}: the column {quoted(name)} holds numbers, so {cells} counted as empty."


def numbers_or_none(table: Table, name: str, decimal: str | None) -> Floats | None:
    """The values of a column of numbers, unless the decimal mark is in doubt."""
    with suppress(Question):
        if found := column_of_numbers(table, name, decimal):
            return found.values
    return None


def are_codes(column: Column) -> bool:
    """Whether more than a stray cell has a leading zero, or more digits than a float keeps."""
    return int(matches(column, _CODE).sum()) > (1 if len(column) > SHORT else 0)


def sample(column: Column, size: int = 5000) -> Column:
    """Cells from all over a column."""
    runs = (column.slice(start * (len(column) // 50), size // 50) for start in range(50))
    return column if len(column) <= size else pa.chunked_array([part for run in runs for part in run.chunks])


def _values(column: Column) -> Column:
    """A sample as text, without its gaps."""
    cells = as_text(sample(column))
    return cells.filter(~is_in(cells, ["", *NO_VALUE]))


def _nearly_all(cells: Column, pattern: str) -> bool:
    fitting = int(np.count_nonzero(matches(cells, pattern)))
    return 2 * fitting > len(cells) and are_few(len(cells) - fitting, len(cells))


def mostly_numbers(column: Column) -> bool:
    """Whether a column is one of numbers, perhaps with slips in it."""
    if is_numeric(column):
        return not is_blank(sample(column)).all() or not is_blank(column).all()
    cells = _values(column)
    cells = cells if len(cells) else _values(column.filter(~is_blank(column)))
    return 2 * int(number_like(cells).sum()) >= len(cells) > 0


def has_fractions(column: Column) -> bool:
    """Whether it is a column of numbers, of which more than a stray one are not whole."""
    cells = _values(column)
    cells = cells.filter(number_like(cells))
    in_exponents = _read(cells.filter(matches(cells, "[eE]")).combine_chunks(), ".", ",")
    fractions = int(matches(cells, _FRACTION).sum() + np.sum(np.nan_to_num(in_exponents) % 1 > 0))
    return mostly_numbers(column) and fractions > (1 if len(cells) > SHORT else 0)


def is_date(column: Column) -> bool:
    return _nearly_all(_values(column), DATE)


def is_time(table: Table, name: str) -> bool:
    """By its name, or as dates, clock times, or Unix times from 1995 to 2065 in seconds or finer."""
    return key(name) in TIMES or _nearly_all(_values(table.columns[name]), f"{_UNIX_TIME}|{DATE}")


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
    """Whether the column's values, gaps aside, tell nearly all of its rows apart."""
    # A sample alone would miss the repeats of a long column, but it rules out most columns at once.
    return _nearly_distinct(sample(column)) and (len(column) <= 5000 or _nearly_distinct(column))


def _nearly_distinct(column: Column) -> bool:
    cells = as_text(column)
    cells = cells.filter(~is_in(cells, ["", *NO_VALUE]))
    return len(cells.unique()) >= NEARLY_DISTINCT * len(cells) > 0
