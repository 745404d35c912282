"""Node tables, joined one by one to the nodes of the edges."""

from collections.abc import Callable
from dataclasses import replace
from functools import reduce
from typing import Any

import pyarrow as pa

from ...errors import quoted
from ..detect.joins import SHIFTS, Join, Nodes, Ways, find_join, holds_names
from ..detect.node_columns import node_list
from ..files import stem
from ..options import MATCHES, Options
from ..tables.cells import Column, as_text, chained, is_blank, is_distinct, is_in, looked_up
from ..tables.network import EdgeList, NodeList
from ..tables.problems import Question
from ..tables.spellings import caseless, folded, shifted
from ..tables.table import Table


class Matching:
    """The nodes end up with the ids of the first node table, so that results can be joined back to it."""

    def __init__(self, layers: list[EdgeList], lists: list[NodeList]) -> None:
        ids = chained([chained([edges.ids for edges in layers] + [nodes.ids for nodes in lists]).unique()])
        are_rows = all(edges.are_rows for edges in layers)
        self._nodes = Nodes(layers[0].table.name, ids.filter(~is_blank(ids)), lists, are_rows, layers[0].sides)
        self.lists, self._renamings = lists, list[Callable[[Column], Column]]()

    def renamed(self, part: Any) -> Any:
        """A list with the ids of the first node table, where the edges have numbers or other spellings."""
        return replace(part, ids=reduce(lambda ids, rename: rename(ids), self._renamings, part.ids))

    def join(self, table: Table, options: Options, *, is_only: bool) -> None:
        """Append the table to `lists`."""
        table = replace(table, columns=table.columns or {"": chained([pa.repeat("", len(table))])})
        wanted = options.id if is_only else table.find(options.id or "")
        join, evidence = find_join(Ways(self._nodes, table, wanted, options.match), is_only=is_only)
        what = "the rows match" if join.is_by_row else f"the ids in {quoted(join.column)} match"
        table = table.guessing("", f"{what} {MATCHES[join.match]}", evidence)
        if join.match != "exact":
            table = table.noting(f"{table.name} was matched with {self._nodes.name} {MATCHES[join.match]}.")
        nodes = self._ignoring_case(node_list(table, join.column, self._nodes.ids, join.ids), options.match)
        if join.is_by_row and not holds_names(table, join.column):
            is_bare = len(table.columns) == 1 and table.header is None
            nodes = replace(nodes, id_column="row number", table=table.titled([stem(table.name)]) if is_bare else table)
        elif not any(each.id_column for each in self.lists):
            self._adopt_ids(join, as_text(table.columns[join.column]))
        self.lists.append(nodes)

    def _adopt_ids(self, join: Join, written: Column) -> None:
        if join.is_by_row:
            self._renamings.append(lambda ids: looked_up(folded(ids), join.ids, written, ids))
        elif join.match in SHIFTS:
            self._renamings.append(lambda ids: shifted(ids, SHIFTS[join.match]))
        elif join.match == "alike":
            self._renamings.append(lambda ids: looked_up(ids, join.ids, written))

    def _ignoring_case(self, nodes: NodeList, match: str | None) -> NodeList:
        """Two spellings of an id are merged without asking only if each file uses just one of them."""
        ids, name = self._nodes.ids, nodes.table.name
        unlisted = ids.filter(~is_in(ids, chained(each.ids for each in [nodes, *self.lists])))
        if not (len(unlisted) and len(twins := unlisted.filter(is_in(caseless(unlisted), caseless(nodes.ids))))):
            return nodes
        as_listed = looked_up(caseless(twins), caseless(nodes.ids), nodes.ids)
        taken = is_in(as_listed, ids)
        if not taken.any() and is_distinct(as_listed) and is_distinct(caseless(nodes.ids.unique())):
            note = f"{name}: ids such as {quoted(as_listed[0])} matched but for letter case."
            return replace(nodes, table=nodes.table.noting(note), ids=looked_up(nodes.ids, as_listed, twins))
        if match == "alike":
            self._renamings.insert(0, lambda ids: looked_up(ids, twins, as_listed))
        # Where many nodes are unlisted, some short ids are bound to differ only in case.
        elif match is None and 2 * len(twins) >= len(unlisted):
            one, other = quoted(twins[taken.argmax()]), quoted(as_listed[taken.argmax()])
            doubt = f"{self._nodes.name} has {one}, and {name} only {other}. Does letter case or a full stop matter?"
            raise Question(doubt, "match", {"They are one node": "alike", "They are two": "exact"})
        return nodes
