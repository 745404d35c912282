"""Why a node got its class, and why an edge got its score."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from .._utils.arrays import Floats, Integers
from ..classifiers.runner import Prepared
from ..classifiers.terms import Terms, Votes
from ..errors import InputError
from ..evaluation.prediction import Classification, Known
from ..evaluation.splits import split_seeds
from ..graph import UNLABELLED, Graph
from ..scores.setting import ScoreLike
from ..scores.working import working


@dataclass(frozen=True)
class NodeExplanation:
    probabilities: pd.DataFrame
    neighbours: pd.DataFrame
    terms: Terms | None


@dataclass(frozen=True)
class EdgeExplanation:
    weight: float
    score: float | None
    """What the weight is multiplied by; None if the score makes edges of its own."""
    new_weight: float
    formula: str
    worked: str
    """The formula with this edge's numbers in it; empty if the score gives none."""
    degrees: tuple[int, int]
    common: list[str]
    """The ids of the common neighbours."""


def votes(result: Classification) -> Votes | None:
    """The last step of a classification, for `node`. None if the classifier does not decide by votes."""
    if result.method is None or not result.method.classifier.shows_votes:
        return None
    known = np.where(result.known, result.predicted, UNLABELLED)
    return Prepared(result.graph, result.method.classifier).votes(
        known, split_seeds(result.seed, 0, 1)[0], result.steps
    )


def node(
    before: Classification, after: Classification, node_id: str, *, last_step: Votes | None = None
) -> NodeExplanation:
    """Explain why a node got its class.

    Parameters
    ----------
    before, after : Classification
        What `classify` made of the original graph and of the reweighted one. It is `after` that is explained, so
        pass `before` twice to explain the original graph.
    node_id : str
    last_step : optional
        What `explain.votes(after)` gave, to save classifying again for each node.

    Returns
    -------
    NodeExplanation
        `probabilities` has a row for each class, likeliest first: `class`, `before` and `after`.

        `neighbours` has a row for each neighbour, loudest first: `node`; `class`, the one that it favoured when it
        voted, or None if it said nothing; `known`; `weight`, `score` and `new_weight`; and its share of the weight
        that voted, with the old weights and with the new: `vote_before` and `vote`. An edge that the
        reweighting added has the weight 0, and no score.

        `terms` is None for a known node, and for a classifier that does not decide by votes. Otherwise, with a row for
        each of `neighbours` and a column for each class, `estimates` is what each believed before the last step, and
        `contributions` is its vote. Their sum plus `bias` is `reading`, through a softmax if `in_log_odds`. The
        node's probabilities are ``step_size * reading + (1 - step_size) * earlier``, where `earlier` is its own
        last estimate.

    Examples
    --------
    >>> import assortlab as al
    >>> club = al.load("karate")
    >>> result = al.classify(club, "vote1", known=["0", "33"])
    >>> explained = al.explain.node(result, result, "8")
    >>> explained.neighbours.loc[:1, ["node", "class", "weight", "vote"]].round(2)
      node    class  weight  vote
    0   33  Officer     4.0  0.67
    1    0   Mr. Hi     2.0  0.33
    >>> explained.terms.contributions.sum(axis=0).round(2)
    array([0.33, 0.67])
    """
    graph = before.graph
    place = int(graph.index([node_id])[0])
    neighbours = np.union1d(*(_neighbours_of(side.graph, place) for side in (before, after)))
    last_step = None if after.known[place] else last_step or votes(after)
    spoke = np.ones(len(neighbours), bool) if last_step is None else last_step.estimates[neighbours].any(axis=1)
    favoured = after.predicted[neighbours] if last_step is None else last_step.estimates[neighbours].argmax(axis=1)
    weight, new_weight = (_weights_between(side.graph, place, neighbours) for side in (before, after))
    # A kept self-loop counts twice in a vote, as it does in W.
    counted = spoke * (1 + (neighbours == place))
    rows = pd.DataFrame(
        {
            "node": graph.ids[neighbours],
            "class": np.where(spoke, np.array(graph.classes, dtype=object)[favoured], None),
            "known": after.known[neighbours],
            "weight": weight,
            "score": new_weight / np.where(weight > 0, weight, np.nan),
            "new_weight": new_weight,
            "vote_before": _shares(counted * weight),
            "vote": _shares(counted * new_weight),
        }
    ).sort_values(["vote", "vote_before", "new_weight"], ascending=False)
    odds = pd.DataFrame(
        {"class": graph.classes, "before": before.probabilities[place], "after": after.probabilities[place]}
    )
    return NodeExplanation(
        odds.sort_values(["after", "before"], ascending=False, ignore_index=True),
        rows.reset_index(drop=True),
        None if last_step is None else _terms(last_step, place, neighbours[rows.index]),
    )


def _neighbours_of(graph: Graph, place: int) -> Integers:
    return graph.weights.indices[slice(*graph.weights.indptr[place : place + 2])]


def _terms(last_step: Votes, place: int, neighbours: Integers) -> Terms:
    """With a row for each of these neighbours, those whose edge the reweighting deleted included."""
    terms = last_step.terms(place)
    rows = pd.Index(terms.neighbours).get_indexer(pd.Index(neighbours))
    return terms._replace(
        neighbours=neighbours,
        weights=np.append(terms.weights, 0)[rows],
        known=last_step.known[neighbours],
        estimates=last_step.estimates[neighbours],
        contributions=np.vstack([terms.contributions, np.zeros_like(terms.bias)])[rows],
    )


def edge(
    graph: Graph, one: str, other: str, *, score: ScoreLike, known: Known = None, scores: Floats | None = None
) -> EdgeExplanation:
    """Work out the score of the edge between two nodes.

    Parameters
    ----------
    graph : Graph
        Before reweighting.
    one, other : str
        The ids of the edge's ends. It may be one that the score adds, whose `weight` is 0.
    score, known
        As in `reweight`.
    scores : array, optional
        What `edge_scores` gave for this score, to save computing it again.

    Returns
    -------
    EdgeExplanation
        With `weight`, `score`, `new_weight`, the score's `formula`, that formula `worked` with this edge's numbers,
        the ends' `degrees` and the ids of their `common` neighbours. If the score makes edges of its own, `score` is
        None, and the formula gives the new weight.

    Examples
    --------
    >>> import assortlab as al
    >>> al.explain.edge(al.load("karate"), "0", "3", score="jaccard").worked
    '5 / (16 + 6 − 5)'
    """
    i, j = np.sort(graph.index([one, other])).tolist()
    weight = float(_weights_between(graph, i, np.array([j]))[0])
    found = working(graph, score, i, j, known=known, scores=scores)
    new_weight = found.value * weight if found.is_factor else found.value
    if not (weight or new_weight):
        raise InputError(f"The graph has no edge between {one!r} and {other!r}, and the score adds none.")
    return EdgeExplanation(
        weight=weight,
        score=found.value if found.is_factor else None,
        new_weight=new_weight,
        formula=found.formula,
        worked=found.worked,
        degrees=(int(graph.degree[i]), int(graph.degree[j])),
        common=list(graph.ids[np.intersect1d(_neighbours_of(graph, i), _neighbours_of(graph, j))]),
    )


def _weights_between(graph: Graph, place: int, others: Integers) -> Floats:
    """The weight of the edge from one node to each of the others, or 0 where there is none."""
    start, neighbour, number = graph.neighbours
    row = slice(start[place], start[place + 1])
    found = pd.Index(neighbour[row].astype(np.int64)).get_indexer(pd.Index(others))
    return np.append(graph.weight[number[row]], 0)[found]


def _shares(weights: Floats) -> Floats:
    return weights / (weights.sum() or 1)
