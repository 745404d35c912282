"""The report on a prediction."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from ...evaluation.trust import Assessment
from ...explain import reliance
from ..disclosure import chosen_columns, disclosed
from ..tables import guard_note, table_bytes
from .rendering import Reading, data_address, picture, positions, render

_MOST_ATTACHED = 2_000_000
"""Cells. A larger table would make the report too large to send."""
_MOST_OWN_COLUMNS = 4


def prediction_report(result: Assessment, *, reading: Reading = (), code: str = "", columns: Sequence[str] = ()) -> str:
    """Report on a prediction, for a reader who has nothing else at hand.

    Parameters
    ----------
    result : Assessment
        From `trust.assess`.
    reading : io.Report or list of str, optional
        The import report, as from ``io.read(...).report()``, or your own sentences on where the data is from.
    code : str, optional
        The code that repeats the result.
    columns : list of str, optional
        The node columns to include, such as names. By default none, since they may not be for the reader's eyes.

    Returns
    -------
    str
        One HTML page that needs no network and runs no script. It holds the nodes' ids and their known or
        predicted classes. Of a column that is not among `columns` it gives neither the values nor the title.

    Examples
    --------
    >>> import assortlab as al
    >>> karate = al.load("karate")
    >>> result = al.trust.assess(karate, "vote2", known=al.known_ids(karate, 0.5))
    >>> "17 of the 34" in al.export.prediction_report(result)
    True
    """
    graph, found, held = result.graph, result.classification, result.held_out
    setting = result.method.score
    chosen = chosen_columns(graph, columns)
    rare = result.rare_class if len(result.predictions) else None
    order = "confidence" if rare is None else f"p_{rare}"
    predictions = disclosed(result.predictions, graph, chosen).sort_values(order, ascending=False, kind="stable")
    suspects = disclosed(held.suspects(), graph, chosen) if held else predictions[:0]
    classes = pd.DataFrame({"class": graph.classes, "known": graph.class_sizes})
    classes["predicted"] = np.bincount(found.predicted[found.to_predict], minlength=len(classes))
    if held and result.has_figures:
        classes = classes.join(held.per_class().drop(columns="class"))
    is_auto = result.method.classifier.weighs_evidence and held is not None
    return render(
        "prediction.html",
        graph,
        reading,
        columns=chosen,
        result=result,
        rare=rare,
        setting=setting,
        score=None if result.score == "none" else setting.score(graph),
        classifier=result.method.classifier,
        classes=classes.sort_values("known", ascending=False, kind="stable"),
        evidence=reliance.behind(found) if is_auto else None,
        picture=picture(found.graph, positions(found.graph), found.predicted),
        names=graph.node_attributes[graph.name_column] if graph.name_column in chosen else graph.ids,
        predictions=predictions,
        suspects=suspects,
        own_columns=lambda table, of_suspects: _own_columns(table, graph.classes, of_suspects),
        attached=_attached,
        code=code,
    )


def _own_columns(table: pd.DataFrame, classes: Sequence[str], of_suspects: bool) -> list[str]:
    """The first of the user's columns, among them the node's name."""
    ours = {"node", "predicted", "confidence"}
    ours |= {"label", "p_label"} if of_suspects else {"reached", "unfamiliar", *(f"p_{name}" for name in classes)}
    return [name for name in table.columns if name not in ours][:_MOST_OWN_COLUMNS]


def _attached(table: pd.DataFrame) -> tuple[str, str | None] | None:
    """The whole table as the address of a CSV file, with a note if that changed any cell."""
    return (data_address(table_bytes(table), "text/csv"), guard_note(table)) if table.size <= _MOST_ATTACHED else None
