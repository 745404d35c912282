"""Finished cells on disk.

The file is a header line and then one record a line: a checksum and some JSON. Records are only ever appended, so a
kill, a power cut or a full disk can harm only the last ones, which then fail their checksum and are computed again.
"""

import json
import re
import zlib
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from .._utils.files import write
from ..errors import InputError
from .grid import Cell

FORMAT = 1
_HEADER = b"AssortLab sweep cells, format %d\n" % FORMAT
_CHANGES = {
    "data": "the data of {cell.dataset} has changed",
    "runs": "they have runs = {stored}, not {wanted}",
    "seed": "they have seed = {stored}, not {wanted}",
    "stratified": "they have stratified = {stored}, not {wanted}",
    "engine": "another version of AssortLab made them",
    "score": "the code of the score {cell.score} has changed",
    "classifier": "the code of the classifier {cell.classifier} has changed",
}


class Store(dict[Cell, dict[str, Any]]):
    """Results that are saved as they are set.

    `origins`, from `Grid.origins`, says which cells are wanted and from what. A file that holds any other is refused.
    """

    def __init__(self, path: Path, origins: Mapping[Cell, Mapping[str, Any]]) -> None:
        super().__init__()
        self.path, self._origins = path, origins
        self.tables: set[str] = set()
        """The digests of the tables that were written from these cells."""
        for record in self._records():
            if "table" in record:
                self.tables.add(record["table"])
                continue
            cell = Cell(*record["cell"])
            if reason := self._objection(cell, record["origin"]):
                raise InputError(
                    f"{path} holds results that do not belong to this study: {reason}. "
                    "Choose another output, or delete that file and its table to start again."
                )
            super().__setitem__(cell, record["result"])

    def __setitem__(self, cell: Cell, result: dict[str, Any]) -> None:
        self._append({"cell": cell, "origin": self._origins[cell], "result": result})
        super().__setitem__(cell, result)

    def add_table(self, digest: str) -> None:
        if digest not in self.tables:
            self._append({"table": digest})
            self.tables.add(digest)

    def _objection(self, cell: Cell, stored: Mapping[str, Any]) -> str | None:
        if cell not in self._origins:
            for place, (field, value) in enumerate(cell._asdict().items()):
                if all(wanted[place] != value for wanted in self._origins):
                    return f"they include the {field} {value}, which this study has not"
            return "they include cells that this study has not"
        for key, change in _CHANGES.items():
            if stored.get(key) != (wanted := self._origins[cell][key]):
                return change.format(cell=cell, stored=json.dumps(stored.get(key)), wanted=json.dumps(wanted))
        return None

    def _records(self) -> Iterator[dict[str, Any]]:
        try:
            with self.path.open("rb") as stream:
                header = stream.readline(100)
                lines = stream.read().splitlines() if header == _HEADER else []
        except (FileNotFoundError, NotADirectoryError):
            header, lines = b"", []
        except OSError as error:
            raise InputError(f"{self.path} cannot be read: {str(error.strerror).lower()}.") from None
        if not _HEADER.startswith(header):
            if other := re.match(rb"AssortLab sweep cells, format (\d+)", header):
                raise InputError(f"{self.path} has format {int(other[1])}, and this AssortLab reads format {FORMAT}.")
            raise InputError(f"{self.path} is where this sweep would keep its cells, but it is some other file.")
        for line in lines:
            checksum, _, text = line.partition(b" ")
            if text and checksum == _checksum(text):
                yield json.loads(text)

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
