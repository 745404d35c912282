"""The base models that read the edges and the known labels."""

from collections.abc import Iterator

import numpy as np

from ..._utils.arrays import Floats
from ..._utils.stopping import checkpoint
from ...graph import Graph
from ..linalg import sparse_product
from .cross_validation import Folds, by_blocks
from .evidence import Evidence, class_mix, class_sizes, link_ridge, log_estimate, side_by_side
from .kernel_ridge import kernel_ridge
from .priors import NETWORK_PRIORS
from .spreading import class_total, harmonic, spread
from .structure import Structure, structure_of


def _standardised(scores: Floats) -> Floats:
    """Unit variance, so that one prior on the weight suits graphs of any density."""
    return scores / max(scores.std(), 1e-4)


def _class_counts(structure: Structure, folds: Folds, guess: Floats) -> tuple[Floats, Floats]:
    """How many nodes of each class lie one and two steps away, counting each hidden node by its guessed class."""
    guess = guess + folds.shares
    np.square(np.maximum(guess, 0, out=guess), out=guess)
    guess += 1e-4
    guess /= class_total(guess)
    guess *= folds.hidden
    guess += folds.labels

    def count(classes: Floats) -> Floats:
        near = sparse_product(structure.damped, classes)
        return np.array([folds.out_of_fold(near), folds.out_of_fold(sparse_product(structure.damped, near))])

    near, far = by_blocks(count, guess)
    return near, far


def _neighbour_classes(structure: Structure, folds: Folds, by_links: Floats, by_role: Floats) -> Floats:
    """Kernel ridge on the class counts around each node, where two earlier estimates fill in the hidden labels."""
    near, far = _class_counts(structure, folds, (by_links + by_role) / 2)
    checkpoint()
    shares = np.sqrt(near / np.maximum(class_total(near), 1e-9))
    counts = (1, np.log1p(near)), (0.6, np.log1p(far)), (1, shares)
    points = side_by_side(*counts, (1, structure.roles), (0.5, folds.out_of_fold(by_links)))
    checkpoint()
    return kernel_ridge(points, folds.held_out, folds.centred[folds.held_out, -1:])[1]


class Network:
    priors = NETWORK_PRIORS
    wants_trees = False

    def __init__(self, graph: Graph) -> None:
        self.structure = structure_of(graph)

    def base_models(self, folds: Folds) -> Iterator[Evidence]:
        structure = self.structure
        yield class_sizes(folds)
        yield Evidence("harmonic", harmonic(structure, folds))
        yield Evidence("spread", spread(structure.independent, folds))
        yield Evidence("close_spread", spread(structure.close, folds))
        by_close_links = folds.out_of_fold(link_ridge(structure.close_rows, folds, 1.5))
        yield Evidence("close_rows", log_estimate(folds, by_close_links))
        by_links = link_ridge(structure.rows, folds, 0.7)
        yield Evidence("rows", log_estimate(folds, folds.out_of_fold(by_links)))
        by_unit_links = link_ridge(structure.unit_rows, folds, 2.0)
        yield Evidence("unit_rows", _standardised(folds.out_of_fold_centred(by_unit_links)))
        by_links += 1.5 * by_unit_links
        del by_unit_links
        by_role, left_out = kernel_ridge(structure.roles, folds.sample, folds.centred[folds.sample])
        yield Evidence("role", log_estimate(folds, left_out))
        yield Evidence("class_mix", log_estimate(folds, _neighbour_classes(structure, folds, by_links, by_role)))

    def tree_inputs(self, folds: Folds) -> Iterator[Evidence]:
        mean = self.structure.mean
        yield Evidence("role", self.structure.roles)
        yield Evidence("class_mix", class_mix(mean, folds))
        yield Evidence(
            "class_mix", folds.contrasts(folds.out_of_fold(sparse_product(mean, sparse_product(mean, folds.centred))))
        )
