"""Relaxation labelling: all nodes update at once, and all splits of a batch in one pass over the edges."""

from functools import partial
from typing import Any

import numpy as np

from ..._numba.simd import (
    BLOCK,
    WIDTH,
    aligned_zeros,
)
from ..._utils import parallel
from ..._utils.arrays import Floats, Integers
from ..._utils.stopping import pieces
from ...graph import Graph
from ..base import graph_size
from . import weighted_vote
from .messages import DECAY, MANY_CLASSES, NEGLIGIBLE, ODDS, TOLERANCE, VOTE, Rule
from .relaxation_kernels import State, Transitions, initialise, pass_messages

STEPS = 99
_LAYER_BYTES = 128 << 20
_MANY_CLASSES_BYTES = 6 << 20
_BATCH_WORK = 1_500_000


def _transitions(graph: Graph) -> Transitions:
    share = (graph.weights.data / parallel.repeated(graph.strength, graph.neighbours.start)).astype(np.float32)
    strength = np.minimum(graph.strength, 1 / NEGLIGIBLE).astype(np.float32)
    return Transitions(graph.neighbours.start, graph.neighbours.other, share, strength)


def _lanes(graph: Graph) -> int:
    """Enough splits to fill the processor's vector registers, or one where that would take too much memory.

    Many classes fill the registers by themselves, and one split of them stays in the cache where several do not.
    """
    nodes, _, classes = graph_size(graph)
    allowed = _MANY_CLASSES_BYTES if classes >= 2 * MANY_CLASSES else _LAYER_BYTES
    return min(max(8 // classes, 1), allowed // (nodes * classes * WIDTH * 4)) * WIDTH or 1


def batch_size(graph: Graph, form: int) -> int:
    """More splits for a small graph, so that the time spent in Python does not count."""
    if form == VOTE:
        return weighted_vote.batch_size(graph)
    nodes, entries, classes = graph_size(graph)
    return max(min(_BATCH_WORK // ((entries + 8 * nodes) * classes), 8) * 8, _lanes(graph))


def _step_nanoseconds(graph: Graph, form: int, lanes: int) -> float:
    """One step for a group of splits. Reading slows down as the estimates outgrow each level of the cache."""
    nodes, entries, classes = graph_size(graph)
    vectors = classes * (lanes / WIDTH if lanes > 1 else 1 if classes < MANY_CLASSES else 2 / WIDTH)
    read = vectors if lanes > 1 else 1 + classes / WIDTH
    slowness = np.interp(np.log2(nodes * classes * lanes * 4), [19, 23, 27], [1, 3, 12])
    per_node = 5 if form == ODDS else 5 + 0.2 * classes
    return float(0.4 * entries * read * slowness + nodes * (5 + vectors * per_node))


def cost(graph: Graph, form: int, steps: int) -> tuple[float, float]:
    """The seconds of a split and the bytes of a batch."""
    if form == VOTE:
        return weighted_vote.cost(graph, steps)
    (nodes, _, classes), lanes = graph_size(graph), _lanes(graph)
    seconds = 1e-9 * (steps + 1) * _step_nanoseconds(graph, form, lanes) / lanes
    return seconds, 8 * (nodes + 3 * classes) * classes * lanes


def relax(graph: Graph, rule: Rule, known: Integers, seeds: Integers, steps: int) -> Floats:
    """The estimates after this many steps, splits × nodes × classes."""
    if rule.form == VOTE:
        return weighted_vote.relax(graph, rule, known, steps)
    size, numbers = _lanes(graph), np.arange(len(known))
    if len(known) <= size:
        return _side_by_side(graph, rule, known, numbers, steps)
    estimates = np.empty((*known.shape, len(graph.classes)), np.float32)
    for at in range(0, len(known), size):
        estimates[at : at + size] = _side_by_side(graph, rule, known, numbers[at : at + size], steps)
    return estimates


def _visiting_order(graph: Graph) -> Integers:
    """The nodes with a neighbour. Nearby ones of equal low degree come together, so that the loops' ends are predicted.

    Long rows stay in order, since they are read faster so.
    """
    order = np.lexsort((np.minimum(graph.degree, 12), np.arange(graph.node_count) >> 8))
    return order[graph.degree[order] > 0].astype(np.uint32)


def _aligned(values: Any) -> Floats:
    copy = aligned_zeros(values.size).reshape(values.shape)
    copy[:] = values
    return copy


def _splits_in_lanes(
    rule: Rule, known: Integers, numbers: Integers, like: tuple[Any, ...]
) -> tuple[Rule, Floats, Floats]:
    """The rule for these splits as the kernels read it, the layers with the first estimates, and the known classes."""
    # Spare lanes repeat the last split.
    lanes = numbers.take(np.arange(len(numbers) + -len(numbers) % len(like)), mode="clip")
    matrix, bias, local = (_aligned(part.take(lanes, axis=-1)) for part in (rule.matrix, rule.bias, rule.local))
    given = _aligned(known[lanes].T)
    layers = aligned_zeros(2 * len(given) * local.size)
    initialise(given, local, layers, like)
    return Rule(rule.form, matrix, bias, local), layers, given


def _classes_in_lanes(rule: Rule, known: Integers, number: int) -> tuple[Rule, Floats, Floats]:
    """The same for one split. Spare lanes are classes that never get any probability."""
    spare, labels = (0, -len(rule.bias) % WIDTH), known[number, :, None]
    size, local = len(rule.bias) + spare[1], np.pad(rule.local[:, number], spare)
    matrix = np.pad(rule.matrix[..., number], spare).reshape(-1, WIDTH, size).transpose(0, 2, 1)
    bias = np.pad(rule.bias[:, number], spare, constant_values=-np.inf)
    layers = aligned_zeros(2 * len(labels) * size)
    layers.reshape(2, -1, size)[0] = np.where(labels < 0, local.astype(np.float32), labels == np.arange(size))
    matrix, bias, local = map(_aligned, (matrix, bias.reshape(-1, WIDTH), local.reshape(-1, WIDTH)))
    return Rule(rule.form, matrix, bias, local, across=True), layers, _aligned(labels.repeat(WIDTH, axis=1))


def _side_by_side(graph: Graph, rule: Rule, known: Integers, numbers: Integers, steps: int) -> Floats:
    links = graph.derived("transitions", lambda: _transitions(graph))
    linked = graph.derived("visiting_order", lambda: _visiting_order(graph))
    splits, classes = len(numbers), len(graph.classes)
    across = splits == 1 and classes >= MANY_CLASSES
    like = (np.float32(0),) * (WIDTH if splits > 1 or across else 1)
    rule, layers, given = (
        _classes_in_lanes(rule, known, numbers[0]) if across else _splits_in_lanes(rule, known, numbers, like)
    )
    state = State(layers, _aligned(given < 0), _aligned(np.zeros((steps + 1, given.shape[1]))))
    state.moved[0] = 1

    def run(state: State, nodes: Integers, begin: int, end: int) -> int:
        scratch = aligned_zeros(2 * (BLOCK * rule.bias.size + WIDTH))
        return pass_messages(links, rule, state, nodes, (begin, end), scratch, like)

    def run_part(number: int, nodes: Integers) -> Floats:
        own = state._replace(moved=_aligned(state.moved))
        run(own, nodes, number, number + 1)
        return own.moved

    # A lone split visits its known nodes only to send their first messages.
    free = linked if splits > 1 else linked[given[linked, 0] < 0]
    nanoseconds = _step_nanoseconds(graph, rule.form, 1 if across else given.shape[1]) / 2
    tasks = parallel.task_count(nanoseconds)
    if tasks == 1:
        run(state, linked, 0, 1)
        for piece in pieces(2 * steps - 1, nanoseconds):
            if run(state, free, 1 + piece.start, 1 + piece.stop) <= piece.stop:
                break
    else:
        for half in range(2 * steps):
            if state.moved[half // 2].max() <= TOLERANCE:
                break
            nodes = np.array_split(free if half else linked, tasks)
            state.moved[:] = np.max(parallel.run(partial(run_part, half), nodes), axis=0)
    estimates = layers.reshape(2, len(given), -1, 1 if across else given.shape[1])[0]
    return estimates[:, :classes, :splits].transpose(2, 0, 1)


def last_step(graph: Graph, rule: Rule, known: Integers, seeds: Integers, steps: int) -> tuple[Floats, Floats, Floats]:
    """For a lone split: what each node sent in the last of these steps, its own estimate then, and its step size."""
    before = relax(graph, rule, known, seeds, steps - 1)[0]
    return before, before, np.full(len(before), DECAY ** (steps - 1))
