"""Kernels that grow one extremely randomised tree (Geurts, Ernst and Wehenkel 2006), and take rows down it.

scikit-learn tries a split on one input after another. Here one pass over a node's rows tries `LANES` inputs at once.
"""

from typing import NamedTuple

import numpy as np

from ...._numba.jit import inlined, kernel
from ...._numba.random import pick
from ...._numba.simd import if_positive, larger, load, store, zeros
from ...._utils.arrays import Floats, Integers

LANES = 32
"""The same on every processor, so that all grow the same trees."""
MOST_BLOCKS = 4
"""One split looks at no more than this many blocks of `LANES` inputs."""
_SHAPE = (np.float32(0),) * LANES
_ABREAST = 8
"""This many rows go down a tree together, so that their reads from memory overlap."""


class Tree(NamedTuple):
    """Each array has an entry for each node of the tree. The root comes first."""

    tested: Integers
    """The input that is compared with the threshold."""
    threshold: Floats
    left: Integers
    """The child for values up to the threshold; the other comes next. A leaf is its own, with an infinite threshold."""
    value: Floats
    """Tree nodes × classes: how far the class shares lie from those at the root."""


class Growth(NamedTuple):
    """What all the trees of a forest are grown from."""

    blocks: Floats
    """Blocks × rows × `LANES`: the inputs, with the rows in the order of their classes."""
    inputs: Integers
    """The input in each lane of each block."""
    labels: Integers
    fractions: Floats
    """Random places between an input's least and greatest value. One of 1 or more leaves the input untried."""
    least_leaf: int
    classes: int


@inlined
def _try_splits(
    block: Floats, rows: Integers, ends: Integers, fractions: Floats, least: int, thresholds: Floats, purities: Floats
) -> None:
    """A threshold for each lane, and the Gini purity of its two sides, or 0. `ends` closes each class's run of rows."""
    zero = zeros(_SHAPE)
    high = load(block, rows[0] * LANES, zero)
    minus_low = zero - high
    for row in rows:
        values = load(block, row * LANES, zero)
        high, minus_low = larger(high, values), larger(minus_low, zero - values)
    threshold = (high + minus_low) * load(fractions, 0, zero) - minus_low
    right, right_squares, left_squares, begin = zero, zero, zero, 0
    for end in ends:
        above = zero
        for place in range(begin, end):
            above = if_positive(load(block, rows[place] * LANES, zero) - threshold, above + 1, above)
        below = (end - begin) - above
        right, right_squares, left_squares = right + above, right_squares + above * above, left_squares + below * below
        begin = end
    left = len(rows) - right
    purity = left_squares / left + right_squares / right
    store(thresholds, 0, threshold)
    store(purities, 0, if_positive(left - (least - 1), if_positive(right - (least - 1), purity, zero), zero))


@inlined
def _count_classes(labels: Integers, rows: Integers, shares: Floats, ends: Integers) -> int:
    """Fill in the class shares among the rows, and where each class's run of them ends. Returns the number of runs."""
    runs, begin = 0, 0
    for place in range(len(rows)):
        label = labels[rows[place]]
        if place + 1 == len(rows) or labels[rows[place + 1]] != label:
            shares[label], ends[runs] = (place + 1 - begin) / len(rows), place + 1
            runs, begin = runs + 1, place + 1
    return runs


@inlined
def _partition(values: Floats, threshold: float, rows: Integers, spare: Integers) -> int:
    """Move the rows above the threshold to the end, keeping the order on both sides. Returns how many are not."""
    below, above = 0, 0
    for row in rows:
        rows[below] = spare[above] = row
        is_above = values[row] > threshold
        below, above = below + 1 - is_above, above + is_above
    for place in range(above):
        rows[below + place] = spare[place]
    return below


@kernel(allocates=False)
def _grow(growth: Growth, bag: Integers, key: int, tree: Tree, spans: Integers, spare: Integers, tried: Floats) -> int:
    """`spans` gets each tree node's run of the `bag`, which is reordered. Returns the number of tree nodes."""
    blocks, thresholds, purities = growth.blocks, tried[0], tried[1]
    spans[0, 1], node, count = len(bag), 0, 1
    while node < count:
        begin, end = spans[node, 0], spans[node, 1]
        rows, first, best, purest = bag[begin:end], 0, -1, np.float32(0)
        runs = _count_classes(growth.labels, rows, tree.value[node], spare)
        if runs > 1 and len(rows) >= 2 * growth.least_leaf:
            drawn = growth.fractions[pick(key, 2 * node, len(growth.fractions) - len(purities)) :]
            first = pick(key, 2 * node + 1, len(blocks))
            for at in range(0, len(purities), LANES):
                block, ends = blocks[(first + at // LANES) % len(blocks)], spare[:runs]
                _try_splits(block, rows, ends, drawn[at:], growth.least_leaf, thresholds[at:], purities[at:])
            for lane in range(len(purities)):
                if purities[lane] > purest:
                    best, purest = lane, purities[lane]
        if best < 0:
            tree.threshold[node], tree.left[node] = np.inf, node
        else:
            lane, threshold = (first * LANES + best) % len(growth.inputs), thresholds[best]
            tree.tested[node], tree.threshold[node], tree.left[node] = growth.inputs[lane], threshold, count
            middle = begin + _partition(blocks[lane // LANES, :, lane % LANES], threshold, rows, spare)
            spans[count, 0], spans[count, 1], spans[count + 1, 0], spans[count + 1, 1] = begin, middle, middle, end
            count += 2
        node += 1
    return count


def grow(growth: Growth, bag: Integers, key: int) -> Tree:
    """A tree on the rows in `bag`, which ascend."""
    most = 2 * (len(bag) // growth.least_leaf) + 1
    tree = Tree(*(np.zeros(most, kind) for kind in (np.uint32, np.float32, np.uint32, (np.float32, growth.classes))))
    spans, spare = np.zeros((most, 2), np.int64), np.empty(len(bag), np.uint32)
    tried = np.empty((2, min(len(growth.blocks), MOST_BLOCKS) * LANES), np.float32)
    count = _grow(growth, bag.astype(np.uint32), np.uint64(key), tree, spans, spare, tried)
    departures = tree.value[:count] - tree.value[0]
    return Tree(tree.tested[:count].copy(), tree.threshold[:count].copy(), tree.left[:count].copy(), departures)


@kernel(allocates=False)
def add_leaves(tree: Tree, rows: Floats, weight: Floats, places: Integers, totals: Floats) -> None:
    """Add to each row's total the value of its leaf, times its weight. `places` is scratch, one for each row."""
    for first in range(0, len(rows), _ABREAST):
        some, nodes, moved = rows[first : first + _ABREAST], places[first : first + _ABREAST], True
        for row in range(len(some)):
            nodes[row] = 0
        while moved:
            moved = False
            for row in range(len(some)):
                node = nodes[row]
                nodes[row] = child = tree.left[node] + np.uint32(some[row, tree.tested[node]] > tree.threshold[node])
                moved |= child != node
    for row in range(len(rows)):
        leaf, factor = places[row], weight[row]
        for c in range(totals.shape[1]):
            totals[row, c] += factor * tree.value[leaf, c]


@kernel(allocates=False)
def credit_steps(tree: Tree, rows: Floats, weight: Floats, groups: Integers, parts: Floats) -> None:
    """Add each step of each row, times its weight, to the part of the group of the input that the step tests."""
    for row in range(len(rows)):
        parent = np.uint64(0)
        while weight[row] and tree.left[parent] != parent:
            child = tree.left[parent] + np.uint64(rows[row, tree.tested[parent]] > tree.threshold[parent])
            group = groups[tree.tested[parent]]
            for c in range(parts.shape[2]):
                parts[group, row, c] += weight[row] * (tree.value[child, c] - tree.value[parent, c])
            parent = child
