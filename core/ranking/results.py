"""A ranking, and the list and the picture that are cut from it."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property
from numbers import Real

import numpy as np
import pandas as pd
from scipy.special import expit

from .._utils.arrays import Floats, Integers
from .._utils.validation import check_whole
from ..errors import InputError, counted, quoted
from ..evaluation.prediction import with_node_columns
from ..graph import Graph
from ..scores.setting import NO_REWEIGHTING, ScoreSetting
from .examples import Examples, unmatched_note
from .reasons import reasons, ties
from .scoring import AUTO, Ranker, Scored

_ROLES = ("candidate", "example", "in between")
_MOST_DRAWN_EXAMPLES = 30
"""With more examples than this, the picture has only those that lead to a candidate."""


@dataclass(frozen=True, eq=False)
class Ranking:
    """Every candidate's place in the search for one kind of node. `find` makes it.

    Attributes
    ----------
    graph : Graph
        With its own edges, and the labels and features that were used.
    order : array of int
        The candidates as places in `graph.ids`, best first.
    scores : array of float
        For each node in the order of `graph.ids`; `score_meaning` says what they are.
    unmatched : tuple of str
        The given ids that name no node.
    """

    graph: Graph
    examples: Examples
    ranker: Ranker
    score: ScoreSetting
    seed: int
    reweighted: Graph
    scored: Scored

    @cached_property
    def order(self) -> Integers:
        candidates = np.flatnonzero(self.examples.candidates)
        return candidates[np.argsort(-self.scored.scores[candidates], kind="stable")]

    @property
    def has_probabilities(self) -> bool:
        return self.ranker is AUTO and not self.examples.positives_only

    @cached_property
    def scores(self) -> Floats:
        return expit(self.scored.scores) if self.has_probabilities else self.scored.scores

    @property
    def score_meaning(self) -> str:
        if self.has_probabilities:
            return f"The score is the probability that the node is {quoted(self.examples.name)}."
        if self.ranker is AUTO:
            return (
                "The score is the log odds that such a node is among the examples. It orders the list, and is no "
                "probability of being a case: examples alone cannot show how many cases there are."
            )
        return "The score is how often a random walk from the examples visits the node, times their number."

    @property
    def unmatched(self) -> tuple[str, ...]:
        return self.examples.unmatched

    def notes(self, most: int | None = 20) -> list[str]:
        """What was skipped or left out, with at `most` so many of the ids that name no node."""
        return [*self.examples.notes, *([unmatched_note(self.unmatched, most)] if self.unmatched else [])]

    @property
    def description(self) -> str:
        """Names the result in captions and files."""
        count = counted(int(self.examples.members.sum()), "example")
        parts = [
            self.graph.name,
            f"{count} of {self.examples.name}" if self.examples.name else count,
            self.ranker.title,
        ]
        return ", ".join([*parts, *([] if self.score == NO_REWEIGHTING else [self.score.title]), f"seed {self.seed}"])

    def listed(self, top: int | None = None, threshold: float | None = None) -> Integers:
        """The start of `order` that is within the budget and reaches the threshold."""
        check_cut(top, threshold)
        if threshold is None:
            return self.order[:top]
        if self.has_probabilities and not 0 <= threshold <= 1:
            raise InputError(f"The threshold is a probability here, from 0 to 1, not {threshold}.")
        return self.order[self.scores[self.order] >= threshold][:top]

    def table(
        self, top: int | None = None, threshold: float | None = None, *, columns: Collection[str] | None = None
    ) -> pd.DataFrame:
        """The list, as `rank` gives it.

        Parameters
        ----------
        top : int, optional
            Keep at most this many rows.
        threshold : float, optional
            Keep the rows whose score is at least this.
        columns : list of str, optional
            The only node columns that the table and its reasons may give away, names included. By default all.

        Returns
        -------
        DataFrame

        Examples
        --------
        >>> import assortlab as al
        >>> found = al.ranking.find(al.load("karate"), positives=["4", "5", "6"])
        >>> list(found.table(3).columns)
        ['node', 'rank', 'score', 'reasons']
        """
        graph, nodes = self.graph, self.listed(top, threshold)
        if columns is not None:
            if unknown := [name for name in columns if name not in graph.node_attributes]:
                raise InputError(f"{graph.name} has no node column called {quoted(unknown[0])}.")
            graph = replace(graph, node_attributes={name: graph.node_attributes[name] for name in columns})
        why = pd.array(reasons(graph, self.examples.members, nodes), dtype="str")
        ours = {"rank": np.arange(1, len(nodes) + 1), "score": self.scores[nodes], "reasons": why}
        return with_node_columns(graph, nodes, ours)

    def paths(self, nodes: Integers) -> Graph:
        """The part of the graph that joins these candidates to the examples. Each node's class is its role."""
        graph, members = self.graph, self.examples.members
        found = ties(graph, members)
        between = found.through[nodes[found.direct_count[nodes] == 0]]
        between = between[between >= 0]
        role, (candidate, example, go_between) = np.full(graph.node_count, None, object), _ROLES
        if members.sum() <= _MOST_DRAWN_EXAMPLES or not len(nodes):
            role[members] = example
        role[between], role[nodes] = go_between, candidate
        role[found.direct[np.concatenate([nodes, between])].indices] = example
        part = graph.reordered(graph.ids).with_features(None).subgraph(pd.notna(role))
        return part.with_labels(dict(zip(part.ids, role[pd.notna(role)], strict=True)))


def check_cut(top: int | None, threshold: float | None) -> None:
    if top is not None:
        check_whole("number of rows", top, 1)
    if threshold is not None and (not isinstance(threshold, Real) or np.isnan(threshold)):
        raise InputError(f"The threshold must be a number, not {threshold!r}.")
