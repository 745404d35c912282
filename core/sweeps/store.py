"""Finished cells on disk.

The file is a header line and then one record a line: a checksum and some JSON. Records are only ever appended, so a
kill, a power cut or a full disk can harm only the last ones, which then fail their checksum and are computed again.

A record is a `cell` with its `origin`, the `plan` of a run that starts, or the digest of a `table` that was written.
A cell has `measured`, its metrics in each split, or from AssortLab 0.1 a `result`, which is its row of the table.
"""

import base64
import json
import re
import zlib
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np

from .._utils.files import write
from ..errors import InputError
from .grid import Cell, Origin, Plan, Result

FORMAT = 1
SIGNATURE = b"AssortLab sweep cells, format "
_HEADER = SIGNATURE + b"%d\n" % FORMAT


def read_records(name: object, content: bytes) -> list[dict[str, Any]]:
    """The undamaged records in a file's content."""
    header, _, body = content.partition(b"\n")
    if not _HEADER.startswith(header := header.rstrip(b"\r")):
        if other := re.match(SIGNATURE + rb"(\d+)", header):
            raise InputError(f"{name} has format {int(other[1])}, and this AssortLab reads format {FORMAT}.")
        raise InputError(f"{name} is where this sweep would keep its cells, but it is some other file.")
    lines = (line.partition(b" ") for line in body.splitlines())
    return [json.loads(text) for checksum, _, text in lines if text and checksum == _checksum(text)]


def results_in(records: list[dict[str, Any]]) -> dict[tuple[Cell, Origin], Result]:
    results = {}
    for record in records:
        if "measured" in record:
            names, packed = record["measured"]
            values = np.frombuffer(base64.b64decode(packed), "<f8").reshape(len(names), record["runs"])
            # AssortLab 0.2 did not measure average precision.
            measured = {"average_precision": np.full(record["runs"], np.nan)} | dict(zip(names, values, strict=True))
            measured |= {name: np.full(record["runs"], value) for name, value in record["constant"].items()}
            results[Cell(*record["cell"]), Origin(**record["origin"])] = Result(measured, record["mixing"])
    return results


def _packed(result: Result) -> dict[str, Any]:
    """A result's values as base64, which keeps every digit in half the room that JSON would take."""
    constant = {name: float(values[0]) for name, values in result.measured.items() if np.ptp(values) == 0}
    names = [name for name in result.measured if name not in constant]
    values = np.array([result.measured[name] for name in names], "<f8")
    measured = (names, base64.b64encode(values.tobytes()).decode())
    return {"runs": result.runs, "measured": measured, "constant": constant, "mixing": result.mixing}


class Store(dict[tuple[Cell, Origin], Result]):
    """Results that are saved in a file as they are set."""

    def __init__(self, path: Path) -> None:
        try:
            content = path.read_bytes()
        except (FileNotFoundError, NotADirectoryError):
            content = b""
        except OSError as error:
            raise InputError(f"{path} cannot be read: {str(error.strerror).lower()}.") from None
        self.path, self.records = path, read_records(path, content)
        """`records` are those that the file had when it was opened."""
        super().__init__(results_in(self.records))

    def __setitem__(self, key: tuple[Cell, Origin], result: Result) -> None:
        self._append({"cell": key[0], "origin": key[1]._asdict(), **_packed(result)})
        super().__setitem__(key, result)

    def add_plan(self, plan: Plan) -> None:
        self._add_if_new("plan", json.loads(json.dumps(asdict(plan))))

    def add_table(self, digest: str) -> None:
        self._add_if_new("table", digest)

    def saved(self, kind: str) -> list[Any]:
        """What the file held of one kind of record, "cell", "plan" or "table", oldest first."""
        return [record[kind] for record in self.records if kind in record]

    def _add_if_new(self, kind: str, value: Any) -> None:
        if self.saved(kind)[-1:] != [value]:
            self._append({kind: value})

    def _append(self, record: dict[str, Any]) -> None:
        text = json.dumps(record, separators=(",", ":")).encode()
        try:
            if not self.path.exists() or self.path.stat().st_size < len(_HEADER):
                write(self.path, _HEADER)
            with self.path.open("ab") as stream:
                # The line break goes first, so that a record never continues a torn one.
                stream.write(b"\n" + _checksum(text) + b" " + text)
        except OSError as error:
            raise InputError(
                f"{self.path} cannot be written: {str(error.strerror).lower()}. "
                f"The {len(self):,} cells saved so far are safe, and the same sweep will go on from them."
            ) from None


def _checksum(text: bytes) -> bytes:
    return b"%08x" % zlib.crc32(text)
