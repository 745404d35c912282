"""A project as one `.assortlab` file: a zip of its description and its original files."""

import io
import os
import zipfile
from pathlib import Path
from typing import Any

from .. import limits
from .._utils.files import protect
from ..errors import InputError
from ..io import Upload
from .description import LARGEST, MANIFEST, from_json, to_json
from .project import Contents, DamagedProject, Project
from .reading import ProjectSource, source_of, source_or_none

SUFFIX = ".assortlab"

_SMALL = 2**20
_MOST_COMPRESSION = 128
"""A real description never compresses this much, since each label takes a few bytes even then. One that does is
refused, because parsing it takes 30 times its size in memory.
"""


def is_project(given: object) -> bool:
    """Whether this path or upload is named as a project."""
    name = given.name if isinstance(given, Upload) else given
    return isinstance(name, str | os.PathLike) and str(name).lower().endswith(SUFFIX)


def pack(project: Project, contents: Contents) -> bytes:
    """The whole project, with its history. What others may have is in `sharing.py`."""
    packed = io.BytesIO()
    members = {MANIFEST: to_json(project)} | {file.path: contents[file] for file in project.all_files}
    with zipfile.ZipFile(packed, "w") as archive:
        for path, data in members.items():
            # Without a date, so that one project always gives the same bytes.
            archive.writestr(zipfile.ZipInfo(path), data, zipfile.ZIP_DEFLATED, compresslevel=1)
    return packed.getvalue()


def unpack(given: str | os.PathLike[str] | Upload) -> tuple[Project, Contents]:
    """The project and its files' contents, checked against their checksums."""
    name = given.name if isinstance(given, Upload) else Path(given).name
    packed = io.BytesIO(given.data) if isinstance(given, Upload) else Path(given).expanduser()
    try:
        with zipfile.ZipFile(packed) as archive:
            found = _read(archive, name)
    except (InputError, MemoryError):
        raise
    except Exception as error:
        if isinstance(error, OSError) and error.filename:
            raise InputError(f"Cannot read {given}: {error.strerror}.") from error
        raise InputError(f"{name} is no AssortLab project, or is damaged. Download it again.") from error
    if isinstance(packed, Path):
        protect(packed)
    return found


def _read(archive: zipfile.ZipFile, name: str) -> tuple[Project, Contents]:
    sizes = {member.filename: member.file_size for member in archive.infolist()}
    limits.check_unpacked(sum(sizes.values()), name)

    def read(path: str) -> bytes | None:
        return archive.open(path).read(sizes[path]) if path in sizes else None

    def contents(project: Project) -> Contents:
        limits.check_unpacked(sum(sizes.get(file.path, 0) for file in project.all_files), name)
        return {file: file.checked(read(file.path)) for file in project.all_files}

    if sizes[MANIFEST] > min(LARGEST, _SMALL + _MOST_COMPRESSION * archive.getinfo(MANIFEST).compress_size):
        raise DamagedProject(f"its {MANIFEST} is larger than any project's")
    project = from_json(read(MANIFEST), lambda project: source_or_none(project, lambda: contents(project)))
    return project, contents(project)


def source(given: str | os.PathLike[str] | Upload, **options: Any) -> ProjectSource:
    """Read a `.assortlab` file. The options are those of `load`, and override the stored ones."""
    return source_of(*unpack(given), **options)
