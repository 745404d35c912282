"""ReFeX (Henderson et al. 2011) as LLNL's refex-rolx computes it: binning, recursion and pruning."""

from collections.abc import Iterable, Sequence
from functools import partial
from itertools import groupby
from typing import TypeAlias

import numpy as np

from ..._numba.jit import kernel
from ..._utils import parallel
from ..._utils.arrays import Flags, Floats, Integers, frozen
from ..._utils.stopping import checkpoint
from ...adjacency import components
from ...graph import Graph
from .base_features import CHILDREN, Regions

Features: TypeAlias = dict[str, Integers]
"""Each node's bin, by the feature's name."""

ALL_ROUNDS = 100
_ZERO = 1e-5
_SAME = 0.01
_PARENTS_AT_ONCE = 8


def binned(values: Floats) -> Integers:
    """Bin 0 holds the zeros. Each further bin takes the lower half of what is left, and all that ties with it."""
    checkpoint()
    ordered = np.sort(values)
    ordered = ordered[ordered.searchsorted(_ZERO, side="right") :]
    openings = np.flatnonzero(np.diff(ordered) > _SAME) + 1
    bins, taken = (values > _ZERO).view(np.uint8), 0
    while (place := openings.searchsorted(taken + (len(ordered) - taken + 1) // 2)) < len(openings):
        taken = int(openings[place])
        bins += values >= ordered[taken]
    return frozen(bins)


def recursions(name: str) -> int:
    return name.count("-")


def _precedence(name: str) -> tuple[int, int, str]:
    return recursions(name), len(name), name


@kernel
def _mark_alike(bins: Integers, tolerance: int, alike: Flags) -> None:
    for a in range(len(bins)):
        for b in range(a):
            for node in range(bins.shape[1]):
                if abs(np.int32(bins[a, node]) - np.int32(bins[b, node])) > tolerance:
                    break
            else:
                alike[a, b] = True


def _survivors(kept: Features, candidates: Features, tolerance: int) -> Features:
    """The candidates that represent their group of alike features."""
    pool = kept | {name: bins for name, bins in candidates.items() if bins.any()}
    if not pool:
        return {}
    names = sorted(pool, key=_precedence)
    alike = np.zeros((len(names), len(names)), np.bool_)
    _mark_alike(np.stack([pool[name] for name in names]), tolerance, alike)
    source, target = (frozen(ends, np.int32) for ends in np.nonzero(alike))
    firsts = np.unique(components(source, target, len(names)), return_index=True)[1]
    return {names[first]: pool[names[first]] for first in firsts if names[first] not in kept}


def _children(regions: Regions, parents: Features) -> Features:
    def compute(names: list[str]) -> Features:
        values = regions.children(np.stack([parents[name] for name in names]))
        return {
            f"{child}-{name}": binned(np.ascontiguousarray(row))
            for child in CHILDREN
            for name, row in zip(names, values[child], strict=True)
        }

    names = list(parents)
    groups = (names[first : first + _PARENTS_AT_ONCE] for first in range(0, len(names), _PARENTS_AT_ONCE))
    return {name: bins for part in parallel.run(compute, groups) for name, bins in part.items()}


def pruned_features(graph: Graph, rounds: int = ALL_ROUNDS) -> Features:
    """The features that survive on this graph alone. Round 1 is the base features."""

    def compute() -> Features:
        regions = Regions(graph)
        kept = new = _survivors({}, {name: binned(values) for name, values in regions.base.items()}, 0)
        for tolerance in range(1, min(rounds, ALL_ROUNDS)):
            if not (new := _survivors(kept, _children(regions, new), tolerance)):
                break
            kept = kept | new
        return kept

    return graph.derived(("refex", rounds), compute)


def named_features(graph: Graph, names: Iterable[str]) -> Features:
    """Exactly these features, without pruning. The parent of each must be among them."""
    regions = Regions(graph)
    features: Features = {}
    for depth, group in groupby(sorted(names, key=_precedence), key=recursions):
        wanted = list(group)
        if depth == 0:
            features |= {name: binned(regions.base[name]) for name in wanted}
        else:
            children = _children(
                regions, {parent: features[parent] for parent in (n.partition("-")[2] for n in wanted)}
            )
            features |= {name: children[name] for name in wanted}
    return features


def shared_features(graphs: Sequence[Graph], rounds: int = ALL_ROUNDS) -> list[Features]:
    """For each graph, every feature that survives on any of them, in one order."""
    own = [pruned_features(graph, rounds) for graph in graphs]
    names = frozenset(name for kept in own for name in kept)
    return [
        kept if len(kept) == len(names) else graph.derived(("refex", names), partial(named_features, graph, names))
        for graph, kept in zip(graphs, own, strict=True)
    ]
