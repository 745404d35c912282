"""The report on whether a reweighting helps."""

from typing import Any

import pandas as pd

from ..._utils.validation import percent
from ...classifiers.registry import CLASSIFIERS
from ...evaluation.pairing import METRIC_NAMES, NO_SCORE, metric_of
from ...evaluation.splits import known_ids
from ...evaluation.verdicts.rows import share_of
from ...evaluation.verdicts.score import verdict
from ...graph import Graph
from ...mixing import assortativity_table, edge_changes
from ...scores.reweighting import reweight
from ...scores.setting import ScoreSetting
from ...times import Backtest
from ..charts import curves_chart
from ..figures import chart_bytes, figure
from ..titles import classifier_title
from .rendering import Reading, data_address, picture, positions, render


def reweighting_report(
    graph: Graph,
    results: pd.DataFrame,
    *,
    score: str,
    ratio: float | None = None,
    reading: Reading = (),
    code: str = "",
) -> str:
    """Report on one score and one classifier, for a reader who has nothing else at hand.

    Parameters
    ----------
    graph : Graph
        Before reweighting.
    results : DataFrame
        The table of `evaluate` or of a sweep, for this graph and one classifier, with the scores `none` and `score`.
    score : str
    ratio : float, optional
        The labelled share that the verdict is about; by default the table's first.
    reading : io.Report or list of str, optional
        The import report, as from ``io.read(...).report()``, or your own sentences on where the data is from.
    code : str, optional
        The code that repeats the result.

    Returns
    -------
    str
        One HTML page that needs no network and runs no script.

    Examples
    --------
    >>> import assortlab as al
    >>> karate = al.load("karate")
    >>> page = al.export.reweighting_report(karate, al.evaluate(karate, ratios=0.5), score="jaccard")
    >>> "Jaccard hurts" in page
    True
    """
    setting = ScoreSetting.parse(score, graph)
    scores = list(dict.fromkeys([NO_SCORE, score := str(setting)]))
    results = results[results["score"].isin(scores)]
    share = results["ratio"].iloc[0] if ratio is None and len(results) else ratio
    # The pictures need one graph, so a score that learns gets one split's labels.
    known = known_ids(graph, share) if setting.score(graph).uses_labels else None
    mixing = results if "edge" in results else assortativity_table(graph, scores, known=known)
    judged = verdict(results, mixing, score=score, ratio=ratio)
    rows: dict[str, Any] = {
        name: results[results["score"] == name].set_index("ratio", drop=False).sort_index() for name in scores
    }
    chosen = rows[score].loc[share]
    after, start = reweight(graph, setting, known=known), positions(graph)
    changes = edge_changes(graph, after)
    pictures = {"Original": picture(graph, start, graph.labels)}
    if score != NO_SCORE:
        pictures["Reweighted"] = picture(after, positions(after, start), graph.labels)
    metric = metric_of(results) if pd.notna(chosen[metric_of(results)]) else "accuracy"
    curves = len(rows[score]) > 1 and data_address(
        chart_bytes(figure(curves_chart(results, metric=metric))), "image/svg+xml"
    )
    return render(
        "reweighting.html",
        graph,
        reading,
        verdict=judged,
        setting=setting,
        score=None if score == NO_SCORE else setting.score(graph),
        classifier=CLASSIFIERS.all().get(chosen["classifier"]),
        classifier_title=classifier_title(chosen["classifier"]),
        chosen=chosen,
        backtest=Backtest.parse(chosen["splits"]),
        judged_by=METRIC_NAMES[metric],
        share=share_of(chosen),
        pairs=[(percent(at), rows[NO_SCORE].loc[at], row) for at, row in rows[score].iterrows()],
        mixing=[mixing[mixing["score"] == name].iloc[0] for name in (NO_SCORE, score)],
        fates=changes.fates().to_dict("records"),
        why=changes.sentences(),
        curves=curves,
        pictures=pictures,
        code=code,
    )
