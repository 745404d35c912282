"""For each node the others that a short random walk from it is likeliest to end at: personalised PageRank.

It is approximated by pushing (Andersen, Chung and Lang 2006), in rounds, so that the order of the nodes plays no part.
"""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from .._numba.jit import kernel
from .._utils import parallel
from .._utils.arrays import Floats, Integers
from .ties import Candidates, Chosen, all_choices, candidates, choose, fingerprints, keep, tie_room

RESTART = 0.15
TOLERANCE = 1 / 10_007
"""A node passes its mass on once it holds this much for each of its edges. That bounds the work for one origin.

The prime keeps simple fractions from landing right on the threshold, where rounding would decide.
"""
_TINY = 1e-100


class _Walk(NamedTuple):
    start: Integers
    other: Integers
    chance: Floats
    threshold: Floats
    root: Floats
    """The square root of each node's strength."""


class _Mass(NamedTuple):
    arrived: Floats
    """All that has come to each node."""
    waiting: Floats
    """The part of that which it has not passed on."""
    active: Integers
    moving: Floats


@kernel(allocates=False, inner=True)
def _push(walk: _Walk, origin: int, mass: _Mass, reached: Integers) -> int:
    """Spread a unit of mass from the origin. Lists the other nodes that it reached, and returns their number."""
    arrived, waiting, active, moving = mass
    arrived[origin] = waiting[origin] = 1
    active[0], count, begin, end = origin, np.uint64(0), 0, 1
    while begin < end:
        size = end - begin
        for place in range(size):
            node = active[place] = active[begin + place]
            moving[place], waiting[node] = (1 - RESTART) * waiting[node], 0
        begin = end = size
        for place in range(size):
            node = active[place]
            for entry in range(walk.start[node], walk.start[node + np.uint32(1)]):
                met, amount = walk.other[entry], moving[place] * walk.chance[entry]
                reached[count], before = met, waiting[met]
                count += np.uint64(arrived[met] == 0)
                arrived[met], waiting[met], active[end] = arrived[met] + amount, before + amount, met
                end += (before < walk.threshold[met]) & (before + amount >= walk.threshold[met])
    arrived[origin] = waiting[origin] = 0
    return np.int64(count)  # type: ignore[return-value]


@kernel(allocates=False)
def _search(walk: _Walk, mass: _Mass, among: Candidates, k: int, room: int, first: int, chosen: Chosen) -> None:
    for row in range(len(chosen.start) - 1):
        origin = first + row
        count = _push(walk, origin, mass, among.nodes)
        for place in range(count):
            node = among.nodes[place]
            among.values[place] = RESTART * mass.arrived[node] * walk.root[origin] / walk.root[node]
            mass.arrived[node] = mass.waiting[node] = 0
        keep(among, choose(among, origin, count, k, room), chosen, row)


def likeliest_ends(weights: sparse.csr_array, k: int, tolerance: float = TOLERANCE) -> sparse.csr_array:
    """Row i holds the k largest entries, off the diagonal, of α (I − (1 − α) D^-½ W D^-½)⁻¹, where α is `RESTART`."""
    degree, keys, nodes = np.diff(weights.indptr), fingerprints(weights), weights.shape[0]
    scaled = np.maximum(weights.data / weights.data.max(initial=0), _TINY)
    strength = sparse.csr_array((scaled, weights.indices, weights.indptr), weights.shape).sum(axis=1)
    chance = scaled / parallel.repeated(strength, weights.indptr)
    start, other = weights.indptr.astype(np.uint32), weights.indices.astype(np.uint32)
    walk, room = _Walk(start, other, chance, tolerance * degree, np.sqrt(strength)), tie_room(nodes, k)

    def fill(first: int, chosen: Chosen) -> None:
        mass = _Mass(np.zeros(nodes), np.zeros(nodes), np.empty(2 * nodes + 1, np.uint32), np.empty(nodes))
        _search(walk, mass, candidates(keys, k), k, room, first, chosen)

    return all_choices(10 / tolerance + 5.0 * degree, np.full(nodes, k + room), fill)


def search_seconds(degree: Integers) -> float:
    """The time that `likeliest_ends` is expected to take on one thread."""
    return np.count_nonzero(degree) / TOLERANCE * (4e-9 if len(degree) < 100_000 else 1.2e-8) + 5e-8 * degree.sum()
