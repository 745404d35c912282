"""A method is a change to the graph, and then a classifier. This is the one place that applies it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import TypeAlias

import numpy as np

from ._utils import parallel
from ._utils.arrays import Integers
from ._utils.registry import Cost
from .classifiers.base import Classifier, CrossFit, graph_size
from .classifiers.registry import ClassifierLike, get_classifier
from .classifiers.runner import BATCH_BYTES, BYTES_PER_PROBABILITY, Answer, Prepared
from .errors import InputError
from .graph import UNLABELLED, Graph
from .scores.reweighting import reweight
from .scores.setting import NO_REWEIGHTING, ScoreLike, ScoreSetting

Reweight: TypeAlias = Callable[[Graph, ScoreSetting], Graph]
"""`reweight`, or a function that keeps its results."""
_BYTES_PER_ENTRY = 50
"""A reweighted copy of the graph, its neighbour lists and W."""


@dataclass(frozen=True, eq=False)
class Method:
    """It holds the score and the classifier themselves, so nothing is looked up by name once it is made."""

    score: ScoreSetting
    classifier: Classifier

    @staticmethod
    def of(classifier: "MethodLike", score: ScoreLike = "none", graph: Graph | None = None) -> "Method":
        """From what users give. With a graph, the score may be one of its edge columns."""
        setting = ScoreSetting.parse(score, graph).resolved(graph)
        if not isinstance(classifier, Method):
            return Method(setting, get_classifier(classifier))
        return classifier if setting == NO_REWEIGHTING else replace(classifier, score=setting)

    @property
    def title(self) -> str:
        if self.score == NO_REWEIGHTING:
            return self.classifier.title
        return f"{self.classifier.title} with {self.score.title}"

    @property
    def uses_labels(self) -> bool:
        """Whether the change learns from the known labels, and so is made anew in each split and fold."""
        return self.score.score().uses_labels

    @property
    def without_score(self) -> "Method":
        return replace(self, score=NO_REWEIGHTING)

    def before_splits(self, graph: Graph, reweight: Reweight = reweight) -> tuple[Graph, "Method"]:
        """Do once what every split shares. Gives that graph, and the method that is left to apply to it."""
        return (graph, self) if self.uses_labels else (reweight(graph, self.score), self.without_score)

    def apply(
        self, graph: Graph, known: Integers, seed: int, steps: int | None = None
    ) -> tuple[Graph, Answer, CrossFit | None]:
        """The changed graph, the answer and any fit, for one split. `known` holds each node's class code or -1."""
        _check_unseen(graph, known)
        after = reweight(graph.with_labels(known), self.score).with_labels(graph.labels)
        return after, *Prepared(after, self.classifier).one(known, seed, steps)

    def prepare(self, graph: Graph) -> "PreparedMethod":
        return PreparedMethod(*self.before_splits(graph))


MethodLike: TypeAlias = ClassifierLike | Method


class PreparedMethod:
    """A method made ready for many splits of one graph. `Method.prepare` makes it."""

    def __init__(self, graph: Graph, method: Method) -> None:
        self.graph, self.method = graph.without_labels(), method
        self._shared = None if method.uses_labels else Prepared(graph, method.classifier)

    def batches(self, runs: int) -> tuple[list[range], int]:
        """The splits in batches, and how many of those may be under way together."""
        if self._shared is None:
            return [range(split, split + 1) for split in range(runs)], runs
        return self._shared.batches(runs)

    def __call__(self, known: Integers, seeds: Integers) -> Answer:
        """`known` holds, for each split and node, a class code or -1."""
        if self._shared is not None:
            _check_unseen(self.graph, known)
            return self._shared(known, seeds)
        answers = [self.method.apply(self.graph, *split)[1] for split in zip(known, seeds.tolist(), strict=True)]
        return Answer._make(np.concatenate(parts) for parts in zip(*answers, strict=True))


def _check_unseen(graph: Graph, known: Integers) -> None:
    """Edges that were chosen with a node's label would give that label away once it is hidden."""
    if graph.labels_seen is not None and np.any(graph.labels_seen & (known == UNLABELLED)):
        raise InputError(
            "This graph was reweighted with labels that are now to be hidden, so the result would be too good. "
            "Give the original graph, and the score as score=."
        )


def estimate_cost(
    graph: Graph, classifiers: Iterable[ClassifierLike] = (), scores: Iterable[ScoreLike] = ("none",)
) -> Cost:
    """The time and memory that evaluating each classifier under each score is expected to take.

    Parameters
    ----------
    graph : Graph
    classifiers, scores : list
        As `evaluate` takes them.

    Returns
    -------
    Cost
        With `seconds(splits)`, the time for that many splits of every pair, and `memory`, the peak in bytes.

    Examples
    --------
    >>> import assortlab as al
    >>> cost = al.estimate_cost(al.load("karate"), ["harmonic"], ["none", "jaccard"])
    >>> cost.seconds(100) < 1
    True
    """
    nodes, entries, classes = graph_size(graph)
    total, methods = Cost(), [get_classifier(classifier) for classifier in classifiers]
    for score in list(scores) or ["none"]:
        entry = ScoreSetting.parse(score, graph).score(graph)
        change = entry.cost(graph) + Cost(once=2e-8 * entries)
        total += change
        for method in methods:
            own, answer = method.cost(graph), nodes * classes * BYTES_PER_PROBABILITY
            answers = min(answer * method.batch_size(graph) * parallel.thread_count(), max(BATCH_BYTES, answer))
            total += Cost(own.once + 1e-3, own.per_split + 1e-8 * nodes * classes, own.memory + answers)
            if entry.uses_labels:
                # A score that states no cost for a split starts afresh in each.
                total += Cost(per_split=own.once + (0 if change.per_split else change.once))
    return total._replace(memory=total.memory + _BYTES_PER_ENTRY * entries)
