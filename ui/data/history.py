"""What the latest changes of files did to the graph, its labels and its predictions, and the way back."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

import pandas as pd
import streamlit as st

import assortlab as al
from assortlab.projects import Project, Step

from ..server import cache, jobs, shell, text, visitor, workspace
from ..widgets import controls, downloads

_CLASSIFIER = "auto"
"""The Predict page's default."""
_NEW_VERSION = "_new_version"
_EARLIER_FILES = "_earlier_files"
"""The files that a project had before each change that was made in this session."""
_MOST_ROWS = 200
"""Of each kind of change, on screen."""
_COUNTED = {
    "Nodes": {"node added": "added", "node removed": "removed"},
    "Edges": {"edge added": "added", "edge removed": "removed", "weight changed": "with another weight"},
    "Your labels": {
        "label kept": "kept",
        al.projects.CONFLICT: "in conflict",
        "label without its node": "without their node",
    },
    "Labels in the files": {"label changed in the files": "changed"},
}
_TITLES = {"change": "Change", "node": "Node", "other_node": "Other node", "before": "Before", "after": "After"}


def show(project: Project, report: al.io.Report | None) -> None:
    """`report` is None while the present files cannot be read."""
    done, undone = (
        next((step for step in steps[::-1] if step.other_version), None) for steps in (project.steps, project.undone)
    )
    if project.undone or any(step.title for step in project.steps):
        with st.container(horizontal=True, vertical_alignment="center"):
            if done:
                _button(project, f"Undo {done.title}", "undo", lambda now: now.undo(done))
            if undone:
                _button(project, f"Redo {undone.title}", "redo", lambda now: now.redo(undone))
            _offer_to_clear(project)
    if done and done.other_version and report and project.lacks_files_of(done):
        # It compares two graphs and their predictions, which no click on a choice below should wait for.
        is_new = st.session_state.get(_NEW_VERSION) == project.version
        steps = _latest_update(project)
        title = text.markdown(f"What changed by {' and '.join(step.title for step in steps)}")
        key, earlier = f"what-changed-{is_new}", steps[0].other_version or done.other_version
        if (panel := st.expander(title, expanded=is_new, key=key, on_change="rerun")).open:
            with panel, shell.messages():
                _what_changed(project, workspace.files(project.at(earlier)), report)


def announce(before: Project, after: Project) -> None:
    """Show what changed until the project's files or choices change again."""
    st.session_state[_NEW_VERSION] = after.version
    st.session_state.setdefault(_EARLIER_FILES, set()).add(before.files)


def _latest_update(project: Project) -> list[Step]:
    """The last change of files, with those before it that belong to the same update, oldest first.

    Edges and nodes are often replaced one after the other. So earlier replacements in this session count too, back to
    one whose new file has since been replaced in turn.
    """
    *earlier, last = (step for step in project.steps if step.other_version)
    steps, in_session = [last], st.session_state.get(_EARLIER_FILES, ())
    for step in reversed(earlier):
        assert step.other_version and steps[0].other_version
        before, after = step.other_version.files, steps[0].other_version.files
        is_current = set(after) - set(before) <= set(project.files)
        if not (before in in_session and is_current and set(before) - set(after)):
            break
        steps.insert(0, step)
    return steps


def _button(project: Project, label: str, key: str, change: Callable[[Project], Project]) -> None:
    st.button(text.markdown(label), key=f"files-{key}", icon=f":material/{key}:", on_click=save, args=(project, change))


def save(project: Project, change: Callable[[Project], Project]) -> None:
    """From a callback."""
    with visitor.noting_failure():
        workspace.update(project, change)


def _offer_to_clear(project: Project) -> None:
    with st.popover("Clear the history", icon=":material/delete_history:", type="tertiary", key="clearing"):
        st.markdown("Replaced files and withdrawn labels are deleted, and nothing done so far can be undone.")
        st.button(
            "Clear it for good",
            key="clear-history",
            type="primary",
            on_click=save,
            args=(project, Project.without_history),
        )


def _what_changed(project: Project, earlier: workspace.Files, report: al.io.Report) -> None:
    try:
        before = _graph(earlier.key, project.options, earlier.project.options, earlier)
    except al.InputError:
        st.caption("The earlier files gave no graph to compare with.")
        return
    column = al.projects.class_column(report.source)
    changes = _changes(before, report.graph, project.digest, column, project)
    counts = changes["change"].value_counts()
    lines = {
        title: [f"{counts[kind]:,} {words}" for kind, words in kinds.items() if kind in counts]
        for title, kinds in _COUNTED.items()
    }
    summary = st.container()
    graphs = [al.projects.amended(graph, project, column, report.options.missing) for graph in (before, report.graph)]
    if (predictions := _predictions_if_wanted(*graphs)) is not None:
        lines["Predictions of Auto"] = [f"{len(predictions):,} changed"] if len(predictions) else []
        changes = pd.concat([predictions, changes], ignore_index=True)
    summary.markdown("\n".join(f"- **{title}:** {', '.join(parts) or 'no change'}" for title, parts in lines.items()))
    _conflicts(project, column, changes[changes["change"] == al.projects.CONFLICT])
    if len(changes):
        conflicts_first = changes.sort_values("change", key=lambda kinds: kinds != al.projects.CONFLICT, kind="stable")
        shown = conflicts_first.groupby("change", sort=False).head(_MOST_ROWS).fillna("")
        height = min(220, 40 + 28 * len(shown))
        st.dataframe(shown, hide_index=True, height=height, row_height=28, column_config=dict(_TITLES))
        downloads.table(changes, "what-changed", about=project.name, label=f"Every change ({len(changes):,})")


def _conflicts(project: Project, column: str, conflicts: pd.DataFrame) -> None:
    if conflicts.empty:
        return
    theirs = dict(zip(conflicts["node"], conflicts["after"], strict=True))
    with st.container(horizontal=True, vertical_alignment="center"):
        st.warning(
            f"The new files contradict {len(theirs):,} of your labels. Yours stay in force. In the table, yours is "
            "under Before and the files' is under After.",
            icon=":material/warning:",
        )
        change = (project, lambda now: now.with_labels(theirs, dict.fromkeys(theirs, "hand"), column))
        st.button("Take the files' labels", key="take-labels", on_click=save, args=change)


def _predictions_if_wanted(before: al.Graph, after: al.Graph) -> pd.DataFrame | None:
    if any(al.evaluation.obstacle(graph) or not graph.to_predict.any() for graph in (before, after)):
        return None
    seconds = jobs.estimate(before, _CLASSIFIER) + jobs.estimate(after, _CLASSIFIER)
    if not controls.wanted("compare_predictions", "Compare the predictions", seconds):
        return None
    with jobs.job("Comparing the predictions", seconds=seconds):
        return al.projects.prediction_changes(_classified(before), _classified(after))


@cache.cached
def _graph(key: object, now: Mapping[str, Any], then: Mapping[str, Any], _files: workspace.Files) -> al.Graph:
    """Under today's choices where the earlier files allow them, so that only the files differ."""
    with suppress(al.InputError):
        return _files.source(now).graph()
    return _files.source(then).graph()


@cache.cached
def _changes(before: al.Graph, after: al.Graph, digest: str, column: str, _project: Project) -> pd.DataFrame:
    return al.projects.graph_changes(before, after, _project.labels(column))


@cache.cached
def _classified(graph: al.Graph) -> al.Classification:
    return al.classify(graph, _CLASSIFIER)
