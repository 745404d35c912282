"""Sums over the common neighbours of each edge's two ends."""

import numpy as np

from ._numba.jit import count_bits, is_stopped, kernel, prefetch
from ._utils import parallel
from ._utils.arrays import Array, Integers, frozen
from ._utils.registry import Cost
from .adjacency import Neighbours
from .graph import Graph

_STRIDE = 8
_EDGES_PER_TASK = 50_000
"""Less work than this takes a millisecond, which is worth neither a second thread nor compiling a second kernel."""
_WORDS_PER_TASK = 2_000_000


@kernel(allocates=False)
def _sum_over_common(
    lists: Neighbours,
    values: Array,
    marks: Array,
    shorter: Integers,
    first: int,
    last: int,
    sums: Array,
    stop_flag: Array,
) -> None:
    # The end with more neighbours marks them once, and the shorter list is scanned for marks. Mispredicted branches
    # would cost as much as the scan, so the edges to scan are listed first, and a list's last stride is masked.
    start, other, edge = lists
    one, stride, nothing = np.uint64(1), np.uint64(_STRIDE), marks[0]
    for node in range(first, last):
        if is_stopped(stop_flag):
            return
        begin, end, count = start[node], start[node + 1], 0
        for entry in range(begin, end):
            neighbour = other[entry]
            marks[neighbour], shorter[np.uint64(count)] = values[neighbour], entry
            count += start[neighbour + one] - start[neighbour] < end - begin + (neighbour <= node)
        for turn in range(count):
            upcoming = start[other[shorter[np.uint64(min(turn + 2, count - 1))]]]
            for line in range(4):
                prefetch(other, upcoming + 16 * line)
            entry, total = shorter[np.uint64(turn)], nothing
            place, stop = np.uint64(start[other[entry]]), np.uint64(start[other[entry] + one])
            while place + stride < stop:
                part = nothing
                for offset in range(_STRIDE):
                    part += marks[other[place + np.uint64(offset)]]
                total, place = total + part, place + stride
            for offset in range(_STRIDE):
                mark = marks[other[min(place + np.uint64(offset), stop - one)]]
                total += mark if place + np.uint64(offset) < stop else nothing
            sums[edge[entry]] = total
        for entry in range(begin, end):
            marks[other[entry]] = 0


def sum_over_common(graph: Graph, values: Array) -> Array:
    """For each edge, the sum of these node values over its common neighbours. Bytes are summed as integers."""
    lists, widest = graph.neighbours, graph.degree.max(initial=0)
    sums = np.empty(len(graph.source), np.int32 if values.dtype == np.uint8 else np.float64)

    def work(rows: tuple[int, int]) -> None:
        parallel.interruptible(
            _sum_over_common,
            lists,
            values,
            np.zeros_like(values),
            np.empty(widest, np.uint32),
            *rows,
            sums,
            brief=len(sums) < _EDGES_PER_TASK,
        )

    parallel.run(work, parallel.row_ranges(lists.start, _EDGES_PER_TASK))
    return sums


@kernel(allocates=False)
def _set_bits(source: Integers, target: Integers, rows: Integers) -> None:
    one, bits = np.uint64(1), np.uint64(64)
    for edge in range(len(source)):
        i, j = np.uint64(source[edge]), np.uint64(target[edge])
        rows[i, j // bits] |= one << j % bits
        rows[j, i // bits] |= one << i % bits


@kernel(allocates=False)
def _count_shared_bits(source: Integers, target: Integers, rows: Integers, counts: Integers) -> None:
    for edge in range(len(source)):
        i, j, count = np.uint64(source[edge]), np.uint64(target[edge]), 0
        for word in range(np.uint64(rows.shape[1])):
            count += count_bits(rows[i, word] & rows[j, word])
        counts[edge] = count


def _words(graph: Graph) -> int:
    """The length of a node's row of bits, or 0 if the graph is too sparse for that to beat its list of neighbours."""
    words, edges = -(-graph.node_count // 512) * 8, len(graph.source)
    return 0 if words * graph.node_count > 5 * edges else words


def count_common(graph: Graph) -> Integers:
    """For each edge the number of its common neighbours."""
    return graph.derived("common", lambda: frozen(_count_common(graph)))


def _count_common(graph: Graph) -> Integers:
    if not (words := _words(graph)):
        return sum_over_common(graph, np.ones(graph.node_count, np.uint8))
    rows, counts = np.zeros((graph.node_count, words), np.uint64), np.empty(len(graph.source), np.int32)
    _set_bits(graph.source, graph.target, rows)
    parallel.run(
        lambda part: _count_shared_bits(graph.source[part], graph.target[part], rows, counts[part]),
        parallel.slices(len(counts), _WORDS_PER_TASK // words),
    )
    return counts


def scanned_neighbours(graph: Graph) -> int:
    """The sum, over the edges, of the smaller degree of the two ends."""
    degree = graph.degree
    return graph.derived("scanned", lambda: int(np.minimum(degree[graph.source], degree[graph.target]).sum()))


def edge_cost(graph: Graph) -> Cost:
    """Of arithmetic on a few arrays with a value for each edge."""
    return Cost(once=1e-8 * len(graph.source), memory=50 * len(graph.source))


def common_cost(graph: Graph) -> Cost:
    """Of `sum_over_common`."""
    seconds = 4e-10 * scanned_neighbours(graph) + 4e-8 * len(graph.source)
    return edge_cost(graph) + Cost(once=seconds / parallel.thread_count())


def count_cost(graph: Graph) -> Cost:
    """Of `count_common`."""
    words = _words(graph)
    return edge_cost(graph) + Cost(once=2e-10 * words * len(graph.source)) if words else common_cost(graph)
