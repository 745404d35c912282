"""What every reader gives: lists of edges and of nodes, each still tied to the rows of its file."""

from collections.abc import Iterable, Set
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np

from ..._utils.arrays import Integers
from .cells import Column
from .problems import Fault
from .table import Table

ROLES = ("edges", "nodes", "features", "unused")


@dataclass(frozen=True, kw_only=True)
class EdgeList:
    table: Table
    """One row an edge. The columns of the ends are gone from `attributes`, but keep their place here."""
    ids: Column
    source: Integers
    """Places in `ids`."""
    target: Integers
    attributes: tuple[str, ...] = ()
    ends: tuple[str, str] | None = None
    weights: tuple[str, ...] = ()
    """The columns that may be the weight. One is taken; about several, or with "none" among them, we ask."""
    directed: bool = True
    """Whether the order of a row's ends is kept."""
    declares_directions: bool = False
    """Whether the file says that this order has a meaning."""
    mirror_once: bool = True
    faults: tuple[Fault, ...] = ()
    first_number: int | None = None
    """For a matrix without names, the number of its first row, which a node table may overrule."""

    @staticmethod
    def of(
        table: Table, ids: Column, source: Any, target: Any, directed: Set[bool | None], **others: Any
    ) -> "EdgeList":
        """From a table of attributes only. `directed` holds what the file says of its edges, None for nothing."""
        source, target = np.ascontiguousarray(source, np.int32), np.ascontiguousarray(target, np.int32)
        others = {"attributes": tuple(table.columns), "weights": ("weight",) * ("weight" in table.columns)} | others
        others |= {"directed": bool(directed - {False}), "declares_directions": directed == {True}}
        return EdgeList(table=table, ids=ids, source=source, target=target, **others)


@dataclass(frozen=True, kw_only=True)
class NodeList:
    table: Table
    ids: Column
    id_column: str | None = None
    label: str | None = None
    """The column that the format declares to be the class."""
    display: tuple[str, ...] = ()
    """Columns that the format declares to be for display."""
    faults: tuple[Fault, ...] = ()
    file_ids: Column | None = None
    """The numbers by which a graph file refers to nodes that we call by their names."""
    is_features: bool = False

    @property
    def attributes(self) -> list[str]:
        return [name for name in self.table.filled() if name != self.id_column and name not in self.table.untitled()]


class Network(NamedTuple):
    edges: EdgeList
    nodes: NodeList | None = None
    is_alternative: bool = False
    """One of several networks in a file, which need not belong together."""

    def with_label(self, column: str) -> "Network":
        """Take this node attribute as the class by default, if there is one."""
        if self.nodes is None or column not in self.nodes.table.columns:
            return self
        return self._replace(nodes=replace(self.nodes, label=column))


@dataclass
class Contents:
    """What some files hold. Tables are kept as they are until the other files show what their columns mean."""

    networks: list[Network] = field(default_factory=list)
    tables: dict[str, list[Table]] = field(default_factory=lambda: {role: [] for role in (*ROLES, "")})
    """By role, and under "" those whose role is not known yet."""


def is_called(name: str, wanted: Iterable[str]) -> bool:
    """Whether a file, sheet or relation goes by one of these names, where "a.xlsx, sheet B" goes by "a" and "B" too."""
    parts = [part.removeprefix("sheet ") for part in name.split(", ")]
    return not {name, *parts, parts[0].rpartition(".")[0], name.partition(", ")[2]}.isdisjoint(wanted)
