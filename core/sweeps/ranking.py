"""What a table of cells says: which settings lead, and whether assortativity foretells accuracy."""

import numpy as np
import pandas as pd

from ..evaluation.pairing import metric_of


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
