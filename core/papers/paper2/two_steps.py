"""Whether friends of friends tell more about a node than its friends do."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from ..._utils.parallel import Progress, slices
from ..._utils.stopping import checkpoint
from ...evaluation.evaluate import evaluate
from ...graph import Graph

_CLEAR_LEAD = 0.02
"""In AUC, in every trial split."""
_EDGES_AT_ONCE = 2_000_000


class Advice(NamedTuple):
    sentence: str
    two_steps: bool
    """Whether it speaks for the two-step methods."""


def agreement(graph: Graph) -> tuple[float | None, float | None]:
    """How often two labelled nodes share a class: over the edges, and over the paths of two steps. Unweighted."""
    graph = graph.without_accepted()
    shape, edges, agreeing = (graph.node_count, max(len(graph.classes), 1)), 0, 0
    # Two steps join each two neighbours of the node in the middle.
    around = sparse.csr_array(shape)
    for part in slices(len(graph.source), _EDGES_AT_ONCE):
        checkpoint()
        ends = np.stack([graph.source[part], graph.target[part]])
        own, other = graph.labels[ends], graph.labels[ends[::-1]]
        seen = (other >= 0) & (ends[0] != ends[1])
        around += sparse.csr_array((np.ones(seen.sum()), (ends[seen], other[seen])), shape=shape)
        edges, agreeing = edges + np.sum(seen & (own >= 0)), agreeing + np.sum(seen & (own == other))
    alike, degree = around.data, around.sum(axis=1)
    paths = np.sum(degree * (degree - 1))
    friends = float(agreeing / edges) if edges else None
    return friends, float(np.sum(alike * (alike - 1)) / paths) if paths else None


def two_step_advice(graph: Graph, *, progress: Progress | None = None) -> Advice:
    """Whether the vote of friends of friends, and LINK, suit the graph. Without two classes the sentence is empty."""
    friends, further = agreement(graph)
    if friends is None or further is None or (graph.class_sizes > 0).sum() < 2:
        return Advice("", False)
    facts = f"Friends share a class {friends:.0%} of the time, and friends of friends {further:.0%}."
    if further > friends:
        return Advice(f"{facts} Two-step methods suit such a graph: the vote of friends of friends, and LINK.", True)
    # With monophily, the many friends of friends can tell more than the few friends, though each tells less.
    both = ["vote1", "vote2"]
    splits = evaluate(graph, scores="none", classifiers=both, ratios=0.5, runs=8, per_split=True, progress=progress)
    votes = splits.pivot(index="split", columns="classifier", values="auc")
    if (votes["vote2"] > votes["vote1"] + _CLEAR_LEAD).all():
        one, two = votes[both].mean()
        lead = f"Yet together they tell more: with half the labels their vote has AUC {two:.2f}, against {one:.2f}."
        return Advice(f"{facts} {lead} Try that vote, or LINK.", True)
    return Advice(facts, False)
