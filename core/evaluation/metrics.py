"""How good a batch of answers is."""

from collections.abc import Mapping, Sequence

import numpy as np

from .._numba.jit import kernel, short_loops
from .._utils.arrays import Flags, Floats, Integers
from ..classifiers.runner import Answer


@kernel(allocates=False)
def _tally(truth: Integers, tested: Integers, answer: Answer, bits: Integers, counts: Integers, keys: Integers) -> None:
    # A probability's bits sort as it does and leave room for one more: whether the class is the true one.
    short_loops()
    splits, nodes, classes = bits.shape
    for split in range(splits):
        for place in range(tested.shape[1]):
            node = np.uint64(tested[split, place] - split * nodes)
            actual, named = np.uint64(truth[node]), np.uint64(answer.predicted[split, node])
            counts[0, split, actual] += 1
            counts[1, split, named] += 1
            counts[2, split, actual] += actual == named
            counts[3, split, actual] += not answer.reached[split, node]
            for c in range(classes):
                keys[split, c, place] = bits[split, node, c] << 1
            keys[split, actual, place] |= 1


@kernel(allocates=False)
def _pairs_in_order(keys: Integers, twice: Integers) -> None:
    """For sorted keys: twice the pairs in which a member of the class outranks another node, a tie counting half."""
    for split in range(keys.shape[0]):
        for c in range(keys.shape[1]):
            others, below, last, total = 0, 0, -1, 0
            for place in range(keys.shape[2]):
                key = int(keys[split, c, place])
                below = below if key >> 1 == last else others
                last, total = key >> 1, total + (key & 1) * (others + below)
                others += 1 - (key & 1)
            twice[split, c] = total


@kernel(allocates=False)
def _sum_precisions(keys: Integers, places: Integers, sums: Floats) -> None:
    """For sorted keys: over a class's members, the share of members among the nodes that score as high or higher."""
    size = keys.shape[2]
    for split in range(keys.shape[0]):
        for c in range(keys.shape[1]):
            row, members = keys[split, c], 0
            for place in range(size):
                places[members] = place
                members += np.int64(row[place]) & 1  # type: ignore[assignment]
            total, precision, last = 0.0, 0.0, -1
            for below in range(members):
                first = places[below]
                key = np.int64(row[first])
                if key != last:
                    # Other nodes with the same probability stand just before the first such member.
                    while first > 0 and row[first - 1] == key - 1:
                        first -= 1
                    precision, last = (members - below) / (size - first), key  # type: ignore[assignment]
                total += precision
            sums[split, c] = total


def _sought(truth: Integers, classes: int) -> Flags:
    """The classes that average precision is taken over: the rarer of two, and otherwise all."""
    sizes = np.bincount(truth[truth >= 0], minlength=classes)
    return sizes == sizes[sizes > 0].min() if np.count_nonzero(sizes) == 2 else sizes > 0


def _mean_of_ratios(above: Integers | Floats, below: Integers) -> Floats:
    """Over the classes for which the ratio is defined; NaN if there are none."""
    with np.errstate(invalid="ignore"):
        return (above / np.maximum(below, 1)).sum(axis=1) / (below > 0).sum(axis=1)


def measure(truth: Integers, tested: Flags, answer: Answer) -> dict[str, Floats]:
    """Each metric for each split. `tested` is splits × nodes."""
    splits, _, classes = answer.probabilities.shape
    size = int(np.count_nonzero(tested[0]))
    if any(np.count_nonzero(flags) != size for flags in tested[1:]):
        # The keys of a batch make one array, so splits of different sizes go one by one.
        alone = (slice(split, split + 1) for split in range(splits))
        return joined([measure(truth, tested[one], Answer._make(part[one] for part in answer)) for one in alone])
    counts, keys = np.zeros((4, splits, classes), np.int64), np.empty((splits, classes, size), np.uint32)
    _tally(
        truth, np.flatnonzero(tested).reshape(splits, size), answer, answer.probabilities.view(np.uint32), counts, keys
    )
    keys.sort()
    twice = np.empty((splits, classes), np.int64)
    _pairs_in_order(keys, twice)
    precisions, sought = np.empty((splits, classes)), _sought(truth, classes)
    _sum_precisions(keys, np.empty(size + 1, np.int64), precisions)
    actual, named, right, unreached = counts
    return {
        "accuracy": right.sum(axis=1) / size,
        "auc": _mean_of_ratios(twice, 2 * actual * (size - actual)),
        "average_precision": _mean_of_ratios(precisions[:, sought], actual[:, sought]),
        "macro_f1": _mean_of_ratios(2 * right, actual + named),
        "unreached": unreached.sum(axis=1) / size,
        "top_share": named.max(axis=1) / size,
        "tested": np.full(splits, float(size)),
    }


def joined(parts: Sequence[Mapping[str, Floats]]) -> dict[str, Floats]:
    """The splits of several results, one after another."""
    return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
