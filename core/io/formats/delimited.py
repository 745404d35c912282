"""Delimited text as a table of cells, before it is known which row is the header.

The first lines go through Python's csv module, which copes with titles and comments. The rest goes through Arrow
wherever it is regular, and through the csv module too where it is not.
"""

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice, zip_longest
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv as arrow_csv

from ... import limits
from ..._utils import parallel
from ..._utils.arrays import Integers
from ..._utils.stopping import checkpoint
from ...errors import InputError
from ..detect import separators
from ..tables import names
from ..tables.cells import Column, flags, is_blank
from ..tables.table import Table, column_names

HEAD_ROWS = 100
_LONGEST_LINE = 2**23
_STRETCH = 2**18
_FORMULA_GUARD = r"^'('*[=+\-@\t\r])"


class Block(NamedTuple):
    columns: list[Column]
    shift: Integers
    """Each row's line less its place in the block: one number for all of a regular block, which takes no memory."""
    widths: Integers


class Records:
    """Iterates over (line number, cells) from `offset`, and keeps count of the lines and bytes behind it."""

    def __init__(self, name: str, data: bytes, delimiter: str, comment: re.Pattern[str]) -> None:
        self.name, self.data, self.delimiter, self.comment = name, data, delimiter, comment
        self.line, self.offset, self._row_start = 0, 0, 0
        self.comments: list[str] = []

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
            for cells in separators.reader(self._uncommented(), self.delimiter, strict=True):
                start, self._row_start = self._row_start, 0
                yield start, cells
        except csv.Error as error:
            raise InputError(
                f"{self.name}, line {self._row_start}: a quotation mark is out of place or a cell is too long "
                f'({error}). Put such a cell in quotes, and write a quotation mark inside it as "".'
            ) from error


def records_of(name: str, data: bytes) -> Records:
    """The rows of UTF-8 text one by one, under the separator and the comment sign that suit it."""
    start = data[:_LONGEST_LINE]
    if len(start) == _LONGEST_LINE and b"\n" not in start and b"\r" not in start:
        raise InputError(f"{name}, line 1 is over 8 MB long. Give one edge or one node a line.")
    sample = list(islice(_lines(start, errors="ignore"), 10 * HEAD_ROWS))
    comment = separators.comment_pattern(sample)
    if hint := re.match(r'"?sep=([,;|\t])"?\s*$', "".join(sample[:1])):
        delimiter, comment = hint[1], re.compile(f'"?sep=.|{comment.pattern}')
    else:
        delimiter = separators.find_delimiter([line for line in sample if not comment.match(line)][:HEAD_ROWS])
    return Records(name, data, delimiter, comment)


def read_delimited(name: str, data: bytes) -> Table:
    """The non-empty rows of UTF-8 text, with cells trimmed."""
    records = records_of(name, data)
    head = list(islice(records, HEAD_ROWS))
    if not head:
        raise InputError(f"{name} has no rows.")
    width = len(head[-1][1])
    limits.check_table(1, max(len(cells) for _, cells in head), name)
    lines_left = _count_lines(data, records.offset, _end(data))
    above = next((place for place, (_, cells) in enumerate(head) if names.is_header(cells)), 0) + 1
    limits.check_table(len(head) - above + lines_left, width, name)

    parts = [_block(head)]
    if lines_left and (rest := _regular(data, records.offset, _end(data), lines_left, records, width)):
        parts.append(rest)
    elif lines_left:
        parts += _stretches(records, width, len(head) + lines_left - above)
    table = _table(name, parts, records.delimiter, "\n".join(records.comments))
    return tidied(table, trim=_may_need_trimming(data, records.delimiter), guarded=b"'" in data)


def tidied(table: Table, *, trim: bool = True, guarded: bool = False) -> Table:
    """Without spaces around cells, empty rows, and the apostrophe that keeps a spreadsheet from running a cell."""
    empty = np.ones(len(table), bool)
    for name, column in table.columns.items():
        if trim:
            column = pc.utf8_trim_whitespace(column)
        if guarded and pc.any(pc.starts_with(column, "'")).as_py():
            column = pc.replace_substring_regex(column, _FORMULA_GUARD, r"\1")
        table.columns[name] = column
        if empty.any():
            empty &= is_blank(column)
    return table.select(~empty) if empty.any() else table


def _lines(data: bytes, start: int = 0, errors: str = "strict") -> Iterator[str]:
    (stream := io.BytesIO(data)).seek(start)
    return io.TextIOWrapper(stream, encoding="utf-8", errors=errors, newline="")


def _count_lines(data: bytes, start: int, end: int) -> int:
    rest, line_end = np.frombuffer(data, np.uint8)[start:end], ord("\n" if b"\n" in data else "\r")
    parts = parallel.slices(len(rest), 2**20)
    ends = sum(parallel.run(lambda part: int(np.count_nonzero(rest[part] == line_end)), parts))
    return ends + bool(len(rest) and rest[-1] != line_end)


def _end(data: bytes) -> int:
    tail = data[-(2**16) :]
    return len(data) - len(tail) + len(tail.rstrip(b"\r\n"))


def _may_need_trimming(data: bytes, delimiter: str) -> bool:
    return not data.isascii() or any(mark in data for mark in {b" ", b"\t", b'"'} - {delimiter.encode()})


def _block(records: list[tuple[int, list[str]]]) -> Block:
    lines, rows = zip(*records, strict=True)
    widths = np.fromiter(map(len, rows), np.int32)
    columns = [pa.chunked_array([cells], pa.string()) for cells in zip_longest(*rows, fillvalue="")]
    return Block(columns, np.subtract(lines, range(len(lines)), dtype=np.int32), widths)


def _stretches(records: Records, width: int, rows: int) -> Iterator[Block]:
    """The remaining lines a stretch at a time, so that one odd line does not slow down all the others."""
    data, end = records.data, _end(records.data)
    while records.offset < end:
        checkpoint()
        stop = min(data.find(b"\n", records.offset + _STRETCH) + 1 or end, end)
        text = data[records.offset : stop]
        if records.delimiter == separators.SPACES and b'"' not in text:
            text = _single_spaced(text)
        count = _count_lines(text, 0, len(text))
        if text and (block := _regular(text, 0, len(text), count, records, width)):
            records.offset, records.line = stop, records.line + count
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


def _single_spaced(text: bytes) -> bytes:
    text = text.replace(b"\t", b" ")
    while b"  " in text:
        text = text.replace(b"  ", b" ")
    return text.replace(b" \r", b"\r").replace(b" \n", b"\n").replace(b"\n ", b"\n").strip(b" ")


def _regular(data: bytes, start: int, end: int, count: int, records: Records, width: int) -> Block | None:
    """These `count` lines through Arrow, if each is one row of this width that the csv module would read alike."""
    delimiter, comment, mark = records.delimiter, records.comment, records.delimiter.encode()
    quotes = data.find(b'"', start) >= 0
    padded_quote = b'  "' if mark == b" " else b' "'
    if (quotes and data.find(padded_quote, start) >= 0) or (mark == b" " and data.find(b"\t", start) >= 0):
        return None
    titles = [str(number) for number in range(width)]
    try:
        table = arrow_csv.read_csv(
            pa.py_buffer(data)[start:end],
            arrow_csv.ReadOptions(column_names=titles, block_size=2**22),
            arrow_csv.ParseOptions(delimiter=delimiter, ignore_empty_lines=False),
            arrow_csv.ConvertOptions(column_types=dict.fromkeys(titles, pa.string()), check_utf8=False),
        )
    except pa.ArrowInvalid:
        return None
    if table.num_rows != count or (quotes and any("\n" in cells[-1].as_py() for cells in table.columns)):
        return None
    if mark == b" " and any((is_blank(cells) & ~is_blank(table[-1])).any() for cells in table.columns[:-1]):
        return None
    if any(data.find(sign, start) >= 0 for sign in (b"#", b"%")):
        first = pc.binary_join_element_wise(table[0], delimiter, "")
        if flags(pc.match_substring_regex(first, f"^(?:{comment.pattern})")).any():
            return None
    return Block(table.columns, np.broadcast_to(np.int32(records.line + 1), count), np.broadcast_to(width, count))


def _table(name: str, parts: list[Block], delimiter: str, comment: str) -> Table:
    width = max(len(part.columns) for part in parts)
    rows = sum(len(part.widths) for part in parts)
    limits.check_table(max(rows - HEAD_ROWS, 0), width, name)
    lines, widths, start = np.arange(rows, dtype=np.int32), np.empty(rows, np.int16), 0
    chunks: list[list[pa.Array]] = [[] for _ in range(width)]
    for part in parts:
        for place, column in enumerate(chunks):
            column += part.columns[place].chunks if place < len(part.columns) else [pa.repeat("", len(part.widths))]
        own = slice(start, start + len(part.widths))
        lines[own] += part.shift
        lines[own] -= start
        widths[own], start = part.widths, own.stop
    return Table(
        name=name,
        columns=dict(zip(column_names([""] * width), map(pa.chunked_array, chunks), strict=True)),
        lines=lines,
        widths=widths,
        delimiter=delimiter,
        comment=comment,
    )
