"""What a reweighting does to each edge, and to the weight within and between classes."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from .._utils.arrays import Array, Flags, Floats, Integers
from ..edge_lists import places_among
from ..errors import counted
from ..graph import UNLABELLED, Graph
from .coefficients import normalised

_MOST_NAMED = 3


@dataclass(frozen=True, eq=False)
class EdgeChanges:
    """The original graph's edges in their own order, and then the added ones. `edge_changes` makes it."""

    graph: Graph
    """The original."""
    source: Integers
    target: Integers
    before: Floats
    """0 for an added edge."""
    after: Floats
    """0 for a deleted edge."""

    @property
    def kept(self) -> int:
        return self._count((self.before > 0) & (self.after > 0))

    @property
    def added(self) -> int:
        return self._count(self.before == 0)

    def _count(self, edges: Flags) -> int:
        return int(np.count_nonzero(edges & (self.source != self.target)))

    @property
    def cut_off(self) -> Flags:
        """For each node, whether it had a neighbour other than itself and now has none."""
        return self._linked(self.before) & ~self._linked(self.after)

    def _linked(self, weight: Floats) -> Flags:
        linked, edges = np.zeros(self.graph.node_count, bool), (weight > 0) & (self.source != self.target)
        linked[self.source[edges]] = linked[self.target[edges]] = True
        return linked

    def between(self, node: int, others: Integers) -> Integers:
        """The number of the edge from this node to each of the others, or -1 where neither graph has one."""
        own = np.flatnonzero((self.source == node) | (self.target == node))
        far_ends = self.source[own].astype(np.int64) + self.target[own] - node
        return np.append(own, -1)[pd.Index(far_ends).get_indexer(pd.Index(others))]

    def fates(self) -> pd.DataFrame:
        """A row for the edges within a class, and one for those between classes.

        Weights are shares of all the weight between labelled nodes, since a vote does not depend on their scale.
        """
        one, other = self.graph.labels[self.source], self.graph.labels[self.target]
        labelled = (one != UNLABELLED) & (other != UNLABELLED)
        is_between, is_pair = (one != other)[labelled], (self.source != self.target)[labelled]
        before, after = (_shares(weight[labelled]) for weight in (self.before, self.after))
        had, has = is_pair & (self.before[labelled] > 0), is_pair & (self.after[labelled] > 0)
        edges = {"before": had, "after": has, "deleted": had & ~has, "added": has & ~had}
        weights = {"before": before, "after": after}
        weights |= {"removed": np.maximum(before - after, 0), "added": np.maximum(after - before, 0)}
        columns: dict[str, Array] = {}
        columns |= {f"edges_{name}": np.bincount(is_between[flags], minlength=2) for name, flags in edges.items()}
        columns |= {f"weight_{name}": np.bincount(is_between, values, 2) for name, values in weights.items()}
        return pd.DataFrame({"ends": ["same class", "different classes"], **columns})

    def sentences(self) -> list[str]:
        """Why the reweighting helps or hurts: where the weight went, and who was cut off."""
        return [sentence for sentence in (self._on_weight(), self._on_cut_off()) if sentence]

    def _on_weight(self) -> str:
        within, between = self.fates().to_dict("records")
        if min(within[name] + between[name] for name in ("weight_added", "weight_removed")) < 0.005:
            return ""
        return (
            f"Of all the weight, it removes {within['weight_removed']:.0%} within classes and "
            f"{between['weight_removed']:.0%} between them, and adds {within['weight_added']:.0%} within and "
            f"{between['weight_added']:.0%} between."
        )

    def _on_cut_off(self) -> str:
        graph, nodes = self.graph, np.flatnonzero(self.cut_off)
        if not len(nodes):
            return ""
        if len(nodes) <= _MOST_NAMED:
            return f"Cut off: {'node' if len(nodes) == 1 else 'nodes'} {', '.join(graph.ids[nodes])}."
        labels = graph.labels[nodes]
        lost = np.bincount(labels[labels != UNLABELLED], minlength=len(graph.classes))
        worst = int(np.argmax(lost / np.maximum(graph.class_sizes, 1))) if lost.any() else None
        degree = counted(round(np.median(graph.degree[nodes])), "neighbour")
        sentence = f"A node that is cut off typically had {degree}"
        if worst is None:
            return f"{sentence}."
        return f"{sentence}; {graph.classes[worst]} loses most, {lost[worst]:,} of {graph.class_sizes[worst]:,}."


def _shares(weight: Floats) -> Floats:
    # Scaled first, since the sum of very large weights may overflow.
    return normalised(weight / (weight.max(initial=0) or 1))


def edge_changes(before: Graph, after: Graph) -> EdgeChanges:
    """Match the edges of a graph with those that it has after reweighting."""
    before = before.without_accepted()
    if after.source is before.source:
        return EdgeChanges(before, before.source, before.target, before.weight, after.weight)
    places = places_among((before.source, before.target), (after.source, after.target), before.node_count)
    added, weight = places < 0, np.zeros(len(before.source))
    weight[places[~added]] = after.weight[~added]
    return EdgeChanges(
        before,
        np.append(before.source, after.source[added]),
        np.append(before.target, after.target[added]),
        np.append(before.weight, np.zeros(added.sum())),
        np.append(weight, after.weight[added]),
    )
