"""The immutable Graph."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field, fields, replace
from functools import cached_property, partial
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

import numpy as np

from . import conversions, edge_lists, limits, node_features
from ._utils import parallel
from ._utils.arrays import Array, Flags, Floats, Integers, frozen
from ._utils.digests import digest
from .errors import ONE_CLASS, InputError, listed, quoted
from .kinds import NodeKinds, Relation
from .labels.provenance import OTHER_KIND, Provenance
from .node_features import NodeFeatures, Screening

if TYPE_CHECKING:
    import networkx as nx
    import pandas as pd
    from scipy import sparse

    from .adjacency import Neighbours

UNLABELLED = -1
Derived = TypeVar("Derived")
_FROM_EDGES = ("edge_count", "degree", "strength", "first_edge", "neighbours", "weights", "component", "id_order")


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
class Graph(conversions.FromObjects):
    """A weighted graph whose nodes may have a class and features. Make one with `load` or a `from_...` method.

    Every array with a value for each node, given or returned, is in the order of `ids`. Matrices, arrays and igraph
    graphs keep their rows, and other inputs are sorted by id, as text. Where the input itself suggests another order,
    a bare array is refused; see `reordered`. Each pair of nodes is one edge. Edges are sorted by (source, target),
    with source < target, or equal for a self-loop that was kept.

    Attributes
    ----------
    ids : ndarray of str
        The node ids.
    source, target, weight : ndarray
        For each edge its ends, as places in `ids`, and its weight, which is positive and finite.
    classes : tuple of str
        The class names.
    labels : ndarray of int
        For each node its place in `classes`, or -1.
    node_attributes, edge_attributes : mapping of str to ndarray
        The input's other columns.
    features : NodeFeatures or None
        What classifiers may learn from besides the edges; see `with_features`.
    directions : bool
        Whether the directions of the input's edges count; see `with_directions`.
    relations : tuple of Relation
        The ties of each type, sign or file, if there are several. The positive ones add up to the edges.
    kinds : NodeKinds or None
        The kind of each node, if there are several; see `to_predict`.
    splits : Splits or None
        The `train`, `validation` and `test` masks that came with the graph, each splits × nodes.
    metric : str
        What results on it are judged by, unless `evaluate` is told otherwise: "accuracy", or a dataset's usual one.

    Examples
    --------
    >>> import assortlab as al
    >>> karate = al.load("karate")
    >>> karate.node_count, karate.edge_count, karate.classes
    (34, 78, ('Mr. Hi', 'Officer'))
    """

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
        return partial(Graph, **state), ()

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
        from .adjacency import components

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

    def with_labels(self, labels: Mapping[Any, Any] | pd.Series | Array) -> Graph:
        """Copy the graph with other labels.

        Parameters
        ----------
        labels : mapping, Series or ndarray of int
            A class name for each id, which leaves other nodes unlabelled; or for each node its place in `classes`,
            with -1 for none.

        Returns
        -------
        Graph

        Examples
        --------
        >>> import assortlab as al
        >>> al.load("karate").with_labels({0: "Mr. Hi", 33: "Officer"}).labelled_count
        2
        """
        if isinstance(labels, np.ndarray):
            in_range = labels.dtype.kind in "iu" and np.all((labels >= UNLABELLED) & (labels < len(self.classes)))
            if labels.shape != (self.node_count,) or not in_range:
                raise InputError(f"Give one code from -1 to {len(self.classes) - 1} for each node, or a mapping.")
            # Hiding or revealing the graph's own labels shows that the order is its own.
            if self.order_in_doubt and np.any((labels != self.labels) & (np.minimum(labels, self.labels) >= 0)):
                self.check_order("labels")
            return self._same_structure(labels=labels.copy())
        import pandas as pd

        named = pd.Series(labels, dtype=object).dropna()
        if (is_list := named.map(pd.api.types.is_list_like)).any():
            node, classes = next(iter(named[is_list].items()))
            raise InputError(f"The node {quoted(node)} has the classes {listed(list(classes))}. {ONE_CLASS}")
        named = named.map(str)
        classes = self.classes if set(named) <= set(self.classes) else tuple(sorted(set(named)))
        limits.check_classes(len(classes))
        codes = np.full(self.node_count, UNLABELLED)
        codes[self.index(named.index)] = pd.Index(classes).get_indexer(pd.Index(named))
        changed = np.flatnonzero(np.array([*classes, None], object)[codes] != self.label_names)
        return self._same_structure(labels=codes, classes=classes, provenance=self.provenance.without(changed))

    def with_provenance(self, provenance: Provenance) -> Graph:
        return self._same_structure(provenance=provenance)

    def without_accepted(self) -> Graph:
        """The graph with only its `evidence_labels`."""
        return self._same_structure(labels=self.evidence_labels) if len(self.provenance.accepted) else self

    def without_labels(self) -> Graph:
        """What scores, classifiers and layouts are handed. Node attributes go too, since one may repeat the class."""
        hidden = np.full(self.node_count, UNLABELLED, np.int16)
        return self._same_structure(
            labels=hidden, node_attributes={}, splits=None, provenance=Provenance(), order_in_doubt=False
        )

    def with_features(self, features: Any, *, matrix: Any = None) -> Graph:
        """Copy the graph with other node features.

        Ids, earlier predictions and columns that seem filled in after the class was known are left out;
        `unused_columns` gives the reasons.

        Parameters
        ----------
        features : {"all", "none"}, list of str, DataFrame, ndarray or sparse array
            Which node columns to use, or a row for each node. A DataFrame's columns become node columns; its rows are
            matched by its index if that holds the ids, and otherwise by their order, as an array's are.
        matrix : ndarray or sparse array, optional
            Features without names, to use beside the columns.

        Returns
        -------
        Graph

        Examples
        --------
        >>> import assortlab as al
        >>> karate = al.load("karate")
        >>> karate.with_features(karate.degree).features.width
        1
        """
        import pandas as pd

        attributes: Mapping[str, Array] = self.node_attributes
        wanted: list[str] | None = []
        if matrix is not None:
            self.check_order("features")
        if isinstance(features, pd.DataFrame | pd.Series):
            given = self._columns_of(pd.DataFrame(features))
            attributes = {**attributes, **given}
            chosen = node_features.select(given, self._labels_for_screening, None, matrix)
            return self._other_evidence(features=chosen, node_attributes=attributes)
        if isinstance(features, str):
            wanted = {"all": None, "none": []}.get(features, [features])
        elif isinstance(features, list | tuple) and all(isinstance(name, str) for name in features):
            wanted = list(dict.fromkeys(features))
        elif features is not None:
            self.check_order("features")
            matrix = features
        return self._other_evidence(
            features=node_features.select(attributes, self._labels_for_screening, wanted, matrix)
        )

    def _columns_of(self, frame: pd.DataFrame) -> dict[str, Array]:
        frame = self.in_order(frame, "features")
        if len(frame) != self.node_count:
            raise InputError(f"There are {len(frame):,} rows of features for {self.node_count:,} nodes.")
        return {str(name): node_features.as_attribute(column) for name, column in frame.items()}

    def with_directions(self, directions: bool = True) -> Graph:
        """Copy the graph, saying whether the directions of the input's edges count.

        Parameters
        ----------
        directions : bool, default True
            Say so only if they mean something: in an undirected list, the order of a row's ends often follows the
            ids, and so the class. A symmetric input has no directions, whatever is said here.

        Returns
        -------
        Graph

        Examples
        --------
        >>> import assortlab as al
        >>> al.load("fly-left").with_directions(False).arcs is None
        True
        """
        return self._other_evidence(directions=directions)

    def subgraph(self, keep: Any) -> Graph:
        """Keep some of the nodes, with the edges among them.

        Parameters
        ----------
        keep : array of bool
            For each node whether it stays; 0 and 1 will do. A Series goes by its index if that holds the ids.

        Returns
        -------
        Graph

        Examples
        --------
        >>> import assortlab as al
        >>> karate = al.load("karate")
        >>> karate.subgraph(karate.label_names == "Officer").node_count
        17
        """
        keep = np.asarray(self.in_order(keep, "flags") if hasattr(keep, "iloc") else keep)
        if keep.shape != (self.node_count,) or keep.dtype.kind not in "biuf" or not np.all((keep == 0) | (keep == 1)):
            raise InputError(f"Give True or False for each of the {self.node_count:,} nodes.")
        if not keep.any():
            raise InputError("That would leave no node.")
        return self._take(np.flatnonzero(keep))

    def reordered(self, ids: Any) -> Graph:
        """Copy the graph with its nodes in another order, which bare arrays then follow.

        Parameters
        ----------
        ids : iterable
            Each node's id once, such as a node table's column of ids, or `graph.ids` to confirm the present order.

        Returns
        -------
        Graph

        Examples
        --------
        >>> import assortlab as al
        >>> al.load("karate").reordered(range(34)).ids[:4].tolist()
        ['0', '1', '2', '3']
        """
        if ids is self.ids:
            return self._same_structure(order_in_doubt=False)
        nodes = self.index(ids)
        if not np.array_equal(np.sort(nodes), np.arange(self.node_count)):
            raise InputError(f"Give each of the {self.node_count:,} ids once.")
        return replace(self._take(nodes), order_in_doubt=False)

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
        if not (isinstance(given.index, pd.RangeIndex) and given.index.equals(pd.RangeIndex(len(given)))):
            if rows.min() < 0:
                cause = f"The {what} have no row for the node {quoted(self.ids[rows.argmin()])}, or a repeated one"
                raise InputError(f"{cause}. Their index must hold each node's id once.")
            return given.iloc[rows]
        if self.order_in_doubt and rows.min() >= 0:
            raise InputError(
                f"The index of the {what} numbers its rows, which may be the nodes' ids or their places in "
                "graph.ids. Say which, with .rename(index=str) or .set_axis(graph.ids)."
            )
        self.check_order(what)
        return given

    def _take(self, nodes: Integers) -> Graph:
        number = np.full(self.node_count, -1, np.int32)
        number[nodes] = np.arange(len(nodes))
        one, other = number[self.source], number[self.target]
        source, target = np.minimum(one, other), np.maximum(one, other)
        edges = np.flatnonzero(source >= 0)
        if np.any(np.diff(nodes) < 0):
            edges = edges[np.argsort(source[edges].astype(np.int64) * len(nodes) + target[edges])]
        if (rows := self.rows) is not None:
            one, other = number[rows.source], number[rows.target]
            rows = Rows(*parallel.selected([one, other, rows.weight], (one >= 0) & (other >= 0)))
        return replace(
            self,
            ids=self.ids[nodes],
            source=source[edges],
            target=target[edges],
            weight=self.weight[edges],
            labels=self.labels[nodes],
            provenance=self.provenance.renumbered(number),
            node_attributes={name: values[nodes] for name, values in self.node_attributes.items()},
            edge_attributes={name: values[edges] for name, values in self.edge_attributes.items()},
            loops=self.loops[nodes] if len(self.loops) else self.loops,
            rows=rows,
            original_weight=None if self.original_weight is None else self.original_weight[edges],
            labels_seen=None if self.labels_seen is None else self.labels_seen[nodes],
            features=self.features and self.features.take(nodes),
            relations=tuple(relation.renumbered(number) for relation in self.relations),
            kinds=self.kinds and self.kinds.take(nodes),
            splits=self.splits and Splits(*(masks[:, nodes] for masks in self.splits)),
        )

    def with_weights(self, weight: Any) -> Graph:
        """Copy the graph with other weights. It remembers the first ones as `original_weight`.

        Parameters
        ----------
        weight : array of float
            For each edge a finite number from 0 up. An edge that gets 0 disappears.

        Returns
        -------
        Graph

        Examples
        --------
        >>> import assortlab as al
        >>> karate = al.load("karate")
        >>> karate.with_weights(karate.source > 0).edge_count
        62
        """
        before = self.weight if self.original_weight is None else self.original_weight
        if weight is self.weight:
            return self._same_structure(original_weight=before)
        weight = np.asarray(weight)
        edge_lists.check_weights(weight, self.source, self.target, self.ids)
        columns = [self.source, self.target, weight, before, *self.edge_attributes.values()]
        source, target, kept, before, *others = parallel.selected(columns, weight > 0)
        attributes = dict(zip(self.edge_attributes, others, strict=True))
        # The caller may go on to change their array.
        kept = kept.copy() if kept is weight else kept
        return replace(
            self, source=source, target=target, weight=kept, original_weight=before, edge_attributes=attributes
        )

    def with_edges(self, source: Any, target: Any, weight: Any = 1.0) -> Graph:
        """Copy the graph with these edges in place of its own.

        An edge that it had already keeps its columns, and its first weight as `original_weight`. That is 0 for a new
        edge, which has no direction either.

        Parameters
        ----------
        source, target : array of int
            Each edge's ends, as places in `ids`, in any order. The weights of a repeated pair add up.
        weight : float or array of float, default 1.0
            Finite, and 0 or more. A pair of weight 0 is no edge.

        Returns
        -------
        Graph

        Examples
        --------
        >>> import assortlab as al
        >>> karate = al.load("karate")
        >>> one, other = karate.index(["0", "33"])
        >>> karate.with_edges([*karate.source, one], [*karate.target, other], [*karate.weight, 1]).edge_count
        79
        """
        source, target, weight = edge_lists.merged(source, target, weight, self.ids)
        limits.check_rewired_edges(len(source))
        own, wanted = (
            edge_lists.pair_keys(*ends, self.node_count) for ends in ((self.source, self.target), (source, target))
        )
        places = edge_lists.places_in(own, wanted)
        before = np.append(self.weight if self.original_weight is None else self.original_weight, 0)[places]
        attributes = {name: edge_lists.taken(values, places) for name, values in self.edge_attributes.items()}
        return replace(
            self, source=source, target=target, weight=weight, original_weight=before, edge_attributes=attributes
        )

    def _same_structure(self, **changes: Any) -> Graph:
        copy = replace(self, **changes)
        object.__setattr__(copy, "_derived", self._derived)
        return copy

    def _other_evidence(self, **changes: Any) -> Graph:
        """A copy with other features or directions, which keeps what was derived from the edges alone."""
        copy = replace(self, **changes)
        copy._derived.update({key: self._derived[key] for key in _FROM_EDGES if key in self._derived})
        return copy

    def to_networkx(self, *, label: str = "class") -> nx.Graph:
        """Convert to an undirected NetworkX graph. A missing value is a missing attribute.

        Parameters
        ----------
        label : str, default "class"
            The node attribute that gets the class.

        Returns
        -------
        networkx.Graph

        Examples
        --------
        >>> import assortlab as al
        >>> al.load("karate").to_networkx(label="club").nodes["33"]["club"]
        'Officer'
        """
        return conversions.networkx_graph(self.name, self.ids, self.source, self.target, *self._columns(label))

    def to_igraph(self, *, label: str = "class") -> Any:
        """Convert to an undirected igraph graph, with vertices in the order of `ids`. igraph must be installed.

        Parameters
        ----------
        label : str, default "class"
            The vertex attribute that gets the class. The ids go into `name`.

        Returns
        -------
        igraph.Graph

        Examples
        --------
        >>> import assortlab as al
        >>> al.load("karate").to_igraph().ecount()
        78
        """
        return conversions.igraph_graph(self.name, self.ids, self.source, self.target, *self._columns(label))

    def to_pandas(self, *, label: str = "class") -> tuple[pd.DataFrame, pd.DataFrame]:
        """Convert to an edge table and a node table.

        Parameters
        ----------
        label : str, default "class"
            The name of the column that gets the class.

        Returns
        -------
        edges : DataFrame
            `source`, `target`, `weight`, after a reweighting `original_weight`, and the edge attributes.
        nodes : DataFrame
            `id`, the class and the node attributes.

        Examples
        --------
        >>> import assortlab as al
        >>> edges, nodes = al.load("karate").to_pandas()
        >>> len(edges), list(nodes)
        (78, ['id', 'class'])
        """
        import pandas as pd

        nodes, edges = self._columns(label)
        edges = conversions.beside({"source": self.ids[self.source], "target": self.ids[self.target]}, edges)
        return pd.DataFrame(edges), pd.DataFrame(conversions.beside({"id": self.ids}, nodes))

    def _columns(self, label: str) -> tuple[conversions.Columns, conversions.Columns]:
        before = {} if self.original_weight is None else {"original_weight": self.original_weight}
        nodes = conversions.beside({label: self.label_names}, self.node_attributes)
        return nodes, conversions.beside({"weight": self.weight, **before}, self.edge_attributes)

    def to_scipy(self) -> sparse.csr_array:
        """Copy the symmetric matrix of weights.

        Returns
        -------
        scipy.sparse.csr_array
            With rows and columns in the order of `ids`.

        Examples
        --------
        >>> import assortlab as al
        >>> al.Graph.from_scipy([[0, 2], [2, 0]]).to_scipy().toarray().tolist()
        [[0.0, 2.0], [2.0, 0.0]]
        """
        return self.weights.copy()
