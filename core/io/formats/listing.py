"""Nodes and edges that come one by one, each with its own attributes, as graph formats give them."""

from collections.abc import Mapping, Sequence, Set
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ... import limits
from ..._utils.stopping import checkpoint
from ...errors import InputError
from ..detect.matrices import distinct_ids
from ..tables import names
from ..tables.cells import Column, as_text, is_blank, is_distinct, is_in, quoted
from ..tables.network import EdgeList, Network, NodeList
from ..tables.numbering import number_ids
from ..tables.table import Table

_BATCH = 20_000


class Listing:
    """Packs the text into columns as it comes, since Python's objects take ten times the memory."""

    def __init__(self, name: str, unit: str) -> None:
        self._name, self._unit, self._count = name, unit, 0
        self._waiting: list[tuple[Mapping[str, str], str | None, str | None]] = []
        self._ids: tuple[list[pa.Array], list[pa.Array]] = ([], [])
        self._columns: dict[str, list[pa.Array]] = {}

    def add(self, record: Mapping[str, str], one: str | None, other: str | None = None) -> None:
        """A node with its id, or an edge with both its ends."""
        self._waiting.append((record, one, other))
        if len(self._waiting) == _BATCH:
            self._pack()

    def finished(self) -> tuple[Table, list[Column]]:
        self._pack()
        columns = {title: pa.chunked_array(chunks, pa.string()) for title, chunks in self._columns.items()}
        ids = [pa.chunked_array(chunks, pa.string()) for chunks in self._ids]
        return replace(Table.of(self._name, columns, self._count, self._unit), is_typed=False), ids

    def _pack(self) -> None:
        checkpoint()
        records = [each[0] for each in self._waiting]
        for title in dict.fromkeys(title for record in records for title in record):
            self._columns.setdefault(title, [])
        limits.check_table(self._count + len(records), len(self._columns), self._name)
        for title, chunks in self._columns.items():
            chunks += [] if chunks else [pa.nulls(self._count, pa.string())]
            chunks.append(pa.array([record.get(title) for record in records], pa.string()))
        for end, chunks in enumerate(self._ids, 1):
            chunks.append(pa.array([each[end] for each in self._waiting], pa.string()))
        self._count += len(records)
        self._waiting = []


def listed_network(
    nodes: tuple[Table, Sequence[Column]],
    edges: tuple[Table, Sequence[Column]],
    *,
    directed: bool | Set[bool],
    display: tuple[str, ...] = (),
) -> Network:
    """From the attributes and the ids of the nodes, and those of the edges. An edge without a weight weighs 1.

    `directed` may hold what the edges say one by one.
    """
    kinds = directed if isinstance(directed, Set) else {directed}
    (node_table, (node_ids, *_)), (table, ends) = nodes, edges
    limits.check_nodes(len(node_table), table.name)
    ids, (source, target) = number_ids(ends, table.name)
    if ids[:1].to_pylist() == [""]:
        raise InputError(f"{table.name} has an edge without a source or a target. Give each edge both of its nodes.")
    if weight := names.first_named(list(table.columns), ("weight", "value")):
        table.columns[weight] = table.columns[weight].fill_null(pa.scalar(1).cast(table.columns[weight].type))
    return Network(
        EdgeList(
            table=table,
            ids=ids,
            source=source,
            target=target,
            attributes=tuple(table.columns),
            weights=(weight,) if weight else (),
            directed=True in kinds,
            declares_directions=kinds == {True},
        ),
        NodeList(table=node_table, ids=distinct_ids(table.name, node_ids), display=display),
    )


def check_ends(network: Network) -> Network:
    """For formats in which every node must be declared."""
    edges, nodes, _ = network
    if nodes and len(strays := edges.ids.filter(~is_in(edges.ids, nodes.ids))):
        raise InputError(
            f"{edges.table.name} has an edge to {quoted(strays[0])}, which is no node's id. Add that node."
        )
    return network


def with_real_ids(network: Network, titles: Sequence[str], prefix: str = "") -> Network:
    """Some writers number the nodes from 0, after `prefix`, and keep their real ids in one of these attributes."""
    edges, nodes, _ = network
    assert nodes is not None
    numbers = pc.binary_join_element_wise(prefix, pa.array(np.arange(len(nodes.ids))).cast(pa.string()), "")
    if not nodes.ids.combine_chunks().equals(numbers):
        return network
    for title in titles:
        others = dict(nodes.table.columns)
        real = as_text(others.pop(title)) if title in others else None
        if real is not None and is_distinct(real) and not is_blank(real).any():
            ids = pc.coalesce(real.take(pc.index_in(edges.ids, value_set=numbers)), edges.ids)
            nodes = replace(nodes, ids=real, file_ids=nodes.ids, table=replace(nodes.table, columns=others))
            return Network(replace(edges, ids=ids), nodes)
    return network
