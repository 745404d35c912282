"""The visitor's projects: their list, and the open one with its name, link, files and reading."""

from dataclasses import replace
from functools import partial
from typing import Any
from urllib.parse import urlencode, urljoin

import streamlit as st

import assortlab as al
from assortlab.projects import Project

from ..server import jobs, settings, shell, text, visitor, workspace
from ..widgets import graph_picker
from . import guide, reading, upload
from .answers import Answers


def show_list() -> None:
    st.subheader("Your projects", anchor=False)
    if not (graphs := workspace.graphs()):
        st.caption("None yet. What you upload or generate here is on offer on every page.")
        return
    current = settings.read("dataset", "", str)
    for key, name in graphs.items():
        icon = ":material/check:" if key == current else None
        st.button(text.markdown(name), key=f"use {key}", icon=icon, width="stretch", on_click=_open, args=(key,))


def _open(key: str | None) -> None:
    graph_picker.select(key)
    settings.write("tab", None)


def show() -> None:
    # The boxes keep their place whatever is drawn above them, or a file on its way up would be lost.
    heading, boxes, status = st.container(), st.container(), st.container()
    with heading:
        project = _heading(settings.read("dataset", "", str))
    editable = project if project and project.files and workspace.is_own(project) else None
    with boxes, shell.messages():
        upload.show(editable)
    if editable:
        said = Answers(dict(editable.options), partial(_save_options, editable), workspace.key_of(editable))
        if report := reading.show(workspace.files(editable), said, status):
            with status:
                _count_added_labels(editable, report)
    else:
        guide.show()


def _heading(key: str) -> Project | None:
    project = None
    if key.startswith(workspace.PROJECT):
        with st.container(horizontal=True, vertical_alignment="bottom"):
            with shell.messages():
                project = workspace.open_project(key)
                _controls(project)
            if key in workspace.graphs():
                _offer_to_delete(key)
            st.button("New project", key="new-project", icon=":material/add:", on_click=_open, args=(None,))
    elif key.startswith(workspace.SHARED):
        about = "To add files to the host's graph, or to read it otherwise."
        label = text.markdown(f"Make “{key.removeprefix(workspace.SHARED)[:60]}” a project of yours")
        st.button(label, key="make-own", help=about, on_click=_make_own, args=(key,))
    elif graphs := workspace.graphs():
        # The list in the sidebar is out of sight on a phone.
        choice: dict[str, Any] = {"options": list(graphs), "format_func": graphs.get, "index": None, "width": 280}
        settings.show(st.selectbox, "Open one of your projects", "open-project", None, on_change=_open, **choice)
    if project and not workspace.is_own(project):
        st.info("This project is shared with you to read. Make a copy to change it.", icon=":material/visibility:")
    elif project and project.dataset:
        added = f"This project holds your labels for {project.dataset}, a graph of the catalogue."
        st.info(text.markdown(f"{added} Files that you upload start another project."), icon=":material/info:")
    st.caption(f":material/lock: {workspace.where_kept()}")
    return project


def _controls(project: Project) -> None:
    own = workspace.is_own(project)
    settings.show(
        st.text_input,
        "Project",
        "project-name",
        project.name,
        on_change=partial(_rename, project),
        max_chars=al.projects.LONGEST_NAME,
        disabled=not own,
        width=280,
    )
    st.download_button(
        "Download",
        jobs.deferred(workspace.download(project)),
        workspace.file_name(project),
        "application/octet-stream",
        key="download-project",
        icon=":material/download:",
        on_click="ignore",
        help="One file with the original files, your choices and your labels. Any AssortLab opens it.",
    )
    st.button("Make a copy", key="copy-project", icon=":material/content_copy:", on_click=_copy, args=(project,))
    if own:
        _offer_to_share(project)


def _offer_to_share(project: Project) -> None:
    with st.popover("Shared" if project.shared else "Share", icon=":material/link:", key="sharing"):
        st.markdown(
            "Anyone who has the link and is let in by this server can see, download and copy this project, "
            "with its original files. Only you can change it."
        )
        if project.shared:
            query = urlencode({"dataset": workspace.key_of(project)})
            st.code(urljoin(st.context.url or "/", f"./?{query}"), language=None, wrap_lines=True)
            st.caption("The address of any other page that shows this project works too, with its settings.")
        label = "Take the link back" if project.shared else "Share a read-only link"
        st.button(label, key="share", type="primary", on_click=_share, args=(project, not project.shared))


def _offer_to_delete(key: str) -> None:
    with st.popover("Delete", icon=":material/delete:", key=f"deleting {key}"):
        st.markdown("Its files, your choices and your labels go, and cannot be brought back.")
        st.button("Delete for good", key=f"delete {key}", type="primary", on_click=_delete, args=(key,))


def _count_added_labels(project: Project, report: al.io.Report) -> None:
    in_force = set(project.labels(al.projects.class_column(report.source)))
    applied = len(in_force.intersection(report.graph.ids)) if in_force else 0
    waiting = sum(len(project.labels(column)) for column in project.marks_in_force if column is not None) - applied
    if applied:
        st.caption(f"Labels changed since, which every page uses and the counts here leave out: {applied:,}.")
    if waiting:
        st.caption(f"Labels kept for another class column, or for nodes that these files lack: {waiting:,}.")


def _save_options(project: Project, options: dict[str, Any]) -> None:
    """Only what this tab changed, so that another tab's choices stay."""
    dropped = project.options.keys() - options.keys()
    changed = {name: value for name, value in options.items() if (name, value) not in project.options.items()}

    def change(now: Project) -> Project:
        return replace(now, options={name: now.options[name] for name in now.options if name not in dropped} | changed)

    with visitor.noting_failure():
        workspace.update(project, change)
        # Or the picker's own choices would hide those made here.
        settings.rename_graph(workspace.key_of(project))
        settings.write("loops", None)


def _rename(project: Project, name: str) -> None:
    with visitor.noting_failure():
        workspace.update(project, lambda now: replace(now, name=name.strip() or now.name))


def _copy(project: Project) -> None:
    with visitor.noting_failure():
        _open(workspace.key_of(workspace.copy(project)))


def _make_own(key: str) -> None:
    with visitor.noting_failure():
        graph_picker.make_own(key, {})


def _share(project: Project, shared: bool) -> None:
    with visitor.noting_failure():
        workspace.share(project, shared)


def _delete(key: str) -> None:
    with visitor.noting_failure():
        workspace.delete(key)
        _open(None)
