"""Random graphs whose structure is known."""

from collections.abc import Sequence
from itertools import combinations_with_replacement
from string import ascii_uppercase

import numpy as np
from scipy import sparse

from .. import limits
from .._utils.arrays import Floats, Integers
from .._utils.validation import check_whole
from ..errors import InputError
from ..graph import Graph

_MAX_CHANCE = 0.95
_CLOSING_TRIES = 20


def block_model(
    *,
    sizes: Sequence[int] = (1000, 1000),
    degree: float = 84,
    homophily: float = 0.6,
    monophily: float = 0.0,
    closure: float = 0.0,
    seed: int = 0,
    name: str = "sbm",
) -> Graph:
    """A stochastic block model whose blocks are the classes A, B, ... The defaults give p_in 0.0504, p_out 0.0336.

    `degree` is the expected mean degree and `homophily` the expected share of edges inside blocks. `monophily` is the
    overdispersion of the nodes' own taste for their block (Altenburger and Ugander 2018, Nature Human Behaviour).
    `closure` is the share of edges that are moved to a friend of a friend, which keeps degree and homophily.
    """
    _check(sizes, degree, homophily, monophily, closure, seed)
    size, nodes = np.array(sizes, dtype=np.int64), int(sum(sizes))
    pairs_inside = int(size @ size)
    inside = nodes * degree * homophily / pairs_inside
    across = nodes * degree * (1 - homophily) / (nodes**2 - pairs_inside)
    if max(inside, across) > _MAX_CHANCE:
        most = np.floor(10 * degree * _MAX_CHANCE / max(inside, across)) / 10
        raise InputError(f"With these blocks and this homophily the mean degree can be at most {most:g}.")

    random = np.random.default_rng(seed)
    # Shuffled, so that a node's id says nothing about its class.
    labels = random.permutation(np.repeat(np.arange(len(size)), size))
    members = [np.flatnonzero(labels == block) for block in range(len(size))]
    expected = inside * size / (inside * size + across * (nodes - size))
    taste = _tastes(expected[labels], monophily, random)
    drawn = []
    for a, b in combinations_with_replacement(range(len(size)), 2):
        chance, pairs, pull = (inside, size[a] ** 2 / 2, taste) if a == b else (across, size[a] * size[b], 1 - taste)
        # Poisson draws at this rate hit each pair at least once with exactly that chance.
        if count := random.poisson(-np.log1p(-chance) * pairs):
            ends = (
                random.choice(block, count, p=pull[block] / pull[block].sum()) for block in (members[a], members[b])
            )
            drawn.append(np.stack(list(ends)))
    first, second = np.concatenate([np.empty((2, 0), np.int64), *drawn], axis=1)
    keys = np.unique(_pair_keys(first, second, nodes)[first != second])
    if closure:
        keys = _close_triangles(keys, labels, closure, random)
    return Graph(
        ids=np.strings.zfill(np.arange(nodes).astype(str), len(str(nodes - 1))),
        source=keys // nodes,
        target=keys % nodes,
        weight=np.ones(len(keys)),
        labels=labels,
        classes=tuple(ascii_uppercase[: len(size)]),
        name=name,
    )


def _check(sizes: Sequence[int], degree: float, homophily: float, monophily: float, closure: float, seed: int) -> None:
    if not 2 <= len(sizes) <= len(ascii_uppercase) or not all(size >= 2 and size % 1 == 0 for size in sizes):
        raise InputError(f"Give from 2 to {len(ascii_uppercase)} block sizes, each a whole number from 2.")
    if not 0 < degree < np.inf:
        raise InputError(f"The mean degree must be a number above 0, not {degree}.")
    limits.check_nodes(int(sum(sizes)))
    limits.check_edges(round(sum(sizes) * degree / 2))
    for what, value, most in (("Homophily", homophily, 1), ("Monophily", monophily, 0.9), ("Closure", closure, 0.9)):
        if not 0 <= value <= most:
            raise InputError(f"{what} must be from 0 to {most}, not {value}.")
    check_whole("seed", seed, 0)


def _pair_keys(first: Integers, second: Integers, nodes: int) -> Integers:
    return np.minimum(first, second) * nodes + np.maximum(first, second)


def _tastes(expected: Floats, monophily: float, random: np.random.Generator) -> Floats:
    """Each node's share of edges inside its block: Beta distributed, with variance monophily × h × (1 − h)."""
    mean = np.clip(expected, 1e-9, 1 - 1e-9)
    if monophily < 1e-9:
        return mean
    concentration = 1 / monophily - 1
    return np.clip(random.beta(mean * concentration, (1 - mean) * concentration), 1e-9, 1 - 1e-9)


def _close_triangles(keys: Integers, labels: Integers, share: float, random: np.random.Generator) -> Integers:
    """Move one end of some edges to a friend of a friend of the other end, within the moved end's block."""
    nodes = len(labels)
    ends = random.permuted(np.stack(np.divmod(keys, nodes)), axis=0)
    moving = random.random(len(keys)) < share
    fixed = np.concatenate([ends[:, ~moving], ends[::-1, ~moving]], axis=1)
    friends = sparse.csr_array((np.ones(fixed.shape[1], bool), tuple(fixed)), shape=(nodes, nodes))
    friend_count = np.diff(friends.indptr)

    def a_friend_of(people: Integers) -> Integers:
        return friends.indices[friends.indptr[people] + random.integers(friend_count[people])]

    keys, waiting = keys.copy(), np.flatnonzero(moving & (friend_count[ends[0]] > 0))
    for _ in range(_CLOSING_TRIES):
        stays, leaves = ends[:, waiting]
        found = a_friend_of(a_friend_of(stays))
        proposed = _pair_keys(stays, found, nodes)
        fits = np.flatnonzero((found != stays) & (labels[found] == labels[leaves]) & ~np.isin(proposed, keys))
        fits = fits[np.unique(proposed[fits], return_index=True)[1]]
        keys[waiting[fits]] = proposed[fits]
        waiting = np.delete(waiting, fits)
    return np.sort(keys)
