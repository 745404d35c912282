"""Where a server keeps projects: in a folder, or in memory for a while.

Both hold `<owner>/<id>/project.json`, the files that it names, and an empty file `shared` while its link is open.
Files are written before the description that names them and removed after it, so a crash leaves the old project or
the new one.
"""

import os
import re
import secrets
import shutil
import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Container, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import replace
from itertools import chain, count
from pathlib import Path

import platformdirs
from filelock import FileLock

from .._utils import files
from ..errors import InputError
from .project import LONGEST_NAME, MANIFEST, Project, StoredFile

MOST_PROJECTS = 200
"""Of one owner."""

_SHARED = "shared"
_ID = re.compile("[0-9a-f]{32}")


class ProjectNotFound(InputError):
    """The same whether it never was, is gone or is someone else's, so that an address gives nothing away."""


def default_folder() -> Path:
    """`ASSORTLAB_PROJECTS`, or else a folder among the user's application data."""
    given = os.environ.get("ASSORTLAB_PROJECTS")
    return Path(given).expanduser() if given else platformdirs.user_data_path("assortlab") / "projects"


class Store(ABC):
    """`quota` bounds the bytes of one owner's projects, and `capacity` those of everyone's."""

    def __init__(self, *, quota: int, capacity: int) -> None:
        self.quota, self.capacity = quota, capacity

    def create(self, owner: str, project: Project, contents: Mapping[StoredFile, bytes]) -> Project:
        """Keep a new project, under a name that its owner has not used."""
        with self._writing(owner):
            if len(self._ids(owner)) >= MOST_PROJECTS:
                raise InputError(f"You have {MOST_PROJECTS} projects, which is the limit. Delete one first.")
            name = self._free_name(owner, project.name)
            project = replace(project, name=name, id=secrets.token_hex(16), owner=owner, shared=False)
            self._check_room(project, len(project.to_json()), contents)
            try:
                self._save(project, contents)
            except Exception:
                with suppress(OSError):
                    self._remove(f"{owner}/{project.id}")
                raise
        return project

    def open(self, visitor: str, project_id: str) -> Project:
        """One of the visitor's own projects, or one whose link is shared."""
        owner = self._owner(visitor, project_id) if _ID.fullmatch(project_id) else None
        shared = owner is not None and self._read(f"{owner}/{project_id}/{_SHARED}") is not None
        if owner is None or not (shared or owner == visitor):
            raise ProjectNotFound("This project was deleted, or is someone else's and is not shared.")
        project = Project.from_json(self._read(f"{owner}/{project_id}/{MANIFEST}"))
        return replace(project, id=project_id, owner=owner, shared=shared)

    def names(self, owner: str) -> dict[str, str]:
        """The owner's projects by id, sorted by name. A damaged one is listed too, so that it can be deleted."""
        names = {}
        for project_id in self._ids(owner):
            try:
                names[project_id] = Project.from_json(self._read(f"{owner}/{project_id}/{MANIFEST}")).name
            except InputError:
                names[project_id] = f"Unreadable project {project_id[:6]}"
        return dict(sorted(names.items(), key=lambda item: item[1].casefold()))

    def contents(self, project: Project) -> dict[StoredFile, bytes]:
        return {file: file.checked(self._read(f"{project.owner}/{project.id}/{file.path}")) for file in project.files}

    def size(self, owner: str, project_id: str) -> int:
        return sum(self._sizes(f"{owner}/{project_id}").values())

    def update(
        self,
        owner: str,
        project_id: str,
        change: Callable[[Project], Project],
        contents: Mapping[StoredFile, bytes] | None = None,
    ) -> Project:
        """Apply `change` to the project as it is now, and not as the caller last saw it, so two tabs lose nothing."""
        with self._writing(owner):
            before = self._own(owner, project_id)
            project = change(before)
            if project.name != before.name:
                project = replace(project, name=self._free_name(owner, project.name, but=project_id))
            growth = len(project.to_json()) - len(before.to_json())
            self._check_room(project, growth, contents or {}, before)
            try:
                self._save(project, contents or {})
                before = project
            finally:
                with suppress(OSError):
                    self._remove_unused(before)
        return project

    def share(self, owner: str, project_id: str, shared: bool) -> None:
        """Taking a link back only removes a file, so it works on a full disk too."""
        with self._writing(owner):
            self._own(owner, project_id)
            if shared:
                self._write(f"{owner}/{project_id}/{_SHARED}", b"")
            else:
                self._remove(f"{owner}/{project_id}/{_SHARED}")

    def delete(self, owner: str, project_id: str) -> None:
        with self._writing(owner):
            if project_id in self._ids(owner):
                self._remove(f"{owner}/{project_id}/{MANIFEST}")
                self._remove(f"{owner}/{project_id}")

    def _own(self, owner: str, project_id: str) -> Project:
        if (project := self.open(owner, project_id)).owner != owner:
            raise InputError("Only its owner can change this project. Make a copy of your own on the Data page.")
        return project

    def _free_name(self, owner: str, wanted: str, but: str = "") -> str:
        wanted = " ".join(wanted.split())[:LONGEST_NAME] or "graph"
        taken = {name for project_id, name in self.names(owner).items() if project_id != but}
        numbered = (f"{wanted} {number}" for number in count(2))
        return next(name for name in chain([wanted], numbered) if name not in taken)

    def _check_room(
        self, project: Project, growth: int, contents: Mapping[StoredFile, bytes], before: Project | None = None
    ) -> None:
        growth += sum({file.path: len(data) for file, data in contents.items()}.values())
        if before:
            growth -= sum(file.size for file in before.files if file not in project.files or file in contents)
        if growth <= 0:
            return
        if (held := sum(self._sizes(project.owner).values()) + growth) > self.quota:
            raise InputError(
                f"Nothing was saved: your projects would take {held / 1e6:,.1f} MB, and this server allows each "
                f"visitor {self.quota / 1e6:,.0f} MB. Delete one on the Data page, or use the command line."
            )
        if (contents or not before) and sum(self._sizes("").values()) + growth > self.capacity:
            raise InputError("Nothing was saved: this server has no room for more projects. Tell its host.")

    def _save(self, project: Project, contents: Mapping[StoredFile, bytes]) -> None:
        for file, data in contents.items():
            self._write(f"{project.owner}/{project.id}/{file.path}", data)
        self._write(f"{project.owner}/{project.id}/{MANIFEST}", project.to_json())

    def _remove_unused(self, project: Project) -> None:
        """Replaced files, and whatever an interrupted change left."""
        place = f"{project.owner}/{project.id}"
        used = {f"{place}/{path}" for path in (MANIFEST, _SHARED, *(file.path for file in project.files))}
        for path in set(self._sizes(place)) - used:
            self._remove(path)

    @abstractmethod
    def _writing(self, owner: str) -> AbstractContextManager[object]:
        """Held during any change to the owner's projects."""

    @abstractmethod
    def _ids(self, owner: str) -> list[str]: ...

    @abstractmethod
    def _owner(self, visitor: str, project_id: str) -> str | None: ...

    @abstractmethod
    def _read(self, path: str) -> bytes | None: ...

    @abstractmethod
    def _write(self, path: str, data: bytes) -> None: ...

    @abstractmethod
    def _remove(self, path: str) -> None:
        """A file, or a folder with all in it."""

    @abstractmethod
    def _sizes(self, folder: str) -> dict[str, int]:
        """The bytes of every file under the folder, by path."""


class FolderStore(Store):
    """Several servers may use one folder at once."""

    def __init__(self, folder: Path, *, quota: int, capacity: int) -> None:
        super().__init__(quota=quota, capacity=capacity)
        self.folder = folder

    def owners(self) -> list[str]:
        return sorted({path.parents[1].name for path in self.folder.glob(f"*/*/{MANIFEST}")})

    @contextmanager
    def _writing(self, owner: str) -> Iterator[None]:
        try:
            (self.folder / owner).mkdir(mode=0o700, parents=True, exist_ok=True)
            with FileLock(self.folder / owner / "lock"):
                # Without a description, it is what a crash left of a project that was being made or deleted.
                for path in (self.folder / owner).iterdir():
                    if _ID.fullmatch(path.name) and not (path / MANIFEST).exists():
                        shutil.rmtree(path, ignore_errors=True)
                yield
        except OSError as error:
            cause = (error.strerror or str(error)).lower()
            raise InputError(
                f"Nothing was saved: the server cannot write to its folder of projects ({cause}). "
                "What was saved before is unharmed."
            ) from error

    def _ids(self, owner: str) -> list[str]:
        return [path.parent.name for path in (self.folder / owner).glob(f"*/{MANIFEST}")]

    def _owner(self, visitor: str, project_id: str) -> str | None:
        if os.path.exists(self.folder / visitor / project_id / MANIFEST):  # noqa: PTH110
            return visitor
        return next((path.parents[1].name for path in self.folder.glob(f"*/{project_id}/{MANIFEST}")), None)

    def _read(self, path: str) -> bytes | None:
        with suppress(OSError):
            return (self.folder / path).read_bytes()
        return None

    def _write(self, path: str, data: bytes) -> None:
        (self.folder / path).parent.mkdir(parents=True, exist_ok=True)
        try:
            files.write(self.folder / path, data)
        except InputError as error:
            # Its message names the server's own paths.
            raise OSError(str(error).rpartition(": ")[2].rstrip(".")) from error

    def _remove(self, path: str) -> None:
        if (self.folder / path).is_dir():
            shutil.rmtree(self.folder / path)
        else:
            (self.folder / path).unlink(missing_ok=True)

    def _sizes(self, folder: str) -> dict[str, int]:
        sizes = {}
        for parent, _, names in os.walk(self.folder / folder):
            for path in (Path(parent, name) for name in names):
                with suppress(FileNotFoundError):
                    sizes[path.relative_to(self.folder).as_posix()] = path.stat().st_size
        return sizes


class MemoryStore(Store):
    """Never touches the disk."""

    def __init__(self, *, quota: int, capacity: int) -> None:
        super().__init__(quota=quota, capacity=capacity)
        self._files: dict[str, bytes] = {}
        self._last_used: dict[tuple[str, str], float] = {}
        self._lock = threading.RLock()

    def open(self, visitor: str, project_id: str) -> Project:
        with self._lock:
            project = super().open(visitor, project_id)
            self._last_used[project.owner, project_id] = time.monotonic()
        return project

    def expire(self, seconds: float, *, in_use: Container[str]) -> list[str]:
        """Delete the projects that have been neither opened nor in use for this long, and return their ids."""
        with self._lock:
            now = time.monotonic()
            old = [place for place, used in self._last_used.items() if place[1] not in in_use and now - used >= seconds]
            self._last_used |= {place: now for place in self._last_used if place[1] in in_use}
            for owner, project_id in old:
                self.delete(owner, project_id)
        return [project_id for _, project_id in old]

    def _writing(self, owner: str) -> AbstractContextManager[object]:
        return self._lock

    def _ids(self, owner: str) -> list[str]:
        return [project_id for whose, project_id in list(self._last_used) if whose == owner]

    def _owner(self, visitor: str, project_id: str) -> str | None:
        return next((owner for owner, each in self._last_used if each == project_id), None)

    def _read(self, path: str) -> bytes | None:
        return self._files.get(path)

    def _write(self, path: str, data: bytes) -> None:
        self._files[path] = data
        if path.endswith(MANIFEST):
            owner, project_id, _ = path.split("/")
            self._last_used[owner, project_id] = time.monotonic()

    def _remove(self, path: str) -> None:
        for each in [path, *self._sizes(path)]:
            self._files.pop(each, None)
        owner, _, project_id = path.partition("/")
        self._last_used.pop((owner, project_id), None)

    def _sizes(self, folder: str) -> dict[str, int]:
        return {path: len(data) for path, data in self._files.items() if not folder or path.startswith(f"{folder}/")}
