"""The accuracy, in figures and in words that promise no more than its basis allows."""

import math
from typing import Literal, NamedTuple

import numpy as np

from ..._utils.arrays import Integers
from ...errors import counted, in_words, listed
from ...graph import UNLABELLED, Graph
from ..basis import DESIGN_EFFECT, Basis, Kind, next_draw, wilson
from ..labelling import leak_questions, placeholder_classes
from ..shift import MARGIN
from ..verdicts.changes import beats_guessing

Tone = Literal["good", "caution"]

_FEW = 10
_LEAST_TO_MISS = 3
"""A class is reported as missed only if it has at least this many held-out labels."""
_WIDEST = 0.5
_RARE = 0.25
"""If the smallest class has under this part of an equal share, accuracy says little about it."""


class Estimate(NamedTuple):
    """The accuracy on the nodes being predicted. Printing it gives the figures and their caveats in words.

    Attributes
    ----------
    accuracy : float or None
        None if the basis is "unlike"; `notes` says why.
    low, high : float
        A 95% range. It is 0 to 1 if there is no `accuracy`.
    majority : float
        The accuracy of always naming the largest known class.
    beats_majority : bool
        Whether the classifier is clearly better than that: in accuracy or, with rare classes, in balanced accuracy.
    held_out : int
        The number of labels behind the estimate.
    unmatched : float
        The share of the nodes being predicted that those labels are known not to stand for.
    sampled : bool
        Whether they are a sample from `suggest`.
    tone : {"good", "caution"}
        Only a measured accuracy can be good.
    notes : tuple of str
    basis : {"measured", "cross-validated", "unlike"}
        Measured on a random sample; cross-validated on labels that were picked in an unknown way, and true of the
        other nodes only if that was at random; or unknown, since the labelled nodes are unlike the rest.
    headline : str
    questions : dict
        A sentence about each node column in use that all but names the class, and under None about the edges.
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
    basis: Kind
    headline: str
    questions: dict[str | None, str]

    def __str__(self) -> str:
        return " ".join(self.sentences())

    def sentences(self) -> list[str]:
        """The headline, and then its caveats."""
        return [self.headline, *self.questions.values(), *self.notes]


def macro_f1(given: Integers, predicted: Integers) -> float:
    """Over the classes that these nodes have or are given."""
    from sklearn.metrics import f1_score

    return float(f1_score(given, predicted, average="macro")) if len(given) else 0.0


def estimate(graph: Graph, basis: Basis, nodes: Integers, predicted: Integers) -> Estimate:
    """From the classes that were `predicted` for these held-out nodes."""
    labels = graph.evidence_labels
    sizes = np.bincount(labels[labels != UNLABELLED], minlength=len(graph.classes))
    # Hiding a class's only label hides the class, so it counts as missed, as the classes without any label will be.
    lone = basis.nodes & (sizes[labels] == 1)
    tested, right = lone.copy(), np.zeros(graph.node_count, bool)
    tested[nodes], right[nodes] = basis.nodes[nodes], predicted == labels[nodes]
    count, counts = int(tested.sum()), basis.nodes[nodes]
    majority = float(np.mean(labels[basis.nodes] == sizes.argmax())) if count else 0.0
    questions = leak_questions(graph)
    notes = [*basis.notes, *_on_scarce_labels(sizes), *_advice(graph, basis)]
    if basis.kind == "unlike" or 2 * lone.sum() >= count:
        why = "the labelled nodes are unlike the rest" if basis.kind == "unlike" else "too few of them can be tested"
        headline = f"The accuracy cannot be estimated from these labels: {why}."
        return Estimate(
            None, 0.0, 1.0, majority, False, count, 1.0, False, "caution", tuple(notes), "unlike", headline, questions
        )

    accuracy, low, high = basis.interval(right, tested)
    high = min(high + MARGIN, 1.0)  # The predictions rest on more labels than a held-out answer does.
    least = wilson(accuracy, count).low
    beats, guess = _against_guessing(labels[nodes][counts], predicted[counts], least, majority)
    doubts = _on_lost_classes(graph, labels[nodes][counts], predicted[counts])
    doubts += [f"This takes {listed(names)} for a class."] if (names := placeholder_classes(graph)) else []
    is_good = basis.kind == "measured" and basis.is_whole and beats and not doubts and high - low <= _WIDEST
    return Estimate(
        accuracy,
        low,
        high,
        majority,
        beats,
        count,
        basis.newer,
        basis.sampled,
        "good" if is_good else "caution",
        (guess, *doubts, *notes),
        basis.kind,
        _headline(basis, count, rounded_percent(accuracy), f"{rounded_percent(low)} to {rounded_percent(high)}"),
        questions,
    )


def _headline(basis: Basis, count: int, accuracy: str, span: str) -> str:
    if basis.kind == "measured":
        source = f"a random sample of {count:,}" if basis.sampled else f"{count:,} labels picked at random"
        return f"Expect about {accuracy} of the predictions to be right ({span}, from {source})."
    which = f"your {count:,}" if count == basis.nodes.sum() else f"{count:,} of your"
    assumption = ", which holds for the rest only if those were picked at random" if basis.population else ""
    return f"On {which} labelled nodes it gets {accuracy} right ({span}){assumption}."


def _recall(given: Integers, predicted: Integers) -> tuple[Integers, np.ndarray, Integers]:
    """The classes among `given`, the share of each that was found, and its number."""
    classes, place, counts = np.unique(given, return_inverse=True, return_counts=True)
    return classes, np.bincount(place, given == predicted) / counts, counts


def _against_guessing(given: Integers, predicted: Integers, least: float, majority: float) -> tuple[bool, str]:
    """Whether the classifier beats naming the largest class, and a sentence on that."""
    _, recall, counts = _recall(given, predicted)
    guess, classes = f"On those, always naming the largest class would get {rounded_percent(majority)}", len(counts)
    beats, ending = least > majority, ""
    if classes > 1 and counts.min() < _RARE * counts.mean():
        balanced = float(recall.mean())
        finds_rare = wilson(balanced, classes**2 / np.sum(1 / counts)).low > 1 / classes
        if finds_rare and (not beats or majority > 0.9):
            ending = f" and find no other class; this finds {balanced:.0%} of a class on average"
        if finds_rare and not beats:
            beats = beats_guessing(least, macro_f1(given, predicted), majority=majority, classes=classes)
    return bool(beats), f"{guess}{ending}." if beats else f"{guess}, so this is not clearly better than guessing."


def _on_lost_classes(graph: Graph, given: Integers, predicted: Integers) -> list[str]:
    classes, recall, counts = _recall(given, predicted)
    is_lost = (counts >= _FEW) & (recall < 0.1) | (counts >= _LEAST_TO_MISS) & (recall == 0)
    if not (lost := [repr(graph.classes[code]) for code in classes[is_lost]]):
        return []
    return [f"It finds hardly any nodes of {in_words(lost) if len(lost) <= 3 else f'{len(lost)} of the classes'}."]


def _on_scarce_labels(sizes: Integers) -> list[str]:
    notes = []
    if lone := int(np.sum(sizes == 1)):
        notes.append(
            f"{'One class has' if lone == 1 else f'{lone:,} classes have'} only one label, which cannot be tested, "
            "since hiding it hides the class."
        )
    if 1 < sizes.max() <= 3:
        notes.append("With so few labels a class, hiding some weakens the classifier, so it may well do better.")
    return notes


def _advice(graph: Graph, basis: Basis) -> list[str]:
    """Advice on more labels. Once there is a random sample, the basis's notes give that advice instead."""
    if basis.kind == "measured" or not basis.population or len(graph.provenance.drawn):
        return []
    if (size := next_draw(graph)[1]) < _FEW:
        return ["So few nodes are unlabelled that it is best to check them one by one."]
    points = counted(round(100 * (wilson(0.5, size / DESIGN_EFFECT, basis.population - size).high - 0.5)), "point")
    return [f"Labelling {size} nodes drawn at random would measure it to within {points}."]


def rounded_percent(share: float) -> str:
    """An accuracy as the estimate's sentences give it. Nearly all must not read as all."""
    return f"{math.floor(1000 * share) / 10}%" if 0.99 < share < 1 else f"{share:.0%}"
