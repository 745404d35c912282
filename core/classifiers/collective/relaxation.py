"""Relaxation labelling: all nodes update at once, and all splits of a batch in one pass over the edges."""

from functools import partial
from typing import Any, NamedTuple

import numpy as np

from ..._numba.jit import inlined, kernel, prefetch, short_loops
from ..._numba.simd import (
    BLOCK,
    WIDTH,
    aligned_zeros,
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
from ..._utils import parallel
from ..._utils.arrays import Floats, Integers
from ..._utils.stopping import INTERVAL, pieces
from ...graph import Graph
from ..base import graph_size
from .messages import BAYES, LOGISTIC, NEGLIGIBLE, ODDS, PROFILE, VOTE, Rule, add_bias, class_total, read_out, send

STEPS = 99
DECAY = 0.99
TOLERANCE = 1e-7
_LAYER_BYTES = 128 << 20
_MANY_CLASSES, _MANY_CLASSES_BYTES = 16, 6 << 20
_CACHED_FLOATS = 1 << 18
_AHEAD = 6
"""Where the estimates outgrow the cache, the neighbours of the node this far ahead are prefetched."""
_BATCH_WORK = 1_500_000
_TASK_NANOSECONDS = 1e6
"""A shorter part of a step is not worth another thread."""


class Transitions(NamedTuple):
    """W in float32, as each row's shares and its sum, so that no scale of weights overflows or vanishes."""

    start: Integers
    other: Integers
    share: Floats
    strength: Floats


class State(NamedTuple):
    """A group of splits under way. The split is the last axis of each array."""

    layers: Floats
    """Two of nodes × classes × splits, flat. The vote alternates between them; the other forms keep the estimates in
    the first and the messages in the second."""
    unknown: Floats
    """1 for a node whose class is not known, and else 0."""
    moved: Floats
    """Row t + 1 is the largest change of an estimate in step t."""


def _transitions(graph: Graph) -> Transitions:
    share = (graph.weights.data / np.repeat(graph.strength, graph.degree)).astype(np.float32)
    strength = np.minimum(graph.strength, 1 / NEGLIGIBLE).astype(np.float32)
    return Transitions(graph.neighbours.start, graph.neighbours.other, share, strength)


@kernel(allocates=False)
def _start(known: Floats, local: Floats, layers: Floats, width: Any) -> None:
    """Give each node its known class or else the local estimate, in both layers."""
    zero, (classes, stride) = zeros(width), local.shape
    for node in range(len(known)):
        for lane in range(0, stride, len(width)):
            label = load(known, node * stride + lane, zero)
            for c in range(classes):
                one_hot, at = larger(1.0 - abs(label - c), zero), (node * classes + c) * stride + lane
                estimate = if_positive(zero - label, load(local, c * stride + lane, zero), one_hot)
                store(layers, at, estimate)
                store(layers, len(layers) // 2 + at, estimate)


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
    pace: float,
    node: int,
    lane: int,
    found: Floats,
    at: int,
    total: Any,
    before: int,
    after: int,
    classes: int,
    zero: Any,
) -> None:
    """Move a node's estimate towards found / total, in the splits in which it is unknown and which still move."""
    layers, unknown, moved = state
    stride = moved.shape[1]
    own, mark = node * classes * stride + lane, step * stride + lane
    rate = if_positive(load(moved, mark, zero) - TOLERANCE, load(unknown, node * stride + lane, zero) * pace, zero)
    keep, take, change = 1.0 - rate, rate / total, zero
    for c in range(classes):
        old = load(layers, before + own + c * stride, zero)
        new = multiply_add(take, load(found, at + c * stride, zero), keep * old)
        change = larger(change, abs(new - old))
        store(layers, after + own + c * stride, if_positive(new - NEGLIGIBLE, new, zero))
    store(moved, mark + stride, larger(change, load(moved, mark + stride, zero)))


@kernel(allocates=False)
def _vote(
    links: Transitions, rule: Rule, state: State, nodes: Integers, steps: tuple[int, int], sums: Floats, width: Any
) -> int:
    """Run these steps of the weighted vote for these nodes. Returns the first step that was not run."""
    short_loops()
    zero, (classes, stride), layer = zeros(width), rule.bias.shape, len(state.layers) // 2
    for step in range(steps[0], steps[1]):
        if not _is_moving(rule, state.moved, step, zero):
            return step
        before, after, pace = (step & 1) * layer, (~step & 1) * layer, DECAY**step
        for place in range(len(nodes)):
            _gather(links, nodes, place, state.layers, before, classes * stride, sums)
            for lane in range(0, stride, len(width)):
                total = class_total(rule, sums, lane, classes, stride, zero)
                _update(
                    state, step, pace, nodes[np.uint64(place)], lane, sums, lane, total, before, after, classes, zero
                )
    return steps[1]


@kernel(allocates=False)
def _pass_messages(
    links: Transitions, rule: Rule, state: State, nodes: Integers, halves: tuple[int, int], scratch: Floats, width: Any
) -> int:
    """As `_vote` for the other forms, in halves of steps: nodes send in the even ones and read in the odd."""
    short_loops()
    zero, (classes, stride), layer = zeros(width), rule.bias.shape, len(state.layers) // 2
    size = classes * stride
    block, products = scratch[: BLOCK * size + WIDTH], scratch[BLOCK * size + WIDTH :]
    for half in range(halves[0], halves[1]):
        step, sending = half >> 1, half & 1 == 0
        if not _is_moving(rule, state.moved, step, zero):
            return half
        multiplies = rule.form == BAYES if sending else rule.form == PROFILE or rule.form == LOGISTIC
        values, pace = products if multiplies else block, DECAY**step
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
                    _update(state, step, pace, node, lane, values, at, total, 0, 0, classes, zero)
    return halves[1]


def _lanes(graph: Graph) -> int:
    """Enough splits to fill the processor's vector registers, or one where that would take too much memory.

    Many classes fill the registers by themselves, and one split of them stays in the cache where several do not.
    """
    nodes, _, classes = graph_size(graph)
    allowed = _MANY_CLASSES_BYTES if classes >= 2 * _MANY_CLASSES else _LAYER_BYTES
    return min(max(8 // classes, 1), allowed // (nodes * classes * WIDTH * 4)) * WIDTH or 1


def batch_size(graph: Graph) -> int:
    """More splits for a small graph, so that the time spent in Python does not count."""
    nodes, entries, classes = graph_size(graph)
    return max(min(_BATCH_WORK // ((entries + 8 * nodes) * classes), 8) * 8, _lanes(graph))


def _step_nanoseconds(graph: Graph, form: int, lanes: int) -> float:
    """One step for a group of splits. Reading slows down as the estimates outgrow each level of the cache."""
    nodes, entries, classes = graph_size(graph)
    vectors = classes * (lanes / WIDTH if lanes > 1 else 1 if classes < _MANY_CLASSES else 2 / WIDTH)
    read = vectors if lanes > 1 else 1 + classes / WIDTH
    slowness = np.interp(np.log2(nodes * classes * lanes * 4), [19, 23, 27], [1, 3, 12])
    per_node = 1.5 if form == VOTE else 5 if form == ODDS else 5 + 0.2 * classes
    return float(0.4 * entries * read * slowness + nodes * (5 + vectors * per_node))


def cost(graph: Graph, form: int, steps: int) -> tuple[float, float]:
    """The seconds of a split and the bytes of a batch."""
    (nodes, _, classes), lanes = graph_size(graph), _lanes(graph)
    return 1e-9 * (steps + 1) * _step_nanoseconds(graph, form, lanes) / lanes, 8 * (
        nodes + 3 * classes
    ) * classes * lanes


def relax(graph: Graph, rule: Rule, known: Integers, seeds: Integers, steps: int) -> Floats:
    """The estimates after this many steps, splits × nodes × classes."""
    size, numbers = _lanes(graph), np.arange(len(known))
    if len(known) <= size:
        return _side_by_side(graph, rule, known, numbers, steps)
    estimates = np.empty((*known.shape, len(graph.classes)), np.float32)
    for at in range(0, len(known), size):
        estimates[at : at + size] = _side_by_side(graph, rule, known, numbers[at : at + size], steps)
    return estimates


def _visiting_order(graph: Graph) -> Integers:
    """The nodes with a neighbour. Nearby ones of equal degree come together, so that the loops' ends are predicted."""
    order = np.lexsort((graph.degree, np.arange(graph.node_count) >> 8))
    return order[graph.degree[order] > 0].astype(np.uint32)


def _aligned(values: Any) -> Floats:
    copy = aligned_zeros(values.size).reshape(values.shape)
    copy[:] = values
    return copy


def _splits_in_lanes(
    rule: Rule, known: Integers, numbers: Integers, like: tuple[Any, ...]
) -> tuple[Rule, Floats, Floats]:
    """The rule for these splits as the kernels read it, the first estimates in two layers, and the known classes."""
    # Spare lanes repeat the last split.
    lanes = numbers.take(np.arange(len(numbers) + -len(numbers) % len(like)), mode="clip")
    matrix, bias, local = (_aligned(part.take(lanes, axis=-1)) for part in (rule.matrix, rule.bias, rule.local))
    given = _aligned(known[lanes].T)
    layers = aligned_zeros(2 * len(given) * local.size)
    _start(given, local, layers, like)
    return Rule(rule.form, matrix, bias, local), layers, given


def _classes_in_lanes(rule: Rule, known: Integers, number: int) -> tuple[Rule, Floats, Floats]:
    """The same for one split. Spare lanes are classes that never get any probability."""
    spare, labels = (0, -len(rule.bias) % WIDTH), known[number, :, None]
    size, local = len(rule.bias) + spare[1], np.pad(rule.local[:, number], spare)
    matrix = np.pad(rule.matrix[..., number], spare).reshape(-1, WIDTH, size).transpose(0, 2, 1)
    bias = np.pad(rule.bias[:, number], spare, constant_values=-np.inf)
    layers = aligned_zeros(2 * len(labels) * size)
    layers.reshape(2, -1, size)[:] = np.where(labels < 0, local.astype(np.float32), labels == np.arange(size))
    matrix, bias, local = map(_aligned, (matrix, bias.reshape(-1, WIDTH), local.reshape(-1, WIDTH)))
    return Rule(rule.form, matrix, bias, local, across=True), layers, _aligned(labels.repeat(WIDTH, axis=1))


def _side_by_side(graph: Graph, rule: Rule, known: Integers, numbers: Integers, steps: int) -> Floats:
    links = graph.derived("transitions", lambda: _transitions(graph))
    linked = graph.derived("visiting_order", lambda: _visiting_order(graph))
    splits, classes = len(numbers), len(graph.classes)
    across = splits == 1 and classes >= _MANY_CLASSES
    like = (np.float32(0),) * (WIDTH if splits > 1 or across else 1)
    rule, layers, given = (
        _classes_in_lanes(rule, known, numbers[0]) if across else _splits_in_lanes(rule, known, numbers, like)
    )
    state = State(layers, _aligned(given < 0), _aligned(np.zeros((steps + 1, given.shape[1]))))
    state.moved[0] = 1
    passes, parts = (_vote, 1) if rule.form == VOTE else (_pass_messages, 2)

    def run(state: State, nodes: Integers, begin: int, end: int) -> int:
        scratch = aligned_zeros(2 * (BLOCK * rule.bias.size + WIDTH))
        return passes(links, rule, state, nodes, (begin, end), scratch, like)

    def run_part(number: int, nodes: Integers) -> Floats:
        own = state._replace(moved=_aligned(state.moved))
        run(own, nodes, number, number + 1)
        return own.moved

    # A lone split visits its known nodes only to send their first messages.
    free = linked if splits > 1 else linked[given[linked, 0] < 0]
    nanoseconds = _step_nanoseconds(graph, rule.form, 1 if across else given.shape[1]) / parts
    shared = 1 if parallel.in_pool() else min(nanoseconds // _TASK_NANOSECONDS, 2 * parallel.thread_count())
    tasks, done = int(max(shared, nanoseconds // (INTERVAL * 1e9) + 1)), 0
    if tasks == 1:
        first = run(state, linked, 0, parts - 1)
        for piece in pieces(steps * parts - first, nanoseconds):
            if (done := run(state, free, first + piece.start, first + piece.stop)) < first + piece.stop:
                break
    else:
        while done < steps * parts and state.moved[done // parts].max() > TOLERANCE:
            nodes = np.array_split(linked if done < parts - 1 else free, tasks)
            state.moved[:], done = np.max(parallel.run(partial(run_part, done), nodes), axis=0), done + 1
    estimates = layers.reshape(2, len(given), -1, 1 if across else given.shape[1])[done & 1 if rule.form == VOTE else 0]
    return estimates[:, :classes, :splits].transpose(2, 0, 1)


def last_step(graph: Graph, rule: Rule, known: Integers, seeds: Integers, steps: int) -> tuple[Floats, Floats, Floats]:
    """For a lone split: what each node sent in the last of these steps, its own estimate then, and its pace."""
    before = relax(graph, rule, known, seeds, steps - 1)[0]
    return before, before, np.full(len(before), DECAY ** (steps - 1))
