"""What a table of cells says: which settings lead, and whether assortativity foretells accuracy."""

import numpy as np
import pandas as pd

from ..evaluation.pairing import NO_SCORE, metric_of


def leaderboard(cells: pd.DataFrame) -> pd.DataFrame:
    """Order the cells of one dataset and ratio by accuracy, or by the dataset's usual ``metric`` if they name one.

    Parameters
    ----------
    cells : DataFrame
        Rows of a sweep's table.

    Returns
    -------
    DataFrame
        The same rows, best first, with ``rank`` and ``behind``, the mean paired difference from the leader.

    Examples
    --------
    >>> import assortlab as al
    >>> cells = al.evaluate(al.load("karate"), ratios=0.5, runs=20)
    >>> al.sweeps.leaderboard(cells)[["rank", "score"]]
       rank    score
    0     1     none
    1     2  jaccard
    """
    ranked = cells.sort_values(metric := metric_of(cells), ascending=False, kind="stable", ignore_index=True)
    ranks = ranked[metric].rank(method="min", ascending=False, na_option="bottom").astype(int)
    return ranked.assign(rank=ranks, behind=ranked[metric].max() - ranked[metric])


def spearman(first: pd.Series, second: pd.Series) -> float | None:
    """Spearman's rank correlation where both are defined; None with under three such pairs, or no variation."""
    pairs = np.column_stack([first.to_numpy(float), second.to_numpy(float)])
    pairs = pairs[np.isfinite(pairs).all(axis=1)]
    if len(pairs) < 3 or not np.ptp(pairs, axis=0).all():
        return None
    return float(np.corrcoef(pd.DataFrame(pairs).rank().to_numpy().T)[0, 1])


def correlations(cells: pd.DataFrame) -> pd.DataFrame:
    """Whether assortativity foretells accuracy: Spearman's coefficient of each with the error reduction.

    Parameters
    ----------
    cells : DataFrame
        Rows of a sweep's table.

    Returns
    -------
    DataFrame
        A row for each ``classifier``: the coefficients for ``edge`` and ``node`` assortativity, and the number of
        ``graphs``, original or reweighted, that they are over. With fewer than three they are NaN.

    Examples
    --------
    >>> import assortlab as al
    >>> karate, scores = al.load("karate"), ["none", "jaccard", "pa"]
    >>> cells = al.evaluate(karate, scores=scores, ratios=0.5, runs=8).merge(al.assortativity_table(karate, scores))
    >>> al.sweeps.correlations(cells)[["classifier", "graphs"]]
                  classifier  graphs
    0  prior-wvrn-relaxation       3
    """
    rows = [
        (name, *(spearman(own[measure], own["error_reduction"]) for measure in ("edge", "node")), len(own))
        for name, own in cells.groupby("classifier", sort=False)
    ]
    return pd.DataFrame(rows, columns=["classifier", "edge", "node", "graphs"]).astype({"edge": float, "node": float})


SCALES, ADDS = "scales edges", "adds edges"


def gains_over_original(cells: pd.DataFrame) -> pd.DataFrame:
    """The reweighted cells, with what each gains over the original graph under the same classifier.

    That is `assortativity_gain`, and `metric_gain` in the dataset's metric. `change` says whether its score only scales
    the edges or adds some. A cell whose original is not in the table is left out.
    """
    keys = [name for name in ("dataset", "classifier", "ratio") if name in cells]
    metrics = cells["metric"] if "metric" in cells else ["accuracy"] * len(cells)
    cells = cells.assign(value=[row[metric] for row, metric in zip(cells.to_dict("records"), metrics, strict=True)])
    is_original = cells["score"] == NO_SCORE
    pairs = cells[~is_original].merge(
        cells.loc[is_original, [*keys, "edge", "value"]], on=keys, suffixes=("", "_before")
    )
    adds = pairs["edges_added"] > 0 if "edges_added" in pairs else np.zeros(len(pairs), bool)
    return pairs[[*keys, "score"]].assign(
        change=np.where(adds, ADDS, SCALES),
        assortativity_gain=pairs["edge"] - pairs["edge_before"],
        metric_gain=pairs["value"] - pairs["value_before"],
    )


def gain_correlations(gains: pd.DataFrame) -> pd.DataFrame:
    """For each classifier and kind of change in `gains_over_original`: whether the two gains go together.

    `spearman` is over its `cells`. `raised` counts those that gain assortativity, and `both` those of them that gain in
    the metric too.
    """
    rows = []
    for (classifier, change), own in gains.groupby(["classifier", "change"], sort=False):
        raised = own["assortativity_gain"] > 0
        counts = len(own), raised.sum(), (raised & (own["metric_gain"] > 0)).sum()
        rows.append((classifier, change, spearman(own["assortativity_gain"], own["metric_gain"]), *counts))
    columns = ["classifier", "change", "spearman", "cells", "raised", "both"]
    return pd.DataFrame(rows, columns=columns).astype({"spearman": float})
