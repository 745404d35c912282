"""Label the nodes whose class is not given."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from .._utils.arrays import Flags, Floats, Integers, frozen
from .._utils.validation import check_whole
from ..classifiers.registry import get_classifier
from ..classifiers.runner import Prepared
from ..errors import InputError
from ..graph import UNLABELLED, Graph
from ..scores.reweighting import ScoreLike, reweight
from .splits import split_seeds


@dataclass(frozen=True, eq=False)
class Classification:
    """One answer for every node, the known ones included, in the order of `graph.ids`."""

    graph: Graph
    """The graph that was classified, after reweighting."""
    probabilities: Floats
    predicted: Integers
    """Places in `graph.classes`."""
    known: Flags
    reached: Flags
    """Whether the node has a path to a known one."""
    classifier: str | None = None
    seed: int = 0
    steps: int | None = None

    @property
    def confidence(self) -> Floats:
        return self.probabilities[np.arange(len(self.predicted)), self.predicted]

    def to_frame(self) -> pd.DataFrame:
        """A row for each node that was not known."""
        rows, classes = np.flatnonzero(~self.known), self.graph.classes
        columns = {
            "node": pd.array(self.graph.ids[rows], dtype="str"),
            "predicted": pd.array(classes, dtype="str").take(self.predicted[rows]),
            "confidence": self.confidence[rows],
            "reached": self.reached[rows],
        }
        return pd.DataFrame(columns | {f"p_{name}": self.probabilities[rows, c] for c, name in enumerate(classes)})


def _known_labels(graph: Graph, known: Iterable[str] | None) -> Integers:
    labels = graph.labels
    if known is not None:
        nodes, labels = graph.index(known), np.full_like(labels, UNLABELLED)
        if len(unlabelled := nodes[graph.labels[nodes] == UNLABELLED]):
            raise InputError(f"The node {graph.ids[unlabelled[0]]!r} has no label, so it cannot be a known node.")
        labels[nodes] = graph.labels[nodes]
    if np.all(labels == UNLABELLED):
        raise InputError("No node has a known class, so there is nothing to learn from. Give at least one label.")
    return labels


def classify(
    graph: Graph,
    classifier: str,
    *,
    score: ScoreLike = "none",
    known: Iterable[str] | None = None,
    seed: int = 0,
    steps: int | None = None,
) -> Classification:
    """As `predict`, but as arrays over all nodes. `steps` stops collective inference early."""
    entry, labels, seeds = get_classifier(classifier), _known_labels(graph, known), split_seeds(seed, 0, 1)
    if steps is not None:
        check_whole("number of steps", steps, 0)
        if not entry.steps:
            raise InputError(f"The classifier {entry.name!r} does not work in steps.")
        steps = min(steps, entry.steps)
    after = reweight(graph, score)
    probabilities, predicted, reached = (part[0] for part in Prepared(after, entry)(labels[None], seeds, steps))
    precise = probabilities.astype(np.float64)
    precise /= np.einsum("nc->n", precise)[:, None]
    given = labels != UNLABELLED
    return Classification(
        after, frozen(precise), frozen(predicted), frozen(given), frozen(reached), entry.name, seed, steps
    )


def predict(
    graph: Graph, classifier: str, *, score: ScoreLike = "none", known: Iterable[str] | None = None, seed: int = 0
) -> pd.DataFrame:
    """A row for each node outside `known`, which is every labelled node by default.

    The columns are node, predicted, confidence, reached (False without a path to a known node) and p_CLASS for each
    class.
    """
    return classify(graph, classifier, score=score, known=known, seed=seed).to_frame()
