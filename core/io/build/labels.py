"""The class and the attributes of each node, from the node lists."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..._utils.arrays import Array, Flags, Integers
from ...errors import InputError
from ...graph import UNLABELLED
from ..detect.node_columns import label_candidates
from ..tables.cells import as_array, is_blank, listed, quoted
from ..tables.classes import Classes, classes_of, plain
from ..tables.network import NodeList
from ..tables.problems import Fault, Question

NO_LABEL = "none"


class Listed(NamedTuple):
    """A node list, with each row's place among the graph's ids."""

    nodes: NodeList
    places: Integers

    def usable(self) -> Flags:
        usable = self.places >= 0
        for fault in self.nodes.faults:
            usable[fault.rows] = False
        return usable


def find_label(lists: Sequence[Listed], wanted: str | int | None) -> tuple[Listed, str] | None:
    """The list and the column that give the class. A node table comes before a graph file's own attributes."""
    for each in reversed(lists):
        table = each.nodes.table
        if wanted is not None:
            if name := table.find(wanted):
                return each, name
        elif len(candidates := label_candidates(each.nodes)) > 1:
            raise Question(f"{table.name}: which column is the class, {listed(candidates, 'or')}?", "label", candidates)
        elif candidates:
            return each, candidates[0]
    if wanted is None or plain(str(wanted)) == NO_LABEL:
        return None
    if not lists:
        raise InputError(f"There is no node table in which to find the class {quoted(wanted)}. Give one (--nodes).")
    return lists[-1], lists[-1].nodes.table.get(wanted, "class")


def label_nodes(each: Listed, column: str, count: int, missing: Sequence[str]) -> tuple[Classes, list[Fault]]:
    """Each node's class. A node that is listed in two classes gets neither."""
    table, usable = each.nodes.table, each.usable()
    values = table.columns[column].filter(usable)
    given = classes_of(values, missing, f"The column {quoted(column)} of {table.name}")
    rows, codes = np.flatnonzero(usable)[given.codes >= 0], given.codes[given.codes >= 0]
    places = each.places[rows]
    labels = np.full(count, UNLABELLED, np.int16)
    labels[places[::-1]] = codes[::-1]
    if not (differs := labels[places] != codes).any():
        return given._replace(codes=labels), []
    later = int(differs.argmax())
    earlier = int(np.argmax(places == places[later]))
    cause = (
        f"{table.where(rows[later])}: the node {quoted(each.nodes.ids[rows[later]])} has the class "
        f"{quoted(given.names[codes[later]])}, but {quoted(given.names[codes[earlier]])} "
        f"on {table.unit} {table.lines[rows[earlier]]}"
    )
    labels[places[differs]] = UNLABELLED
    return given._replace(codes=labels), [Fault(rows[labels[places] < 0], cause, "Give each node one class.")]


def node_attributes(lists: Sequence[Listed], count: int, label: str | None) -> dict[str, Array]:
    """Every column but the ids and the class. A node that is listed twice keeps its first value."""
    attributes = {}
    for each in lists:
        usable = each.usable()
        for name in each.nodes.attributes:
            if name == label:
                continue
            column = each.nodes.table.columns[name]
            rows = np.flatnonzero(usable & ~is_blank(column))[::-1]
            row_of = np.full(count, -1)
            row_of[each.places[rows]] = rows
            attributes[name] = as_array(column.take(np.ma.masked_less(row_of, 0)))
    return attributes
