"""Which column of a node table holds the ids, and which the class."""

import re

import numpy as np

from ... import limits
from ...errors import InputError, listed
from ..tables import names
from ..tables.cells import Column, as_text, is_blank, is_in
from ..tables.classes import distinct_values
from ..tables.network import NodeList
from ..tables.numbers import has_fractions, mostly_numbers
from ..tables.problems import NO_VALUE, Fault, misshapen
from ..tables.table import Table

_DISPLAY = ("label", "labels", "name", "title", "displayname", "fullname", "id", "nxname")
_BOOKKEEPING = ("timeset", "selected", "suid", "sharedname", "pos", "nodenames")
_DRAWING = ("size", "r", "g", "b", "z", "shape", "index", "x", "y", "color", "visibility", "opacity")
_OF_STRUCTURE = "degree|centrality|betweenn|closeness|pagerank|eccentricity|clustering|triangles|reciproc|^weight$"


def likely_id(table: Table, wanted: str | int | None) -> str:
    """The column of ids, as far as the table alone can tell."""
    if wanted is not None:
        return table.get(wanted, "id")
    if not (filled := table.filled() or list(table.columns)):
        raise InputError(f"{table.name} has no columns.")
    named = names.first_named(filled, names.IDS)
    # graph-tool and Netzschleuder write the header as a comment, and their edges refer to "index".
    if filled[0] == "index" and "index" in table.comment:
        return filled[0]
    # "name" beside a first column such as "code" is more often for display.
    if named and (names.key(named) != "name" or filled[0] in table.untitled()):
        return named
    return next((name for name in filled if names.key(name) not in names.CLASSES[:3]), filled[0])


def node_list(table: Table, column: str, edge_ids: Column, ids: Column | None = None) -> NodeList:
    """The nodes in a table whose ids are in `column`. `ids` spells them as the edges do, if they do so differently."""
    ids = as_text(table.columns[column]) if ids is None else ids
    faults, empty = list(misshapen(table, edge_ids)), is_blank(ids)
    # One NA may be Namibia, but several that no edge names are gaps.
    if np.count_nonzero(gaps := is_in(ids, NO_VALUE)) > 1:
        empty |= gaps & ~is_in(ids, edge_ids)
    if len(rows := np.flatnonzero(empty)):
        beside = listed(table.cells(rows[0])) or "nothing"
        faults.append(Fault(rows, f"{table.where(rows[0])}: the id is empty, beside {beside}", "Fill it in."))
    return NodeList(table=table, ids=ids, id_column=column, faults=tuple(faults))


def label_candidates(nodes: NodeList) -> list[str]:
    """The columns that may be the class: one if that is clear, and none if there is no class."""
    columns, attributes = nodes.table.columns, nodes.attributes
    if len(attributes) > 200:
        attributes = [name for name in attributes if names.key(name) in names.CLASSES] or attributes[:200]
    if sure := names.first_named(attributes, names.CLASSES[:3]) or (nodes.label in columns and nodes.label):
        return [sure]
    if "class" in columns:
        return []
    sizes = {name: len(distinct_values(columns[name])) for name in attributes}
    counts = {name: int(np.count_nonzero(~is_blank(columns[name]))) for name in attributes}
    drawing = _BOOKKEEPING + _DRAWING * ({"x", "y"} <= set(map(names.key, attributes)))

    def is_name(name: str) -> bool:
        return sizes[name] == counts[name] or sizes[name] > max(10, 0.8 * counts[name])

    def is_display(name: str) -> bool:
        # Two labelled nodes in two classes are all distinct too, so it takes more to make "label" a display name.
        is_rare = is_name(name) or sizes[name] > max(10, counts[name] / 2)
        return name == nodes.display or (names.key(name) in _DISPLAY and is_rare and counts[name] > 3)

    left = [name for name in attributes if sizes[name] and not is_display(name) and names.key(name) not in drawing]
    left = [name for name in left if not (re.search(_OF_STRUCTURE, name, re.I) and mostly_numbers(columns[name]))]
    left = [name for name in left if not (sizes[name] > 12 and has_fractions(columns[name]))]
    likely = [name for name in left if 1 < sizes[name] <= limits.CLASSES and not is_name(name)]
    # Failing that, the user must learn why a table's only column, or one with a single value, is no class.
    meant = [name for name in left if sizes[name] == 1 or not (left[1:] or (is_name(name) and counts[name] > 10))]
    likely = likely or (left if any(counts[name] < 4 for name in left) else meant if nodes.id_column else [])
    # GML and GEXF call the display name "label", but it is the class if nothing else is and its values repeat.
    repeating = [name for name in sizes if sizes[name] <= min(counts[name] / 2, limits.CLASSES)]
    likely = likely or [name for name in repeating if name == nodes.display and sizes[name] > 1]
    return [name for name in likely if name in ("label", "labels") and name in repeating][:1] or likely
