"""From ids as people type them to nodes."""

import re
import unicodedata
from collections.abc import Iterable
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from .._utils.arrays import Integers
from ..graph import Graph
from ..io.tables.cells import cell_text

NO_NODE = -1
_WHOLE_NUMBER = re.compile(r"^(\d+)\.0$")


class Matched(NamedTuple):
    nodes: Integers
    """Places in `graph.ids`, sorted and distinct."""
    unmatched: tuple[str, ...]


class NodeFinder:
    """Finds a node by its id, or else by the one id or name that has the same `spelling`."""

    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self._by_id = graph.derived("places by id", lambda: {node: place for place, node in enumerate(graph.ids)})

    @cached_property
    def _by_spelling(self) -> dict[str, int]:
        graph = self.graph
        names = graph.node_attributes[graph.name_column] if graph.name_column else ()
        by_id = graph.derived("places by spelling", lambda: _unambiguous(graph.ids))
        return _unambiguous(names) | by_id if len(names) else by_id

    def place(self, text: str) -> int:
        if text in self._by_id:
            return self._by_id[text]
        return self._by_spelling.get(spelling(text), NO_NODE)

    def __contains__(self, text: str) -> bool:
        return self.place(text) != NO_NODE

    def match(self, ids: Iterable[Any]) -> Matched:
        places = {text: self.place(text) for text in map(cell_text, ids) if text.strip()}
        found = np.array(sorted(set(places.values()) - {NO_NODE}), np.int64)
        return Matched(found, tuple(text for text, place in places.items() if place == NO_NODE))


def spelling(text: str) -> str:
    """Without what spreadsheets and typists vary: letter case, outer spaces, forms of accents, and a 7 as 7.0."""
    return _WHOLE_NUMBER.sub(r"\1", unicodedata.normalize("NFKC", text).strip().casefold())


def _unambiguous(texts: Iterable[str | None]) -> dict[str, int]:
    places: dict[str, int] = {}
    for place, text in enumerate(texts):
        if text:
            key = spelling(text)
            places[key] = NO_NODE if key in places else place
    return places
