"""Adding, correcting and undoing labels on the picked graph, from callbacks.

Each function returns whether the change was saved; if not, the top of the page says why. A graph that is not the
visitor's own becomes a project of theirs at its first change.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace

import assortlab as al
from assortlab.projects import Chosen, LabelEdit, Project

from ..server import visitor, workspace
from . import graph_picker
from .graph_picker import Picked


def add(picked: Picked, labels: Mapping[str, str | None], *, chosen: Chosen | Mapping[str, Chosen] = "hand") -> bool:
    """Give each node its class, or with None take its label away. They are one step for `undo`."""
    named = {str(node): None if label is None else str(label).strip() or None for node, label in labels.items()}
    how = dict.fromkeys(named, chosen) if isinstance(chosen, str) else {node: chosen[node] for node in named}

    def change(project: Project) -> Project:
        picked.graph.index(named)
        project = project.with_labels(named, how, picked.label_scope)
        # Raises if there would be too many classes, which must not leave a project that cannot be opened.
        al.projects.amended(picked.original, project, picked.label_scope, picked.missing)
        return project

    return not named or _save(picked, change)


def last_step(picked: Picked) -> list[LabelEdit]:
    """The edits that `undo` would take back."""
    if picked.project is None or picked.read_only:
        return []
    edits = [edit for edit in picked.project.edits if edit.column in (picked.label_scope, "")]
    return [edit for edit in edits if edit.step == edits[-1].step]


def undo(picked: Picked) -> bool:
    """Take back the last step that this page has shown, whatever another tab has added since."""
    edits = last_step(picked)
    return not edits or _save(picked, lambda project: project.without_edits(edits))


def set_sample(picked: Picked, nodes: Iterable[str]) -> bool:
    """Keep the nodes that were drawn at random to check the estimate."""
    sample = {picked.label_scope: tuple(map(str, nodes))}
    return _save(picked, lambda project: replace(project, samples={**project.samples, **sample}))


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
