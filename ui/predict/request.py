"""What the Predict page was asked for, and the work that answers it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

import assortlab as al

from ..server import jobs
from ..server.cache import cached
from ..widgets.reweighting import reweighted


@cached
def _hold_out(
    graph: al.Graph, classifier: str, *, score: str, seed: int, enough: int | None, progress: al.Progress, _chosen: bool
) -> al.trust.HeldOut:
    # A score that is only being tried is not worth the memory of keeping its graph.
    after = (reweighted if _chosen else al.reweight)(graph, score)
    return al.trust.hold_out(after, classifier, seed=seed, enough=enough, progress=progress)


@cached
def _classified(graph: al.Graph, classifier: str, score: str, seed: int) -> tuple[al.Classification, pd.DataFrame]:
    result = al.classify(reweighted(graph, score), classifier, seed=seed)
    return result, result.to_frame()


@dataclass(frozen=True)
class Request:
    whole: al.Graph
    score: str
    classifier: str
    seed: int
    ratio: float | None = None
    """For a trial on a fully labelled graph, the share of the labels that stays known."""

    @cached_property
    def known(self) -> list[str] | None:
        return None if self.ratio is None else list(al.known_ids(self.whole, self.ratio, seed=self.seed))

    @cached_property
    def graph(self) -> al.Graph:
        """With only the labels that the classifier may see."""
        if self.known is None:
            return self.whole
        shown = np.isin(np.arange(self.whole.node_count), self.whole.index(self.known))
        return self.whole.with_labels(np.where(shown, self.whole.labels, -1))

    @property
    def unlabelled_count(self) -> int:
        return self.graph.node_count - self.graph.labelled_count

    def classified(self) -> tuple[al.Classification, pd.DataFrame]:
        """The result, and its table of the unlabelled nodes."""
        with jobs.job("Predicting", seconds=self.seconds(1)):
            return _classified(self.graph, self.classifier, self.score, self.seed)

    def held_out(self, score: str | None = None, *, every_label: bool = False) -> al.trust.HeldOut:
        """Enough held-out labels for an estimate, under the request's score or another."""
        many = self.graph.labelled_count > al.trust.ENOUGH
        enough = al.trust.ENOUGH if many and not every_label else None
        with jobs.job("Holding out known labels") as progress:
            return _hold_out(
                self.graph,
                self.classifier,
                score=score or self.score,
                seed=self.seed,
                enough=enough,
                progress=progress,
                _chosen=score in (None, self.score),
            )

    def seconds(self, splits: int) -> float:
        return jobs.estimate(self.graph, self.classifier, splits=splits)
