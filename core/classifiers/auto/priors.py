"""Priors on the weights of the base models, one for each kind of network.

A few dozen labels cannot fix nine weights, but they can tell five kinds of network apart.
"""

from typing import NamedTuple


class Prior(NamedTuple):
    probability: float
    """Of this kind of network, before any label is seen."""
    weights: dict[str, tuple[float, float]]
    """The mean and shape of a gamma prior for each base model in use. A higher shape is a narrower prior."""


NO_SIGNAL = "edges say nothing"
PRIORS = {
    "like links to like": Prior(
        0.3,
        {
            "sizes": (0.7, 2),
            "harmonic": (0.4, 1.5),
            "spread": (0.15, 1.5),
            "close_spread": (0.3, 1.5),
            "close_rows": (0.8, 1.5),
            "rows": (0.15, 1.5),
            "company": (0.1, 1.5),
        },
    ),
    "like shares neighbours": Prior(0.25, {"sizes": (0.8, 3), "rows": (0.25, 1.5), "unit_rows": (0.25, 1.5)}),
    "classes are roles": Prior(
        0.05, {"sizes": (0.6, 1.5), "rows": (0.15, 1.5), "role": (0.5, 1.5), "company": (0.5, 1.5)}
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
            "company": (0.5, 2),
        },
    ),
    NO_SIGNAL: Prior(0.2, {"sizes": (0.9, 4)}),
}
BASE_MODELS = list(dict.fromkeys(name for prior in PRIORS.values() for name in prior.weights))
