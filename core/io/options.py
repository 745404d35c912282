"""The choices that turn files into a graph."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from typing import Any, Literal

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
LAYOUT = ("roles", "source", "target", "id", "match", "header", "node_header", "adjacency_list", "split")
"""The options that must be settled before a Source exists."""
_ALLOWED: dict[str, Sequence[Any]] = {"roles": ROLES, "match": list(MATCHES), "decimal": (".", ",")}


@dataclass(frozen=True, kw_only=True)
class Options:
    """Those of `load`. A column is given by its name, or its number from 1; None means "guess"."""

    roles: Mapping[str, str] | None = None
    source: str | int | None = None
    target: str | int | None = None
    id: str | int | None = None
    match: str | None = None
    header: bool | None = None
    node_header: bool | None = None
    adjacency_list: bool | None = None
    split: str | None = None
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

    def changed(self, changes: dict[str, Any], *, settled: Sequence[str] = LAYOUT) -> "Options":
        """With these changes, which must leave the `settled` options alone. None changes nothing."""
        known = [part.name for part in fields(self) if part.name not in settled]
        if unknown := [name for name, value in changes.items() if name not in known and value is not None]:
            raise InputError(f"The option {unknown[0]!r} does not apply here. These do: {listed(known, most=30)}.")
        return replace(self, **{name: _checked(name, value) for name, value in changes.items() if value is not None})

    def each(self, count: int) -> list["Options"]:
        """For several tables of edges, `source` and `target` may give a column for each, as in "2,1" or ",to"."""
        ends = (self.source, self.target)
        sides = [[part or None for part in str(end).split(",")] for end in ends]
        each = (side if len(side) == count > 1 else [end] * count for side, end in zip(sides, ends, strict=True))
        return [replace(self, source=source, target=target) for source, target in zip(*each, strict=True)]


def _checked(name: str, value: Any) -> Any:
    """An option's value in the form in which it is kept."""
    allowed = (True, False) if "bool" in str(Options.__annotations__[name]) else _ALLOWED.get(name)
    if name == "roles" and not isinstance(value, Mapping):
        raise InputError('The option roles maps a file or a sheet to its role, as in {"Staff": "nodes"}.')
    for each in value.values() if name == "roles" else [value]:
        if allowed and each not in allowed:
            raise InputError(f"The option {name} takes {listed(allowed, 'or', 10)}, not {each!r}.")
    if name in ("missing", "keep_class", "features", "layers"):
        return tuple(map(str, value if isinstance(value, Iterable) and not isinstance(value, str) else [value]))
    if name == "bins":
        bins = np.asarray(value)
        if (bins.ndim == 1 and bins.dtype.kind in "iuf") or (not bins.ndim and bins.dtype.kind in "iu" and bins > 1):
            return bins.tolist()
        if bins.tolist() not in (0, "none"):
            raise InputError(f"The option bins takes a number of bins from 2, or a list of cut points, not {value!r}.")
        return None
    if name == "target" and isinstance(value, list | tuple):
        return "+".join(map(str, value))
    return bool(value) if allowed == (True, False) else value
