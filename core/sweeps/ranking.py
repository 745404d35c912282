"""What a table of cells says: which settings lead, and whether assortativity foretells accuracy."""

import numpy as np
import pandas as pd


def leaderboard(cells: pd.DataFrame) -> pd.DataFrame:
    """The cells of one dataset and ratio, best first. `behind` is the mean paired difference from the leader."""
    ranked = cells.sort_values("accuracy", ascending=False, kind="stable", ignore_index=True)
    ranks = ranked["accuracy"].rank(method="min", ascending=False).astype(int)
    return ranked.assign(rank=ranks, behind=ranked["accuracy"].max() - ranked["accuracy"])


def spearman(first: pd.Series, second: pd.Series) -> float | None:
    """Spearman's rank correlation where both are defined; None with under three such pairs, or no variation."""
    pairs = np.column_stack([first.to_numpy(float), second.to_numpy(float)])
    pairs = pairs[np.isfinite(pairs).all(axis=1)]
    if len(pairs) < 3 or not np.ptp(pairs, axis=0).all():
        return None
    return float(np.corrcoef(pd.DataFrame(pairs).rank().to_numpy().T)[0, 1])


def correlations(cells: pd.DataFrame) -> pd.DataFrame:
    """For each classifier, `spearman` of its error reduction with each assortativity, over its number of `graphs`."""
    rows = [
        (name, *(spearman(own[measure], own["error_reduction"]) for measure in ("edge", "node")), len(own))
        for name, own in cells.groupby("classifier", sort=False)
    ]
    return pd.DataFrame(rows, columns=["classifier", "edge", "node", "graphs"]).astype({"edge": float, "node": float})
