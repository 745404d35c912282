"""What a picture is of, and the results behind it."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

import assortlab as al

from ..server import cache, jobs
from ..widgets.reweighting import Reweighting

MOST_STEPPED_NODES = 300_000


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
    """The final answer, if the page has it already or found it in another way."""
    doubtful: NDArray[np.bool_] | None = None
    """The nodes whose predictions must not look confident."""
    tested: NDArray[np.bool_] | None = None
    """The nodes that the accuracy is taken on, if not all those whose label is hidden."""
    alone: bool = False
    """Whether the original graph is left out, and so is not classified."""
    captions: Mapping[str, str] | None = None
    """If the classes only sort the nodes into groups, and nothing is predicted: what the cards of some nodes say."""

    @staticmethod
    def knowing(graph: al.Graph, ids: Iterable[str], **fields: Any) -> Scene:
        known = np.zeros(graph.node_count, bool)
        known[graph.index(ids)] = True
        return Scene(graph=graph, known=known, **fields)

    @property
    def compares(self) -> bool:
        return self.score != "none" and not self.alone

    @property
    def original(self) -> Scene:
        return replace(self, score="none", given=None) if self.compares else self

    @property
    def reweighting(self) -> Reweighting:
        return Reweighting.of(self.graph, self.score, self.known)

    @property
    def stepwise(self) -> bool:
        steps = al.get_classifier(self.classifier).steps
        return self.given is None and steps > 0 and self.graph.node_count <= MOST_STEPPED_NODES

    def has_edge(self, one: str, other: str) -> bool:
        """Whether the graph links them, before reweighting or after."""
        ends = self.graph.index([one, other])
        return bool(self.reweighting.changes.between(ends[0], ends[1:])[0] >= 0)

    def accuracy(self, outcome: al.explain.Outcome) -> float | None:
        return outcome.accuracy if self.tested is None else float(np.mean(~outcome.wrong[self.tested]))

    def at(self, step: int | None) -> Scene:
        """Stopped at the step that the picture shows for this one, so that words and picture agree."""
        if step is None or not self.stepwise:
            return self
        return replace(self, step=max(number for number in al.explain.step_numbers(self.classifier) if number <= step))


@cache.cached
def classified(scene: Scene) -> al.Classification:
    if (given := scene.given) is not None:
        # The page may have hidden some labels from it, which the picture needs to mark the mistakes.
        same = given.graph.label_digest == scene.graph.label_digest
        return given if same else replace(given, graph=given.graph.with_labels(scene.graph.labels))
    seconds = jobs.estimate(scene.graph, scene.classifier, scores=[scene.score])
    with jobs.job("Classifying the picture's nodes", seconds=seconds):
        after = scene.reweighting.after
        return al.classify(after, scene.classifier, known=scene.known, seed=scene.seed, steps=scene.step)


@cache.cached
def votes(scene: Scene) -> al.explain.Votes | None:
    with jobs.job("Counting the votes", seconds=jobs.estimate(scene.graph, scene.classifier)):
        return al.explain.votes(classified(scene))


@cache.cached
def positions(graph: al.Graph) -> NDArray[np.floating]:
    with jobs.job("Laying out the graph") as progress:
        return al.explain.layout(graph, progress=progress)


@cache.cached
def moved_positions(reweighting: Reweighting) -> NDArray[np.floating]:
    """Where the new edges and weights pull the nodes."""
    start = positions(reweighting.graph)
    if reweighting.score == "none":
        return start
    with jobs.job("Laying out the graph") as progress:
        return al.explain.layout(reweighting.after, start=start, progress=progress)
