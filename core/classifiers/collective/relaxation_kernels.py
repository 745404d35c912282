"""The steps of relaxation labelling, on the lanes of simd.py. relaxation.py lays out the splits and calls them."""

from typing import Any, NamedTuple

import numpy as np

from ..._numba.jit import inlined, kernel, prefetch, short_loops
from ..._numba.simd import (
    BLOCK,
    WIDTH,
    if_positive,
    larger,
    largest_lane,
    load,
    matrix_products,
    multiply_add,
    store,
    weighted_rows,
    zeros,
)
from ..._utils.arrays import Floats, Integers
from .messages import (
    BAYES,
    DECAY,
    LOGISTIC,
    NEGLIGIBLE,
    PROFILE,
    TOLERANCE,
    Rule,
    add_bias,
    class_total,
    read_out,
    send,
)

_CACHED_FLOATS = 1 << 18
_AHEAD = 6
"""Where the estimates outgrow the cache, the neighbours of the node this far ahead are prefetched."""


class Transitions(NamedTuple):
    """W in float32, as each row's shares and its sum, so that no scale of weights overflows or vanishes."""

    start: Integers
    other: Integers
    share: Floats
    strength: Floats


class State(NamedTuple):
    """A group of splits under way. The split is the last axis of each array."""

    layers: Floats
    """Two of nodes × classes × splits, flat: the estimates, and the messages."""
    unknown: Floats
    """1 for a node whose class is not known, and else 0."""
    moved: Floats
    """Row t + 1 is the largest change of an estimate in step t."""


@kernel(allocates=False)
def initialise(known: Floats, local: Floats, layers: Floats, width: Any) -> None:
    """Give each node its known class or else the local estimate."""
    zero, (classes, stride) = zeros(width), local.shape
    for node in range(len(known)):
        for lane in range(0, stride, len(width)):
            label = load(known, node * stride + lane, zero)
            for c in range(classes):
                one_hot, at = larger(1.0 - abs(label - c), zero), (node * classes + c) * stride + lane
                store(layers, at, if_positive(zero - label, load(local, c * stride + lane, zero), one_hot))


@inlined
def _is_moving(rule: Rule, moved: Floats, step: int, zero: Any) -> bool:
    if rule.across:
        store(moved, step * moved.shape[1], largest_lane(load(moved, step * moved.shape[1], zero)))
    moving = False
    for lane in range(moved.shape[1]):
        moving |= moved[step, lane] > TOLERANCE
    return moving


@inlined
def _gather(
    links: Transitions, nodes: Integers, place: int, layers: Floats, first: int, size: int, sums: Floats
) -> None:
    """S for the node at this place, from the layer that begins at `first`."""
    if len(layers) > 2 * _CACHED_FLOATS and size < 16 and place + _AHEAD < len(nodes):
        ahead = nodes[np.uint64(place + _AHEAD)]
        for entry in range(links.start[ahead], links.start[ahead + np.uint64(1)]):
            prefetch(layers, first + links.other[entry] * size)
            prefetch(layers, first + links.other[entry] * size + max(size, 8) - 1)
    node = nodes[np.uint64(place)]
    weighted_rows(
        layers, first, size, links.other, links.share, links.start[node], links.start[node + np.uint64(1)], sums
    )


@inlined
def _update(
    state: State,
    step: int,
    step_size: float,
    node: int,
    lane: int,
    found: Floats,
    at: int,
    total: Any,
    classes: int,
    zero: Any,
) -> None:
    """Move a node's estimate towards found / total, in the splits in which it is unknown and which still move."""
    layers, unknown, moved = state
    stride = moved.shape[1]
    own, mark = node * classes * stride + lane, step * stride + lane
    rate = if_positive(load(moved, mark, zero) - TOLERANCE, load(unknown, node * stride + lane, zero) * step_size, zero)
    keep, take, change = 1.0 - rate, rate / total, zero
    for c in range(classes):
        old = load(layers, own + c * stride, zero)
        new = multiply_add(take, load(found, at + c * stride, zero), keep * old)
        change = larger(change, abs(new - old))
        store(layers, own + c * stride, if_positive(new - NEGLIGIBLE, new, zero))
    store(moved, mark + stride, larger(change, load(moved, mark + stride, zero)))


@kernel(allocates=False)
def pass_messages(  # noqa: C901
    links: Transitions, rule: Rule, state: State, nodes: Integers, halves: tuple[int, int], scratch: Floats, width: Any
) -> int:
    """Run these halves of steps, sending in the even and reading in the odd. Returns the first that was not run."""
    short_loops()
    zero, (classes, stride), layer = zeros(width), rule.bias.shape, len(state.layers) // 2
    size = classes * stride
    block, products = scratch[: BLOCK * size + WIDTH], scratch[BLOCK * size + WIDTH :]
    for half in range(halves[0], halves[1]):
        step, sending = half >> 1, half & 1 == 0
        if not _is_moving(rule, state.moved, step, zero):
            return half
        multiplies = rule.form == BAYES if sending else rule.form == PROFILE or rule.form == LOGISTIC
        values, step_size = products if multiplies else block, DECAY**step
        for first in range(0, len(nodes), BLOCK):
            count = min(BLOCK, len(nodes) - first)
            for b in range(count):
                if sending:
                    for offset in range(0, size, len(width)):
                        store(block, b * size + offset, load(state.layers, nodes[first + b] * size + offset, zero))
                else:
                    _gather(links, nodes, first + b, state.layers, layer, size, block[b * size :])
            for lane in range(0, stride, len(width)):
                if multiplies:
                    matrix_products(rule.matrix, block, lane, classes, stride, rule.across, products, zero)
                for b in range(count):
                    node, at = nodes[first + b], b * size + lane
                    if sending:
                        unknown, to = load(state.unknown, node * stride + lane, zero), layer + node * size + lane
                        send(rule, values, at, classes, stride, unknown, state.layers, to, zero)
                        continue
                    if rule.form != PROFILE:
                        scale = zero + links.strength[node]
                        if rule.form == LOGISTIC:
                            scale = 1.0 / larger(class_total(rule, block, at, classes, stride, zero), NEGLIGIBLE)
                        add_bias(rule, lane, values, at, classes, stride, scale, zero)
                    total = read_out(rule, lane, values, at, classes, stride, zero)
                    _update(state, step, step_size, node, lane, values, at, total, classes, zero)
    return halves[1]
