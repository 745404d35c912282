"""Links among the common neighbours of each edge's two ends: the four-cliques that the edge lies in."""

import numpy as np

from .._numba.jit import count_bits, is_stopped, kernel
from .._utils import parallel
from .._utils.arrays import Integers
from .._utils.registry import Cost
from .._utils.stopping import checkpoint, pieces
from ..common_neighbours import count_cost, scanned_neighbours
from ..graph import Graph


@kernel
def _count_cliques(  # noqa: C901
    start: Integers,
    other: Integers,
    edge: Integers,
    first: int,
    step: int,
    slot: Integers,
    rows: Integers,
    links: Integers,
    twice: Integers,
    stop_flag: Integers,
) -> None:
    # A clique is found from its corner of least degree, as a triangle among that corner's upward neighbours.
    # They are few even beside a hub, so the links among them fit in small bit sets.
    one = np.uint64(1)
    for corner in range(first, len(start) - 1, step):
        begin, size = np.int64(start[corner]), np.int64(start[corner + 1]) - np.int64(start[corner])
        if is_stopped(stop_flag):
            return
        if size < 3:
            continue
        words = (size + 63) >> 6
        for a in range(size):
            slot[other[begin + a]] = a + 1
            for word in range(words):
                rows[a, word] = 0
        found = 0
        for a in range(size):
            node = other[begin + a]
            before = found
            for entry in range(start[node], start[node + 1]):
                links[found, 1] = entry
                found += slot[other[entry]] > 0
            for link in range(before, found):
                links[link, 0] = a
                b = np.int64(slot[other[links[link, 1]]]) - 1
                rows[a, b >> 6] |= one << np.uint64(b & 63)
                rows[b, a >> 6] |= one << np.uint64(a & 63)
        for link in range(found):
            a, entry = links[link, 0], links[link, 1]
            b = np.int64(slot[other[entry]]) - 1
            shared = 0
            for word in range(words):
                shared += count_bits(rows[a, word] & rows[b, word])
            twice[edge[entry]] += 2 * shared
            twice[edge[begin + a]] += shared
            twice[edge[begin + b]] += shared
        for a in range(size):
            slot[other[begin + a]] = 0


def clique_counts(graph: Graph) -> Integers:
    """For each edge the number of four-cliques that hold it. Self-loops play no part."""
    lists, nodes = graph.neighbours, graph.node_count
    rank = graph.degree * nodes + np.arange(nodes)
    own = parallel.repeated(rank, lists.start)
    parts = (slice(piece.start, piece.stop) for piece in pieces(len(own) + 1, 10))
    upward = np.flatnonzero(np.concatenate([rank[lists.other[part]] > own[part] for part in parts]))
    checkpoint()
    start = np.searchsorted(upward, lists.start).astype(np.uint32)
    other, edge, widest = lists.other[upward], lists.edge[upward], int(np.diff(start).max(initial=0))
    tasks = min(parallel.thread_count(), 4, len(other) // 10_000 + 1)

    def work(part: int) -> Integers:
        rows = np.empty((widest, (widest + 63) // 64), np.uint64)
        links = np.empty((min(widest * widest // 2, len(other)) + 1, 2), np.uint32)
        twice = np.zeros(len(graph.source), np.int64)
        slot = np.zeros(nodes, np.uint16)
        parallel.interruptible(
            _count_cliques, start, other, edge, part, tasks, slot, rows, links, twice, brief=len(other) < 10_000
        )
        return twice

    return np.sum(parallel.run(work, range(tasks)), axis=0) // 2


def clique_cost(graph: Graph) -> Cost:
    """Of `clique_counts` and `count_common`. Neighbours are taken to be linked as often as the degrees allow."""
    edges, scanned = max(len(graph.source), 1), scanned_neighbours(graph)
    degree = scanned / edges
    triangles = scanned / 3 * min(0.1 + degree / graph.node_count, 1)
    seconds = 5e-8 * edges + 5e-10 * scanned + triangles * (5e-9 + 1e-12 * degree)
    return count_cost(graph) + Cost(once=seconds / min(parallel.thread_count(), 4), memory=120 * edges)
