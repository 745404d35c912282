"""What a picture is of, and the results behind it."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

import assortlab as al

from ..server import cache, jobs
from ..widgets.reweighting import reweighted


@dataclass(frozen=True)
class Scene:
    graph: al.Graph
    score: str
    classifier: str
    known: NDArray[np.bool_]
    seed: int = 0
    step: int | None = None
    """If not None, inference stops after this many steps."""
    given: al.Classification | None = None
    """An answer found in another way, to show in place of the classifier's."""

    @staticmethod
    def knowing(graph: al.Graph, ids: Iterable[str], *, score: str, classifier: str, seed: int = 0) -> Scene:
        known = np.zeros(graph.node_count, bool)
        known[graph.index(ids)] = True
        return Scene(graph, score, classifier, known, seed)

    @property
    def original(self) -> Scene:
        return replace(self, score="none")

    @property
    def score_title(self) -> str:
        return al.ScoreSetting.parse(self.score, self.graph).title

    @property
    def stepwise(self) -> bool:
        return self.given is None and al.get_classifier(self.classifier).steps > 0


@cache.cached
def classified(scene: Scene) -> al.Classification:
    if scene.given is not None:
        return scene.given
    graph, known = scene.graph, scene.graph.ids[scene.known]

    with jobs.job("Classifying the picture's nodes", seconds=jobs.estimate(graph, scene.classifier)):
        after = reweighted(graph, scene.score)
        return al.classify(after, scene.classifier, known=known, seed=scene.seed, steps=scene.step)


@cache.cached
def scores(graph: al.Graph, score: str) -> NDArray[np.floating]:
    return al.edge_scores(graph, score)


@cache.cached
def positions(graph: al.Graph, score: str = "none") -> NDArray[np.floating]:
    """The layout of the original graph, or the one to which a score's weights move it."""
    start = None if score == "none" else positions(graph)
    with jobs.job("Laying out the graph") as progress:
        laid_out = graph if start is None else reweighted(graph, score)
        return al.explain.layout(laid_out, start=start, progress=progress)
