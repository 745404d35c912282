"""From held-out labels to a range for the accuracy on the unlabelled nodes.

Held-out accuracy is measured in strata and averaged in the proportions of the unlabelled nodes (post-stratification).
A stratum without held-out nodes could score anything, and the range says so.
"""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from .._utils.arrays import Flags, Floats, Integers
from ..graph import UNLABELLED, Graph
from . import shift

FOLDS = 10
UNREACHED, REACHED, BESIDE_KNOWN = range(3)
_FEW = 10
_Z = 1.96
_DESIGN_EFFECT = 1.1
"""Folds share their training labels, so their errors vary more than independent ones (Bates et al. 2024)."""
_OTHER_SHARES = (2.0, 2.5)
"""z scores. They are lower than for a trait, since a weak classifier shows little of a large shift."""
_LEAST_SPREAD = 0.01
"""Of a probability. Below it, the folds' models differ more than the nodes."""


class Range(NamedTuple):
    accuracy: float
    low: float
    high: float

    def towards(self, other: "Range", part: float) -> "Range":
        return Range(*(mine + part * (theirs - mine) for mine, theirs in zip(self, other, strict=True)))

    def allowing(self, unknown: float) -> "Range":
        """The range if this share of the nodes could score anything."""
        return Range(self.accuracy, self.low * (1 - unknown), self.high * (1 - unknown) + unknown)


@dataclass(frozen=True, eq=False)
class Outcomes:
    """What cross-validation gives. The first arrays follow `nodes`; the others follow the unlabelled nodes."""

    graph: Graph
    nodes: Integers
    predicted: Integers
    confidence: Floats
    probabilities: Floats
    """Of every class."""
    situation: Integers
    unlabelled_sums: Floats
    """For each class the sum of its probabilities, and of their squares."""
    unlabelled_confidence: Floats
    """Each from one of the folds, so that they compare with those of the held-out nodes."""
    unlabelled_situation: Integers
    differences: list[shift.Difference]

    @property
    def given(self) -> Integers:
        return self.graph.labels[self.nodes]

    @property
    def given_probability(self) -> Floats:
        return self.probabilities[np.arange(len(self.nodes)), self.given].astype(float)

    @property
    def right(self) -> Flags:
        return self.predicted == self.given

    @property
    def unlabelled(self) -> Integers:
        return np.flatnonzero(self.graph.labels == UNLABELLED)

    @property
    def counted(self) -> Flags:
        """The held-out nodes that count towards the estimate. Suggested nodes were picked for being hard."""
        return ~shift.picked(self.graph, shift.SUGGESTED)[self.nodes]

    def recall(self, among: Flags) -> tuple[Floats, Integers]:
        """For each class the share of these held-out nodes that was found, and their number."""
        held, hits = (
            np.bincount(self.given[rows], minlength=len(self.graph.classes)) for rows in (among, among & self.right)
        )
        return hits / np.maximum(held, 1), held

    def macro_f1(self, among: Flags) -> float:
        """Of these held-out nodes, over the classes that they have or are given."""
        recall, held = self.recall(among)
        both = held + np.bincount(self.predicted[among], minlength=len(held))
        return float(np.sum(2 * recall * held / np.maximum(both, 1)) / max(np.count_nonzero(both), 1))


def situations(graph: Graph, known: Integers) -> Integers:
    """For each node: it has no path to a known node, it has one, or it has a known neighbour."""
    is_known = known != UNLABELLED
    beside = graph.weights @ is_known.astype(np.float64) > 0
    reached = np.bincount(graph.component, is_known)[graph.component] > 0
    return beside.astype(np.int8) + reached


def fold_count(class_sizes: Integers) -> int:
    """No more than the largest class has labels, so that hiding a fold weakens every class alike."""
    return min(FOLDS, int(class_sizes.max()))


def by_situation(held: Outcomes, rows: Flags, sizes: Integers, missed: int) -> tuple[Range, float, float]:
    """The range, the share of nodes counted as guesses, and the least accuracy on any number of new nodes."""
    situation, unlabelled = held.situation[rows], held.unlabelled_situation
    tested, hits = np.bincount(situation, minlength=3), np.bincount(situation, held.right[rows], minlength=3)
    largest = sizes[sizes >= max(sizes.max() - 1, 1)]
    luck = largest.mean() / sizes.sum()
    if len(largest) > 1:
        # Where the largest classes are level, hiding a node tips the guess against its own class every time.
        hits[UNREACHED] = max(hits[UNREACHED], tested[UNREACHED] * luck)
    wanted = (
        np.bincount(unlabelled, minlength=3) / len(unlabelled) if len(unlabelled) else tested / max(tested.sum(), 1)
    )
    # A situation with too few examples is topped up with guesses, but only as far as it is under-represented.
    guesses = np.clip(np.minimum(_FEW, np.floor(wanted * tested.sum() / 2)) - tested, 0, None)
    guesses[tested + guesses == 0] = 1
    accuracy = float(wanted @ ((hits + guesses * luck) / (tested + guesses))) * (1 - missed / (sizes.sum() + 1))
    count = _effective_count(wanted, tested) + missed
    guessed = float(wanted[:BESIDE_KNOWN] @ (guesses > tested)[:BESIDE_KNOWN])
    return wilson(accuracy, count, len(unlabelled)), guessed, wilson(accuracy, count).low


def confidence_difference(held: Outcomes, rows: Flags) -> list[shift.Difference]:
    """People also label the obvious cases, or the puzzling ones."""
    values = np.zeros(held.graph.node_count)
    values[held.nodes], values[held.unlabelled] = held.confidence, held.unlabelled_confidence
    # The folds' models differ a little from each other, which must not pass for a difference between nodes.
    trait = shift.Trait(np.round(values, 2), "are easier to classify", "are harder to classify", tests=10)
    found = shift.difference(trait, held.nodes[rows], np.append(held.unlabelled, held.nodes[~rows]))
    return [found] if found else []


def by_traits(held: Outcomes, rows: Flags, found: list[shift.Difference]) -> tuple[Range | None, float]:
    """A range that covers the estimate under each trait's strata, and the share of nodes that no stratum speaks for."""
    nodes, right = held.nodes[rows], held.right[rows]
    lacking = np.any([one.lacking(nodes, held.unlabelled) for one in found], axis=0)
    matched = held.unlabelled[~lacking]
    if not len(matched):
        return None, 1.0
    spans = []
    for one in found:
        strata = one.stratum.max() + 1
        wanted = np.bincount(one.stratum[matched], minlength=strata) / len(matched)
        tested, hits = (np.bincount(one.stratum[nodes], weight, minlength=strata) for weight in (None, right))
        accuracy = float(wanted @ np.where(tested, hits / np.maximum(tested, 1), right.mean()))
        spans.append(wilson(accuracy, _effective_count(wanted, tested), len(matched)))
    # Nodes that differ in what was measured tend to differ in what was not.
    low = min(span.low for span in spans) - max(one.slack * one.distance for one in found)
    high = max(span.high for span in spans) + 0.1 * max(one.distance for one in found)
    unmatched = float(lacking.mean())
    return Range(min(span.accuracy for span in spans), max(low, 0), min(high, 1)).allowing(unmatched), unmatched


def with_class_shares(held: Outcomes, rows: Flags, span: Range) -> tuple[Range, float]:
    """The range allowing for other class shares among the unlabelled nodes (label shift), and the evidence of those.

    Mean probabilities are compared: they still move where a classifier names the most labelled class for every node.
    """
    classes, tested, wanted = len(held.graph.classes), int(rows.sum()), len(held.unlabelled)
    if not tested or not wanted:
        return span, 0.0
    chances, (there, squares) = held.probabilities[rows].astype(float), held.unlabelled_sums
    here, total = chances.sum(axis=0), tested + wanted
    variance = (np.sum(chances**2, axis=0) + squares) / total - ((here + there) / total) ** 2
    error = np.sqrt(np.maximum(variance, 0) * (1 / tested + 1 / wanted)) + _LEAST_SPREAD / np.sqrt(tested)
    z = float(np.max(np.abs(here / tested - there / wanted) / error))
    if not (evidence := shift.evidence(z, tests=classes - 1, between=_OTHER_SHARES)):
        return span, 0.0
    # The class shares that would give these probabilities (Lipton et al. 2018).
    recall, counts = held.recall(rows)
    rates = np.zeros((classes, classes))
    np.add.at(rates, held.given[rows], chances / counts[held.given[rows], None])
    shares = np.maximum(np.linalg.lstsq(rates.T, there / wanted, rcond=0.01)[0], 0) + 1e-9
    shares /= shares.sum()
    accuracy = float(shares @ recall) + span.accuracy - held.right[rows].mean()
    other = wilson(float(np.clip(accuracy, 0, 1)), _effective_count(shares, counts), wanted)
    both = Range((span.accuracy + other.accuracy) / 2, min(span.low, other.low), max(span.high, other.high))
    return span.towards(both, evidence), evidence


def less_suggested(held: Outcomes, span: Range) -> Range:
    """Random labels stand for the suggested nodes too. Those are hard, and are no longer among the unlabelled."""
    right, left = held.right[~held.counted], len(held.unlabelled)
    if not len(right) or not left:
        return span
    accuracy, low, high = np.clip((np.array(span) * (left + len(right)) - right.sum()) / left, 0, 1).tolist()
    # Chance can carry the correction past 100%, which nobody should be promised.
    return Range(min(accuracy, (low + 3) / 4), low, high)


def wilson(share: float, count: float, population: int = 0) -> Range:
    """Wilson's interval. The `population` to be predicted is a sample too, and a small one can be lucky or unlucky."""
    count = 1 / (1 / count + 1 / population) if population else count
    centre = (share + _Z**2 / (2 * count)) / (1 + _Z**2 / count)
    half = _Z * math.sqrt(max(share * (1 - share), 0) / count + (_Z / (2 * count)) ** 2) / (1 + _Z**2 / count)
    low, high = float(centre - half), float(centre + half)
    # Less than half a node short of none or all is none or all.
    edge = 0.5 / population if population else 0
    return Range(float(share), 0.0 if low < edge else min(low, share), 1.0 if high > 1 - edge else max(high, share))


def _effective_count(weights: Floats, counts: Integers) -> float:
    """The number of independent, equally weighted labels that would be as informative."""
    return float(1 / max(np.sum(weights**2 / np.maximum(counts, 1)), 1e-12) / _DESIGN_EFFECT)
