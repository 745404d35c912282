"""The terms of which a node's probabilities are made, for the classifiers in which neighbours vote."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from .._utils.arrays import Flags, Floats, Integers, softmax
from ..graph import Graph
from .priors import known_shares


class Terms(NamedTuple):
    """One node's last step. The first four have a row for each neighbour."""

    neighbours: Integers
    weights: Floats
    known: Flags
    estimates: Floats
    """What each neighbour held before the step; all 0 if it said nothing."""
    contributions: Floats
    """What each neighbour added to each class."""
    bias: Floats
    """What was added whatever the neighbours said."""
    in_log_odds: bool
    """Whether the contributions and the bias are log odds, and not shares that sum to 1."""
    earlier: Floats
    """The node's own estimate before the step."""
    step_size: float
    """How far the step moved the node from `earlier` to `reading`."""

    @property
    def reading(self) -> Floats:
        """What the neighbours alone say."""
        total = self.contributions.sum(axis=0) + self.bias
        return softmax(total) if self.in_log_odds else total

    @property
    def probabilities(self) -> Floats:
        return (1 - self.step_size) * self.earlier + self.step_size * self.reading


@dataclass(frozen=True, kw_only=True)
class Votes:
    """The last step of one split. Arrays have a row for each node."""

    graph: Graph
    known: Flags
    estimates: Floats
    """What each node told its neighbours."""
    earlier: Floats
    step_size: Floats
    local: Floats
    """The `reading` of a node whose neighbours cast no vote. It is not used with log odds."""
    messages: Callable[[Floats, Flags], Floats] = lambda estimates, known: estimates
    """From some nodes' estimates to what each adds to the classes for a weight of 1."""
    bias: Floats | None = None
    """If there is one, the messages are log odds."""
    averaged: bool = False
    """Whether log odds are averaged over the neighbours, and not added up."""

    def terms(self, node: int) -> Terms:
        matrix = self.graph.weights
        row = slice(matrix.indptr[node], matrix.indptr[node + 1])
        neighbours, weights = matrix.indices[row], matrix.data[row]
        estimates, known = self.estimates[neighbours].astype(np.float64), self.known[neighbours]
        heard = weights * estimates.any(axis=1)
        contributions = heard[:, None] * self.messages(estimates, known)
        if (bias := self.bias) is None:
            total = contributions.sum()
            contributions, bias = contributions / (total or 1), np.zeros_like(self.local) if total else self.local
        elif self.averaged:
            contributions /= heard.sum() or 1
        own = self.earlier[node].astype(np.float64), float(self.step_size[node])
        return Terms(neighbours, weights, known, estimates, contributions, bias, self.bias is not None, *own)


def plain_votes(graph: Graph, known: Integers, estimates: Floats) -> Votes:
    """Of a lone split in which each node takes the weighted mean of what its neighbours say."""
    local, everywhere = known_shares(known, len(graph.classes))[0], np.ones(graph.node_count)
    earlier = np.broadcast_to(local, estimates.shape)
    return Votes(
        graph=graph, known=known[0] >= 0, estimates=estimates, earlier=earlier, step_size=everywhere, local=local
    )
