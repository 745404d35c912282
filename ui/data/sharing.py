"""The ways in which a project leaves its owner: a link, a copy to hand on, and a backup."""

from functools import partial
from typing import Any
from urllib.parse import urlencode, urljoin, urlsplit

import streamlit as st

import assortlab as al
from assortlab.projects import SHARED, Project

from ..server import auth, jobs, settings, text, visitor, workspace


def offer_downloads(project: Project, graph: al.Graph | None) -> None:
    """`graph` is the project's, if it is the visitor's own and its files can be read."""

    def button(label: str, key: str, *, whole: bool) -> None:
        make, name = (
            jobs.deferred(workspace.download(project, whole=whole)),
            workspace.file_name(project, "-backup" if whole else ""),
        )
        st.download_button(
            label, make, name, "application/octet-stream", key, icon=":material/download:", on_click="ignore"
        )

    if not workspace.is_own(project):
        button("Download", "download-project", whole=False)
        return
    with st.popover("Download", icon=":material/download:", key="downloading"):
        if graph is not None or project.dataset:
            button("A copy to hand on", "download-project", whole=False)
            st.caption(
                text.markdown(f"The project as it is now, as readers of its link get it. {_contents(project, graph)}")
            )
        button("A backup for yourself", "download-backup", whole=True)
        st.caption(
            "Everything: the original files with all their columns, and the history, which holds replaced files, "
            "removed nodes and withdrawn labels."
        )


def offer_link(project: Project, graph: al.Graph | None) -> None:
    with st.popover("Shared" if project.shared else "Share", icon=":material/link:", key="sharing"):
        st.markdown(
            "Anyone who has the link and is let in by this server can see, download and copy the project as it is "
            f"now, without its history. Only you can change it. {text.markdown(_contents(project, graph))}"
        )
        if project.shared:
            query = urlencode({"dataset": workspace.key_of(project)})
            st.code(urljoin(st.context.url or "/", f"./?{query}"), language=None, wrap_lines=True)
            st.caption("The address of any other page that shows this project works too, with its settings.")
        if auth.is_private() or auth.is_loopback(urlsplit(st.context.url or "").hostname):
            st.markdown(
                ":material/computer: **The link works on this machine only.** "
                "For anyone else, download a copy to hand on."
            )
        label = "Take the link back" if project.shared else "Share a read-only link"
        st.button(label, key="share", type="primary", on_click=_share, args=(project, not project.shared))
        if graph is not None:
            _choose_columns(project, graph)


def _contents(project: Project, graph: al.Graph | None) -> str:
    if graph is None:
        return ""
    columns = al.projects.shared_columns(project, graph)
    named = ", ".join(f"“{name}”" for name in columns[:20]) + (
        f" and {len(columns) - 20:,} more" if columns[20:] else ""
    )
    others = f"the column{'s' * (len(columns) > 1)} {named}, and no other" if columns else "and no other column"
    of_edges = "weights and types" if graph.relations else "weights"
    of_nodes = "ids, kinds and classes" if graph.kinds else "ids and classes"
    return f"They get the edges with their {of_edges}, the nodes' {of_nodes}, {others}."


def _choose_columns(project: Project, graph: al.Graph) -> None:
    """Features are always shared, since a reader's results would differ without them."""
    features = graph.features.columns if graph.features else ()
    offered = [name for name in dict.fromkeys([*graph.node_attributes, *graph.edge_attributes]) if name not in features]
    if offered not in ([], ["count"]):
        chosen = [name for name in offered if project.answer(SHARED, name)]
        about = "Such as names. To keep back a feature, untick it under Features."
        details: dict[str, Any] = {"options": offered, "placeholder": "None", "help": about}
        save = partial(_save_columns, project, offered)
        settings.show(
            st.multiselect, "Further columns for readers", "shared-columns", chosen, on_change=save, **details
        )


def _save_columns(project: Project, offered: list[str], chosen: list[str]) -> None:
    def change(now: Project) -> Project:
        for name in offered:
            now = now.with_answer(SHARED, name, True if name in chosen else None)
        return now

    with visitor.noting_failure():
        workspace.update(project, change)


def _share(project: Project, shared: bool) -> None:
    with visitor.noting_failure():
        workspace.share(project, shared)
