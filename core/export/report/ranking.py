"""The report on a ranked list, and its chart."""

from collections.abc import Iterable, Sequence

import numpy as np

from ...graph import Graph
from ...ranking.quality import Quality, budget
from ...scores.setting import NO_REWEIGHTING
from ..charts import Chart, Panel, Series
from ..disclosure import chosen_columns
from ..figures import chart_bytes, figure
from ..palette import distinct_colours
from ..tables import guard_note, table_bytes
from .rendering import Reading, data_address, picture, positions, render

_MOST_ROWS = 20_000
"""A longer list would make the report too large to send."""
_MOST_DRAWN = 30
_CURVE_BUDGETS = 5
"""The curve goes on to this many times the rows that are checked."""


def found_chart(quality: Quality, top: int) -> Chart:
    """The cases found against the nodes checked, around a budget of `top` rows."""
    curve = quality.curve(_CURVE_BUDGETS * top)
    series = [
        Series(str(method), str(method), rows["checked"].tolist(), rows["found"].to_numpy(float))
        for method, rows in curve.groupby("method", sort=False)
    ]
    return Chart(
        kind="lines",
        panels=[Panel("", series)],
        by="method",
        x_title="Nodes checked",
        y_title="Share of the cases found",
    )


def ranking_contents(graph: Graph, columns: Iterable[str] = ()) -> str:
    """What a ranking's report tells its reader about the nodes, for its sender."""
    chosen = "".join(f", “{name}”" for name in chosen_columns(graph, columns))
    return f"It holds the id{chosen} of the candidates, the examples and the nodes between, and no other column."


def ranking_report(
    quality: Quality,
    *,
    top: int | None = None,
    threshold: float | None = None,
    reading: Reading = (),
    code: str = "",
    columns: Sequence[str] = (),
) -> str:
    """Report on a ranked list, for a reader who has nothing else at hand.

    Parameters
    ----------
    quality : Quality
        From `ranking.assess`.
    top, threshold : optional
        Where the list is cut, as for `rank`. With neither, after 100 rows, or a quarter of a short list.
    reading : io.Report or list of str, optional
        The import report, or your own sentences on where the data is from.
    code : str, optional
        The code that repeats the result.
    columns : list of str, optional
        The node columns that the list and its reasons may give, names included. By default none.

    Returns
    -------
    str
        One HTML page that needs no network and runs no script.

    Examples
    --------
    >>> import assortlab as al
    >>> found = al.ranking.find(al.load("karate"), positives=["4", "5", "6"])
    >>> "Linked to" in al.export.ranking_report(al.ranking.assess(found), top=5)
    True
    """
    found = quality.ranking
    graph, examples, rows = found.graph, found.examples, budget(found, top, threshold)
    chosen, length = chosen_columns(graph, columns), min(rows, _MOST_ROWS)
    table, paths = (
        found.table(length, threshold, columns=chosen),
        found.paths(found.listed(length, threshold)[:_MOST_DRAWN]),
    )
    curves = quality.has_figures and chart_bytes(figure(found_chart(quality, rows)))
    return render(
        "ranking.html",
        graph,
        reading,
        columns=chosen,
        found=found,
        quality=quality,
        rows=rows,
        threshold=threshold,
        table=table,
        own=[name for name in table.columns if name not in ("node", "rank", "score", "reasons")],
        attached=(data_address(table_bytes(table), "text/csv"), guard_note(table)),
        confirmed=graph.ids[examples.checked & examples.members],
        rejected=int(np.sum(examples.checked & examples.others)),
        curves=curves and data_address(curves, "image/svg+xml"),
        paths=paths,
        role_colours=distinct_colours(len(paths.classes)),
        drawn=min(len(table), _MOST_DRAWN),
        picture=picture(paths, positions(paths), paths.labels),
        score=None if found.score == NO_REWEIGHTING else found.score.score(graph),
        code=code,
    )
