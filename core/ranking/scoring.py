"""A score for every node: by `auto`, one against the rest, or by a baseline."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from .._utils.arrays import Flags, Floats, Integers
from ..classifiers.auto.evidence import Source
from ..classifiers.auto.model import fit_sources, sources_of
from ..classifiers.diffusion import restart_walk
from ..graph import UNLABELLED, Graph
from .examples import Examples
from .likeness import MEMBER, likeness_of

BACKGROUND = 2000
"""With positives alone, this many other nodes are drawn at random to serve as negatives."""
_WALK_FOLDS = 7


class HeldOut(NamedTuple):
    """Known nodes, each with the score that it got while its own label was hidden."""

    nodes: Integers
    scores: Floats


class Scored(NamedTuple):
    scores: Floats
    """For each node; higher is better."""
    hold_out: Callable[[], HeldOut]


def _sources(graph: Graph) -> list[Source]:
    """The work that depends on no example, which the graph keeps."""
    two_classes = graph.with_labels(dict(zip(graph.ids[:2], ("member", "other"), strict=False))).without_labels()
    return [*sources_of(two_classes), likeness_of(two_classes)]


def by_auto(graph: Graph, examples: Examples, seed: int) -> Scored:
    """The log odds of being a member. With positives alone, of being an example, corrected for sampling the rest."""
    drawn = _background(examples, seed)
    if not np.any(examples.others | drawn):
        # Every node is an example, so there is nothing to set them against, and nothing to rank.
        return by_degree(graph, examples, seed)
    known = np.where(examples.members, MEMBER, np.where(examples.others | drawn, 1 - MEMBER, UNLABELLED))
    # A drawn node is a candidate too, and must be judged by a fold that was not told that it is no member.
    fit = fit_sources(_sources(graph), known.astype(np.int16), 2, seed, every_part=bool(drawn.any()))
    offset = np.log(drawn.sum() / examples.candidates.sum()) if drawn.any() else 0.0

    def hold_out() -> HeldOut:
        nodes, probabilities = fit.cross_fitted()
        scores = _lead(np.log(np.maximum(probabilities, 1e-300))) + offset
        return HeldOut(nodes[~drawn[nodes]], scores[~drawn[nodes]])

    return Scored(_lead(fit.scores) + offset, hold_out)


def _lead(log_odds: Floats) -> Floats:
    return log_odds[:, MEMBER].astype(float) - log_odds[:, 1 - MEMBER]


def _background(examples: Examples, seed: int) -> Flags:
    drawn = np.zeros_like(examples.candidates)
    if examples.positives_only:
        # One shuffle of all nodes, so that checking a candidate leaves the rest of the draw as it was.
        shuffled = np.random.default_rng(seed).permutation(len(drawn))
        drawn[shuffled[examples.candidates[shuffled]][:BACKGROUND]] = True
    return drawn


def by_walk(graph: Graph, examples: Examples, seed: int) -> Scored:
    """How often a random walk with restart visits each node, times the number of examples."""
    members = np.flatnonzero(examples.members)

    def hold_out() -> HeldOut:
        known = np.random.default_rng(seed).permutation(np.flatnonzero(examples.members | examples.others))
        known = known[np.argsort(examples.members[known], kind="stable")]
        fold = np.full(graph.node_count, -1)
        fold[known] = np.arange(len(known)) % _WALK_FOLDS
        starts = examples.members[:, None] & (fold[:, None] != np.arange(_WALK_FOLDS))
        return HeldOut(known, len(members) * restart_walk(graph, starts)[known, fold[known]])

    return Scored(len(members) * restart_walk(graph, examples.members[:, None])[:, 0], hold_out)


def by_degree(graph: Graph, examples: Examples, seed: int) -> Scored:
    degree, known = graph.degree.astype(float), np.flatnonzero(examples.members | examples.others)
    return Scored(degree, lambda: HeldOut(known, degree[known]))


class Ranker(NamedTuple):
    title: str
    score: Callable[[Graph, Examples, int], Scored]
    explanation: str = ""
    uses_features: bool = False


AUTO = Ranker(
    "Auto",
    by_auto,
    "Sets the examples against other nodes, tries several kinds of evidence on examples that it hides, and trusts each "
    "as far as it proved right.",
    uses_features=True,
)
WALK = Ranker(
    "Random walk with restart",
    by_walk,
    "A walker wanders along the edges, and at half of its steps starts again at an example. The nodes that it visits "
    "most come first.",
)
DEGREE = Ranker("Most links first", by_degree)
RANKERS = {"auto": AUTO, "rwr": WALK}
