"""Files that hold tables: delimited text, Excel and Parquet."""

import ast
import io
import re
from dataclasses import replace
from itertools import dropwhile, zip_longest
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ... import limits
from ..._utils.stopping import checkpoint
from ...errors import InputError, quoted
from ..detect.edge_rows import as_adjacency_list
from ..files import File, checked_zip
from ..tables.cells import cell_text
from ..tables.problems import reading_as
from ..tables.table import Table, column_names
from .delimited import read_delimited, tidied

_DICTIONARY = re.compile(r"(.*?)[ \t,;|]+(\{(?:'.*)?\})\s*")
_MOST_SHEET_CELLS = 30_000_000


def read_text(file: File) -> Table:
    data = re.sub(rb"(?m)^\*", b"% ", file.utf8()) if file.suffix == ".clu" else file.utf8()
    last = data[-4096:].rstrip().splitlines()[-1:]
    if last and _DICTIONARY.fullmatch(last[0].decode(errors="ignore")):
        return _with_dictionaries(file.name, data)
    table = read_delimited(file.name, data)
    return as_adjacency_list(table, is_sif=file.suffix == ".sif") if file.suffix in (".sif", ".adjlist") else table


def _with_dictionaries(name: str, data: bytes) -> Table:
    """NetworkX's write_edgelist ends each line with the attributes, as in `a b {'weight': 2}`."""
    limits.check_rows(data.count(b"\n"), name)
    ends, records, parsed = [], {}, dict[str, Any]()
    for number, line in enumerate(map(bytes.decode, data.splitlines()), 1):
        match = None if line.startswith("# ") else _DICTIONARY.fullmatch(line[:10_000])
        ends.append(match[1] if match else line)
        if match:
            if match[2] not in parsed:
                with reading_as("an edge list from NetworkX", f"{name}, line {number}"):
                    parsed[match[2]] = dict(ast.literal_eval(re.sub(r"np\.\w+\(([^()]*)\)", r"\1", match[2])))
            records[number] = parsed[match[2]]
    grid = read_delimited(name, "\n".join(ends).encode())
    if len(grid.columns) != 2:
        row = int(np.argmax(grid.widths != 2))
        cause = f"{grid.where(row)}: {quoted(ends[grid.lines[row] - 1])} is not two ids"
        raise InputError(f"{cause}. If ids hold spaces, write the file with delimiter=','.")
    rows = [records.get(line, {}) for line in grid.lines.tolist()]
    if any("weight" in record for record in rows):
        rows = [{"weight": 1} | record for record in rows]
    others = Table.of_records(name, rows, "line").columns
    return Table(name=name, columns=grid.columns | others, lines=grid.lines).titled(["source", "target", *others])


def read_workbook(file: File) -> list[Table]:
    """A table for each visible sheet that holds anything."""
    from python_calamine import CalamineWorkbook, SheetVisibleEnum

    sheets = {}
    with reading_as("an Excel workbook", file.name):
        _check_sheets(file)
        book = CalamineWorkbook.from_filelike(io.BytesIO(file.data))
        for sheet in book.sheets_metadata:
            checkpoint()
            if sheet.visible == SheetVisibleEnum.Visible:
                cells = book.get_sheet_by_name(sheet.name, load_merged_cells=False)
                sheets[sheet.name] = cells.to_python(skip_empty_area=False)
    tables = []
    for title, rows in sheets.items():
        texts = (list(map(cell_text, cells)) for cells in zip_longest(*rows))
        columns = [pa.chunked_array([cells]) for cells in dropwhile(lambda cells: not any(cells), texts)]
        name = file.name if sum(map(bool, sheets.values())) == 1 else f"{file.name}, sheet {title}"
        named = dict(zip(column_names([""] * len(columns)), columns, strict=True))
        table = tidied(Table(name=name, columns=named, lines=np.arange(1, len(rows) + 1), unit="row"))
        tables += [replace(table, is_part=name != file.name)] if len(table) else []
    if not tables:
        raise InputError(f"{file.name} has no rows.")
    return tables


def _check_sheets(file: File) -> None:
    """A sheet is read as one rectangle, so a single cell far down and to the right would take gigabytes."""
    archive = checked_zip(file)
    for info in archive.infolist():
        rows, columns, chunk = 0, 0, b""
        with archive.open(info) as part:
            while more := part.read(2**22):
                chunk = chunk[-1000:] + more
                cells = re.findall(rb"<(?:\w+:)?c [^>]*?\br=[\"']([A-Za-z]+)(\d+)[^>]*(?<!/)>", chunk)
                rows = max([rows, *(int(row) for _, row in cells)])
                for letters in {letters.upper() for letters, _ in cells}:
                    columns = max(columns, sum((code - 64) * 26**n for n, code in enumerate(reversed(letters))))
        if rows * columns > _MOST_SHEET_CELLS:
            size = f"{rows:,} rows by {columns:,} columns; the limit is {_MOST_SHEET_CELLS:,} cells"
            raise limits.LimitError(f"{file.name} has a sheet of {size}. Delete stray cells, or save it as CSV.")


def read_parquet(file: File) -> Table:
    from pyarrow import parquet

    with reading_as("Parquet", file.name):
        about = parquet.read_metadata(pa.BufferReader(file.data))
        limits.check_table(about.num_rows, about.num_columns, file.name)
        limits.check_unpacked(sum(about.row_group(n).total_byte_size for n in range(about.num_row_groups)), file.name)
        # Repeated text is stored once, so its size is measured before it is spelt out.
        flat = [field.name for field in about.schema.to_arrow_schema() if not pa.types.is_nested(field.type)]
        table = parquet.ParquetFile(pa.BufferReader(file.data), read_dictionary=flat).read(flat)
        texts = [chunk for cells in table.columns for chunk in cells.chunks if pa.types.is_dictionary(chunk.type)]
        spelt = sum(pc.sum(pc.binary_length(text.dictionary).take(text.indices)).as_py() or 0 for text in texts)
        limits.check_unpacked(table.nbytes + spelt, file.name)
        columns = list(zip(table.column_names, table.columns, strict=True))
        # pandas keeps an index that counts in even steps in the metadata alone.
        for index in (about.schema.to_arrow_schema().pandas_metadata or {}).get("index_columns", []):
            if isinstance(index, dict) and (index["name"] or index["start"]):
                steps = index["start"] + index["step"] * np.arange(table.num_rows)
                columns.insert(0, (index["name"] or "", steps))
        return Table.of(file.name, columns, table.num_rows)
