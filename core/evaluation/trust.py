"""How far to trust a prediction, judged by holding out the labels that are known."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from .._utils import parallel
from .._utils.arrays import Flags, Floats, Integers
from .._utils.validation import check_whole
from ..classifiers.registry import get_classifier
from ..classifiers.runner import Prepared
from ..errors import InputError
from ..graph import UNLABELLED, Graph
from ..scores.reweighting import NO_REWEIGHTING, ScoreLike, ScoreSetting, reweight
from .estimate import Expectation, expectation, situations

__all__ = [
    "ENOUGH",
    "FOLDS",
    "Comparison",
    "Expectation",
    "HeldOut",
    "compare",
    "hold_out",
    "obstacle",
    "score_to_judge",
]

FOLDS = 10
ENOUGH = 2000
"""Held-out labels that pin the accuracy down to about two points either way."""
_BATCH_BYTES = 1 << 26


@dataclass(frozen=True, eq=False)
class HeldOut:
    """What a classifier said of known nodes while their labels were hidden. The arrays follow `nodes`."""

    graph: Graph
    nodes: Integers
    predicted: Integers
    confidence: Floats
    given_probability: Floats
    """The probability that it gave to the node's own label."""
    situation: Integers
    """How near each node was to a known one; see `expectation.situations`."""
    unlabelled_situation: Integers

    @property
    def given(self) -> Integers:
        return self.graph.labels[self.nodes]

    @property
    def right(self) -> Flags:
        return self.predicted == self.given

    @property
    def accuracy(self) -> float:
        return float(self.right.mean())

    def expected(self) -> Expectation:
        """The accuracy to expect on the unlabelled nodes, or on new ones like the known if there are none."""
        return expectation(self.right, self.situation, self.unlabelled_situation, self.graph.class_sizes)

    def confusion(self) -> pd.DataFrame:
        """Counts, with a row for each known class and a column for each predicted one."""
        size, names = len(self.graph.classes), list(self.graph.classes)
        counts = np.bincount(self.given.astype(np.int64) * size + self.predicted, minlength=size**2)
        rows, columns = pd.Index(names, name="Known class"), pd.Index(names, name="Predicted class")
        return pd.DataFrame(counts.reshape(size, size), rows, columns)

    def per_class(self) -> pd.DataFrame:
        """`recall`: the share of the class that is found. `precision`: how often naming it is right."""
        counts = self.confusion()
        hits, held, named = np.diag(counts), counts.sum(axis=1), counts.sum(axis=0).to_numpy()
        table = pd.DataFrame({"class": counts.index, "held_out": held.to_numpy(), "named": named})
        return table.assign(recall=hits / table["held_out"], precision=hits / table["named"]).drop(columns="named")

    def suspects(self) -> pd.DataFrame:
        """The known labels that the classifier contradicts, the firmest first. A node without evidence is left out."""
        margin = self.confidence - self.given_probability
        doubted = np.flatnonzero(~self.right & (self.situation > 0) & (margin > 1e-6))
        doubted = doubted[np.argsort(-margin[doubted], kind="stable")]
        classes = np.array(self.graph.classes, dtype=object)
        columns = {
            "node": self.graph.ids[self.nodes],
            "label": classes[self.given],
            "predicted": classes[self.predicted],
            "confidence": self.confidence,
            "p_label": self.given_probability,
        }
        return pd.DataFrame({name: values[doubted] for name, values in columns.items()})


def obstacle(graph: Graph) -> str | None:
    """Why holding out labels would tell nothing about this graph, if that is so."""
    if np.count_nonzero(graph.class_sizes) < 2:
        return "The accuracy cannot be estimated until the known labels include two classes."
    return None


def hold_out(
    graph: Graph,
    classifier: str,
    *,
    score: ScoreLike = "none",
    seed: int = 0,
    enough: int | None = None,
    progress: parallel.Progress | None = None,
) -> HeldOut:
    """Hide a tenth of the known labels at a time and predict them from the rest, until each has had its turn.

    With `enough`, stop after the fold that brings the number held out to that many.
    """
    if reason := obstacle(graph):
        raise InputError(reason)
    check_whole("seed", seed, 0)
    folds, seeds = _folds(graph.labels, seed)
    if enough is not None:
        folds = folds[: np.searchsorted(np.cumsum([len(fold) for fold in folds]), enough) + 1]
    after, entry = reweight(graph, score), get_classifier(classifier)
    parallel.report(progress, 0, len(folds))
    prepared = Prepared(after, classifier)

    def predict(numbers: range) -> list[tuple[np.ndarray, ...]]:
        known = np.tile(graph.labels, (len(numbers), 1))
        for row, number in enumerate(numbers):
            known[row, folds[number]] = UNLABELLED
        answer = prepared(known, seeds[numbers.start : numbers.stop])
        results: list[tuple[np.ndarray, ...]] = []
        for row, nodes in enumerate(folds[number] for number in numbers):
            predicted, chances = answer.predicted[row, nodes], answer.probabilities[row]
            near = situations(after, known[row])[nodes]
            results.append((nodes, predicted, chances[nodes, predicted], chances[nodes, graph.labels[nodes]], near))
        return results

    fits = _BATCH_BYTES // (8 * graph.node_count * len(graph.classes))
    size = max(1, min(entry.batch_size(after), fits, -(-len(folds) // parallel.thread_count())))
    parts: list[tuple[np.ndarray, ...]] = []
    for results in parallel.stream(predict, (range(len(folds))[at : at + size] for at in range(0, len(folds), size))):
        parts += results
        parallel.report(progress, len(parts), len(folds))
    nodes, predicted, confidence, given, near = map(np.concatenate, zip(*parts, strict=True))
    unlabelled = situations(after, graph.labels)[graph.labels == UNLABELLED]
    return HeldOut(graph, nodes, predicted, confidence.astype(float), given.astype(float), near, unlabelled)


def _folds(labels: Integers, seed: int) -> tuple[list[Integers], np.ndarray]:
    """Deal the known nodes out class by class, so that hiding a fold hardly moves the class shares."""
    random = np.random.default_rng(seed)
    known = random.permutation(np.flatnonzero(labels != UNLABELLED))
    known = known[np.argsort(labels[known], kind="stable")]
    count = min(FOLDS, len(known))
    return [known[number::count] for number in range(count)], random.integers(2**63, size=count, dtype=np.uint64)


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
