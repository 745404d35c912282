"""Delimited text as a table of cells, before it is known which row is the header.

The first lines go through Python's csv module, which copes with titles and comments. The rest goes through Arrow
wherever it is regular, and through the csv module too where it is not.
"""

import csv
import io
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice, pairwise, zip_longest
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv as arrow_csv

from ... import limits
from ..._utils import parallel
from ..._utils.arrays import Integers
from ..._utils.stopping import checkpoint
from ...errors import InputError
from ..detect.delimiters import ANY_COMMENT, DELIMITER, IDS_MAY_BE_TAGS, MARKS, SURE_COMMENT, Lines, Text, split_cells
from ..tables import names
from ..tables.cells import as_text, is_blank, matches
from ..tables.left_out import LeftOut
from ..tables.table import SPACES, Table, column_names

HEAD_ROWS = 100
_LONGEST_LINE = 2**23
_STRETCH = 2**21
_FORMULA_GUARD = r"^'('*[=+\-@\t\r])"


class _Records:
    """Iterates over (line number, cells) from `offset`, and keeps count of the lines and bytes behind it."""

    def __init__(self, name: str, data: bytes) -> None:
        if re.match(rb"[^\r\n]{%d}" % _LONGEST_LINE, data):
            raise InputError(f"{name}, line 1 is over 8 MB long. Give one edge or one node a line.")
        self.delimiter, self.evidence, self.comment = _dialect(data)
        self.name, self.data, self.comments = name, data, list[str]()
        self.comment_lines: list[int] = []
        self.line, self.offset, self._row_start = 0, 0, 0

    def _uncommented(self) -> Iterator[str]:
        for line in _lines(self.data, self.offset):
            self.line += 1
            self.offset += len(line) if line.isascii() else len(line.encode())
            if self._row_start or not (self.comment.match(line) or line.isspace()):
                self._row_start = self._row_start or self.line
                yield line
            elif not line.isspace():
                self.comment_lines.append(self.line)
                if self.line < HEAD_ROWS:
                    self.comments.append(line.strip())

    def __iter__(self) -> Iterator[tuple[int, list[str]]]:
        try:
            for cells in split_cells(self._uncommented(), self.delimiter, strict=True):
                start, self._row_start = self._row_start, 0
                yield start, cells
        except csv.Error as error:
            cause = f"line {self._row_start}: a quotation mark is out of place or a cell is too long ({error})"
            remedy = 'Put such a cell in quotes, and write a quotation mark inside it as "".'
            raise InputError(f"{self.name}, {cause}. {remedy}") from error

    def until(self, stop: int) -> list[tuple[int, list[str]]]:
        """The next records, up to the one that reaches this offset, or as many as fit in memory at once."""
        batch = []
        for record in self:
            batch.append(record)
            if self.offset >= stop or len(batch) > _STRETCH:
                break
        return batch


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
    if not len(table := without_empty_rows(table)):
        raise InputError(f"{name} has no rows.")
    if len(columns) > 1:
        table = table.guessing("", f"the cells are between {MARKS.get(records.delimiter, 'spaces')}", records.evidence)
    return replace(table, left_out=tuple(_comments(table, np.array(records.comment_lines))))


def _comments(table: Table, lines: Integers) -> Iterator[LeftOut]:
    """The comments, as left out. Those among the rows get a note, since they may have been meant as rows."""
    if len(above := lines[lines < table.lines[0]]):
        yield LeftOut.of_rows(table.name, "line", above, "comments", is_routine=True)
    if len(among := lines[lines > table.lines[0]]):
        yield LeftOut.of_rows(table.name, "line", among, "comments, which start with # or %")


def without_empty_rows(table: Table) -> Table:
    empty = np.ones(len(table), bool)
    for column in table.columns.values():
        checkpoint()
        if not (empty := empty & is_blank(column)).any():
            return table
    return table.without(empty, None)


def _tidied(cells: Any) -> Any:
    """Without spaces around cells, and the apostrophe that keeps a spreadsheet from running one."""
    cells = pc.utf8_trim_whitespace(cells)
    if pc.any(pc.starts_with(cells, "'")).as_py():
        cells = pc.replace_substring_regex(cells, _FORMULA_GUARD, r"\1")
    return cells


def _lines(data: bytes, start: int = 0, errors: str = "strict") -> Iterator[str]:
    (stream := io.BytesIO(data)).seek(start)
    return io.TextIOWrapper(stream, encoding="utf-8", errors=errors, newline="")


def _count_lines(data: bytes, start: int, end: int) -> int:
    line_end = b"\n" if b"\n" in data else b"\r"
    is_unfinished = start < end and not data.endswith(line_end, start, end)
    # Several times as fast as bytes.count.
    stretches = (np.frombuffer(data, np.uint8)[at : min(at + _STRETCH, end)] for at in range(start, end, _STRETCH))
    return sum(int(np.count_nonzero(stretch == line_end[0])) for stretch in stretches) + int(is_unfinished)


def _block(records: list[tuple[int, list[str]]]) -> pa.Table:
    """A table whose columns are each row's line, its width, and then its cells."""
    lines, rows = zip(*records, strict=True)
    columns = {str(place): _tidied(pa.array(cells, pa.string())) for place, cells in enumerate(zip_longest(*rows))}
    return pa.table({"line": np.array(lines, np.int32), "width": np.fromiter(map(len, rows), np.int32)} | columns)


def _stretches(records: _Records, end: int, width: int, rows: int) -> Iterator[pa.Table]:
    """The remaining lines a stretch at a time, so that one odd line does not slow down all the others."""
    cuts = [records.offset]
    while cuts[-1] < end:
        cuts.append(min(records.data.find(b"\n", cuts[-1] + _STRETCH) + 1 or end, end))
    spans = list(pairwise(cuts))
    parsed = parallel.stream(lambda span: _regular(records.data[slice(*span)], records, width), spans)
    for (start, stop), cells in zip(spans, parsed, strict=True):
        # Arrow's reading does not count if the last row ran on past the cut, as a quoted cell can.
        if cells and records.offset == start:
            lines = records.line + np.arange(1, len(cells) + 1, dtype=np.int32)
            records.offset, records.line = stop, records.line + len(cells)
            yield cells.add_column(0, "line", [lines]).add_column(1, "width", [np.full(len(cells), width, np.int32)])
        while records.offset < stop and (batch := records.until(stop)):
            checkpoint()
            limits.check_table(rows, max(len(cells) for _, cells in batch), records.name)
            yield _block(batch)


def _regular(text: bytes, records: _Records, width: int) -> pa.Table | None:
    """The cells of these lines by Arrow, if each is one row of this width that the csv module would read alike."""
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
            arrow_csv.ReadOptions(column_names=titles, block_size=len(text) + 1, use_threads=False),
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
    untidy = [mark for mark in (b" ", b"\t", b"\v", b"\f", b"'", b'"') if mark != delimiter.encode()]
    if not text.isascii() or any(mark in text for mark in untidy):
        return pa.table(list(map(_tidied, table.columns)), titles)
    return table


def _dialect(data: bytes) -> tuple[str, str, re.Pattern[str]]:
    """The delimiter, the evidence for it, and what starts a comment. Where ids may be hashtags, only "# " does."""
    comment = SURE_COMMENT if IDS_MAY_BE_TAGS.decide(Text(data)).answer else ANY_COMMENT
    lines = list(islice(_lines(data[:_LONGEST_LINE], errors="ignore"), 10 * HEAD_ROWS))
    if hint := re.match(r'"?sep=([,;|\t])"?\s*$', "".join(lines[:1])):
        return hint[1], "its first line says so", re.compile(f'"?sep=.|{comment.pattern}')
    rows = [line[:20_000] for line in lines if line.strip() and not comment.match(line)][:HEAD_ROWS]
    if not rows:
        rest = (line for line in _lines(data, errors="ignore") if line.strip() and not comment.match(line))
        rows = [line[:20_000] for line in islice(rest, HEAD_ROWS)] or [","]
    return *DELIMITER.decide(Lines(rows)), comment
