"""Relaxation labelling: all nodes update at once, and all splits of a batch in one pass over the edges."""

from typing import Any, NamedTuple

import numpy as np

from ..._numba.jit import inlined, kernel, prefetch, short_loops
from ..._numba.simd import WIDTH, aligned_zeros, if_positive, larger, load, multiply_add, store, weighted_rows, zeros
from ..._utils import parallel
from ..._utils.arrays import Floats, Integers
from ...graph import Graph
from .messages import NEGLIGIBLE, ODDS, VOTE, Rule, class_total, exponentiate_scores, score_classes, send

STEPS = 99
DECAY = 0.99
TOLERANCE = 1e-7
_LANE_BYTES = 128 << 20
_CACHED_FLOATS = 1 << 18
_AHEAD = 6
"""Where the estimates outgrow the cache, the neighbours of the node this far ahead are prefetched."""
_BATCH_WORK = 1_500_000


class Transitions(NamedTuple):
    """W in float32, as each row's shares and its sum, so that no scale of weights overflows or vanishes."""

    start: Integers
    other: Integers
    share: Floats
    strength: Floats


def _transitions(graph: Graph) -> Transitions:
    share = graph.weights.data / np.repeat(graph.strength, graph.degree)
    strength = np.minimum(graph.strength, 1 / NEGLIGIBLE)
    return Transitions(
        graph.neighbours.start, graph.neighbours.other, share.astype(np.float32), strength.astype(np.float32)
    )


@inlined
def _fetch_neighbours(transitions: Transitions, node: int, state: Floats, first: int, size: int) -> None:
    short_loops()
    for entry in range(transitions.start[node], transitions.start[node + 1]):
        row = first + transitions.other[entry] * size
        prefetch(state, row)
        prefetch(state, row + max(size, WIDTH) - 1)


@kernel(allocates=False)
def _relax(
    transitions: Transitions,
    rule: Rule,
    given: Floats,
    state: Floats,
    moved: Floats,
    scratch: Floats,
    steps: tuple[int, int],
    rows: tuple[int, int],
    width: Any,
) -> int:
    # `state` holds the messages of even and of odd steps, then the estimates unless they are the messages.
    # Step -1 sets the local estimates. Returns the first step that was not run.
    zero = zeros(width)
    classes, stride = rule.bias.shape
    size, direct = classes * stride, rule.form < ODDS
    layer = len(given) * size
    sums, scores = scratch[: size + WIDTH], scratch[size + WIDTH :]
    for step in range(steps[0], steps[1]):
        moving = False
        for lane in range(stride):
            moving |= moved[step + 1, lane] > TOLERANCE
        if not moving:
            return step
        incoming, outgoing, pace = (step & 1) * layer, (~step & 1) * layer, DECAY**step
        before, after = (incoming, outgoing) if direct else (2 * layer, 2 * layer)
        for node in range(rows[0], rows[1]):
            if len(width) == 1 and step > 0:
                # A lone split need not visit its known nodes again, once both layers hold their messages.
                if layer > _CACHED_FLOATS and node + _AHEAD < rows[1] and given[node + _AHEAD, 0] < 0:
                    _fetch_neighbours(transitions, node + _AHEAD, state, incoming, size)
                if given[node, 0] >= 0:
                    continue
            begin, end = transitions.start[np.uint64(node)], transitions.start[np.uint64(node + 1)]
            if begin == end:
                continue
            weighted_rows(
                state, incoming, size, transitions.other, transitions.share, begin, end if step >= 0 else begin, sums
            )
            for lane in range(0, stride, len(width)):
                at, label = node * size + lane, load(given, node * stride + lane, zero)
                unknown = larger(zero - label, zero)
                if step < 0:
                    for c in range(classes):
                        local, one_hot = load(rule.local, c * stride + lane, zero), larger(1.0 - abs(label - c), zero)
                        store(state, after + at + c * stride, if_positive(unknown, local, one_hot))
                else:
                    if rule.form == VOTE:
                        found, first, total = sums, lane, class_total(sums, lane, classes, stride, zero)
                    else:
                        score_classes(
                            rule, lane, classes, stride, sums, lane, zero + transitions.strength[node], scores, zero
                        )
                        found, first, total = scores, 0, exponentiate_scores(rule, lane, classes, stride, scores, zero)
                    rate = if_positive(load(moved, (step + 1) * stride + lane, zero) - TOLERANCE, unknown * pace, zero)
                    keep, take, change = 1.0 - rate, rate / total, zero
                    for c in range(classes):
                        old = load(state, before + at + c * stride, zero)
                        new = multiply_add(take, load(found, first + c * stride, zero), keep * old)
                        change = larger(change, abs(new - old))
                        store(state, after + at + c * stride, if_positive(new - NEGLIGIBLE, new, zero))
                    mark = (step + 2) * stride + lane
                    store(moved, mark, larger(change, load(moved, mark, zero)))
                if not direct:
                    send(rule, lane, classes, stride, state, after + at, unknown, scores, zero)
                    for c in range(classes):
                        store(state, outgoing + at + c * stride, load(scores, c * stride, zero))
    return steps[1]


def _lanes(graph: Graph) -> int:
    """Enough splits to fill the processor's vector registers, or one where that would take too much memory."""
    classes = len(graph.classes)
    groups = min(max(8 // classes, 1), _LANE_BYTES // (graph.node_count * classes * WIDTH * 4))
    return groups * WIDTH or 1


def batch_size(graph: Graph) -> int:
    """More splits for a small graph, so that the time spent in Python does not count."""
    work = (2 * len(graph.source) + 8 * graph.node_count) * len(graph.classes)
    return max(min(_BATCH_WORK // work, 8) * WIDTH, _lanes(graph))


def relax(graph: Graph, rule: Rule, known: Integers, seeds: Integers, steps: int) -> Floats:
    """The estimates after this many steps, splits × nodes × classes."""
    size, numbers = _lanes(graph), np.arange(len(known))
    if len(known) <= size:
        return _side_by_side(graph, rule, known, numbers, steps)
    estimates = np.empty((*known.shape, len(graph.classes)), np.float32)
    for at in range(0, len(known), size):
        estimates[at : at + size] = _side_by_side(graph, rule, known, numbers[at : at + size], steps)
    return estimates


def _side_by_side(graph: Graph, rule: Rule, known: Integers, numbers: Integers, steps: int) -> Floats:
    transitions = graph.derived("transitions", lambda: _transitions(graph))
    splits, nodes, classes = len(numbers), graph.node_count, len(graph.classes)
    width = WIDTH if splits > 1 else 1
    # Spare lanes repeat the last split.
    lanes = numbers.take(np.arange(splits + -splits % width), mode="clip")
    rule = Rule(rule.form, *(part.take(lanes, axis=-1).astype(np.float32) for part in rule[1:]))
    given, direct = np.ascontiguousarray(known[lanes].T, np.float32), rule.form < ODDS
    state = aligned_zeros((2 if direct else 3) * nodes * classes * len(lanes))
    layers = state.reshape(-1, nodes, classes, len(lanes))
    moved = np.zeros((steps + 2, len(lanes)), np.float32)
    moved[:2] = 1

    def run(steps: tuple[int, int], rows: tuple[int, int], moved: Floats) -> int:
        scratch = aligned_zeros(2 * (classes * len(lanes) + WIDTH))
        return _relax(transitions, rule, given, state, moved, scratch, steps, rows, (np.float32(0),) * width)

    step, parts = (
        -1,
        parallel.row_ranges(transitions.start, max(250_000, len(transitions.other) // (4 * parallel.thread_count()))),
    )
    if len(parts) == 1 or parallel.in_pool():
        step = run((step, steps), (0, nodes), moved)
    while step < steps and moved[step + 1].max() > TOLERANCE:
        marks = [moved.copy() for _ in parts]
        parallel.run(lambda task: run(*task), [((step, step + 1), *task) for task in zip(parts, marks, strict=True)])
        step, moved = step + 1, np.max(marks, axis=0)
    return layers[step & 1 if direct else 2, :, :, :splits].transpose(2, 0, 1)
