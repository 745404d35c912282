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
    # A quantile, so that one outlier does not make all other cells pale.
    scale = max(_LEAST_SCALE, float(np.quantile(gains, 0.95)) if gains.size else 0)
    metric = al.evaluation.metric_of(cells)
    best = cells[metric].max()

    def cell(down: int, across: int) -> str:
        if (row := found.get((classifiers[down], scores[across]))) is None:
            return "<td><span>&nbsp;</span></td>"
        points = chart.values[down, across]
        flags = {
            "best": row[metric] == best,
            "hollow": row[metric] <= al.evaluation.guessing(row, metric),
            "base": np.isnan(points),
        }
        shade = "transparent" if flags["base"] else _shade(points / scale) if round(points, 1) else "var(--wash)"
        link = None if explore is None else {**explore, "score": row["score"], "classifier": row["classifier"]}
        about = f"{chart.rows[down]}, {chart.columns[across]}\n{_details(row, metric, points)}"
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
    style = "heat" + (" dense" if len(rows) > 10 else "")
    html_tables.show(style, "Gain by classifier and score", header, rows, _key(scale, metric))


def _details(row: Mapping[Any, Any], metric: str, points: float) -> str:
    value = f"{al.export.METRIC_TITLES[metric]} {row[metric]:.1%}"
    if np.isnan(points):
        return value
    _, low, high, won, lost = al.evaluation.against_baseline(row, metric).values()
    interval = "" if np.isnan(low) else f" (95% interval {100 * low:+.1f} to {100 * high:+.1f})"
    return f"{value}, {points:+.1f} points{interval}\nBetter in {won:.0%} of splits, worse in {lost:.0%}"


def _shade(share: float) -> str:
    return f"{_HELPS if share > 0 else _HURTS}{round(10 + 150 * min(abs(share), 1)):02x}"


def _key(scale: float, metric: str) -> str:
    highest = al.export.METRIC_TITLES[metric] if metric == "auc" else metric.replace("_", " ")
    gradient = f"linear-gradient(90deg,{_shade(-1)},{_shade(0)},{_shade(1)})"
    return (
        f'<div class="key"><span>Hurts by {scale:.0f} points <i class="scale" style="background:{gradient}"></i> '
        f'helps by {scale:.0f}</span><span><i class="best"></i> Highest {highest}</span>'
        '<span><i class="hollow"></i> No better than always naming the largest class</span></div>'
    )
