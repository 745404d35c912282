"""What the last change of files did to the graph, its labels and its predictions, and the way back."""

from collections.abc import Callable
from contextlib import suppress

import pandas as pd
import streamlit as st

import assortlab as al
from assortlab.projects import Project, Step

from ..server import cache, jobs, settings, text, visitor, workspace
from ..widgets import downloads

_CLASSIFIER = "auto"
"""The Predict page's default."""
_MOST_ROWS = 2000
_COUNTED = {
    "Nodes": ("node added", "node removed"),
    "Edges": ("edge added", "edge removed", "weight changed"),
    "Labels": ("label kept", al.projects.CONFLICT, "label without its node", "label changed in the files"),
}
_TITLES = {"change": "Change", "node": "Node", "other_node": "Other node", "before": "Before", "after": "After"}


def show(project: Project, report: al.io.Report | None) -> None:
    """`report` is None while the present files cannot be read."""
    done, undone = (
        next((step for step in steps[::-1] if step.other_version), None) for steps in (project.steps, project.undone)
    )
    if done and report and done.other_version:
        with suppress(al.InputError):  # The earlier files gave no graph to compare with.
            earlier = workspace.files(project.at(done.other_version))
            _what_changed(project, _graph(earlier.key, earlier.project.options, earlier), report, done)
    if project.undone or any(step.title for step in project.steps):
        with st.container(horizontal=True, vertical_alignment="center"):
            if done:
                _button(project, f"Undo {done.title}", "undo", lambda now: now.undo(done))
            if undone:
                _button(project, f"Redo {undone.title}", "redo", lambda now: now.redo(undone))
            _offer_to_clear(project)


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


def _what_changed(project: Project, before: al.Graph, report: al.io.Report, step: Step) -> None:
    column = al.projects.class_column(report.source)
    changes = _changes(before, report.graph, project.digest, column, project)
    with st.expander(text.markdown(f"What changed with {step.title}"), expanded=step is project.steps[-1]):
        counts = changes["change"].value_counts()
        lines = {
            title: [f"{counts[kind]:,} {kind.partition(' ')[2]}" for kind in kinds if kind in counts]
            for title, kinds in _COUNTED.items()
        }
        summary = st.container()
        graphs = [
            al.projects.amended(graph, project, column, report.options.missing) for graph in (before, report.graph)
        ]
        if (predictions := _predictions_if_wanted(*graphs)) is not None:
            lines["Predictions of Auto"] = [f"{len(predictions):,} changed"] if len(predictions) else []
            changes = pd.concat([changes, predictions], ignore_index=True)
        summary.markdown(
            "\n".join(f"- **{title}:** {', '.join(parts) or 'no change'}" for title, parts in lines.items())
        )
        _conflicts(project, column, changes[changes["change"] == al.projects.CONFLICT])
        if len(changes):
            # The few changes of each kind should not drown in the many edges.
            shown = changes.groupby("change", sort=False).head(_MOST_ROWS // len(counts.index.union(["prediction"])))
            st.dataframe(
                shown.fillna(""),
                hide_index=True,
                height=min(220, 40 + 28 * len(shown)),
                row_height=28,
                column_config=dict(_TITLES),
            )
            downloads.table(changes, "what-changed", label=f"All {len(changes):,} rows")


def _conflicts(project: Project, column: str, conflicts: pd.DataFrame) -> None:
    if conflicts.empty:
        return
    theirs = dict(zip(conflicts["node"], conflicts["after"], strict=True))
    with st.container(horizontal=True, vertical_alignment="center"):
        st.warning(
            f"The new files contradict {len(theirs):,} of your labels. Yours stay in force.", icon=":material/warning:"
        )
        change = (project, lambda now: now.with_labels(theirs, dict.fromkeys(theirs, "hand"), column))
        st.button("Take the files' labels", key="take-labels", on_click=save, args=change)


def _predictions_if_wanted(before: al.Graph, after: al.Graph) -> pd.DataFrame | None:
    if any(al.trust.obstacle(graph) or not graph.to_predict.any() for graph in (before, after)):
        return None
    seconds = jobs.estimate(before, _CLASSIFIER) + jobs.estimate(after, _CLASSIFIER)
    if seconds > jobs.QUICK and not settings.switch(
        "compare_predictions", f"Compare the predictions ({jobs.duration(seconds)})"
    ):
        return None
    with jobs.job("Comparing the predictions", seconds=seconds):
        return al.projects.prediction_changes(_classified(before), _classified(after))


@cache.cached
def _graph(key: object, options: dict[str, object], _files: workspace.Files) -> al.Graph:
    return _files.source(options).graph()


@cache.cached
def _changes(before: al.Graph, after: al.Graph, digest: str, column: str, _project: Project) -> pd.DataFrame:
    return al.projects.graph_changes(before, after, _project.labels(column))


@cache.cached
def _classified(graph: al.Graph) -> al.Classification:
    return al.classify(graph, _CLASSIFIER)
