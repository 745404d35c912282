"""The body of the Compare page, which is drawn again as results come in."""

import time
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

import assortlab as al

from ..charts import common as charts
from ..charts import curves as compare_curves
from ..charts import heat_map as compare_heat
from ..charts import scatter as compare_charts
from ..server import text
from ..widgets import downloads

_NUMBERS_EVERY, _CHARTS_EVERY = 0.6, 6.0
_BOARD = {
    "rank": ("Rank", "%d", "By mean accuracy."),
    "accuracy": ("Accuracy", "%.1f%%", "The share of hidden nodes that get their true class, as a mean over splits."),
    "behind": ("Behind the best", "%.1f", "The mean paired difference from the leader, in points."),
    "gain": ("Gain", "%+.1f", "The mean paired difference from no reweighting with the same classifier, in points."),
    "gain_sd": ("Spread of gain", "±%.1f", "The standard deviation of that difference over the splits, in points."),
    "won": ("Splits won", "%.0f%%", "The share of splits in which it beat no reweighting."),
    "lost": ("Splits lost", "%.0f%%", "The share of splits in which no reweighting beat it."),
    "auc": ("AUC", "%.3f", "How well the probabilities rank the nodes: 0.5 is chance, and 1 is perfect."),
}
_IN_PERCENT = ["accuracy", "behind", "gain", "gain_sd", "won", "lost"]


class View:
    """For one dataset at one ratio. `explore` has the settings that open that dataset, or is None if none do."""

    def __init__(
        self,
        dataset: str,
        ratio: float,
        scores: Sequence[str],
        classifiers: Sequence[str],
        explore: Mapping[str, object] | None,
    ) -> None:
        self._dataset, self._ratio, self._explore = dataset, ratio, explore
        self._scores, self._classifiers = scores, classifiers
        self._headline = st.empty()
        self._heat = st.empty()
        self.status, self.tools = st.container(), st.container(horizontal=True)
        self._board, self._curves, self._scatter = st.empty(), st.empty(), st.empty()
        self._drawings, self._cells_drawn = 0, -1
        self._next_numbers, self._next_charts = 0.0, time.monotonic() + _CHARTS_EVERY

    @property
    def is_due(self) -> bool:
        return time.monotonic() >= self._next_numbers

    def draw(self, table: pd.DataFrame, *, final: bool) -> None:
        """`table` has the finished cells, of any dataset and ratio."""
        own = table[table["dataset"] == self._dataset]
        cells = own[own["ratio"] == self._ratio]
        if final or len(cells) != self._cells_drawn:
            self._draw_numbers(cells, final)
        if len(cells) and (final or time.monotonic() >= self._next_charts):
            self._drawings += 1
            with self._curves.container():
                self._draw_curves(own, final)
            with self._scatter.container():
                self._draw_scatter(table[table["ratio"] == self._ratio], final)
            self._next_charts = time.monotonic() + _CHARTS_EVERY
        if len(cells):
            self._next_numbers = time.monotonic() + _NUMBERS_EVERY

    def _draw_numbers(self, cells: pd.DataFrame, final: bool) -> None:
        self._cells_drawn = len(cells)
        with self._headline.container(gap="xxsmall"):
            self._draw_headline(cells)
        with self._heat.container():
            compare_heat.show(cells, self._scores, self._classifiers, self._explore)
        if len(cells):
            with self._board.container():
                self._draw_board(cells, final)
            if final:
                with self.tools:
                    downloads.chart("heat-map", partial(_printed_heat_map, cells), label="Heat map")

    def _draw_headline(self, cells: pd.DataFrame) -> None:
        wanted = len(self._scores) * len(self._classifiers)
        sentence = _best(cells, whole=len(cells) >= wanted) if len(cells) else "Which score suits which classifier?"
        st.subheader(text.markdown(sentence), anchor=False)
        click = "Click a cell to open it in Explore. " if self._explore is not None else ""
        st.caption(
            f"Points of accuracy gained over no reweighting, on the same splits, with {al.percent(self._ratio)} "
            f"of the labels known. {click}The best of {wanted:,} cells is an optimistic estimate, since some of its "
            "lead is luck: check it with another seed."
        )

    def _draw_board(self, cells: pd.DataFrame, final: bool) -> None:
        board = al.sweeps.leaderboard(cells)
        with st.container(horizontal=True, vertical_alignment="bottom"):
            st.subheader("Leaderboard", anchor=False, help="Splits overlap, so there are no p-values.")
            if final:
                downloads.table(board, "leaderboard")
        shown = board.assign(score=board["score"].map(compare_heat.score_title))
        shown[_IN_PERCENT] *= 100
        shown.loc[board["score"] == "none", ["gain", "gain_sd", "won", "lost"]] = None
        formats = {
            name: st.column_config.NumberColumn(title, format=format, help=about)
            for name, (title, format, about) in _BOARD.items()
        }
        st.dataframe(
            shown[["rank", "score", "classifier", *list(_BOARD)[1:]]],
            column_config={"score": "Score", "classifier": "Classifier", **formats},
            hide_index=True,
            placeholder="",
            height=280 if len(shown) > 7 else "auto",
        )

    def _draw_curves(self, cells: pd.DataFrame, final: bool) -> None:
        with st.container(horizontal=True, vertical_alignment="bottom"):
            st.subheader("Accuracy against the labelled share", anchor=False, help="Each panel has its own scale.")
            if final:
                downloads.curves(cells, "accuracy")
        charts.show(
            compare_curves.small_multiples(cells, one_scale=False), key=f"curves-{0 if final else self._drawings}"
        )

    def _draw_scatter(self, cells: pd.DataFrame, final: bool) -> None:
        about = "Error reduction is the share of errors avoided, compared with always naming the largest class."
        st.subheader("Does assortativity foretell accuracy?", anchor=False, help=about)
        by_classifier = al.sweeps.correlations(cells)
        for measure, column in zip(("edge", "node"), st.columns(2, gap="medium"), strict=True):
            with column:
                st.markdown(_correlation(cells, measure, by_classifier[measure].dropna()))
                charts.show(compare_charts.scatter(cells, measure), key=f"{measure}-{0 if final else self._drawings}")
                if final:
                    draw = partial(al.export.scatter_figure, cells, measure, "error_reduction", by="score")
                    downloads.chart(f"{measure}-assortativity", draw)


def _printed_heat_map(cells: pd.DataFrame) -> Any:
    gains = cells.pivot_table(index="classifier", columns="score", values="gain", sort=False)
    return al.export.heat_map_figure(100 * gains, label="Gain in points")


def _best(cells: pd.DataFrame, *, whole: bool) -> str:
    ranked = al.sweeps.leaderboard(cells)
    best, plain = ranked.iloc[0], ranked[ranked["score"] == "none"]
    so_far = "" if whole else " so far"
    if best["accuracy"] <= best["majority"]:
        return f"Nothing{so_far} beats always naming the largest class, which gets {best['majority']:.1%} right."
    if len(plain) and plain.iloc[0]["behind"] == 0:
        best = plain.iloc[0]
        return f"Reweighting does not pay{so_far}: without it, {best['classifier']} gets {best['accuracy']:.1%} right."
    lead = f", {100 * plain.iloc[0]['behind']:.1f} points above the best without reweighting" if len(plain) else ""
    score = compare_heat.score_title(best["score"])
    return f"Best{so_far}: {score} with {best['classifier']}, at {best['accuracy']:.1%}{lead}."


def _correlation(cells: pd.DataFrame, measure: str, by_classifier: pd.Series) -> str:
    overall = al.sweeps.spearman(cells[measure], cells["error_reduction"])
    if overall is None:
        return "Spearman's coefficient is undefined here: it needs three cells, and both values must vary."
    datasets = cells["dataset"].nunique()
    over = f"{len(cells):,} cells" + (f" of {datasets} datasets" if datasets > 1 else "")
    if len(by_classifier) < 2:
        return f"Spearman's coefficient is **{overall:z.2f}** over {over}.".replace("-", "−")
    # Taken together, the cells differ more by classifier than by score.
    median, low, high = by_classifier.quantile([0.5, 0, 1])
    return (
        f"Spearman's coefficient is **{median:z.2f}** for the median classifier, from {low:z.2f} to {high:z.2f}. "
        f"Over all {over} it is {overall:z.2f}."
    ).replace("-", "−")
