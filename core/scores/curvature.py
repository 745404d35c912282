"""`curvature`: Forman's discrete Ricci curvature, as a weight."""

import numpy as np

from .._utils.arrays import Array
from ..common_neighbours import count_cost
from .edges import Edges
from .registry import register_score


def _worked(edges: Edges, edge: int) -> str:
    (i, j), k = edges.graph.degree[[edges.source[edge], edges.target[edge]]], edges.common[edge]
    forman = f"(4 − {i} − {j} + 3 × {k})"
    return f"1 + {forman}" if 4 - i - j + 3 * k >= 0 else f"1 / (1 − {forman})"


@register_score(
    "curvature",
    title="Forman curvature",
    formula="1 + F if F ≥ 0 else 1 / (1 − F), where F = 4 − d(i) − d(j) + 3k",
    explanation="An edge inside a tight group curves positively and counts for more. A bridge between groups curves "
    "negatively and counts for less. No edge is deleted.",
    citation="Forman 2003; Samal et al. 2018",
    worked=_worked,
    cost=count_cost,
)
def curvature(edges: Edges) -> Array:
    forman = 4 - edges.source_degree - edges.target_degree + 3 * edges.common
    return (1 + np.maximum(forman, 0)) / (1 - np.minimum(forman, 0))
