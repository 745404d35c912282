"""Simple graph convolution: logistic regression on features that were averaged along the edges."""

import numpy as np

from .._utils.registry import Cost
from ..graph import Graph
from .auto.features import smoothing_matrix
from .base import OTHER_METHODS, Model
from .encoding import encode, encoded_width, total_variance
from .estimators import dense_within_limit
from .linalg import sparse_product, unit_weights
from .logistic.regression import logistic_model
from .registry import register_classifier

_VARIANCE = 5
"""The rows are scaled to this total variance, which stands in for the paper's search for a penalty on each graph."""


def _cost(graph: Graph) -> Cost:
    width = encoded_width(graph)
    cells = graph.node_count * width
    once = 1e-7 * graph.node_count * min(width, 100) + 1e-8 * cells + 2e-9 * graph.edge_count * width
    return Cost(once, 1e-8 * cells * len(graph.classes), 24 * cells)


@register_classifier(
    "sgc",
    title="Simple graph convolution",
    explanation="Averages each node's features with its neighbours', twice, and fits a logistic regression. It is a "
    "graph neural network without the hidden layers.",
    formula="p = softmax(S² X β + b), where S = D^-½ (W + I) D^-½",
    citation="Wu, Souza, Zhang, Fifty, Yu and Weinberger (2019), ICML",
    group=OTHER_METHODS,
    batch_size=lambda graph: 1,
    needs_path=False,
    needs_features=True,
    cost=_cost,
)
def sgc(graph: Graph) -> Model:
    rows, step = dense_within_limit(encode(graph).matrix, "sgc"), smoothing_matrix(unit_weights(graph))
    rows = sparse_product(step, sparse_product(step, rows))
    rows *= np.sqrt(_VARIANCE / max(total_variance(rows), 1e-12))
    return logistic_model(rows, len(graph.classes))
