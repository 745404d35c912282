"""Delimited text as a table of cells, before it is known which row is the header.

The first lines go through Python's csv module, which copes with titles and comments. The rest goes through Arrow
wherever it is regular, and through the csv module too where it is not.
"""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice, zip_longest

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv as arrow_csv

from ... import limits
from ..._utils.stopping import checkpoint
from ...errors import InputError
from ..tables import names
from ..tables.cells import as_text, is_blank, matches
from ..tables.table import SPACES, Table, column_names

HEAD_ROWS = 100
_LONGEST_LINE = 2**23
_STRETCH = 2**21
_FORMULA_GUARD = r"^'('*[=+\-@\t\r])"
_MARKS = ("\t", ";", "|", ",")
_NUMBER = re.compile(r"[-+]?\d+([.,]\d+)?([eE][-+]?\d+)?")
_SURE_COMMENT = re.compile(r" *[#%]+([ \r\n]|$)|```\w*\s*$|[| :]*---[-+|: ]*\s*$")


class _Records:
    """Iterates over (line number, cells) from `offset`, and keeps count of the lines and bytes behind it."""

    def __init__(self, name: str, data: bytes) -> None:
        start = data[:_LONGEST_LINE]
        if len(start) == _LONGEST_LINE and b"\n" not in start and b"\r" not in start:
            raise InputError(f"{name}, line 1 is over 8 MB long. Give one edge or one node a line.")
        self.delimiter, self.comment = _dialect(list(islice(_lines(start, errors="ignore"), 10 * HEAD_ROWS)))
        self.name, self.data, self.comments = name, data, list[str]()
        self.line, self.offset, self._row_start = 0, 0, 0

    def _uncommented(self) -> Iterator[str]:
        for line in _lines(self.data, self.offset):
            self.line += 1
            self.offset += len(line) if line.isascii() else len(line.encode())
            if self._row_start or not (self.comment.match(line) or line.isspace()):
                self._row_start = self._row_start or self.line
                yield line
            elif not line.isspace() and self.line < HEAD_ROWS:
                self.comments.append(line.strip())

    def __iter__(self) -> Iterator[tuple[int, list[str]]]:
        try:
            for cells in _reader(self._uncommented(), self.delimiter, strict=True):
                start, self._row_start = self._row_start, 0
                yield start, cells
        except csv.Error as error:
            cause = f"line {self._row_start}: a quotation mark is out of place or a cell is too long ({error})"
            remedy = 'Put such a cell in quotes, and write a quotation mark inside it as "".'
            raise InputError(f"{self.name}, {cause}. {remedy}") from error


def read_delimited(name: str, data: bytes) -> Table:
    """The non-empty rows of UTF-8 text, with cells trimmed."""
    records = _Records(name, data)
    if not (head := list(islice(records, HEAD_ROWS))):
        raise InputError(f"{name} has no rows.")
    width = len(head[-1][1])
    limits.check_table(1, max(len(cells) for _, cells in head), name)
    above = next((place for place, (_, cells) in enumerate(head) if names.is_header(cells)), 0) + 1
    end = len(data) - len(tail := data[-(2**16) :]) + len(tail.rstrip(b"\r\n"))
    limits.check_table(rows := len(head) - above + _count_lines(data, records.offset, end), width, name)

    blocks = [_block(head), *_stretches(records, end, width, rows)]
    lines, widths = (np.concatenate([block[title].to_numpy() for block in blocks]) for title in ("line", "width"))
    limits.check_table(max(len(lines) - HEAD_ROWS, 0), int(widths.max()), name)
    cells = pa.concat_tables(blocks, promote_options="default").columns[2:]
    columns = dict(zip(column_names([""] * len(cells)), map(as_text, cells), strict=True))
    comment = "\n".join(records.comments)
    table = Table(name=name, columns=columns, lines=lines, widths=widths, delimiter=records.delimiter, comment=comment)
    if not len(table := tidied(table, guarded=b"'" in data)):
        raise InputError(f"{name} has no rows.")
    return table


def tidied(table: Table, *, guarded: bool = False) -> Table:
    """Without spaces around cells, empty rows, and the apostrophe that keeps a spreadsheet from running a cell."""
    empty = np.ones(len(table), bool)
    for name, column in table.columns.items():
        checkpoint()
        column = pc.utf8_trim_whitespace(column)
        is_guarded = guarded and pc.any(pc.starts_with(column, "'")).as_py()
        table.columns[name] = pc.replace_substring_regex(column, _FORMULA_GUARD, r"\1") if is_guarded else column
        empty &= is_blank(column) if empty.any() else False
    return table.select(~empty) if empty.any() else table


def _lines(data: bytes, start: int = 0, errors: str = "strict") -> Iterator[str]:
    (stream := io.BytesIO(data)).seek(start)
    return io.TextIOWrapper(stream, encoding="utf-8", errors=errors, newline="")


def _count_lines(data: bytes, start: int, end: int) -> int:
    line_end = b"\n" if b"\n" in data else b"\r"
    return data.count(line_end, start, end) + (start < end and not data.endswith(line_end, start, end))


def _block(records: list[tuple[int, list[str]]]) -> pa.Table:
    """Each row's line and width, and then its cells."""
    lines, rows = zip(*records, strict=True)
    columns = {str(place): pa.array(cells, pa.string()) for place, cells in enumerate(zip_longest(*rows))}
    return pa.table({"line": np.array(lines, np.int32), "width": np.fromiter(map(len, rows), np.int32)} | columns)


def _stretches(records: _Records, end: int, width: int, rows: int) -> Iterator[pa.Table]:
    """The remaining lines a stretch at a time, so that one odd line does not slow down all the others."""
    while records.offset < end:
        checkpoint()
        stop = min(records.data.find(b"\n", records.offset + _STRETCH) + 1 or end, end)
        if block := _regular(records.data[records.offset : stop], records, width):
            records.offset, records.line = stop, records.line + len(block)
            yield block
            continue
        batch = []
        for record in records:
            batch.append(record)
            if records.offset >= stop or len(batch) > _STRETCH:
                break
        if batch:
            limits.check_table(rows, max(len(cells) for _, cells in batch), records.name)
            yield _block(batch)


def _regular(text: bytes, records: _Records, width: int) -> pa.Table | None:
    """These lines through Arrow, if each is one row of this width that the csv module would read alike."""
    delimiter, titles = records.delimiter, [str(number) for number in range(width)]
    is_quoted, in_spaces = b'"' in text, delimiter == SPACES
    if is_quoted and re.search(rb"  |\t|^ |\n | [\r\n]| $" if in_spaces else rb' "', text):
        return None
    if in_spaces and not is_quoted:
        text = text.replace(b"\t", b" ")
        while b"  " in text:
            text = text.replace(b"  ", b" ")
        text = text.replace(b" \r", b"\r").replace(b" \n", b"\n").replace(b"\n ", b"\n").strip(b" ")
    try:
        table = arrow_csv.read_csv(
            pa.py_buffer(text),
            arrow_csv.ReadOptions(column_names=titles, block_size=len(text) + 1),
            arrow_csv.ParseOptions(delimiter=delimiter, ignore_empty_lines=False),
            arrow_csv.ConvertOptions(column_types=dict.fromkeys(titles, pa.string()), check_utf8=False),
        )
    except pa.ArrowInvalid:
        return None
    count = _count_lines(text, 0, len(text))
    if table.num_rows != count or (is_quoted and any("\n" in cells[-1].as_py() for cells in table.columns)):
        return None
    comment = f"^(?:{records.comment.pattern})"
    if (b"#" in text or b"%" in text) and matches(pc.binary_join_element_wise(table[0], delimiter, ""), comment).any():
        return None
    lines = records.line + np.arange(1, count + 1, dtype=np.int32)
    return table.add_column(0, "line", [lines]).add_column(1, "width", [np.full(count, width, np.int32)])


def _reader(lines: Iterable[str], delimiter: str, *, strict: bool = False) -> Iterator[list[str]]:
    if delimiter == SPACES:
        lines = (line.replace("\t", " ").strip() + "\n" for line in lines)
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict)


def _dialect(lines: list[str]) -> tuple[str, re.Pattern[str]]:
    """The delimiter in these first lines, and what starts a comment. Ids may be hashtags, and then only "# " does."""
    rest = [line for line in lines if line.strip() and not _SURE_COMMENT.match(line)]
    first_row = next((place for place, line in enumerate(rest) if line.lstrip()[0] not in "#%"), None)
    tags = first_row is None or any(re.search(r"\S[ \t]*[,;|\t ][#%][^\W\d]", line) for line in rest)
    tags = tags or any(re.match(r"\s*[#%][^\s,;|]+[,;|\t]", line) for line in rest[first_row:])
    comment = _SURE_COMMENT if tags else re.compile(rf" *[#%]|{_SURE_COMMENT.pattern}")
    if hint := re.match(r'"?sep=([,;|\t])"?\s*$', "".join(lines[:1])):
        return hint[1], re.compile(f'"?sep=.|{comment.pattern}')
    return _delimiter([line[:20_000] for line in lines if line.strip() and not comment.match(line)][:100]), comment


def _delimiter(lines: list[str]) -> str:
    """The delimiter under which these lines, which are no comments, look most like a table."""
    rows = {mark: _rows(lines, mark) for mark in (*_MARKS, SPACES)}
    fits = {mark: _fit(rows[mark]) for mark in rows}
    best = max(_MARKS, key=fits.__getitem__)
    words = [cell for row in rows[SPACES][-20:] for cell in row]
    if all(map(_NUMBER.fullmatch, words)) and lines and len(rows[SPACES][-1]) > len(rows[best][-1]):
        return SPACES
    # A space between the two ends, and a tab before the weight.
    one, other = ({cell for row in rows[SPACES] for cell in row[end : end + 1]} for end in (0, 1))
    are_ends = {len(row) for row in rows[SPACES]} == {3} and 2 * len(one & other) > min(len(one), len(other))
    if are_ends and {len(row) for row in rows["\t"]} == {2} and _NUMBER.fullmatch(words[-1]):
        return SPACES
    if fits[SPACES] == 2 and fits[best] <= 1 and any(names.known_words(row) > 1 for row in rows[SPACES][:20]):
        return SPACES
    # Names hold spaces, so spaces must fit better than any mark, and far better where marks are left in the cells.
    marked = sum(any(re.search(r"[;|]|(?<!\d),|,(?!\d)", cell) for cell in row) for row in rows[SPACES])
    best = SPACES if fits[SPACES] * (0.3 if 2 * marked >= len(lines) else 0.99) > fits[best] else best
    # A list of ids or classes has one column, whatever marks some of them hold.
    is_titled = lines and names.key(lines[0]) in ("id", "name", "node", *names.CLASSES) and fits[best] <= 1
    is_titled = is_titled and '"' not in lines[0] and not lines[0].startswith(_MARKS)
    return "\t" if is_titled or (fits[best] < 0.5 and (best != SPACES or lines[0].strip().isalpha())) else best


def _rows(lines: list[str], mark: str) -> list[list[str]]:
    """A quoted cell may run over several lines, but under a wrong mark a stray quote must not swallow the rest."""
    try:
        return list(_reader(lines, mark, strict=True))
    except csv.Error:
        return [next(_reader([line], mark), []) for line in lines]


def _fit(rows: list[list[str]]) -> float:
    """From 0 to 1, how regular the rows are below a possible title; one more if a header stands above them."""
    tops = [[cell.strip() for cell in row] for row in rows[:20]]
    headers = [place for place, top in enumerate(tops) if names.is_header(top) and not re.search(r"[\t,;|]", top[0])]
    headers = [place for place in headers if all(len(row) > 1 for row in rows[place + 1 : place + 2])]
    body = rows[headers[0] if headers else min(3, len(rows) // 3) :]
    widths = Counter(len(row) for row in body if len(row) > 1)
    return bool(headers) + ((widths.total() + max(widths.values())) / (2 * len(body)) if widths else 0.0)
