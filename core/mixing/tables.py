"""What reweighting does to the mixing."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from .._utils.arrays import Array
from ..graph import Graph
from ..scores.registry import list_scores
from ..scores.reweighting import ScoreLike, reweight, score_settings
from .coefficients import assortativity, labelled_edges, normalised
from .null_model import null_assortativity


def _linked_nodes(graph: Graph) -> int:
    """How many nodes have a neighbour other than themselves."""
    return int(np.count_nonzero(graph.degree) - np.sum(graph.degree[graph.source[graph.source == graph.target]] == 1))


def assortativity_table(
    graph: Graph,
    scores: Iterable[ScoreLike] | None = None,
    *,
    known: Iterable[Any] | None = None,
    shuffles: int | None = None,
    seed: int = 0,
) -> pd.DataFrame:
    """Measure assortativity under several reweightings.

    Parameters
    ----------
    graph : Graph
    scores : iterable of str or callable, optional
        By default every score.
    known : ids or boolean mask, optional
        As for `reweight`. Assortativity is still measured with all the labels.
    shuffles, seed : int, optional
        As for `null_assortativity`.

    Returns
    -------
    DataFrame
        A row for each `score`: `edge` and `node` assortativity, `edges_kept`, the `nodes_cut_off` from every edge, and
        label `informativeness`. With `shuffles`, also `chance_low`, `chance_high` and `p_value` for the edge form.

    Examples
    --------
    >>> import assortlab as al
    >>> al.assortativity_table(al.load("karate"), ["none", "jaccard"])["edges_kept"].tolist()
    [78, 67]
    """
    rows = []
    chosen = [score.name for score in list_scores()] if scores is None else scores
    for name, setting in score_settings(chosen, graph).items():
        after = reweight(graph, setting, known=known)
        mixing = assortativity(after)
        cut_off = _linked_nodes(graph) - _linked_nodes(after)
        rows.append([name, mixing.edge, mixing.node, after.edge_count, cut_off, mixing.informativeness])
        if shuffles is not None:
            null = null_assortativity(after, shuffles=shuffles, seed=seed)
            rows[-1] += [null.low, null.high, null.p_value] if null else [np.nan] * 3
    columns = ["score", "edge", "node", "edges_kept", "nodes_cut_off", "informativeness"]
    columns += [] if shuffles is None else ["chance_low", "chance_high", "p_value"]
    return pd.DataFrame(rows, columns=columns).astype({"edge": float, "node": float, "informativeness": float})


def edge_fates(before: Graph, after: Graph) -> pd.DataFrame:
    """The edges within a class and those between classes: their number and share of the weight, before and after."""
    columns: dict[str, Array] = {}
    for when, graph in (("before", before), ("after", after)):
        source, target, weight = labelled_edges(graph)
        between = graph.labels[source] != graph.labels[target]
        columns[f"edges_{when}"] = np.bincount(between[source != target], minlength=2)
        columns[f"weight_{when}"] = normalised(np.bincount(between, weight / weight.max(initial=0), 2))
    return pd.DataFrame({"ends": ["same class", "different classes"], **columns})
