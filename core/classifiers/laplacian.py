"""Laplacian systems that plain conjugate gradients cannot solve: long chains, and weights many orders apart.

The preconditioner is the approximate Cholesky factor of Kyng and Sachdeva (2016), with the trees of Gao, Kyng and
Spielman (2023) in place of its random edges. Making it takes no subtraction, so light edges count beside heavy ones.
"""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from .._numba.jit import kernel, short_loops
from .._numba.random import pick
from .._utils import parallel
from .._utils.arrays import Flags, Floats, Integers
from .._utils.stopping import checkpoint, pieces
from .linalg import ConvergenceError, conjugate_gradients

_TOLERANCE = 1e-9
_STEPS, _RESTARTS = 300, 4
_ENTRIES_AT_ONCE = 500_000


class Rows(NamedTuple):
    """A sparse matrix with a row for each free node. All other nodes are one column, the last: the ground."""

    start: Integers
    other: Integers
    value: Floats


class EdgeLists(NamedTuple):
    """The edges that are left, each in a linked list of the end that is eliminated first. -1 ends a list."""

    head: Integers
    following: Integers
    other: Integers
    weight: Floats


@kernel
def _eliminate(edges: EdgeLists, first: int, factor: Rows, pivots: Floats, slot: Integers) -> tuple[int, int]:
    """Eliminate nodes from `first` on while the factor has room. Returns the next node and the entries filled."""
    short_loops()
    spare, filled = np.empty(len(edges.other), np.int32), 0
    for node in range(first, len(pivots)):
        if filled > _ENTRIES_AT_ONCE:
            return node, filled
        others, weights, count, edge = factor.other[filled:], factor.value[filled:], 0, edges.head[node]
        while edge >= 0:
            if slot[edges.other[edge]] < 0:
                slot[edges.other[edge]], others[count], weights[count], spare[count] = count, edges.other[edge], 0, edge
                count += 1
            weights[slot[edges.other[edge]]] += edges.weight[edge]
            edge = edges.following[edge]
        # Exact elimination would join all the neighbours. Each joins only one that is heavier, drawn by weight.
        order, heavier, total = np.argsort(weights[:count], kind="mergesort"), np.empty(count), 0.0
        for rank in range(count):
            total += weights[order[count - 1 - rank]]
            heavier[rank] = total
        for rank in range(1, count):
            drawn, low, high = heavier[rank - 1] * pick(np.uint64(node), rank, 1 << 30) / (1 << 30), 0, rank - 1
            while low < high:
                middle = (low + high) // 2
                low, high = (middle + 1, high) if heavier[middle] <= drawn else (low, middle)
            light, edge = order[count - 1 - rank], spare[rank]
            ends = others[light], others[order[count - 1 - low]]
            edges.other[edge], edges.weight[edge] = max(ends), weights[light] * (heavier[rank - 1] / total)
            edges.following[edge], edges.head[min(ends)] = edges.head[min(ends)], edge
        for place in range(count):
            slot[others[place]] = -1
            weights[place] /= total
        pivots[node], filled = total, filled + count
        factor.start[node + 1] = factor.start[node] + count
    return len(pivots), filled


@kernel(allocates=False)
def _forward(factor: Rows, first: int, last: int, values: Floats) -> None:
    short_loops()
    for node in range(first, last):
        for entry in range(factor.start[node], factor.start[node + 1]):
            for c in range(np.uint64(values.shape[1])):
                values[factor.other[entry], c] += factor.value[entry] * values[np.uint64(node), c]


@kernel(allocates=False)
def _backward(factor: Rows, first: int, last: int, values: Floats) -> None:
    short_loops()
    for node in range(last - 1, first - 1, -1):
        for entry in range(factor.start[node], factor.start[node + 1]):
            for c in range(np.uint64(values.shape[1])):
                values[np.uint64(node), c] += factor.value[entry] * values[factor.other[entry], c]


@kernel(allocates=False)
def _add_flows(edges: Rows, first: int, last: int, values: Floats, result: Floats) -> None:
    """The Laplacian times the values, from their differences, which stay exact along a heavy edge."""
    short_loops()
    for node in range(np.uint64(first), np.uint64(last)):
        for entry in range(edges.start[node], edges.start[node + np.uint64(1)]):
            for c in range(np.uint64(values.shape[1])):
                flow = edges.value[entry] * (values[node, c] - values[edges.other[entry], c])
                result[node, c] += flow
                result[edges.other[entry], c] -= flow


def _upper_edges(weights: sparse.csr_array, nodes: Integers) -> Rows:
    """Each edge of these nodes once, with the nodes numbered in this order."""
    number = np.full(weights.shape[0], len(nodes), np.uint32)
    number[nodes] = np.arange(len(nodes))
    rows = weights[nodes]
    other = number[rows.indices]
    kept = np.flatnonzero(other > parallel.repeated(np.arange(len(nodes)), rows.indptr))
    return Rows(np.searchsorted(kept, rows.indptr), other[kept], rows.data[kept])


def _factorise(edges: Rows) -> tuple[Rows, Floats]:
    """The factor's columns as rows, and its pivots."""
    size, filled = len(edges.start) - 1, np.diff(edges.start) > 0
    following = np.arange(1, len(edges.other) + 1, dtype=np.int32)
    following[edges.start[1:][filled] - 1] = -1
    head = np.where(filled, edges.start[:-1], -1).astype(np.int32)
    lists = EdgeLists(head, following, edges.other.copy(), edges.value.copy())
    room = Rows(
        np.zeros(size + 1, np.int64), *(np.empty(_ENTRIES_AT_ONCE + size + 1, kind) for kind in (np.uint32, float))
    )
    pivots, slot, node, parts = np.empty(size), np.full(size + 1, -1, np.int32), 0, []
    while node < size:
        checkpoint()
        node, count = _eliminate(lists, node, room, pivots, slot)
        parts.append((room.other[:count].copy(), room.value[:count].copy()))
    return Rows(room.start, *map(np.concatenate, zip(*parts, strict=True))), pivots


def harmonic_extension(weights: sparse.csr_array, free: Flags, values: Floats) -> Floats:
    """These values (nodes × columns, from 0 to 1), with each free node's the weighted mean of its neighbours'.

    Every free node must have a path to one that is not.
    """
    nodes = np.random.default_rng(0).permutation(np.flatnonzero(free))
    nodes = nodes[np.argsort(np.diff(weights.indptr)[nodes], kind="stable")]
    edges = _upper_edges(weights, nodes)
    factor, pivots = _factorise(edges)
    inverse = np.append(np.divide(1, pivots, out=np.zeros(len(pivots)), where=pivots > 0), 0)[:, None]
    nanoseconds = 2 * values.shape[1] * (1 + len(factor.other) / len(nodes))

    def apply(values: Floats) -> Floats:
        result = np.zeros_like(values)
        for piece in pieces(len(nodes), nanoseconds):
            _add_flows(edges, piece.start, piece.stop, values, result)
        result[-1] = 0
        return result

    def precondition(residual: Floats) -> Floats:
        values = residual.copy()
        for piece in pieces(len(nodes), nanoseconds):
            _forward(factor, piece.start, piece.stop, values)
        values *= inverse
        for piece in pieces(len(nodes), nanoseconds):
            _backward(factor, len(nodes) - piece.stop, len(nodes) - piece.start, values)
        return values

    right = np.vstack([weights[nodes] @ (values * ~free[:, None]), np.zeros(values.shape[1])])
    solution = precondition(right)
    for _ in range(_RESTARTS):
        # The preconditioned residual is close to the error itself, at light and heavy nodes alike.
        for step, (correction, error) in enumerate(conjugate_gradients(apply, right - apply(solution), precondition)):
            if step == _STEPS or not np.abs(error).max() > _TOLERANCE * (0.1 if step else 1):
                solution += correction
                break
        if step == 0 and np.isfinite(error).all():
            extended = values.copy()
            extended[nodes] = solution[:-1]
            return extended
    raise ConvergenceError("The harmonic function")
