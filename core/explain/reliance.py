"""Which evidence `auto` relied on, in plain words."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from .._utils.arrays import Floats, Integers
from ..classifiers.auto.model import Fit, fit, structure_of
from ..classifiers.auto.priors import BASE_MODELS, NO_SIGNAL
from ..classifiers.auto.stacking import fit_weights
from ..evaluation.prediction import classify
from ..evaluation.splits import split_seeds
from ..graph import UNLABELLED, Graph
from ..scores.reweighting import ScoreLike

__all__ = ["Reliance", "measure"]

_FEW_FOR_A_CLASS = 5
_MAX_NO_SIGNAL = 0.05
_WORTH_NAMING = 0.15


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
        ["harmonic", "spread", "close_spread", "close_rows"],
    ),
    Kind(
        "Shared neighbours",
        "which neighbours a node has",
        "Nodes with the same neighbours tend to share a class, linked or not.",
        ["rows", "unit_rows"],
    ),
    Kind(
        "Company kept",
        "how many nodes of each class surround a node",
        "The classes differ in how much company they keep, and of which classes.",
        ["company"],
    ),
    Kind(
        "Place in the graph",
        "a node's place in the graph",
        "The classes differ in how many links, triangles and hubs their nodes have.",
        ["role"],
    ),
    Kind("Class sizes", "the sizes of the classes", "A larger class is the safer guess.", ["sizes"]),
]


@dataclass(frozen=True, eq=False)
class Reliance:
    table: pd.DataFrame
    summary: str
    detail: str
    """What the leading evidence means, and which other kinds mattered."""
    caution: str
    """Empty unless the labels were too few to test the evidence, or none of it passed."""
    held_out: int

    def __str__(self) -> str:
        return f"{self.summary} {self.detail} {self.caution}".strip()


def measure(graph: Graph, *, score: ScoreLike = "none", known: Iterable[str] | None = None, seed: int = 0) -> Reliance:
    """Find the evidence behind `predict(graph, "auto", ...)` with the same options.

    Parameters
    ----------
    graph : Graph
    score : str or callable, default "none"
        The score that reweights the graph first.
    known : iterable of str, optional
        The ids of the nodes whose labels may be used; by default every labelled node.
    seed : int, default 0
        Decides the folds of the cross-validation.

    Returns
    -------
    Reliance
        Its `table` has a row for each kind of evidence, the most relied on first, with the columns `evidence`;
        `share`, its part of the lead that the predicted classes have over the runners-up; `alone`, its accuracy on the
        held-out labels with only the class sizes to help; and `meaning`. As a string it is a summary in words.

    Examples
    --------
    >>> import assortlab as al
    >>> graph = al.load("digits")
    >>> al.reliance.measure(graph, known=al.known_ids(graph, 0.1)).summary
    'Auto relied most on the classes of nearby nodes.'
    """
    # The cheapest classifier checks the options and reweights the graph just as the prediction does.
    result = classify(graph, "majority", score=score, known=known, seed=seed)
    labels, classes = np.where(result.known, graph.labels, UNLABELLED), len(graph.classes)
    fitted = fit(structure_of(result.graph.without_labels()), labels, classes, int(split_seeds(seed, 0, 1)[0]))
    shares = _shares(fitted, labels)
    order = np.argsort(-shares, kind="stable")
    ranked = [(KINDS[place], float(shares[place])) for place in order]
    rows = [(kind.title, share, _alone(fitted, labels, kind), kind.meaning) for kind, share in ranked]
    table = pd.DataFrame(rows, columns=["evidence", "share", "alone", "meaning"])
    return Reliance(table, *_in_words(ranked), _caution(fitted, labels, classes), len(fitted.held_out))


def _shares(fitted: Fit, labels: Integers) -> Floats:
    scores, unknown = fitted.scores(), labels == UNLABELLED
    nodes = np.flatnonzero(unknown) if unknown.any() else np.arange(len(labels))
    ranked = np.argsort(-scores[:, nodes], axis=0)[:2]
    parts = (fitted.scores(kind.models)[ranked, nodes] for kind in KINDS)
    leads = np.array([max(np.mean(part[0] - part[-1]), 0) for part in parts])
    # With one class or an exact tie, nothing has a lead.
    return leads / leads.sum() if leads.sum() > 1e-6 else np.array([kind.models == ["sizes"] for kind in KINDS], float)


def _alone(fitted: Fit, labels: Integers, kind: Kind) -> float:
    truth = labels[fitted.held_out]
    if kind.models == ["sizes"]:
        return float(np.bincount(truth).max() / len(truth))
    used = [BASE_MODELS.index(name) for name in ("sizes", *kind.models)]
    evidence, vague = fitted.evidence.take(fitted.held_out, axis=2)[used].astype(float), np.full(len(used), 0.5)
    # With its own label left out, a node would see its class as the smaller of two equal ones, and always miss.
    evidence[0] = evidence[0].max(axis=1, keepdims=True)
    weights, bias = np.split(fit_weights(evidence, truth, vague, vague)[0], [len(used)])
    return float(np.mean((np.tensordot(weights, evidence, 1) + bias[:, None]).argmax(axis=0) == truth))


def _in_words(ranked: list[tuple[Kind, float]]) -> tuple[str, str]:
    first, *others = [kind for kind, share in ranked if share >= _WORTH_NAMING]
    rest = f" Auto also drew on {', and on '.join(kind.phrase for kind in others)}." if others else ""
    return f"Auto relied most on {first.phrase}.", first.meaning + rest


def _caution(fitted: Fit, labels: Integers, classes: int) -> str:
    count = np.count_nonzero(labels != UNLABELLED)
    if count < _FEW_FOR_A_CLASS * classes:
        return (
            f"With under {_FEW_FOR_A_CLASS} known labels a class, the evidence can hardly be tested, so this rests "
            "largely on what is usual in other networks."
        )
    if fitted.stack.posterior[NO_SIGNAL] > _MAX_NO_SIGNAL:
        return "No evidence did clearly better than the class sizes alone, so take the predictions as guesses."
    return ""
