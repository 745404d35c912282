"""What a project holds, and the steps by which it changes.

Whatever is said about a node is a *mark*, and whatever is said about a column is an *answer*. Nothing else names a
node or a column, so `sharing.py` can tell what a reader may get without knowing what any of them means.
"""

import hashlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal, NamedTuple, TypeAlias

from ..errors import InputError, counted

LONGEST_NAME = 60
KEPT_VERSIONS = 3
"""So many changes of files can be undone. The files of earlier ones are deleted."""

LABEL = "label"
"""The kind of mark that gives a node its class, or with None takes away the one in the files."""
CHOSEN = "chosen"
"""The kind of mark that says how a node came to be labelled."""

Role: TypeAlias = Literal["edges", "nodes"]
Chosen: TypeAlias = Literal["hand", "suggested", "sample", "accepted"]
Marks: TypeAlias = Mapping[str, Mapping[str, str | None]]
"""For each kind of mark, its value for each node. None withdraws a mark."""
Answer: TypeAlias = str | bool | int | float


class DamagedProject(InputError):
    """A project's description or one of its files is not as it was saved."""

    def __init__(self, cause: str) -> None:
        super().__init__(f"This project is damaged: {cause}. Upload its files again, or a copy that you saved.")


class StoredFile(NamedTuple):
    name: str
    role: Role
    sha256: str
    size: int

    @staticmethod
    def of(name: str, role: Role, data: bytes) -> "StoredFile":
        return StoredFile(name, role, hashlib.sha256(data).hexdigest(), len(data))

    @property
    def path(self) -> str:
        """Within the project. A user's file name never becomes a path."""
        return f"files/{self.sha256}"

    def checked(self, data: bytes | None) -> bytes:
        if data is None or hashlib.sha256(data).hexdigest() != self.sha256:
            raise DamagedProject(f"{self.name} is {'missing' if data is None else 'not as it was saved'}")
        return data


Contents: TypeAlias = Mapping[StoredFile, bytes]


class Version(NamedTuple):
    """A project's files at one time, and the choices for reading them."""

    files: tuple[StoredFile, ...]
    options: Mapping[str, Any]
    generator: Mapping[str, Any] | None


class Step(NamedTuple):
    """What one Undo takes back: some marks, or a change of files."""

    title: str
    """Follows "Undo", as in "3 labels". A step without a title cannot be undone."""
    column: str | None
    """The class column that the marks belong to: "" for a graph that has none, and None if they hold under any."""
    marks: Marks
    other_version: Version | None = None
    """For a change of files, what undoing it brings back; once it is undone, what redoing it does."""


class LabelEdit(NamedTuple):
    node: str
    label: str | None
    """None makes the node unlabelled."""
    chosen: str
    """How the node came to be labelled. Only a random sample says how accurate the predictions are."""


@dataclass(frozen=True, kw_only=True)
class Project:
    """A graph's original files, the choices for reading them, and what was said of its nodes and columns since."""

    name: str
    files: tuple[StoredFile, ...] = ()
    dataset: str | None = None
    """A graph of the catalogue, in place of files."""
    generator: Mapping[str, Any] | None = None
    """The options of `block_model`, while the files are as it made them."""
    options: Mapping[str, Any] = field(default_factory=dict)
    """Those of `load`."""
    steps: tuple[Step, ...] = ()
    """Oldest first."""
    undone: tuple[Step, ...] = ()
    """The last is the one to redo."""
    answers: Mapping[str, Mapping[str, Answer]] = field(default_factory=dict)
    """For each question, the answer about each column."""

    # A store sets these three. They are no part of the description, so a copy or a download has none of them.
    id: str = ""
    owner: str = ""
    shared: bool = False

    @cached_property
    def digest(self) -> str:
        """Changes with anything that the project holds: the key for caches."""
        return hashlib.sha256(repr(replace(self, id="", owner="", shared=False)).encode()).hexdigest()

    def file_names(self, role: Role) -> list[str]:
        return [file.name for file in self.files if file.role == role]

    @property
    def all_files(self) -> tuple[StoredFile, ...]:
        """With those that Undo or Redo would bring back."""
        others = (step.other_version.files for step in (*self.steps, *self.undone) if step.other_version)
        return tuple(dict.fromkeys(file for files in (self.files, *others) for file in files))

    @cached_property
    def marks_in_force(self) -> dict[str | None, dict[str, dict[str, str | None]]]:
        """By class column and kind, each node's last mark. Only a label stays as None, since it overrules the files."""
        found: dict[str | None, dict[str, dict[str, str | None]]] = {}
        for step in self.steps:
            for kind, values in step.marks.items():
                held = found.setdefault(step.column, {}).setdefault(kind, {})
                held.update(values)
                if kind != LABEL:
                    for withdrawn in [node for node, value in values.items() if value is None]:
                        del held[withdrawn]
        return found

    def marks(self, kind: str, column: str | None = None) -> Mapping[str, str | None]:
        """The marks of one kind that are in force, by node. The present files may lack some of the nodes."""
        return self.marks_in_force.get(column, {}).get(kind, {})

    def with_marks(self, marks: Marks, column: str | None = None, *, title: str) -> "Project":
        """With these marks, as one step. No kind or value may name a node or a column."""
        return self._with_step(Step(title, column, {kind: dict(values) for kind, values in marks.items()}))

    def labels(self, column: str) -> dict[str, LabelEdit]:
        """The last edit of each node, under this class column."""
        chosen = self.marks(CHOSEN, column)
        labels = self.marks(LABEL, column)
        return {node: LabelEdit(node, label, chosen.get(node) or "hand") for node, label in labels.items()}

    def with_labels(self, labels: Mapping[str, str | None], chosen: Mapping[str, str], column: str) -> "Project":
        marks = {LABEL: labels, CHOSEN: {node: chosen[node] for node in labels}}
        return self.with_marks(marks, column, title=counted(len(labels), "label"))

    def answer(self, question: str, column: str) -> Answer | None:
        return self.answers.get(question, {}).get(column)

    def with_answer(self, question: str, column: str, answer: Answer | None) -> "Project":
        """None takes the answer back. Neither the question nor the answer may name a node or a column."""
        given = {**self.answers.get(question, {}), column: answer}
        kept = {name: value for name, value in given.items() if value is not None}
        return replace(self, answers={**self.answers, question: kept})

    def with_files(self, files: Iterable[StoredFile], options: Mapping[str, Any], *, title: str) -> "Project":
        """With these files and options alone, as one step. Of two files with one name and role, the later stays."""
        distinct = tuple({(file.name, file.role): file for file in files}.values())
        project = self._with_step(Step(title, None, {}, self.version)).at(Version(distinct, options, None))
        too_old = [step for step in project.steps if step.other_version][:-KEPT_VERSIONS]
        return replace(project, steps=tuple(step for step in project.steps if not any(step is old for old in too_old)))

    @property
    def version(self) -> Version:
        return Version(self.files, self.options, self.generator)

    def at(self, version: Version) -> "Project":
        return replace(self, files=version.files, options=version.options, generator=version.generator)

    def last_step(self, column: str | None) -> Step | None:
        """What Undo takes back under this class column. Adding a file lost nothing, and is passed over."""
        changes = [step for step in self.steps if step.other_version]
        replacement = next((step for step in changes[-1:] if self.lacks_files_of(step)), None)
        steps = (step for step in reversed(self.steps) if step is replacement or not step.other_version)
        return next((step for step in steps if step.title and step.column in (column, None)), None)

    def lacks_files_of(self, step: Step) -> bool:
        """Whether the step replaced or removed a file."""
        return step.other_version is not None and not set(step.other_version.files) <= set(self.files)

    def next_step(self, column: str | None) -> Step | None:
        """What Redo brings back on a page that shows this class column."""
        return next((step for step in reversed(self.undone) if step.column in (column, None)), None)

    def undo(self, step: Step) -> "Project":
        """Without this step, whatever came after it. One that is gone already changes nothing."""
        if step not in self.steps:
            return self
        project, turned = self._swapped(step)
        return replace(project, steps=_without(self.steps, step), undone=(*self.undone, turned))

    def redo(self, step: Step) -> "Project":
        if step not in self.undone:
            return self
        project, turned = self._swapped(step)
        return replace(project, steps=(*self.steps, turned), undone=_without(self.undone, step))

    def without_history(self) -> "Project":
        """With only the marks in force, which cannot be undone, and only the present files."""
        steps = tuple(Step("", column, marks) for column, marks in self.marks_in_force.items())
        return replace(self, steps=steps, undone=())

    def _swapped(self, step: Step) -> tuple["Project", Step]:
        """The project and the step, each with the other's files."""
        if step.other_version is None:
            return self, step
        return self.at(step.other_version), step._replace(other_version=self.version)

    def _with_step(self, step: Step) -> "Project":
        return replace(self, steps=(*self.steps, step), undone=())


def _without(steps: tuple[Step, ...], step: Step) -> tuple[Step, ...]:
    """Of two steps that are alike, the later goes."""
    place = max(place for place, each in enumerate(steps) if each == step)
    return steps[:place] + steps[place + 1 :]
