"""The parts of the Compare page that show one dataset, whether its cells were computed here or by a sweep."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import pandas as pd
import streamlit as st

import assortlab as al

from .. import charts
from ..server import text
from ..widgets import downloads, gains
from . import heat_map

_QUESTION = "Which score and classifier suit this graph?"
_BOARD = {
    "accuracy": ("Accuracy (%)", "%.1f", "The share of hidden nodes that get their true class, as a mean over splits."),
    "behind": ("Behind the best", "%.1f", "The mean paired difference from the leader, in points."),
    "gain": ("Gain", "%+.1f", "The mean paired difference from the baseline, in points."),
    "gain_low": ("95% from", "%+.1f", al.evaluation.ASSUMPTIONS["interval"]),
    "gain_high": ("95% to", "%+.1f", al.evaluation.ASSUMPTIONS["interval"]),
    "won": ("Splits won (%)", "%.0f", "The share of splits in which it beat the baseline."),
    "lost": ("Splits lost (%)", "%.0f", "The share of splits in which the baseline beat it."),
    "auc": ("AUC (%)", "%.1f", "How well the probabilities rank the nodes: 50 is chance, and 100 is perfect."),
    "macro_f1": ("Macro F1 (%)", "%.1f", "Precision and recall, with all classes counting alike."),
    "average_precision": (
        "Average precision (%)",
        "%.1f",
        "How well the rarer of two classes is brought to the top, where chance is its share. With more, their mean.",
    ),
}
Code = Callable[..., None]
"""Draws the Code menu of a result, given `key` and `about`. An uploaded sweep has none."""


def caption(subject: str, cells: pd.DataFrame) -> str:
    """For the cells of one dataset, which `subject` names."""
    names = cells["classifier"].unique()
    method = al.export.classifier_title(names[0]) if len(names) == 1 else f"{len(names)} classifiers"
    return al.export.caption_of(cells.assign(dataset=f"{subject}, {method}"))


def overview(
    subject: str,
    cells: pd.DataFrame,
    judged: pd.DataFrame,
    scores: Sequence[str],
    classifiers: Sequence[str],
    explore: Mapping[str, object] | None,
) -> None:
    """The verdict on `judged`, and the heat map of `cells`. `explore` has the settings that open a cell, if any do."""
    with st.container(gap="xxsmall"):
        if cells.empty:
            st.subheader(_QUESTION, anchor=False)
            st.caption("Each classifier is tried on the original graph and on each reweighted one.")
        else:
            verdict = al.evaluation.best_verdict(judged)
            st.markdown(_QUESTION)
            st.subheader(text.markdown(verdict.sentence), anchor=False)
            source = f"From {caption(subject, cells.assign(baseline='none'))}."
            notes = [*verdict.notes, source, *_how_to_read(cells, scores, classifiers, explore)]
            st.caption(text.markdown(" ".join(notes)))
    heat_map.show(cells, scores, classifiers, explore)


def _how_to_read(
    cells: pd.DataFrame, scores: Sequence[str], classifiers: Sequence[str], explore: object
) -> Iterator[str]:
    first = cells.iloc[0]
    if first["known"] + first["tested"] < first["nodes"]:
        yield al.evaluation.share_of(first)
    baseline = al.export.baseline_title(first["baseline"], classifiers)
    metric = al.evaluation.metric_of(cells)
    values = "accuracies" if metric == "accuracy" else f"{charts.METRICS[metric]}, this dataset's usual metric"
    yield f"Percentages are {values}, and the other cells are the points gained over {baseline}."
    if not any(entry.weighs_evidence for entry in al.list_classifiers() if entry.name in classifiers):
        yield "Methods that are not shown here, such as Auto, may do better."
    if explore is not None:
        yield "Click a cell to open it in Explore."
    if len(cells) > 1:
        yield (
            f"The best of {len(scores) * len(classifiers):,} cells is an optimistic estimate, since some of its lead "
            "is luck: check it on other splits."
        )


def tools(
    subject: str, cells: pd.DataFrame, scores: Sequence[str], classifiers: Sequence[str], code: Code | None = None
) -> None:
    """The heat map's downloads."""
    about = caption(subject, cells)
    with st.container(horizontal=True):
        downloads.chart(al.export.gains_chart(cells, scores, classifiers), "heat-map", about=about, label="Heat map")
        downloads.table(cells, "cells", about=about, label="Every cell")
        if code:
            code(key="cells-code", about=about)


def leaderboard(subject: str, cells: pd.DataFrame) -> None:
    ranked, metric = al.sweeps.leaderboard(cells), al.evaluation.metric_of(cells)
    paired = al.evaluation.against_baseline(ranked, metric)
    # The metric that ranks the rows comes first, beside the differences in it.
    order = list(dict.fromkeys([metric, "behind", *paired, *_BOARD]))
    board = ranked[["rank", "classifier", "score"]].join(100 * ranked.assign(**paired)[order])
    board.loc[al.evaluation.is_baseline(ranked), list(paired)] = None
    heading = st.container(horizontal=True, vertical_alignment="center")
    shown = methods(board, _BOARD, height=280 if len(board) > 7 else "auto")
    with heading:
        st.subheader("Leaderboard", anchor=False)
        downloads.table(shown, "leaderboard", about=caption(subject, cells), decimals=1)
    st.caption(f"**95% from, to.** {al.evaluation.ASSUMPTIONS['interval']}")


def methods(table: pd.DataFrame, numbers: Mapping[str, tuple[str, str, str]], **details: Any) -> pd.DataFrame:
    """Show a row for each method, and return the table as it is titled. `numbers` have a title, format and meaning."""
    table = table.assign(
        classifier=table["classifier"].map(al.export.classifier_title), score=table["score"].map(al.export.score_title)
    )
    titles = {name: numbers[name][0] if name in numbers else name.capitalize() for name in table.columns}
    formats = {
        name: st.column_config.NumberColumn(title, format=format, help=about)
        for name, (title, format, about) in numbers.items()
    }
    st.dataframe(table, column_config=titles | formats, hide_index=True, placeholder="", **details)
    return table.rename(columns=titles)


def curves_heading() -> None:
    st.subheader("Accuracy against the labelled share", anchor=False, help="Each panel has its own scale.")


def curves(subject: str, cells: pd.DataFrame, code: Code | None = None) -> None:
    chart, about = replace(al.export.curves_chart(cells), shared_scale=False), caption(subject, cells)
    charts.show(chart, "curves")
    with st.container(horizontal=True, vertical_alignment="center"):
        downloads.chart(chart, "curves", about=about)
        downloads.table(cells, "curves", about=about)
        if code:
            code(key="curves-code", about=about)
        st.caption(text.markdown(f"From {about}."))


def scatter(cells: pd.DataFrame, about: str) -> None:
    st.subheader("Does more assortativity mean more accuracy?", anchor=False, help=gains.ABOUT)
    gains.show(cells, about)
