"""`blend`: a label-free score that deletes no edge."""

import numpy as np

from .._utils.arrays import Array, Floats
from ..common_neighbours import count_cost
from .edges import Edges
from .registry import register_score

# Both keep the score nearly flat on a sparse graph, where every edge is needed and overlaps are mostly chance.
HEAD_START = 10
HUB_DEGREE = 50


def _mean_weight(edges: Edges) -> Floats:
    """The geometric mean of the two ends' mean edge weights. Two roots, since the product may overflow."""
    return np.sqrt(edges.source_strength / edges.source_degree) * np.sqrt(edges.target_strength / edges.target_degree)


def _unscaled(edges: Edges) -> Floats:
    i, j, k = edges.source_degree, edges.target_degree, edges.common
    overlap = (k + HEAD_START) / (i + j - k + HUB_DEGREE)
    return overlap / (1 + (i / HUB_DEGREE) ** 2) / (1 + (j / HUB_DEGREE) ** 2) / _mean_weight(edges)


def _scale(edges: Edges, unscaled: Floats) -> float:
    """What brings the new weights to a mean of 1. Votes ignore it, but `nobayes` takes a weight for a count."""
    return float(1 / np.mean(unscaled * edges.weight)) if len(edges) else 1.0


def _worked(edges: Edges, edge: int) -> str:
    i, j = edges.graph.degree[[edges.source[edge], edges.target[edge]]]
    k, hub, scale = edges.common[edge], HUB_DEGREE, _scale(edges, _unscaled(edges))
    overlap = f"{scale:.5g} × ({k} + {HEAD_START}) / ({i} + {j} − {k} + {hub})"
    return f"{overlap} / (1 + ({i}/{hub})²) / (1 + ({j}/{hub})²) / {_mean_weight(edges)[edge]:.5g}"


@register_score(
    "blend",
    title="Blend",
    formula="c (k + 10) / (d(i) + d(j) − k + 50) / (1 + (d(i)/50)²) / (1 + (d(j)/50)²) / √(m(i) m(j)), "
    "where m is a node's mean edge weight and c brings the new weights to a mean of 1",
    explanation="Shared neighbours count for an edge and hubs against it, and its weight is measured against what is "
    "usual at its two ends. No edge is deleted.",
    citation="AssortLab",
    worked=_worked,
    cost=count_cost,
)
def blend(edges: Edges) -> Array:
    unscaled = _unscaled(edges)
    return unscaled * _scale(edges, unscaled)
