"""The immutable Graph."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field, fields, replace
from functools import cached_property, partial
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

import numpy as np

from ._utils import parallel
from ._utils.arrays import Array, Flags, Floats, Integers, frozen
from .errors import InputError

if TYPE_CHECKING:
    import networkx as nx
    import pandas as pd
    from scipy import sparse

    from .adjacency import Neighbours

UNLABELLED = -1
Derived = TypeVar("Derived")


class Rows(NamedTuple):
    """The rows of a directed input as it gave them, with ends as node numbers."""

    source: Integers
    target: Integers
    weight: Floats


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Graph:
    """An undirected, weighted graph whose nodes may have a class. Make one with `load` or a `from_...` method.

    Nodes are numbered by their place in `ids`, which is sorted. Edges are sorted by (source, target), with
    source < target, or equal for a self-loop that was kept. Every weight is positive and finite.
    """

    ids: Array
    source: Integers
    target: Integers
    weight: Floats
    labels: Integers
    """For each node its place in `classes`, or -1."""
    classes: tuple[str, ...]
    name: str = "graph"
    node_attributes: Mapping[str, Array] = field(default_factory=dict)
    edge_attributes: Mapping[str, Array] = field(default_factory=dict)
    loops: Floats = field(default_factory=lambda: np.zeros(0))
    """For each node the weight of its self-loop in the input, kept or not; empty if there were none."""
    rows: Rows | None = None
    original_weight: Floats | None = None
    """Each edge's weight before any reweighting; None if there was none."""
    population: str | None = None
    """Graphs that name the same population are declared to have the same nodes."""
    _derived: dict[Hashable, Any] = field(default_factory=dict, init=False)

    def __post_init__(self) -> None:
        store = partial(object.__setattr__, self)
        types = {"ids": object, "source": np.int32, "target": np.int32, "labels": np.int16}
        for name, dtype in (types | dict.fromkeys(("weight", "loops", "original_weight"), np.float64)).items():
            if getattr(self, name) is not None:
                store(name, frozen(getattr(self, name), dtype))
        for name in ("node_attributes", "edge_attributes"):
            store(name, MappingProxyType({key: frozen(values) for key, values in getattr(self, name).items()}))
        store("classes", tuple(self.classes))
        if self.rows is not None:
            store("rows", Rows(*map(frozen, self.rows)))

    def __repr__(self) -> str:
        return f"<Graph {self.name}: {self.node_count} nodes, {self.edge_count} edges, {len(self.classes)} classes>"

    def __reduce__(self) -> tuple[Any, ...]:
        state = {part.name: getattr(self, part.name) for part in fields(self) if part.init}
        state |= {name: dict(state[name]) for name in ("node_attributes", "edge_attributes")}
        return partial(Graph, **state), ()

    def derived(self, key: Hashable, compute: Callable[[], Derived]) -> Derived:
        """Compute something from the structure once. Relabelled copies share it, so it must not depend on labels."""
        if key not in self._derived:
            self._derived[key] = compute()
        return self._derived[key]

    @property
    def node_count(self) -> int:
        return len(self.ids)

    @property
    def edge_count(self) -> int:
        """Distinct pairs of different nodes."""
        return self.derived("edge_count", lambda: int(np.count_nonzero(self.source != self.target)))

    @property
    def labelled_count(self) -> int:
        return int(np.count_nonzero(self.labels != UNLABELLED))

    @property
    def self_loop_count(self) -> int:
        """Nodes that had a self-loop in the input, kept or not."""
        return int(np.count_nonzero(self.loops))

    @property
    def class_sizes(self) -> Integers:
        return np.bincount(self.labels[self.labels != UNLABELLED], minlength=len(self.classes))

    @property
    def label_names(self) -> Array:
        """Each node's class name, or None."""
        return np.array([*self.classes, None], dtype=object)[self.labels]

    @property
    def degree(self) -> Integers:
        """Each node's number of neighbours; a kept self-loop makes it its own neighbour."""

        def count() -> Integers:
            other_end = self.target[self.source != self.target] if self.has_loops else self.target
            return frozen(np.diff(self.first_edge) + np.bincount(other_end, minlength=self.node_count))

        return self.derived("degree", count)

    @property
    def strength(self) -> Floats:
        """The row sums of W."""
        return self.derived("strength", lambda: frozen(self.weights @ np.ones(self.node_count)))

    @property
    def first_edge(self) -> Integers:
        """The edges whose source is node i are those from first_edge[i] up to first_edge[i + 1]."""
        nodes = np.arange(self.node_count + 1, dtype=np.int32)
        return self.derived("first_edge", lambda: frozen(np.searchsorted(self.source, nodes), np.int32))

    @property
    def has_loops(self) -> bool:
        """Whether any self-loop was kept as an edge."""
        return self.edge_count < len(self.source)

    @property
    def neighbours(self) -> Neighbours:
        from .adjacency import neighbour_lists

        return self.derived("neighbours", lambda: neighbour_lists(self.source, self.target, self.degree))

    @property
    def weights(self) -> sparse.csr_array:
        """The symmetric matrix W, read-only. A kept loop of weight w puts 2w on the diagonal."""
        from .adjacency import symmetric_matrix

        def build() -> sparse.csr_array:
            values = self.weight * (1 + (self.source == self.target)) if self.has_loops else self.weight
            return symmetric_matrix(self.neighbours, values)

        return self.derived("weights", build)

    @property
    def component(self) -> Integers:
        """For each node the number of its connected component."""
        from scipy.sparse import csgraph, csr_array

        def number() -> Integers:
            upper = csr_array((self.weight, self.target, self.first_edge), shape=(self.node_count,) * 2, copy=True)
            return frozen(csgraph.connected_components(upper, directed=False)[1])

        return self.derived("component", number)

    @property
    def structure_digest(self) -> str:
        """Changes with any id, edge, weight or edge attribute, and never with a label."""
        parts = (self.ids, self.source, self.target, self.weight, *self.edge_attributes.values())
        return self.derived("digest", lambda: _digest(list(self.edge_attributes), *parts))

    @cached_property
    def label_digest(self) -> str:
        return _digest(self.classes, self.labels)

    @cached_property
    def digest(self) -> str:
        """Covers all that a result or an export can depend on: the key for caches."""
        extras = (*self.node_attributes.values(), self.loops, *(self.rows or ()))
        before = () if self.original_weight is None else (self.original_weight,)
        names = [self.structure_digest, self.label_digest, self.name, self.population, *self.node_attributes]
        return _digest(names, *extras, *before)

    def index(self, ids: Any) -> Integers:
        """The node numbers of these ids."""
        wanted = np.array([str(node) for node in ([ids] if isinstance(ids, str) else ids)], dtype=object)
        places = np.minimum(np.searchsorted(self.ids, wanted), self.node_count - 1)
        if len(absent := wanted[self.ids[places] != wanted]):
            raise InputError(f"The graph has no node {absent[0]!r}.")
        return places

    def with_labels(self, labels: Mapping[Any, Any] | pd.Series | Array) -> Graph:
        """A copy with other labels: a class name for each id (others become unlabelled), or an array of codes."""
        if isinstance(labels, np.ndarray):
            in_range = labels.dtype.kind in "iu" and np.all((labels >= UNLABELLED) & (labels < len(self.classes)))
            if labels.shape != (self.node_count,) or not in_range:
                raise InputError(f"Give one code from -1 to {len(self.classes) - 1} for each node, or a mapping.")
            return self._same_structure(labels=labels.copy())
        import pandas as pd

        named = pd.Series(labels, dtype=object).dropna().map(str)
        classes = self.classes if set(named) <= set(self.classes) else tuple(sorted(set(named)))
        codes = np.full(self.node_count, UNLABELLED)
        codes[self.index(named.index)] = pd.Index(classes).get_indexer(pd.Index(named))
        return self._same_structure(labels=codes, classes=classes)

    def without_labels(self) -> Graph:
        """What scores, classifiers and layouts are handed. Node attributes go too, since one may repeat the class."""
        return self._same_structure(labels=np.full(self.node_count, UNLABELLED, np.int16), node_attributes={})

    def subgraph(self, keep: Flags) -> Graph:
        """The nodes flagged in `keep`, with the edges among them."""
        number = np.cumsum(keep) - 1
        inside = keep[self.source] & keep[self.target]
        rows = self.rows
        if rows is not None:
            kept = keep[rows.source] & keep[rows.target]
            rows = Rows(number[rows.source[kept]], number[rows.target[kept]], rows.weight[kept])
        return replace(
            self,
            ids=self.ids[keep],
            source=number[self.source[inside]],
            target=number[self.target[inside]],
            weight=self.weight[inside],
            labels=self.labels[keep],
            node_attributes={name: values[keep] for name, values in self.node_attributes.items()},
            edge_attributes={name: values[inside] for name, values in self.edge_attributes.items()},
            loops=self.loops[keep] if len(self.loops) else self.loops,
            rows=rows,
            original_weight=None if self.original_weight is None else self.original_weight[inside],
        )

    def with_weights(self, weight: Floats) -> Graph:
        """A copy with another weight for each edge, without the edges that get 0. It remembers the old weights."""
        before = self.weight if self.original_weight is None else self.original_weight
        if weight is self.weight:
            return self._same_structure(original_weight=before)
        columns = [self.source, self.target, weight, before, *self.edge_attributes.values()]
        source, target, weight, before, *others = parallel.selected(columns, weight > 0)
        attributes = dict(zip(self.edge_attributes, others, strict=True))
        return replace(
            self, source=source, target=target, weight=weight, original_weight=before, edge_attributes=attributes
        )

    def _same_structure(self, **changes: Any) -> Graph:
        copy = replace(self, **changes)
        object.__setattr__(copy, "_derived", self._derived)
        return copy

    @staticmethod
    def from_networkx(graph: nx.Graph, **options: Any) -> Graph:
        """From a NetworkX graph; `label` names the node attribute that holds the class. Options are `load`'s."""
        from .io import objects

        return objects.from_networkx(graph, **options)

    @staticmethod
    def from_pandas(edges: pd.DataFrame, nodes: pd.DataFrame | None = None, **options: Any) -> Graph:
        """From an edge table and a node table. Options are `load`'s."""
        from .io import objects

        return objects.from_pandas(edges, nodes, **options)

    @staticmethod
    def from_scipy(matrix: Any, **options: Any) -> Graph:
        """From a square matrix, with optional `ids` and `labels` for its rows. Other options are `load`'s."""
        from .io import objects

        return objects.from_scipy(matrix, **options)

    def to_networkx(self, **options: Any) -> nx.Graph:
        from .io import objects

        return objects.to_networkx(self, **options)

    def to_pandas(self, **options: Any) -> tuple[pd.DataFrame, pd.DataFrame]:
        """The edge table and the node table."""
        from .io import objects

        return objects.to_pandas(self, **options)

    def to_scipy(self) -> sparse.csr_array:
        """A writable copy of W, with rows in the order of `ids`."""
        return self.weights.copy()


def _digest(names: Any, *arrays: Array) -> str:
    digest = hashlib.sha256(json.dumps(names).encode())
    for values in arrays:
        digest.update(f"{values.dtype}{values.shape}".encode())
        digest.update(json.dumps(values.tolist(), default=str).encode() if values.dtype == object else values.tobytes())
    return digest.hexdigest()
