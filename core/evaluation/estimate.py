"""From held-out labels to the accuracy to expect on the unlabelled nodes.

Held-out accuracy is measured in strata and averaged in the proportions of the unlabelled nodes (post-stratification).
A stratum without held-out nodes could score anything, and the range says so. A random sample needs none of this.
"""

import math
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from .._utils.arrays import Flags, Floats, Integers
from ..graph import UNLABELLED, Graph
from . import shift
from .verdict import beats_guessing

FOLDS = 10
UNREACHED, REACHED, BESIDE_KNOWN = range(3)
_FEW = 10
_Z = 1.96
_DESIGN_EFFECT = 1.1
"""Folds share their training labels, so their errors vary more than independent ones (Bates et al. 2024)."""
_MOST_UNMATCHED, _WIDEST = 0.25, 0.5
"""Where the known nodes clearly differ from the rest, no single figure is given beyond either of these."""
_WORTH_SAYING, _WORTH_A_WORD = 0.05, 0.35
_RARE = 0.25
"""If the smallest class has under this part of an equal share, accuracy says little about it."""


class Range(NamedTuple):
    accuracy: float
    low: float
    high: float

    def towards(self, other: "Range", part: float) -> "Range":
        return Range(*(mine + part * (theirs - mine) for mine, theirs in zip(self, other, strict=True)))

    def allowing(self, unknown: float) -> "Range":
        """The range if this share of the nodes could score anything."""
        return Range(self.accuracy, self.low * (1 - unknown), self.high * (1 - unknown) + unknown)


class Estimate(NamedTuple):
    """The accuracy to expect. Printing it gives the figures and their caveats in words.

    Attributes
    ----------
    accuracy : float or None
        None where the known labels cannot tell; `notes` says why.
    low, high : float
        A 95% range, which is always given.
    majority : float
        The accuracy of always naming the largest known class.
    beats_majority : bool
        Whether the classifier is clearly better than that: in accuracy or, with rare classes, in balanced accuracy.
    held_out : int
        The number of labels behind the estimate.
    unmatched : float
        The share of the unlabelled nodes that hardly any held-out node resembles.
    sampled : bool
        Whether it comes from a random sample, and so holds however the other labels were chosen.
    tone : {"good", "caution"}
    notes : tuple of str
    """

    accuracy: float | None
    low: float
    high: float
    majority: float
    beats_majority: bool
    held_out: int
    unmatched: float
    sampled: bool
    tone: Literal["good", "caution"]
    notes: tuple[str, ...]

    def __str__(self) -> str:
        return " ".join(self.sentences())

    def sentences(self) -> list[str]:
        """The headline, and then its caveats."""
        span = f"{_percent(self.low)} to {_percent(self.high)}"
        if self.accuracy is None:
            return [
                f"The accuracy cannot be estimated from these labels: it could be anything from {span}.",
                *self.notes,
            ]
        basis = "a random sample of {:,}" if self.sampled else "{:,} held-out labels"
        headline = f"Expect about {_percent(self.accuracy)} of the predictions to be right"
        return [f"{headline} ({span}, from {basis.format(self.held_out)}).", *self.notes]


@dataclass(frozen=True, eq=False)
class Outcomes:
    """What cross-validation gives. The first arrays follow `nodes`; the others follow the unlabelled nodes."""

    graph: Graph
    nodes: Integers
    predicted: Integers
    confidence: Floats
    given_probability: Floats
    """The probability of the node's own label."""
    situation: Integers
    unlabelled_predicted: Integers
    unlabelled_confidence: Floats
    """Each from one of the folds, so that they compare with those of the held-out nodes."""
    unlabelled_situation: Integers
    differences: list[shift.Difference]

    @property
    def given(self) -> Integers:
        return self.graph.labels[self.nodes]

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


def sample_size(unlabelled: int) -> int:
    """Random labels that pin the accuracy down to about ten points either way, unless that would be most nodes."""
    return min(100, -(-unlabelled // 3))


def estimate(held: Outcomes) -> Estimate:
    """From the random sample once most of it is labelled, and until then from all held-out labels."""
    drawn = shift.picked(held.graph, shift.SAMPLED)
    size, done = int(drawn.sum()), int(np.sum(drawn & (held.graph.labels != UNLABELLED)))
    usual = _from_all_labels(held)
    if size and 2 * done > size:
        return _from_sample(held, drawn, usual)
    waiting = [f"{done:,} of the {size:,} nodes in the random sample are labelled so far."] * bool(size)
    return usual._replace(notes=(*usual.notes, *waiting))


def _from_sample(held: Outcomes, drawn: Flags, usual: Estimate) -> Estimate:
    rows, size, labels = drawn[held.nodes], int(drawn.sum()), held.graph.labels[drawn]
    labels = labels[labels != UNLABELLED]
    # Here a class's only label does count as missed: the sample also stands for the classes that nobody has met yet.
    share, skipped = held.right[rows].sum() / len(labels), 1 - len(labels) / size
    span = _wilson(share, len(labels), len(held.unlabelled)).allowing(skipped)
    # The suggestions may have come before the draw or after it.
    later = _less_suggested(held, span)
    span = Range(span.accuracy, min(span.low, later.low), max(span.high, later.high))
    majority = float(np.mean(labels == held.graph.class_sizes.argmax()))
    beats, notes = _against_guessing(held, rows, _wilson(share, len(labels)).low, majority)
    if skipped:
        notes.append(f"The range allows for the {size - len(labels):,} sampled nodes that have no label yet.")
    tone = "good" if beats and len(notes) == 1 else "caution"
    notes.append("This holds however the other labels were chosen.")
    if usual.accuracy is not None:
        agrees = "agrees" if usual.low <= span.high and span.low <= usual.high else "the sample contradicts"
        notes.append(
            f"All held-out labels together give {_percent(usual.low)} to {_percent(usual.high)}, which {agrees}."
        )
    return Estimate(*span, majority, beats, len(labels), skipped, True, tone, tuple(notes))  # type: ignore[arg-type]


def _from_all_labels(held: Outcomes) -> Estimate:
    graph, rows = held.graph, held.counted
    usable = (graph.labels != UNLABELLED) & ~shift.picked(graph, shift.SUGGESTED)
    sizes, all_sizes = np.bincount(graph.labels[usable], minlength=len(graph.classes)), graph.class_sizes
    majority, count = float(sizes.max() / max(sizes.sum(), 1)), int(rows.sum())
    # A class's only label cannot be tested. But where classes are listed that have no label at all, such labels show
    # how many nodes belong to those (Good 1953), and these will be missed.
    lone = int(np.sum((all_sizes == 1) & (sizes == 1)))
    missed = min(lone, int(np.sum(all_sizes == 0)))
    untested = (lone - missed) / max(sizes.sum(), 1)
    notes = _on_scarce_labels(all_sizes, int(graph.labelled_count - usable.sum()))
    advice = _advice(len(held.unlabelled))
    if not count + missed or untested > 0.5:
        return Estimate(None, 0.0, 1.0, majority, False, count, 1.0, False, "caution", (*notes, *advice))

    span, guessed, least = _by_situation(held, rows, sizes, missed)
    found = [*held.differences, *_confidence_difference(held, rows)] if count and len(held.unlabelled) else []
    evidence, unmatched = max((one.evidence for one in found), default=0), 0.0
    if found:
        shifted, unmatched = _by_traits(held, rows, found)
        span = span.towards(shifted or Range(span.accuracy, 0, 1), evidence)
    span = _less_suggested(held, _with_class_shares(held, rows, span))
    # Independent doubts add as squares: the classes that could not be tested, and the labels that each fold lacks.
    lacking = 1 / fold_count(all_sizes) - 1 / FOLDS if count else 0
    low = span.accuracy - math.hypot(span.accuracy - span.low, untested * span.accuracy)
    high = span.accuracy + math.hypot(span.high - span.accuracy, lacking * (1 - span.accuracy))
    low, high = max(low, 0.0), min(high, 1.0)

    if evidence == 1:
        clauses = _in_words(list(dict.fromkeys(one.clause for one in found if one.evidence == 1))[:3])
        notes.insert(0, f"The known nodes are no random sample: compared with the rest, they {clauses}.")
        if unmatched >= _WORTH_SAYING:
            notes.insert(1, f"{unmatched:.0%} of the unlabelled nodes are like hardly any that could be tested.")
        if unmatched > _MOST_UNMATCHED or high - low > _WIDEST:
            return Estimate(None, low, high, majority, False, count, unmatched, False, "caution", (*notes, *advice))
        notes += advice
    elif evidence > _WORTH_A_WORD:
        clause = max(found, key=lambda one: one.evidence).clause
        notes.insert(0, f"The range is widened, since the known nodes may be no random sample: they {clause}.")
    if evidence < 1 and guessed >= _WORTH_SAYING:
        notes.append(
            f"{guessed:.0%} of the unlabelled nodes lie farther from a known node than the known ones do from each "
            "other, and are counted as guesses. Label a few of them to learn more."
        )
    beats, against = _against_guessing(held, rows, low if evidence == 1 else least, majority)
    doubted = (
        not beats or len(against) > 1 or evidence > _WORTH_A_WORD or guessed >= _WORTH_SAYING or high - low > _WIDEST
    )
    unmatched, tone = unmatched if evidence == 1 else guessed, "caution" if doubted else "good"
    return Estimate(span.accuracy, low, high, majority, beats, count, unmatched, False, tone, (*against, *notes))  # type: ignore[arg-type]


def _by_situation(held: Outcomes, rows: Flags, sizes: Integers, missed: int) -> tuple[Range, float, float]:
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
    return _wilson(accuracy, count, len(unlabelled)), guessed, _wilson(accuracy, count).low


def _confidence_difference(held: Outcomes, rows: Flags) -> list[shift.Difference]:
    """People also label the obvious cases, or the puzzling ones."""
    values = np.zeros(held.graph.node_count)
    values[held.nodes], values[held.unlabelled] = held.confidence, held.unlabelled_confidence
    # The folds' models differ a little from each other, which must not pass for a difference between nodes.
    trait = shift.Trait(np.round(values, 2), "are easier to classify", "are harder to classify", tests=10)
    found = shift.difference(trait, held.nodes[rows], np.append(held.unlabelled, held.nodes[~rows]))
    return [found] if found else []


def _by_traits(held: Outcomes, rows: Flags, found: list[shift.Difference]) -> tuple[Range | None, float]:
    """A range that covers the estimate under each trait's strata, and the share of nodes that no stratum speaks for."""
    nodes, right = held.nodes[rows], held.right[rows]
    lacking = np.any([one.lacking(nodes, held.unlabelled) for one in found], axis=0)
    matched = held.unlabelled[~lacking]
    if not len(matched):
        return None, 1.0
    ranges = []
    for one in found:
        strata = one.stratum.max() + 1
        wanted = np.bincount(one.stratum[matched], minlength=strata) / len(matched)
        tested, hits = (np.bincount(one.stratum[nodes], weight, minlength=strata) for weight in (None, right))
        accuracy = float(wanted @ np.where(tested, hits / np.maximum(tested, 1), right.mean()))
        ranges.append(_wilson(accuracy, _effective_count(wanted, tested), len(matched)))
    # Nodes that differ in what was measured tend to differ in what was not.
    low = min(span.low for span in ranges) - max(one.slack * one.distance for one in found)
    high = max(span.high for span in ranges) + 0.1 * max(one.distance for one in found)
    unmatched = float(lacking.mean())
    return Range(min(span.accuracy for span in ranges), max(low, 0), min(high, 1)).allowing(unmatched), unmatched


def _with_class_shares(held: Outcomes, rows: Flags, span: Range) -> Range:
    """Widen the range where the classes have other shares among the unlabelled nodes (label shift)."""
    classes, tested, wanted = len(held.graph.classes), int(rows.sum()), len(held.unlabelled)
    if not tested or not wanted:
        return span
    here, there = (np.bincount(named, minlength=classes) for named in (held.predicted[rows], held.unlabelled_predicted))
    pooled = (here + there) / (tested + wanted)
    error = np.sqrt(pooled * (1 - pooled) * (1 / tested + 1 / wanted)) + 1 / tested
    evidence = shift.evidence(float(np.max(np.abs(here / tested - there / wanted) / error)), tests=classes - 1)
    if not evidence:
        return span
    # The class shares that would give these predictions (Lipton et al. 2018).
    recall, counts = held.recall(rows)
    rates = np.zeros((classes, classes))
    np.add.at(rates, (held.predicted[rows], held.given[rows]), 1 / counts[held.given[rows]])
    shares = np.maximum(np.linalg.lstsq(rates, there / wanted, rcond=0.05)[0], 0) + 1e-9
    shares /= shares.sum()
    accuracy = float(shares @ recall) + span.accuracy - held.right[rows].mean()
    other = _wilson(float(np.clip(accuracy, 0, 1)), _effective_count(shares, counts), wanted)
    both = Range((span.accuracy + other.accuracy) / 2, min(span.low, other.low), max(span.high, other.high))
    return span.towards(both, evidence)


def _less_suggested(held: Outcomes, span: Range) -> Range:
    """Random labels stand for the suggested nodes too. Those are hard, and are no longer among the unlabelled."""
    right, left = held.right[~held.counted], len(held.unlabelled)
    if not len(right) or not left:
        return span
    return Range(*np.clip((np.array(span) * (left + len(right)) - right.sum()) / left, 0, 1).tolist())


def _against_guessing(held: Outcomes, rows: Flags, least: float, majority: float) -> tuple[bool, list[str]]:
    """Whether the classifier beats naming the largest class, with a sentence on that and on any missed class."""
    recall, counts = held.recall(rows)
    guess, present = f"Always naming the largest class would get {_percent(majority)}", np.flatnonzero(counts)
    beats, notes = least > majority, [f"{guess}."]
    if len(present) > 1 and counts[present].min() < _RARE * counts[present].mean():
        balanced = float(recall[present].mean())
        finds_rare = _wilson(balanced, len(present) ** 2 / np.sum(1 / counts[present])).low > 1 / len(present)
        if finds_rare and (not beats or majority > 0.9):
            notes = [f"{guess} and find no other class; this finds {balanced:.0%} of a class on average."]
        beats |= finds_rare and beats_guessing(least, held.macro_f1(rows), majority=majority, classes=len(present))
    if not beats:
        notes = [f"{guess}, so this is not clearly better than guessing."]
    if lost := [repr(held.graph.classes[code]) for code in np.flatnonzero((counts >= _FEW) & (recall < 0.1))]:
        named = _in_words(lost) if len(lost) <= 3 else f"{len(lost)} of the classes"
        notes.append(f"It finds hardly any nodes of {named}.")
    return bool(beats), notes


def _on_scarce_labels(sizes: Integers, suggested: int) -> list[str]:
    notes = []
    if lone := int(np.sum(sizes == 1)):
        notes.append(
            f"{'One class has' if lone == 1 else f'{lone:,} classes have'} only one label, which cannot be tested, "
            "since hiding it hides the class."
        )
    if 1 < sizes.max() <= 3:
        notes.append("With so few labels a class, hiding some weakens the classifier, so it may well do better.")
    if suggested:
        notes.append(f"The {suggested:,} suggested labels teach the classifier, but are left out of the estimate.")
    return notes


def _advice(unlabelled: int) -> list[str]:
    size = sample_size(unlabelled)
    if size < _FEW:
        return ["So few nodes are unlabelled that it is best to check them one by one."] * bool(unlabelled)
    span = _wilson(0.5, size, unlabelled - size)
    return [f"Labelling {size} nodes drawn at random would settle it to within {100 * (span.high - 0.5):.0f} points."]


def _effective_count(weights: Floats, counts: Integers) -> float:
    """The number of independent, equally weighted labels that would be as informative."""
    return float(1 / max(np.sum(weights**2 / np.maximum(counts, 1)), 1e-12) / _DESIGN_EFFECT)


def _wilson(share: float, count: float, population: int = 0) -> Range:
    """Wilson's interval. The `population` to be predicted is a sample too, and a small one can be lucky or unlucky."""
    count = 1 / (1 / count + 1 / population) if population else count
    centre = (share + _Z**2 / (2 * count)) / (1 + _Z**2 / count)
    half = _Z * math.sqrt(max(share * (1 - share), 0) / count + (_Z / (2 * count)) ** 2) / (1 + _Z**2 / count)
    low, high = float(centre - half), float(centre + half)
    # Less than half a node short of none or all is none or all.
    edge = 0.5 / population if population else 0
    return Range(float(share), 0.0 if low < edge else min(low, share), 1.0 if high > 1 - edge else max(high, share))


def _percent(share: float) -> str:
    """Nearly all must not read as all."""
    return f"{math.floor(1000 * share) / 10}%" if 0.99 < share < 1 else f"{share:.0%}"


def _in_words(items: list[str]) -> str:
    *first, last = items
    return f"{', '.join(first)} and {last}" if first else last
