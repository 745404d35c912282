"""The accuracy to expect: which range to give, whether a single figure may go with it, and what to say."""

import math
from typing import Literal, NamedTuple

import numpy as np

from .._utils.arrays import Flags, Integers
from ..graph import UNLABELLED
from . import ranges, shift
from .ranges import FOLDS, Outcomes, Range, fold_count
from .verdict import beats_guessing, in_words

Tone = Literal["good", "caution"]

_FEW = 10
_LEAST_TO_MISS = 3
"""Held-out labels of a class. To find none of fewer says little."""
_MOST_UNMATCHED, _WIDEST = 0.25, 0.5
"""Where the known nodes clearly differ from the rest, no single figure is given beyond either of these."""
_WORTH_SAYING, _WORTH_A_WORD = 0.05, 0.35
_RARE = 0.25
"""If the smallest class has under this part of an equal share, accuracy says little about it."""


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
    tone: Tone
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
    span = ranges.wilson(share, len(labels), len(held.unlabelled)).allowing(skipped)
    # The suggestions may have come before the draw or after it.
    later = ranges.less_suggested(held, span)
    span = Range(span.accuracy, min(span.low, later.low), max(span.high, later.high))
    majority = float(np.mean(labels == held.graph.class_sizes.argmax()))
    beats, notes = _against_guessing(held, rows, ranges.wilson(share, len(labels)).low, majority)
    if skipped:
        notes.append(f"The range allows for the {size - len(labels):,} sampled nodes that have no label yet.")
    tone: Tone = "good" if beats and len(notes) == 1 else "caution"
    notes.append("This holds however the other labels were chosen.")
    if usual.accuracy is not None:
        agrees = "agrees" if usual.low <= span.high and span.low <= usual.high else "the sample contradicts"
        notes.append(
            f"All held-out labels together give {_percent(usual.low)} to {_percent(usual.high)}, which {agrees}."
        )
    return Estimate(*span, majority, beats, len(labels), skipped, True, tone, tuple(notes))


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

    span, guessed, least = ranges.by_situation(held, rows, sizes, missed)
    found = [*held.differences, *ranges.confidence_difference(held, rows)] if count and len(held.unlabelled) else []
    evidence, unmatched = max((one.evidence for one in found), default=0), 0.0
    if found:
        shifted, unmatched = ranges.by_traits(held, rows, found)
        span = span.towards(shifted or Range(span.accuracy, 0, 1), evidence)
    span, other_shares = ranges.with_class_shares(held, rows, span)
    span = ranges.less_suggested(held, span)
    # Independent doubts add as squares: the classes that could not be tested, and the labels that each fold lacks.
    lacking = 1 / fold_count(all_sizes) - 1 / FOLDS if count else 0
    low = span.accuracy - math.hypot(span.accuracy - span.low, untested * span.accuracy)
    high = span.accuracy + math.hypot(span.high - span.accuracy, lacking * (1 - span.accuracy))
    low, high = max(low, 0.0), min(high, 1.0)

    if evidence == 1:
        clauses = in_words(list(dict.fromkeys(one.clause for one in found if one.evidence == 1))[:3])
        notes.insert(0, f"The known nodes are no random sample: compared with the rest, they {clauses}.")
        if unmatched >= _WORTH_SAYING:
            notes.insert(1, f"{unmatched:.0%} of the unlabelled nodes are like hardly any that could be tested.")
        if unmatched > _MOST_UNMATCHED or high - low > _WIDEST:
            return Estimate(None, low, high, majority, False, count, unmatched, False, "caution", (*notes, *advice))
        notes += advice
    elif evidence > _WORTH_A_WORD:
        clause = max(found, key=lambda one: one.evidence).clause
        notes.insert(0, f"The range is widened, since the known nodes may be no random sample: they {clause}.")
    elif other_shares == 1:
        notes.insert(0, "The range is widened, since some classes seem to have been labelled more often than others.")
        notes += advice
    if evidence < 1 and guessed >= _WORTH_SAYING:
        notes.append(
            f"{guessed:.0%} of the unlabelled nodes lie farther from a known node than the known ones do from each "
            "other, and are counted as guesses. Label a few of them to learn more."
        )
    beats, against = _against_guessing(held, rows, low if evidence == 1 else least, majority)
    is_shifted = evidence > _WORTH_A_WORD or other_shares == 1
    doubted = not beats or len(against) > 1 or is_shifted or guessed >= _WORTH_SAYING or high - low > _WIDEST
    unmatched = unmatched if evidence == 1 else guessed
    tone: Tone = "caution" if doubted else "good"
    return Estimate(span.accuracy, low, high, majority, beats, count, unmatched, False, tone, (*against, *notes))


def _against_guessing(held: Outcomes, rows: Flags, least: float, majority: float) -> tuple[bool, list[str]]:
    """Whether the classifier beats naming the largest class, with a sentence on that and on any missed class."""
    recall, counts = held.recall(rows)
    guess, present = f"On those, always naming the largest class would get {_percent(majority)}", np.flatnonzero(counts)
    beats, notes = least > majority, [f"{guess}."]
    if len(present) > 1 and counts[present].min() < _RARE * counts[present].mean():
        balanced = float(recall[present].mean())
        finds_rare = ranges.wilson(balanced, len(present) ** 2 / np.sum(1 / counts[present])).low > 1 / len(present)
        if finds_rare and (not beats or majority > 0.9):
            notes = [f"{guess} and find no other class; this finds {balanced:.0%} of a class on average."]
        beats |= finds_rare and beats_guessing(least, held.macro_f1(rows), majority=majority, classes=len(present))
    if not beats:
        notes = [f"{guess}, so this is not clearly better than guessing."]
    overall, tested = held.recall(np.ones_like(rows))
    is_lost = (counts >= _FEW) & (recall < 0.1) | (tested >= _LEAST_TO_MISS) & (overall == 0)
    if lost := [repr(held.graph.classes[code]) for code in np.flatnonzero(is_lost)]:
        named = in_words(lost) if len(lost) <= 3 else f"{len(lost)} of the classes"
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
        notes.append(
            f"The labels supplied for the {suggested:,} hard node{'s' * (suggested > 1)} that AssortLab asked about "
            "teach the classifier, but are left out of the estimate."
        )
    return notes


def _advice(unlabelled: int) -> list[str]:
    size = sample_size(unlabelled)
    if size < _FEW:
        return ["So few nodes are unlabelled that it is best to check them one by one."] * bool(unlabelled)
    span = ranges.wilson(0.5, size, unlabelled - size)
    return [f"Labelling {size} nodes drawn at random would settle it to within {100 * (span.high - 0.5):.0f} points."]


def _percent(share: float) -> str:
    """Nearly all must not read as all."""
    return f"{math.floor(1000 * share) / 10}%" if 0.99 < share < 1 else f"{share:.0%}"
