"""What the ranking was asked for, and the work that answers it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pandas as pd
import streamlit as st

import assortlab as al

from ...server import jobs, text
from ...server.cache import cached
from ...widgets import label_edits
from ...widgets.graph_picker import Picked
from .. import trial
from .examples import Sought

CONFIRMED, REJECTED = "confirmed", "rejected"


@cached
def _found(graph: al.Graph, options: dict[str, Any]) -> al.ranking.Ranking:
    return al.ranking.find(graph, **options)


@cached
def _quality(graph: al.Graph, options: dict[str, Any]) -> al.ranking.Quality:
    return al.ranking.assess(_found(graph, options))


@cached
def _table(graph: al.Graph, options: dict[str, Any], top: int | None, threshold: float | None) -> pd.DataFrame:
    return _found(graph, options).table(top, threshold)


@dataclass(frozen=True)
class Request:
    picked: Picked
    sought: Sought
    classifier: str
    score: str
    seed: int
    ratio: float | None = None
    """For a trial on a fully labelled graph, the share of the labels that stays known."""

    @cached_property
    def graph(self) -> al.Graph:
        return trial.graph(self.picked.graph, self.ratio, self.seed)

    @cached_property
    def checks(self) -> dict[str, str]:
        """Whether each candidate that was checked is confirmed or rejected. A trial takes no checks."""
        return {} if self.ratio else self.picked.marks(self.sought.checks, self.sought.column(self.picked))

    def check(self, node: str, outcome: str | None) -> None:
        """From a callback. None puts the node back on the list."""
        marks = {self.sought.checks: {node: outcome}}
        if label_edits.mark(self.picked, marks, column=self.sought.column(self.picked), title="a check"):
            # The rows move under the pointer, so the visitor must see which one the click met.
            st.toast(text.markdown(f"{node} is {outcome or 'put back'}, and the list is ranked again."))

    @property
    def method(self) -> dict[str, Any]:
        return {"classifier": self.classifier, "score": self.score, "seed": self.seed}

    @cached_property
    def _options(self) -> dict[str, Any]:
        sought = self.sought
        examples: dict[str, Any] = {"sought": sought.name}
        if sought.source == "list":
            examples = {"positives": list(sought.positives or ())}
        elif sought.source == "set":
            examples["sets"] = {sought.name: list(sought.positives or ())}
        for outcome in (CONFIRMED, REJECTED):
            if nodes := [node for node, mark in self.checks.items() if mark == outcome]:
                examples[outcome] = nodes
        return examples | self.method

    @property
    def arguments(self) -> dict[str, Any]:
        """Those of `al.rank`, for the Code menu."""
        known = trial.known_argument(self.ratio, self.seed)
        if self.sought.source == "set":
            # The command line cannot take a set inline. Its members as positives give the same list.
            return {"positives": self.sought.positives} | self._options | {"sought": None, "sets": None}
        return self._options | {"known": known}

    def found(self) -> al.ranking.Ranking:
        with jobs.job("Ranking", seconds=jobs.estimate(self.graph, self.classifier, scores=[self.score])):
            return _found(self.graph, self._options)

    def table(self, top: int | None, threshold: float | None) -> pd.DataFrame:
        with jobs.job("Finding the reasons"):
            return _table(self.graph, self._options, top, threshold)

    def quality(self) -> al.ranking.Quality:
        with jobs.job("Hiding known nodes to judge the list"):
            return _quality(self.graph, self._options)
