"""The base models that read which way each edge points."""

from collections.abc import Iterator

import numpy as np
from scipy import sparse

from ...graph import Graph
from .cross_validation import Folds
from .evidence import Evidence, class_mix, link_ridge, log_estimate, side_by_side
from .kernel_ridge import kernel_ridge
from .priors import DIRECTION_PRIORS
from .roles import directed_roles
from .structure import averaging, relative, structure_of, unit_length, with_intercept


class Directions:
    priors = DIRECTION_PRIORS
    wants_trees = True

    def __init__(self, graph: Graph, arcs: sparse.csr_array) -> None:
        (source, target), shape = arcs.tocoo().coords, arcs.shape
        keep = (source != target) & (arcs.data > 0)
        damped = sparse.csr_array((np.log2(1 + relative(arcs.data[keep])), (source[keep], target[keep])), shape)
        ways = {"targets": damped, "sources": damped.T.tocsr()}
        self.rows = {name: with_intercept(unit_length(weights)) for name, weights in ways.items()}
        self.means = [averaging(weights) for weights in ways.values()]
        self.roles, self.undirected_roles = directed_roles(damped), structure_of(graph).roles

    def base_models(self, folds: Folds) -> Iterator[Evidence]:
        for name, rows in self.rows.items():
            yield Evidence(name, log_estimate(folds, folds.out_of_fold(link_ridge(rows, folds, 2.0))))
        roles, mixes = (1, self.roles), [(0.7, class_mix(mean, folds)) for mean in self.means]
        models = {
            "directed_role": (folds.sample, [roles, (0.5, self.undirected_roles)]),
            "directed_class_mix": (folds.held_out, [roles, *mixes]),
        }
        for name, (training, parts) in models.items():
            _, left_out = kernel_ridge(side_by_side(*parts), training, folds.centred[training, -1:])
            yield Evidence(name, log_estimate(folds, left_out))

    def tree_inputs(self, folds: Folds) -> Iterator[Evidence]:
        yield Evidence("directed_role", self.roles)
        for mean in self.means:
            yield Evidence("directed_class_mix", class_mix(mean, folds))
