"""Relaxation with the weighted vote, which is linear: each class of each split is a column that moves by itself.

So the lanes of simd.py hold any consecutive columns, however the splits and classes divide, and only as many are under
way as stay in the cache.
"""

from functools import partial, reduce
from operator import or_
from typing import Any, NamedTuple

import numpy as np

from ..._numba.jit import inlined, kernel, short_loops
from ..._numba.simd import (
    WIDTH,
    aligned_zeros,
    if_bit,
    larger,
    load,
    multiply_add,
    positive_bits,
    store,
    zeros,
)
from ..._utils import parallel
from ..._utils.arrays import Flags, Floats, Integers
from ..._utils.stopping import pieces
from ...graph import Graph
from ..base import graph_size
from .messages import DECAY, NEGLIGIBLE, TOLERANCE, Rule

_ROWS = 4
"""Nodes are summed this many at once, so that no multiply-add waits for the one before."""
_NARROW = 8
_CACHED_NODES = 8192
"""Up to this many, two registers' worth of columns stay in a core's own cache."""
_BATCH_VALUES = 1 << 21
_FLOOR = np.float32(1000 * NEGLIGIBLE)
"""Sums start from NEGLIGIBLE, which keeps denormal numbers out at no cost. What stays below this stands for 0."""


class _Slices(NamedTuple):
    """W's rows as shares, longest first, in slices of `_ROWS` whose entries alternate: sliced ELLPACK.

    Rows of equal length follow each other, so the processor foresees where each ends.
    """

    place: Integers
    """Each node's row. Estimates are kept in this order too."""
    start: Integers
    """Where each slice's entries begin. Nodes that never move come last, and have none."""
    other: Integers
    share: Floats


@kernel(allocates=False)
def _interleave(
    begin: Integers, other: Integers, weight: Floats, strength: Floats, order: Integers, to: _Slices
) -> None:
    short_loops()
    for row in range(len(order)):
        node, at = order[row], np.uint64(to.start[row // _ROWS] + row % _ROWS)
        for entry in range(begin[node], begin[node + 1]):
            to.other[at], to.share[at] = to.place[other[entry]], weight[entry] / strength[node]
            at += np.uint64(_ROWS)


def _slices(graph: Graph, moves: Flags | bool = True) -> _Slices:
    length = graph.degree * moves
    order, rows = np.argsort(-length, kind="stable"), np.count_nonzero(length)
    place, start = np.empty(len(order), np.uint32), np.zeros(-(-rows // _ROWS) + 1, np.uint64)
    place[order], start[1:] = np.arange(len(order)), np.cumsum(length[order[:rows:_ROWS]]) * _ROWS
    slices = _Slices(place, start, np.zeros(start[-1], np.uint32), np.zeros(start[-1], np.float32))
    _interleave(*graph.neighbours[:2], graph.weights.data, graph.strength, order[:rows], slices)
    return slices


@kernel(allocates=False)
def _begin(
    known: Integers,
    classes: int,
    skipped: int,
    local: Floats,
    place: Integers,
    free: Integers,
    layers: Floats,
    like: Any,
) -> None:
    """The first estimates in both layers, and in `free` a bit for each column whose split hides the node.

    The lanes begin after `skipped` classes of the first of these splits.
    """
    short_loops()
    zero, width = zeros(like), len(like)
    for node in range(len(place)):
        hidden, given = 0, 0
        for split in range(len(known)):
            label, lane = known[split, node], split * classes - skipped
            hidden |= ((1 << min(lane + classes, width)) - (1 << max(lane, 0))) * (label < 0)
            given |= ((label >= 0) & (lane + label >= 0) & (lane + label < width)) << (lane + label & 31)
        free[place[node]], estimate = hidden, if_bit(hidden, load(local, 0, zero), if_bit(given, zero + 1, zero))
        store(layers[0], place[node] * width, estimate)
        store(layers[1], place[node] * width, estimate)


@inlined
def _hear(other: Integers, share: Floats, entry: Any, estimates: Floats, width: int, total: Any) -> Any:
    return multiply_add(share[np.uint64(entry)], load(estimates, other[np.uint64(entry)] * width, total), total)


@inlined
def _move(
    before: Floats, after: Floats, width: int, row: int, free: Integers, moving: int, step_size: Any, heard: Any
) -> Any:
    old = load(before, row * width, heard)
    new = if_bit(free[np.uint64(row)] & moving, multiply_add(step_size, heard, (np.float32(1) - step_size) * old), old)
    store(after, row * width, new)
    return abs(new - old)


@kernel(allocates=False)
def _steps(
    start: Integers,
    other: Integers,
    share: Floats,
    free: Integers,
    layers: Floats,
    like: Any,
    moving: int,
    steps: tuple[int, int],
    slices: tuple[int, int],
) -> tuple[int, int]:
    """Run these steps for these slices. Returns the first step not run, and a bit for each column that still moves."""
    short_loops()
    zero, width = zeros(like), len(like)
    for step in range(steps[0], steps[1]):
        if not moving:
            return step, moving
        before, after = layers[step & 1], layers[~step & 1]
        step_size, change = np.float32(DECAY**step), zero
        for number in range(slices[0], slices[1]):
            a = b = c = d = zero + NEGLIGIBLE
            entry, end = np.int64(start[np.uint64(number)]), np.int64(start[np.uint64(number + 1)])
            while entry < end:
                a = _hear(other, share, entry, before, width, a)
                b = _hear(other, share, entry + 1, before, width, b)
                c = _hear(other, share, entry + 2, before, width, c)
                d = _hear(other, share, entry + 3, before, width, d)
                entry += _ROWS
            row = number * _ROWS
            a = _move(before, after, width, row, free, moving, step_size, a)
            b = _move(before, after, width, row + 1, free, moving, step_size, b)
            c = _move(before, after, width, row + 2, free, moving, step_size, c)
            d = _move(before, after, width, row + 3, free, moving, step_size, d)
            change = larger(change, larger(larger(a, b), larger(c, d)))
        moving = positive_bits(change - TOLERANCE)
    return steps[1], moving


@kernel(allocates=False)
def _collect(layer: Floats, place: Integers, skipped: int, estimates: Floats) -> None:
    short_loops()
    (splits, nodes, classes), width = estimates.shape, layer.shape[1]
    for split in range(splits):
        lane = split * classes - skipped
        for node in range(nodes):
            for c in range(np.uint64(max(-lane, 0)), np.uint64(min(classes, width - lane))):
                value = layer[place[node], np.uint64(lane) + c]
                estimates[split, node, c] = value if value > _FLOOR else 0


def _width(graph: Graph, columns: int) -> int:
    """How many of these columns to take together."""
    return _NARROW if columns <= _NARROW else WIDTH if graph.node_count > _CACHED_NODES else 2 * WIDTH


def batch_size(graph: Graph) -> int:
    """Many splits, so that few lanes stay empty and the time spent in Python does not count."""
    nodes, _, classes = graph_size(graph)
    return min(max(_BATCH_VALUES // (nodes * classes), WIDTH // classes, 1), 64)


def _step_nanoseconds(graph: Graph, width: int) -> float:
    """Reading slows down as the estimates outgrow each level of the cache."""
    nodes, entries, _ = graph_size(graph)
    slowness = np.interp(np.log2(nodes * width * 4), [19, 23, 27], [1, 4, 10])
    return float((0.2 + 0.15 * width / WIDTH) * (entries + 3 * nodes) * slowness)


def cost(graph: Graph, steps: int) -> tuple[float, float]:
    """The seconds of a split and the bytes of a batch."""
    (nodes, entries, classes), splits = graph_size(graph), batch_size(graph)
    width = _width(graph, splits * classes)
    seconds = 1e-9 * (steps + 5) * _step_nanoseconds(graph, width) * -(-splits * classes // width) / splits
    return seconds, 8 * (nodes * width + entries)


def _run(slices: _Slices, free: Integers, layers: Floats, steps: int, nanoseconds: float, like: Any) -> Floats:
    """The layer that holds the estimates at the end."""
    run, moving, done = partial(_steps, *slices[1:], free, layers, like), (1 << len(like)) - 1, 0
    if (tasks := parallel.task_count(nanoseconds)) == 1:
        for piece in pieces(steps, nanoseconds):
            done, moving = run(moving, (done, piece.stop), (0, len(slices.start) - 1))
    else:
        parts = parallel.row_ranges(slices.start, int(slices.start[-1]) // tasks + 1)
        while moving and done < steps:
            ends = parallel.run(partial(run, moving, (done, done + 1)), parts)
            done, moving = done + 1, reduce(or_, (bits for _, bits in ends))
    return layers[done & 1]


def relax(graph: Graph, rule: Rule, known: Integers, steps: int) -> Floats:
    """The estimates after this many steps, splits × nodes × classes."""
    classes, columns = len(rule.local), rule.local.size
    slices = graph.derived("slices", lambda: _slices(graph)) if len(known) > 1 else _slices(graph, known[0] < 0)
    widest = _width(graph, columns)
    estimates, local = np.empty((*known.shape, classes), np.float32), np.zeros(columns + widest, np.float32)
    local[:columns] = rule.local.T.ravel()
    free = np.zeros(graph.node_count + _ROWS, np.uint32)
    memory, nanoseconds = aligned_zeros(2 * len(free) * widest), _step_nanoseconds(graph, widest)
    for first in range(0, columns, widest):
        width, skipped = _width(graph, columns - first), first % classes
        splits, like = slice(first // classes, (first + width - 1) // classes + 1), (np.float32(0),) * width
        layers = memory[: 2 * len(free) * width].reshape(2, -1, width)
        _begin(known[splits], classes, skipped, local[first:], slices.place, free, layers, like)
        _collect(_run(slices, free, layers, steps, nanoseconds, like), slices.place, skipped, estimates[splits])
    return estimates
