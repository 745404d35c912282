"""The choices that turn files into a graph."""

from collections.abc import Iterable
from dataclasses import dataclass, fields, replace
from typing import Any, Literal, TypeVar

from ..errors import InputError
from .tables.cells import listed


@dataclass(frozen=True, kw_only=True)
class Layout:
    """How tables are laid out. A column is given by its name, or its number from 1; None means "guess"."""

    source: str | int | None = None
    target: str | int | None = None
    id: str | int | None = None
    header: bool | None = None
    node_header: bool | None = None

    def each(self, count: int) -> list["Layout"]:
        """For several tables of edges, `source` and `target` may give a column for each, as in "2,1" or ",to"."""

        def split(given: str | int | None) -> list[Any]:
            parts = str(given).split(",")
            return [part or None for part in parts] if len(parts) == count > 1 else [given] * count

        ends = zip(split(self.source), split(self.target), strict=True)
        return [replace(self, source=source, target=target) for source, target in ends]


@dataclass(frozen=True, kw_only=True)
class Options:
    """What to make of the rows, once they are read."""

    label: str | int | None = None
    weight: str | int | None = None
    log_weights: bool = False
    decimal: Literal[".", ","] | None = None
    missing: tuple[str, ...] = ()
    keep_self_loops: bool = False
    drop_unlabelled: bool = False
    largest_component: bool = False
    drop_bad_rows: bool = False
    layers: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        for name in ("missing", "layers"):
            given = getattr(self, name)
            values = given if isinstance(given, Iterable) and not isinstance(given, str) else [given]
            object.__setattr__(self, name, tuple(map(str, values)))
        if self.decimal not in (None, ".", ","):
            raise InputError(f"The decimal mark is '.' or ',', not {self.decimal!r}.")


Choices = TypeVar("Choices", Layout, Options)


def changed(choices: Choices, changes: dict[str, Any]) -> Choices:
    """The choices with these changes; None changes nothing."""
    changes = {name: value for name, value in changes.items() if value is not None}
    known = [part.name for part in fields(choices)]
    if unknown := [name for name in changes if name not in known]:
        raise InputError(f"The option {unknown[0]!r} does not apply here. These do: {listed(known, most=20)}.")
    return replace(choices, **changes)


def split_options(options: dict[str, Any]) -> tuple[Layout, dict[str, Any]]:
    """The layout, and the other options."""
    layout = {part.name: options.get(part.name) for part in fields(Layout)}
    for name in ("header", "node_header"):
        if layout[name] not in (None, True, False):
            raise InputError(f"The option {name} is True or False, not {layout[name]!r}.")
    return changed(Layout(), layout), {name: value for name, value in options.items() if name not in layout}
