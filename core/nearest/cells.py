"""The nearest points by Euclidean distance, among those of a few nearby cells (an inverted file, Jégou et al. 2011)."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from .._numba.jit import count_bits, inlined, kernel
from .._numba.simd import WIDTH, aligned_zeros, load, multiply_add, positive_bits, store, zeros
from .._utils import parallel
from .._utils.arrays import Floats, Integers
from .._utils.stopping import piece_size, pieces

EXACT_POINTS = 20_000
"""Up to this many points, all pairs are compared."""
PROBES = 24
"""Beyond that, each point looks in this many cells."""
_PANEL = 2 * WIDTH
_SHAPE = (np.float32(0),) * WIDTH
_SAMPLE_PER_CELL = 32
_ROUNDS = 5


class _Cells(NamedTuple):
    """Points cell by cell, in panels that hold one coordinate of `_PANEL` points after another."""

    start: Integers
    """Each cell's first panel."""
    panels: Floats
    """Flat. The unused places of a cell's last panel lie infinitely far away."""
    members: Integers
    """Panels × places: the number of the point."""


class Found(NamedTuple):
    """Points × k, nearest first; -1 and infinity where there were too few."""

    points: Integers
    squared_distances: Floats


@kernel(allocates=False)
def _fill(points: Floats, members: Integers, panels: Floats) -> None:
    for panel in range(len(members)):
        for place in range(_PANEL):
            point = members[panel, place]
            for axis in range(points.shape[1]):
                panels[panel, axis, place] = points[point, axis] if point >= 0 else np.inf


def _cells(points: Floats, home: Integers, count: int) -> _Cells:
    sizes, order = np.bincount(home, minlength=count), np.argsort(home, kind="stable")
    start = np.append(0, np.cumsum(-(-sizes // _PANEL)))
    members = np.full((start[-1], _PANEL), -1, np.int32)
    members.ravel()[np.arange(len(home)) + np.repeat(start[:-1] * _PANEL - (np.cumsum(sizes) - sizes), sizes)] = order
    flat = aligned_zeros(members.size * points.shape[1])
    panels = flat.reshape(len(members), points.shape[1], _PANEL)
    for piece in pieces(len(members), 3 * _PANEL * points.shape[1]):
        _fill(points, members[piece.start : piece.stop], panels[piece.start : piece.stop])
    return _Cells(start, flat, members)


@inlined
def _add_squares(sums: tuple, low: Floats, high: Floats, coordinate: float) -> tuple:
    # Differences, since |x|² − 2 x·y + |y|² cancels to noise between close points.
    first, second = low - coordinate, high - coordinate
    return multiply_add(first, first, sums[0]), multiply_add(second, second, sums[1])


@inlined
def _offer(sums: tuple, cells: _Cells, panel: int, query: int, found: Found, scratch: Floats) -> None:
    """Put the panel's points that beat a query's farthest into its sorted list."""
    near, distance = found
    last, one = np.uint64(near.shape[1] - 1), np.uint64(1)
    closer = positive_bits(distance[query, last] - sums[0]) | positive_bits(distance[query, last] - sums[1]) << WIDTH
    if closer:
        store(scratch, 0, sums[0])
        store(scratch, WIDTH, sums[1])
    while closer:
        lane = np.uint64(count_bits(np.uint64((closer & -closer) - 1)))
        closer, value, place = closer & (closer - 1), scratch[lane], last
        if value < distance[query, place]:
            while place > 0 and distance[query, place - one] > value:
                near[query, place], distance[query, place] = near[query, place - one], distance[query, place - one]
                place -= one
            near[query, place], distance[query, place] = cells.members[panel, lane], value


@kernel(allocates=False)
def _scan(queries: Floats, cells: _Cells, who: Integers, where: Integers, found: Found, scratch: Floats) -> None:
    """Compare query who[v] with the cell where[v], for each visit v. Up to four visits to a cell are made at once."""
    axes, zero, visit = queries.shape[1], zeros(_SHAPE), 0
    while visit < len(who):
        cell, count = where[visit], 1
        while count < 4 and visit + count < len(who) and where[visit + count] == cell:
            count += 1
        last = visit + count - 1
        a, b, c, d = who[visit], who[min(visit + 1, last)], who[min(visit + 2, last)], who[last]
        for panel in range(cells.start[cell], cells.start[cell + 1]):
            to_a = to_b = to_c = to_d = (zero, zero)
            at = panel * axes * _PANEL
            for axis in range(np.uint64(axes)):
                low, high = load(cells.panels, at, zero), load(cells.panels, at + WIDTH, zero)
                to_a, to_b = (
                    _add_squares(to_a, low, high, queries[a, axis]),
                    _add_squares(to_b, low, high, queries[b, axis]),
                )
                to_c, to_d = (
                    _add_squares(to_c, low, high, queries[c, axis]),
                    _add_squares(to_d, low, high, queries[d, axis]),
                )
                at += _PANEL
            _offer(to_a, cells, panel, a, found, scratch)
            if count > 1:
                _offer(to_b, cells, panel, b, found, scratch)
            if count > 2:
                _offer(to_c, cells, panel, c, found, scratch)
            if count > 3:
                _offer(to_d, cells, panel, d, found, scratch)
        visit += count


def _search(queries: Floats, cells: _Cells, probes: Integers, k: int) -> Found:
    """For each query the k nearest points in its own row of `probes`, the first of which is its likeliest cell."""
    found = Found(np.empty((len(queries), k), np.int32), np.empty((len(queries), k), np.float32))
    order = np.argsort(probes[:, 0], kind="stable")

    def work(part: slice) -> None:
        rows = order[part]
        own, scratch = queries[rows], np.empty(_PANEL, np.float32)
        best = Found(np.full((len(rows), k), -1, np.int32), np.full((len(rows), k), np.inf, np.float32))
        # The likeliest cell first, after which few points of the others are worth offering.
        for wanted in (probes[rows, :1], probes[rows, 1:]):
            visits = np.argsort(wanted.astype(np.uint16), axis=None, kind="stable")
            _scan(
                own, cells, (visits // max(wanted.shape[1], 1)).astype(np.uint32), wanted.ravel()[visits], best, scratch
            )
        found.points[rows], found.squared_distances[rows] = best

    compared = cells.members.size * probes.shape[1] / (len(cells.start) - 1)
    size = min(piece_size(_nanoseconds(compared, queries.shape[1])), max(len(queries) // 4, 500))
    parallel.run(work, parallel.slices(len(queries), size))
    return found


def _among_all(queries: Floats, points: Floats, k: int) -> Found:
    one_cell = _cells(points, np.zeros(len(points), np.int32), 1)
    return _search(queries, one_cell, np.zeros((len(queries), 1), np.int32), k)


def _cell_count(points: int) -> int:
    return int(2 * points**0.5)


def _centres(points: Floats) -> Floats:
    """By a few rounds of k-means on the first points."""
    count = _cell_count(len(points))
    sample, centres = points[: count * _SAMPLE_PER_CELL], points[:count]
    for _ in range(_ROUNDS):
        home = _among_all(sample, centres, 1).points[:, 0]
        members = sparse.csr_array((np.ones(len(home), np.float32), (home, np.arange(len(home)))))
        sizes = members.sum(axis=1)
        centres = (members @ sample)[sizes > 0] / sizes[sizes > 0, None]
    return centres


def search(points: Floats, k: int, probes: int = PROBES) -> Found:
    """Each point's k nearest, itself included. The points are distinct, float32 and in random order."""
    if len(points) <= EXACT_POINTS:
        return _among_all(points, points, k)
    centres = _centres(points)
    nearby = _among_all(points, centres, min(probes, len(centres))).points
    return _search(points, _cells(points, nearby[:, 0], len(centres)), nearby, k)


def _nanoseconds(compared: float, axes: int) -> float:
    """For one query."""
    return 1000 + compared * (axes + 4) * 0.3 / WIDTH


def search_seconds(points: int, axes: int) -> float:
    """The time that `search` is expected to take on one thread."""
    cells = _cell_count(points)
    return 1e-9 * points * _nanoseconds(points if points <= EXACT_POINTS else cells + PROBES * points / cells, axes)
