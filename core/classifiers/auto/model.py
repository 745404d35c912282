"""The classifier."""

from typing import NamedTuple

import numpy as np

from ..._utils.arrays import Floats, Integers
from ...graph import Graph
from ...limits import LimitError
from ..base import Model
from ..linalg import one_blas_thread
from ..registry import register_classifier
from .cross_validation import Folds
from .evidence import base_scores
from .priors import BASE_MODELS
from .stacking import Stack, fit_stack, softmax
from .structure import Structure

MAX_CELLS = 20_000_000
"""Nodes × classes."""
_STACKED_CELLS = 300_000


class Fit(NamedTuple):
    evidence: Floats
    """Base models × classes × nodes."""
    stack: Stack
    held_out: Integers
    """The known nodes on which the stack was fitted."""

    def scores(self, models: list[str] = BASE_MODELS) -> Floats:
        """Classes × nodes: what these base models add to the log odds. The biases go with the class sizes."""
        weights = np.where(np.isin(BASE_MODELS, models), self.stack.weights, 0).astype(np.float32)
        return np.einsum("p,pcn->cn", weights, self.evidence) + self.stack.bias[:, None] * ("sizes" in models)


def structure_of(graph: Graph) -> Structure:
    if graph.node_count * len(graph.classes) > MAX_CELLS:
        raise LimitError(
            f"The graph has {graph.node_count:,} nodes and {len(graph.classes)} classes; auto takes at most "
            f"{MAX_CELLS:,} nodes × classes. Merge the rare classes, or use prior-wvrn-relaxation."
        )
    return graph.derived("auto", lambda: Structure(graph))


def fit(structure: Structure, known: Integers, classes: int, seed: int) -> Fit:
    """For one split, with at least one known label."""
    folds, evidence = Folds(known, classes, seed), np.empty((len(BASE_MODELS), classes, len(known)), np.float32)
    with one_blas_thread():
        for name, scores in base_scores(structure, folds):
            evidence[BASE_MODELS.index(name)] = scores.T
        held_out = folds.held_out[: _STACKED_CELLS // classes]
        return Fit(evidence, fit_stack(evidence.take(held_out, axis=2), known[held_out]), held_out)


@register_classifier(
    "auto",
    title="Auto",
    explanation="Tries several kinds of evidence on known labels that it holds out, and trusts each as far as it "
    "proved right. There is nothing to choose.",
    formula="p = softmax(Σ weight(kind) × evidence(kind) + bias), with weights fitted on held-out known labels",
    citation="AssortLab, after stacked generalisation (Wolpert 1992)",
    group="Learns what to trust",
    batch_size=lambda graph: 1,
    needs_path=False,
)
def auto(graph: Graph) -> Model:
    structure, classes = structure_of(graph), len(graph.classes)

    def model(known: Integers, seeds: Integers) -> Floats:
        answer = np.zeros((*known.shape, classes), np.float32)
        for split in np.flatnonzero(known.max(axis=1) >= 0):
            answer[split] = softmax(fit(structure, known[split], classes, int(seeds[split])).scores()).T
        return answer

    return model
