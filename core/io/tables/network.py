"""What every reader gives: lists of edges and of nodes, with their ids numbered, and still tied to their files."""

from collections.abc import Iterable, Sequence, Set
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ... import limits
from ..._utils import parallel
from ..._utils.arrays import Flags, Integers
from ...errors import InputError, quoted
from ..option_types import ROLES
from . import hashing
from .cells import Column, chained, flags, is_blank, is_distinct
from .left_out import WHOLE, LeftOut
from .problems import Fault
from .table import Table

_MANY_CELLS = 200_000
"""Fewer are not worth loading a kernel for."""


@dataclass(frozen=True, kw_only=True)
class EdgeList:
    table: Table
    """One row an edge. The columns of the `ends` keep their place here, but not their cells."""
    ids: Column
    source: Integers
    """Places in `ids`."""
    target: Integers
    attributes: tuple[str, ...] = ()
    ends: tuple[str, str] | None = None
    weights: tuple[str, ...] = ()
    """The columns that may be the weight. One is taken; about several, or with "none" among them, we ask."""
    directed: bool | None = None
    """What the file declares. Without a word from it, the order of a row's ends is kept but does not count."""
    mirror_once: bool = True
    """Whether a list that gives every pair in both directions, with equal weights, counts each pair once."""
    faults: tuple[Fault, ...] = ()
    sides: tuple[str, str] | None = None
    """What the sources and the targets are called, if they are two kinds of things that were numbered separately."""
    are_rows: bool = False
    """Whether the ids only number the rows of an array, so that a node table may overrule them."""

    @staticmethod
    def of(table: Table, ids: Column, places: Any, directed: Set[bool | None], **others: Any) -> "EdgeList":
        """From a table of attributes only. `directed` holds all that the file says of its edges."""
        source, target = (np.ascontiguousarray(end, np.int32) for end in places)
        weights = ("weight",) if "weight" in table.columns else ()
        others = {"attributes": tuple(table.columns), "weights": weights} | others
        declared = None if len(directed) > 1 else next(iter(directed), False)
        return EdgeList(table=table, ids=ids, source=source, target=target, directed=declared, **others)


@dataclass(frozen=True, kw_only=True)
class NodeList:
    table: Table
    ids: Column
    id_column: str | None = None
    label: str | None = None
    """The column that the format declares to be the class."""
    display: str | None = None
    """The column that the format declares to hold the nodes' display names."""
    faults: tuple[Fault, ...] = ()
    file_ids: Column | None = None
    """The numbers by which a graph file refers to nodes that we call by their names."""
    is_features: bool = False
    places: Integers = field(default_factory=lambda: np.zeros(0, np.int32))
    """Once the files are joined, each row's place among the graph's ids."""

    @property
    def attributes(self) -> list[str]:
        left_out = {self.id_column, *self.table.untitled()}
        return [name for name in self.table.filled() if name not in left_out]

    @property
    def matrices(self) -> dict[str, Any]:
        """Its features without names, by what the option `features` calls them."""
        return {**self.table.vectors, **({} if self.table.matrix is None else {self.table.name: self.table.matrix})}

    @property
    def usable(self) -> Flags:
        return (self.places >= 0) & ~membership(len(self.places), [fault.rows for fault in self.faults])


class Network(NamedTuple):
    edges: EdgeList
    nodes: NodeList | None = None
    is_alternative: bool = False
    """One of several networks in a file, which need not belong together."""


@dataclass
class Contents:
    """What some files hold. Tables are kept as they are until the other files show what their columns mean."""

    networks: list[Network] = field(default_factory=list)
    tables: dict[str, list[Table]] = field(default_factory=lambda: {role: [] for role in (*ROLES, "")})
    """By role, and under "" those whose role is not known yet."""
    left_out: list[LeftOut] = field(default_factory=list)
    """The files and sheets that are not used."""

    def add(self, table: Table, role: str, reason: str) -> None:
        """The `reason` is for a table that is unused."""
        self.tables[role].append(table)
        if role == "unused":
            self.leave_out(table.name, reason)

    def leave_out(self, name: str, reason: str) -> None:
        self.left_out.append(LeftOut(name, WHOLE, reason))


def is_called(name: str, wanted: Iterable[str]) -> bool:
    """Whether a file, sheet or relation goes by one of these names, where "a.xlsx, sheet B" goes by "a" and "B" too."""
    parts = [part.removeprefix("sheet ") for part in name.split(", ")]
    return not {name, *parts, parts[0].rpartition(".")[0], name.partition(", ")[2]}.isdisjoint(wanted)


def membership(count: int, places: Iterable[Integers]) -> Flags:
    """A mask of the given length that is true at these places. A place of -1 is ignored."""
    member = np.zeros(count + 1, bool)
    for each in places:
        member[each] = True
    return member[:-1]


def first_rows(places: Integers, count: int) -> Integers:
    """For each place up to the given count, the first row that has it, or -1."""
    rows = np.full(count + 1, -1)
    rows[places[::-1]] = np.arange(len(places))[::-1]
    return rows[:-1]


def number_ids(columns: Sequence[Column], where: str = "The graph") -> tuple[Column, list[Integers]]:
    """The distinct ids in these columns as sorted text, and each cell's place among them. "" counts as an id."""
    if len(cells := chained(columns)) < _MANY_CELLS:
        encoded = cells.dictionary_encode().combine_chunks()
        ids, codes = encoded.dictionary, encoded.indices.to_numpy()
    else:
        ids, codes = hashing.encode(cells, where)
    limits.check_nodes(len(ids) - int(is_blank(ids).sum()), where)
    order = _sorting_order(ids)
    place = np.empty(len(ids), np.int32)
    place[order] = np.arange(len(ids))
    return chained([ids.take(order)]), np.split(parallel.taken(place, codes), np.cumsum([*map(len, columns)])[:-1])


def _sorting_order(ids: pa.Array) -> Integers:
    """Many ids are sorted in two halves at once, on either side of a sample's median."""
    if len(ids) < _MANY_CELLS:
        return pc.sort_indices(ids).to_numpy()
    sample = ids[:: len(ids) // 1000].sort()
    is_low = flags(pc.less(ids, sample[len(sample) // 2]))
    halves = np.flatnonzero(is_low), np.flatnonzero(~is_low)
    return np.concatenate(parallel.run(lambda half: half[pc.sort_indices(ids.take(half)).to_numpy()], halves))


def distinct_ids(name: str, ids: Any) -> Column:
    if is_blank(text := chained([ids])).any():
        raise InputError(f"{name} has a node without an id. Give every node one.")
    if not is_distinct(text):
        twice = text.to_pandas().mode()[0]
        raise InputError(f"{name} has two nodes with the id {quoted(twice)}. Ids are compared as text and must differ.")
    return text
