"""How far to trust a prediction, judged by cross-validation on the known labels."""

from typing import NamedTuple

import numpy as np

from ..errors import InputError
from ..graph import Graph
from ..scores.reweighting import NO_REWEIGHTING, ScoreLike, ScoreSetting
from .cross_validation import ENOUGH, FOLDS, HeldOut, hold_out, obstacle
from .estimate import Estimate

__all__ = [
    "ENOUGH",
    "FOLDS",
    "Comparison",
    "Estimate",
    "HeldOut",
    "compare",
    "hold_out",
    "obstacle",
    "score_to_judge",
]


class Comparison(NamedTuple):
    gain: float
    """In the accuracy to expect."""
    fixed: int
    broken: int
    tone: str
    """`helps`, `hurts` or `unclear`."""
    sentence: str


def score_to_judge(score: ScoreLike, graph: Graph) -> ScoreSetting:
    """What "does reweighting help?" is asked about: the score in use or, if there is none, Jaccard."""
    setting = ScoreSetting.parse(score, graph)
    return ScoreSetting("jaccard") if setting == NO_REWEIGHTING else setting


def compare(plain: HeldOut, reweighted: HeldOut, title: str = "Reweighting") -> Comparison:
    """Whether a score helps with the labels that this graph really has, node by node on the same folds."""
    if not np.array_equal(plain.nodes, reweighted.nodes):
        raise InputError("Compare two hold-outs of the same graph, made with the same seed.")
    fixed, broken = int(np.sum(reweighted.right & ~plain.right)), int(np.sum(plain.right & ~reweighted.right))
    before, after = plain.expected(), reweighted.expected()
    gain = after.accuracy - before.accuracy
    # Where two settings are equally good, the nodes that they disagree on fall either way like coins.
    clear = abs(fixed - broken) > 2 * np.sqrt(fixed + broken) and gain * (fixed - broken) > 0
    # A score may also cut off the unlabelled nodes, and leave the known ones as they were.
    clear |= after.accuracy < before.low
    evidence = f"of {len(plain.nodes):,} held-out labels it corrects {fixed:,} and spoils {broken:,}"
    change = f"The accuracy to expect goes from {before.accuracy:.1%} to {after.accuracy:.1%}."
    if not clear:
        tone, opening = "unclear", "neither clearly helps nor clearly hurts"
    elif gain < 0:
        tone, opening = "hurts", "hurts with your labels"
    elif not after.beats_majority:
        tone, opening = "unclear", "raises the accuracy, but not clearly above always naming the largest class"
    else:
        tone, opening = "helps", "helps with your labels"
    return Comparison(gain, fixed, broken, tone, f"{title} {opening}: {evidence}. {change}")
