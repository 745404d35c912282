"""Files that hold tables: delimited text and Parquet."""

import ast
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ... import limits
from ...errors import InputError, quoted
from ..files import File
from ..tables.cells import holds_lists
from ..tables.problems import reading_as
from ..tables.reshaping import as_adjacency_list
from ..tables.table import NESTED, Table
from .delimited import read_delimited

_DICTIONARY = re.compile(r"(.*?)[ \t,;|]+(\{(?:'.*)?\})\s*")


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
    others = Table.of_records(name, rows, "line")
    table = replace(grid, columns=grid.columns | others.columns, vectors=others.vectors, widths=None, delimiter=None)
    return replace(table, left_out=grid.left_out + others.left_out).titled(["source", "target", *others.columns])


def read_parquet(file: File) -> Table:
    from pyarrow import parquet

    with reading_as("Parquet", file.name):
        about = parquet.read_metadata(pa.BufferReader(file.data))
        _check_stated_size(about, file.name)
        schema = about.schema.to_arrow_schema()
        nested = [field.name for field in schema if pa.types.is_nested(_type_of_values(field))]
        kept = [field for field in schema if field.name not in nested]
        # Repeated text is stored once, so its size is measured before it is spelt out.
        flat = [field.name for field in kept if not holds_lists(field)]
        table = parquet.ParquetFile(pa.BufferReader(file.data), read_dictionary=flat).read([each.name for each in kept])
        limits.check_unpacked(table.nbytes + _spelt_out_size(table), file.name)
        columns = [*_stepping_index(schema, table.num_rows), *zip(table.column_names, table.columns, strict=True)]
        return Table.of(file.name, columns, table.num_rows).lacking(nested, "column", NESTED)


def _type_of_values(field: pa.Field) -> pa.DataType:
    return field.type.value_type if holds_lists(field) else field.type


def _check_stated_size(about: Any, name: str) -> None:
    limits.check_table(about.num_rows, about.num_columns, name)
    groups = list(map(about.row_group, range(about.num_row_groups)))
    limits.check_unpacked(sum(group.total_byte_size for group in groups), name)
    # The entries of lists may be packed into far less than the four bytes that each then takes.
    limits.check_unpacked(
        4 * sum(group.column(n).num_values for group in groups for n in range(about.num_columns)), name
    )


def _spelt_out_size(table: pa.Table) -> int:
    texts = [chunk for cells in table.columns for chunk in cells.chunks if pa.types.is_dictionary(chunk.type)]
    return sum(pc.sum(pc.binary_length(text.dictionary).take(text.indices)).as_py() or 0 for text in texts)


def _stepping_index(schema: pa.Schema, rows: int) -> Iterator[tuple[str, Any]]:
    """pandas keeps an index that counts in even steps in the metadata alone."""
    for index in (schema.pandas_metadata or {}).get("index_columns", []):
        if isinstance(index, dict) and (index["name"] or index["start"]):
            yield index["name"] or "", index["start"] + index["step"] * np.arange(rows)
