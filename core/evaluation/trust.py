"""How far to trust a prediction, judged by cross-validation on the known labels."""

from collections import defaultdict
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

import numpy as np
import pandas as pd

from .._utils import parallel
from ..errors import InputError, listed
from ..graph import Graph
from ..method import Method, MethodLike
from ..scores.setting import NO_REWEIGHTING, ScoreLike
from .accuracy.comparison import Comparison, compare
from .accuracy.cross_validation import ENOUGH, cross_validate, hold_out
from .accuracy.estimate import Estimate
from .accuracy.held_out import HeldOut
from .basis import declared_random
from .prediction import Classification, Known, check_abstain, classify, keeping, obstacle
from .thresholds import Threshold, ThresholdLike, rare_class

__all__ = ["Assessment", "Comparison", "Estimate", "HeldOut", "assess", "compare", "hold_out"]

_SOUND = 0.85
"""Few labels are wrong in most data, so below this accuracy most suspects are the classifier's own errors."""


@dataclass(frozen=True, eq=False)
class Assessment:
    """A prediction with all that says how far to trust it. `assess` makes it.

    Attributes
    ----------
    graph : Graph
        Before reweighting, with only the labels that were known.
    score, classifier : str
        Their names.
    classification : Classification
    predictions : DataFrame
        As from `predict`.
    held_out : HeldOut
    expected : Estimate
    comparison : Comparison or None
        Whether the score helps, if there is one.
    sources : DataFrame or None
        If it was asked for, the graph has features and the accuracy can be estimated: that from the columns alone,
        the network alone and both, as `source`, `accuracy`, `low` and `high`.
    """

    graph: Graph
    method: Method
    classification: Classification
    predictions: pd.DataFrame
    held_out: HeldOut | None = None
    expected: Estimate | None = None
    comparison: Comparison | None = None
    sources: pd.DataFrame | None = None
    threshold: Threshold | None = None

    @property
    def classifier(self) -> str:
        return self.method.classifier.name

    @property
    def score(self) -> str:
        return str(self.method.score)

    @property
    def seed(self) -> int:
        return self.classification.seed

    @property
    def description(self) -> str:
        """The graph, the known labels, the method and the seed, for a caption."""
        graph, method = self.graph, self.method.title + (f", {self.threshold}" if self.threshold else "")
        return f"{graph.name}, {graph.labelled_count} of {graph.node_count} labels known, {method}, seed {self.seed}"

    @cached_property
    def unused_columns(self) -> dict[str, str]:
        """For each node column that is no feature, the reason."""
        return self.graph.unused_columns

    @cached_property
    def column_notes(self) -> list[str]:
        """Which node columns were left unused, and why."""
        by_reason = defaultdict(list)
        for name, reason in self.unused_columns.items():
            by_reason[reason].append(name)
        return [
            f"Left unused: {listed(names)}{', each of' if len(names) > 1 else ','} which {why}."
            for why, names in by_reason.items()
        ]

    @property
    def has_figures(self) -> bool:
        """Whether any figure of accuracy may be shown."""
        return self.expected is not None and self.expected.accuracy is not None

    @property
    def needs_sample(self) -> bool:
        """Whether the accuracy is unknown, and a random sample would settle it."""
        return self.expected is not None and not self.has_figures and len(self.predictions) > 0

    @property
    def rare_class(self) -> str | None:
        """The class that the reader is probably after: the one with a threshold, or else one that is rare."""
        code = self.threshold.code if self.threshold else rare_class(self.graph)
        return None if code is None else self.graph.classes[code]

    @property
    def rare_class_note(self) -> str:
        """How many nodes are given that class, and how many are likely to have it. Empty without such a class."""
        table, name = self.predictions, self.rare_class
        if name is None or table.empty:
            return ""
        rule = (
            f"from a probability of {self.threshold.least:g}"
            if self.threshold
            else "where that is their likeliest class"
        )
        note = (
            f"{int(table['predicted'].eq(name).sum()):,} of {len(table):,} nodes are predicted to be {name!r}, {rule}."
        )
        # Only Auto's probabilities are fitted to held-out labels.
        if self.has_figures and self.method.classifier.weighs_evidence:
            note += f" The probabilities of that class add up to {table[f'p_{name}'].sum():,.0f}."
        return note

    @property
    def prediction_notes(self) -> list[str]:
        """Which of the predictions deserve less trust than the others."""
        table, notes = self.predictions, []
        if count := int(table["unfamiliar"].sum()):
            notes.append(
                f"{count:,} of {len(table):,} nodes resemble no labelled node, and may be of none of these classes. "
                "They are flagged as unfamiliar."
            )
        if count := int((~table["reached"]).sum()):
            notes.append(
                f"{count:,} of {len(table):,} nodes have no path to a known node: the edges say nothing there."
            )
        if count := int(table["predicted"].isna().sum()):
            notes.append(
                f"{count:,} of {len(table):,} nodes are left unassigned. Any accuracy is that with all assigned."
            )
        return notes

    @property
    def suspects_note(self) -> str:
        """How many labels the classifier contradicts, and what to make of that."""
        if self.held_out is None or not len(self.held_out.nodes):
            return "No label could be tested."
        count, tested = len(self.held_out.suspects()), len(self.held_out.nodes)
        if not count:
            return f"None of {tested:,} held-out labels stands out."
        if not self.has_figures:
            return "The list has the labels that the classifier contradicts; the firmest come first."
        advice = "many will be its own errors" if self.held_out.accuracy < _SOUND else "the firmest come first"
        wrong = int(np.sum(~self.held_out.right))
        note = f"The classifier contradicts {wrong:,} of {tested:,} held-out labels"
        if count == wrong:
            return f"{note}; {advice}."
        return (
            f"{note}, of which the list has {count:,}; {advice}. It leaves out ties, classes that are tiny or never "
            "found, and nodes with no path to a known one."
        )


def assess(
    graph: Graph,
    classifier: MethodLike = "auto",
    *,
    score: ScoreLike = "none",
    known: Known = None,
    random_labels: bool = False,
    seed: int = 0,
    abstain: float | None = None,
    threshold: ThresholdLike = None,
    compare: bool = False,
    enough: int | None = ENOUGH,
    progress: parallel.Progress | None = None,
) -> Assessment:
    """Predict, and work out how far to trust it: what the Predict page and its report show.

    Parameters
    ----------
    graph, classifier, score, known, seed, abstain, threshold
        As for `predict`. The estimate follows the threshold; comparisons of methods go by the likeliest class.
    compare : bool, default False
        Also try the columns and the network apart, for `sources`. That takes two or three more fits.
    random_labels, enough, progress
        As for `hold_out`. With None for `enough`, every label is checked.

    Returns
    -------
    Assessment

    Examples
    --------
    >>> import assortlab as al
    >>> graph = al.load("fly-left", directions=False)
    >>> result = al.trust.assess(graph, "auto", known=al.known_ids(graph, 0.35), random_labels=True)
    >>> result.description, len(result.predictions), result.expected.basis
    ('fly-left, 73 of 209 labels known, Auto, seed 0', 136, 'measured')
    """
    graph = keeping(graph, known)
    rule = Threshold.of(threshold, graph)
    result = predicted(
        declared_random(graph) if random_labels else graph, classifier, score=score, seed=seed, abstain=abstain
    )
    result = cross_validated(result, enough=enough, progress=progress)
    result = with_score_judged(result, enough=enough, progress=progress)
    result = with_sources(result, enough=enough, progress=progress) if compare else result
    return with_threshold(result, rule, abstain)


def with_threshold(result: Assessment, threshold: Threshold | None, abstain: float | None) -> Assessment:
    """After any step: the predictions and the held-out labels as a threshold decides them. Nothing is fitted again."""
    if threshold is None:
        return result
    found = result.classification.with_threshold(threshold)
    result = replace(result, classification=found, predictions=found.to_frame(abstain), threshold=threshold)
    if (held := result.held_out) is None:
        return result
    held = replace(held, predicted=threshold.decide(held.probabilities, held.predicted))
    return replace(result, held_out=held, expected=held.expected())


def predicted(
    graph: Graph, classifier: MethodLike, *, score: ScoreLike = "none", seed: int = 0, abstain: float | None = None
) -> Assessment:
    """The first of the steps of `assess`, which a caller may show as each is ready."""
    method = Method.of(classifier, score, graph)
    check_abstain(abstain)
    if reason := obstacle(graph):
        raise InputError(reason)
    classification = classify(graph, method, seed=seed)
    return Assessment(graph, method, classification, classification.to_frame(abstain))


def cross_validated(result: Assessment, *, enough: int | None, progress: parallel.Progress | None) -> Assessment:
    """The second step: the held-out labels, and the estimate."""
    options: dict[str, Any] = {"seed": result.seed, "enough": enough, "progress": progress}
    held = cross_validate(result.graph, result.method, result.classification, **options)
    return replace(result, held_out=held, expected=held.expected())


def with_score_judged(result: Assessment, *, enough: int | None, progress: parallel.Progress | None) -> Assessment:
    """If there is a score: the same labels held out without it. The headline's verdict on them holds here too."""
    if result.held_out is None or result.method.score == NO_REWEIGHTING:
        return result
    plain = hold_out(result.graph, result.method.without_score, seed=result.seed, enough=enough, progress=progress)
    if result.has_figures:
        plain = replace(plain, basis=result.held_out.basis)
    return replace(result, comparison=compare(plain, result.held_out, result.method.score.title))


def with_sources(result: Assessment, *, enough: int | None, progress: parallel.Progress | None) -> Assessment:
    """If there are features: the same labels held out without them, and without the edges."""
    if (held := result.held_out) is None or result.graph.features is None or not result.has_figures:
        return result
    run = partial(hold_out, seed=result.seed, enough=enough, progress=progress)
    graph, left = result.method.before_splits(result.graph, lambda *_: result.classification.graph)
    auto = Method.of("auto", left.score)
    both = held if left.classifier.weighs_evidence else run(graph, auto)
    # All three use the same labels, so one test of whether those are representative is enough.
    parts = run(result.graph, "columns"), run(graph.with_features(None), auto), both
    figures = [replace(one, basis=held.basis).expected()[:3] for one in parts]
    sources = pd.DataFrame(figures, columns=["accuracy", "low", "high"], dtype=float)
    sources.insert(0, "source", ["Columns alone", "Network alone", "Both"])
    return replace(result, sources=sources)
