"""How the known nodes differ from the rest (covariate shift).

People label the prominent nodes, or one corner of a graph. Each trait of a node gets a rank-sum test between the two
groups, and a trait in which they differ is cut into strata, so that like can be compared with like.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from .._utils.arrays import Array, Flags, Floats, Integers
from .._utils.stopping import checkpoint
from ..classifiers.encoding import encode
from ..classifiers.linalg import times
from ..graph import Graph

PICKED = "picked"
"""The node column that says how a node came to be labelled, if it was in one of the following ways."""
SUGGESTED, SAMPLED = "suggested", "random sample"

_SUSPECT, _CERTAIN = 2.2, 4.2
"""z scores. Chance passes the first in one test of 36, and the second in one of 37,000."""
_GROUPS = 8
_MOST_TESTED = 20_000
_MOST_COLUMNS = 3
_FEW = 3


class Trait(NamedTuple):
    values: Array
    """Nodes × groups if the trait is learned from which nodes are known: each column leaves out one group of them."""
    higher: str
    lower: str
    """What is said of the known nodes if their values are higher, or lower."""
    slack: float = 0.15
    """The accuracy that may be lost within a stratum, for each unit of `Difference.distance`."""
    tests: int = 1
    """Among how many traits of its kind it was sought."""


class Difference(NamedTuple):
    clause: str
    evidence: float
    distance: float
    """Kolmogorov and Smirnov's, from 0 to 1."""
    slack: float
    stratum: Integers
    """For each node."""

    def lacking(self, examples: Integers, nodes: Integers) -> Flags:
        """Which of `nodes` are in a stratum that has hardly any of `examples`, and under half of its due."""
        strata = self.stratum.max() + 1
        have, want = (np.bincount(self.stratum[group], minlength=strata) for group in (examples, nodes))
        return ((have < _FEW) & (2 * have * len(nodes) < want * len(examples)))[self.stratum[nodes]]


def picked(graph: Graph, how: str) -> Flags:
    """The nodes that are marked as `SUGGESTED` or `SAMPLED`."""
    marks = graph.node_attributes.get(PICKED)
    return np.zeros(graph.node_count, bool) if marks is None else pd.Series(marks).isin([how]).to_numpy()


def differences(graph: Graph, known: Flags) -> list[Difference]:
    """The traits in which the known nodes may differ from the rest. Suggested nodes count among the rest."""
    known = known & ~picked(graph, SUGGESTED)
    if known.all() or not known.any():
        return []
    first, second = np.flatnonzero(known), np.flatnonzero(~known)
    # Dealt in turn, so that every node is measured against equally many known ones, and never against itself.
    random, group = np.random.default_rng(0), np.empty(len(known), np.int8)
    group[first] = random.permutation(len(first)) % _GROUPS
    group[second] = random.choice(group[first], len(second))
    others = (known[:, None] & (group[:, None] != np.arange(_GROUPS))).astype(np.float32)

    def found(traits: Iterable[Trait]) -> list[Difference]:
        tested = (difference(trait, first, second, group) for trait in traits)
        return sorted(filter(None, tested), key=lambda one: (-one.evidence, -one.distance))

    return found(_network_traits(graph, known, others)) + found(_column_traits(graph, others))[:_MOST_COLUMNS]


def unfamiliar(graph: Graph, known: Flags) -> Flags:
    """The nodes outside `known` that are unlike all those in it, in a trait in which the two clearly differ."""
    flags, examples, rest = np.zeros(graph.node_count, bool), np.flatnonzero(known), np.flatnonzero(~known)
    for one in differences(graph, known):
        if one.evidence == 1:
            flags[rest] |= one.lacking(examples, rest)
    return flags


def _network_traits(graph: Graph, known: Flags, others: Floats) -> Iterator[Trait]:
    degree, weights = graph.degree, graph.weights
    typical = f"neighbours ({degree[known].mean():,.1f} on average, against {degree[~known].mean():,.1f})"
    yield Trait(degree, f"have more {typical}", f"have fewer {typical}")
    links = sparse.csr_array((np.ones(weights.nnz, np.float32), weights.indices, weights.indptr), weights.shape)
    share = (1 / np.maximum(degree, 1)).astype(np.float32)[:, None]
    one_step = times(links, others) * share
    closeness = one_step + times(links, one_step) * share
    # Beyond the rim of a labelled region lie other classes, of which the known nodes on the rim give no warning.
    yield Trait(closeness, "lie together in one part of the graph", "are seldom linked to each other", slack=0.6)


def _column_traits(graph: Graph, others: Floats) -> Iterator[Trait]:
    """A number is a trait as it is. Several encoded columns become one along the line between the groups' means."""
    if graph.features is None:
        return
    encoded = encode(graph)
    names, columns = np.array(encoded.compact_names, dtype=object), graph.features.columns
    lines = (encoded.compact.T @ others) / np.maximum(others.sum(axis=0), 1) - encoded.compact.mean(axis=0)[:, None]
    parts = [(name, names == name) for name in dict.fromkeys(names)] + [(None, np.ones(len(names), bool))]
    for name, part in parts[: None if len(parts) > 2 else 1]:
        values = encoded.compact[:, part]
        clause = f"differ in the column {name!r}" if name in columns else "differ in their features"
        yield Trait(values[:, 0] if part.sum() == 1 else values @ lines[part], clause, clause, tests=len(parts))


def difference(trait: Trait, first: Integers, second: Integers, group: Integers | None = None) -> Difference | None:
    """Test whether the nodes `first` differ from `second` in a trait. None if chance explains it."""
    checkpoint()
    values = own = trait.values
    if values.ndim == 2:
        own = values[np.arange(len(values)), group]
        values = values.mean(axis=1)
        values[first] = own[first]
    checkpoint()
    random = np.random.default_rng(0)
    a, b = (own[random.choice(nodes, min(len(nodes), _MOST_TESTED), replace=False)] for nodes in (first, second))
    z, distance = _rank_sum(a, b)
    # In a learned trait each pair of known nodes counts twice, which at most doubles the variance.
    if not (weight := evidence(z / np.sqrt(trait.values.ndim), trait.tests)):
        return None
    bins = int(np.clip(len(first) / 30, 5, 20))
    tops = np.unique(np.quantile(values[second], np.arange(1, bins + 1) / bins, method="inverted_cdf"))
    stratum = np.searchsorted(tops, values).astype(np.int8)
    stratum[values < values[second].min()] = len(tops)
    return Difference(trait.higher if z > 0 else trait.lower, weight, distance, trait.slack, stratum)


def evidence(z: float, tests: int = 1, between: tuple[float, float] = (_SUSPECT, _CERTAIN)) -> float:
    """From 0, where chance explains a z score that is the largest of so many, to 1, where it is beyond doubt."""
    corrected = np.sqrt(max(z**2 - 2 * np.log(tests), 0))
    return float(np.interp(corrected, between, (0, 1)))


def _rank_sum(a: Floats, b: Floats) -> tuple[float, float]:
    """The z score of the rank-sum test, allowing for ties, and the Kolmogorov-Smirnov distance."""
    _, place, counts = np.unique(np.concatenate([a, b]), return_inverse=True, return_counts=True)
    in_a, shares = np.bincount(place[: len(a)], minlength=len(counts)), counts / len(place)
    distance = float(np.abs(np.cumsum(in_a / len(a) - (counts - in_a) / len(b))).max())
    if not distance:
        return 0.0, 0.0
    ranks = np.cumsum(shares) - shares / 2 - 0.5
    ranks /= np.sqrt(shares @ ranks**2)
    total, smaller = in_a @ ranks, min(len(a), len(b))
    mean = (total if len(a) == smaller else -total) / smaller
    rate = mean**2 / 2
    if smaller * rate > 1:
        # The normal curve is far off for a few labels or a rare value, where the saddlepoint approximation holds.
        tilts = mean * np.geomspace(0.01, 100, 81)
        exponents = np.outer(tilts, ranks)
        tops = exponents.max(axis=1)
        rate = np.max(tilts * mean - tops - np.log(np.exp(exponents - tops[:, None]) @ shares))
    return float(np.sign(total) * np.sqrt(2 * rate * smaller * (len(place) - 1) / (len(place) - smaller))), distance
