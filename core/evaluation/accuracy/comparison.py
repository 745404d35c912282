"""Whether a score helps with the labels that a graph really has."""

import math
from typing import NamedTuple

import numpy as np

from ..._utils.arrays import Flags
from ...errors import InputError
from ...graph import Graph
from ...scores.setting import NO_REWEIGHTING, ScoreLike, ScoreSetting
from ..verdicts.changes import Change, Tone, judge
from .estimate import macro_f1
from .held_out import HeldOut

_BEYOND_DOUBT = 1e-4
"""A strict p-value, since repeating the test of the labels for each score adds chances of a false alarm."""


class Comparison(NamedTuple):
    """Whether a score helps. `compare` makes it.

    Attributes
    ----------
    gain : float
        In the estimated accuracy. NaN where that cannot be estimated.
    fixed, broken : int
        The held-out labels that the score corrects, and that it spoils. Both are 0 where there is no `gain`.
    tone : {"helps", "hurts", "unclear"}
    sentence : str
    """

    gain: float
    fixed: int
    broken: int
    tone: Tone
    sentence: str


def score_to_judge(score: ScoreLike, graph: Graph) -> ScoreSetting:
    """What "does reweighting help?" is asked about: the score in use or, if there is none, Jaccard."""
    setting = ScoreSetting.parse(score, graph)
    return ScoreSetting("jaccard") if setting == NO_REWEIGHTING else setting


def compare(plain: HeldOut, reweighted: HeldOut, title: str = "Reweighting") -> Comparison:
    """Whether a score helps with the labels that this graph really has, node by node on the same folds.

    Parameters
    ----------
    plain, reweighted : HeldOut
        Of one graph and seed, without and with the score.
    title : str
        What the sentence calls the score.

    Returns
    -------
    Comparison

    Examples
    --------
    >>> import assortlab as al
    >>> graph = al.load("karate")
    >>> plain, reweighted = (al.trust.hold_out(graph, "vote1", score=score) for score in ("none", "cc"))
    >>> al.trust.compare(plain, reweighted).tone
    'hurts'
    """
    _, first, second = np.intersect1d(plain.nodes, reweighted.nodes, return_indices=True)
    if not np.array_equal(plain.graph.labels, reweighted.graph.labels):
        raise InputError("Compare two hold-outs of the same graph, with the same known labels.")
    before, after = plain.expected(), reweighted.expected()
    if before.accuracy is None or after.accuracy is None:
        return _without_figures(plain, reweighted, title)
    first, second = first[plain.counted[first]], second[plain.counted[first]]
    given, was, now = plain.given[first], plain.predicted[first], reweighted.predicted[second]
    better, worse = (now == given) & (was != given), (was == given) & (now != given)
    fixed, broken, gain = int(better.sum()), int(worse.sum()), after.accuracy - before.accuracy
    evidence = f"Of {len(given):,} held-out labels it corrects {fixed:,} and spoils {broken:,}."
    clear = _is_clear(better, worse, gain)
    f1_before, f1_after, (classes, sizes) = (
        macro_f1(given, was),
        macro_f1(given, now),
        np.unique(given, return_counts=True),
    )
    rarest = np.isin(given, classes[np.argsort(sizes, kind="stable")[:1]])
    f1_clear = any(_is_clear(better & some, worse & some, f1_after - f1_before) for some in (True, rarest))
    tone, clause = judge(
        Change(before.accuracy, after.accuracy, clear),
        Change(f1_before, f1_after, f1_clear),
        majority=before.majority,
        classes=max(len(classes), 1),
        subject="the accuracy",
    )
    opening = {"helps": "helps", "hurts": "hurts", "unclear": "brings no clear gain"}[tone]
    return Comparison(gain, fixed, broken, tone, f"{title} {opening} with your labels: {clause}. {evidence}")


def _without_figures(plain: HeldOut, reweighted: HeldOut, title: str) -> Comparison:
    # A score may cut off the unlabelled nodes, and leave the known ones as they were.
    if plain.basis.kind != "unlike" and any(each.p_value < _BEYOND_DOUBT for each in reweighted.basis.differences):
        sentence = f"{title} hurts with your labels: under it, the labelled nodes are no longer like the rest."
        return Comparison(math.nan, 0, 0, "hurts", sentence)
    sentence = f"{title} cannot be judged, since these labels say too little about the rest."
    return Comparison(math.nan, 0, 0, "unclear", sentence)


def _is_clear(better: Flags, worse: Flags, gain: float) -> bool:
    """A sign test: if two settings are equally good, each wins half of the nodes on which only one is right."""
    from scipy.stats import binomtest

    fixed, broken = int(better.sum()), int(worse.sum())
    return gain * (fixed - broken) > 0 and bool(binomtest(fixed, fixed + broken).pvalue < 0.05)
