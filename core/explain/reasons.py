"""Why a node got its class, and why an edge got its score."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from .._utils.arrays import Floats, Integers
from ..errors import InputError
from ..evaluation.prediction import Classification
from ..graph import Graph
from ..scores.edges import Edges
from ..scores.reweighting import ScoreLike, ScoreSetting, edge_scores


@dataclass(frozen=True)
class NodeExplanation:
    probabilities: pd.DataFrame
    """One row a class, likeliest first: class, before, after."""
    neighbours: pd.DataFrame
    """One row a neighbour, loudest first: node, class (known, or else predicted), known, weight, score, new_weight,
    and its share of the node's total weight: vote_before, vote."""


@dataclass(frozen=True)
class EdgeExplanation:
    weight: float
    score: float
    new_weight: float
    formula: str
    worked: str
    """The formula with this edge's numbers in it; empty if the score gives none."""
    degrees: tuple[int, int]
    common: list[str]
    """The ids of the common neighbours."""


def node(before: Classification, after: Classification, node_id: str) -> NodeExplanation:
    """Explain one node, given what `classify` made of the original graph and of the reweighted one."""
    graph = before.graph
    place = graph.index([node_id])[0]
    neighbours = graph.weights.indices[slice(*graph.weights.indptr[place : place + 2])]
    weight, new_weight = (weights_between(side.graph, place, neighbours) for side in (before, after))
    # A kept self-loop counts twice in a vote, as it does in W.
    counted = 1 + (neighbours == place)
    votes = pd.DataFrame(
        {
            "node": graph.ids[neighbours],
            "class": np.array(graph.classes, dtype=object)[after.predicted[neighbours]],
            "known": after.known[neighbours],
            "weight": weight,
            "score": new_weight / weight,
            "new_weight": new_weight,
            "vote_before": _shares(counted * weight),
            "vote": _shares(counted * new_weight),
        }
    )
    odds = pd.DataFrame(
        {"class": graph.classes, "before": before.probabilities[place], "after": after.probabilities[place]}
    )
    return NodeExplanation(
        odds.sort_values(["after", "before"], ascending=False, ignore_index=True),
        votes.sort_values(["vote", "vote_before"], ascending=False, ignore_index=True),
    )


def edge(graph: Graph, one: str, other: str, *, score: ScoreLike, scores: Floats | None = None) -> EdgeExplanation:
    """Work out the score of the edge between two nodes.

    Parameters
    ----------
    graph : Graph
        Before reweighting.
    one, other : str
        The ids of the edge's ends.
    score : str or callable
        As in `reweight`.
    scores : array, optional
        What `edge_scores` gave for this score, to save computing it again.

    Returns
    -------
    EdgeExplanation
        With `weight`, `score`, `new_weight`, the score's `formula`, that formula `worked` with this edge's numbers,
        the ends' `degrees` and the ids of their `common` neighbours.

    Examples
    --------
    >>> import assortlab as al
    >>> al.explain.edge(al.load("karate"), "0", "3", score="jaccard").worked
    '5 / (16 + 6 − 5)'
    """
    ends = np.sort(graph.index([one, other]))
    place = int(edges_between(graph, ends[0], ends[1:])[0])
    if place < 0:
        raise InputError(f"The graph has no edge between {one!r} and {other!r}.")
    setting, edges = ScoreSetting.parse(score, graph), Edges(graph)
    method = setting.score(graph)
    value = float((edge_scores(graph, setting) if scores is None else scores)[place])
    return EdgeExplanation(
        weight=float(graph.weight[place]),
        score=value,
        new_weight=value * float(graph.weight[place]),
        formula=_with_sliders(method.formula, setting),
        worked=_with_sliders(method.worked(edges, place), setting),
        degrees=(int(graph.degree[ends[0]]), int(graph.degree[ends[1]])),
        common=list(graph.ids[edges.common_neighbours(place)]),
    )


def edges_between(graph: Graph, place: int, others: Integers) -> Integers:
    """The number of the edge from one node to each of the others, or -1 where there is none."""
    start, neighbour, number = graph.neighbours
    row = slice(start[place], start[place + 1])
    return np.append(number[row].astype(np.int64), -1)[
        pd.Index(neighbour[row].astype(np.int64)).get_indexer(pd.Index(others))
    ]


def weights_between(graph: Graph, place: int, others: Integers) -> Floats:
    found = edges_between(graph, place, others)
    weights = np.zeros(len(found))
    weights[found >= 0] = graph.weight[found[found >= 0]]
    return weights


def _shares(weights: Floats) -> Floats:
    return weights / (weights.sum() or 1)


def _with_sliders(formula: str, setting: ScoreSetting) -> str:
    if formula and setting.power != 1:
        formula = f"({formula}) ^ {setting.power:g}"
    return f"max({formula}, {setting.floor:g})" if formula and setting.floor else formula
