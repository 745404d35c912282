"""Methods × datasets as a paper prints them, and the methods' ranks across the datasets."""

import pandas as pd
import streamlit as st

import assortlab as al

from ..charts import html_tables
from ..server import settings, text
from ..widgets import downloads
from .request import pick_baseline
from .view import Code, methods

_MOST_ROWS = 30
"""A longer table scrolls."""
_METRICS = {"usual": "Each dataset's usual one"} | {
    name: al.export.METRIC_TITLES[name] for name in ("accuracy", "auc", "macro_f1", "average_precision")
}
_RANKS = {
    "mean_rank": ("Mean rank", "%.2f", "1 is the best on a dataset. Ties share a rank."),
    "won": ("Datasets won", "%d", "On how many datasets it beat the baseline."),
    "lost": ("Datasets lost", "%d", "On how many datasets the baseline beat it."),
    "p": ("p", "%.3f", "Wilcoxon's signed-rank test against the baseline, two-sided."),
    "p_holm": ("p, corrected", "%.3f", "After Holm's correction for the number of methods."),
}


def heading() -> None:
    st.subheader("The table for a paper", anchor=False)


def show(cells: pd.DataFrame, about: str, code: Code | None = None) -> None:
    """Without `code`, the cells are a sweep's. Their baseline is then fixed, but the ranks may have another."""
    with st.container(horizontal=True, vertical_alignment="bottom"):
        chosen = settings.choice("table_metric", "Metric", _METRICS, width=240)
        metric = None if chosen == "usual" else chosen
        table = al.export.methods_table(cells, metric=metric)
        makers: dict[str, downloads.Make] = {"tex": table.latex, "md": table.markdown, "xlsx": table.excel}
        downloads.files("Table", makers, "methods", "download-methods", about=about, note="LaTeX needs booktabs.")
        if code:
            code(key="methods-code", about=about, metric=metric)
    rows = [
        html_tables.row_name(method)
        + "".join(
            f'<td class="{"raised" if best else ""}">{text.html(cell)}</td>' for cell, best in zip(*row, strict=True)
        )
        for method, *row in zip(table.frame.index, table.frame.to_numpy(), table.best.to_numpy().tolist(), strict=True)
    ]
    html_tables.show(
        "beside narrow" + (" long" if len(rows) > _MOST_ROWS else ""),
        "Methods by dataset",
        html_tables.headings("Method", *table.frame.columns),
        rows,
    )
    st.caption(text.markdown(table.caption))
    if cells["dataset"].nunique() > 1:
        _ranks(cells, metric, own_baseline=code is None)


def _ranks(cells: pd.DataFrame, metric: str | None, *, own_baseline: bool) -> None:
    st.subheader("Ranks across the datasets", anchor=False)
    if al.sweeps.unfinished(cells):
        st.caption("Ranks and their tests need every method's result on every dataset.")
        return
    baseline = cells["baseline"].iloc[0]
    if own_baseline:
        scores, classifiers = (cells[name].unique().tolist() for name in ("score", "classifier"))
        baseline = pick_baseline(scores, classifiers, name="sweep_baseline", default=baseline)
    ranks = al.sweeps.mean_ranks(cells, baseline=baseline, metric=metric)
    shown = methods(ranks[["classifier", "score", *_RANKS]], _RANKS)
    st.caption(f"Over {ranks['datasets'].iloc[0]} datasets. {al.evaluation.ASSUMPTIONS['ranks']}")
    downloads.table(shown, "ranks", about=al.export.caption_of(cells.assign(baseline=baseline)))
