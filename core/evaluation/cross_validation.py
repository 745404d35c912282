"""Stratified k-fold cross-validation on the known labels."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from .._utils import parallel
from .._utils.arrays import Integers
from .._utils.stopping import checkpoint
from .._utils.validation import check_whole
from ..errors import InputError
from ..graph import UNLABELLED, Graph
from ..method import Method, MethodLike
from ..scores.reweighting import ScoreLike
from . import shift
from .estimate import Estimate, estimate
from .prediction import Known, keeping, with_node_columns
from .ranges import Outcomes, fold_count, situations

ENOUGH = 2000
"""Held-out labels that pin the accuracy down to about two points either way."""
_BATCH_BYTES = 1 << 26
_LEAST_TO_SUSPECT = 3
"""In a class with fewer labels, the others are too few to speak against one."""


@dataclass(frozen=True, eq=False)
class HeldOut(Outcomes):
    """What a classifier said of known nodes while their labels were hidden. `hold_out` makes it.

    Attributes
    ----------
    nodes : array of int
        The held-out nodes, as places in `graph.ids`. A class's only label is never among them.
    given, predicted : array of int
        Their own and their predicted classes, as places in `graph.classes`.
    confidence, given_probability : array of float
        The probability of the predicted class, and of their own.
    """

    @property
    def accuracy(self) -> float:
        """On the held-out nodes, which may be easier than the unlabelled ones: see `expected`."""
        return float(self.right.mean()) if len(self.nodes) else np.nan

    def expected(self) -> Estimate:
        """The accuracy to expect on the unlabelled nodes, or on new ones like the known if there are none.

        Returns
        -------
        Estimate
            `low` and `high` are always numbers. `accuracy` is None where the known labels cannot tell.

        Examples
        --------
        >>> import assortlab as al
        >>> graph = al.load("fly-left", directions=False)
        >>> at_random = al.trust.hold_out(graph, "auto", known=al.known_ids(graph, 0.35)).expected()
        >>> at_random.low < at_random.accuracy < at_random.high
        True
        >>> print(al.trust.hold_out(graph, "auto", known=graph.degree > 75).expected().accuracy)
        None
        """
        return estimate(self)

    def confusion(self) -> pd.DataFrame:
        """The confusion matrix.

        Returns
        -------
        DataFrame
            Counts, with a row for each known class and a column for each predicted one.

        Examples
        --------
        >>> import assortlab as al
        >>> al.trust.hold_out(al.load("karate"), "vote1").confusion().sum(axis=1).tolist()
        [17, 17]
        """
        size, names = len(self.graph.classes), list(self.graph.classes)
        counts = np.bincount(self.given.astype(np.int64) * size + self.predicted, minlength=size**2)
        rows, columns = pd.Index(names, name="Known class"), pd.Index(names, name="Predicted class")
        return pd.DataFrame(counts.reshape(size, size), rows, columns)

    def per_class(self) -> pd.DataFrame:
        """How well each class is predicted.

        Returns
        -------
        DataFrame
            `class`; `held_out`, its number of tested labels; `recall`, the share of those that were found; and
            `precision`, how often naming it was right. A share of nothing is NaN.

        Examples
        --------
        >>> import assortlab as al
        >>> al.trust.hold_out(al.load("karate"), "vote1").per_class()[["class", "held_out"]]
             class  held_out
        0   Mr. Hi        17
        1  Officer        17
        """
        counts = self.confusion()
        hits, held, named = np.diag(counts), counts.sum(axis=1), counts.sum(axis=0).to_numpy()
        table = pd.DataFrame({"class": counts.index, "held_out": held.to_numpy(), "named": named})
        return table.assign(recall=hits / table["held_out"], precision=hits / table["named"]).drop(columns="named")

    def suspects(self) -> pd.DataFrame:
        """The known labels that the classifier contradicts, the firmest first.

        Left out are nodes with no path to another known one, classes with under three labels, and classes that the
        classifier never finds: there a contradiction says nothing about the label.

        Returns
        -------
        DataFrame
            `node` and its name, `label`, `predicted`, `confidence`, `p_label` (the probability of the given label),
            and the graph's own node columns.

        Examples
        --------
        >>> import assortlab as al
        >>> al.trust.hold_out(al.load("karate"), "prior-wvrn-relaxation").suspects()[["node", "label", "predicted"]]
          node   label predicted
        0    8  Mr. Hi   Officer
        """
        margin, given = self.confidence - self.given_probability, self.given
        judged = (self.graph.class_sizes >= _LEAST_TO_SUSPECT)[given] & np.isin(given, given[self.right])
        doubted = np.flatnonzero(~self.right & judged & (self.situation > 0) & (margin > 1e-6))
        doubted = doubted[np.argsort(-margin[doubted], kind="stable")]
        classes = pd.array(self.graph.classes, dtype="str")
        columns = {
            "label": classes.take(given[doubted]),
            "predicted": classes.take(self.predicted[doubted]),
            "confidence": self.confidence[doubted],
            "p_label": self.given_probability[doubted],
        }
        return with_node_columns(self.graph, self.nodes[doubted], columns)


def obstacle(graph: Graph) -> str | None:
    """Why holding out labels would tell nothing about this graph, if that is so."""
    if np.count_nonzero(graph.class_sizes) < 2:
        return "The accuracy cannot be estimated until the known labels include two classes."
    return None


def hold_out(
    graph: Graph,
    classifier: MethodLike,
    *,
    score: ScoreLike = "none",
    known: Known = None,
    seed: int = 0,
    enough: int | None = None,
    progress: parallel.Progress | None = None,
) -> HeldOut:
    """Hide a tenth of the known labels at a time and predict them from the rest, until each has had its turn.

    Parameters
    ----------
    graph, classifier, score, known, seed
        As for `predict`. The known labels must include two classes.
    enough : int, optional
        Stop after the fold that brings the number held out to this many, and that of a middling class to a hundredth
        of it. By default, and if the graph has a random sample, every label is held out.
    progress : callable, optional
        Called with the folds done and their total. Returning False stops the work.

    Returns
    -------
    HeldOut
        With `expected()`, `per_class()`, `confusion()` and `suspects()`.

    Examples
    --------
    >>> import assortlab as al
    >>> held = al.trust.hold_out(al.load("karate"), "prior-wvrn-relaxation")
    >>> print(held.expected().sentences()[0])
    Expect about 97% of the predictions to be right (84% to 99.5%, from 34 held-out labels).
    """
    graph = keeping(graph, known)
    if reason := obstacle(graph):
        raise InputError(reason)
    check_whole("seed", seed, 0)
    check_whole("number of labels that are enough", 1 if enough is None else enough, 1)
    folds, seeds = _folds(graph, seed)
    if enough is not None and not shift.picked(graph, shift.SAMPLED).any():
        folds = folds[: _folds_needed(graph, folds, enough)]
    method = Method.of(classifier, score, graph)
    parallel.report(progress, 0, len(folds))
    prepared, unlabelled = method.prepare(graph), np.flatnonzero(graph.labels == UNLABELLED)
    after = prepared.graph
    predicted, situation = np.zeros(graph.node_count, np.int16), situations(after, graph.labels)
    confidence = np.zeros(graph.node_count)
    starts, classes = np.cumsum([0, *map(len, folds)]), len(graph.classes)
    probabilities, sums = np.zeros((starts[-1], classes), np.float32), np.zeros((len(folds), 2, classes))

    def predict(numbers: range) -> int:
        labels = np.tile(graph.labels, (len(numbers), 1))
        for row, number in enumerate(numbers):
            labels[row, folds[number]] = UNLABELLED
        answer = prepared(labels, seeds[numbers.start : numbers.stop])
        for row, number in enumerate(numbers):
            checkpoint()
            fold, chances = folds[number], answer.probabilities[row]
            own = np.append(fold, unlabelled[number :: len(folds)])
            predicted[own] = answer.predicted[row, own]
            confidence[own] = chances[own, predicted[own]]
            probabilities[starts[number] : starts[number + 1]] = chances[fold]
            others = chances[own[len(fold) :]].astype(float)
            sums[number] = others.sum(axis=0), np.sum(others**2, axis=0)
            situation[fold] = situations(after, labels[row])[fold]
        return numbers.stop

    fits = _BATCH_BYTES // (8 * graph.node_count * classes)
    size = max(1, min(method.classifier.batch_size(after), fits, -(-len(folds) // parallel.thread_count())))
    for done in parallel.stream(predict, (range(len(folds))[at : at + size] for at in range(0, len(folds), size))):
        parallel.report(progress, done, len(folds))
    nodes = np.concatenate([unlabelled[:0], *folds])
    return HeldOut(
        graph,
        nodes,
        predicted[nodes],
        confidence[nodes],
        probabilities,
        situation[nodes],
        sums.sum(axis=0),
        confidence[unlabelled],
        situation[unlabelled],
        shift.differences(after, graph.labels != UNLABELLED),
    )


def _folds(graph: Graph, seed: int) -> tuple[list[Integers], np.ndarray]:
    """Deal the known nodes out class by class, so that hiding a fold hardly moves the class shares."""
    random, labels, sizes = np.random.default_rng(seed), graph.labels, graph.class_sizes
    known = random.permutation(np.flatnonzero(labels != UNLABELLED))
    known = known[sizes[labels[known]] > 1]
    known = known[np.argsort(labels[known], kind="stable")]
    count = min(fold_count(sizes), len(known))
    return [known[number::count] for number in range(count)], random.integers(2**63, size=count, dtype=np.uint64)


def _folds_needed(graph: Graph, folds: list[Integers], enough: int) -> int:
    """Of two classes the middling one is the smaller, so a rare class gets its say."""
    sizes = graph.class_sizes
    middling = np.quantile(sizes[sizes > 0], 0.5, method="lower")
    for_all = np.searchsorted(np.cumsum([len(fold) for fold in folds]), enough) + 1
    return int(max(for_all, np.ceil(len(folds) * enough / 100 / middling)))
