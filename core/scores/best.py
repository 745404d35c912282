"""`best`: the score under which the weighted vote does best, by cross-validation on the known labels."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from .._utils import parallel
from .._utils.arrays import Array, Floats, Integers
from .._utils.registry import Cost
from ..classifiers.feature_neighbours import feature_vectors
from ..classifiers.registry import get_classifier
from ..classifiers.runner import Prepared
from ..graph import UNLABELLED, Graph
from ..nearest.points import distinct_rows
from ..nearest.ties import fingerprints
from .edges import Edges
from .registry import register_score
from .reweighting import reweight, with_known_labels
from .rewiring import NEIGHBOURS
from .setting import ScoreSetting

JUDGE = "prior-wvrn-relaxation"
FOLDS = 8
STANDARD_ERRORS = 2
"""How far a gain must lie above 0 to count as clear."""
_BY_STRUCTURE = (
    "jaccard",
    "blend",
    "sparsify",
    "curvature",
    "ppr",
    "equivalence",
    "equivalence:k=4",
    "blend+equivalence",
)
_BY_FEATURES = ("knn", "knn:hops=0", "blend+knn")
_RANKING_METRICS = ("auc", "average_precision")
_FEWEST_LABELS = 4
_KEPT_EDGES = 200_000
"""Up to this size, a graph keeps its rewired copies from one split to the next."""


@dataclass(frozen=True, eq=False)
class BestScore:
    """What `best_score` found. As text, it is one sentence.

    Attributes
    ----------
    score : str
        The choice, as `reweight` takes it; "none" if nothing clearly helped.
    table : DataFrame
        A row for each `score` that was tried, the original first: its cross-validated `accuracy` or `auc`, the `gain`
        in merit that the choice goes by, its `standard_error`, and whether the score `helps` clearly. It is empty
        if there were too few labels. The winner's figure flatters it; `evaluate` measures `best` fairly.
    """

    score: str
    table: pd.DataFrame

    def __str__(self) -> str:
        return (
            choice_sentence(self.score) if len(self.table) else "Too few labels to choose by, so the original is kept."
        )


def choice_sentence(score: str) -> str:
    if score == "none":
        return "No score clearly helps on the known labels, so the original is kept."
    return f"The best score on the known labels is {ScoreSetting.parse(score).title}: {score}."


def _candidates(graph: Graph) -> list[str]:
    return ["none", *_BY_STRUCTURE, *(_BY_FEATURES if graph.features else ())]


def _rewired_edges(graph: Graph) -> int:
    return len(graph.source) + NEIGHBOURS * graph.node_count


def _folds(graph: Graph, nodes: Integers) -> Integers:
    """Each known node's fold. The folds are stratified, and depend on the graph's shape and not on ids or row order."""
    keys: list[Array] = [(graph.strength / (graph.strength.max() or 1)).astype(np.float32)]
    keys += [distinct_rows(feature_vectors(graph)).of_row] if graph.features else []
    keys += [graph.derived("fingerprints", lambda: fingerprints(graph.weights)), graph.labels]
    return np.argsort(np.lexsort([key[nodes] for key in keys])) % FOLDS


def _held_out(graph: Graph, score: str, nodes: Integers, fold: Integers) -> Floats:
    """The known nodes' probabilities, each from the fit that lacked its fold."""

    def prepare() -> Prepared:
        return Prepared(reweight(graph, score), JUDGE)

    is_small = _rewired_edges(graph) <= _KEPT_EDGES
    model = graph.derived(("best", score, graph.classes), prepare) if is_small else prepare()
    found = np.empty((len(nodes), len(graph.classes)))
    for part in parallel.slices(fold.max() + 1, model.classifier.batch_size(graph)):
        known, inside = np.tile(graph.labels, (part.stop - part.start, 1)), (fold >= part.start) & (fold < part.stop)
        places = fold[inside] - part.start, nodes[inside]
        known[places] = UNLABELLED
        found[inside] = model(known, np.zeros(len(known), np.uint64)).probabilities[places]
    return found


def _by_accuracy(probabilities: Floats, labels: Integers) -> tuple[float, Floats]:
    """The accuracy, and each node's merit: its true class's lead over the next, squashed to lie between 0 and 1.

    That is a less noisy measure than right or wrong. A tie counts as half right.
    """
    is_true = labels[:, None] == np.arange(probabilities.shape[1])
    lead = np.round(probabilities[is_true] - np.where(is_true, 0, probabilities).max(axis=1), 5)
    return float(np.mean(1 + np.sign(lead)) / 2), (1 + np.tanh(lead / (np.abs(lead).mean() or 1))) / 2


def _by_auc(probabilities: Floats, labels: Integers) -> tuple[float, Floats]:
    """The mean AUC of each class against the rest, and each node's merit: its part in that mean."""
    merit, classes = np.empty(len(labels)), np.unique(labels)
    for code in classes:
        values, inside = np.round(probabilities[:, code], 5), labels == code
        others = np.sort(values[~inside])
        beaten = sum(np.searchsorted(others, values[inside], side) for side in ("left", "right")) / 2
        merit[inside] = beaten / len(others) / inside.mean() / len(classes)
    return float(merit.mean()), merit


def _compare(graph: Graph) -> BestScore:
    """`graph` holds the known labels, and no others."""
    nodes, names = np.flatnonzero(graph.labels != UNLABELLED), _candidates(graph)
    labels, metric = graph.labels[nodes], "auc" if graph.metric in _RANKING_METRICS else "accuracy"
    columns = ["score", metric, "gain", "standard_error", "helps"]
    if len(nodes) < _FEWEST_LABELS or np.all(labels == labels[0]):
        return BestScore("none", pd.DataFrame(columns=columns))
    fold, judge = _folds(graph, nodes), _by_auc if metric == "auc" else _by_accuracy
    judged = (judge(_held_out(graph, name, nodes, fold), labels) for name in names)
    measures, merits = map(np.array, zip(*judged, strict=True))
    gain, error = (merits - merits[0]).mean(axis=1), (merits - merits[0]).std(axis=1, ddof=1) / np.sqrt(len(nodes))
    helps = (gain > STANDARD_ERRORS * error) & (measures > measures[0])
    table = pd.DataFrame(dict(zip(columns, (names, measures, gain, error, helps), strict=True)))
    return BestScore(names[np.argmax(np.where(helps, np.round(gain, 5), 0))], table)


def best_score(graph: Graph, *, known: Iterable[Any] | None = None) -> BestScore:
    """Find the score that `best` stands for, and see how the others did.

    Parameters
    ----------
    graph : Graph
    known : ids or boolean mask, optional
        The nodes whose labels to choose by, by default all that have one.

    Returns
    -------
    BestScore
        With the chosen `score` and a `table` of all that were tried.

    Examples
    --------
    >>> import assortlab as al
    >>> al.best_score(al.load("fly-left")).score
    'equivalence:k=4'
    """
    return _compare(with_known_labels(graph, known).graph)


def _choose(edges: Edges) -> str:
    """Kept under the known labels' digest, since every classifier asks about the same splits."""
    graph = edges.graph
    return graph.derived(("best choice", graph.label_digest, graph.metric), lambda: _compare(graph).score)


def _cost(graph: Graph) -> Cost:
    """The searches for neighbours are made once, and the votes in each split."""
    names, vote = _candidates(graph), get_classifier(JUDGE).cost(graph)
    scores = sum((ScoreSetting.parse(name).score().cost(graph) for name in names), Cost())
    growth = min(1 + 5 * graph.node_count / max(len(graph.source), 1), 3)
    rewiring = 0 if (edges := _rewired_edges(graph)) <= _KEPT_EDGES else 1e-7 * edges
    each = 1e-3 + FOLDS * vote.per_split * growth + rewiring
    return Cost(once=scores.once, per_split=len(names) * each, memory=2 * scores.memory + vote.memory)


@register_score(
    "best",
    title="Best score",
    formula="that of the score which cross-validation on the known labels chooses",
    explanation="Tries the other scores with the weighted vote on the known labels, and takes the best. It keeps the "
    "original unless one clearly helps.",
    citation="Stone 1974",
    adds_edges=True,
    uses_labels=True,
    choose=_choose,
    cost=_cost,
)
def best(edges: Edges) -> Graph:
    return reweight(edges.graph, _choose(edges))
