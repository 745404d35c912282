"""Which of the node columns a network sorts by."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from .._utils.arrays import Floats
from .._utils.stopping import checkpoint
from ..graph import UNLABELLED, Graph
from ..node_features import typed
from ..scores.reweighting import reweight, score_settings
from ..scores.setting import ScoreLike
from .coefficients import apart_by_chance, normalised


def column_assortativity(
    graph: Graph, scores: Iterable[ScoreLike] = ("none",), *, known: Iterable[Any] | None = None
) -> pd.DataFrame:
    """Find what a network sorts by: the assortativity of the class and of every node column.

    Numbers and dates get Newman's numeric form, the weighted correlation between the two ends of an edge. Edges with
    a gap at either end are left out, and so are free text and columns that identify the nodes.

    Parameters
    ----------
    graph : Graph
    scores : iterable of str or callable, default ("none",)
        The reweightings to measure under.
    known : ids or boolean mask, optional
        As for `reweight`.

    Returns
    -------
    DataFrame
        A row for each column and score, the strongest under the first score first: `column`; `kind`, which is "class",
        "category", "yes/no", "number" or "date"; `score`; `assortativity`, NaN where undefined; and `nodes`, the number
        that have a value.

    Examples
    --------
    >>> import assortlab as al
    >>> karate = al.load("karate", weight="none")
    >>> with_degree = karate.with_features(pd.DataFrame({"friends": karate.degree}))
    >>> al.column_assortativity(with_degree)[["column", "assortativity"]].round(3)
        column  assortativity
    0    class          0.718
    1  friends         -0.476
    """
    graph = graph.without_accepted()
    columns: list[tuple[str, str, Floats]] = []
    if graph.labelled_count:
        columns.append(("class", "class", np.where(graph.labels == UNLABELLED, np.nan, graph.labels)))
    for name, screened in graph.screen_columns().items():
        if screened.kind != "text" and not screened.reason:
            kind, values = typed(graph.node_attributes[name])
            if kind == "category":
                codes = pd.factorize(values)[0]
                values = np.where(codes < 0, np.nan, codes)
            columns.append((name, kind, values))
    reweighted = {
        name: reweight(graph, setting, known=known) for name, setting in score_settings(scores, graph).items()
    }
    groups = [
        [
            (name, kind, score, _of_values(after, values, kind in ("number", "date")), np.sum(~np.isnan(values)))
            for score, after in reweighted.items()
        ]
        for name, kind, values in columns
    ]
    groups.sort(key=lambda rows: -np.nan_to_num(abs(rows[0][3]), nan=-1) if rows else 0)
    rows = [row for group in groups for row in group]
    return pd.DataFrame(rows, columns=["column", "kind", "score", "assortativity", "nodes"])


def _of_values(graph: Graph, values: Floats, is_numeric: bool) -> float:
    """Without a mixing matrix, since a column may have as many values as there are nodes."""
    checkpoint()
    ends = values[np.stack([graph.source, graph.target])]
    both = ~np.isnan(ends).any(axis=0)
    ends, weight = ends[:, both], graph.weight[both]
    if not both.any() or ends.min() == ends.max():
        return np.nan
    weight = normalised(weight / weight.max())
    if is_numeric:
        ends = (ends - ends.mean(axis=0) @ weight) / np.ptp(ends)
        return float((ends[0] * ends[1]) @ weight / ((ends**2).mean(axis=0) @ weight))
    shares = np.bincount(ends.ravel().astype(int), np.tile(weight, 2)) / 2
    return float(1 - weight[ends[0] != ends[1]].sum() / apart_by_chance(shares))
