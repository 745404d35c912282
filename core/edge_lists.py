"""Check a list of edges, put it in a Graph's order, and match it with another."""

from typing import Any

import numpy as np

from ._utils.arrays import Array, Floats, Integers
from ._utils.stopping import checkpoint
from .errors import InputError


def check_weights(weight: Array, source: Integers, target: Integers, ids: Array) -> None:
    if weight.shape != source.shape or weight.dtype.kind not in "biuf":
        raise InputError(f"Give one number for each of the {len(source):,} edges.")
    if not (weight.min(initial=0) >= 0 and weight.max(initial=0) < np.inf):
        edge = int(np.argmin((weight >= 0) & np.isfinite(weight)))
        ends = f"{ids[source[edge]]!r} and {ids[target[edge]]!r}"
        raise InputError(f"A weight must be finite and not negative, but that between {ends} is {weight[edge]}.")


def _node_numbers(given: Any, nodes: int) -> Integers:
    numbers = np.asarray(given)
    are_whole = numbers.dtype.kind in "iu" or not numbers.size
    if numbers.ndim != 1 or not are_whole or numbers.min(initial=0) < 0 or numbers.max(initial=0) >= nodes:
        raise InputError(f"An edge's ends are node numbers from 0 to {nodes - 1}. `graph.index(ids)` finds them.")
    return numbers.astype(np.int64)


def pair_keys(source: Integers, target: Integers, nodes: int) -> Integers:
    """One number for each pair of nodes, which sorts as a Graph's edges do. `divmod(key, nodes)` undoes it."""
    checkpoint()
    return np.minimum(source, target).astype(np.int64) * nodes + np.maximum(source, target)


def merged(source: Any, target: Any, weight: Any, ids: Array) -> tuple[Integers, Integers, Floats]:
    """The edges in a Graph's order, each pair once with the sum of its weights, and without those of weight 0."""
    nodes = len(ids)
    source, target = _node_numbers(source, nodes), _node_numbers(target, nodes)
    if len(source) != len(target):
        raise InputError(f"There are {len(source):,} sources for {len(target):,} targets.")
    weight = np.full(len(source), weight) if np.ndim(weight) == 0 else np.asarray(weight)
    check_weights(weight, source, target, ids)
    keys = pair_keys(source, target, nodes)
    if np.any(keys[1:] <= keys[:-1]):
        keys, pair = np.unique(keys, return_inverse=True)
        weight = np.bincount(pair, weight)
    checkpoint()
    kept = weight > 0
    source, target = np.divmod(keys[kept], nodes)
    check_weights(weight[kept], source, target, ids)
    return source, target, weight[kept].astype(np.float64)


def places_among(edges: tuple[Integers, Integers], wanted_edges: tuple[Integers, Integers], nodes: int) -> Integers:
    """For each wanted edge its place among `edges`, which are in a Graph's order, or -1. Both are (source, target)."""
    keys, wanted = pair_keys(*edges, nodes), pair_keys(*wanted_edges, nodes)
    checkpoint()
    places = np.searchsorted(keys, wanted)
    checkpoint()
    return np.where(np.append(keys, -1)[places] == wanted, places, -1)


def taken(values: Array, places: Integers) -> Array:
    """An edge column at these places, with a gap at each -1."""
    if places.min(initial=0) >= 0:
        return values[places]
    if values.dtype.kind in "iuf":
        return np.append(values, np.nan)[places]
    return np.append(values.astype(object), np.array([None]))[places]
