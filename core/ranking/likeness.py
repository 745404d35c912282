"""Evidence for `auto` that sets a few examples against all other nodes, and so needs no counter-examples."""

from collections.abc import Iterator

import numpy as np
from scipy import sparse

from .._utils.arrays import Flags, Floats
from ..classifiers.auto.cross_validation import Folds
from ..classifiers.auto.evidence import MOST_STEPS, Evidence
from ..classifiers.auto.priors import Prior
from ..classifiers.auto.structure import structure_of
from ..classifiers.linalg import as_float32, rescaled, solve, sparse_product
from ..graph import Graph

MEMBER = 1
"""The class of the examples, in a fit of one against the rest."""
_PENALTY = 10.0
_EXTRA_DEGREE = 2
"""Added to each degree, so that a leaf beside one example does not lead the diffusion."""
_STEPS, _DECAY = 5, 0.7
_LINEAR_UP_TO = 3
"""Beyond this many standard deviations, evidence grows only with the logarithm, since both measures have long tails."""
_PRIORS = {
    "likeness adds nothing": Prior(0.2, {}),
    "likeness tells": Prior(0.8, {"like_examples": (0.7, 4), "near_examples": (0.2, 1.5)}, 0.5),
}


class Likeness:
    """How much a node's close neighbours are those of the examples, and how near it lies to them."""

    priors = _PRIORS
    wants_trees = False

    def __init__(self, graph: Graph) -> None:
        structure = structure_of(graph)
        self.rows = as_float32(sparse.csr_array(structure.close_rows[:, : graph.node_count]))
        self.columns = self.rows.T.tocsr()
        scale = (structure.damped.sum(axis=1) + _EXTRA_DEGREE) ** -0.5
        self.step = as_float32(rescaled(structure.damped, _DECAY * scale, scale))

    def base_models(self, folds: Folds) -> Iterator[Evidence]:
        examples = np.ascontiguousarray(folds.labels[:, :, MEMBER])
        examples /= np.maximum(examples.mean(axis=0), 1e-12)
        is_member = folds.known == MEMBER
        # Only the examples' labels are used, so every other node can be judged by all of them.
        own_fold = np.arange(len(examples)), np.where(is_member, folds.fold, -1)
        yield Evidence("like_examples", _log_odds(self._ridge(examples)[own_fold], is_member))
        yield Evidence("near_examples", _log_odds(self._diffusion(examples)[own_fold], is_member))

    def tree_inputs(self, folds: Folds) -> Iterator[Evidence]:
        yield from ()

    def _ridge(self, examples: Floats) -> Floats:
        """Ridge regression, in the dual, of being an example on the nodes' rows of close neighbours."""

        def kernel(values: Floats) -> Floats:
            return sparse_product(self.rows, sparse_product(self.columns, values))

        centred = examples - examples.mean(axis=0)
        return kernel(solve(lambda dual: kernel(dual) + _PENALTY * dual, centred, tolerance=0.02, steps=MOST_STEPS))

    def _diffusion(self, examples: Floats) -> Floats:
        reached = sparse_product(self.step, examples)
        for _ in range(_STEPS - 1):
            reached = sparse_product(self.step, reached + examples)
        return reached


def likeness_of(graph: Graph) -> Likeness:
    return graph.derived("likeness", lambda: Likeness(graph))


def _log_odds(values: Floats, is_member: Flags) -> Floats:
    """Nodes × the two classes, from a measure in deviations from the nodes that are no examples."""
    rest = values[~is_member]
    deviations = (values - rest.mean()) / max(rest.std(), 1e-3)
    lead = np.sqrt(_LINEAR_UP_TO) * np.arcsinh(deviations / _LINEAR_UP_TO)
    return np.column_stack([-lead / 2, lead / 2])
