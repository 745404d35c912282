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
from collections.abc import Callable, Container, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import replace
from functools import partial
from itertools import chain, count
from pathlib import Path

import platformdirs
from cachetools import LRUCache
from filelock import FileLock

from .._utils import files
from ..errors import InputError
from ..io import Source
from .description import LARGEST, MANIFEST, from_json, to_json
from .project import LONGEST_NAME, Contents, Project, StoredFile
from .reading import source_or_none

MOST_PROJECTS = 200
"""Of one owner."""

_PARSED_BYTES = 2**25
_SHARED = "shared"
_HOST = "host"
_ABANDONED = 3600
"""In seconds. On a network disk, a file that another server has written may stay invisible for a minute."""
_ID = re.compile("[0-9a-f]{32}")


class ProjectNotFound(InputError):
    """One error for a project that never existed, was deleted or is someone else's, so that it reveals nothing."""


def default_folder() -> Path:
    """`ASSORTLAB_PROJECTS`, or else a folder among the user's application data."""
    given = os.environ.get("ASSORTLAB_PROJECTS")
    return Path(given).expanduser() if given else platformdirs.user_data_path("assortlab") / "projects"


class Store(ABC):
    """`quota` bounds the bytes of one owner's projects, and `capacity` those of everyone's."""

    def __init__(self, *, quota: int, capacity: int) -> None:
        self.quota, self.capacity = quota, capacity
        self._parsed: LRUCache[str, tuple[bytes, Project | None]] = LRUCache(_PARSED_BYTES, lambda kept: len(kept[0]))
        self._parsed_lock = threading.Lock()

    def create(self, owner: str, project: Project, contents: Contents) -> Project:
        """Keep a new project, under a name that its owner has not used."""
        with self._writing(owner):
            if len(self._ids(owner)) >= MOST_PROJECTS:
                raise InputError(f"You have {MOST_PROJECTS} projects, which is the limit. Delete one first.")
            name = self._free_name(owner, project.name)
            project = replace(project, name=name, id=secrets.token_hex(16), owner=owner, shared=False)
            description = _description(project)
            self._check_room(project, len(description))
            try:
                self._save(project, description, contents)
            except Exception:
                with suppress(OSError):
                    self._remove(f"{owner}/{project.id}")
                raise
        return project

    def open(self, visitor: str, project_id: str) -> Project:
        """One of the visitor's own projects, or one whose link is shared."""
        owner = self._owner(visitor, project_id) if _ID.fullmatch(project_id) else None
        shared = owner is not None and self._is_shared(owner, project_id)
        if owner is None or not (shared or owner == visitor):
            raise ProjectNotFound("This project was deleted, or is someone else's and is not shared.")
        return self._parse(owner, project_id, shared)

    def _parse(self, owner: str, project_id: str, shared: bool) -> Project:
        """A page opens its project several times a click, so a description that has not changed is parsed once."""

        def placed(project: Project) -> Project:
            return replace(project, id=project_id, owner=owner, shared=shared)

        def read(project: Project) -> Source | None:
            return source_or_none(project, lambda: self.contents(placed(project)))

        description = self._read(f"{owner}/{project_id}/{MANIFEST}") or b""
        with self._parsed_lock:
            text, project = self._parsed.get(project_id, (b"", None))
        if project is None or (text, project.owner, project.shared) != (description, owner, shared):
            project = placed(from_json(description, read))
            with self._parsed_lock, suppress(ValueError):  # Too large to keep.
                self._parsed[project_id] = description, project
        return project

    def names(self, owner: str) -> dict[str, str]:
        """The owner's projects by id, sorted by name. A damaged one is listed too, so that it can be deleted."""
        names = {}
        for project_id in self._ids(owner):
            try:
                names[project_id] = self._parse(owner, project_id, self._is_shared(owner, project_id)).name
            except InputError:
                names[project_id] = f"Unreadable project {project_id[:6]}"
        return dict(sorted(names.items(), key=lambda item: item[1].casefold()))

    def owner_of(self, project_id: str) -> str | None:
        return self._owner("", project_id) if _ID.fullmatch(project_id) else None

    def host_secret(self, *, create: bool = False) -> str | None:
        """The secret of the browsers that own every project here. Only the server's own account can read it."""
        if create:
            with self._writing(_HOST):
                if not self._read(f"{_HOST}/secret"):
                    self._write(f"{_HOST}/secret", secrets.token_hex(32).encode())
        return (self._read(f"{_HOST}/secret") or b"").decode("ascii", "ignore") or None

    def contents(self, project: Project, wanted: Iterable[StoredFile] | None = None) -> Contents:
        """Of these files of the project, by default its present ones."""
        place = f"{project.owner}/{project.id}"
        wanted = project.files if wanted is None else wanted
        return {file: file.checked(self._read(f"{place}/{file.path}")) for file in wanted}

    def size(self, owner: str, project_id: str) -> int:
        return sum(self._sizes(f"{owner}/{project_id}").values())

    def update(
        self,
        owner: str,
        project_id: str,
        change: Callable[[Project], Project],
        contents: Contents | None = None,
    ) -> Project:
        """Apply `change` to the project as it is now, and not as the caller last saw it, so two tabs lose nothing."""
        with self._writing(owner):
            before = self._own(owner, project_id)
            project = change(before)
            if project.name != before.name:
                project = replace(project, name=self._free_name(owner, project.name, but=project_id))
            description = _description(project)
            self._check_room(
                project, len(description) - len(self._read(f"{owner}/{project_id}/{MANIFEST}") or b""), before
            )
            try:
                self._save(project, description, contents or {})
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
                with self._parsed_lock:
                    self._parsed.pop(project_id, None)

    def _is_shared(self, owner: str, project_id: str) -> bool:
        return self._read(f"{owner}/{project_id}/{_SHARED}") is not None

    def _own(self, owner: str, project_id: str) -> Project:
        if (project := self.open(owner, project_id)).owner != owner:
            raise InputError("Only its owner can change this project. Make a copy of your own on the Data page.")
        return project

    def _free_name(self, owner: str, wanted: str, but: str = "") -> str:
        wanted = " ".join(wanted.split())[:LONGEST_NAME] or "graph"
        taken = {name for project_id, name in self.names(owner).items() if project_id != but}
        numbered = (f"{wanted} {number}" for number in count(2))
        return next(name for name in chain([wanted], numbered) if name not in taken)

    def _check_room(self, project: Project, description_growth: int, before: Project | None = None) -> None:
        file_growth = _file_bytes(project) - (_file_bytes(before) if before else 0)
        if (growth := description_growth + file_growth) <= 0:
            return
        if (held := sum(self._sizes(project.owner).values()) + growth) > self.quota:
            raise InputError(
                f"Nothing was saved: your projects would take {held / 1e6:,.1f} MB, and this server allows each "
                f"visitor {self.quota / 1e6:,.0f} MB. Delete one or clear its history on the Data page, "
                "or use the command line."
            )
        if (file_growth > 0 or not before) and sum(self._sizes("").values()) + growth > self.capacity:
            raise InputError("Nothing was saved: this server has no room for more projects. Tell its host.")

    def _save(self, project: Project, description: bytes, contents: Contents) -> None:
        for file, data in contents.items():
            self._write(f"{project.owner}/{project.id}/{file.path}", data)
        self._write(f"{project.owner}/{project.id}/{MANIFEST}", description)

    def _remove_unused(self, project: Project) -> None:
        """Files that no Undo brings back, and whatever an interrupted change left."""
        place = f"{project.owner}/{project.id}"
        used = {f"{place}/{path}" for path in (MANIFEST, _SHARED, *(file.path for file in project.all_files))}
        for path in set(self._sizes(place)) - used:
            self._remove(path)

    @abstractmethod
    def owners(self) -> list[str]: ...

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


def _description(project: Project) -> bytes:
    """Checked, so that no change can leave a project that does not open."""
    if len(description := to_json(project)) > LARGEST:
        raise InputError(
            f"Nothing was saved: a project holds {LARGEST // 2**20} MB of labels and their history at most. "
            "Clear its history on the Data page, or put the labels in a table of nodes."
        )
    from_json(description)
    return description


def _file_bytes(project: Project) -> int:
    return sum({file.path: file.size for file in project.all_files}.values())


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
                self._remove_abandoned(owner)
                yield
        except OSError as error:
            cause = (error.strerror or str(error)).lower()
            raise InputError(
                f"Nothing was saved: the server cannot write to its folder of projects ({cause}). "
                "What was saved before is unharmed."
            ) from error

    def _remove_abandoned(self, owner: str) -> None:
        """A folder that has long had no description is what a crash left of a project being made or deleted."""
        for path in (self.folder / owner).iterdir():
            with suppress(OSError):
                is_old = _ID.fullmatch(path.name) and time.time() - path.stat().st_mtime > _ABANDONED
                if is_old and path / MANIFEST not in path.iterdir():
                    shutil.rmtree(path)

    def _ids(self, owner: str) -> list[str]:
        return [path.parent.name for path in (self.folder / owner).glob(f"*/{MANIFEST}")]

    def _owner(self, visitor: str, project_id: str) -> str | None:
        if os.path.exists(self.folder / visitor / project_id / MANIFEST):  # noqa: PTH110
            return visitor
        return next((path.parents[1].name for path in self.folder.glob(f"*/{project_id}/{MANIFEST}")), None)

    def _read(self, path: str) -> bytes | None:
        with suppress(OSError):
            return files.patiently((self.folder / path).read_bytes)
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
            files.patiently(partial((self.folder / path).unlink, missing_ok=True))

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

    def owners(self) -> list[str]:
        return sorted({owner for owner, _ in list(self._last_used)})

    def _writing(self, owner: str) -> AbstractContextManager[object]:
        return self._lock

    def _ids(self, owner: str) -> list[str]:
        return [project_id for whose, project_id in list(self._last_used) if whose == owner]

    def _owner(self, visitor: str, project_id: str) -> str | None:
        return next((owner for owner, each in list(self._last_used) if each == project_id), None)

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
