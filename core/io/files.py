"""Files as bytes in memory, with archives unpacked within the limit."""

import bz2
import gzip
import io
import lzma
import os
import re
import tarfile
import zipfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import IO, Any

from charset_normalizer import from_bytes

from .. import limits
from .._utils.files import protect
from .._utils.parallel import abandonable
from ..errors import InputError
from .tables.left_out import WHOLE, LeftOut
from .tables.problems import reading_as

_COMPRESSIONS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".tgz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
_ABOUT = r"\.[^./]|__MACOSX|~\$|readme|licen[cs]e|meta\.(?![ct]sv|txt|xlsx|parquet)"  # KONECT has meta.NAME.
_NOT_DATA = re.compile(rf"(?i)(^|/)({_ABOUT})|\.(md|pdf|html?|docx?|png|jpe?g|bib)$")
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]
_MOST_MEMBERS = 200
_CHUNK = 2**22


@dataclass(frozen=True)
class Upload:
    """A file given as bytes. Nothing that it names is ever looked for on disk."""

    name: str
    data: bytes = field(repr=False)


@dataclass(frozen=True)
class File(Upload):
    path: Path | None = None
    """Where the caller said that it is; None for an upload or a member of an archive."""
    is_member: bool = False

    @property
    def suffix(self) -> str:
        return PurePosixPath(self.name).suffix.lower()

    def utf8(self) -> bytes:
        if self.data.isascii() and b"\0" not in self.data:
            return self.data
        # With no sample to judge, the first encoding that decodes wins; a judged one can misread valid UTF-8.
        match = from_bytes(self.data, steps=1, chunk_size=0, cp_isolation=_ENCODINGS, preemptive_behaviour=False).best()
        if match is None or b"\0" in (text := match.output()):
            raise InputError(
                f"{self.name} is not text in UTF-8, UTF-16 or Windows-1252, or holds NUL. Save it as UTF-8."
            )
        return text

    def text(self) -> str:
        return re.sub(r"\r\n?", "\n", self.utf8().decode())


def base_name(name: str) -> str:
    return re.split(r"[/\\]", name)[-1]


def stem(name: str) -> str:
    """A file's name without its folder, compression and suffix."""
    return PurePosixPath(re.sub(r"\.(gz|bz2|xz)$", "", base_name(name), flags=re.I)).stem


class Opener:
    """Opens the files of one graph, which share the limit on unpacked bytes."""

    def __init__(self) -> None:
        self.spent, self.left_out = 0, list[LeftOut]()

    def open(self, given: str | os.PathLike[str] | Upload) -> list[File]:
        if isinstance(given, Upload):
            limits.check_upload(len(given.data), given.name)
            return list(self._unpack(File(base_name(given.name), given.data), inside_archive=False))
        path = Path(given).expanduser()
        try:
            limits.check_unpacked(self.spent + path.stat().st_size, path.name)
            with path.open("rb") as stream:
                # A pipe has no size to check beforehand.
                data = stream.read() if path.is_file() else stream.read(limits.UNPACKED_BYTES + 1)
        except InputError:
            raise
        except (OSError, ValueError) as error:
            raise InputError(f"Cannot read {given}: {getattr(error, 'strerror', error)}.") from error
        protect(path)
        return list(self._unpack(File(path.name, data, path), inside_archive=False))

    def beside(self, file: File, name: str) -> File | None:
        """The file of this name in the folder of a file that the caller gave by its path."""
        path = file.path and file.path.parent / base_name(name)
        return self.open(path)[0] if path and path.is_file() else None

    def _unpack(self, file: File, *, inside_archive: bool) -> Iterator[File]:
        if opener := _COMPRESSIONS.get(file.suffix):
            name = file.name[: -len(file.suffix)] + (".tar" if file.suffix == ".tgz" else "")
            with reading_as("a compressed file", file.name):
                file = File(name, self._expand(opener(io.BytesIO(file.data)), file.name), file.path, file.is_member)
        if file.suffix not in (".zip", ".tar"):
            self.spent += len(file.data)
            limits.check_unpacked(self.spent, file.name)
            yield file
        elif inside_archive:
            raise InputError(f"{file.name} is an archive inside an archive. Unpack the outer one first.")
        else:
            with reading_as("an archive", file.name):
                for member in self._members(file):
                    yield from self._unpack(member, inside_archive=True)

    def _expand(self, stream: IO[bytes], name: str) -> bytes:
        """A stream states no size that can be trusted, so a long one is measured before it is kept."""
        size = len(start := stream.read(16 * _CHUNK))
        while chunk := abandonable(lambda: stream.read(_CHUNK)):
            size += len(chunk)
            limits.check_unpacked(self.spent + size, name)
        if size == len(start):
            return start
        stream.seek(0)
        return abandonable(lambda: stream.read(size))

    def _members(self, file: File) -> Iterator[File]:
        if file.suffix == ".zip":
            zipped = zipfile.ZipFile(io.BytesIO(file.data))
            sizes = {info.filename: info.file_size for info in zipped.infolist() if not info.is_dir()}
            extract: Callable[[str], Any] = zipped.open
        else:
            tarred = tarfile.TarFile(fileobj=io.BytesIO(file.data))
            sizes, extract = {info.name: info.size for info in tarred if info.isfile()}, tarred.extractfile
        names = sorted(name for name in sizes if not _NOT_DATA.search(name))
        others = sorted(sizes.keys() - set(names))
        self.left_out += [LeftOut(name, WHOLE, "its name says that it is no data", is_routine=True) for name in others]
        limits.check_unpacked(self.spent + sum(sizes[name] for name in names), file.name)
        if not 0 < len(names) <= _MOST_MEMBERS:
            raise InputError(f"{file.name} holds {len(names):,} data files. Pack from 1 to {_MOST_MEMBERS}.")
        distinct = len(set(map(base_name, names))) == len(names)
        for name in names:
            yield File(base_name(name) if distinct else name, extract(name).read(sizes[name]), is_member=len(names) > 1)


def checked_zip(file: File) -> zipfile.ZipFile:
    """A format that is a zip inside, such as xlsx, once its parts are known to be within the limit."""
    archive = zipfile.ZipFile(io.BytesIO(file.data))
    limits.check_unpacked(sum(info.file_size for info in archive.infolist()), file.name)
    return archive
