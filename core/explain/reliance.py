"""Which evidence `auto` relied on, in plain words."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import pandas as pd

from .._utils.arrays import Flags, Floats
from ..classifiers.auto import relations
from ..classifiers.auto.model import NEARBY, SMOOTHED, Fit
from ..classifiers.auto.stacking import fit_weights
from ..classifiers.encoding import dense, encode
from ..evaluation.prediction import Classification, Known, classify
from ..evaluation.thresholds import rare_class
from ..graph import UNLABELLED, Graph
from ..scores.setting import ScoreLike

__all__ = ["Reliance", "measure"]

_FEW_FOR_A_CLASS = 5
_MAX_NO_SIGNAL = 0.05
_WORTH_NAMING = 0.15
_LEAST_EVIDENCE = 0.05
"""In log odds. Columns' shares are of at least this total, so that noise does not get a large share of very little."""


class Kind(NamedTuple):
    title: str
    phrase: str
    meaning: str
    models: list[str]


KINDS = [
    Kind(
        "Classes nearby",
        "the classes of nearby nodes",
        "A node tends to have the class of the nodes it is linked to.",
        NEARBY,
    ),
    Kind(
        "Shared neighbours",
        "which neighbours a node has",
        "Nodes with the same neighbours tend to share a class, linked or not.",
        ["rows", "unit_rows"],
    ),
    Kind(
        "Neighbours' class mix",
        "how many nodes of each class surround a node",
        "The classes differ in how many neighbours their nodes have, and of which classes.",
        ["class_mix"],
    ),
    Kind(
        "Place in the graph",
        "a node's place in the graph",
        "The classes differ in how many links, triangles and hubs their nodes have.",
        ["role"],
    ),
    Kind(
        "Own columns",
        "a node's own columns",
        "The classes differ in what the node table says about their nodes.",
        ["columns", "similar_columns"],
    ),
    Kind(
        "Columns nearby",
        "the columns of nearby nodes",
        "What the node table says about a node's surroundings points to its class.",
        ["neighbour_columns", *SMOOTHED, "smoothed_components"],
    ),
    Kind(
        "Directions",
        "which way the links point",
        "The classes differ in whom their nodes link to, and who links to them.",
        ["targets", "sources", "directed_role", "directed_class_mix"],
    ),
    Kind("Class sizes", "the sizes of the classes", "A larger class is the safer guess.", ["sizes"]),
]


@dataclass(frozen=True, eq=False)
class Reliance:
    """What `measure` found."""

    table: pd.DataFrame
    columns: pd.DataFrame
    summary: str
    detail: str
    """What the leading evidence means, and which other kinds mattered."""
    caution: str
    """Empty unless the labels were too few to test the evidence or had shaped the edges, or no evidence passed."""
    held_out: int
    fit: Fit = field(repr=False)
    _graph: Graph = field(repr=False)

    def terms(self, node: str | int) -> pd.DataFrame:
        """The evidence for one node whose class was not given.

        Parameters
        ----------
        node : str or int
            Its id, which is compared as text.

        Returns
        -------
        DataFrame
            Log odds, with a row for each kind of evidence and a column for each class. Each row has a mean of 0, and
            the softmax of the columns' sums is the node's probabilities.

        Examples
        --------
        >>> import assortlab as al
        >>> graph = al.load("karate")
        >>> terms = al.reliance.measure(graph, known=graph.ids[1::2]).terms(0)
        >>> terms.sum().idxmax()
        'Mr. Hi'
        """
        terms = self.fit.terms(self._graph.index([node]))
        kinds = _kinds(self.fit)
        rows = np.array([sum(term.values[0] for term in terms if term.name in kind.models) for kind in kinds])
        titles = pd.Index([kind.title for kind in kinds], name="evidence")
        return pd.DataFrame(rows - rows.mean(axis=1, keepdims=True), titles, list(self._graph.classes))

    def __str__(self) -> str:
        return f"{self.summary} {self.detail} {self.caution}".strip()


def measure(graph: Graph, *, score: ScoreLike = "none", known: Known = None, seed: int = 0) -> Reliance:
    """Find the evidence behind `predict(graph, "auto", ...)` with the same options.

    Parameters
    ----------
    graph : Graph
    score : str or callable, default "none"
        The score that reweights the graph first.
    known : ids or boolean mask, optional
        The nodes whose labels may be used; by default every labelled node.
    seed : int, default 0
        Decides the folds of the cross-validation.

    Returns
    -------
    Reliance
        Its `table` has a row for each kind of evidence, the most relied on first, with the columns `evidence`;
        `share`, its part of the lead that the predicted classes have over the runners-up; `alone`, its accuracy on the
        held-out labels with only the class sizes to help; and `meaning`. Its `columns` has a row for each node
        feature, with `column` and `share`, its part of all the evidence that pointed to the held-out labels. As a
        string it is a summary in words.

    Examples
    --------
    >>> import assortlab as al
    >>> graph = al.load("digits")
    >>> al.reliance.measure(graph, known=al.known_ids(graph, 0.1)).summary
    'Auto relied most on the classes of nearby nodes.'
    """
    return behind(classify(graph, "auto", score=score, known=known, seed=seed))


def behind(result: Classification) -> Reliance:
    """`measure` for a caller that has `auto`'s result already."""
    fitted, graph = result.fit, result.graph
    assert isinstance(fitted, Fit)
    ranked = sorted(zip(_kinds(fitted), _shares(fitted, graph).tolist(), strict=True), key=lambda pair: -pair[1])
    rows = [(kind.title, share, _alone(fitted, kind), kind.meaning) for kind, share in ranked]
    table = pd.DataFrame(rows, columns=["evidence", "share", "alone", "meaning"])
    columns, caution = _column_shares(fitted, graph), _caution(fitted, graph)
    return Reliance(table, columns, *_in_words(ranked), caution, len(fitted.held_out), fitted, graph)


def _kinds(fitted: Fit) -> list[Kind]:
    """Each with the base models that this fit has."""
    kinds = [kind._replace(models=[name for name in kind.models if name in fitted.names]) for kind in KINDS]
    return [kind for kind in kinds if kind.models] + list(map(_of_relation, relations.titles_among(fitted.names)))


def _of_relation(title: str) -> Kind:
    meaning = f"The classes differ in how many ties of {title} their nodes have, and with whom."
    return Kind(f"Ties of {title}", f"ties of {title}", meaning, list(relations.model_names(title)))


def _lifts(fitted: Fit, among: Flags, rare: int) -> dict[str, float]:
    """How much each base model lifts the likeliest nodes of a rare class above the others."""
    everyone = fitted.sample(np.flatnonzero(among))
    count = int(np.ceil(len(everyone) * np.mean(fitted.known[fitted.known >= 0] == rare)))
    likeliest, lifts = np.argsort(-fitted.probabilities()[everyone, rare])[:count], dict.fromkeys(fitted.names, 0.0)
    for term in fitted.terms(everyone):
        lead = term.values[:, rare] - term.values.mean(axis=1)
        lifts[term.name] += float(lead[likeliest].mean() - lead.mean())
    return lifts


def _shares(fitted: Fit, graph: Graph) -> Floats:
    """With a rare class, the sizes decide nearly every prediction, and say nothing of who stands out."""
    rare, kinds = rare_class(graph.with_labels(fitted.known)), _kinds(fitted)
    by_model = fitted.leads(graph.predictable) if rare is None else _lifts(fitted, graph.predictable, rare)
    leads = np.array([max(sum(by_model[name] for name in kind.models), 0) for kind in kinds])
    # With one class or an exact tie, nothing has a lead.
    return leads / leads.sum() if leads.sum() > 1e-6 else np.array([kind.models == ["sizes"] for kind in kinds], float)


def _column_shares(fitted: Fit, graph: Graph) -> pd.DataFrame:
    """Each column's share of the evidence, by its covariance with the held-out labels, which noise lacks."""
    if graph.features is None:
        return pd.DataFrame({"column": pd.Series(dtype=str), "share": pd.Series(dtype=float)})
    names, nodes = encode(graph).names, fitted.sample(fitted.held_out)
    labels = np.eye(len(graph.classes))[fitted.known[nodes]]
    labels -= labels.mean(axis=0)
    by_column, total = np.zeros(len(names)), 0.0
    for name, values, credit in fitted.terms(nodes):
        worth = 0.0 if name == "sizes" else np.sum(values * labels) / (np.sum(labels**2) + 1e-9)
        total += worth
        if credit is not None:
            credit = np.maximum(dense(credit).ravel(), 0)
            by_column += worth * credit / max(credit.sum(), 1e-30)
    shares = pd.Series(by_column, pd.Index(names, name="column")).groupby("column", sort=False).sum().clip(lower=0)
    shares /= max(total, shares.sum(), _LEAST_EVIDENCE)
    return shares.sort_values(ascending=False, kind="stable").reset_index(name="share")


def _alone(fitted: Fit, kind: Kind) -> float:
    truth = fitted.known[fitted.held_out]
    if kind.models == ["sizes"]:
        return float(np.bincount(truth).max() / len(truth))
    used = [fitted.names.index(name) for name in ("sizes", *kind.models)]
    forests = [trees.forest for trees in fitted.trees if all(name in kind.models for name, _ in trees.origins)]
    linear = fitted.evidence.take(fitted.held_out, axis=2)[used]
    evidence = np.array([*linear, *(forest.scores(fitted.held_out).T for forest in forests)], float)
    vague = np.full(len(evidence), 0.5)
    # With its own label left out, a node would see its class as the smaller of two equal ones, and always miss.
    evidence[0] = evidence[0].max(axis=1, keepdims=True)
    weights, bias = np.split(fit_weights(evidence, truth, vague, vague)[0], [len(evidence)])
    return float(np.mean((np.tensordot(weights, evidence, 1) + bias[:, None]).argmax(axis=0) == truth))


def _in_words(ranked: list[tuple[Kind, float]]) -> tuple[str, str]:
    first, *others = [kind for kind, share in ranked if share >= min(_WORTH_NAMING, ranked[0][1])]
    phrases = [f"on {kind.phrase}" for kind in others]
    if len(phrases) > 1:
        phrases[-1] = f"and {phrases[-1]}"
    rest = f" Auto also drew {', '.join(phrases)}." if phrases else ""
    return f"Auto relied most on {first.phrase}.", first.meaning + rest


def _caution(fitted: Fit, graph: Graph) -> str:
    if graph.labels_seen is not None:
        return "The score learned from the very labels on which the evidence was tested, so these figures flatter it."
    count = np.count_nonzero(fitted.known != UNLABELLED)
    if count < _FEW_FOR_A_CLASS * len(graph.classes):
        return (
            f"With under {_FEW_FOR_A_CLASS} known labels a class, the evidence can hardly be tested, so this rests "
            "largely on what is usual in other networks."
        )
    if fitted.no_signal > _MAX_NO_SIGNAL:
        return "No evidence did clearly better than the class sizes alone, so take the predictions as guesses."
    return ""
