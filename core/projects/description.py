"""A project as JSON, in today's format and from the earlier one."""

import json
import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from itertools import groupby
from typing import Any, TypeVar, get_args

from ..errors import InputError, counted
from ..io import Source
from ..io.options import Options
from ..io.tables.cells import column_of, is_in
from ..io.tables.spellings import look_alikes
from .project import CHOSEN, LABEL, Answer, DamagedProject, Marks, Project, Role, Step, StoredFile, Version
from .reading import class_column

FORMAT = 2
"""Goes up only when an earlier version would misread a project. Every earlier format must keep opening."""
MANIFEST = "project.json"
LARGEST = 64 * 2**20
"""Bytes, which hold about a million labels."""

Value = TypeVar("Value")


def to_json(project: Project) -> bytes:
    description = {
        "format": FORMAT,
        "name": project.name,
        "dataset": project.dataset,
        **_version_as_json(project.version),
        "steps": [_step_as_json(step) for step in project.steps],
        "undone": [_step_as_json(step) for step in project.undone],
        "answers": project.answers,
    }
    return json.dumps(description).encode()


def _version_as_json(version: Version) -> dict[str, Any]:
    return version._asdict() | {"files": [file._asdict() for file in version.files]}


def _step_as_json(step: Step) -> dict[str, Any]:
    return step._asdict() | {"other_version": step.other_version and _version_as_json(step.other_version)}


def from_json(text: bytes | None, read: Callable[[Project], Source | None] = lambda _: None) -> Project:
    """`read` parses a project's files if it can, and is asked only for some projects of format 1."""
    try:
        description = json.loads(text or b"")
        if (version := description["format"]) > FORMAT:
            raise InputError(f"This project has format {version}, and this AssortLab reads up to {FORMAT}. Upgrade it.")
        project = _project(_from_format_1(description) if version == 1 else description)
    except InputError:
        raise
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError) as error:
        raise DamagedProject(f"its {MANIFEST} cannot be read") from error
    return _with_marks_placed(project, read) if version == 1 else project


def _with_marks_placed(project: Project, read: Callable[[Project], Source | None]) -> Project:
    """Give the marks of format 1 the class column and the ids that they have today."""
    # The nodes had the ids of the edges where those were only alike, and no zeros that a workbook only shows.
    may_be_respelt = project.options.get("match") == "alike" or any(".xls" in file.name for file in project.files)
    if not project.steps or not (may_be_respelt or "" in project.marks_in_force) or not (source := read(project)):
        return project
    # Labels without a column showed under every column. They go to the one that the project shows.
    steps = [step if step.column else step._replace(column=class_column(source)) for step in project.steps]
    if may_be_respelt:
        marked = column_of(sorted({node for step in steps for marks in step.marks.values() for node in marks}))
        ids = column_of(source.ids)
        best = max(look_alikes(marked, ids), key=lambda found: is_in(found, ids).sum(), default=marked)
        today = dict(zip(marked.to_pylist(), best.to_pylist(), strict=True))
        steps = [step._replace(marks=_under_ids(step.marks, today)) for step in steps]
    return replace(project, steps=tuple(steps))


def _under_ids(marks: Marks, ids: Mapping[str, str]) -> Marks:
    return {kind: {ids[node]: value for node, value in own.items()} for kind, own in marks.items()}


def _from_format_1(description: dict[str, Any]) -> dict[str, Any]:
    """It had a list of `edits`, each with the number of its step, and the nodes of `samples` by class column."""
    steps = [
        Step("the random sample", column, {"sample 1": dict.fromkeys(map(str, nodes), "drawn")})
        for column, nodes in description["samples"].items()
        if nodes
    ]
    for (_, column), group in groupby(description["edits"], key=lambda edit: (edit["step"], edit["column"])):
        edits = list(group)
        marks = {kind: {edit["node"]: edit[kind] for edit in edits} for kind in (LABEL, CHOSEN)}
        steps.append(Step(counted(len(edits), "label"), column, marks))
    return description | {"steps": [_step_as_json(step) for step in steps], "undone": [], "answers": {}}


def _project(description: Mapping[str, Any]) -> Project:
    project = Project(
        name=_text(description["name"]),
        dataset=_optional(_text, description["dataset"]),
        steps=tuple(map(_step, description["steps"])),
        undone=tuple(map(_step, description["undone"])),
        answers={question: _answers(given) for question, given in description["answers"].items()},
    )
    return project.at(_version(description))


def _step(step: Mapping[str, Any]) -> Step:
    for values in step["marks"].values():
        _text("".join([*values, *(value for value in values.values() if value is not None)]))
    column, other = _optional(_text, step["column"]), _optional(_version, step["other_version"])
    return Step(_text(step["title"]), column, step["marks"], other)


def _version(version: Mapping[str, Any]) -> Version:
    generator = _optional(dict, version["generator"])
    _require(all(name.isidentifier() for name in generator or ()))
    return Version(tuple(map(_file, version["files"])), _options(dict(version["options"])), generator)


def _file(given: Mapping[str, Any]) -> StoredFile:
    file = StoredFile(_text(given["name"]), given["role"], given["sha256"], given["size"])
    _require(file.role in get_args(Role) and file.size >= 0 and bool(re.fullmatch("[0-9a-f]{64}", file.sha256)))
    return file


def _options(options: dict[str, Any]) -> dict[str, Any]:
    try:
        Options().changed(options, with_layout=True)
    except InputError as error:
        raise DamagedProject(f"a stored choice is wrong. {str(error).rstrip('.')}") from error
    return options


def _answers(given: Mapping[str, Any]) -> Mapping[str, Answer]:
    _require(all(isinstance(answer, Answer) for answer in given.values()))
    return given


def _text(value: str) -> str:
    str.encode(value)  # Fails unless it is text that can be shown.
    return value


def _optional(check: Callable[[Any], Value], value: object) -> Value | None:
    return None if value is None else check(value)


def _require(holds: bool) -> None:
    if not holds:
        raise ValueError("A value is of the wrong kind.")
