"""The simple methods that others must beat: the commonest class, votes of known nodes nearby, and LINK."""

import numpy as np
from scipy import sparse

from .._utils import parallel
from .._utils.arrays import Floats, Integers
from .._utils.registry import Cost
from .._utils.stopping import checkpoint, piece_size
from ..graph import Graph
from .base import OTHER_METHODS, SECOND_PAPER, Model, graph_size
from .linalg import unit_weights
from .logistic.regression import logistic_cost, logistic_model
from .priors import known_shares
from .registry import register_classifier
from .terms import plain_votes

_MONOPHILY = "Altenburger and Ugander (2018), Nature Human Behaviour 2(4)"
_CACHED_COLUMNS = 32


@register_classifier(
    "majority",
    title="Majority class",
    explanation="Ignores the edges and names the commonest known class. Any useful method has to beat it.",
    formula="p = the class shares among the known nodes",
    citation="The usual baseline",
    group=OTHER_METHODS,
    batch_size=lambda graph: 32,
    cost=lambda graph: Cost(),
)
def majority(graph: Graph) -> Model:
    def model(known: Integers, seeds: Integers) -> Floats:
        return np.broadcast_to(known_shares(known, len(graph.classes))[:, None], (*known.shape, len(graph.classes)))

    return model


def walk_votes(weights: sparse.csr_array, known: Integers, classes: int, steps: int) -> Floats:
    """The weight of the walks of this many steps to known nodes of each class: splits × nodes × classes.

    Walks back to the start count too. They carry nothing for a node that is not known.
    """
    votes, nodes = np.empty((*known.shape, classes)), known.shape[1]
    columns = min(piece_size(weights.nnz), _CACHED_COLUMNS)
    for splits in parallel.slices(len(known), max(columns // classes, 1)):
        for codes in parallel.slices(classes, columns):
            some = (known[splits].T[:, :, None] == np.arange(classes)[codes]).reshape(nodes, -1).astype(np.float64)
            for _ in range(steps):
                checkpoint()
                some = weights @ some
            votes[splits, :, codes] = some.reshape(nodes, -1, codes.stop - codes.start).transpose(1, 0, 2)
    return votes


def _vote_batch(graph: Graph) -> int:
    nodes, _, classes = graph_size(graph)
    return int(np.clip(4_000_000 // (nodes * classes), 1, 16))


def _vote_cost(graph: Graph, steps: int) -> Cost:
    nodes, entries, classes = graph_size(graph)
    memory = 16 * entries + 16 * nodes * classes * _vote_batch(graph) * parallel.thread_count()
    return Cost(1e-8 * entries, 1e-9 * classes * (0.4 * steps * entries + 8 * nodes), memory)


def _voting(graph: Graph, steps: int) -> Model:
    weights, classes = unit_weights(graph), len(graph.classes)

    def model(known: Integers, seeds: Integers) -> Floats:
        votes = walk_votes(weights, known, classes, steps)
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
    group=SECOND_PAPER,
    batch_size=_vote_batch,
    cost=lambda graph: _vote_cost(graph, 1),
    hops=1,
    votes=lambda graph, known, seeds: plain_votes(graph, known, np.arange(len(graph.classes)) == known.T),
)
def vote1(graph: Graph) -> Model:
    return _voting(graph, 1)


@register_classifier(
    "vote2",
    title="Vote of friends of friends",
    explanation="The class shares among known nodes two steps away. It works when like nodes have the same friends.",
    formula="p ∝ (W² − diag W²) y",
    citation=_MONOPHILY,
    group=SECOND_PAPER,
    batch_size=_vote_batch,
    cost=lambda graph: _vote_cost(graph, 2),
    hops=2,
)
def vote2(graph: Graph) -> Model:
    return _voting(graph, 2)


@register_classifier(
    "link",
    title="LINK",
    explanation="Learns which particular neighbours go with which class, so like need not link to like.",
    formula="p = softmax(W[i] · β + b), with an L2 penalty and C = 1",
    citation="Zheleva and Getoor (2009), WWW; Altenburger and Ugander (2018)",
    group=SECOND_PAPER,
    batch_size=lambda graph: 2,
    cost=lambda graph: logistic_cost(graph, 2 * len(graph.source), graph.node_count),
    transfers_by="ids",
)
def link(graph: Graph) -> Model:
    return logistic_model(unit_weights(graph), len(graph.classes))
