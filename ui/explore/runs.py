"""The runs behind Explore: the first few are shown at once, and more are added until all are there."""

import time
from collections import deque
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise
from typing import Any, NamedTuple

import pandas as pd
import streamlit as st

import assortlab as al

from .. import charts
from ..server import cache, jobs, settings, shell
from ..widgets.controls import SplitChoice
from ..widgets.reweighting import reweighted
from . import first_paint

_FIRST_SECONDS = 0.03
_NEARLY_DONE = 0.06
_DRAWING_SECONDS = 0.15
_SLICE_SECONDS = 1.0
"""The page is drawn again this often, which is also when it answers a click on the graph."""


@dataclass(frozen=True)
class Question:
    graph: al.Graph
    score: str
    classifier: str
    splits: SplitChoice
    graph_title: str
    """With its class column."""

    @property
    def weighs_evidence(self) -> bool:
        return al.get_classifier(self.classifier).weighs_evidence

    @property
    def subject(self) -> str:
        """The graph, its class and the method, for captions and the names of files."""
        method = (al.ScoreSetting.parse(self.score, self.graph).title, al.get_classifier(self.classifier).title)
        return ", ".join([self.graph_title, *method])

    @property
    def scores(self) -> list[str]:
        return list(dict.fromkeys(["none", self.score]))

    @property
    def arguments(self) -> dict[str, Any]:
        """Those of `al.evaluate`."""
        return {"scores": self.scores, "classifiers": [self.classifier], **self.splits.options}


@dataclass(frozen=True)
class Result:
    """All that the first screen, its downloads and its code are drawn from."""

    question: Question
    """With the shares and runs that the table really has."""
    table: pd.DataFrame
    progress: tuple[float, str] | None
    """How far the work has come, until it is finished."""

    @property
    def about(self) -> str:
        return self.question.splits.caption(self.question.subject)

    @property
    def judged_by(self) -> dict[str, str]:
        """For `al.evaluate`: the metric, unless it is the graph's usual one."""
        metric = al.evaluation.metric_of(self.table)
        return {} if metric == self.question.graph.metric else {"metric": metric}

    @property
    def rows(self) -> pd.DataFrame:
        """Before and after, at the chosen share."""
        ratio = self.question.splits.ratio
        return self.table if ratio is None else self.table[self.table["ratio"] == ratio]


def swept(graph: al.Graph, grid: al.sweeps.Grid, progress: al.Progress | None) -> pd.DataFrame:
    """The grid's table. Only the runs that no page has kept are computed."""
    sweep = al.sweeps.Sweep({graph.name: graph}, grid, cache.results)
    deque(sweep.compute(progress=progress, reweight=reweighted), maxlen=0)
    return sweep.table()


@cache.cached
def _table(question: Question, progress: al.Progress | None = None) -> pd.DataFrame:
    """Visitors who ask at the same time wait for one of them."""
    return swept(question.graph, al.sweeps.Grid(**question.arguments), progress)


class _Stage(NamedTuple):
    splits: SplitChoice
    new_runs: int
    shown: bool
    """False for one that has fewer shares than the page shows already."""


def _stages(question: Question) -> list[_Stage]:
    """Rounds of more and more runs. Each stage of a round adds one share, starting with the chosen one."""
    splits = question.splits
    learns = al.ScoreSetting.parse(question.score, question.graph).score(question.graph).uses_labels
    first = 2 if learns else min(2 * al.get_classifier(question.classifier).batch_size(question.graph), 16)
    nearest_first = sorted(splits.ratios, key=lambda ratio: abs(ratio - (splits.ratio or 0)))
    shares = [tuple(sorted(nearest_first[: count + 1])) for count in range(len(nearest_first))] or [()]
    return [
        _Stage(replace(splits, ratios=ratios, runs=runs), runs - before, not before or ratios == splits.ratios)
        for before, runs in pairwise([0, *range(first, splits.runs, 6 * first), splits.runs])
        for ratios in shares
    ]


def _metric(graph: al.Graph) -> str:
    """The verdict goes by the metric of the curves. Error reduction is accuracy on another scale."""
    chosen = settings.read("metric", graph.metric, partial(settings.one_of, charts.METRICS))
    return "accuracy" if chosen == "error_reduction" else chosen


class Schedule:
    """How far one visitor's question has come. It holds no graph, so that it costs the session little."""

    def __init__(self, question: Question) -> None:
        stages = _stages(question)
        self._waiting = deque(stages if _table.peek(question) is None else stages[-1:])
        self._done, self._total = 0, sum(stage.new_runs for stage in self._waiting)
        self._timed_runs, self._timed_seconds = 0, 0.0
        seconds = jobs.estimate(question.graph, question.classifier, splits=4, scores=question.scores)
        with jobs.job("Classifying", seconds=seconds) as progress:
            self._advance(question, _FIRST_SECONDS, progress)
        self._is_new = True

    def _advance(self, question: Question, seconds: float, progress: al.Progress) -> None:
        deadline = time.monotonic() + seconds
        while self._waiting and (
            time.monotonic() < deadline + jobs.crowding_seconds()
            or not self._done
            or 0 < self._seconds_left < _NEARLY_DONE
        ):
            stage, started = self._waiting[0], time.monotonic()
            table = _table(replace(question, splits=stage.splits), progress)
            if stage.shown:
                self._shown = stage.splits, table
            # The first runs also pay for compiling and preparing, so they say little about the rest.
            if self._done:
                self._timed_runs += stage.new_runs
                self._timed_seconds += time.monotonic() - started
            self._done += self._waiting.popleft().new_runs

    @property
    def _seconds_left(self) -> float:
        return self._timed_seconds * (self._total - self._done) / max(self._timed_runs, 1)

    def result(self, question: Question) -> Result:
        splits, table = self._shown
        left = f", {jobs.duration(self._seconds_left)} left" if self._seconds_left > jobs.QUICK else ""
        progress = (self._done / self._total, f"First results: adding more runs{left}") if self._waiting else None
        return Result(replace(question, splits=splits), table.assign(metric=_metric(question.graph)), progress)

    def let_the_answer_draw(self) -> None:
        """A browser draws all that has reached it before it shows any, and the charts take it longest."""
        if self._is_new and st.context.url and not first_paint.is_pending():
            time.sleep(_DRAWING_SECONDS)
        self._is_new = False

    def refine(self, question: Question) -> None:
        """Once the page is drawn: add runs for a moment, and draw it again."""
        if self._waiting:
            with shell.messages():
                with jobs.job("Adding the remaining runs", seconds=self._seconds_left, bar=False) as progress:
                    # On a busy server, drawing the page again must not take most of the time.
                    self._advance(question, max(_SLICE_SECONDS, 2 * jobs.run_seconds()), progress)
                st.rerun()


def started(question: Question) -> Schedule:
    """This visitor's schedule for the question, with at least the first runs done."""
    graph = question.graph
    methods = (al.ScoreSetting.parse(question.score, graph).score(graph), al.get_classifier(question.classifier))
    key = (vars(question) | {"graph": graph.digest}, [method.version for method in methods])
    kept_key, schedule = st.session_state.get("_schedule", (None, None))
    if kept_key != key:
        schedule = Schedule(question)
        st.session_state["_schedule"] = key, schedule
    return schedule
