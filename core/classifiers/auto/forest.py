"""Bagged trees, which find what a weighted sum of evidence misses, with out-of-bag estimates and explanations."""

from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from ..._numba.jit import kernel
from ..._utils import parallel
from ..._utils.arrays import Floats, Integers
from ..._utils.stopping import checkpoint

_TREES = {"random": 250, "best": 100}
_LARGE = 20_000
"""From this many nodes on, a third of the trees are grown."""
_IN_BAG = 0.7
_TRIED_SHARE, _MOST_TRIED = 0.4, 40
"""Of the inputs, at each split."""
_SMOOTHING = 0.1
_CHUNK = 8192
_TREES_A_TASK = 8
_NODE_BYTES = 64


class Forest(NamedTuple):
    trees: list[Any]
    """scikit-learn's `Tree` objects."""
    inputs: Floats
    """Nodes × inputs."""
    in_bag: sparse.csr_array
    """Nodes × trees. A node is judged only by the trees that were grown without it."""
    shares: Floats
    """Of the classes."""

    def __sizeof__(self) -> int:
        """The trees keep their nodes where a cache that measures its entries cannot see them."""
        return sum(_NODE_BYTES * tree.node_count + tree.value.nbytes for tree in self.trees)

    def _voters(self, nodes: Any) -> Floats:
        """Nodes × trees: each tree's weight in each node's estimate."""
        out_of_bag = 1 - self.in_bag[nodes].toarray()
        return out_of_bag / np.maximum(out_of_bag.sum(axis=1, keepdims=True), 1)

    def _departures(self, nodes: Any) -> Floats:
        """Nodes × classes: how far the probabilities lie from those at the trees' roots."""
        rows, total = self.inputs[nodes], 0
        for tree, weight in zip(self.trees, self._voters(nodes).T, strict=True):
            checkpoint()
            total += weight[:, None] * (tree.value[:, 0].take(tree.apply(rows), axis=0) - tree.value[0, 0])
        return np.asarray(total)

    def _log_odds(self, departures: Floats) -> Floats:
        return np.log(np.maximum(1 + departures / self.shares, 0) + _SMOOTHING) - np.log1p(_SMOOTHING)

    def scores(self, nodes: Integers | None = None) -> Floats:
        """Nodes × classes: the logarithm of each probability over the class's share. By default for every node."""
        chunks: list[Any] = parallel.slices(len(self.inputs), _CHUNK) if nodes is None else [nodes]
        return np.concatenate(parallel.run(lambda chunk: self._log_odds(self._departures(chunk)), chunks))

    def contributions(self, nodes: Integers, groups: Integers) -> Floats:
        """Groups × nodes × classes, which add up to `scores`. `groups` has a number for each input.

        Each step down a tree changes the probabilities, and is credited to the input that it tests (Saabas 2014).
        """
        rows, count = self.inputs[nodes], int(groups.max()) + 1
        parts = np.zeros((count, len(nodes), len(self.shares)))
        for tree, weight in zip(self.trees, np.ascontiguousarray(self._voters(nodes).T), strict=True):
            checkpoint()
            splits = tree.children_left, tree.children_right, tree.feature, tree.threshold, tree.value[:, 0]
            _credit_steps(*map(np.ascontiguousarray, splits), rows, weight, groups, parts)
        departures = parts.sum(axis=0)
        slope = np.divide(self._log_odds(departures), departures, out=np.zeros(departures.shape), where=departures != 0)
        return parts * slope


@kernel(allocates=False)
def _credit_steps(
    left: Integers,
    right: Integers,
    tested: Integers,
    threshold: Floats,
    value: Floats,
    rows: Floats,
    weight: Floats,
    groups: Integers,
    parts: Floats,
) -> None:
    """Take each row that has a weight down one tree. A leaf has no `left`."""
    for row in range(len(rows)):
        parent = 0
        while weight[row] and left[parent] >= 0:
            child = left[parent] if rows[row, tested[parent]] <= threshold[parent] else right[parent]
            group = groups[tested[parent]]
            for c in range(value.shape[1]):
                parts[group, row, c] += weight[row] * (value[child, c] - value[parent, c])
            parent = child


def tree_count(nodes: int, splitter: str) -> int:
    return _TREES[splitter] // (1 if nodes < _LARGE else 3)


def fit_forest(
    inputs: Floats, training: Integers, labels: Integers, shares: Floats, splitter: str, seed: int
) -> Forest:
    """Grow each tree on a random part of the `training` nodes, whose classes `labels` gives.

    The `splitter` "best" makes a random forest, and "random" extremely randomised trees.
    """
    from sklearn import config_context
    from sklearn.tree import DecisionTreeClassifier

    # A row of weight 0 for each class gives the trees a column for it, even if no label has it.
    classes = len(shares)
    rows = np.asfortranarray(np.pad(inputs[training], ((0, classes), (0, 0))))
    labels = np.append(labels, np.arange(classes))
    random, count = np.random.default_rng(seed), tree_count(len(inputs), splitter)
    bags = random.random((count, len(training))) < _IN_BAG
    bags[np.arange(count), random.integers(len(training), size=count)] = True
    settings = {
        "splitter": splitter,
        "min_samples_leaf": max(round(len(training) ** 0.25 / 1.5), 1),
        "max_features": min(int(np.ceil(_TRIED_SHARE * inputs.shape[1])), _MOST_TRIED),
    }

    seeds, unweighed = random.integers(2**31, size=count).tolist(), np.zeros(classes)

    # Checking its settings and making it a generator would take a third as long as growing a small tree.
    def grow(some: slice) -> list[Any]:
        generator, grown = np.random.RandomState(), []
        with config_context(skip_parameter_validation=True, assume_finite=True):
            for bag, own_seed in zip(bags[some], seeds[some], strict=True):
                checkpoint()
                generator.seed(own_seed)
                tree, weights = DecisionTreeClassifier(random_state=generator, **settings), np.append(bag, unweighed)
                grown.append(tree.fit(rows, labels, sample_weight=weights, check_input=False).tree_)
        return grown

    trees = [tree for some in parallel.run(grow, parallel.slices(count, _TREES_A_TASK)) for tree in some]
    tree, place = np.nonzero(bags)
    in_bag = sparse.csr_array((np.ones(len(tree), np.int8), (training[place], tree)), (len(inputs), count))
    return Forest(trees, inputs, in_bag, shares)
