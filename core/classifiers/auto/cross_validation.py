"""Cross-validation of one split's known labels, laid out so that a base model fits all folds at once."""

from collections.abc import Callable
from typing import TypeVar

import numpy as np

from ..._utils import parallel
from ..._utils.arrays import Floats, Integers
from ..._utils.stopping import checkpoint

_PARTS = 7
"""The folds and the fit on all labels make eight, which fills a vector register."""
_ENOUGH, _ENOUGH_FOR_TREES, _ENOUGH_FOR_A_CLASS = 1000, 8000, 20
"""Once this many labels are held out, further folds add little."""
_STACKED_CELLS, _STACKED_NODES = 300_000, 20_000
_MAX_CELLS = 1 << 23
_BLOCK_WIDTH, _BLOCK_CELLS = 64, 1 << 18

Result = TypeVar("Result")


def most_stacked(classes: int) -> int:
    """The stack and the trees learn from at most this many known nodes."""
    return min(_STACKED_CELLS // classes, _STACKED_NODES)


def _plan(known: int, enough: int, cells: int) -> tuple[int, int]:
    """The number of stratified parts, and how many of them are held out in turn."""
    held = next((count for count in (1, 3) if count * known >= _PARTS * enough), _PARTS)
    affordable = next((count for count in (_PARTS, 3) if (count + 1) * cells <= _MAX_CELLS), 1)
    return (_PARTS, held) if held <= affordable else (3, affordable)


def most_folds(cells: int) -> int:
    """The most folds that a graph of this many nodes × classes gets, counting the one that hides nothing."""
    return _plan(0, 1, cells)[1] + 1


def dealt(labels: Integers, parts: int) -> Integers:
    """A part for each label, such that every part gets its share of each class."""
    part = np.empty(len(labels), int)
    part[np.argsort(labels, kind="stable")] = np.arange(len(labels)) % parts
    return part


def in_blocks(work: Callable[..., Result], *arrays: Floats) -> list[Result]:
    """`work` on a few classes at a time of arrays that are rows × folds × classes, so that it runs in the cache."""
    rows, folds, classes = arrays[0].shape
    size = max(_BLOCK_WIDTH, _BLOCK_CELLS // rows // _BLOCK_WIDTH * _BLOCK_WIDTH) // folds
    return parallel.run(
        lambda part: work(*(np.ascontiguousarray(array[..., part]) for array in arrays)), parallel.slices(classes, size)
    )


def by_blocks(work: Callable[..., Floats], *arrays: Floats) -> Floats:
    """The results of `in_blocks`, joined again."""
    parts = in_blocks(work, *arrays)
    return parts[0] if len(parts) == 1 else np.concatenate(parts, axis=-1)


class Folds:
    """Arrays are nodes × folds × classes. Each fold hides one part of the known labels, but the last hides none.

    Where known labels are plentiful, or memory would run short, fewer parts are held out. With `every_part`, only
    memory makes them fewer.
    """

    def __init__(
        self, known: Integers, classes: int, seed: int, *, for_trees: bool = False, every_part: bool = False
    ) -> None:
        self.known, self.classes = known, classes
        self.given = np.flatnonzero(known >= 0)
        # Neither ids nor the order of the nodes may matter, so all that is picked is picked from this shuffle.
        shuffled = np.random.default_rng(seed).permutation(self.given)
        enough = max(_ENOUGH_FOR_TREES if for_trees else _ENOUGH, _ENOUGH_FOR_A_CLASS * classes)
        enough = min(enough, most_stacked(classes))
        count, parts = _plan(0 if every_part else len(shuffled), enough, len(known) * classes)
        self.fold = np.full(len(known), parts)
        """For each node, the fold that hides its label, or else the last."""
        self.fold[shuffled] = np.minimum(dealt(known[shuffled], count), parts)
        is_held = self.fold[shuffled] < parts
        self.held_out = shuffled[is_held][: _PARTS * enough]
        self.sample = np.append(self.held_out, shuffled[~is_held][: len(self.held_out)])
        """The held-out nodes, then as many of the other known ones."""

        self.counts = np.bincount(known[self.given], minlength=classes)
        self.shares = ((self.counts + 0.5) / (len(self.given) + 0.5 * classes)).astype(np.float32)
        seen = np.ones((len(self.given), parts + 1, 1), np.float32)
        seen[np.arange(len(self.given)), self.fold[self.given]] = 0
        seen[:, parts] = 1
        one_hot = seen * np.eye(classes, dtype=np.float32)[known[self.given], None]
        self.labels = self.placed(one_hot)
        """One-hot for the labels that a fold sees, else 0."""
        self.centred = self.placed(one_hot - seen * (one_hot.sum(axis=0) / np.maximum(seen.sum(axis=0), 1)))
        """The same, less the fold's class shares."""
        self.hidden = self.placed(1 - seen, fill=1)
        """1 where a fold does not see the node's label, else 0."""
        self._own_rows = np.arange(len(known)) * (parts + 1) + self.fold

    def placed(self, of_given: Floats, fill: float = 0) -> Floats:
        checkpoint()
        everywhere = np.full((len(self.known), of_given.shape[1], self.classes), fill, np.float32)
        everywhere[self.given] = of_given
        return everywhere

    def out_of_fold(self, values: Floats) -> Floats:
        """Nodes × classes: each node's values in the fold that hides its label, or else in the last."""
        return values.reshape(-1, values.shape[-1]).take(self._own_rows, axis=0)

    def out_of_fold_centred(self, values: Floats) -> Floats:
        """As `out_of_fold`, less each fold's mean, which only reflects how many labels of each class it hides."""
        means = np.einsum("nvc,nvc->vc", values, self.hidden) / np.maximum(np.einsum("nvc->vc", self.hidden), 1)
        return self.out_of_fold(values) - means.take(self.fold, axis=0)

    def contrasts(self, scores: Floats) -> Floats:
        """Nodes × classes, less each node's mean. With two classes, one column is enough."""
        centred = scores - scores.mean(axis=1, keepdims=True)
        return centred[:, 1:] if self.classes == 2 else centred
