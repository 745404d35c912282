"""Stratified k-fold cross-validation on the known labels."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from .._utils import parallel
from .._utils.arrays import Flags, Floats, Integers
from .._utils.validation import check_whole
from ..classifiers.registry import get_classifier
from ..classifiers.runner import Prepared
from ..errors import InputError
from ..graph import UNLABELLED, Graph
from ..scores.reweighting import ScoreLike, reweight
from .estimate import Estimate, estimate, situations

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
    """How near each node was to a known one; see `estimate.situations`."""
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

    def expected(self) -> Estimate:
        """The accuracy to expect on the unlabelled nodes, or on new ones like the known if there are none."""
        return estimate(self.right, self.situation, self.unlabelled_situation, self.graph.class_sizes)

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
