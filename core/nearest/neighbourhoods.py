"""For each node the others whose neighbourhoods are most like its own, by the cosine between the rows of √W.

Candidates are met by walking two steps. Through a hub that would pair each of its neighbours with all the others, so
a hub leads on only to the neighbours in whose rows it has the largest entries. The best candidates that were met in
this way are then measured exactly.
"""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from .._numba.jit import kernel, prefetch
from .._utils import parallel
from .._utils.arrays import Floats, Integers
from .._utils.stopping import checkpoint
from .ties import Candidates, Chosen, all_choices, candidates, choose, fingerprints, keep, tie_room

EXACT_STEPS = 500_000_000
"""A graph with no more walks of two steps is searched exactly."""
HUB_DEGREE = 200
"""In any other graph, a node with more neighbours may count as a hub."""
_SHORTLIST = 3
"""Times k: how many of the candidates that were met through a hub are measured exactly."""
_TINY = 1e-200
"""So that no product of two entries is 0, which marks a node as not yet met."""


class _Rows(NamedTuple):
    start: Integers
    other: Integers
    values: Floats


def _rows(matrix: sparse.csr_array) -> _Rows:
    return _Rows(matrix.indptr.astype(np.uint32), matrix.indices.astype(np.uint32), matrix.data)


def _offered_at_most(degree: Integers) -> int:
    """How many of its neighbours a node may offer, for the walks to number `EXACT_STEPS`."""
    sizes = np.sort(degree).astype(float)
    steps = np.cumsum(sizes**2) + sizes * (sizes.sum() - np.cumsum(sizes))
    return int(sizes[steps <= EXACT_STEPS].max(initial=HUB_DEGREE))


@kernel(allocates=False)
def _offer(columns: _Rows, among: Candidates, most: int, first: int, chosen: Chosen) -> None:
    for row in range(len(chosen.start) - 1):
        begin = np.int64(columns.start[first + row])
        count = np.int64(columns.start[first + row + 1]) - begin
        for place in range(count):
            among.nodes[place], among.values[place] = columns.other[begin + place], columns.values[begin + place]
        if count > most:
            count = choose(among, first + row, count, most, most)
        for place in range(count):
            among.shares[place] = 1
        keep(among, count, chosen, row)


@kernel(allocates=False, inner=True)
def _cosine(rows: _Rows, one: int, another: int) -> float:
    """Looks up the shorter row's entries in the longer one."""
    start, other, values = rows
    if start[one + 1] - start[one] > start[another + 1] - start[another]:
        one, another = another, one
    total, low, end = 0.0, np.uint64(start[another]), np.uint64(start[another + 1])
    for entry in range(start[one], start[one + 1]):
        wanted, size = other[entry], end - low
        while size > 1:
            half = size >> np.uint64(1)
            low, size = low + half if other[low + half] <= wanted else low, size - half
        if other[low] == wanted:
            total += values[entry] * values[low]
    return total


@kernel(allocates=False, inner=True)
def _meet(rows: _Rows, offers: _Rows, node: int, sums: Floats, among: Candidates) -> int:
    """List the nodes that this one's neighbours offer, with the sums of products on the way. Returns their number."""
    count, sums[node] = np.uint64(0), 1
    for entry in range(rows.start[node], rows.start[node + 1]):
        prefetch(offers.other, offers.start[rows.other[entry]])
        prefetch(offers.values, offers.start[rows.other[entry]])
    for entry in range(rows.start[node], rows.start[node + 1]):
        between, value = rows.other[entry], rows.values[entry]
        for onward in range(offers.start[between], offers.start[between + np.uint32(1)]):
            met = offers.other[onward]
            among.nodes[count], before = met, sums[met]
            sums[met], count = before + value * offers.values[onward], count + np.uint64(before == 0)
    for place in range(count):
        among.values[place], sums[among.nodes[place]] = sums[among.nodes[place]], 0
    sums[node] = 0
    return np.int64(count)  # type: ignore[return-value]


@kernel(allocates=False)
def _search(
    rows: _Rows,
    offers: _Rows,
    by_hub: Floats,
    among: Candidates,
    sums: Floats,
    k: int,
    room: int,
    first: int,
    chosen: Chosen,
) -> None:
    for row in range(len(chosen.start) - 1):
        node = first + row
        count = _meet(rows, offers, node, sums, among)
        if by_hub[node]:
            count = choose(among, node, count, _SHORTLIST * k, room)
            for place in range(count):
                prefetch(rows.other, rows.start[among.nodes[place]])
                prefetch(rows.values, rows.start[among.nodes[place]])
            for place in range(count):
                among.values[place] = _cosine(rows, node, np.int64(among.nodes[place]))
        keep(among, choose(among, node, count, k, room), chosen, row)


def _unit_rows(weights: sparse.csr_array) -> tuple[sparse.csr_array, sparse.csr_array]:
    """√W with rows of length 1, and its transpose."""
    scaled = np.maximum(weights.data / weights.data.max(initial=0), _TINY)
    structure = weights.indices, weights.indptr
    strength = sparse.csr_array((scaled, *structure), weights.shape).sum(axis=1)
    checkpoint()
    rows = sparse.csr_array((np.sqrt(scaled / parallel.repeated(strength, weights.indptr)), *structure), weights.shape)
    checkpoint()
    return rows, sparse.csr_array((np.sqrt(scaled / strength[weights.indices]), *structure), weights.shape)


def similar_neighbourhoods(weights: sparse.csr_array, k: int) -> sparse.csr_array:
    """Row i holds the cosines of the k other nodes most like node i, each times its share if tied for last."""
    degree, keys = np.diff(weights.indptr), fingerprints(weights)
    (units, offered), most, room = _unit_rows(weights), _offered_at_most(degree), tie_room(len(degree), k)
    if degree.max() > most:
        columns = _rows(offered)
        offered = all_choices(
            50 + 20.0 * degree,
            np.minimum(degree, 2 * most),
            lambda first, chosen: _offer(columns, candidates(keys, most), most, first, chosen),
        )
    rows, offers, by_hub = _rows(units), _rows(offered), (units @ (degree > most)) > 0
    walks = np.diff(np.append(0, np.cumsum(np.diff(offered.indptr)[weights.indices]))[weights.indptr])

    def fill(first: int, chosen: Chosen) -> None:
        _search(rows, offers, by_hub, candidates(keys, _SHORTLIST * k), np.zeros(len(keys)), k, room, first, chosen)

    return all_choices(1000 + 3.0 * walks, np.minimum(walks, k + room), fill)


def search_seconds(degree: Integers) -> float:
    """The time that `similar_neighbourhoods` is expected to take on one thread."""
    walks = float(degree @ np.minimum(degree, _offered_at_most(degree)).astype(float))
    return walks * (2e-9 if len(degree) < 100_000 else 6e-9) + 2e-6 * len(degree) + 5e-8 * degree.sum()
