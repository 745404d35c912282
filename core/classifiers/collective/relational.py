"""The relational classifiers: what each learns from the known nodes, as a rule for messages.py."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from ..._numba.jit import kernel, short_loops
from ..._utils.arrays import Floats, Integers
from ..._utils.registry import Entry
from ...graph import Graph
from ..base import graph_size
from ..logistic.regression import fit_logistic
from ..priors import known_counts, scaled
from .messages import BAYES, LOGISTIC, NEGLIGIBLE, ODDS, PROFILE, VOTE, Rule

_NETKIT = "Macskassy and Provost 2007"
_NLB_C = 10.0
_SPARSE_CLASSES = 24
"""With more classes than this, most of them have no vote at a given node."""


@dataclass(frozen=True, kw_only=True)
class Relational(Entry):
    form: int
    matrix_and_bias: Callable[[Graph, Integers], tuple[Floats | float, Floats | float]] = lambda graph, known: (0, 0)
    """For each split: a matrix whose row c reads the evidence for class c, and a term added to each class."""

    def seconds(self, graph: Graph) -> float:
        """What training is expected to take for each split."""
        nodes, entries, classes = graph_size(graph)
        if self.form == LOGISTIC:
            return 3e-4 + 1e-9 * classes * (entries + nodes * (200 + 4 * classes))
        return 0 if self.form in (VOTE, ODDS) else 1e-9 * (entries + nodes * classes + 10 * classes**2)

    def train(self, graph: Graph, known: Integers, local: Floats) -> Rule:
        splits, classes = local.shape
        matrix, bias = np.empty((splits, classes, classes)), np.empty((splits, classes))
        matrix[:], bias[:] = self.matrix_and_bias(graph, known)
        return Rule(self.form, matrix.transpose(1, 2, 0), bias.T, local.T)


@kernel(allocates=False)
def _add_votes(
    start: Integers, other: Integers, weight: Floats, known: Integers, as_shares: bool, votes: Floats, totals: Floats
) -> None:
    # Column 0 of `votes` takes the unknown neighbours, which saves a branch.
    short_loops()
    for split in range(len(known)):
        labels = known[split]
        for node in range(len(labels)):
            if labels[node] < 0:
                continue
            for c in range(len(votes)):
                votes[c] = 0.0
            for entry in range(start[node], start[node + 1]):
                votes[np.uint64(labels[other[entry]] + 1)] += weight[entry]
            heard = 0.0
            for c in range(1, len(votes)):
                heard += votes[c]
            divisor = heard if as_shares and heard > 0 else 1.0
            for c in range(1, len(votes)):
                totals[split, labels[node], c - 1] += votes[c] / divisor


def _votes_by_class(graph: Graph, known: Integers, *, as_shares: bool) -> Floats:
    """Row a adds up, over the known nodes of class a, the weighted votes of their known neighbours."""
    classes, (start, other, _) = len(graph.classes), graph.neighbours
    totals = np.zeros((len(known), classes, classes))
    _add_votes(start, other, graph.weights.data, known, as_shares, np.empty(classes + 1), totals)
    return totals


def _profiles(graph: Graph, known: Integers) -> tuple[Floats, float]:
    return scaled(_votes_by_class(graph, known, as_shares=True)), 0


def _unit_profiles(graph: Graph, known: Integers) -> tuple[Floats, float]:
    return np.sqrt(scaled(_profiles(graph, known)[0] ** 2)), 0


def _naive_bayes(sum_axis: int) -> Callable[[Graph, Integers], tuple[Floats, Floats]]:
    def train(graph: Graph, known: Integers) -> tuple[Floats, Floats]:
        table = scaled(1 + _votes_by_class(graph, known, as_shares=False), sum_axis)
        return table.transpose(0, 2, 1), np.log(scaled(known_counts(known, len(graph.classes)) + 1))

    return train


def _link_based(graph: Graph, known: Integers) -> tuple[Floats, Floats]:
    classes, models = len(graph.classes), []
    for labels in known:
        votes = graph.weights[np.flatnonzero(labels >= 0)] @ np.eye(classes + 1)[labels, :classes]
        # A node without known neighbours stays in, since it still shows how common its class is.
        shares = sparse.csr_array(scaled(votes)) if classes > _SPARSE_CLASSES else scaled(votes)
        models.append(fit_logistic(shares, labels[labels >= 0], classes, c=_NLB_C, tolerance=1e-5))
    intercepts = np.maximum([model.intercept for model in models], np.log(NEGLIGIBLE))
    return np.array([model.weights.T for model in models]), intercepts


RELATIONAL = [
    Relational(
        name="wvrn",
        title="Weighted vote",
        explanation="A node takes the weighted average of its neighbours' estimates.",
        formula="S scaled to sum to 1",
        citation="Macskassy and Provost 2003",
        form=VOTE,
    ),
    Relational(
        name="prn",
        title="Probabilistic vote",
        explanation="Neighbours are independent witnesses, so their odds multiply and a majority soon becomes certain.",
        formula="softmax of the weighted sum of log-odds",
        citation="Macskassy and Provost 2003",
        form=ODDS,
    ),
    Relational(
        name="cdrn",
        title="Class distribution",
        explanation="A node takes the class whose known nodes have the most similar mix of neighbours.",
        formula="R[c] · S",
        citation=_NETKIT,
        form=PROFILE,
        matrix_and_bias=_profiles,
    ),
    Relational(
        name="nobayes",
        title="Network-only Bayes",
        explanation="Learns which classes link to which, and multiplies the evidence of all neighbours.",
        formula="softmax(Σ w ln(p T) + ln π), with the rows of T summing to 1",
        citation=f"Chakrabarti, Dom and Indyk 1998; {_NETKIT}",
        form=BAYES,
        matrix_and_bias=_naive_bayes(sum_axis=2),
    ),
    Relational(
        name="cosine",
        title="Cosine similarity",
        explanation="Class distribution in its textbook form, in which a mixed profile is at no disadvantage.",
        formula="R[c] · S / |R[c]|",
        citation=_NETKIT,
        form=PROFILE,
        matrix_and_bias=_unit_profiles,
    ),
    Relational(
        name="bayes",
        title="Textbook Bayes",
        explanation="Naive Bayes: how likely these neighbours are, given the node's own class.",
        formula="softmax(Σ w ln(p T) + ln π), with the columns of T summing to 1",
        citation="Chakrabarti, Dom and Indyk 1998",
        form=BAYES,
        matrix_and_bias=_naive_bayes(sum_axis=1),
    ),
    Relational(
        name="nlb",
        title="Link-based",
        explanation="Logistic regression on the class shares among a node's neighbours.",
        formula="softmax(M s + b), where s is S scaled to sum to 1",
        citation="Lu and Getoor 2003",
        form=LOGISTIC,
        matrix_and_bias=_link_based,
    ),
]
