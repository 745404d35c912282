"""A score's formula with its options, and with one pair's own numbers put in."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from .._utils.arrays import Floats
from ..graph import Graph
from .mixtures import matching_scale, worked_weight
from .reweighting import at_full_strength, scaled_weights, settled
from .setting import ScoreLike, ScoreSetting


class Working(NamedTuple):
    setting: ScoreSetting
    """For `best`, the score that it chose."""
    is_factor: bool
    """Whether `value` multiplies the edge's weight. If not, it is the new weight."""
    value: float
    formula: str
    worked: str


def _with_options(text: str, setting: ScoreSetting, original: str, scale: str) -> str:
    if text and setting.power != 1:
        text = f"({text}) ^ {setting.power:g}"
    if text and setting.floor:
        text = f"max({text}, {setting.floor:g})"
    if text and (share := setting.strength) != 1:
        text = f"{1 - share:g} × {original} + {share:g} × {scale} × ({text})"
    return text


def working(
    graph: Graph, score: ScoreLike, i: int, j: int, *, known: Iterable[Any] | None = None, scores: Floats | None = None
) -> Working:
    """How a score arrives at its value for the nodes i ≤ j. `scores`, from `edge_scores`, may save computing it."""
    edges, setting = settled(graph, score, known)
    entry, edge = setting.score(), edges.between(i, j)
    is_given = scores is not None and edge is not None and setting.strength == 1 and not entry.adds_edges
    full: Any = scores if is_given else at_full_strength(edges, setting)
    is_factor, share = isinstance(full, np.ndarray), setting.strength
    scale = 1 if share == 1 else matching_scale(graph, scaled_weights(edges, setting, full) if is_factor else full.data)
    if not is_factor:
        original, value = 0 if edge is None else graph.weight[edge], full[i, j]
        text = worked_weight(entry, edges, i, j, setting.options) if entry.adds_edges else ""
    else:
        original, value, text = (0, 0, "") if edge is None else (1, full[edge], entry.worked(edges, edge))
    formula, _, terms = entry.formula.partition(", where ") if share != 1 else (entry.formula, "", "")
    formula = _with_options(formula, setting, "1" if is_factor else "w", "b")
    if formula and share != 1:
        formula += ", where b restores the graph's total weight" + (f"; {terms}" if terms else "")
    value = (1 - share) * original + share * scale * value
    return Working(
        setting, is_factor, float(value), formula, _with_options(text, setting, f"{original:.5g}", f"{scale:.5g}")
    )
