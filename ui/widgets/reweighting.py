"""One reweighted graph for all the parts of a page, so that what a classifier derives from it is derived once."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

import assortlab as al

from ..server.cache import cached

Known = NDArray[np.bool_] | None


@dataclass(frozen=True)
class Reweighting:
    """A score on a graph, with no more than its result depends on, so that it can key a cache."""

    graph: al.Graph
    score: str
    known: Known
    """The labels that the score may learn from. None for a score that uses none, and for all of them."""

    @staticmethod
    def of(graph: al.Graph, score: str | al.ScoreSetting, known: Known = None) -> "Reweighting":
        learns = al.ScoreSetting.parse(score, graph).score(graph).uses_labels
        return Reweighting(graph, str(score), known if learns else None)

    @property
    def setting(self) -> al.ScoreSetting:
        return al.ScoreSetting.parse(self.score, self.graph)

    @property
    def chosen(self) -> "Reweighting":
        """Itself, or for a score such as `best` the one that it stands for."""
        is_choice = self.setting.score(self.graph).choose is not None
        return Reweighting.of(self.graph, _choice(self), self.known) if is_choice else self

    @property
    def after(self) -> al.Graph:
        return _after(self.chosen)

    @property
    def changes(self) -> al.EdgeChanges:
        return _changes(self.chosen)


@cached
def _choice(reweighting: Reweighting) -> str:
    """Only the name is kept. The graph is kept under the chosen score, which other splits and pages share."""
    chosen = al.reweight(reweighting.graph, reweighting.score, known=reweighting.known).chosen_score
    assert chosen is not None, "The score is one that chooses."
    return chosen


@cached
def _after(reweighting: Reweighting) -> al.Graph:
    return al.reweight(reweighting.graph, reweighting.score, known=reweighting.known)


@cached
def _changes(reweighting: Reweighting) -> al.EdgeChanges:
    return al.edge_changes(reweighting.graph, reweighting.after)


def reweighted(graph: al.Graph, score: str | al.ScoreSetting, known: Known = None) -> al.Graph:
    return Reweighting.of(graph, score, known).after


def for_code(graph: al.Graph, scores: Iterable[str], known: Known) -> list[str]:
    """The scores for code that is given no split, where one that learns would see every label.

    A choice such as `best` gives way to what it chose, and other scores that learn are left out.
    """
    chosen = (Reweighting.of(graph, score, known).chosen for score in scores)
    return list(dict.fromkeys(each.score for each in chosen if each.known is None))
