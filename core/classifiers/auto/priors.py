"""The kinds of network that `auto` expects, as priors on the weight of each piece of evidence.

A few dozen labels cannot fix nine weights, but they can tell five kinds of network apart.
"""

from typing import NamedTuple


class Outlook(NamedTuple):
    chance: float
    """How likely this kind of network is taken to be before any label is seen."""
    weights: dict[str, tuple[float, float]]
    """For each piece that counts, the mean and the shape of a gamma prior. The higher the shape, the firmer."""


NO_SIGNAL = "edges say nothing"
OUTLOOKS = {
    "like links to like": Outlook(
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
    "like shares neighbours": Outlook(0.25, {"sizes": (0.8, 3), "rows": (0.25, 1.5), "unit_rows": (0.25, 1.5)}),
    "classes are roles": Outlook(
        0.05, {"sizes": (0.6, 1.5), "rows": (0.15, 1.5), "role": (0.5, 1.5), "company": (0.5, 1.5)}
    ),
    "some of each": Outlook(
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
    NO_SIGNAL: Outlook(0.2, {"sizes": (0.9, 4)}),
}
PIECES = list(dict.fromkeys(piece for outlook in OUTLOOKS.values() for piece in outlook.weights))
