"""What a classification comes to at each node, at the end and after each step of inference."""

from dataclasses import dataclass

import numpy as np

from .._utils.arrays import Flags, Floats, Integers
from .._utils.parallel import Progress, report
from ..classifiers.registry import ClassifierLike, get_classifier
from ..errors import InputError
from ..evaluation.prediction import Classification, Known, classify
from ..graph import UNLABELLED, Graph

# Each step is run from the start, and late ones change little, so they are taken ever more sparsely.
_STEPS = (*range(11), 12, 15, 20, 30, 50)
_HOPS = {"vote1": 1, "vote2": 2}


@dataclass(frozen=True)
class Outcome:
    predicted: Integers
    confidence: Floats
    known: Flags
    guessed: Flags
    """Nodes that no known label has swayed, so that they are still at the local estimate."""
    wrong: Flags
    accuracy: float | None
    """Over the labelled nodes that were hidden; None if there are none."""


def outcome(result: Classification) -> Outcome:
    """Compare a classification with the labels of its graph."""
    graph, known = result.graph, result.known
    tested = ~known & (graph.labels != UNLABELLED)
    wrong = tested & (result.predicted != graph.labels)
    known_sizes = np.bincount(graph.labels[known], minlength=len(graph.classes))
    if np.count_nonzero(known_sizes) == 1:
        # A vote then gives the local estimate too, so only distance tells who has heard one.
        guessed = ~_within_reach(result)
    else:
        estimates = (known_sizes / max(known_sizes.sum(), 1), 1 / len(graph.classes))
        guessed = np.any([np.abs(result.probabilities - local).max(axis=1) < 1e-6 for local in estimates], axis=0)
        if result.method and result.method.classifier.shows_votes and result.steps != 0:
            # Known neighbours may happen to vote for just the local estimate.
            guessed &= graph.weights @ known == 0
    accuracy = float(np.mean(~wrong[tested])) if tested.any() else None
    return Outcome(result.predicted, result.confidence, known, guessed & ~known, wrong, accuracy)


def _within_reach(result: Classification) -> Flags:
    """The nodes to which the classifier can have carried a known label."""
    hops, heard = result.method.classifier.hops if result.method else None, result.known
    if hops is None and result.steps != 0:
        return result.reached
    for _ in range((hops or 0) if result.steps is None else result.steps):
        heard, before = heard | (result.graph.weights @ heard > 0), heard
        if np.array_equal(heard, before):
            break
    return heard


def step_numbers(classifier: ClassifierLike) -> list[int]:
    """The steps of a classifier that `steps` gives, unless it reaches its final answer sooner."""
    entry = get_classifier(classifier)
    if not (last := entry.steps):
        raise InputError(f"The classifier {entry.name!r} does not work in steps.")
    return [*(step for step in _STEPS if step < last), last]


def steps(
    graph: Graph,
    classifier: ClassifierLike,
    *,
    known: Known = None,
    seed: int = 0,
    progress: Progress | None = None,
) -> dict[int, Outcome]:
    """Follow collective inference step by step, up to the step that gives the final answer.

    Parameters
    ----------
    graph : Graph
        For the steps on a reweighted graph, pass `reweight(graph, score)`.
    classifier : str
        One that works in steps, such as "prior-wvrn-relaxation".
    known, seed
        As in `classify`.
    progress : callable, optional
        Called with (done, total). It stops the work with `Stopped` by returning False.

    Returns
    -------
    dict of int to Outcome
        For steps 0 to 10, 12, 15, 20, 30, 50 and the last: `accuracy` over the hidden labels, and for each node
        `predicted`, `confidence`, `known`, `guessed` and `wrong`.

    Examples
    --------
    >>> import assortlab as al
    >>> steps = al.explain.steps(al.load("karate"), "prior-wvrn-relaxation", known=["4", "26"])
    >>> [int(steps[step].guessed.sum()) for step in range(4)]
    [32, 27, 2, 0]
    """
    classifier = get_classifier(classifier)
    *numbers, last = step_numbers(classifier)
    known = None if known is None else list(known)
    final = classify(graph, classifier, known=known, seed=seed)
    outcomes = {}
    for step in numbers:
        report(progress, step, 2 * numbers[-1] + 1)
        result = classify(graph, classifier, known=known, seed=seed, steps=step)
        outcomes[step] = outcome(result)
        if np.array_equal(result.probabilities, final.probabilities):
            return outcomes
    return outcomes | {last: outcome(final)}
