"""The first screen: the verdict, the numbers before and after, and the curves."""

from typing import Any

import pandas as pd
import streamlit as st

import assortlab as al

from .. import charts
from ..server import settings, text
from ..server.cache import cached
from ..server.internals import DeltaGenerator
from ..widgets import controls, downloads, graph_picker, verdicts
from ..widgets.reweighting import Reweighting
from .runs import Question, Result

ABOUT_EDGE = "How much of the weight stays within classes: 1 is all of it, 0 is chance, below 0 unlike nodes link."
ABOUT_NODE = "Like edge assortativity, but each class's links are divided among its nodes, so large classes count less."
ABOUT_KEPT = "An edge that scores 0 is deleted. A node that loses every edge is cut off, and can only be guessed."
_ABOUT_METRIC = {
    "accuracy": "The share of the hidden labels that are found",
    "macro_f1": "Precision and recall, with all classes counting alike",
    "auc": "How well a class's hidden members are ranked above other nodes (0.5 is chance)",
    "average_precision": "How well the rare class is brought to the top (its share of the nodes is chance)",
}


@cached
def _verdict(question: Question, metric: str, _table: pd.DataFrame) -> al.Verdict:
    return al.verdict(_table, score=question.score, ratio=question.splits.ratio)


@cached
def _reasons(reweighting: Reweighting) -> list[str]:
    return reweighting.changes.sentences()


def _choice_note(reweighting: Reweighting) -> list[str]:
    if (chosen := reweighting.chosen) == reweighting:
        return []
    choice = "keeps the original" if chosen.score == "none" else f"chooses {chosen.setting.title}"
    return [f"In the picture's split, {reweighting.setting.title} {choice}."]


def show_verdict(result: Result, sides: list[Reweighting]) -> None:
    question, rows = result.question, result.rows
    metric = al.evaluation.metric_of(rows)
    verdict = _verdict(question, metric, result.table)
    with st.container(key="verdict"):
        verdicts.show(verdict.tone, verdict.sentence, [*verdict.notes, *_choice_note(sides[-1])])

    edge, node, right, kept, best = st.container(key="numbers").columns([5, 5, 6, 5, 4], vertical_alignment="center")
    with best.container(gap=None):
        _offer_best(sides[-1])
        if reasons := _reasons(sides[-1].chosen):
            with st.popover("What it changed", type="tertiary", width="stretch", key="reasons"):
                st.markdown(text.markdown("\n".join(reasons)))
    _before_and_after(edge, "Edge assortativity", rows["edge"], ABOUT_EDGE)
    _before_and_after(node, "Node assortativity", rows["node"], ABOUT_NODE)
    name, about = charts.METRICS[metric], f"{_ABOUT_METRIC[metric]}, as a mean over {question.splits.runs:,} splits."
    if ratio := question.splits.ratio:
        whole = question.graph.labelled_count == question.graph.node_count
        title = f"{name} at {al.percent(ratio)} {'labelled' if whole else 'of the labels'}"
        about += f" {al.evaluation.share_of(rows.iloc[0])}"
    elif al.Backtest.parse(question.splits.splits or ""):
        title = f"{name} in the backtest"
    else:
        title = text.markdown(f"{name}, {question.splits.words}")
    _before_and_after(right, title, rows[metric], about)
    cut_off, counts = int(rows["nodes_cut_off"].iloc[-1]), rows["edges_kept"] + rows["edges_added"]
    kept.metric(
        "Edges" if rows["edges_added"].any() else "Edges kept",
        " → ".join(f"{count:,}" for count in counts),
        f"{al.counted(cut_off, 'node')} cut off",
        delta_color="orange" if cut_off else "off",
        delta_arrow="off",
        help=ABOUT_KEPT,
    )
    for side, value in zip(sides, rows["edge"], strict=True):
        if pd.isna(value):
            when = "After reweighting: " if side.score != "none" else "Before reweighting: " * (len(sides) > 1)
            st.caption(f"{when}{al.assortativity(side.after).reason or 'Assortativity is undefined.'}")
            break


def _offer_best(reweighting: Reweighting) -> None:
    if (chosen := reweighting.chosen) == reweighting:
        label, score = "Find the best score", "best"
        about = "Tries the scores on each split's known labels, and keeps the original unless one clearly helps."
    else:
        label, score = "Keep this choice", chosen.score
        about = text.markdown(f"Use {chosen.setting.title} in every split.")
    st.button(label, key="best", width="stretch", help=about, on_click=settings.write, args=("score", score))


def _before_and_after(place: DeltaGenerator, title: str, values: pd.Series, about: str) -> None:
    change = values.iloc[-1] - values.iloc[0]
    shown = ["–" if pd.isna(value) else f"{value:z.3f}" for value in values]
    place.metric(
        title,
        "undefined" if values.isna().all() else " → ".join(shown),
        None if pd.isna(change) or len(values) == 1 else f"{change:+z.3f}",
        # Only the verdict judges: a rise in assortativity, or even in accuracy, may be bad news.
        delta_color="off",
        delta_arrow="auto" if abs(change) >= 0.0005 else "off",
        help=about,
    )


@cached
def _chart(question: Question, metric: str, _table: pd.DataFrame) -> al.export.Chart:
    if question.splits.ratio:
        return al.export.curves_chart(_table, metric=metric)
    return al.export.bars_chart(_table, "classifier", metric, by="score")


def show_curves(result: Result) -> None:
    table, splits = result.table, result.question.splits
    metric = controls.pick_metric(default=result.question.graph.metric, label_visibility="collapsed")
    chart = None
    if table[metric].isna().all():
        undefined = f"{charts.METRICS[metric]} is undefined here, because the hidden nodes are all in one class."
        st.container(key="no-curves").info(undefined)
    else:
        chart = _chart(result.question, metric, table)
        charts.show(chart, "curves", mark=splits.ratio, height=320 if splits.ratio else 200)
    bands = ", with bands of one standard deviation" if splits.ratio else ""
    caption = f"{result.about}. Means{bands}. {graph_picker.picked().caption}"
    st.caption(text.markdown(caption), help=controls.ABOUT_METRICS)
    # The progress bar takes the download menus' place, so that the previous result's menus vanish at once.
    if result.progress:
        st.progress(*result.progress)
        if splits.splits is None:
            label = f"Stop at {al.counted(splits.runs, 'run')}"
            about = "Take the result on the screen as the final one, so that it can be saved."
            st.button(label, key="enough", type="tertiary", help=about, on_click=_stop_at, args=(splits,))
    else:
        with st.container(horizontal=True, key="results"):
            _offer_downloads(result, chart, metric)


def _stop_at(splits: controls.SplitChoice) -> None:
    settings.write("runs", splits.runs)
    if splits.ratios:
        settings.write("ratios", splits.ratios)


def _offer_downloads(result: Result, chart: al.export.Chart | None, metric: str) -> None:
    downloads.table(result.table, "results", about=result.about)
    if chart:
        downloads.chart(chart, metric, "download-curves", about=result.about)
    question, picked = result.question, graph_picker.picked()
    recipe = al.export.recipe("evaluate", [(picked.source, picked.options)], **question.arguments, **result.judged_by)
    downloads.code(*recipe, "reproduce-evaluate", about=result.about)

    def report() -> str:
        judged: dict[str, Any] = {"score": question.score, "ratio": question.splits.ratio}
        code = recipe.titled(result.about).python
        return al.export.reweighting_report(question.graph, result.table, **judged, reading=picked.report, code=code)

    about = "One HTML file to send: the data, the verdict and its evidence. It opens offline."
    look = {"type": "tertiary", "icon": ":material/description:", "help": about}
    downloads.button("Report", report, "report", "html", "download-report", about=result.about, **look)
