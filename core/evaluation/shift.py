"""Whether the labelled nodes are like the rest, and which nodes are like none of them.

There is one test. A trait gives each node a value from 0 to 1, and a z-test compares its means in the two groups.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import ndtr

from .._utils.arrays import Array, Flags, Floats, Integers
from .._utils.stopping import checkpoint
from ..classifiers.encoding import encode
from ..classifiers.feature_neighbours import feature_neighbours
from ..classifiers.linalg import sparse_product
from ..graph import Graph

LEVEL = 0.02
"""The significance level for each of six kinds of trait. They overlap, so random labels fail under 10% of the time."""
MARGIN = 0.02
"""Held-out answers rest on fewer labels than the others, which alone moves their mean by about this much."""
_FEWEST, _MOST_TESTED = 5, 20_000
_GROUPS, _STEPS = 8, 10
_REMOTE = 0.1
_FALSE_FLAGS = 0.05


class Trait(NamedTuple):
    values: Array
    """For each node, from 0 to 1, or NaN to leave it out."""
    higher: str | None
    lower: str | None
    """What is said of the labelled nodes if their values are higher, or lower. None if that would do no harm."""
    tests: int = 1
    """How many traits of its kind are tried (Bonferroni)."""
    margin: float = MARGIN
    """A difference up to this does not count."""
    is_ranked: bool = False
    """Whether the values are of any size, and stand for their percentiles."""
    variance_factor: float = 1


class Difference(NamedTuple):
    clause: str
    p_value: float
    trait: Trait


def differences(graph: Graph, examples: Flags, rest: Flags, outputs: Iterable[Trait] = ()) -> list[Difference]:
    """The traits in which the examples differ from the rest, the clearest first.

    `outputs` are traits that a classifier gave: to each example while its label was hidden.
    """
    if not (examples.any() and rest.any()):
        return []
    traits = [*_coverage_traits(_coverage(graph, examples, rest), examples | rest), *_own_traits(graph, examples, rest)]
    return _found([*traits, *outputs], examples, rest)


def output_traits(probabilities: Floats, classes: Sequence[str]) -> Iterator[Trait]:
    """From a row for each node, which is NaN where there is no answer."""
    yield Trait(probabilities.max(axis=1), "are easier to classify", None)
    for code, name in enumerate(classes):
        more, less = (f"look {how} often like the class {name!r}" for how in ("more", "less"))
        yield Trait(probabilities[:, code], more, less, tests=max(len(classes) - 1, 1))


def unfamiliar(graph: Graph, known: Flags, rest: Flags) -> Flags:
    """The nodes of `rest` that resemble no known node, in a trait in which the two groups clearly differ."""
    flags = np.zeros(graph.node_count, bool)
    if not (known.any() and rest.any()):
        return flags
    coverage = _coverage(graph, known, rest)
    if _found(_coverage_traits(coverage, known | rest), known, rest):
        # The share of known nodes below the cut is the rate of false flags among the others.
        flags = coverage < np.quantile(coverage[known], _FALSE_FLAGS, method="lower")
    for trait in (each.trait for each in _found(_own_traits(graph, known, rest, components=False), known, rest)):
        flags |= (trait.values < trait.values[known].min()) | (trait.values > trait.values[known].max())
    return flags & rest


def _found(traits: Iterable[Trait], examples: Flags, rest: Flags) -> list[Difference]:
    random = np.random.default_rng(0)
    first, second = (random.permutation(np.flatnonzero(group)) for group in (examples, rest))
    tested = (_tested(trait, first, second[:_MOST_TESTED]) for trait in traits)
    return sorted((each for each in tested if each and each.p_value < LEVEL), key=lambda each: each.p_value)


def _tested(trait: Trait, first: Integers, second: Integers) -> Difference | None:
    checkpoint()
    a, b = (values[~np.isnan(values)][:_MOST_TESTED] for values in (trait.values[first], trait.values[second]))
    if min(len(a), len(b)) < _FEWEST:
        return None
    both = np.concatenate([a, b]).astype(float)
    if trait.is_ranked:
        both = _percentiles(both)
    a, b = np.split(both, [len(a)])
    gap = a.mean() - b.mean()
    clause = trait.higher if gap > 0 else trait.lower
    # The larger of the pooled and the separate variances, so that one rare value among a few labels is no alarm.
    variance = max(both.var() * (1 / len(a) + 1 / len(b)), a.var() / len(a) + b.var() / len(b))
    if clause is None or not variance:
        return None
    z = (abs(gap) - trait.margin) / np.sqrt(variance * trait.variance_factor)
    sides = 2 if trait.higher and trait.lower else 1
    return Difference(clause, float(ndtr(-z) * sides * trait.tests), trait)


def _percentiles(values: Floats) -> Floats:
    return pd.Series(values).rank(pct=True).to_numpy()


def _own_traits(graph: Graph, examples: Flags, rest: Flags, *, components: bool = True) -> Iterator[Trait]:
    """The number of neighbours and each encoded column. Words and wide matrices have their leading `components`."""
    degree = graph.degree
    typical = f"neighbours ({degree[examples].mean():,.1f} on average, against {degree[rest].mean():,.1f})"
    yield Trait(degree, f"have more {typical}", f"have fewer {typical}", margin=0, is_ranked=True)
    if graph.features is None:
        return
    encoded, kinds = encode(graph), graph.features.kinds
    names = encoded.compact_names
    for values, name in zip(encoded.compact.T, names, strict=True):
        if components or kinds.get(name, "text") != "text":
            clause = f"differ in the column {name!r}" if name in kinds else "differ in their features"
            yield Trait(values, clause, clause, tests=len(names), margin=0, is_ranked=True)


def _coverage_traits(coverage: Floats, compared: Flags) -> list[Trait]:
    """Two traits: the percentile of coverage finds clustered labels, and its lowest tenth a region without labels."""
    percentiles = np.full(len(coverage), np.nan)
    percentiles[compared] = _percentiles(coverage[compared])
    is_remote = np.where(compared, percentiles <= _REMOTE, np.nan)
    return [
        # Nearby examples raise each other's values, so their mean varies more than that of independent ones.
        # It gets half of the level, since the next trait finds most of what it does.
        Trait(percentiles, "lie closer to each other than to the rest", None, tests=2, margin=0, variance_factor=2),
        Trait(is_remote, None, "leave a part of the graph without labels", margin=0),
    ]


def _coverage(graph: Graph, examples: Flags, rest: Flags) -> Floats:
    """How many more examples than is usual a random walk from each node meets, the node itself apart."""
    # Each node is measured without its own group of examples, so all are measured against equally many.
    random, group = np.random.default_rng(0), np.zeros(graph.node_count, np.int8)
    group[examples] = random.permutation(np.count_nonzero(examples)) % _GROUPS
    group[~examples] = random.choice(group[examples], np.count_nonzero(~examples))
    seen = (group[:, None] != np.arange(_GROUPS)) & (examples | rest)[:, None]
    usual = seen[examples].sum(axis=0) / np.maximum(seen.sum(axis=0), 1)
    surplus = np.where(seen, examples[:, None] - usual, 0).astype(np.float32)
    walk, total = graph.derived("coverage walk", lambda: _walk(graph)), np.zeros_like(surplus)
    for _ in range(_STEPS):
        checkpoint()
        surplus = sparse_product(walk, surplus)
        total += surplus
    return total[np.arange(graph.node_count), group]


def _walk(graph: Graph) -> sparse.csr_array:
    """A step goes to a neighbour or, as often, to one of the nodes with the most similar features."""

    def evenly(matrix: sparse.csr_array) -> sparse.csr_array:
        counts = np.diff(matrix.indptr)
        shares = np.repeat((1 / np.maximum(counts, 1)).astype(np.float32), counts)
        return sparse.csr_array((shares, matrix.indices, matrix.indptr), matrix.shape)

    if graph.features is None:
        return evenly(graph.weights)
    return (evenly(graph.weights) + evenly(feature_neighbours(graph, hops=2))) / np.float32(2)
