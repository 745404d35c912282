"""Apply a score to a graph."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np
from scipy import sparse

from .._utils.arrays import Floats
from ..edge_lists import places_among
from ..errors import InputError
from ..graph import UNLABELLED, Graph
from ..masks import known_mask
from .edges import Edges
from .mixtures import check_values, edge_list, matching_scale, mixed, outcome
from .setting import NO_REWEIGHTING, ScoreLike, ScoreSetting


def score_settings(scores: "ScoreLike | Iterable[ScoreLike]", graph: Graph) -> dict[str, ScoreSetting]:
    """The distinct scores, checked, under the names that tables give them."""
    named: dict[str, ScoreSetting] = {}
    for score in scores if isinstance(scores, Iterable) and not isinstance(scores, str) else [scores]:
        setting = ScoreSetting.parse(score, graph).resolved(graph)
        name, copies = str(setting), 1
        while named.get(name, NO_REWEIGHTING if name == "none" else setting) != setting:
            copies += 1
            name = f"{setting} {copies}"
        named[name] = setting
    return named


def with_known_labels(graph: Graph, known: Iterable[Any] | None) -> Edges:
    """What a score that learns is given. Accepted labels are our own predictions, so it gets none of them."""
    return Edges(graph, np.where(known_mask(graph, known), graph.evidence_labels, UNLABELLED))


def settled(graph: Graph, score: ScoreLike, known: Iterable[Any] | None) -> tuple[Edges, ScoreSetting]:
    """What the score may see, and the setting to apply: for `best`, that of the score which it chose."""
    setting = ScoreSetting.parse(score, graph).resolved(graph)
    entry = setting.score()
    edges = with_known_labels(graph, known) if entry.uses_labels else Edges(graph)
    if entry.choose is None:
        return edges, setting
    chosen = ScoreSetting.parse(entry.choose(edges)).resolved()
    return edges, chosen if chosen == NO_REWEIGHTING else chosen.with_options(strength=setting.strength)


def at_full_strength(edges: Edges, setting: ScoreSetting) -> Floats | sparse.csr_array:
    result = outcome(setting.score(), edges, setting.options)
    if not isinstance(result, np.ndarray):
        if setting.power != 1 or setting.floor:
            raise InputError(f"The score {setting.name!r} makes its own edges, so it takes neither power nor floor.")
        return result
    if setting.power != 1:
        with np.errstate(over="ignore"):
            result = result**setting.power
        check_values(result, edges, f"The score {str(setting)!r}", "Lower the power.")
    return np.maximum(result, setting.floor) if setting.floor else result


def scaled_weights(edges: Edges, setting: ScoreSetting, factors: Floats) -> Floats:
    with np.errstate(over="ignore"):
        weight = factors * edges.weight
    check_values(weight, edges, f"The weight under {str(setting)!r}", "Scale the score or the weights down.")
    return weight


def _result(edges: Edges, setting: ScoreSetting) -> Floats | sparse.csr_array:
    """A factor for each edge, or the new weights."""
    if not (share := setting.strength):
        return np.ones(len(edges))
    result = at_full_strength(edges, setting)
    if share == 1:
        return result
    if not isinstance(result, np.ndarray):
        return mixed(edges.graph, result, share)
    return 1 - share + share * matching_scale(edges.graph, scaled_weights(edges, setting, result)) * result


def edge_scores(graph: Graph, score: ScoreLike, *, known: Iterable[Any] | None = None) -> Floats:
    """Each edge's score, without reweighting.

    Parameters
    ----------
    graph : Graph
    score, known
        As `reweight` takes them.

    Returns
    -------
    ndarray
        One value for each edge, zeros included, in the order of `graph.source` and `graph.target`. For a score that
        adds edges, it is what the weight of each of the graph's own edges is multiplied by.

    Examples
    --------
    >>> import assortlab as al
    >>> int(al.edge_scores(al.load("karate"), "cn").sum() / 3)  # Each triangle has three edges.
    45
    """
    if isinstance(result := _result(*settled(graph, score, known)), np.ndarray):
        return result
    places = places_among(edge_list(result)[:2], (graph.source, graph.target), graph.node_count)
    return np.append(result.data, 0)[places] / graph.weight


def reweight(graph: Graph, score: ScoreLike, *, known: Iterable[Any] | None = None) -> Graph:
    """The graph with each weight multiplied by its edge's score, or with the edges that the score makes.

    An edge that scores 0 disappears.

    Parameters
    ----------
    graph : Graph
    score : str or callable
        A name such as `jaccard`, `equivalence:k=5,strength=0.5` or `blend+knn`, an edge column, or a function of
        `Edges`.
    known : ids or boolean mask, optional
        The nodes whose labels a score may learn from, by default all that have one. Few scores do. Those labels
        cannot be hidden afterwards; to evaluate such a score, give it to `evaluate`.

    Returns
    -------
    Graph
        With the same nodes and labels. After `best`, its `chosen_score` says which score that was.

    Examples
    --------
    >>> import assortlab as al
    >>> karate = al.load("karate")
    >>> karate.edge_count, al.reweight(karate, "jaccard").edge_count
    (78, 67)
    """
    if (asked := ScoreSetting.parse(score, graph)) == NO_REWEIGHTING:
        return graph.with_weights(graph.weight)
    edges, setting = settled(graph, asked, known)
    if isinstance(result := _result(edges, setting), np.ndarray):
        after = graph.with_weights(scaled_weights(edges, setting, result))
    else:
        after = graph.with_edges(*edge_list(result))
    if not asked.score(graph).uses_labels:
        return after
    seen = edges.graph.labels != UNLABELLED
    if graph.labels_seen is not None:
        seen |= graph.labels_seen
    return replace(after, labels_seen=seen, chosen_score=None if setting == asked else str(setting))
