"""The visitor's projects: their list, and the open one with its name, link, files and reading."""

from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

import assortlab as al
from assortlab.projects import LabelEdit, Project

from ..server import settings, shell, text, visitor, workspace
from ..server.internals import DeltaGenerator
from ..widgets import graph_picker
from . import guide, history, reading, sharing, upload
from .answers import Answers


def show_list() -> None:
    st.subheader("Your projects", anchor=False)
    if not (graphs := workspace.graphs()):
        st.caption("None yet. What you upload or generate here is on offer on every page.")
        if recovery := workspace.how_to_recover():
            st.caption(recovery)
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
        project, sharing_place = _heading(settings.read("dataset", "", str))
    editable = project if project and project.files and workspace.is_own(project) else None
    with boxes, shell.messages():
        upload.show(editable)
    report = None
    if editable:
        said = Answers(dict(editable.options), partial(_save_options, editable), workspace.key_of(editable))
        with shell.messages():
            report = reading.show(workspace.files(editable), said, status)
    else:
        guide.show()
    if project and sharing_place:
        with sharing_place:
            sharing.offer_downloads(project, report.graph if report else None)
            if workspace.is_own(project):
                sharing.offer_link(project, report.graph if report else None)
    if project and workspace.is_own(project):
        with status:
            if report:
                _count_added_labels(project, report)
            history.show(project, report)


def _heading(key: str) -> tuple[Project | None, DeltaGenerator | None]:
    """The open project, and a place for Download and Share, which are drawn once its graph is built."""
    project = sharing_place = None
    if key.startswith(workspace.PROJECT):
        with st.container(horizontal=True, vertical_alignment="bottom"):
            with shell.messages():
                project = workspace.open_project(key)
                sharing_place = _controls(project)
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
    return project, sharing_place


def _controls(project: Project) -> DeltaGenerator:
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
    sharing_place = st.container(horizontal=True, width="content")
    st.button("Make a copy", key="copy-project", icon=":material/content_copy:", on_click=_copy, args=(project,))
    return sharing_place


def _offer_to_delete(key: str) -> None:
    with st.popover("Delete", icon=":material/delete:", key=f"deleting {key}"):
        st.markdown("Its files, your choices and your labels go, and cannot be brought back.")
        st.button("Delete for good", key=f"delete {key}", type="primary", on_click=_delete, args=(key,))


def _count_added_labels(project: Project, report: al.io.Report) -> None:
    column = al.projects.class_column(report.source)
    in_force = set(project.labels(column))
    applied = len(in_force.intersection(report.graph.ids)) if in_force else 0
    if applied:
        st.caption(f"Labels that you added or changed: {applied:,}. Other pages use them. This one shows the files.")
    if len(in_force) > applied:
        st.caption(f"Labels kept for nodes that these files lack: {len(in_force) - applied:,}.")
    for number, other in enumerate(project.marks_in_force):
        if other not in (column, None) and (labels := project.labels(other or "")):
            with st.container(horizontal=True, vertical_alignment="center"):
                under = f"under “{other}”" if other else "without a class column"
                st.caption(
                    text.markdown(f"Labels given {under}, which are not used here: {len(labels):,}."), width="content"
                )
                if not in_force:
                    st.button("Use them here", key=f"adopt-{number}", on_click=_adopt, args=(project, labels, column))


def _adopt(project: Project, edits: dict[str, LabelEdit], column: str) -> None:
    labels = {node: edit.label for node, edit in edits.items()}
    history.save(
        project, lambda now: now.with_labels(labels, {node: edit.chosen for node, edit in edits.items()}, column)
    )


def _save_options(project: Project, options: dict[str, Any]) -> None:
    """Only what this tab changed, so that another tab's choices stay."""
    if any(options.get(name) != project.options.get(name) for name in ("roles", "node_header")):
        with suppress(al.InputError):
            options = al.projects.lasting_options(options, workspace.files(project).draft())
    dropped = project.options.keys() - options.keys()
    changed = {name: value for name, value in options.items() if (name, value) not in project.options.items()}

    def change(now: Project) -> Project:
        return replace(now, options={name: now.options[name] for name in now.options if name not in dropped} | changed)

    with visitor.noting_failure():
        workspace.update(project, change)
        # Clear the reading settings in the address, which would override the choices made here.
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


def _delete(key: str) -> None:
    with visitor.noting_failure():
        workspace.delete(key)
        _open(None)
