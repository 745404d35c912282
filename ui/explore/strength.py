"""Accuracy and assortativity against the strength of the chosen score."""

from dataclasses import replace

import pandas as pd
import streamlit as st

import assortlab as al

from .. import charts
from ..server import cache, jobs, text
from ..widgets import controls, downloads
from .runs import Question, swept
from .structure import SECONDS_UNASKED

_STRENGTHS = (0.0, 0.25, 0.5, 0.75, 1.0)
_MOST_RUNS = 16
_ABOUT = "At strength 0 the graph is the original. At 1 all the weight follows the score, and between the two they mix."


def _scores(question: Question) -> dict[str, float]:
    """Each score's text, with its strength. That of 0 is the original, whose runs the page has already."""
    setting = al.ScoreSetting.parse(question.score, question.graph)
    strengths = sorted({*_STRENGTHS, setting.strength})
    return {str(setting.with_options(strength=share)) if share else "none": share for share in strengths}


def _grid(question: Question) -> al.sweeps.Grid:
    splits = question.splits
    few = replace(splits, ratios=(splits.ratio,) if splits.ratio else (), runs=min(splits.runs, _MOST_RUNS))
    return al.sweeps.Grid(scores=list(_scores(question)), classifiers=[question.classifier], **few.options)


@cache.cached
def _table(question: Question, progress: al.Progress | None = None) -> pd.DataFrame:
    table = swept(question.graph, _grid(question), progress)
    table.insert(2, "strength", table["score"].map(_scores(question)))
    return table


def show(question: Question) -> None:
    if question.score == "none":
        return
    st.subheader("How strong should it be?", anchor=False, help=_ABOUT)
    graph, grid = question.graph, _grid(question)
    seconds = jobs.estimate(graph, question.classifier, splits=grid.runs, scores=grid.scores[1:-1])
    if not controls.wanted("strengths", "Try other strengths", seconds, limit=SECONDS_UNASKED):
        return
    with jobs.job("Trying other strengths", seconds=seconds) as progress:
        table = _table(question, progress)
    setting = al.ScoreSetting.parse(question.score, graph)
    about = al.export.caption_of(table.assign(dataset=question.subject))
    # One line, in the score's own colour.
    line = table.assign(score=str(setting.with_options(strength=1))).drop(columns="majority")
    for column, measure in zip(st.columns(2, gap="medium"), (graph.metric, "edge"), strict=True):
        with column:
            chart = al.export.curves_chart(line, metric=measure, x="strength")
            charts.show(chart, f"strength-{measure}", mark=setting.strength, height=220)
    with st.container(horizontal=True, vertical_alignment="center"):
        downloads.table(table, "strength", about=about)
        st.caption(text.markdown(f"From {about}. The vertical line is the present strength."))
