"""Run a score, check what it gives, and add such results up.

Weights are held as the upper triangle of a sparse matrix, so that graphs with different edges can be added.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from scipy import sparse

from .._utils import parallel
from .._utils.arrays import Floats, Integers
from .._utils.registry import Cost
from .._utils.stopping import checkpoint
from ..edge_lists import merged
from ..errors import InputError
from ..graph import Graph
from .edges import Edges
from .registry import Score


def triangle(graph: Graph, weight: Floats | None = None) -> sparse.csr_array:
    """The graph's edges with these weights, by default its own."""
    values = graph.weight if weight is None else weight
    return sparse.csr_array((values, graph.target, graph.first_edge), shape=(graph.node_count,) * 2)


def edge_list(weights: sparse.csr_array) -> tuple[Integers, Integers, Floats]:
    """Sources, targets and weights."""
    checkpoint()
    return parallel.repeated(np.arange(weights.shape[0], dtype=np.int32), weights.indptr), weights.indices, weights.data


def as_result(graph: Graph, weights: sparse.csr_array) -> Graph:
    """For a score to return. It skips the work of `with_edges`, which `reweight` does on every such result."""
    source, target, weight = edge_list(weights)
    return replace(graph, source=source, target=target, weight=weight, original_weight=None, edge_attributes={})


def matching_scale(graph: Graph, weight: Floats) -> float:
    """What brings these weights to the graph's own total; 1 if either is 0. The totals themselves may overflow."""
    own, other = graph.weight.max(initial=0), weight.max(initial=0)
    return float(own / other * (np.sum(graph.weight / own) / np.sum(weight / other))) if own and other else 1.0


def mixed(graph: Graph, weights: sparse.csr_array, share: float) -> sparse.csr_array:
    """This share of the graph's total weight goes to `weights`, and the rest stays where it was."""
    checkpoint()
    return (1 - share) * triangle(graph) + share * matching_scale(graph, weights.data) * weights


def check_values(values: Floats, edges: Edges, subject: str, remedy: str) -> None:
    if not (values.min(initial=0) >= 0 and values.max(initial=0) < math.inf):
        edge = int(np.flatnonzero(~(np.isfinite(values) & (values >= 0)))[0])
        raise InputError(f"{subject} is {values[edge]} for the edge {edges.name(edge)}. {remedy}")


def _factors(edges: Edges, result: Any, name: str) -> Floats:
    try:
        values = np.asarray(result, dtype=np.float64)
    except (TypeError, ValueError) as error:
        raise InputError(f"The score {name!r} must give numbers: {error}") from error
    if values.shape != (len(edges),):
        raise InputError(f"The score {name!r} must give one value for each of the {len(edges)} edges.")
    check_values(values, edges, f"The score {name!r}", "A score must be finite, and 0 or more.")
    return values


def outcome(score: Score, edges: Edges, options: Mapping[str, float]) -> Floats | sparse.csr_array:
    """A factor for each edge, or the new weights. Of a graph only the edges count, so no label or feature changes."""
    if score.needs_features and edges.graph.features is None:
        raise InputError(
            f"The score {score.name!r} needs node features, and the graph has none. Choose node columns to use: on the "
            'Data page, with features="all" or with --features all.'
        )
    result = score.compute(edges, **own_options(score, options))
    if not isinstance(result, Graph):
        return _factors(edges, result, score.name)
    if result.ids is not edges.graph.ids and not np.array_equal(result.ids, edges.graph.ids):
        raise InputError(f"The score {score.name!r} gave a graph of other nodes. Use edges.graph.with_edges.")
    # A plugin may have made its graph without `with_edges`.
    source, target, weight = merged(result.source, result.target, result.weight, result.ids)
    return triangle(replace(edges.graph, source=source, target=target, weight=weight))


def own_options(score: Score, options: Mapping[str, float]) -> dict[str, Any]:
    return {name: options.get(name, default) for name, default in score.options.items()}


def new_weights(score: Score, edges: Edges, options: Mapping[str, float]) -> sparse.csr_array:
    result = outcome(score, edges, options)
    return triangle(edges.graph, result * edges.weight) if isinstance(result, np.ndarray) else result


def worked_weight(score: Score, edges: Edges, i: int, j: int, options: Mapping[str, float]) -> str:
    """The arithmetic that gives a pair's entry of `new_weights`, where i ≤ j; empty if the score shows none."""
    if score.adds_edges:
        return score.worked_pair(edges, i, j, **own_options(score, options))
    if (edge := edges.between(i, j)) is None:
        return "0"
    factor = score.worked(edges, edge)
    return factor and f"{edges.weight[edge]:.5g} × ({factor})"


def mixture(parts: Sequence[Score]) -> Score:
    """The score that gives each of these an equal share of the graph's total weight."""

    def terms(edges: Edges, options: Mapping[str, float]) -> list[tuple[float, sparse.csr_array]]:
        results = (new_weights(part, edges, options) for part in parts)
        return [(matching_scale(edges.graph, weights.data) / len(parts), weights) for weights in results]

    def compute(edges: Edges, **options: float) -> Graph:
        first, *others = (scale * weights for scale, weights in terms(edges, options))
        return as_result(edges.graph, sum(others, first))

    def worked(edges: Edges, i: int, j: int, **options: float) -> str:
        texts = [worked_weight(part, edges, i, j, options) for part in parts]
        scaled = (f"{scale:.5g} × ({text})" for (scale, _), text in zip(terms(edges, options), texts, strict=True))
        return " + ".join(scaled) if all(texts) else ""

    versions, names = [part.version for part in parts], " and ".join(part.name for part in parts)
    return Score(
        name="+".join(part.name for part in parts),
        title=" + ".join(part.title for part in parts),
        formula=f"the mean of the weights under {names}, where each is first scaled to the graph's total weight",
        explanation="A mixture, in which each score has an equal share of the weight.",
        citation="; ".join(filter(None, (part.citation for part in parts))),
        version="+".join(versions) if all(versions) else "",
        compute=compute,
        worked_pair=worked,
        cost=lambda graph: sum((part.cost(graph) for part in parts), Cost()),
        options={name: value for part in reversed(parts) for name, value in part.options.items()},
        adds_edges=True,
        needs_features=any(part.needs_features for part in parts),
        uses_labels=any(part.uses_labels for part in parts),
    )
