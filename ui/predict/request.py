"""What the Predict page was asked for, and the work that answers it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pandas as pd

import assortlab as al

from ..server import jobs, settings
from ..server.cache import cached
from ..widgets import reliance
from ..widgets.graph_picker import Picked
from ..widgets.reweighting import reweighted

Question = tuple[al.Graph, str, str, int]
"""The graph, the classifier, the score and the seed."""


@cached
def _predicted(question: Question) -> al.trust.Assessment:
    graph, classifier, score, seed = question
    return al.trust.predicted(graph, classifier, score=score, seed=seed)


@cached
def _cross_validated(question: Question, enough: int | None, progress: al.Progress) -> al.trust.Assessment:
    return al.trust.cross_validated(_predicted(question), enough=enough, progress=progress)


@cached
def _with_comparisons(
    question: Question, enough: int | None, by_source: bool, progress: al.Progress
) -> al.trust.Assessment:
    result = _cross_validated(question, enough, progress)
    return al.trust.with_comparisons(result, enough=enough, progress=progress, by_source=by_source)


@cached
def _held_out(question: Question, enough: int | None, progress: al.Progress) -> al.trust.HeldOut:
    graph, classifier, score, seed = question
    return al.trust.hold_out(graph, classifier, score=score, seed=seed, enough=enough, progress=progress)


@cached
def _suggested(graph: al.Graph, count: int, score: str, seed: int) -> pd.DataFrame:
    return al.trust.suggested(
        reweighted(graph, score), count, "none", seed, lambda _: reliance.measured(graph, score=score, seed=seed).fit
    )


@dataclass(frozen=True)
class Request:
    """The steps of `al.trust.assess`, each kept by itself, so that the page can draw what is ready."""

    picked: Picked
    score: str
    classifier: str
    seed: int
    ratio: float | None = None
    """For a trial on a fully labelled graph, the share of the labels that stays known."""
    enough: int | None = None

    @cached_property
    def graph(self) -> al.Graph:
        """With only the labels that the classifier may see."""
        whole = self.picked.graph
        return al.trust.keeping(whole, None if self.ratio is None else al.known_ids(whole, self.ratio, seed=self.seed))

    @property
    def arguments(self) -> dict[str, Any]:
        """For the Code menus."""
        known = self.ratio and al.export.Expression(f"al.known_ids(graph, {self.ratio}, seed={self.seed})")
        return {"classifier": self.classifier, "score": self.score, "known": known, "seed": self.seed}

    @property
    def weighs_evidence(self) -> bool:
        return al.get_classifier(self.classifier).weighs_evidence

    @property
    def _question(self) -> Question:
        return self.graph, self.classifier, self.score, self.seed

    def wants(self, setting: str, label: str, seconds: float) -> bool:
        """Slow extras wait for a switch. Whoever chose Auto expects to wait a little, and others do not."""
        patience = jobs.QUICK * (5 if self.weighs_evidence else 1)
        return seconds <= patience or settings.switch(setting, f"{label} ({jobs.duration(seconds)})")

    def predicted(self) -> al.trust.Assessment:
        with jobs.job("Predicting", seconds=jobs.estimate(self.graph, self.classifier)):
            return _predicted(self._question)

    def cross_validated(self) -> al.trust.Assessment:
        with jobs.job("Holding out known labels", memory=jobs.memory_needed(self.graph, self.classifier)) as progress:
            return _cross_validated(self._question, self.enough, progress)

    def with_comparisons(self, by_source: bool) -> al.trust.Assessment:
        with jobs.job(
            "Trying the parts of the evidence apart", memory=jobs.memory_needed(self.graph, "auto")
        ) as progress:
            return _with_comparisons(self._question, self.enough, by_source, progress)

    def held_out(self, score: str) -> al.trust.HeldOut:
        """Under the chosen score or another."""
        if score == self.score and (held := self.cross_validated().held_out):
            return held
        with jobs.job("Trying a score") as progress:
            return _held_out((self.graph, self.classifier, score, self.seed), self.enough, progress)

    def compared(self, score: al.ScoreSetting) -> al.trust.Comparison:
        return al.trust.compare(self.held_out("none"), self.held_out(str(score)), score.title)

    def suggested(self, count: int) -> pd.DataFrame:
        with jobs.job("Choosing nodes to label", seconds=jobs.estimate(self.graph, "auto")):
            return _suggested(self.graph, count, self.score, self.seed)
