"""How far to trust a prediction, judged by cross-validation on the known labels."""

from collections import defaultdict
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np
import pandas as pd

from .._utils import parallel
from .._utils.arrays import Flags
from ..errors import InputError, listed
from ..graph import Graph
from ..method import Method, MethodLike
from ..scores.reweighting import NO_REWEIGHTING, ScoreLike, ScoreSetting
from .cross_validation import ENOUGH, HeldOut, hold_out, obstacle
from .estimate import Estimate
from .estimate import sample_size as sample_size
from .labelling import placeholder_classes
from .labelling import read_labels as read_labels
from .labelling import spelled_as_classes as spelled_as_classes
from .prediction import Classification, Known, classify, keeping
from .prediction import with_node_columns as with_node_columns
from .ranges import FOLDS as FOLDS
from .shift import PICKED, SAMPLED, picked
from .shift import SUGGESTED as SUGGESTED
from .suggestions import drawn_sample as drawn_sample
from .suggestions import suggested as suggested
from .verdict import Change, Tone, judge

# The other names are internal: for the dashboard.
__all__ = ["Assessment", "Comparison", "Estimate", "HeldOut", "assess", "compare", "hold_out"]

_SOUND = 0.85
"""Few labels are wrong in most data, so below this accuracy most suspects are the classifier's own errors."""


class Comparison(NamedTuple):
    """Whether a score helps. `compare` makes it.

    Attributes
    ----------
    gain : float
        In the accuracy to expect or, where that cannot be estimated, in the held-out accuracy.
    fixed, broken : int
        The held-out labels that the score corrects, and that it spoils.
    tone : {"helps", "hurts", "unclear"}
    sentence : str
    """

    gain: float
    fixed: int
    broken: int
    tone: Tone
    sentence: str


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
    held_out : HeldOut or None
        None if the known labels have one class only; `obstacle` then says so.
    expected : Estimate or None
    comparison : Comparison or None
        Whether the score helps, if there is one.
    sources : DataFrame or None
        If the graph has features, the accuracy to expect from the columns alone, the network alone and both:
        `source`, `accuracy` (NaN where it cannot be estimated), `low` and `high`.
    """

    graph: Graph
    method: Method
    classification: Classification
    predictions: pd.DataFrame
    held_out: HeldOut | None = None
    expected: Estimate | None = None
    comparison: Comparison | None = None
    sources: pd.DataFrame | None = None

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
    def obstacle(self) -> str | None:
        return obstacle(self.graph)

    @property
    def description(self) -> str:
        """The graph, the known labels, the method and the seed, for a caption."""
        graph, method = self.graph, self.method.title
        return f"{graph.name}, {graph.labelled_count} of {graph.node_count} labels known, {method}, seed {self.seed}"

    @cached_property
    def unused_columns(self) -> dict[str, str]:
        """For each node column that is no feature, the reason."""
        return {name: reason for name, reason in self.graph.unused_columns.items() if name != PICKED}

    @cached_property
    def column_notes(self) -> list[str]:
        """Which node columns were left unused and why, and which of those in use give the class away."""
        by_reason = defaultdict(list)
        for name, reason in self.unused_columns.items():
            by_reason[reason].append(name)
        notes = [
            f"Left unused: {listed(names)}{', each of' * (len(names) > 1) or ','} which {why}."
            for why, names in by_reason.items()
        ]
        return notes + self.column_warnings

    @property
    def column_warnings(self) -> list[str]:
        """Which of the columns in use give the class away."""
        if (features := self.graph.features) is None or not features.columns:
            return []
        warnings = {name: one.warning for name, one in self.graph.screen_columns().items()}
        return [f"The column {name!r} {warnings[name]}." for name in features.columns if warnings.get(name)]

    @property
    def needs_sample(self) -> bool:
        """Whether the accuracy is unknown, and a random sample would settle it."""
        return self.expected is not None and self.expected.accuracy is None and len(self.predictions) > 0

    @property
    def suspects_note(self) -> str:
        """How many labels the classifier contradicts, and what to make of that."""
        if self.held_out is None or not len(self.held_out.nodes):
            return "No label could be tested."
        count, tested = len(self.held_out.suspects()), len(self.held_out.nodes)
        if not count:
            return f"None of {tested:,} held-out labels stands out."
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
    classifier: MethodLike,
    *,
    score: ScoreLike = "none",
    known: Known = None,
    seed: int = 0,
    enough: int | None = ENOUGH,
    progress: parallel.Progress | None = None,
) -> Assessment:
    """Predict, and work out how far to trust it: what the Predict page and its report show.

    Parameters
    ----------
    graph, classifier, score, known, seed
        As for `predict`.
    enough, progress
        As for `hold_out`. With None for `enough`, every label is checked.

    Returns
    -------
    Assessment

    Examples
    --------
    >>> import assortlab as al
    >>> graph = al.load("fly-left", directions=False)
    >>> result = al.trust.assess(graph, "auto", known=al.known_ids(graph, 0.35))
    >>> result.description, len(result.predictions), result.expected.tone
    ('fly-left, 73 of 209 labels known, Auto, seed 0', 136, 'good')
    """
    result = predicted(graph, classifier, score=score, known=known, seed=seed)
    result = cross_validated(result, enough=enough, progress=progress)
    return with_comparisons(result, enough=enough, progress=progress)


def predicted(
    graph: Graph, classifier: MethodLike, *, score: ScoreLike = "none", known: Known = None, seed: int = 0
) -> Assessment:
    """The first of the three steps of `assess`, which a caller may show as each is ready."""
    graph, method = keeping(graph, known), Method.of(classifier, score, graph)
    classification = classify(graph, method, seed=seed)
    return Assessment(graph, method, classification, classification.to_frame())


def _before_splits(result: Assessment) -> tuple[Graph, Method]:
    """The prediction has reweighted the graph already."""
    return result.method.before_splits(result.graph, lambda graph, score: result.classification.graph)


def cross_validated(result: Assessment, *, enough: int | None, progress: parallel.Progress | None) -> Assessment:
    """The second step: the held-out labels, and the accuracy to expect."""
    if result.obstacle:
        return result
    held = hold_out(*_before_splits(result), seed=result.seed, enough=enough, progress=progress)
    expected = held.expected()
    if doubtful := placeholder_classes(result.graph):
        expected = expected._replace(
            tone="caution", notes=(*expected.notes, f"This takes {listed(doubtful)} for a class.")
        )
    return replace(result, held_out=held, expected=expected)


def with_comparisons(
    result: Assessment, *, enough: int | None, progress: parallel.Progress | None, by_source: bool = True
) -> Assessment:
    """The third step: the same folds without the score and, `by_source`, without the features or the edges."""
    if (held := result.held_out) is None:
        return result
    run = partial(hold_out, seed=result.seed, enough=enough, progress=progress)
    (graph, left), setting = _before_splits(result), result.method.score
    if setting != NO_REWEIGHTING:
        plain = run(result.graph, result.method.without_score)
        result = replace(result, comparison=compare(plain, held, setting.title))
    if graph.features is None or not by_source:
        return result
    auto = Method.of("auto", left.score)
    both = held if left.classifier.weighs_evidence else run(graph, auto)
    # Known nodes that differ in their features are no random sample, whether or not the classifier reads those.
    network = replace(run(graph.with_features(None), auto), differences=both.differences)
    figures = [one.expected()[:3] for one in (run(result.graph, "columns"), network, both)]
    sources = pd.DataFrame(figures, columns=["accuracy", "low", "high"], dtype=float)
    sources.insert(0, "source", ["Columns alone", "Network alone", "Both"])
    return replace(result, sources=sources)


def score_to_judge(score: ScoreLike, graph: Graph) -> ScoreSetting:
    """What "does reweighting help?" is asked about: the score in use or, if there is none, Jaccard."""
    setting = ScoreSetting.parse(score, graph)
    return ScoreSetting("jaccard") if setting == NO_REWEIGHTING else setting


def compare(plain: HeldOut, reweighted: HeldOut, title: str = "Reweighting") -> Comparison:
    """Whether a score helps with the labels that this graph really has, node by node on the same folds.

    Parameters
    ----------
    plain, reweighted : HeldOut
        Of one graph and seed, without and with the score.
    title : str
        What the sentence calls the score.

    Returns
    -------
    Comparison

    Examples
    --------
    >>> import assortlab as al
    >>> graph = al.load("karate")
    >>> plain, reweighted = (al.trust.hold_out(graph, "vote1", score=score) for score in ("none", "cc"))
    >>> al.trust.compare(plain, reweighted).tone
    'hurts'
    """
    if not np.array_equal(plain.nodes, reweighted.nodes):
        raise InputError("Compare two hold-outs of the same graph, made with the same seed.")
    before, after = plain.expected(), reweighted.expected()
    rows = picked(plain.graph, SAMPLED)[plain.nodes] if before.sampled else plain.counted
    better, worse = rows & reweighted.right & ~plain.right, rows & plain.right & ~reweighted.right
    fixed, broken, count = int(better.sum()), int(worse.sum()), int(rows.sum())
    evidence = f"Of {count:,} held-out labels it corrects {fixed:,} and spoils {broken:,}."
    if before.accuracy is None:
        sentence = f"{title} cannot be judged, since these labels say too little about the rest. {evidence}"
        return Comparison((fixed - broken) / max(count, 1), fixed, broken, "unclear", sentence)
    if after.accuracy is None:
        sentence = f"{title} hurts with your labels: under it the accuracy can no longer be estimated. {evidence}"
        return Comparison((fixed - broken) / max(count, 1), fixed, broken, "hurts", sentence)
    gain = after.accuracy - before.accuracy
    # A score may also cut off the unlabelled nodes, and leave the known ones as they were.
    clear = _is_clear(better, worse, gain) or after.accuracy < before.low
    f1_before, f1_after, classes = plain.macro_f1(rows), reweighted.macro_f1(rows), np.unique(plain.given[rows])
    rarest = plain.given == classes[np.argmin(plain.graph.class_sizes[classes])] if count else rows
    f1_clear = any(_is_clear(better & some, worse & some, f1_after - f1_before) for some in (rows, rarest))
    tone, clause = judge(
        Change(before.accuracy, after.accuracy, clear),
        Change(f1_before, f1_after, f1_clear),
        majority=before.majority,
        classes=max(len(classes), 1),
        subject="the accuracy to expect",
    )
    opening = {"helps": "helps", "hurts": "hurts", "unclear": "brings no clear gain"}[tone]
    return Comparison(gain, fixed, broken, tone, f"{title} {opening} with your labels: {clause}. {evidence}")


def _is_clear(better: Flags, worse: Flags, gain: float) -> bool:
    """Where two settings are equally good, the nodes that they disagree on fall either way like coins."""
    from scipy.stats import binomtest

    fixed, broken = int(better.sum()), int(worse.sum())
    return gain * (fixed - broken) > 0 and bool(binomtest(fixed, fixed + broken).pvalue < 0.05)
