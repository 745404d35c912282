"""One list of ids for all the files of a graph."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pyarrow.compute as pc

from ..._utils.arrays import Array, Integers
from ..options import Options
from ..tables.cells import Column, flags
from ..tables.left_out import LeftOut
from ..tables.network import EdgeList, NodeList, first_rows, is_called, number_ids
from ..tables.spellings import usual_spellings


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Joined:
    """Lists of edges and of nodes, numbered alike."""

    name: str
    ids: Array
    layers: list[EdgeList]
    """One for each file of edges. All are over the same nodes, so every choice of them gets the same splits."""
    lists: list[NodeList]
    population: str | None = None
    metric: str = "accuracy"
    notes: tuple[str, ...] = ()
    left_out: tuple[LeftOut, ...] = ()
    """The files and sheets that are not used."""
    has_no_edges: bool = False
    """Whether the files list only nodes, which are then linked by their features."""
    order_in_doubt: bool = False

    @classmethod
    def joined(cls, name: str, layers: list[EdgeList], lists: list[NodeList], notes: tuple[str, ...] = ()) -> Self:
        """Number the nodes of all the lists alike."""
        ids, places = _united([edges.ids for edges in layers] + [nodes.ids for nodes in lists])
        in_tables = any(edges.ends for edges in layers) or any(nodes.id_column for nodes in lists)
        if in_tables and (usual := usual_spellings(ids, places[len(layers) :])):
            ids, (place,) = _united(usual[:1])
            places, notes = [np.append(place, np.int32(-1))[each] for each in places], (*notes, usual[1])
        population = hashlib.sha256("\0".join(ids.to_pylist()).encode()).hexdigest() if layers[1:] else None
        tables = [edges.table for edges in layers] + [nodes.table for nodes in lists[:1]]
        rows = next((own for table, own in zip(tables, places, strict=False) if table.is_array), None)
        if rows is not None:
            ids, places = _in_order_of(rows, ids, places)
        layers = [_renumbered(edges, ids, new) for edges, new in zip(layers, places, strict=False)]
        lists = [replace(nodes, places=place) for nodes, place in zip(lists, places[len(layers) :], strict=True)]
        return cls(
            name=name,
            ids=ids.to_numpy(),
            layers=layers,
            lists=lists,
            population=population,
            notes=notes,
            order_in_doubt=rows is None and _suggests_another_order(ids, lists),
        )

    @property
    def layer_names(self) -> list[str]:
        return [edges.table.name for edges in self.layers]

    def has_directions(self, options: Options) -> bool:
        """As the options say, or else if every chosen file declares them."""
        if options.directions is None:
            return all(edges.directed for edges in self.chosen_layers(options.layers))
        return options.directions

    def chosen_layers(self, wanted: Sequence[str]) -> list[EdgeList]:
        """The layers with these file names, with or without the suffix. All of them, unless only files are named."""
        names = self.layer_names
        if not all(any(is_called(layer, [name]) for layer in names) for name in wanted):
            return self.layers
        chosen = wanted if set(wanted) <= set(names) else [name for name in names if is_called(name, wanted)]
        return [edges for edges in self.layers if edges.table.name in (chosen or names)]


def _renumbered(edges: EdgeList, ids: Column, new: Integers) -> EdgeList:
    if np.array_equal(new, np.arange(len(new))):
        return replace(edges, ids=ids)
    return replace(edges, ids=ids, source=new[edges.source], target=new[edges.target])


def _in_order_of(rows: Integers, ids: Column, places: list[Integers]) -> tuple[Column, list[Integers]]:
    """Renumber the nodes so that these come first, in this order."""
    first = first_rows(rows, len(ids))
    order = np.argsort(np.where(first < 0, len(rows), first), kind="stable")
    # The last entry keeps -1, for an empty id, as it is.
    new = np.append(np.argsort(order), -1).astype(np.int32)
    return ids.take(order), [new[each] for each in places]


def _suggests_another_order(ids: Column, lists: list[NodeList]) -> bool:
    """Whether a list of nodes is not sorted as the ids are, or the ids are numbers that sort differently as text."""
    if any(np.any(np.diff(nodes.places[nodes.places >= 0]) < 0) for nodes in lists):
        return True
    return bool(flags(pc.ascii_is_decimal(ids)).all() and np.any(np.diff(pc.binary_length(ids).to_numpy()) < 0))


def _united(lists: Sequence[Column]) -> tuple[Column, list[Integers]]:
    """The sorted, distinct ids of these lists, and the place of every entry among them; -1 for an empty one."""
    ids, places = lists[0], list[Integers]([np.arange(len(lists[0]), dtype=np.int32)])
    if lists[1:] or not flags(pc.less(ids[:-1], ids[1:])).all():
        ids, places = number_ids(lists)
    blank = int(ids[:1].to_pylist() == [""])
    return ids[blank:], [each - blank for each in places]
