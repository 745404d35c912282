"""Which column of a node table holds the ids, and which the class."""

import numpy as np
import pyarrow.compute as pc

from ... import limits
from ...errors import InputError
from ..tables import names
from ..tables.cells import Column, as_text, flags, is_blank, listed, quoted
from ..tables.classes import distinct_values
from ..tables.network import NodeList
from ..tables.numbers import has_fractions
from ..tables.problems import Fault, Question, misshapen
from ..tables.table import Table

_DISPLAY = ("label", "name", "title", "displayname", "fullname", "id", "nxname")
_DRAWING = ("size", "r", "g", "b", "z", "shape", "timeset", "index")


def likely_id(table: Table, wanted: str | int | None) -> str:
    """The column of ids, as far as the table alone can tell."""
    if wanted is not None:
        return table.get(wanted, "id")
    filled = table.filled() or list(table.columns)
    if not filled:
        raise InputError(f"{table.name} has no columns.")
    named = names.first_named(filled, names.IDS)
    # "name" beside a first column such as "code" is more often for display.
    if named and (names.key(named) != "name" or filled[0] in table.untitled()):
        return named
    return next((name for name in filled if names.key(name) not in names.CLASSES[:3]), filled[0])


def node_list(table: Table, wanted: str | int | None, edge_ids: Column) -> NodeList:
    """The nodes in a table whose header is settled. `edge_ids` are the ids that the edges use."""
    column = likely_id(table, wanted)
    if wanted is None and len(table) and len(edge_ids):
        column = _checked_id(table, column, edge_ids)
    ids = as_text(table.columns[column])
    faults = misshapen(table, edge_ids)
    if len(rows := np.flatnonzero(is_blank(ids))):
        beside = listed([cell for cell in table.row(rows[0]) if cell]) or "nothing"
        faults.append(Fault(rows, f"{table.where(rows[0])}: the id is empty, beside {beside}", "Fill it in."))
    return NodeList(table=table, ids=ids, id_column=column, faults=tuple(faults))


def _checked_id(table: Table, likely: str, edge_ids: Column) -> str:
    """Ask if another column names the nodes of the edges better."""

    def distinct(name: str) -> bool:
        start = table.columns[name][:2000]
        return len(start.unique()) >= 0.9 * len(start)

    def matches(name: str) -> int:
        values = pc.utf8_lower(as_text(table.columns[name])).combine_chunks()
        return int(np.count_nonzero(flags(pc.is_in(pc.utf8_lower(edge_ids), value_set=values))))

    rivals = [name for name in table.filled()[:50] if name != likely and distinct(name)]
    if not rivals:
        return likely
    own = matches(likely)
    rival, best = max(((name, matches(name)) for name in rivals), key=lambda each: each[1])
    is_named = names.key(likely) in names.IDS
    is_index = likely in table.untitled() and not table.columns[likely].equals(table.columns[rival])
    if best > own and not is_named and (not own or (is_index and best == len(edge_ids))):
        return rival
    if best > own * (2 if is_named else 1) or (is_index and best == own > 0 and len(table.filled()) > 2):
        raise Question(
            f"{table.name}: the column {quoted(likely)} matches {own:,} of the {len(edge_ids):,} nodes in the edges, "
            f"and the column {quoted(rival)} matches {best:,}. Which holds the ids?",
            "id",
            (rival, likely),
        )
    return likely


def label_candidates(nodes: NodeList) -> list[str]:
    """The columns that may be the class: one if that is clear, and none if there is no class."""
    columns, attributes = nodes.table.columns, nodes.attributes
    if len(attributes) > 200:
        attributes = [name for name in attributes if names.key(name) in names.CLASSES] or attributes[:200]
    if sure := names.first_named(attributes, names.CLASSES[:3]) or nodes.label:
        return [sure]
    if "class" in columns:
        return []
    sizes = {name: len(distinct_values(columns[name])) for name in attributes}
    counts = {name: int(np.count_nonzero(~is_blank(columns[name]))) for name in attributes}
    keys = {names.key(name) for name in attributes}
    drawing = (*_DRAWING, "x", "y", "color") if {"x", "y"} <= keys else ("timeset",)

    def is_name(name: str) -> bool:
        return sizes[name] == counts[name] or sizes[name] > max(limits.CLASSES, counts[name] / 2)

    def is_display(name: str) -> bool:
        # Two labelled nodes in two classes are all distinct too, so it takes more to make "label" a display name.
        return name in nodes.display or (names.key(name) in _DISPLAY and is_name(name) and counts[name] > 3)

    left = [name for name in attributes if sizes[name] and not is_display(name) and names.key(name) not in drawing]
    left = [name for name in left if not (has_fractions(columns[name]) and is_name(name))]
    for unlikely in (is_name, lambda name: sizes[name] > limits.CLASSES, lambda name: sizes[name] == 1):
        left = [name for name in left if not unlikely(name)] or left
    # GML and GEXF call the display name "label", but it is the class if nothing else is and its values repeat.
    left = left or [name for name in nodes.display if name in sizes and 1 < sizes[name] <= counts[name] / 2]
    labels = [name for name in left if name in ("label", "labels") and sizes[name] <= counts[name] / 2]
    return labels[:1] or left
