"""Label the nodes whose class is not given."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from .._utils.arrays import Flags, Floats, Integers, frozen
from .._utils.validation import check_whole
from ..errors import InputError
from ..graph import UNLABELLED, Graph
from ..masks import known_mask
from ..method import Method, MethodLike
from ..scores.reweighting import ScoreLike
from . import shift
from .splits import split_seeds

Known: TypeAlias = Iterable[Any] | None
"""Node ids, or a boolean mask over the nodes. None stands for every labelled node."""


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

    @property
    def classifier(self) -> str | None:
        return self.method.classifier.name if self.method else None

    @property
    def confidence(self) -> Floats:
        """The probability of the predicted class. It is not to be believed for an `unfamiliar` node."""
        return self.probabilities[np.arange(len(self.predicted)), self.predicted]

    @cached_property
    def unfamiliar(self) -> Flags:
        """Whether the node is unlike any known one, in its links or its features."""
        return frozen(shift.unfamiliar(self.graph, self.known))

    def to_frame(self) -> pd.DataFrame:
        """`predict`'s table: a row for each node that was not known."""
        rows, classes = np.flatnonzero(~self.known), self.graph.classes
        columns = {
            "predicted": pd.array(classes, dtype="str").take(self.predicted[rows]),
            "confidence": np.where(self.unfamiliar, np.nan, self.confidence)[rows],
            "reached": self.reached[rows],
            "unfamiliar": self.unfamiliar[rows],
        }
        probabilities = {f"p_{name}": self.probabilities[rows, c] for c, name in enumerate(classes)}
        return with_node_columns(self.graph, rows, columns | probabilities)


def with_node_columns(graph: Graph, nodes: Integers, columns: Mapping[str, Any]) -> pd.DataFrame:
    """A table about these nodes: their ids and names, then `columns`, then the graph's other node columns."""
    name: dict[str, Any] = {}
    others: dict[str, Any] = {}
    for column, values in graph.node_attributes.items():
        title = column
        while title in ("node", *columns) or (title != column and title in graph.node_attributes):
            title += " (input)"
        if column != shift.PICKED:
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
        raise InputError("No node has a known class, so there is nothing to learn from. Give at least one label.")
    if steps is not None:
        check_whole("number of steps", steps, 0)
        if not method.classifier.steps:
            raise InputError(f"The classifier {method.classifier.name!r} does not work in steps.")
        steps = min(steps, method.classifier.steps)
    after, answer = method.apply(graph, np.where(given, graph.labels, UNLABELLED), int(seeds[0]), steps)
    probabilities, predicted, reached = (part[0] for part in answer)
    precise = probabilities.astype(np.float64)
    precise /= np.einsum("nc->n", precise)[:, None]
    return Classification(
        after, frozen(precise), frozen(predicted), frozen(given), frozen(reached), method, seed, steps
    )


def predict(
    graph: Graph, classifier: MethodLike, *, score: ScoreLike = "none", known: Known = None, seed: int = 0
) -> pd.DataFrame:
    """Give a class to each node that has none.

    Parameters
    ----------
    graph : Graph
    classifier : str, callable or estimator
        A name from `list_classifiers`, "auto" if in doubt; or anything else that `get_classifier` takes.
    score : str or callable, default "none"
        Reweights the edges first; see `reweight`.
    known : ids or boolean mask, optional
        The nodes whose labels may be used, by default all that have one. A mask follows `graph.ids`.
    seed : int, default 0
        Fixes every random choice.

    Returns
    -------
    DataFrame
        A row for each node outside `known`: `node` and, if the graph has them, its name; `predicted`; `confidence`,
        the probability of that class, or NaN for an unfamiliar node; `reached`, False without a path to a known
        node; `unfamiliar`, True if the node is unlike any known one; `p_CLASS` for each class; and the graph's own
        node columns.

    Examples
    --------
    >>> import assortlab as al
    >>> al.predict(al.load("karate"), "harmonic", known=["0", "33"])[["node", "predicted"]].head(2)
      node predicted
    0    1    Mr. Hi
    1   10    Mr. Hi
    """
    return classify(graph, classifier, score=score, known=known, seed=seed).to_frame()
