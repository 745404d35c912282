"""Which column of a node table holds the ids."""

import numpy as np

from ...errors import InputError, listed
from ..tables import names
from ..tables.cells import Column, as_text, is_blank, is_in
from ..tables.network import NodeList
from ..tables.problems import NO_VALUE, Fault, misshapen
from ..tables.table import Table
from .rules import Finding, Guess


def _filled(table: Table) -> list[str]:
    return table.filled() or list(table.columns)


def index_in_a_commented_header(table: Table) -> Finding[str] | None:
    if _filled(table)[0] == "index" and "index" in table.comment:
        return Finding("index", "the edges of graph-tool and Netzschleuder refer to it")
    return None


def called_an_id(table: Table) -> Finding[str] | None:
    """A column called "name" counts only beside an untitled index. After one such as "code", it is a display name."""
    named = names.first_named(_filled(table), names.IDS)
    if named and (names.key(named) != "name" or _filled(table)[0] in table.untitled()):
        return Finding(named, "the header calls it so")
    return None


def first_column_but_the_class(table: Table) -> Finding[str]:
    filled = _filled(table)
    return Finding(
        next((name for name in filled if names.key(name) not in names.SURE_CLASSES), filled[0]), "it is first"
    )


ID_COLUMN: Guess[Table, str] = Guess([index_in_a_commented_header], [called_an_id], [first_column_but_the_class])


def likely_id(table: Table, wanted: str | int | None) -> str:
    """The column of ids, as far as the table alone can tell."""
    if wanted is not None:
        return table.get(wanted, "id")
    if not table.columns:
        raise InputError(f"{table.name} has no columns.")
    return ID_COLUMN.decide(table).answer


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
