"""Which labels a split reveals."""

import hashlib

import numpy as np

from .._numba.jit import kernel
from .._numba.random import scramble, shuffle
from .._utils.arrays import Array, Integers
from .._utils.validation import check_ratio, check_whole
from ..errors import InputError
from ..graph import UNLABELLED, Graph


def _key(text: str) -> int:
    return int.from_bytes(hashlib.blake2b(text.encode(), digest_size=8).digest(), "little")


def split_seeds(seed: int, first: int, count: int) -> Integers:
    """The seed that a classifier gets in each of these splits."""
    check_whole("seed", seed, 0)
    return np.array([_key(f"{int(seed)} split {split}") for split in range(first, first + count)], np.uint64)


@kernel(allocates=False)
def _reveal(
    labels: Integers,
    nodes: Integers,
    ends: Integers,
    shown: Integers,
    key: np.uint64,
    first: int,
    order: Integers,
    known: Integers,
) -> None:
    for row in range(len(known)):
        for place in range(len(nodes)):
            order[place] = nodes[place]
        for group in range(len(ends)):
            begin = ends[group - 1] if group else 0
            shuffle(order, begin, ends[group], shown[group], scramble(key, first + row))
            for place in range(begin, begin + shown[group]):
                known[row, order[place]] = labels[order[place]]


class Splits:
    """Split number k depends only on the seed, the ratio, k and the labelled nodes."""

    def __init__(self, labels: Integers, ratio: float, seed: int, stratified: bool = False) -> None:
        check_ratio(ratio)
        check_whole("seed", seed, 0)
        nodes = np.flatnonzero(labels != UNLABELLED)
        if len(nodes) < 2:
            raise InputError("A split needs two labelled nodes at least: one to reveal and one to test on.")
        sizes = np.array([len(nodes)])
        if stratified:
            nodes = nodes[np.argsort(labels[nodes], kind="stable")]
            sizes = np.unique_counts(labels[nodes]).counts
        shown = np.maximum(np.rint(ratio * sizes), 1).astype(np.int64)
        if shown.sum() == len(nodes):
            shown[sizes.argmax()] -= 1
        self._seed, self._labels = seed, labels
        self._plan = (nodes, np.cumsum(sizes), shown, np.uint64(_key(f"{int(seed)} ratio {ratio:.12g}")))

    def draw(self, first: int, count: int) -> tuple[Integers, Integers]:
        """The known labels of these splits, with -1 elsewhere, and their seeds."""
        known = np.full((count, len(self._labels)), UNLABELLED, np.int16)
        _reveal(self._labels, *self._plan, first, np.empty_like(self._plan[0]), known)
        return known, split_seeds(self._seed, first, count)


def known_ids(graph: Graph, ratio: float, *, seed: int = 0, split: int = 0, stratified: bool = False) -> Array:
    """The ids of the nodes whose labels `evaluate` reveals in this split."""
    check_whole("split", split, 0)
    known, _ = Splits(graph.labels, ratio, seed, stratified).draw(split, 1)
    return graph.ids[known[0] != UNLABELLED]
