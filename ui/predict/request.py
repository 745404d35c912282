"""What the Predict page was asked for, and the work that answers it."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import pandas as pd

import assortlab as al

from ..server import jobs
from ..server.cache import cached
from ..widgets.graph_picker import Picked
from . import trial

Question = tuple[al.Graph, str, str, int]
"""The graph, the classifier, the score and the seed."""


@cached
def _predicted(question: Question) -> al.trust.Assessment:
    graph, classifier, score, seed = question
    return al.trust.predicted(graph, classifier, score=score, seed=seed)


@cached
def _abstaining(question: Question, abstain: float) -> pd.DataFrame:
    return _predicted(question).classification.to_frame(abstain)


@cached
def _cross_validated(question: Question, enough: int | None, progress: al.Progress) -> al.trust.Assessment:
    return al.trust.cross_validated(_predicted(question), enough=enough, progress=progress)


@cached
def _comparison(question: Question, enough: int | None, progress: al.Progress) -> al.trust.Comparison | None:
    result = _cross_validated(question, enough, progress)
    return al.trust.with_score_judged(result, enough=enough, progress=progress).comparison


@cached
def _sources(question: Question, enough: int | None, progress: al.Progress) -> pd.DataFrame | None:
    return al.trust.with_sources(_cross_validated(question, enough, progress), enough=enough, progress=progress).sources


@cached
def _held_out(question: Question, enough: int | None, progress: al.Progress) -> al.trust.HeldOut:
    graph, classifier, score, seed = question
    return al.trust.hold_out(graph, classifier, score=score, seed=seed, enough=enough, progress=progress)


@cached
def _suggested(graph: al.Graph, count: int, score: str, seed: int) -> pd.DataFrame:
    result = None if al.evaluation.obstacle(graph) else _predicted((graph, "auto", score, seed)).classification
    return al.evaluation.suggested(graph, count, seed, result)


def estimate_seconds(graph: al.Graph, classifier: str, score: str = "none") -> float:
    """Roughly how long holding out labels takes with a method that has not run yet."""
    return jobs.estimate(
        graph, classifier, splits=2 if al.get_classifier(classifier).cross_fit else al.evaluation.FOLDS, scores=[score]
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
    abstain: float | None = None
    threshold: dict[str, float] | None = None

    @cached_property
    def graph(self) -> al.Graph:
        """With only the labels that the classifier may see. A trial hides them at random."""
        return trial.graph(self.picked.graph, self.ratio, self.seed)

    @property
    def arguments(self) -> dict[str, Any]:
        """Those of `al.predict`, for the Code menus."""
        return {**self._shared_arguments, "abstain": self.abstain, "threshold": self.threshold}

    @property
    def checking_arguments(self) -> dict[str, Any]:
        """Those of `al.trust.hold_out`."""
        return {**self._shared_arguments, "random_labels": bool(self.ratio) or None, "enough": self.enough}

    @property
    def _shared_arguments(self) -> dict[str, Any]:
        known = trial.known_argument(self.ratio, self.seed)
        return {"classifier": self.classifier, "score": self.score, "known": known, "seed": self.seed}

    @property
    def weighs_evidence(self) -> bool:
        return al.get_classifier(self.classifier).weighs_evidence

    @property
    def _question(self) -> Question:
        return self.graph, self.classifier, self.score, self.seed

    def about(self, result: al.trust.Assessment) -> str:
        """The result's own description, with the class column, for captions and the names of files."""
        return self.picked.subject + result.description.removeprefix(result.graph.name)

    def _as_asked(self, result: al.trust.Assessment) -> al.trust.Assessment:
        if self.threshold is not None:
            return al.trust.with_threshold(result, al.evaluation.Threshold.of(self.threshold, self.graph), self.abstain)
        if self.abstain is None:
            return result
        return replace(result, predictions=_abstaining(self._question, self.abstain))

    def predicted(self) -> al.trust.Assessment:
        with jobs.job("Predicting", seconds=jobs.estimate(self.graph, self.classifier, scores=[self.score])):
            return self._as_asked(_predicted(self._question))

    def cross_validated(self) -> al.trust.Assessment:
        with jobs.job("Holding out known labels", memory=jobs.memory_needed(self.graph, self.classifier)) as progress:
            return self._as_asked(_cross_validated(self._question, self.enough, progress))

    def comparison(self) -> al.trust.Comparison | None:
        """Whether the chosen score helps, if one was chosen."""
        with jobs.job("Trying it without the score") as progress:
            return _comparison(self._question, self.enough, progress)

    def sources(self) -> pd.DataFrame | None:
        with jobs.job(
            "Trying the columns and the network separately", memory=jobs.memory_needed(self.graph, "auto")
        ) as progress:
            return _sources(self._question, self.enough, progress)

    def held_out(self, score: str) -> al.trust.HeldOut:
        """Under the chosen score or another."""
        if score == self.score and (held := self.cross_validated().held_out):
            return held
        with jobs.job("Trying a score") as progress:
            return _held_out((self.graph, self.classifier, score, self.seed), self.enough, progress)

    def compared(self, score: al.ScoreSetting) -> al.trust.Comparison:
        return al.trust.compare(self.held_out("none"), self.held_out(str(score)), score.title)

    def suggested(self, count: int) -> pd.DataFrame:
        with jobs.job(
            "Choosing nodes to label", seconds=0 if self.weighs_evidence else jobs.estimate(self.graph, "auto")
        ):
            return _suggested(self.graph, count, self.score, self.seed)
