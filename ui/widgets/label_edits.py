"""Keeping labels, marks and answers in the picked graph's project, from callbacks, and undoing them.

Each function returns whether the change was saved; if not, the top of the page says why. A graph that is not the
visitor's own becomes a project of theirs at its first change.
"""

from collections.abc import Callable, Mapping, Sequence

import streamlit as st

import assortlab as al
from assortlab.projects import Answer, Chosen, Marks, Project, Step, StoredSample

from ..server import text, visitor, workspace
from . import graph_picker
from .graph_picker import Picked


def add(
    picked: Picked,
    labels: Mapping[str, str | None],
    *,
    chosen: Chosen | Mapping[str, Chosen] = "hand",
    samples: Sequence[StoredSample] = (),
) -> bool:
    """Give each node its class, or with None take its label away. They are one step for `undo`.

    `samples` are those that the labels belong to, if the project lacks them.
    """
    named = {str(node): None if label is None else str(label).strip() or None for node, label in labels.items()}
    how = dict.fromkeys(named, chosen) if isinstance(chosen, str) else {node: chosen[node] for node in named}

    def change(project: Project) -> Project:
        picked.graph.index(named)
        if samples:
            held = al.projects.samples(project, picked.label_scope)
            project = al.projects.with_samples(
                project, [*held, *samples], picked.label_scope, title="the random sample"
            )
        project = project.with_labels(named, how, picked.label_scope)
        # Raises if there would be too many classes, which must not leave a project that cannot be opened.
        al.projects.amended(picked.original, project, picked.label_scope, picked.missing)
        return project

    return not named or _save(picked, change)


def mark(picked: Picked, marks: Marks, *, column: str | None, title: str) -> bool:
    """Keep marks of any kinds as one step, which `title` names after "Undo". None withdraws a mark.

    `column` is `picked.label_scope`, or None for marks that hold under any class column.
    """
    return _save(picked, lambda project: project.with_marks(marks, column, title=title))


def answer(picked: Picked, question: str, column: str, given: Answer | None) -> bool:
    """Keep the user's word about a column. None takes it back."""
    return _save(picked, lambda project: project.with_answer(question, column, given))


def set_samples(picked: Picked, samples: Sequence[StoredSample], *, title: str = "the random sample") -> bool:
    """Keep exactly these random samples, as one step. `al.projects.samples` gives the present ones."""
    return _save(picked, lambda project: al.projects.with_samples(project, samples, picked.label_scope, title=title))


def undo(picked: Picked) -> bool:
    """Take back the last step that this page has shown, whatever another tab has added since."""
    step = picked.project and picked.project.last_step(picked.label_scope)
    return not step or _save(picked, lambda project: project.undo(step))


def redo(picked: Picked) -> bool:
    step = picked.project and picked.project.next_step(picked.label_scope)
    return not step or _save(picked, lambda project: project.redo(step))


def undo_buttons(picked: Picked) -> None:
    """Undo and Redo, where there is a step for them."""
    if (project := picked.project) is None or picked.read_only:
        return

    def button(name: str, step: Step | None, action: Callable[[Picked], bool]) -> None:
        if step:
            label, key = text.markdown(f"{name} {step.title}"), name.lower()
            st.button(label, key=key, icon=f":material/{key}:", on_click=action, args=(picked,))  # type: ignore[arg-type]

    with st.container(horizontal=True, width="content"):
        button("Undo", project.last_step(picked.label_scope), undo)
        button("Redo", project.next_step(picked.label_scope), redo)


def where(picked: Picked) -> str:
    """Where labels will be kept, as plain text."""
    if picked.project is None or picked.read_only:
        return f"Your first label makes this graph a project of your own. {workspace.where_kept()}"
    if workspace.on_disk():
        return f"Labels are saved at once in the project “{picked.project.name}”, apart from its files."
    return f"Labels are kept in the project “{picked.project.name}”, apart from its files. {workspace.where_kept()}"


def _save(picked: Picked, change: Callable[[Project], Project]) -> bool:
    with visitor.noting_failure():
        if picked.project is not None and not picked.read_only:
            workspace.update(picked.project, change)
        else:
            graph_picker.make_own(picked.name, picked.changes, change)
        return True
    return False
