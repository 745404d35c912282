"""Nodes and edges that come one by one, each with its own attributes, as graph formats give them."""

from collections.abc import Mapping, Sequence, Set
from dataclasses import replace
from itertools import chain
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from ... import limits
from ..._utils.stopping import checkpoint
from ...errors import InputError, quoted
from ..tables import names
from ..tables.cells import Column, as_text, is_blank, is_distinct, is_in, looked_up, numbered
from ..tables.network import EdgeList, Network, NodeList, distinct_ids, number_ids
from ..tables.table import Table

_BATCH = 20_000
_ENDS = (" one end", " other end")
Listed = tuple[Table, list[Column]]
"""The attributes, and the ids of the nodes or both ends of the edges."""


class Listing:
    """Packs the text into columns as it comes, since Python's objects take ten times the memory."""

    def __init__(self, name: str, unit: str) -> None:
        self._name, self._unit, self._titles = name, unit, dict.fromkeys(_ENDS)
        self._waiting, self._batches = list[Mapping[str, str | None]](), list[pa.Table]()

    def add(self, record: Mapping[str, str], one: str | None, other: str | None = None) -> None:
        """A node with its id, or an edge with both its ends."""
        self._waiting.append({**record, _ENDS[0]: one, _ENDS[1]: other})
        if len(self._waiting) == _BATCH:
            self._pack()

    def finished(self) -> Listed:
        self._pack()
        cells = pa.concat_tables(self._batches, promote_options="default")
        table = Table.of(self._name, {title: cells[title] for title in cells.column_names[2:]}, len(cells), self._unit)
        return replace(table, is_typed=False), cells.columns[:2]

    def _pack(self) -> None:
        checkpoint()
        self._titles |= dict.fromkeys(chain.from_iterable(self._waiting))
        limits.check_table(sum(map(len, [self._waiting, *self._batches])), len(self._titles) - 2, self._name)
        self._batches.append(pa.Table.from_pylist(self._waiting, pa.schema(dict.fromkeys(self._titles, pa.string()))))
        self._waiting = []


def listed_network(nodes: Listed, edges: Listed, directed: Set[bool], *, strict: bool = False, **about: Any) -> Network:
    """An edge without a weight weighs 1. In a `strict` format, every node must be declared."""
    (node_table, (node_ids, *_)), (table, ends) = nodes, edges
    limits.check_nodes(len(node_table), table.name)
    ids, places = number_ids(ends, table.name)
    if ids[:1].to_pylist() == [""]:
        raise InputError(f"{table.name} has an edge without a source or a target. Give each edge both of its nodes.")
    if weight := names.first_named(list(table.columns), ("weight", "value")):
        table.columns[weight] = table.columns[weight].fill_null(pa.scalar(1).cast(table.columns[weight].type))
    node_list = NodeList(table=node_table, ids=distinct_ids(table.name, node_ids), **about)
    if strict and len(strays := ids.filter(~is_in(ids, node_list.ids))):
        raise InputError(f"{table.name} has an edge to {quoted(strays[0])}, which is no node's id. Add that node.")
    return Network(EdgeList.of(table, ids, places, directed, weights=(weight,) if weight else ()), node_list)


def with_real_ids(network: Network, titles: Sequence[str], prefix: str = "") -> Network:
    """Some writers number the nodes from 0, after `prefix`, and keep their real ids in one of these attributes."""
    edges, nodes, _ = network
    if nodes and nodes.ids.equals(pc.binary_join_element_wise(prefix, numbered(len(nodes.ids), 0), "")):
        for title in titles:
            others = dict(nodes.table.columns)
            if title in others and is_distinct(real := as_text(others.pop(title))) and not is_blank(real).any():
                named = replace(nodes, ids=real, file_ids=nodes.ids, table=replace(nodes.table, columns=others))
                return Network(replace(edges, ids=looked_up(edges.ids, nodes.ids, real)), named)
    return network
