"""Priors on the weights of the base models, one for each kind of network.

A few dozen labels cannot fix nine weights, but they can tell five kinds of network apart.
"""

from itertools import product
from math import prod
from typing import NamedTuple


class Prior(NamedTuple):
    probability: float
    """The probability of this kind of network, before any label is seen."""
    weights: dict[str, tuple[float, float]]
    """The mean and shape of a gamma prior for each base model in use. A higher shape is a narrower prior."""
    discount: float = 1
    """Scales the means of the priors that it is combined with, as far as its base models repeat theirs."""


NETWORK_PRIORS = {
    "like links to like": Prior(
        0.3,
        {
            "sizes": (0.7, 2),
            "harmonic": (0.4, 1.5),
            "spread": (0.15, 1.5),
            "close_spread": (0.3, 1.5),
            "close_rows": (0.8, 1.5),
            "rows": (0.15, 1.5),
            "class_mix": (0.1, 1.5),
        },
    ),
    "like shares neighbours": Prior(0.25, {"sizes": (0.8, 3), "rows": (0.25, 1.5), "unit_rows": (0.25, 1.5)}),
    "classes are roles": Prior(
        0.05, {"sizes": (0.6, 1.5), "rows": (0.15, 1.5), "role": (0.5, 1.5), "class_mix": (0.5, 1.5)}
    ),
    "some of each": Prior(
        0.2,
        {
            "sizes": (0.7, 2),
            "harmonic": (0.06, 0.3),
            "spread": (0.06, 0.3),
            "close_rows": (0.3, 0.8),
            "rows": (0.5, 3),
            "unit_rows": (0.05, 0.5),
            "role": (0.05, 0.5),
            "class_mix": (0.5, 2),
        },
    ),
    "edges say nothing": Prior(0.2, {"sizes": (0.9, 4)}),
}
FEATURE_PRIORS = {
    "features say nothing": Prior(0.4, {}),
    "a node's own features tell": Prior(0.25, {"columns": (0.8, 2), "diffused_columns": (0.1, 0.7)}, 0.85),
    "features agree along edges": Prior(
        0.25, {"columns": (0.15, 1), "smoothed_columns": (0.3, 1), "diffused_columns": (0.7, 2)}, 0.35
    ),
    "some of each": Prior(
        0.1,
        {
            "columns": (0.5, 0.7),
            "neighbour_columns": (0.3, 0.7),
            "smoothed_columns": (0.1, 0.5),
            "diffused_columns": (0.2, 0.5),
        },
        0.6,
    ),
}
SIMILAR_PRIORS = {
    "similar features, one class": Prior(
        0.05,
        {
            "columns": (0.4, 1),
            "similar_columns": (0.2, 0.7),
            "smoothed_components": (0.2, 0.7),
            "diffused_columns": (0.2, 0.7),
        },
        0.5,
    )
}
"""A further prior for the node features, used if the feature neighbours were searched for."""
_DOUBTED = {"features say nothing": 0.92, "a node's own features tell": 0.06, "features agree along edges": 0.005}
DIRECTION_PRIORS = {
    "directions say nothing": Prior(0.6, {}),
    "directions tell": Prior(
        0.4,
        {"targets": (0.15, 0.7), "sources": (0.15, 0.7), "directed_role": (0.3, 1), "directed_class_mix": (0.5, 1)},
        0.5,
    ),
}
COLUMN_PRIORS = {
    "features say nothing": Prior(0.3, {"sizes": (0.9, 4)}),
    "features tell": Prior(0.7, {"sizes": (0.8, 3), "columns": (1, 2)}),
}
"""For `columns`, which sees no edge."""
SIMILAR_COLUMN_PRIORS = {
    "similar features, one class": Prior(0.2, {"sizes": (0.8, 3), "columns": (0.5, 1), "similar_columns": (0.4, 1)})
}
FOREST_PRIORS = [
    Prior(0.65, {"stack": (1, 100)}),
    Prior(0.25, {"stack": (0.3, 1), "sizes": (0.6, 2), "wide forest": (0.7, 2)}),
    Prior(0.1, {"stack": (0.4, 1), "sizes": (0.6, 2), "wide forest": (0.3, 0.7), "own forest": (0.5, 1.5)}),
]
"""For the second stage, which weighs each forest against the stack of the base models."""


def doubting(priors: dict[str, Prior]) -> dict[str, Prior]:
    """Sceptical priors for features that are unrelated to the edges, so that a few labels cannot overfit noise."""
    return {name: prior._replace(probability=_DOUBTED.get(name, 0.015)) for name, prior in priors.items()}


def combined(tables: list[dict[str, Prior]]) -> list[Prior]:
    """One prior for each way to choose one from every table."""
    priors = []
    for choice in product(*(table.values() for table in tables)):
        discount, weights = prod(prior.discount for prior in choice), {}
        for prior in choice:
            for name, (mean, shape) in prior.weights.items():
                weights[name] = (mean if name == "sizes" else mean * discount / prior.discount, shape)
        priors.append(Prior(prod(prior.probability for prior in choice), weights))
    return priors
