"""Whether an assortativity is more than chance."""

from dataclasses import dataclass

import numpy as np

from .._numba.jit import kernel
from .._utils import parallel
from .._utils.arrays import Floats, Integers
from .._utils.stopping import checkpoint
from .._utils.validation import check_whole
from ..graph import UNLABELLED, Graph
from .coefficients import apart_by_chance, assortativity, labelled_edges, normalised

_SHUFFLES_AT_ONCE = 64
_FALSE_ALARMS = 0.05


@dataclass(frozen=True, eq=False)
class NullAssortativity:
    """Edge assortativity beside what it comes to when the labels are shuffled."""

    observed: float
    values: Floats
    """One for each shuffle."""

    @property
    def low(self) -> float:
        return float(np.quantile(self.values, _FALSE_ALARMS / 2))

    @property
    def high(self) -> float:
        return float(np.quantile(self.values, 1 - _FALSE_ALARMS / 2))

    @property
    def p_value(self) -> float:
        """Two-sided. The labels as given count as one shuffle, and a tie counts against them."""
        gaps = self.values - self.observed
        as_extreme = min(np.sum(gaps >= -1e-9), np.sum(gaps <= 1e-9))
        return min(1.0, 2 * (int(as_extreme) + 1) / (len(gaps) + 1))

    @property
    def beyond_chance(self) -> bool:
        return self.p_value <= _FALSE_ALARMS

    @property
    def sentence(self) -> str:
        side = "more" if self.observed > np.median(self.values) else "less"
        finding = f"is {side} than chance would give" if self.beyond_chance else "cannot be told from chance"
        return (
            f"{self.observed:.3f} {finding}: 95% of {len(self.values):,} shuffles of the labels give "
            f"{self.low:.3f} to {self.high:.3f}."
        )

    def __repr__(self) -> str:
        return f"NullAssortativity({self.sentence})"


def null_assortativity(graph: Graph, *, shuffles: int = 1000, seed: int = 0) -> NullAssortativity | None:
    """Ask whether edge assortativity is more than chance, by shuffling the labels among the labelled nodes.

    The edges stay as they are. No score sees a label, so this holds for a reweighted graph too.

    Parameters
    ----------
    graph : Graph
    shuffles : int, default 1000
    seed : int, default 0

    Returns
    -------
    NullAssortativity or None
        `observed`, the shuffles' `values` with their middle 95% from `low` to `high`, `p_value`, `beyond_chance` and
        a `sentence`. None if assortativity is undefined.

    Examples
    --------
    >>> import assortlab as al
    >>> al.null_assortativity(al.load("karate")).beyond_chance
    True
    """
    check_whole("number of shuffles", shuffles, 100)
    check_whole("seed", seed, 0)
    graph = graph.without_accepted()
    if (observed := assortativity(graph).edge) is None:
        return None
    source, target, weight = labelled_edges(graph)
    weight = normalised(weight / weight.max())
    nodes = np.flatnonzero(graph.labels != UNLABELLED)
    number = np.cumsum(graph.labels != UNLABELLED, dtype=np.int32) - np.int32(1)
    source, target, labels = number[source], number[target], graph.labels[nodes].astype(np.uint8)
    strength = np.bincount(np.concatenate([source, target]), np.tile(weight, 2), len(nodes)) / 2

    def shuffled(batch: int) -> Floats:
        random = np.random.default_rng([seed, batch])
        rows, by_chance = np.empty((_SHUFFLES_AT_ONCE, len(nodes)), np.uint8), np.empty(_SHUFFLES_AT_ONCE)
        for place in range(_SHUFFLES_AT_ONCE):
            checkpoint()
            rows[place] = random.permutation(labels)
            by_chance[place] = apart_by_chance(np.bincount(rows[place], strength))
        apart = _weight_apart(source, target, weight, np.ascontiguousarray(rows.T))
        # A shuffle that puts every linked node in one class has no coefficient.
        return 1 - apart[by_chance > 0] / by_chance[by_chance > 0]

    values = np.concatenate(parallel.run(shuffled, range(-(-shuffles // _SHUFFLES_AT_ONCE))))[:shuffles]
    return NullAssortativity(observed, values if len(values) else np.array([observed]))


@kernel
def _weight_apart(source: Integers, target: Integers, weight: Floats, labels: Integers) -> Floats:
    """For each column of labels, the weight of the edges whose ends differ."""
    total = np.zeros(labels.shape[1])
    for edge in range(len(source)):
        one, other, value = labels[source[edge]], labels[target[edge]], weight[edge]
        for column in range(len(total)):
            total[column] += value * (one[column] != other[column])
    return total
