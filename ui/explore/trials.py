"""The runs behind Explore: the first few are shown at once, and more are added until all are there."""

import time
from collections import deque
from dataclasses import dataclass
from itertools import pairwise

import pandas as pd
import streamlit as st

import assortlab as al

from ..server import jobs, shell
from ..server.cache import cached
from ..widgets.reweighting import reweighted

_FIRST_SECONDS = 0.1
_NEARLY_DONE = 0.15
_DRAWING_SECONDS = 0.4
"""A browser on the same machine needs the cores for this long to draw the first results."""
_SLICE_SECONDS = 1.0
"""The page is drawn again this often, which is also when it answers a click on the graph."""


@dataclass(frozen=True)
class Question:
    graph: al.Graph
    score: str
    classifier: str
    ratio: float
    ratios: tuple[float, ...]
    """Those on the curves, `ratio` among them."""
    runs: int
    seed: int

    @property
    def scores(self) -> list[str]:
        return list(dict.fromkeys(["none", self.score]))


@cached
def _splits(
    graph: al.Graph, score: str, classifier: str, ratio: float, seed: int, runs: range, progress: al.Progress
) -> pd.DataFrame:
    """Each score is run alone, so that a change of score finds the original graph's runs in the cache."""
    table = al.evaluate(
        reweighted(graph, score),
        scores="none",
        classifiers=classifier,
        ratios=ratio,
        seed=seed,
        runs=len(runs),
        first_run=runs.start,
        per_split=True,
        progress=progress,
    )
    return table.assign(score=score)


class Trials:
    """What one visitor has measured so far. It holds no graph, so that it costs the session little."""

    def __init__(self, question: Question) -> None:
        first = min(2 * al.get_classifier(question.classifier).batch_size(question.graph), 16)
        cuts = [0, *range(first, question.runs, 6 * first), question.runs]
        nearest_first = sorted(question.ratios, key=lambda ratio: abs(ratio - question.ratio))
        self._waiting = deque((ratio, range(*cut)) for cut in pairwise(cuts) for ratio in nearest_first)
        self._parts: list[pd.DataFrame] = []
        self._done, self._total, self._seconds = 0, question.runs * len(question.ratios), 0.0
        self._timed, self._resume_at = 0, 0.0
        self.summary = pd.DataFrame()

    def _advance(self, question: Question, seconds: float, progress: al.Progress) -> None:
        deadline = time.monotonic() + seconds
        while self._waiting and (
            time.monotonic() < deadline or not self._parts or 0 < self._seconds_left < _NEARLY_DONE
        ):
            (ratio, runs), started = self._waiting[0], time.monotonic()
            setting = (question.classifier, ratio, question.seed, runs, progress)
            self._parts += [_splits(question.graph, score, *setting) for score in question.scores]
            self._waiting.popleft()
            self._done += len(runs)
            # The first runs also pay for compiling and preparing, so they say little about the rest.
            if self._done > len(runs):
                self._seconds, self._timed = self._seconds + time.monotonic() - started, self._timed + len(runs)
        self._parts = [pd.concat(self._parts)]
        self.summary = al.summarise(self._parts[0])

    def start(self, question: Question) -> None:
        seconds = jobs.estimate(question.graph, question.classifier, splits=4)
        with jobs.job("Classifying", seconds=seconds) as progress:
            self._advance(question, _FIRST_SECONDS, progress)
        self._resume_at = time.monotonic() + _DRAWING_SECONDS

    @property
    def _seconds_left(self) -> float:
        return self._seconds * (self._total - self._done) / max(self._timed, 1)

    def show_progress(self) -> None:
        if self._waiting:
            left = f", {jobs.duration(self._seconds_left)} left" if self._seconds_left > jobs.QUICK else ""
            st.progress(self._done / self._total, text=f"First results: adding more runs{left}")

    def refine(self, question: Question) -> None:
        """Once the page is drawn: add runs for a moment, and draw it again."""
        if self._waiting:
            with shell.messages():
                with jobs.job("Adding the remaining runs", seconds=self._seconds_left, bar=False) as progress:
                    while time.monotonic() < self._resume_at:
                        time.sleep(0.02)
                        progress(0, 1)
                    # On a busy server, drawing the page again must not take most of the time.
                    self._advance(question, max(_SLICE_SECONDS, 2 * jobs.run_seconds()), progress)
                st.rerun()


def started(question: Question) -> Trials:
    """This visitor's trials for the question, with at least the first runs done."""
    graph = question.graph
    methods = (al.ScoreSetting.parse(question.score, graph).score(graph), al.get_classifier(question.classifier))
    key = (vars(question) | {"graph": graph.digest}, [method.version for method in methods])
    kept_key, trials = st.session_state.get("_trials", (None, None))
    if kept_key != key:
        trials = Trials(question)
        trials.start(question)
        st.session_state["_trials"] = key, trials
    return trials
