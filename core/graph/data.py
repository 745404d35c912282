"""What a graph holds: its fields, the measures derived from them, and its digests."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field, fields
from functools import cached_property, partial
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

import numpy as np

from .. import node_features
from .._utils.arrays import Array, Flags, Floats, Integers, frozen
from .._utils.digests import digest
from ..errors import InputError, listed, quoted
from ..kinds import NodeKinds, Relation
from ..labels.provenance import OTHER_KIND, Provenance
from ..node_features import NodeFeatures, Screening

if TYPE_CHECKING:
    from scipy import sparse

    from ..adjacency import Neighbours

UNLABELLED = -1
Derived = TypeVar("Derived")


class Rows(NamedTuple):
    """The rows of a directed input as it gave them, with ends as node numbers."""

    source: Integers
    target: Integers
    weight: Floats


class Splits(NamedTuple):
    """The splits that came with a graph. Each part is splits × nodes, true for the nodes in it."""

    train: Flags
    validation: Flags
    test: Flags


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class GraphData:
    """The fields of a `Graph`, and what follows from them."""

    ids: Array
    source: Integers
    target: Integers
    weight: Floats
    labels: Integers
    classes: tuple[str, ...]
    name: str = "graph"
    node_attributes: Mapping[str, Array] = field(default_factory=dict)
    edge_attributes: Mapping[str, Array] = field(default_factory=dict)
    loops: Floats = field(default_factory=lambda: np.zeros(0))
    """For each node the weight of its self-loop in the input, kept or not; empty if there were none."""
    rows: Rows | None = None
    original_weight: Floats | None = None
    """Each edge's weight before any reweighting, which is 0 for an added edge; None if there was no reweighting."""
    labels_seen: Flags | None = None
    """The nodes whose labels a score learned from when it made these edges; None if it used no labels."""
    chosen_score: str | None = None
    """The score that `best` chose when it made these edges."""
    population: str | None = None
    """Graphs that name the same population are declared to have the same nodes."""
    features: NodeFeatures | None = None
    directions: bool = False
    relations: tuple[Relation, ...] = ()
    kinds: NodeKinds | None = None
    splits: Splits | None = None
    metric: str = "accuracy"
    order_in_doubt: bool = False
    """Whether the input lists or numbers the nodes in another order than `ids`, which a bare array might follow."""
    provenance: Provenance = field(default_factory=Provenance)
    """How the labels came about, as far as that is known."""
    _derived: dict[Hashable, Any] = field(default_factory=dict, init=False)

    def __post_init__(self) -> None:
        store = partial(object.__setattr__, self)
        types = {"ids": object, "source": np.int32, "target": np.int32, "labels": np.int16, "labels_seen": bool}
        for name, dtype in (types | dict.fromkeys(("weight", "loops", "original_weight"), np.float64)).items():
            if getattr(self, name) is not None:
                store(name, frozen(getattr(self, name), dtype))
        for name in ("node_attributes", "edge_attributes"):
            store(name, MappingProxyType({key: frozen(values) for key, values in getattr(self, name).items()}))
        store("classes", tuple(self.classes))
        if self.rows is not None:
            store("rows", Rows(*map(frozen, self.rows)))
        store("directions", bool(self.directions) and self.rows is not None)
        if self.splits is not None:
            store("splits", Splits(*(frozen(masks, bool) for masks in self.splits)))

    def __repr__(self) -> str:
        return f"<Graph {self.name}: {self.node_count} nodes, {self.edge_count} edges, {len(self.classes)} classes>"

    def __reduce__(self) -> tuple[Any, ...]:
        state = {part.name: getattr(self, part.name) for part in fields(self) if part.init}
        state |= {name: dict(state[name]) for name in ("node_attributes", "edge_attributes")}
        return partial(type(self), **state), ()

    def derived(self, key: Hashable, compute: Callable[[], Derived]) -> Derived:
        """Compute something from edges and features once. Relabelled copies share it, so it must not use labels."""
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
    def evidence_labels(self) -> Integers:
        """`labels` without the accepted ones, which are our own predictions and so neither teach nor test."""
        if not len(self.provenance.accepted):
            return self.labels
        labels = self.labels.copy()
        labels[self.provenance.accepted] = UNLABELLED
        return labels

    @property
    def _labels_for_screening(self) -> Integers:
        return np.where(self.predictable, self.evidence_labels, OTHER_KIND)

    @property
    def predictable(self) -> Flags:
        """The nodes that can have a class: those of a kind that has labels. Without kinds or labels, all."""
        return self.same_kind_as(self.labels != UNLABELLED)

    @property
    def to_predict(self) -> Flags:
        """The nodes that predictions, estimates and suggestions are about: the `predictable` ones without a label."""
        return self.predictable & (self.labels == UNLABELLED)

    def same_kind_as(self, nodes: Flags) -> Flags:
        """The nodes of any kind that one of these has. Without kinds, or given no node, all."""
        if self.kinds is None or not nodes.any():
            return np.ones(self.node_count, bool)
        return self.kinds.among(nodes)[self.kinds.codes]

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
        from ..adjacency import neighbour_lists

        return self.derived("neighbours", lambda: neighbour_lists(self.source, self.target, self.degree))

    @property
    def weights(self) -> sparse.csr_array:
        """The symmetric matrix W, read-only. A kept loop of weight w puts 2w on the diagonal."""
        from ..adjacency import symmetric_matrix

        def build() -> sparse.csr_array:
            values = self.weight * (1 + (self.source == self.target)) if self.has_loops else self.weight
            return symmetric_matrix(self.neighbours, values)

        return self.derived("weights", build)

    @property
    def component(self) -> Integers:
        """For each node the number of its connected component."""
        from ..adjacency import components

        return self.derived("component", lambda: components(self.source, self.target, self.node_count))

    @property
    def arcs(self) -> sparse.csr_array | None:
        """W with each pair's weight shared among its directions as in the input; None unless directions count."""
        if not self.directions or (rows := self.rows) is None:
            return None
        from scipy import sparse

        def build() -> sparse.csr_array:
            given = sparse.csr_array((rows.weight, (rows.source, rows.target)), shape=(self.node_count,) * 2)
            return sparse.csr_array(given * (given + given.T).power(-1) * self.weights)

        return self.derived("arcs", build)

    @cached_property
    def name_column(self) -> str | None:
        """The node column that holds the nodes' names, if there is one."""
        return node_features.name_column(self.node_attributes)

    @property
    def unused_columns(self) -> dict[str, str]:
        """Each node column that is no feature, with the reason."""
        used = self.features or NodeFeatures()
        others = [name for name in self.node_attributes if name not in used.columns]
        screened = self.screen_columns() if set(others) - set(used.left_out) else {}
        return {name: used.left_out.get(name) or screened[name].reason or "was not asked for" for name in others}

    def screen_columns(self) -> dict[str, Screening]:
        """Say of each node column whether it can be a feature.

        Returns
        -------
        dict of str to Screening
            `kind`; `reason`, which is None for a usable column; and a `warning` if it all but names the class.

        Examples
        --------
        >>> import assortlab as al, pandas as pd
        >>> nodes = pd.DataFrame({"id": list("abc"), "class": list("xxy"), "age": [31, 55, 40], "row": [1, 2, 3]})
        >>> graph = al.Graph.from_pandas(pd.DataFrame({"source": ["a", "b"], "target": ["b", "c"]}), nodes)
        >>> {name: found.reason for name, found in graph.screen_columns().items()}
        {'age': None, 'row': 'identifies the nodes'}
        """
        return dict(self._screened)

    @cached_property
    def _screened(self) -> dict[str, Screening]:
        return node_features.screen(self.node_attributes, self._labels_for_screening)

    @property
    def structure_digest(self) -> str:
        """Changes with any id, edge, edge attribute, feature, kind or direction that counts; never with a label."""

        def compute() -> str:
            parts = (self.ids, self.source, self.target, self.weight, *self.edge_attributes.values())
            rows = self.rows if self.directions and self.rows else ()
            others = [part.digest for part in (self.features, self.kinds, *self.relations) if part]
            return digest([*self.edge_attributes, *others], *parts, *rows)

        return self.derived("digest", compute)

    @cached_property
    def label_digest(self) -> str:
        return digest(self.classes, self.labels)

    @cached_property
    def split_digest(self) -> str:
        """Empty if the graph came without splits."""
        return "" if self.splits is None else digest([], *self.splits)

    @cached_property
    def digest(self) -> str:
        """Covers all that a result or an export can depend on: the key for caches."""
        extras = (*self.node_attributes.values(), self.loops, *(self.rows or ()))
        before = [values for values in (self.original_weight, self.labels_seen) if values is not None]
        digests = [self.structure_digest, self.label_digest, self.split_digest, self.metric, self.chosen_score]
        return digest(
            [*digests, self.name, self.population, *self.node_attributes], *extras, *before, *self.provenance.parts()
        )

    def index(self, ids: Any) -> Integers:
        """Find nodes by their ids.

        Parameters
        ----------
        ids : str or iterable
            Node ids, which are compared as text.

        Returns
        -------
        ndarray of int
            Their places in `ids`.

        Examples
        --------
        >>> import assortlab as al
        >>> al.load("karate").index([0, 1, 10]).tolist()
        [0, 1, 2]
        """
        wanted = np.array([str(node) for node in ([ids] if isinstance(ids, str) else ids)], dtype=object)
        order = self.derived("id_order", lambda: np.argsort(self.ids, kind="stable"))
        places = order[np.minimum(np.searchsorted(self.ids, wanted, sorter=order), self.node_count - 1)]
        if len(absent := wanted[self.ids[places] != wanted]):
            raise InputError(f"The graph has no node {absent[0]!r}.")
        return places

    def check_order(self, what: str) -> None:
        """Refuse values that say nothing of their nodes, if they could be meant in another order than `ids`."""
        if self.order_in_doubt:
            raise InputError(
                f"The {what} do not say which node each is for, and graph.ids ({listed(self.ids, most=4)}) are in "
                "another order than your data. Give a pandas object indexed by id, or first put the graph in their "
                "order with graph.reordered(ids)."
            )

    def in_order(self, given: Any, what: str) -> Any:
        """A Series or a DataFrame in the order of `ids`: by its index, unless that only numbers the rows."""
        import pandas as pd

        index = given.index.map(str)
        rows = index.get_indexer(pd.Index(self.ids)) if index.is_unique else np.full(self.node_count, -1)
        counts_rows = isinstance(given.index, pd.RangeIndex) and given.index.equals(pd.RangeIndex(len(given)))
        # `set_index` on the ids 0, 1, 2… may give such an index too, but then it has their column's name.
        if not counts_rows or (given.index.name is not None and rows.min() >= 0):
            if rows.min() < 0:
                cause = f"The {what} have no row for the node {quoted(self.ids[rows.argmin()])}, or a repeated one"
                raise InputError(f"{cause}. Their index must hold each node's id once.")
            return given.iloc[rows]
        if self.order_in_doubt and rows.min() >= 0:
            raise InputError(
                f"The index of the {what} only numbers the rows, so it does not say which node each is for. Call "
                ".set_index on your column of ids, or .rename(index=str) if these numbers are the ids, or "
                ".set_axis(graph.ids) if the rows are in that order."
            )
        self.check_order(what)
        return given
