"""What a project holds, and its description in JSON."""

import hashlib
import json
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal, NamedTuple, TypeAlias, get_args

from ..errors import InputError

FORMAT = 1
"""Goes up only when an earlier version would misread a project. Every earlier format must keep opening."""
MANIFEST = "project.json"
LONGEST_NAME = 60

Role: TypeAlias = Literal["edges", "nodes"]
Chosen: TypeAlias = Literal["hand", "suggested", "sample"]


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


class LabelEdit(NamedTuple):
    node: str
    label: str | None
    """None makes the node unlabelled."""
    chosen: Chosen
    """How the node came to be labelled. Only a random sample says how accurate the predictions are."""
    step: int
    """Edits that were made together are undone together."""
    column: str
    """The class column that it amends, or "" if there was none."""


@dataclass(frozen=True, kw_only=True)
class Project:
    """A graph's original files, the choices for reading them, and the labels added since."""

    name: str
    files: tuple[StoredFile, ...] = ()
    dataset: str | None = None
    """A graph of the catalogue, in place of files."""
    generator: Mapping[str, Any] | None = None
    """The options of `block_model`, while the files are as it made them."""
    options: Mapping[str, Any] = field(default_factory=dict)
    """Those of `load`."""
    edits: tuple[LabelEdit, ...] = ()
    samples: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """For each class column, the nodes that were drawn at random to check the estimate."""

    # A store sets these three. They are no part of the description, so a copy or a download has none of them.
    id: str = ""
    owner: str = ""
    shared: bool = False

    def file_names(self, role: Role) -> list[str]:
        return [file.name for file in self.files if file.role == role]

    def labels(self, column: str) -> dict[str, LabelEdit]:
        """The last edit of each node, under this class column."""
        return {edit.node: edit for edit in self.edits if edit.column in (column, "")}

    def with_labels(self, labels: Mapping[str, str | None], chosen: Mapping[str, Chosen], column: str) -> "Project":
        step = max((edit.step for edit in self.edits), default=0) + 1
        edits = (LabelEdit(node, label, chosen[node], step, column) for node, label in labels.items())
        return replace(self, edits=(*self.edits, *edits))

    def without_edits(self, edits: Iterable[LabelEdit]) -> "Project":
        undone = set(edits)
        return replace(self, edits=tuple(edit for edit in self.edits if edit not in undone))

    def with_files(self, files: Iterable[StoredFile]) -> "Project":
        """With these files alone. Of two with one name and role, the later stays."""
        return replace(self, files=tuple({(file.name, file.role): file for file in files}.values()), generator=None)

    def to_json(self) -> bytes:
        description = {
            "format": FORMAT,
            "name": self.name,
            "files": [file._asdict() for file in self.files],
            "dataset": self.dataset,
            "generator": self.generator,
            "options": self.options,
            "edits": [edit._asdict() for edit in self.edits],
            "samples": self.samples,
        }
        return json.dumps(description).encode()

    @staticmethod
    def from_json(text: bytes | None) -> "Project":
        try:
            description = json.loads(text or b"")
            if (version := description["format"]) <= FORMAT:
                return _from_description(description)
        except (ValueError, TypeError, KeyError, AttributeError, RecursionError) as error:
            raise DamagedProject(f"its {MANIFEST} cannot be read") from error
        raise InputError(f"This project has format {version}, and this AssortLab reads up to {FORMAT}. Upgrade it.")


def _from_description(description: dict[str, Any]) -> Project:
    project = Project(
        name=description["name"],
        files=tuple(StoredFile(**file) for file in description["files"]),
        dataset=description["dataset"],
        generator=description["generator"] and dict(description["generator"]),
        options=dict(description["options"]),
        edits=tuple(LabelEdit(**edit) for edit in description["edits"]),
        samples={column: tuple(map(str, nodes)) for column, nodes in description["samples"].items()},
    )
    texts = [project.name, project.dataset or "", *(file.name for file in project.files)]
    texts += [text for edit in project.edits for text in (edit.node, edit.label or "", edit.column)]
    "".join(texts).encode()  # Fails unless each is text that can be shown.
    if not (
        all(name.isidentifier() for name in project.generator or ())
        and not project.options.keys() & {"self", "name", "nodes"}
        and all(file.role in get_args(Role) and file.size >= 0 for file in project.files)
        and all(re.fullmatch("[0-9a-f]{64}", file.sha256) for file in project.files)
        and all(edit.chosen in get_args(Chosen) and edit.step > 0 for edit in project.edits)
    ):
        raise ValueError("A value is of the wrong kind.")
    return project
