"""The choices that turn files into a graph."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from typing import Any, Literal, TypeVar

import numpy as np

from ..errors import InputError, listed
from .tables.network import ROLES

MATCHES = {
    "exact": "as written",
    "alike": "ignoring zeros, prefixes and punctuation",
    "plus-one": "after adding 1 to the ids of the edges",
    "minus-one": "after taking 1 from the ids of the edges",
    "row-from-0": "by row number from 0",
    "row-from-1": "by row number from 1",
    "name": "by the nodes' other names",
}


@dataclass(frozen=True, kw_only=True)
class Layout:
    """How tables are laid out. A column is given by its name, or its number from 1; None means "guess"."""

    roles: Mapping[str, str] | None = None
    source: str | int | None = None
    target: str | int | None = None
    id: str | int | None = None
    match: str | None = None
    header: bool | None = None
    node_header: bool | None = None
    adjacency_list: bool | None = None
    split: str | None = None

    def __post_init__(self) -> None:
        if isinstance(self.target, list | tuple):
            object.__setattr__(self, "target", "+".join(map(str, self.target)))
        if not isinstance(self.roles or {}, Mapping):
            raise InputError('The option roles maps a file or a sheet to its role, as in {"Staff": "nodes"}.')
        for role in (self.roles or {}).values():
            _check("roles", role, ROLES)
        _check("match", self.match, list(MATCHES))
        for name in ("header", "node_header", "adjacency_list"):
            _check(name, getattr(self, name), (True, False))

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
    keep_class: tuple[str, ...] = ()
    bins: int | Sequence[float] | None = None
    features: tuple[str, ...] = ()
    directions: bool | None = None
    keep_self_loops: bool = False
    drop_unlabelled: bool = False
    largest_component: bool = False
    drop_bad_rows: bool = False
    layers: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        for name in ("missing", "keep_class", "features", "layers"):
            given = getattr(self, name)
            values = given if isinstance(given, Iterable) and not isinstance(given, str) else [given]
            object.__setattr__(self, name, tuple(map(str, values)))
        _check("decimal", self.decimal, (".", ","))
        bins: Any = None if np.isscalar(self.bins) and self.bins in (0, "none") else self.bins
        is_cuts = np.ndim(bins) == 1 and np.asarray(bins).dtype.kind in "iuf"
        if not (bins is None or is_cuts or (isinstance(bins, int | np.integer) and bins > 1)):
            raise InputError(f"The option bins takes a number of bins from 2, or a list of cut points, not {bins!r}.")
        object.__setattr__(self, "bins", bins if bins is None else np.asarray(bins).tolist())
        _check("directions", self.directions, (True, False))


def _check(option: str, value: Any, allowed: Sequence[Any]) -> None:
    if value is not None and value not in allowed:
        raise InputError(f"The option {option} takes {listed(allowed, 'or', 10)}, not {value!r}.")


LAYOUT = tuple(part.name for part in fields(Layout))
"""The options that must be settled before a Source exists."""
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
    layout = {name: options.get(name) for name in LAYOUT}
    return changed(Layout(), layout), {name: value for name, value in options.items() if name not in layout}
