"""What a classifier said of known nodes while their labels were hidden."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..._utils.arrays import Flags, Floats, Integers
from ...graph import Graph
from ..basis import Basis
from ..prediction import with_node_columns
from .estimate import Estimate, estimate

_LEAST_TO_SUSPECT = 3
"""In a class with fewer labels, the others are too few to speak against one."""


@dataclass(frozen=True, eq=False)
class HeldOut:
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

    graph: Graph
    nodes: Integers
    predicted: Integers
    probabilities: Floats
    reached: Flags
    basis: Basis

    @property
    def given(self) -> Integers:
        return self.graph.labels[self.nodes]

    @property
    def confidence(self) -> Floats:
        return self.probabilities[np.arange(len(self.nodes)), self.predicted].astype(float)

    @property
    def given_probability(self) -> Floats:
        return self.probabilities[np.arange(len(self.nodes)), self.given].astype(float)

    @property
    def right(self) -> Flags:
        return self.predicted == self.given

    @property
    def counted(self) -> Flags:
        """Which of `nodes` the estimate rests on."""
        return self.basis.nodes[self.nodes]

    @property
    def accuracy(self) -> float:
        """On all held-out nodes, which may be easier than the unlabelled ones: see `expected`."""
        return float(self.right.mean()) if len(self.nodes) else np.nan

    def expected(self) -> Estimate:
        """What the held-out labels say about the accuracy on the unlabelled nodes.

        Returns
        -------
        Estimate
            Its `basis` says how far that goes.

        Examples
        --------
        >>> import assortlab as al
        >>> graph = al.load("fly-left", directions=False)
        >>> some = al.known_ids(graph, 0.35)
        >>> al.trust.hold_out(graph, "auto", known=some).expected().basis
        'cross-validated'
        >>> al.trust.hold_out(graph, "auto", known=some, random_labels=True).expected().basis
        'measured'
        >>> al.trust.hold_out(graph, "auto", known=graph.degree > 75).expected().basis
        'unlike'
        """
        return estimate(self.graph, self.basis, self.nodes, self.predicted)

    def confusion(self) -> pd.DataFrame:
        """The confusion matrix of the labels that the estimate rests on.

        Returns
        -------
        DataFrame
            Counts, with a row for each known class and a column for each predicted one. All are 0 if the known nodes
            are unlike the rest.

        Examples
        --------
        >>> import assortlab as al
        >>> al.trust.hold_out(al.load("karate"), "vote1").confusion().sum(axis=1).tolist()
        [17, 17]
        """
        from sklearn.metrics import confusion_matrix

        names, rows = list(self.graph.classes), self.counted
        counts = np.zeros((len(names), len(names)), int)
        if rows.any() and self.basis.kind != "unlike":
            counts = confusion_matrix(self.given[rows], self.predicted[rows], labels=np.arange(len(names)))
        return pd.DataFrame(counts, pd.Index(names, name="Known class"), pd.Index(names, name="Predicted class"))

    def per_class(self) -> pd.DataFrame:
        """How well each class is predicted, by the labels that the estimate rests on.

        Returns
        -------
        DataFrame
            `class`; `held_out`, its number of tested labels; `recall`, the share of those that were found; and
            `precision`, how often naming it was right. A share of nothing is NaN, and so is every share if the known
            nodes are unlike the rest.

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
        doubted = np.flatnonzero(~self.right & judged & self.reached & (margin > 1e-6))
        doubted = doubted[np.argsort(-margin[doubted], kind="stable")]
        classes = pd.array(self.graph.classes, dtype="str")
        columns = {
            "label": classes.take(given[doubted]),
            "predicted": classes.take(self.predicted[doubted]),
            "confidence": self.confidence[doubted],
            "p_label": self.given_probability[doubted],
        }
        return with_node_columns(self.graph, self.nodes[doubted], columns)
