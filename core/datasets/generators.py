"""Random graphs whose structure is known."""

import warnings
from collections.abc import Sequence
from itertools import combinations_with_replacement
from string import ascii_uppercase

import numpy as np

from .. import limits
from .._utils.arrays import Floats, Integers
from .._utils.validation import check_whole
from ..edge_lists import pair_keys
from ..errors import InputError
from ..graph import Graph
from .clustering import clustering, with_clustering

_MAX_CHANCE = 0.95
_SHORTFALL = 0.05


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
    """Generate a stochastic block model whose blocks are the classes A, B, ...

    The defaults are those of Altenburger and Ugander (2018): p_in 0.0504 and p_out 0.0336.

    Parameters
    ----------
    sizes : sequence of int
        The number of nodes in each block.
    degree : float
        The expected mean degree.
    homophily : float
        The expected share of edges inside blocks.
    monophily : float
        The overdispersion of the nodes' own taste for their block, from 0 to 0.9.
    closure : float
        The least clustering coefficient, from 0 to 0.9: the share of a node's pairs of friends who are friends.
    seed : int
    name : str

    Returns
    -------
    Graph

    Warns
    -----
    UserWarning
        If `closure` is out of reach. Degree and homophily come first: few triangles fit where most edges join unlike
        nodes, and little monophily where blocks are hardly larger than the degree.

    Examples
    --------
    >>> import assortlab as al
    >>> graph = al.datasets.block_model(sizes=[500, 500], degree=6, closure=0.3)
    >>> round(graph.degree.mean()), round(al.datasets.clustering_coefficient(graph), 1)
    (6, 0.3)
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
        keys = _draw(members[a], members[b], pull, random.poisson(-np.log1p(-chance) * pairs), random)
        # Strong tastes draw the same pairs again and again, so draw on, ever more evenly, until there are enough.
        distinct = pairs - size[a] / 2 if a == b else pairs
        wanted, evenness = round(chance * distinct) if monophily else 0, 0.001
        while len(keys) < wanted:
            more = _draw(members[a], members[b], pull + evenness, max(2 * (wanted - len(keys)), wanted // 20), random)
            more = random.permutation(np.setdiff1d(more, keys, assume_unique=True))
            keys, evenness = np.concatenate([keys, more[: wanted - len(keys)]]), 1.5 * evenness
        drawn.append(keys)
    keys = np.sort(np.concatenate(drawn))
    if closure:
        keys = with_clustering(keys, labels, closure, random)
        if (made := clustering(keys, nodes)) < closure - _SHORTFALL:
            warnings.warn(f"With this degree and homophily, clustering only reaches {made:.2f}.", stacklevel=2)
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


def _draw(first: Integers, second: Integers, pull: Floats, count: int, random: np.random.Generator) -> Integers:
    """The distinct pairs among this many draws of a node from each block, in proportion to its pull."""
    ends = [random.choice(block, count, p=pull[block] / pull[block].sum()) for block in (first, second)]
    return np.unique(pair_keys(ends[0], ends[1], len(pull))[ends[0] != ends[1]])


def _tastes(expected: Floats, monophily: float, random: np.random.Generator) -> Floats:
    """Each node's share of edges inside its block: Beta distributed, with variance monophily × h × (1 − h)."""
    mean = np.clip(expected, 1e-9, 1 - 1e-9)
    if monophily < 1e-9:
        return mean
    concentration = 1 / monophily - 1
    return np.clip(random.beta(mean * concentration, (1 - mean) * concentration), 1e-9, 1 - 1e-9)


def clustering_coefficient(graph: Graph) -> float:
    """The share of the paths of two edges whose ends are linked, to about 0.005."""
    return clustering(pair_keys(graph.source, graph.target, graph.node_count), graph.node_count)
