"""Which labels a split reveals, and which nodes it is scored on."""

import hashlib
from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np

from .._numba.jit import kernel
from .._numba.random import scramble, shuffle
from .._utils.arrays import Array, Flags, Integers
from .._utils.validation import check_ratio, check_whole
from ..errors import InputError, counted
from ..graph import UNLABELLED, Graph
from ..masks import as_masks, named_masks

RATIOS = (0.2, 0.35, 0.5, 0.65)


def _key(text: str) -> int:
    return int.from_bytes(hashlib.blake2b(text.encode(), digest_size=8).digest(), "little")


def _digest(text: str, *arrays: Array) -> str:
    return hashlib.sha256(b"".join([text.encode(), *(values.tobytes() for values in arrays)])).hexdigest()[:12]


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


class RandomSplits:
    """Split number k depends only on the seed, the ratio or count, k and the labelled nodes.

    With `test`, only those nodes are scored, and the known ones are drawn from the others.
    """

    count = None
    """How many splits there are: as many as are asked for."""

    def __init__(
        self,
        labels: Integers,
        ratio: float | None,
        seed: int,
        stratified: bool = False,
        *,
        per_class: int | None = None,
        test: Flags | None = None,
    ) -> None:
        check_whole("seed", seed, 0)
        labelled = labels != UNLABELLED
        self.labels, self._seed = labels, seed
        self._scored = labelled if test is None else labelled & test
        nodes = np.flatnonzero(labelled if test is None else labelled & ~test)
        if len(nodes) < 1 + (test is None) or not self._scored.any():
            raise InputError("A split needs two labelled nodes at least: one to reveal and one to test on.")
        sizes = np.array([len(nodes)])
        if stratified or per_class:
            nodes = nodes[np.argsort(labels[nodes], kind="stable")]
            sizes = np.unique_counts(labels[nodes]).counts
        if ratio is None:
            shown = np.full(len(sizes), per_class, np.int64)
            self.name, self.ratio = f"{per_class} per class", _share(shown.sum(), labelled)
            amount = self.name
        else:
            shown = np.maximum(np.rint(ratio * sizes), 1).astype(np.int64)
            if test is None and shown.sum() == len(nodes):
                shown[sizes.argmax()] -= 1
            self.name, self.ratio = "stratified" if stratified else "random", float(ratio)
            self.name += "" if test is None else ", given test nodes"
            amount = f"ratio {ratio:.12g}"
        # Drawing by ratio leaves the classes' shares as they are, on average. Drawing so many of each does not.
        left = sizes - shown if ratio is None and test is None else np.bincount(labels[self._scored])
        self._majority = left.max() / left.sum()
        self.digest = _digest(f"{int(seed)} {self.name} {amount}", labels, self._scored)
        self._plan = (nodes, np.cumsum(sizes), shown, np.uint64(_key(f"{int(seed)} {amount}")))

    def draw(self, first: int, count: int) -> tuple[Integers, Integers]:
        """The known labels of these splits, with -1 elsewhere, and their seeds."""
        known = np.full((count, len(self.labels)), UNLABELLED, np.int16)
        _reveal(self.labels, *self._plan, first, np.empty_like(self._plan[0]), known)
        return known, split_seeds(self._seed, first, count)

    def tested(self, first: int, known: Integers) -> Flags:
        """The nodes on which the splits that `draw` gave are scored."""
        return self._scored & (known == UNLABELLED)

    def majority(self, split: int) -> float:
        """The largest class's share of the tested nodes, which no classifier that names one class can beat."""
        return self._majority


class FixedSplits:
    """Splits that are given as masks, splits × nodes, with the methods of `RandomSplits`.

    Only labelled nodes take part.
    """

    def __init__(self, graph: Graph, known: Flags, test: Flags | None, seed: int, name: str) -> None:
        check_whole("seed", seed, 0)
        test = ~known if test is None else test
        if len(test) not in (1, len(known)):
            raise InputError(f"There are {len(known)} splits, and test= has {len(test)}. Give one, or one for each.")
        if (both := np.argwhere(known & test)).size:
            split, node = both[0]
            raise InputError(f"The node {graph.ids[node]!r} is both known and tested in split {split}.")
        labelled = graph.labels != UNLABELLED
        self._known, self._test = known & labelled, np.broadcast_to(test, known.shape) & labelled
        for masks, role in ((self._known, "reveal"), (self._test, "test on")):
            if not (filled := masks.any(axis=1)).all():
                raise InputError(f"Split {filled.argmin()} has no labelled node to {role}.")
        self.labels, self._seed, self.name, self.count = graph.labels, seed, name, len(known)
        self.ratio = _share(self._known.sum() / len(known), labelled)
        self.digest = _digest(str(int(seed)), graph.labels, self._known, self._test)

    def draw(self, first: int, count: int) -> tuple[Integers, Integers]:
        if first + count > self.count:
            raise InputError(f"There is no split {first + count - 1}: these splits go from 0 to {self.count - 1}.")
        known = np.where(self._known[first : first + count], self.labels, UNLABELLED).astype(np.int16)
        return known, split_seeds(self._seed, first, count)

    def tested(self, first: int, known: Integers) -> Flags:
        return self._test[first : first + len(known)]

    def majority(self, split: int) -> float:
        sizes = np.bincount(self.labels[self._test[split]])
        return sizes.max() / sizes.sum()


AnySplits: TypeAlias = RandomSplits | FixedSplits


def _share(known: float, labelled: Flags) -> float:
    return float(f"{known / np.count_nonzero(labelled):.3g}")


def make_splits(
    graph: Graph,
    *,
    ratios: Sequence[float] | None = None,
    splits: Any = None,
    test: Any = None,
    per_class: int | None = None,
    seed: int = 0,
    stratified: bool = False,
) -> list[AnySplits]:
    """The splits that `evaluate`'s options of these names describe: one set for each ratio, or a single set.

    Accepted labels are our own predictions, so no split reveals or tests them.
    """
    graph = graph.without_accepted()
    ways = {"ratios": ratios, "splits": splits, "per_class": per_class}
    if len(given := [name for name, value in ways.items() if value is not None]) > 1:
        raise InputError(f"Both {given[0]} and {given[1]} say which labels are known. Give only one.")
    scored = None if test is None else as_masks(graph, test, "test")
    if splits is not None:
        if stratified:
            raise InputError("Given splits are used as they are, so they cannot be stratified.")
        known, own_test, name = named_masks(graph, splits) or (as_masks(graph, splits, "splits"), None, "own")
        return [FixedSplits(graph, known, own_test if scored is None else scored, seed, name)]
    if scored is not None and len(scored) > 1:
        raise InputError("With random splits, test= is one mask for all of them. For several, give splits= too.")
    test = None if scored is None else scored[0]
    if per_class is not None:
        _check_per_class(graph, per_class, test)
        return [RandomSplits(graph.labels, None, seed, per_class=int(per_class), test=test)]
    for ratio in (ratios := RATIOS if ratios is None else ratios):
        check_ratio(ratio)
    return [
        RandomSplits(graph.labels, ratio, seed, stratified, test=test) for ratio in dict.fromkeys(map(float, ratios))
    ]


def _check_per_class(graph: Graph, per_class: int, test: Flags | None) -> None:
    check_whole("number of known nodes per class", per_class, 1)
    pool = graph.labels if test is None else graph.labels[~test]
    sizes = np.bincount(pool[pool != UNLABELLED], minlength=len(graph.classes))
    short = np.flatnonzero((graph.class_sizes > 0) & (sizes < per_class + (test is None)))
    if len(short):
        code = short[sizes[short].argmin()]
        raise InputError(
            f"The class {graph.classes[code]!r} has {counted(int(sizes[code]), 'labelled node')} to draw "
            f"from, too few to reveal {per_class:,} and test on others. Choose a smaller number, or a labelled share."
        )


def known_ids(
    graph: Graph,
    ratio: float | None = None,
    *,
    splits: Any = None,
    per_class: int | None = None,
    seed: int = 0,
    split: int = 0,
    stratified: bool = False,
) -> Array:
    """The ids of the nodes whose labels `evaluate` reveals in one split.

    Parameters
    ----------
    graph : Graph
    ratio : float, optional
        The share of the labelled nodes to reveal. Give this, `splits` or `per_class`.
    splits, per_class, seed, stratified
        As for `evaluate`.
    split : int, default 0
        The split's number.

    Returns
    -------
    ndarray of str
        In the order of ``graph.ids``.

    Examples
    --------
    >>> import assortlab as al
    >>> len(al.known_ids(al.load("karate"), 0.5)), len(al.known_ids(al.load("karate"), per_class=3))
    (17, 6)
    """
    check_whole("split", split, 0)
    if ratio is None and splits is None and per_class is None:
        raise InputError("Say which labels are known: give a ratio, splits= or per_class=.")
    ratios = None if ratio is None else [ratio]
    (chosen,) = make_splits(graph, ratios=ratios, splits=splits, per_class=per_class, seed=seed, stratified=stratified)
    return graph.ids[chosen.draw(split, 1)[0][0] != UNLABELLED]
