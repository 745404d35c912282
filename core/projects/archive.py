"""A project as one `.assortlab` file: a zip of its description and its original files."""

import io
import os
import zipfile
from collections.abc import Mapping
from pathlib import Path

from .. import limits
from .._utils.files import protect
from ..errors import InputError
from ..io import Upload
from .project import MANIFEST, Project, StoredFile

SUFFIX = ".assortlab"


def is_project(given: object) -> bool:
    """Whether this path or upload is named as a project."""
    name = given.name if isinstance(given, Upload) else given
    return isinstance(name, str | os.PathLike) and str(name).lower().endswith(SUFFIX)


def pack(project: Project, contents: Mapping[StoredFile, bytes]) -> bytes:
    packed = io.BytesIO()
    members = {MANIFEST: project.to_json()} | {file.path: contents[file] for file in project.files}
    with zipfile.ZipFile(packed, "w") as archive:
        for path, data in members.items():
            # Without a date, so that one project always gives the same bytes.
            archive.writestr(zipfile.ZipInfo(path), data, zipfile.ZIP_DEFLATED, compresslevel=1)
    return packed.getvalue()


def unpack(given: str | os.PathLike[str] | Upload) -> tuple[Project, dict[StoredFile, bytes]]:
    """The project and its files' contents, checked against their checksums."""
    name = given.name if isinstance(given, Upload) else Path(given).name
    packed = io.BytesIO(given.data) if isinstance(given, Upload) else Path(given).expanduser()
    try:
        with zipfile.ZipFile(packed) as archive:
            sizes = {member.filename: member.file_size for member in archive.infolist()}
            limits.check_unpacked(sum(sizes.values()), name)

            def read(path: str) -> bytes | None:
                return archive.open(path).read(sizes[path]) if path in sizes else None

            project = Project.from_json(read(MANIFEST))
            limits.check_unpacked(sum(sizes.get(file.path, 0) for file in project.files), name)
            contents = {file: file.checked(read(file.path)) for file in project.files}
    except (InputError, MemoryError):
        raise
    except Exception as error:
        if isinstance(error, OSError) and error.filename:
            raise InputError(f"Cannot read {given}: {error.strerror}.") from error
        raise InputError(f"{name} is no AssortLab project, or is damaged. Download it again.") from error
    if isinstance(packed, Path):
        protect(packed)
    return project, contents
