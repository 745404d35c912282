"""The graphs beyond the catalogue: a visitor's projects, and those in the host's folder."""

import os
import re
import sys
from collections import defaultdict
from collections.abc import Callable, Container, Hashable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

import assortlab as al
from assortlab.projects import Contents, Project

from . import cache, host, jobs, visitor

PROJECT = "project:"
SHARED = "shared:"

_NOT_DATA = re.compile(r"^(\.|~\$|readme|licen[cs]e)|\.(lock|part|toml|py|md|pdf|png|svg|html|tex|log)$", re.I)
_ENDING = re.compile(r"((^|[-_. ])(edges?|edge_?list|links|nodes?|labels|classes))?(\.\w+)?(\.(gz|bz2|xz))?$", re.I)
_PACKED = (".gz", ".tgz", ".bz2", ".xz", ".zip", ".xlsx", ".parquet", ".npz", ".mat")
_PACKING = 5
"""How many times as large such a file usually is when unpacked."""
_MEMORY_PER_BYTE = 7
_SHORTEST_STAY = 3
"""Seconds. A project in memory must last from one run of its page to the next."""

_in_memory = al.projects.MemoryStore(quota=sys.maxsize, capacity=sys.maxsize)


def _store() -> al.projects.Store:
    is_on_disk = on_disk()
    store = _in_folder(al.projects.default_folder()) if is_on_disk else _in_memory
    store.quota, store.capacity = host.visitor_bytes(), host.project_bytes(on_disk=is_on_disk)
    return store


@lru_cache(maxsize=1)
def _in_folder(folder: Path) -> al.projects.Store:
    return al.projects.FolderStore(folder, quota=sys.maxsize, capacity=sys.maxsize)


def on_disk() -> bool:
    """The projects of the anonymous public are stored only if the host asks."""
    return host.stores_projects(by_default=(visitor.this().signed_in or not host.is_public()) and _has_folder())


def _has_folder() -> bool:
    """False where the usual folder cannot be made, as in a read-only home. One that the host names must work."""
    folder = al.projects.default_folder()
    nearest = next(place for place in (folder, *folder.parents) if os.path.exists(place))  # noqa: PTH110
    return nearest == folder or bool(os.environ.get("ASSORTLAB_PROJECTS")) or os.access(nearest, os.W_OK)


def where_kept() -> str:
    """For the page to say before anything is uploaded."""
    whose = "your account" if visitor.this().signed_in else "this browser"
    if on_disk():
        cookie = "" if visitor.this().signed_in else " Download them before you clear its cookies."
        return (
            "Projects are saved on the machine that runs AssortLab. "
            f"Unless you share one, only {whose} can open them.{cookie}"
        )
    return (
        f"This server writes no project to disk. It keeps one in memory, for {whose} alone, until "
        f"{host.memory_minutes()} minutes after it was last open or until the server stops. Download it to keep it."
    )


def graphs() -> dict[str, str]:
    """The names of this visitor's projects, by key."""
    return {PROJECT + project_id: name for project_id, name in _store().names(visitor.this().owner).items()}


def key_of(project: Project) -> str:
    """What settings and links hold. It never changes."""
    return PROJECT + project.id


def open_project(key: str) -> Project:
    """The visitor's own project, or one that is shared."""
    asker = visitor.this()
    try:
        project = _store().open(asker.owner, key.removeprefix(PROJECT))
    except al.projects.ProjectNotFound as error:
        other = "account" if asker.signed_in else "browser"
        expired = "" if on_disk() else f" This server also forgets a project after {host.memory_minutes()} minutes."
        raise al.InputError(
            f"This link is to a project that was deleted, or that belongs to another {other} and is not shared."
            f"{expired} Ask its owner to share it, or pick another graph."
        ) from error
    asker.projects |= {project.id}
    return project


def is_own(project: Project) -> bool:
    return project.owner == visitor.this().owner


def create(project: Project, contents: Contents) -> Project:
    return _store().create(visitor.this().owner, project, contents)


def update(project: Project, change: Callable[[Project], Project], contents: Contents | None = None) -> Project:
    """`change` is given the project as it is now, which another tab may have changed."""
    return _store().update(visitor.this().owner, project.id, change, contents)


def copy(project: Project) -> Project:
    """A project of the visitor's own, from any that they can still open."""
    project = open_project(key_of(project))
    return create(project, _store().contents(project, project.all_files))


def file_name(project: Project) -> str:
    return (re.sub(r"[^\w.-]+", "-", project.name).strip(".-") or "project") + al.projects.SUFFIX


def download(project: Project) -> Callable[[], bytes]:
    """For a button that is clicked later, when the project may have more labels or be shared no longer."""
    store, asker = _store(), visitor.this().owner

    def pack() -> bytes:
        now = store.open(asker, project.id)
        return al.projects.pack(now, store.contents(now, now.all_files))

    return pack


def share(project: Project, shared: bool) -> None:
    _store().share(visitor.this().owner, project.id, shared)


def delete(key: str) -> None:
    if key in graphs():
        _store().delete(visitor.this().owner, key.removeprefix(PROJECT))
        cache.forget(key.removeprefix(PROJECT), visitor.this())


def expire(in_use: Container[str]) -> bool:
    """Forget the projects in memory whose time is up. Returns whether there were any."""
    expired = _in_memory.expire(max(60 * host.memory_minutes(), _SHORTEST_STAY), in_use=in_use)
    for project_id in expired:
        cache.forget(project_id)
    return bool(expired)


@dataclass(frozen=True)
class Files:
    """A project's files, which are read and parsed only when the cache has no answer."""

    project: Project
    store: al.projects.Store

    @property
    def key(self) -> Hashable:
        """Changes with any file."""
        return self.project.files

    @property
    def edges(self) -> tuple[str, ...]:
        return tuple(self.project.file_names("edges"))

    @property
    def nodes(self) -> tuple[str, ...]:
        return tuple(self.project.file_names("nodes"))

    def contents(self) -> Contents:
        return self.store.contents(self.project)

    def draft(self) -> al.io.Draft:
        return _draft(self.key, self)

    def source(self, options: Mapping[str, Any]) -> al.io.Source:
        return _source(self.key, options, self).using(name=self.project.name)

    @property
    def memory(self) -> int:
        """Roughly the bytes that reading takes."""
        sizes = (file.size * (_PACKING if file.name.lower().endswith(_PACKED) else 1) for file in self.project.files)
        return _MEMORY_PER_BYTE * min(sum(sizes), al.limits.UNPACKED_BYTES)


def files(project: Project) -> Files:
    return Files(project, _store())


@cache.cached
def _draft(key: Hashable, _files: Files) -> al.io.Draft:
    with jobs.job("Reading the files", memory=_files.memory, bar=False):
        return al.projects.parse(_files.project, _files.contents())


@cache.cached
def _source(key: Hashable, options: Mapping[str, Any], _files: Files) -> al.io.Source:
    with jobs.job("Reading the files", memory=_files.memory, bar=False):
        return _files.draft().source(**options)


def _visible(folder: Path | None) -> list[Path]:
    try:
        return sorted(path for path in folder.iterdir() if not _NOT_DATA.search(path.name)) if folder else []
    except OSError:
        return []


def _is_sweep(path: Path) -> bool:
    if path.suffix == ".cells":
        return True
    with suppress(OSError), path.open("rb") as stream:
        return path.suffix.lower() == ".csv" and b"dataset,score,classifier,ratio" in stream.readline(100)
    return False


def sweep_tables() -> dict[str, Path]:
    """The results of `assortlab sweep` in the host's folder: its table, or until that is written, its cells."""
    found = (path for path in _visible(host.folder()) if path.is_file() and _is_sweep(path))
    return {path.name: path for path in found if not (path.suffix == ".cells" and path.with_suffix("").exists())}


def shared_graphs() -> dict[str, list[Path]]:
    """The files of each graph in the host's folder: those in one subfolder, or those whose names begin alike."""
    files = defaultdict(list)
    for path in _visible(host.folder()):
        for file in _visible(path) if path.is_dir() else [path]:
            if file.is_file() and not _is_sweep(file):
                name = path.name if path.is_dir() else _ENDING.sub("", path.name)
                files[name or "graph"].append(file)
    return dict(files)
