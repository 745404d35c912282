"""Copies of a graph with other labels, features, nodes or edges."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from .. import edge_lists, limits, node_features
from .._utils import parallel
from .._utils.arrays import Array, Integers
from ..errors import ONE_CLASS, InputError, listed, quoted
from ..labels.provenance import Provenance
from .data import UNLABELLED, GraphData, Rows, Splits

if TYPE_CHECKING:
    import pandas as pd


_FROM_EDGES = ("edge_count", "degree", "strength", "first_edge", "neighbours", "weights", "component", "id_order")


class Copies(GraphData):
    """The methods of `Graph` that give another one."""

    def with_labels(self, labels: Mapping[Any, Any] | pd.Series | Array) -> Self:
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

    def given_provenance(self, provenance: Provenance) -> Self:
        """The graph with another record of how its labels came about."""
        return self._same_structure(provenance=provenance)

    def without_accepted(self) -> Self:
        """The graph with only its `evidence_labels`."""
        return self._same_structure(labels=self.evidence_labels) if len(self.provenance.accepted) else self

    def without_labels(self) -> Self:
        """What scores, classifiers and layouts are handed. Node attributes go too, since one may repeat the class."""
        hidden = np.full(self.node_count, UNLABELLED, np.int16)
        return self._same_structure(
            labels=hidden, node_attributes={}, splits=None, provenance=Provenance(), order_in_doubt=False
        )

    def with_features(self, features: Any, *, matrix: Any = None) -> Self:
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

    def with_directions(self, directions: bool = True) -> Self:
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

    def subgraph(self, keep: Any) -> Self:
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
        if hasattr(keep, "iloc"):
            keep = self.in_order(keep, "flags")
        else:
            self.check_order("flags")
        keep = np.asarray(keep)
        if keep.shape != (self.node_count,) or keep.dtype.kind not in "biuf" or not np.all((keep == 0) | (keep == 1)):
            raise InputError(f"Give True or False for each of the {self.node_count:,} nodes.")
        if not keep.any():
            raise InputError("That would leave no node.")
        return self._take(np.flatnonzero(keep))

    def reordered(self, ids: Any) -> Self:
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

    def _take(self, nodes: Integers) -> Self:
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

    def with_weights(self, weight: Any) -> Self:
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

    def with_edges(self, source: Any, target: Any, weight: Any = 1.0) -> Self:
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
        places = edge_lists.places_among((self.source, self.target), (source, target), self.node_count)
        before = np.append(self.weight if self.original_weight is None else self.original_weight, 0)[places]
        attributes = {name: edge_lists.taken(values, places) for name, values in self.edge_attributes.items()}
        return replace(
            self, source=source, target=target, weight=weight, original_weight=before, edge_attributes=attributes
        )

    def _same_structure(self, **changes: Any) -> Self:
        copy = replace(self, **changes)
        object.__setattr__(copy, "_derived", self._derived)
        return copy

    def _other_evidence(self, **changes: Any) -> Self:
        """A copy with other features or directions, which keeps what was derived from the edges alone."""
        copy = replace(self, **changes)
        copy._derived.update({key: self._derived[key] for key in _FROM_EDGES if key in self._derived})
        return copy
