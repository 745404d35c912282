"""Label the nodes whose class is not given."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from numbers import Real
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from .._utils.arrays import Flags, Floats, Integers, frozen
from .._utils.validation import check_whole
from ..classifiers.base import CrossFit
from ..errors import InputError
from ..graph import UNLABELLED, Graph
from ..masks import known_mask
from ..method import Method, MethodLike
from ..scores.setting import ScoreLike
from . import shift
from .splits import split_seeds
from .thresholds import Threshold, ThresholdLike

Known: TypeAlias = Iterable[Any] | None
"""Node ids, or a boolean mask over the nodes. None stands for every labelled node."""
_NO_LABELS = "No node has a known class, so there is nothing to learn from. Give at least one label."


@dataclass(frozen=True, eq=False)
class Classification:
    """One answer for every node, the known ones included, in the order of `graph.ids`. `classify` makes it.

    Attributes
    ----------
    graph : Graph
        The graph that was classified, after reweighting.
    probabilities : array of float
        Nodes × classes.
    predicted : array of int
        Places in `graph.classes`.
    known : array of bool
        Whether the node's label was given.
    reached : array of bool
        Whether the node has a path to a known one.
    classifier : str
        The classifier's name.
    seed, steps
        What `classify` was asked for.
    """

    graph: Graph
    probabilities: Floats
    predicted: Integers
    known: Flags
    reached: Flags
    method: Method | None = None
    seed: int = 0
    steps: int | None = None
    fit: CrossFit | None = field(default=None, repr=False, compare=False)
    """Internal: `auto`'s fit, from which the estimate, the suggestions and the reasons follow without another."""

    @property
    def classifier(self) -> str | None:
        return self.method.classifier.name if self.method else None

    @property
    def confidence(self) -> Floats:
        """The probability of the predicted class. It is not to be believed for an `unfamiliar` node."""
        return self.probabilities[np.arange(len(self.predicted)), self.predicted]

    @property
    def to_predict(self) -> Flags:
        """The nodes that `to_frame` has a row for."""
        return self.graph.predictable & ~self.known

    @cached_property
    def unfamiliar(self) -> Flags:
        """Whether the node resembles no known one in its links or features, and so may be of none of the classes."""
        taught = self.known & (self.graph.evidence_labels != UNLABELLED)
        return frozen(shift.unfamiliar(self.graph, taught, self.to_predict))

    def with_threshold(self, threshold: Threshold | None) -> "Classification":
        """The same probabilities, with the classes that a threshold gives."""
        if threshold is None:
            return self
        decided = np.where(self.known, self.predicted, threshold.decide(self.probabilities, self.predicted))
        return replace(self, predicted=frozen(decided))

    def to_frame(self, abstain: float | None = None) -> pd.DataFrame:
        """`predict`'s table: a row for each node that was not known."""
        check_abstain(abstain)
        rows, classes, predicted = np.flatnonzero(self.to_predict), self.graph.classes, self.predicted
        if abstain is not None:
            predicted = np.where(self.unfamiliar | (self.confidence < abstain), UNLABELLED, predicted)
        columns = {
            "predicted": pd.array(classes, dtype="str").take(predicted[rows], allow_fill=True),
            "confidence": self.confidence[rows],
            "reached": self.reached[rows],
            "unfamiliar": self.unfamiliar[rows],
        }
        probabilities = {f"p_{name}": self.probabilities[rows, c] for c, name in enumerate(classes)}
        return with_node_columns(self.graph, rows, columns | probabilities)


def check_abstain(abstain: Any) -> None:
    if abstain is not None and (
        isinstance(abstain, bool) or not isinstance(abstain, Real) or not 0 <= float(abstain) <= 1
    ):
        raise InputError(f"abstain is the least confidence that gets a class, from 0 to 1, not {abstain!r}.")


def obstacle(graph: Graph, *, with_remedy: bool = True) -> str | None:
    """Why nothing can be predicted from this graph's labels, if that is so. The remedy names code and commands."""
    labels = graph.evidence_labels
    if len(present := np.unique(labels[labels != UNLABELLED])) > 1:
        return None
    if not graph.labelled_count:
        return _NO_LABELS
    if len(np.unique(graph.labels[graph.labels != UNLABELLED])) > 1 or not len(present):
        cause = (
            "These labels are predictions of ours, which are no evidence, and the others do not include two classes."
        )
        remedy = "If each of them was checked, say so: with checked=True in add_labels, or --checked."
    else:
        cause = f"Every known label is {graph.classes[present[0]]!r}, and predicting needs two classes."
        remedy = "To find more nodes like these, rank them: with al.rank or `assortlab rank`."
    return f"{cause} {remedy}" if with_remedy else cause


def with_node_columns(graph: Graph, nodes: Integers, columns: Mapping[str, Any]) -> pd.DataFrame:
    """A table about these nodes: their ids and names, then `columns`, then the graph's other node columns."""
    name: dict[str, Any] = {}
    others: dict[str, Any] = {}
    for column, values in graph.node_attributes.items():
        title = column
        while title in ("node", *columns) or (title != column and title in graph.node_attributes):
            title += " (input)"
        (name if column == graph.name_column else others)[title] = values[nodes]
    return pd.DataFrame({"node": pd.array(graph.ids[nodes], dtype="str"), **name, **columns, **others})


def keeping(graph: Graph, known: Known) -> Graph:
    """The graph with only the labels of the `known` nodes."""
    return graph if known is None else graph.with_labels(np.where(known_mask(graph, known), graph.labels, UNLABELLED))


def classify(
    graph: Graph,
    classifier: MethodLike,
    *,
    score: ScoreLike = "none",
    known: Known = None,
    seed: int = 0,
    steps: int | None = None,
) -> Classification:
    """As `predict`, but as arrays over all nodes.

    Parameters
    ----------
    graph, classifier, score, known, seed
        As for `predict`.
    steps : int, optional
        Stop collective inference after this many steps.

    Returns
    -------
    Classification

    Examples
    --------
    >>> import assortlab as al
    >>> karate = al.load("karate")
    >>> result = al.classify(karate, "harmonic", known=karate.degree > 15)
    >>> result.probabilities.shape, int((result.predicted == karate.labels).sum())
    ((34, 2), 33)
    """
    method, given, seeds = Method.of(classifier, score, graph), known_mask(graph, known), split_seeds(seed, 0, 1)
    if not given.any():
        raise InputError(_NO_LABELS)
    if steps is not None:
        check_whole("number of steps", steps, 0)
        if not method.classifier.steps:
            raise InputError(f"The classifier {method.classifier.name!r} does not work in steps.")
        steps = min(steps, method.classifier.steps)
    after, answer, fit = method.apply(graph, np.where(given, graph.evidence_labels, UNLABELLED), int(seeds[0]), steps)
    probabilities, predicted, reached = (part[0] for part in answer)
    precise = probabilities.astype(np.float64)
    precise /= np.einsum("nc->n", precise)[:, None]
    accepted = np.flatnonzero(given & (graph.evidence_labels == UNLABELLED))
    predicted[accepted], precise[accepted] = graph.labels[accepted], np.eye(len(graph.classes))[graph.labels[accepted]]
    return Classification(
        after, frozen(precise), frozen(predicted), frozen(given), frozen(reached), method, seed, steps, fit
    )


def predict(
    graph: Graph,
    classifier: MethodLike = "auto",
    *,
    score: ScoreLike = "none",
    known: Known = None,
    seed: int = 0,
    abstain: float | None = None,
    threshold: ThresholdLike = None,
) -> pd.DataFrame:
    """Give a class to each node that has none.

    Parameters
    ----------
    graph : Graph
    classifier : str, callable or estimator, default "auto"
        A name from `list_classifiers`, or anything else that `get_classifier` takes.
    score : str or callable, default "none"
        Reweights the edges first; see `reweight`.
    known : ids or boolean mask, optional
        The nodes whose labels may be used, by default all that have one. A mask follows `graph.ids`.
    seed : int, default 0
        Fixes every random choice.
    abstain : float, optional
        Leave `predicted` empty for the unfamiliar nodes, and for those whose confidence is below this.
    threshold : dict or float, optional
        As in ``{"scam": 0.2}``: name that class wherever its probability is at least this, and nowhere else. A number
        alone is for the rare class. By default each node gets its likeliest class.

    Returns
    -------
    DataFrame
        A row for each node outside `known`: `node` and, if the graph has them, its name; `predicted`; `confidence`,
        the probability of that class; `reached`, False without a path to a known node; `unfamiliar`, True if the
        node resembles no known one; `p_CLASS` for each class; and the graph's own node columns.

    Examples
    --------
    >>> import assortlab as al
    >>> al.predict(al.load("karate"), "harmonic", known=["0", "33"])[["node", "predicted"]].head(2)
      node predicted
    0    1    Mr. Hi
    1   10    Mr. Hi
    """
    check_abstain(abstain)
    if reason := obstacle(given := keeping(graph, known)):
        raise InputError(reason)
    rule = Threshold.of(threshold, given)
    return classify(graph, classifier, score=score, known=known, seed=seed).with_threshold(rule).to_frame(abstain)
