"""From held-out labels to the accuracy to expect on the unlabelled nodes.

The two groups often differ: labels tend to be known in one region of a graph, so a held-out node has known neighbours
while many unlabelled nodes have none. Accuracy is therefore measured for each situation a node can be in, and averaged
in the proportions of the unlabelled nodes.
"""

from typing import NamedTuple

import numpy as np

from .._utils.arrays import Flags, Integers
from ..graph import UNLABELLED, Graph

UNREACHED, REACHED, BESIDE_KNOWN = range(3)
_FEW = 10
_Z = 1.96


class Estimate(NamedTuple):
    accuracy: float
    low: float
    high: float
    """With `low`, a 95% interval for the sampling error; it cannot cover how the known nodes were chosen."""
    majority: float
    """The accuracy of always naming the largest class."""
    beats_majority: bool
    held_out: int
    unmatched: float
    """The share of unlabelled nodes in a situation that hardly any held-out node was in."""

    def __str__(self) -> str:
        return " ".join(self.sentences())

    def sentences(self) -> list[str]:
        """The headline, and then its caveats."""
        sentences = [
            f"Expect about {self.accuracy:.0%} of the predictions to be right ({self.low:.0%} to {self.high:.0%}, "
            f"from {self.held_out:,} held-out labels).",
            f"Always naming the largest class would get {self.majority:.0%}"
            + ("." if self.beats_majority else ", so this is not clearly better than guessing."),
        ]
        if self.unmatched >= 0.05:
            sentences.append(
                f"{self.unmatched:.0%} of the unlabelled nodes lie farther from a known node than the known ones do "
                "from each other, and are counted as guesses. Label a few of them to learn more."
            )
        return sentences


def situations(graph: Graph, known: Integers) -> Integers:
    """For each node: it has no path to a known node, it has one, or it has a known neighbour."""
    is_known = known != UNLABELLED
    beside = graph.weights @ is_known.astype(np.float64) > 0
    reached = np.bincount(graph.component, is_known)[graph.component] > 0
    return beside.astype(np.int8) + reached


def estimate(right: Flags, situation: Integers, unlabelled: Integers, class_sizes: Integers) -> Estimate:
    """Weigh the held-out results (`right`, `situation`) by the situations of the `unlabelled` nodes."""
    held, hits = np.bincount(situation, minlength=3), np.bincount(situation, right, minlength=3)
    majority = float(class_sizes.max() / class_sizes.sum())
    largest = class_sizes[class_sizes >= max(class_sizes.max() - 1, 1)]
    luck = largest.mean() / class_sizes.sum()
    if len(largest) > 1:
        # Where the largest classes are level, hiding a node tips the guess against its own class every time.
        hits[UNREACHED] = max(hits[UNREACHED], held[UNREACHED] * luck)
    wanted = np.bincount(unlabelled, minlength=3) / len(unlabelled) if len(unlabelled) else held / held.sum()
    # A situation with too few examples is topped up with guesses, but only as far as it is under-represented.
    guesses = np.clip(np.minimum(_FEW, np.floor(wanted * held.sum() / 2)) - held, 0, None)
    guesses[held + guesses == 0] = 1
    accuracy = float(wanted @ ((hits + guesses * luck) / (held + guesses)))
    # The number of equally weighted labels that would be as informative.
    count = 1 / np.sum(wanted**2 / np.maximum(held, 1))
    # The unlabelled nodes are a sample too, and a few of them can be lucky or unlucky.
    low, high = _wilson(accuracy, 1 / (1 / count + 1 / len(unlabelled)) if len(unlabelled) else count)
    unmatched = float(wanted[:BESIDE_KNOWN] @ (guesses > held)[:BESIDE_KNOWN])
    return Estimate(accuracy, low, high, majority, _wilson(accuracy, count)[0] > majority, len(right), unmatched)


def _wilson(share: float, count: float) -> tuple[float, float]:
    centre = (share + _Z**2 / (2 * count)) / (1 + _Z**2 / count)
    half = _Z * np.sqrt(max(share * (1 - share), 0) / count + (_Z / (2 * count)) ** 2) / (1 + _Z**2 / count)
    return max(float(centre - half), 0), min(float(centre + half), 1)
