"""The boxes that take files: into a new project, or into the open one."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import PurePath
from typing import Any, TypeAlias

import streamlit as st

import assortlab as al
from assortlab.projects import Contents, Project, Role, StoredFile

from ..server import internals, text, visitor, workspace
from ..widgets import graph_picker
from . import answers, guide, history

Dropped: TypeAlias = dict[Role, list[internals.UploadedFile]]

_BOXES: dict[Role, tuple[str, str, str]] = {
    "edges": ("edge_files", "Edges, a whole graph, or a project", guide.EDGE_FILES),
    "nodes": ("node_files", "Nodes and their classes", guide.NODE_FILES),
}
"""For each role of a file: its box's key, label and help."""


def show(project: Project | None) -> None:
    """`project` is the open one, if it is the visitor's own and is made of files."""
    dropped: Dropped = {}
    for (role, (_, label, about)), column in zip(_BOXES.items(), st.columns(2, gap="medium"), strict=True):
        with column.container(gap="xsmall"):
            dropped[role] = st.file_uploader(label, accept_multiple_files=True, key=_key(role), help=about)
            if project:
                _list_files(project, role)
    _empty_saved_boxes(dropped)
    if not any(dropped.values()):
        return
    if any(al.projects.is_project(file.name) for files in dropped.values() for file in files):
        _save(dropped)
    elif project is None and not dropped["edges"]:
        _wait_for_edges(dropped["nodes"])
    elif project is None or not any(files and project.file_names(role) for role, files in dropped.items()):
        _save(dropped, project)
    else:
        _ask(dropped, project)
    _empty_saved_boxes(dropped)


def _wait_for_edges(tables: list[internals.UploadedFile]) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.info("Now add the edges, in the first box.", icon=":material/arrow_back:")
        about = "Each row is linked to those whose other columns are most like its own."
        if st.button("There are none: link similar rows", key="link_rows", help=about):
            _save({"edges": tables}, options={"roles": {file.name: "nodes" for file in tables}})


def _key(role: Role) -> str:
    """A box can be emptied only by giving it another key."""
    emptied = st.session_state.get(f"_emptied {role}", 0)
    return _BOXES[role][0] + (f"_{emptied}" if emptied else "")


def _empty(dropped: Dropped) -> None:
    for role, files in dropped.items():
        if files:
            st.session_state[f"_emptied {role}"] = st.session_state.get(f"_emptied {role}", 0) + 1
        for file in files:
            internals.release(file)
    st.rerun()


def _empty_saved_boxes(dropped: Dropped) -> None:
    asker = visitor.this()
    with asker.saving:
        keys = [asker.saved_uploads.get(file.file_id) for files in dropped.values() for file in files]
    if key := next(filter(None, keys), None):
        graph_picker.select(key)
    saved = {role: files for role, files in dropped.items() if files and files[-1].file_id in asker.saved_uploads}
    if saved:
        _empty(saved)


def _ask(dropped: Dropped, project: Project) -> None:
    """A file may be a correction, a further one, or another graph altogether. A wrong guess would lose work."""
    new = [file.name for files in dropped.values() for file in files]
    old = _replaced_by(dropped, project)
    st.warning(
        text.markdown(f"“{project.name}” already has {_names(old)}. What should become of {', '.join(new)}?"),
        icon=":material/help:",
    )
    with st.container(horizontal=True):
        if dropped["edges"] and st.button("Start a new project", key="files-new", type="primary"):
            _save(dropped)
        about = "The project keeps its address, your choices and your labels. You can undo it."
        if st.button(text.markdown(f"Replace {_names(old)}"), key="files-replace", help=about):
            _save(dropped, project, old)
        about = "Further edges are another layer over the same nodes. Further tables of nodes are combined."
        if not set(new) & {file.name for file in old} and st.button("Add to this project", "files-add", about):
            _save(dropped, project)
        if st.button("Cancel", key="files-cancel", type="tertiary"):
            _empty(dropped)


def _names(files: Iterable[StoredFile]) -> str:
    return ", ".join(file.name for file in files)


def _replaced_by(dropped: Dropped, project: Project) -> list[StoredFile]:
    """For each box that got files: its old files of the same names, or all of its old files if no name matches."""
    replaced = []
    for role, files in dropped.items():
        held = [file for file in project.files if file.role == role and files]
        replaced += [file for file in held if file.name in {new.name for new in files}] or held
    return replaced


def _save(
    dropped: Dropped,
    project: Project | None = None,
    replaced: Sequence[StoredFile] = (),
    options: dict[str, Any] | None = None,
) -> None:
    asker = visitor.this()
    with asker.saving:
        fresh = [(role, file) for role in dropped for file in dropped[role] if file.file_id not in asker.saved_uploads]
        packed = [file for _, file in fresh if al.projects.is_project(file.name)]
        if packed and len(fresh) > 1:
            raise al.InputError("A project holds its own files, so upload it alone. You can add others afterwards.")
        if packed:
            project = workspace.create(*al.projects.unpack(al.io.Upload(packed[0].name, packed[0].getvalue())))
        elif fresh:
            contents = {StoredFile.of(file.name, role, file.getvalue()): file.getvalue() for role, file in fresh}
            if len({(file.name, file.role) for file in contents}) < len(contents):
                raise al.InputError("Two different files in one box have the same name. Rename one of them.")
            if project is None:
                name = PurePath(fresh[0][1].name).name.partition(".")[0]
                project = workspace.create(
                    Project(name=name, files=tuple(contents), options=answers.NEW | (options or {})), contents
                )
            else:
                # A refused file leaves its box like a saved one, so that the next can be dropped.
                with visitor.noting_failure():
                    _change_files(project, contents, replaced)
        if project:
            asker.saved_uploads |= dict.fromkeys((file.file_id for _, file in fresh), workspace.key_of(project))


def _change_files(project: Project, added: Contents, removed: Sequence[StoredFile]) -> None:
    """The new files are read first, so that a bad one changes nothing."""
    kept = [file for file in project.files if file not in removed]
    options = dict(project.options)
    with suppress(al.InputError):
        # The class may have been guessed. Added labels belong to it, so the new files must not change the guess.
        if label := workspace.files(project).source(options).options.label:
            options["label"] = label
    renamed = {old.name: new.name for old, new in zip(removed, added, strict=False) if len(removed) == len(added) == 1}
    files = workspace.files(replace(project, files=(*kept, *added)), added)
    try:
        options = al.projects.lasting_options(options, files.draft(), renamed)
        with suppress(al.io.Question, al.io.RowError):  # The page goes on to ask.
            _check_graph(files.source(options).graph())
    except al.InputError as error:
        raise al.InputError(f"Nothing was changed. {error}") from error
    title = f"{'replacing' if added else 'removing'} {_names(removed)}" if removed else f"adding {_names(added)}"

    def change(now: Project) -> Project:
        if now.version != project.version:
            raise al.InputError("Nothing was changed: another tab has just changed these files or choices. Try again.")
        return now.with_files(files.project.files, options, title=title)

    history.announce(project, workspace.update(project, change, added))


def _check_graph(graph: al.Graph) -> None:
    if not graph.edge_count and not graph.node_attributes:
        raise al.InputError("These files give no edges.")


def _list_files(project: Project, role: Role) -> None:
    files = [file for file in project.files if file.role == role]
    with st.container(horizontal=True, gap="xsmall", vertical_alignment="center"):
        for number, file in enumerate(files):
            with st.popover(text.markdown(file.name), icon=":material/description:", key=f"file-{role}-{number}"):
                st.caption(f"{file.size:,} bytes. To replace it, drop another file into the box.")
                if role == "nodes" or len(files) > 1:
                    key = f"remove-{role}-{file.sha256[:8]}-{number}"
                    st.button("Remove it", key=key, on_click=_remove, args=(project, file))


def _remove(project: Project, file: StoredFile) -> None:
    with visitor.noting_failure():
        _change_files(project, {}, [file])
