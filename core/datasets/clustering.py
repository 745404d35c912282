"""Give a graph triangles while each node keeps its number of neighbours in each class."""

import numpy as np
from scipy import sparse

from .._numba.jit import kernel
from .._utils.arrays import Integers
from .._utils.stopping import checkpoint
from ..edge_lists import pair_keys

_SAMPLED_PATHS = 50_000
_BISECTIONS = 8


def clustering(keys: Integers, nodes: int) -> float:
    """The share of the paths of two edges whose ends are linked, from a sample of them. `keys` are sorted."""
    friends = _adjacency(keys, nodes)
    degree = np.diff(friends.indptr).astype(np.int64)
    if not (paths := degree * (degree - 1)).any():
        return 0.0
    random = np.random.default_rng(0)
    middle = random.choice(nodes, _SAMPLED_PATHS, p=paths / paths.sum())
    first = random.integers(degree[middle])
    second = (first + random.integers(1, degree[middle])) % degree[middle]
    start = friends.indptr[middle]
    ends = pair_keys(friends.indices[start + first], friends.indices[start + second], nodes)
    return float(np.mean(keys[np.minimum(np.searchsorted(keys, ends), len(keys) - 1)] == ends))


def with_clustering(keys: Integers, labels: Integers, wanted: float, random: np.random.Generator) -> Integers:
    """Rewire as many edges among nearby nodes as this clustering coefficient takes, or all if that is not enough."""
    nodes, classes = len(labels), int(labels.max()) + 1
    if clustering(keys, nodes) >= wanted:
        return keys
    turn, tie = random.random(len(keys)), random.random(nodes)

    def rewired(share: float) -> Integers:
        checkpoint()
        staying, (first, second) = keys[turn >= share], np.divmod(keys[turn < share], nodes)
        ends = np.concatenate([first * classes + labels[second], second * classes + labels[first]])
        free = np.bincount(ends, minlength=nodes * classes).reshape(nodes, classes)
        # Nodes with like needs fill a clique together.
        line = np.lexsort([tie, -free[np.arange(nodes), labels], free.sum(axis=1)])
        friends = _adjacency(staying, nodes)
        new = _join_nearest(line, labels, free, friends.indptr.astype(np.int64), friends.indices.astype(np.int64))
        joined = np.concatenate([staying, new])
        # The last in line may find no partner. Edges that were to move make up for those, each for its own kind.
        spare = np.setdiff1d(keys, joined, assume_unique=True)
        for is_inside in (True, False):
            of_kind = [
                each[(labels[each // nodes] == labels[each % nodes]) == is_inside] for each in (keys, joined, spare)
            ]
            lacking = len(of_kind[0]) - len(of_kind[1])
            joined = np.concatenate([joined, random.choice(of_kind[2], lacking, replace=False)])
        return np.sort(joined)

    low, high, best = 0.0, 1.0, rewired(1.0)
    for _ in range(_BISECTIONS if clustering(best, nodes) > wanted else 0):
        share = (low + high) / 2
        if clustering(tried := rewired(share), nodes) < wanted:
            low = share
        else:
            high, best = share, tried
    return best


def _adjacency(keys: Integers, nodes: int) -> sparse.csr_array:
    upper = sparse.csr_array((np.ones(len(keys), bool), np.divmod(keys, nodes)), shape=(nodes, nodes))
    return upper + upper.T


@kernel
def _join_nearest(line: Integers, labels: Integers, free: Integers, start: Integers, friends: Integers) -> Integers:
    """Each node in turn links to the next in line that have a free end for its class, as it has for theirs."""
    nodes, classes = free.shape
    keys, count = np.empty(free.sum() // 2, np.int64), 0
    friend_of = np.full(nodes, -1)
    # For each two classes, no node before this place is of the second and has a free end for the first.
    resume = np.zeros((classes, classes), np.int64)
    for place in range(nodes):
        node = line[place]
        own = labels[node]
        for entry in range(start[node], start[node + 1]):
            friend_of[friends[entry]] = node
        for sought in range(classes):
            later = resume[own, sought] = max(resume[own, sought], place + 1)
            while free[node, sought] and later < nodes:
                other = line[later]
                fits = labels[other] == sought and free[other, own] > 0
                if fits and friend_of[other] != node:
                    keys[count] = min(node, other) * nodes + max(node, other)
                    count += 1
                    free[node, sought] -= 1
                    free[other, own] -= 1
                elif not fits and later == resume[own, sought]:
                    resume[own, sought] += 1
                later += 1
    return keys[:count]
