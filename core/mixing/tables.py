"""What reweighting does to the mixing."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from ..graph import Graph
from ..scores.registry import list_scores
from ..scores.reweighting import reweight, score_settings
from ..scores.setting import ScoreLike
from .changes import edge_changes
from .coefficients import assortativity
from .null_model import null_assortativity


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
        By default every score that the graph allows and that needs no labels.
    known : ids or boolean mask, optional
        As for `reweight`. Assortativity is still measured with all the labels.
    shuffles, seed : int, optional
        As for `null_assortativity`.

    Returns
    -------
    DataFrame
        A row for each `score`: `edge` and `node` assortativity, the original `edges_kept`, the `nodes_cut_off` from
        every edge, label `informativeness`, and `edges_added`.
        With `shuffles`, also `chance_low`, `chance_high` and `p_value` for the edge form.

    Examples
    --------
    >>> import assortlab as al
    >>> al.assortativity_table(al.load("karate"), ["none", "jaccard"])["edges_kept"].tolist()
    [78, 67]
    """
    rows = []
    chosen = [score.name for score in list_scores(graph) if not score.uses_labels] if scores is None else scores
    for name, setting in score_settings(chosen, graph).items():
        after = reweight(graph, setting, known=known)
        mixing, changes = assortativity(after), edge_changes(graph, after)
        counts = [changes.kept, int(changes.cut_off.sum())]
        rows.append([name, mixing.edge, mixing.node, *counts, mixing.informativeness, changes.added])
        if shuffles is not None:
            null = null_assortativity(after, shuffles=shuffles, seed=seed)
            rows[-1] += [null.low, null.high, null.p_value] if null else [np.nan] * 3
    columns = ["score", "edge", "node", "edges_kept", "nodes_cut_off", "informativeness", "edges_added"]
    columns += [] if shuffles is None else ["chance_low", "chance_high", "p_value"]
    return pd.DataFrame(rows, columns=columns).astype({"edge": float, "node": float, "informativeness": float})
