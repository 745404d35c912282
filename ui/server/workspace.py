"""The graphs beyond the catalogue: a visitor's projects, and those in the host's folder."""

import os
import re
import sys
from collections import defaultdict
from collections.abc import Callable, Container, Hashable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, fields
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeVar

import assortlab as al
from assortlab.projects import Contents, Project

from . import auth, cache, host, jobs, visitor

PROJECT = "project:"
SHARED = "shared:"

Result = TypeVar("Result")

_OUTPUTS_AND_DOCUMENTS = r"^(readme|licen[cs]e)|\.(lock|part|toml|py|md|pdf|png|svg|html|tex|log)$"
_SYSTEM_FILES = (
    r"^(\.|~\$|\$recycle\.bin$|__macosx$|lost\+found$|icon\r$|(eh)?thumbs\.db$)|(\.(ini|lnk|url|tmp|bak|crdownload)|~)$"
)
_NOT_DATA = re.compile(f"{_OUTPUTS_AND_DOCUMENTS}|{_SYSTEM_FILES}", re.I)
_ENDING = re.compile(r"((^|[-_. ])(edges?|edge_?list|links|nodes?|labels|classes))?(\.\w+)?(\.(gz|bz2|xz))?$", re.I)
_COMPRESSED = (".gz", ".tgz", ".bz2", ".xz", ".zip", ".xlsx", ".parquet", ".npz", ".mat")
_COMPRESSION_RATIO = 5
"""How many times as large such a file usually is when unpacked."""
_MEMORY_PER_BYTE = 7
_SHORTEST_LIFETIME = 3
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
    asker = visitor.this()
    whose = "your account" if asker.signed_in else "this browser"
    if not on_disk():
        return (
            f"This server writes no project to disk. It keeps one in memory, for {whose} alone, until "
            f"{host.memory_minutes()} minutes after it was last open or until the server stops. Download it to keep it."
        )
    saved = "Projects are saved on the machine that runs AssortLab."
    if asker.is_host:
        return f"{saved} You started it, so this browser opens all of them."
    private = f"{saved} Unless you share one, only {whose} can open them"
    if auth.is_private():
        return f"{private}, or one that has opened the link in its terminal."
    return f"{private}." if asker.signed_in else f"{private}. Download them before you clear its data."


def how_to_recover() -> str:
    """For a visitor who may be the server's host in another browser."""
    if not auth.is_private() or visitor.this().is_host:
        return ""
    return "If you started AssortLab, open the link with a token in its terminal to get all of your projects back."


def host_secret(*, create: bool = False) -> str | None:
    return _store().host_secret(create=create)


def graphs() -> dict[str, str]:
    """The names of this visitor's projects, by key."""
    asker, store = visitor.this(), _store()
    names = [
        item for owner in (store.owners() if asker.is_host else [asker.owner]) for item in store.names(owner).items()
    ]
    return {PROJECT + project_id: name for project_id, name in sorted(names, key=lambda item: item[1].casefold())}


def key_of(project: Project) -> str:
    """What settings and links hold. It never changes."""
    return PROJECT + project.id


def _acting_as(project_id: str) -> str:
    """The host acts as the owner of any project."""
    asker = visitor.this()
    return (asker.is_host and _store().owner_of(project_id)) or asker.owner


def open_project(key: str) -> Project:
    """The visitor's own project, or what readers get of one that is shared. No page opens a project in another way."""
    project = _open_whole(key.removeprefix(PROJECT))
    visitor.this().projects |= {project.id}
    return project if is_own(project) else _for_readers(project.id, project.digest, project, _store())


def _open_whole(project_id: str) -> Project:
    try:
        return _store().open(_acting_as(project_id), project_id)
    except al.projects.ProjectNotFound as error:
        other = "account" if visitor.this().signed_in else "browser"
        expired = "" if on_disk() else f" This server also forgets a project after {host.memory_minutes()} minutes."
        raise al.InputError(
            f"This link is to a project that was deleted, or that belongs to another {other} and is not shared."
            f"{expired} {how_to_recover() or 'Ask its owner to share it, or pick another graph.'}"
        ) from error


@dataclass(frozen=True, kw_only=True)
class _ReadersProject(Project):
    """Its files are in no store."""

    contents: Contents = field(repr=False, compare=False)


@cache.cached
def _for_readers(project_id: str, digest: str, _whole: Project, _kept_in: al.projects.Store) -> _ReadersProject:
    files = Files(_whole, _kept_in, {})
    try:
        source = files.source(_whole.options)
        with jobs.job("Reading the files", memory=files.memory, bar=False):
            project, contents = al.projects.for_readers(_whole, source)
    except al.InputError:
        # The cause would name columns and cells.
        raise al.InputError(
            "This project cannot be read as it is now. Ask its owner to open it on the Data page."
        ) from None
    return _ReadersProject(contents=contents, **{part.name: getattr(project, part.name) for part in fields(project)})


def is_own(project: Project) -> bool:
    return project.owner == visitor.this().owner or visitor.this().is_host


def create(project: Project, contents: Contents) -> Project:
    return _store().create(visitor.this().owner, project, contents)


def update(project: Project, change: Callable[[Project], Project], contents: Contents | None = None) -> Project:
    """`change` is given the project as it is now, which another tab may have changed."""
    return _store().update(_acting_as(project.id), project.id, change, contents)


def copy(project: Project) -> Project:
    """A project of the visitor's own, from any that they can still open."""
    project = open_project(key_of(project))
    return create(project, files(project).contents(with_history=True))


def file_name(project: Project, ending: str = "") -> str:
    return (re.sub(r"[^\w.-]+", "-", project.name).strip(".-") or "project") + ending + al.projects.SUFFIX


def download(project: Project, *, whole: bool) -> Callable[[], bytes]:
    """The owner's `whole` backup, or what readers get. It is clicked later, when the project may have more labels."""
    store, asker = _store(), _acting_as(project.id)

    def pack() -> bytes:
        now = store.open(asker, project.id)
        if whole and now.owner == asker:
            return al.projects.pack(now, store.contents(now, now.all_files))
        shared = _for_readers(now.id, now.digest, now, store)
        return al.projects.pack(shared, shared.contents)

    return pack


def while_open(make: Callable[[], Result]) -> Callable[[], Result]:
    """For a button that is clicked later: it works only while the visitor can still open this page's projects."""
    store, needed = _store(), {project_id: _acting_as(project_id) for project_id in visitor.this().projects}

    def checked() -> Result:
        for project_id, asker in needed.items():
            store.open(asker, project_id)
        return make()

    return checked


def check_still_open() -> None:
    """For a fragment, which reruns without its page."""
    for project_id in visitor.this().projects:
        _open_whole(project_id)


def share(project: Project, shared: bool) -> None:
    _store().share(_acting_as(project.id), project.id, shared)


def delete(key: str) -> None:
    if key in graphs():
        project_id = key.removeprefix(PROJECT)
        _store().delete(_acting_as(project_id), project_id)
        cache.forget(project_id, visitor.this())


def expire(in_use: Container[str]) -> bool:
    """Forget the projects in memory whose time is up. Returns whether there were any."""
    expired = _in_memory.expire(max(60 * host.memory_minutes(), _SHORTEST_LIFETIME), in_use=in_use)
    for project_id in expired:
        cache.forget(project_id)
    return bool(expired)


@dataclass(frozen=True)
class Files:
    """A project's files, which are read and parsed only when the cache has no answer."""

    project: Project
    store: al.projects.Store
    at_hand: Contents
    """Those that are not in the store: not saved yet, or made for a reader."""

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

    def contents(self, *, with_history: bool = False) -> Contents:
        wanted = self.project.all_files if with_history else self.project.files
        stored = self.store.contents(self.project, [file for file in wanted if file not in self.at_hand])
        return {**self.at_hand, **stored}

    def draft(self) -> al.io.Draft:
        return _draft(self.key, self)

    def source(self, options: Mapping[str, Any]) -> al.io.Source:
        if self.project.dataset:
            return al.datasets.source(self.project.dataset).using(name=self.project.name, **options)
        return _source(self.key, options, self).using(name=self.project.name)

    @property
    def memory(self) -> int:
        """Roughly the bytes that reading takes."""
        sizes = (
            file.size * (_COMPRESSION_RATIO if file.name.lower().endswith(_COMPRESSED) else 1)
            for file in self.project.files
        )
        return _MEMORY_PER_BYTE * min(sum(sizes), al.limits.UNPACKED_BYTES)


def files(project: Project, unsaved: Contents | None = None) -> Files:
    return Files(project, _store(), project.contents if isinstance(project, _ReadersProject) else unsaved or {})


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
