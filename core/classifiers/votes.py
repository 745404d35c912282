"""Majority votes among the known nodes one and two steps away."""

import numpy as np
from scipy import sparse

from .._utils.arrays import Floats, Integers
from ..graph import Graph
from .base import Model
from .priors import known_shares
from .registry import register_classifier

GROUP = "Second paper"
_MONOPHILY = "Altenburger and Ugander (2018), Nature Human Behaviour 2(4)"


def unit_weights(graph: Graph) -> sparse.csr_array:
    """W with its entries scaled to a mean of 1."""
    weights = graph.weights
    if not weights.nnz:
        return weights
    values = weights.data / weights.data.max()
    return sparse.csr_array((values / values.mean(), weights.indices, weights.indptr), shape=weights.shape)


def walk_votes(weights: sparse.csr_array, known: Integers, classes: int, steps: int) -> Floats:
    """The weight of the walks of this many steps to known nodes of each class: splits × nodes × classes.

    Walks back to the start count too. They carry nothing for a node that is not known.
    """
    votes = (known.T[:, :, None] == np.arange(classes)).reshape(known.shape[1], -1).astype(np.float64)
    for _ in range(steps):
        votes = weights @ votes
    return votes.reshape(known.shape[1], len(known), classes).transpose(1, 0, 2)


def _voting(graph: Graph, steps: int) -> Model:
    weights, classes = unit_weights(graph), len(graph.classes)

    def model(known: Integers, seeds: Integers) -> Floats:
        votes = np.ascontiguousarray(walk_votes(weights, known, classes, steps))
        total = np.einsum("snc->sn", votes)
        split, node = np.nonzero(total == 0)
        votes[split, node], total[split, node] = known_shares(known, classes)[split], 1
        votes /= total[:, :, None]
        return votes

    return model


@register_classifier(
    "vote1",
    title="Vote of friends",
    explanation="The class shares among a node's known neighbours. It works when like links to like.",
    formula="p ∝ W y",
    citation=_MONOPHILY,
    group=GROUP,
    batch_size=lambda graph: 16,
)
def vote1(graph: Graph) -> Model:
    return _voting(graph, 1)


@register_classifier(
    "vote2",
    title="Vote of friends of friends",
    explanation="The class shares among known nodes two steps away. It works when like nodes have the same friends.",
    formula="p ∝ (W² − diag W²) y",
    citation=_MONOPHILY,
    group=GROUP,
    batch_size=lambda graph: 16,
)
def vote2(graph: Graph) -> Model:
    return _voting(graph, 2)
