"""Whether what a classifier learned carries over to another graph, and whether a test can tell."""

import numpy as np
import pandas as pd

from .._utils.arrays import Integers
from ..graph import UNLABELLED, Graph

WEAK, STRONG = 0.6, 0.75
"""The AUC from which a result counts as better than chance, and as good."""
_MOSTLY = 0.9


def is_copy(test: Graph, train: Graph, *, same_nodes: bool) -> bool:
    """Whether the two are one graph under any ids and weights, or one is cut out of the other."""
    if np.array_equal(np.sort(test.degree), np.sort(train.degree)):
        return True
    # Layers over the same nodes are expected to share edges.
    return not same_nodes and (_is_part(test, train) or _is_part(train, test))


def _is_part(part: Graph, whole: Graph) -> bool:
    # A dense graph holds the edges of any other by chance.
    if whole.edge_count > whole.node_count**2 / 4:
        return False
    place = pd.Index(whole.ids).get_indexer(pd.Index(part.ids))
    ends = np.stack([place[part.source], place[part.target]])
    ends = ends[:, (ends >= 0).all(axis=0)]
    return bool(ends.size and np.count_nonzero(whole.weights[ends[0], ends[1]]) >= _MOSTLY * part.edge_count)


def auc_margin(truth: Integers) -> float:
    """How far chance alone moves the AUC: two standard errors of the Mann-Whitney statistic, over the classes."""
    sizes = np.bincount(truth[truth != UNLABELLED])
    sizes, total = sizes[sizes > 0], sizes.sum()
    if len(sizes) < 2:
        return np.inf
    variances = (total + 1) / (12 * sizes * (total - sizes))
    # The last class's ranking follows from the others'.
    return float(2 * np.sqrt(variances.mean() / (len(sizes) - 1)))


def judge(auc: float, accuracy: float, majority: float, *, margin: float, same_nodes: bool) -> str:
    if abs(auc - 0.5) <= margin and auc + margin >= STRONG:
        return "Too few test nodes have a label to tell whether what it learned carries over."
    if auc < max(WEAK, 0.5 + margin):
        return "Its AUC is near chance or below: what it learned does not carry over."
    if accuracy <= majority:
        return "It ranks nodes above chance, but always naming the largest class is as accurate."
    carries = "carries over in part" if auc < STRONG else "carries over"
    return f"What it learned {carries}, among the same nodes." if same_nodes else f"What it learned {carries}."


def fate(train_auc: float, test_auc: float, *, margin: float) -> str:
    """Whether what a feature tells in training holds, fades or reverses in the test graph. Empty if it cannot tell."""
    if train_auc < WEAK:
        return "weak"
    if abs(test_auc - 0.5) >= max(WEAK - 0.5, margin):
        return "holds" if test_auc > 0.5 else "reverses"
    return "fades" if test_auc + margin < train_auc else ""
