"""From a graph's key to where it comes from: the catalogue, the host's folder or a project.

A key is only ever looked up among those on offer, so no URL makes the server read a path.
"""

from collections.abc import Callable, Hashable, Iterable
from pathlib import Path
from typing import Any, NamedTuple

import streamlit as st

import assortlab as al
from assortlab.projects import Contents, Project, StoredFile

from ..server import jobs, text, visitor, workspace
from ..server.cache import cached

_SHARED_OPTIONS = {"features": "all"}
"""A graph in the host's folder is read as an upload is."""


class Origin(NamedTuple):
    identity: Hashable
    """Changes with the files and the stored choices: the key for caches."""
    read: Callable[[], al.io.Source]
    """Slow unless the source is still in the cache."""
    source: str | list[str]
    options: dict[str, Any]
    """`al.load(source, **options)` reads the same graph elsewhere."""
    project: Project | None = None


def find(key: str, button_key: str) -> Origin:
    """`button_key` makes the key of the Download button unique, since a page may have several pickers."""
    if key.startswith(workspace.PROJECT):
        return _of_project(workspace.open_project(key), button_key)
    if files := _shared_files(key):
        name, names = key.removeprefix(workspace.SHARED), _names(file.name for file in files)
        options = {} if al.projects.is_project(files[0]) else _SHARED_OPTIONS
        return Origin((name, tuple(files)), lambda: _shared(name, files).using(**options), names, options)
    if entry := al.datasets.find(key):
        if not al.datasets.available(entry.name):
            _offer_download(entry, button_key)
        files = al.datasets.local_files(entry.name)
        return Origin((entry.name, tuple(files)), lambda: _dataset(entry.name, files), entry.name, {})
    raise al.InputError(f"There is no graph called {key[:80]!r} on this server. Pick one from the list.")


def as_project(key: str) -> tuple[Project, Contents]:
    """A copy of any graph on offer, which is not yet anyone's."""
    if key.startswith(workspace.PROJECT):
        project = workspace.open_project(key)
        return project, workspace.files(project).contents(with_history=True)
    if not (files := _shared_files(key)):
        return Project(name=al.datasets.get(key).name, dataset=al.datasets.get(key).name), {}
    if al.projects.is_project(files[0]):
        project, held = al.projects.unpack(files[0])
        return al.projects.for_everyone(project, workspace.files(project, held).source(project.options)), {
            file: held[file] for file in project.files
        }
    contents = {}
    for file in files:
        if file.stat().st_size > al.limits.UPLOAD_BYTES:
            raise al.InputError(f"{file.name} is too large for a project. Ask the host to name its columns plainly.")
        data = file.read_bytes()
        contents[StoredFile.of(file.name, "edges", data)] = data
    return Project(name=key.removeprefix(workspace.SHARED), files=tuple(contents), options=_SHARED_OPTIONS), contents


def _of_project(project: Project, button_key: str) -> Origin:
    options, files = dict(project.options), workspace.files(project)
    if project.dataset:
        base = find(al.datasets.get(project.dataset).name, button_key)
        identity = (base.identity, project.name, repr(options))
        origin = Origin(identity, lambda: base.read().using(name=project.name, **options), base.source, options)
    else:
        identity = (files.key, project.name, repr(options))
        nodes = {"nodes": _names(files.nodes)} if files.nodes else {}
        origin = Origin(identity, lambda: files.source(options), _names(files.edges), nodes | options)
    if any(step.marks for step in project.steps) or project.answers:
        origin = origin._replace(source=workspace.file_name(project), options={})
    elif project.generator and not options:
        origin = origin._replace(source="sbm", options=dict(project.generator))
    return origin._replace(project=project)


def _names(files: Iterable[str]) -> str | list[str]:
    names = list(files)
    return names[0] if len(names) == 1 else names


def _shared_files(key: str) -> list[Path]:
    is_shared = key.startswith(workspace.SHARED)
    return workspace.shared_graphs().get(key.removeprefix(workspace.SHARED), []) if is_shared else []


def _offer_download(entry: al.datasets.Dataset, button_key: str) -> None:
    if not entry.public:
        raise al.InputError(f"No public copy of {entry.name} is known. The Data page says where its files go.")
    offer = st.empty()
    with offer.container():
        st.info(text.markdown(f"{entry.name} is not on this machine yet. {entry.shows} Credit: {entry.credit}"))
        wanted = st.button(
            f"Download it ({entry.download_size / 1e6:.1f} MB)", key=f"download {button_key}", type="primary"
        )
    if not wanted:
        raise visitor.Waiting
    with jobs.job(f"Downloading {entry.name}", memory=0) as progress:
        al.datasets.download(entry.name, progress=progress)
    offer.empty()


@cached
def _dataset(name: str, files: list[Path]) -> al.io.Source:
    """`files` is in the key, so that a file that changes on disk is read again."""
    return al.datasets.source(name)


@cached
def _shared(name: str, files: list[Path]) -> al.io.Source:
    with jobs.job("Reading the files", memory=0, bar=False):
        return al.io.read(files[0] if len(files) == 1 else files).using(name=name)
