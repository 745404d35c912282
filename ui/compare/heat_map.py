"""Every classifier against every score, as a heat map of the gain over the baseline."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

import assortlab as al

from ..charts import html_tables
from ..server import text

_HELPS, _HURTS = "#2b83d9", "#e0702a"
_LEAST_SCALE = 2.0


def show(
    cells: pd.DataFrame, scores: Sequence[str], classifiers: Sequence[str], explore: Mapping[str, object] | None
) -> None:
    """`cells` are those finished so far, of one dataset and ratio. `explore` has the settings that links add."""
    chart = al.export.gains_chart(cells, scores, classifiers)
    found = {(row["classifier"], row["score"]): row for row in cells.to_dict("records")}
    gains = np.abs(chart.values[np.isfinite(chart.values)])
    # One wild cell should not wash out all the others.
    scale = max(_LEAST_SCALE, float(np.quantile(gains, 0.95)) if gains.size else 0)
    best = cells["accuracy"].max()

    def cell(down: int, across: int) -> str:
        if (row := found.get((classifiers[down], scores[across]))) is None:
            return "<td><span>&nbsp;</span></td>"
        points = chart.values[down, across]
        flags = {
            "best": row["accuracy"] == best,
            "hollow": row["accuracy"] <= row["majority"],
            "base": np.isnan(points),
        }
        shade = "transparent" if flags["base"] else _shade(points / scale) if round(points, 1) else "var(--wash)"
        link = None if explore is None else {**explore, "score": row["score"], "classifier": row["classifier"]}
        about = f"{chart.rows[down]}, {chart.columns[across]}\n{_details(row, points)}"
        styles = " ".join(name for name, flag in flags.items() if flag)
        content = html_tables.cell(chart.texts[down][across], about, link)
        return f'<td class="{styles}" style="background-color:{shade}">{content}</td>'

    explained = {entry.name: f"{entry.explanation} ({entry.name})" for entry in al.list_classifiers()}
    rows = [
        html_tables.row_name(chart.rows[down], explained.get(name, ""))
        + "".join(cell(down, across) for across in range(len(scores)))
        for down, name in enumerate(classifiers)
    ]
    explained = {entry.name: entry.explanation for entry in al.list_scores()}
    header = html_tables.headings("Classifier") + "".join(
        f'<th scope="col" title="{text.html(explained.get(name, ""))}">{text.html(title)}</th>'
        for name, title in zip(scores, chart.columns, strict=True)
    )
    html_tables.show("heat" + " dense" * (len(rows) > 10), "Gain by classifier and score", header, rows, _key(scale))


def _details(row: Mapping[Any, Any], points: float) -> str:
    accuracy = f"Accuracy {row['accuracy']:.1%}"
    if np.isnan(points):
        return accuracy
    ends = (100 * row["gain_low"], 100 * row["gain_high"])
    interval = "" if np.isnan(ends[0]) else " (95% interval {:+.1f} to {:+.1f})".format(*ends)
    return (
        f"{accuracy}, {points:+.1f} points{interval}\nBetter in {row['won']:.0%} of splits, worse in {row['lost']:.0%}"
    )


def _shade(share: float) -> str:
    return f"{_HELPS if share > 0 else _HURTS}{round(10 + 150 * min(abs(share), 1)):02x}"


def _key(scale: float) -> str:
    gradient = f"linear-gradient(90deg,{_shade(-1)},{_shade(0)},{_shade(1)})"
    return (
        f'<div class="key"><span>Hurts by {scale:.0f} points <i class="scale" style="background:{gradient}"></i> '
        f'helps by {scale:.0f}</span><span><i class="best"></i> Highest accuracy</span>'
        '<span><i class="hollow"></i> No better than always naming the largest class</span></div>'
    )
