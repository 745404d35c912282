"""Bagged trees, which find what a weighted sum of evidence misses, with out-of-bag estimates and explanations."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from ...._numba.simd import aligned_zeros
from ...._utils import parallel
from ...._utils.arrays import Floats, Integers
from ...._utils.stopping import checkpoint
from .kernels import LANES, MOST_BLOCKS, Growth, Tree, add_leaves, credit_steps, grow

_TREES = {"wide forest": 250, "own forest": 100}
_LARGE = 20_000
"""From this many nodes on, a third of the trees are grown."""
_IN_BAG = 0.7
_TRIED_SHARE, _MOST_TRIED = 0.4, 40
"""Each split tries this share of the inputs, and at most this many."""
_LEAST_LANES = 64
"""Fewer inputs than this are repeated, so that each is tried with several thresholds."""
_FRACTIONS = 1 << 15
_SMOOTHING = 0.1
_CHUNK_CELLS = 1 << 18
"""Nodes × inputs that stay in the cache while all the trees read them."""
_TREES_A_TASK = 16


class Forest(NamedTuple):
    trees: list[Tree]
    inputs: Floats
    """Nodes × inputs."""
    in_bag: sparse.csr_array
    """Nodes × trees. A node is judged only by the trees that were grown without it."""
    shares: Floats
    """Each class's share of the known nodes."""

    def _voters(self, nodes: Integers) -> Floats:
        """Trees × nodes: each tree's weight in each node's estimate."""
        out_of_bag = np.float32(1) - self.in_bag[nodes].toarray(order="F").T
        return np.ascontiguousarray(out_of_bag / np.maximum(out_of_bag.sum(axis=0), 1))

    def _departures(self, nodes: Integers) -> Floats:
        """Nodes × classes: how far the probabilities lie from those at the trees' roots."""
        rows = self.inputs[nodes]
        places, totals = np.empty(len(rows), np.uint32), np.zeros((len(rows), len(self.shares)), np.float32)
        for tree, weight in zip(self.trees, self._voters(nodes), strict=True):
            checkpoint()
            add_leaves(tree, rows, weight, places, totals)
        return totals

    def _log_odds(self, departures: Floats) -> Floats:
        return np.log1p(np.maximum(departures / self.shares, -1) / (1 + _SMOOTHING))

    def scores(self, nodes: Integers | None = None) -> Floats:
        """Nodes × classes: the logarithm of each probability over the class's share. By default for every node."""
        nodes = np.arange(len(self.inputs)) if nodes is None else nodes
        chunks = [nodes[some] for some in parallel.slices(len(nodes), max(_CHUNK_CELLS // self.inputs.shape[1], 256))]
        return np.concatenate(parallel.run(lambda chunk: self._log_odds(self._departures(chunk)), chunks))

    def contributions(self, nodes: Integers, groups: Integers) -> Floats:
        """Groups × nodes × classes, which add up to `scores`. `groups` has a number for each input.

        Each step down a tree changes the probabilities, and is credited to the input that it tests (Saabas 2014).
        """
        rows, parts = self.inputs[nodes], np.zeros((int(groups.max()) + 1, len(nodes), len(self.shares)))
        for tree, weight in zip(self.trees, self._voters(nodes), strict=True):
            checkpoint()
            credit_steps(tree, rows, weight, groups, parts)
        departures = parts.sum(axis=0)
        slope = np.divide(self._log_odds(departures), departures, out=np.zeros(departures.shape), where=departures != 0)
        return parts * slope


def tree_count(nodes: int, forest: str) -> int:
    return _TREES[forest] // (1 if nodes < _LARGE else 3)


def _growth(rows: Floats, labels: Integers, classes: int, random: np.random.Generator) -> Growth:
    lanes = -(-max(rows.shape[1], _LEAST_LANES) // LANES) * LANES
    inputs = np.resize(random.permutation(rows.shape[1]), lanes)
    blocks = aligned_zeros(len(rows) * lanes).reshape(-1, len(rows), LANES)
    for block, columns in zip(blocks, inputs.reshape(-1, LANES), strict=True):
        block[:] = rows[:, columns]
    tried_share = min(_TRIED_SHARE, _MOST_TRIED / min(lanes, MOST_BLOCKS * LANES))
    fractions = random.random(_FRACTIONS, np.float32) / np.float32(tried_share)
    return Growth(blocks, inputs, labels.astype(np.uint32), fractions, max(round(len(rows) ** 0.25 / 1.5), 1), classes)


def fit_forest(inputs: Floats, training: Integers, labels: Integers, shares: Floats, count: int, seed: int) -> Forest:
    """Grow `count` trees, each on a random part of the `training` nodes, whose classes `labels` gives."""
    random, by_class = np.random.default_rng(seed), np.argsort(labels, kind="stable")
    training = training[by_class]
    growth = _growth(inputs[training], labels[by_class], len(shares), random)
    bags, keys = random.random((count, len(training))) < _IN_BAG, random.integers(2**63, size=count)
    bags[np.arange(count), random.integers(len(training), size=count)] = True

    def grow_some(some: slice) -> list[Tree]:
        grown = []
        for bag, key in zip(bags[some], keys[some], strict=True):
            checkpoint()
            grown.append(grow(growth, np.flatnonzero(bag), key))
        return grown

    trees = [tree for some in parallel.run(grow_some, parallel.slices(count, _TREES_A_TASK)) for tree in some]
    tree, place = np.nonzero(bags)
    in_bag = sparse.csr_array((np.ones(len(tree), np.int8), (training[place], tree)), (len(inputs), count))
    return Forest(trees, inputs, in_bag, shares)
