"""One sorted list of ids for all the files of a graph."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pyarrow.compute as pc

from ..._utils.arrays import Array, Flags, Integers
from ...errors import InputError
from ..tables.cells import Column, counted, flags, is_in, listed, quoted
from ..tables.network import EdgeList, NodeList, is_called
from ..tables.numbering import number_ids
from .labels import Listed
from .spellings import usual_spellings


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Joined:
    """Lists of edges and of nodes, numbered alike."""

    name: str
    ids: Array
    layers: tuple[EdgeList, ...]
    """One for each file of edges. All are over the same nodes, so every choice of them gets the same splits."""
    lists: tuple[Listed, ...]
    population: str | None = None
    notes: tuple[str, ...] = ()

    @classmethod
    def joined(cls, name: str, layers: Sequence[EdgeList], lists: Sequence[NodeList]) -> Self:
        """Number the nodes of all the lists alike."""
        lists, notes = list(lists), list[str]()

        def united() -> tuple[Column, list[Integers]]:
            ids, places = unite([edges.ids for edges in layers] + [nodes.ids for nodes in lists])
            in_tables = any(edges.ends for edges in layers) or any(nodes.id_column for nodes in lists)
            if not in_tables or (usual := usual_spellings(ids, places[len(layers) :])) is None:
                return ids, places
            notes[:] = usual[1:]
            ids, (place,) = unite(usual[:1])
            return ids, [np.append(place, np.int32(-1))[each] for each in places]

        ids, places = united()
        in_edges = membership(len(ids), places[: len(layers)])
        for number, nodes in enumerate(lists):
            in_table = membership(len(ids), [places[len(layers) + number]])
            # A graph file's own nodes need no matching.
            if nodes.id_column and (other := respelt(nodes, ids, in_edges, in_table, layers[0].table.name)):
                lists[number] = other
                ids, places = united()
                in_edges = membership(len(ids), places[: len(layers)])
        source = cls(
            name=name,
            ids=ids.to_numpy(),
            layers=tuple(renumbered(edges, place, ids) for edges, place in zip(layers, places, strict=False)),
            lists=tuple(map(Listed, lists, places[len(layers) :])),
            notes=tuple(notes),
        )
        if len(layers) == 1:
            return source
        return replace(source, population=hashlib.sha256("\0".join(source.ids).encode()).hexdigest())

    @property
    def layer_names(self) -> list[str]:
        return [edges.table.name for edges in self.layers]

    def chosen_layers(self, wanted: Sequence[str]) -> list[EdgeList]:
        """The layers with these file names, with or without the suffix; all of them if none is named."""
        if unknown := [name for name in wanted if not any(is_called(layer, [name]) for layer in self.layer_names)]:
            raise InputError(
                f"There is no layer {quoted(unknown[0])}. Choose from {listed(self.layer_names, most=30)}."
            )
        exact = [edges for edges in self.layers if edges.table.name in wanted]
        if len(exact) == len(wanted):
            return exact or list(self.layers)
        return [edges for edges in self.layers if is_called(edges.table.name, wanted)]


def unite(lists: Sequence[Column]) -> tuple[Column, list[Integers]]:
    """The sorted, distinct ids of these lists, and the place of every entry among them; -1 for an empty one."""
    ids, *others = lists
    if not others and flags(pc.less(ids[:-1], ids[1:])).all():
        places: list[Integers] = [np.arange(len(ids), dtype=np.int32)]
    else:
        ids, places = number_ids(lists)
    blank = int(ids[:1].to_pylist() == [""])
    return ids[blank:], [each - blank for each in places]


def membership(count: int, places: Sequence[Integers]) -> Flags:
    member = np.zeros(count + 1, bool)
    for each in places:
        member[each] = True
    return member[:-1]


def respelt(nodes: NodeList, ids: Column, in_edges: Flags, in_table: Flags, edges_name: str) -> NodeList | None:
    """The node table with ids spelt as the edges spell them, where only letter case differs; None if none does.

    Ids are text, so two spellings are one node only when each file has just one of them.
    """
    strangers, unused = ids.filter(in_edges & ~in_table), ids.filter(in_table & ~in_edges)
    if not len(strangers):
        return None
    listed_ids = ids.filter(in_table)
    twin = pc.index_in(_folded(strangers), value_set=_folded(listed_ids).combine_chunks())
    if twin.null_count == len(twin):
        if not (in_edges & in_table).any() and len(unused):
            raise InputError(
                f"No id in {nodes.table.name} ({listed(unused[:3].to_pylist())}) is a node in {edges_name} "
                f"({listed(strangers[:3].to_pylist())}). Choose other columns, or write the ids alike in both."
            )
        return None
    as_in_edges, as_listed = strangers.filter(twin.is_valid()), listed_ids.take(twin.drop_null())
    single = len(as_listed.unique()) == len(as_listed) and len(_folded(listed_ids).unique()) == len(listed_ids)
    free = is_in(as_listed, unused)
    if single and free.all():
        swap = pc.index_in(nodes.ids, value_set=as_listed.combine_chunks())
        note = f"{counted(len(as_listed), 'id')} matched but for letter case, such as {quoted(as_listed[0])}."
        table = nodes.table.noting(f"{nodes.table.name}: {note}")
        return replace(nodes, table=table, ids=pc.coalesce(as_in_edges.take(swap), nodes.ids))
    first = int(np.argmin(free))
    doubt = (
        f"{edges_name} has the node {quoted(as_in_edges[first])}, and {nodes.table.name} has only "
        f"{quoted(as_listed[first])}, which differs in letter case."
    )
    # Where many nodes are unlisted, some short ids are bound to differ only in case.
    if len(as_in_edges) < len(strangers) / 2:
        return replace(nodes, table=nodes.table.noting(f"{doubt} They were read as two nodes."))
    raise InputError(f"{doubt} Spell them alike if they are one node, or list both in the node table if they are two.")


def renumbered(edges: EdgeList, place: Integers, ids: Column) -> EdgeList:
    if len(place) == len(ids) and np.array_equal(place, np.arange(len(ids))):
        return replace(edges, ids=ids)
    return replace(edges, ids=ids, source=place.take(edges.source), target=place.take(edges.target))


def _folded(ids: Column) -> Column:
    return pc.utf8_lower(pc.utf8_normalize(ids, "NFKD"))
