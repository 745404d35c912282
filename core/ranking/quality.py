"""How good a ranked list is, from where it puts known nodes while their labels are hidden."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd
from scipy.special import expit

from .._utils.arrays import Flags, Floats
from ..errors import InputError, counted, quoted
from ..evaluation.basis import Basis, Kind, Range, basis_of
from ..evaluation.shift import Trait
from .results import Ranking, check_cut
from .scoring import DEGREE, WALK, HeldOut

CHANCE = "Chance"
USUAL_TOP = 100
_FEWEST_CASES = 5
_CURVE_POINTS = 20
_NO_PRECISION = "How many of the listed nodes are real cases cannot be told from examples alone."


class _Placed(NamedTuple):
    """Each array has a value for each node."""

    places: Floats
    """Where in the list a held-out node would stand, from 1; infinite for the others."""
    scores: Floats


@dataclass(frozen=True, eq=False)
class Quality:
    """What `assess` found. With the basis "unlike", or with under five known cases, there is no figure.

    Attributes
    ----------
    basis : {"measured", "cross-validated", "unlike"}
        As for the accuracy to expect. Examples alone are never "measured".
    """

    ranking: Ranking
    _basis: Basis
    _tested: Flags
    _placed: dict[str, _Placed]
    """By the title of each method, the ranking's own first."""

    @property
    def basis(self) -> Kind:
        return self._basis.kind

    @property
    def _cases(self) -> Flags:
        return self._tested & self.ranking.examples.members

    @property
    def has_figures(self) -> bool:
        return self.basis != "unlike" and bool(self._cases.sum() >= _FEWEST_CASES)

    def _depth(self, top: int) -> int:
        """Candidates that were checked came from the top of the list, and count towards it."""
        check_cut(top, None)
        return min(top + int(self.ranking.examples.checked.sum()), _length(self.ranking, self._tested))

    def _recall(self, method: str, top: int) -> Range:
        return self._basis.interval(self._placed[method].places <= self._depth(top), self._cases, population=0)

    def _precision(self, method: str, top: int) -> Range:
        depth = self._depth(top)
        return self._basis.interval(self._cases, self._placed[method].places <= depth, population=depth)

    def table(self, top: int = USUAL_TOP) -> pd.DataFrame:
        """The ranking beside a random walk, the nodes with the most links, and chance.

        Parameters
        ----------
        top : int, default 100
            How many rows of the list are checked.

        Returns
        -------
        DataFrame
            A row for each `method`, with `recall`, the share of the cases that those rows hold. If some nodes are
            known to be no cases, also `precision`, the share of those rows that are cases, and `average_precision`.
            It is empty if there is no figure to give.

        Examples
        --------
        >>> import assortlab as al
        >>> found = al.ranking.find(al.load("karate"), positives=[0, 1, 2, 3, 7, 13])
        >>> al.ranking.assess(found).table(7).set_index("method").loc["Chance", "recall"].item()
        0.25
        """
        from sklearn.metrics import average_precision_score

        kept = [
            "method",
            "recall",
            *(() if self.ranking.examples.positives_only else ("precision", "average_precision")),
        ]
        if not self.has_figures:
            return pd.DataFrame(columns=kept)
        is_case, weights = self._cases[self._tested], self._basis.weights[self._tested]
        rows = []
        for method, placed in self._placed.items():
            average = average_precision_score(is_case, placed.scores[self._tested], sample_weight=weights)
            rows.append((method, self._recall(method, top).share, self._precision(method, top).share, average))
        share = np.average(is_case, weights=weights)
        rows.append((CHANCE, self._depth(top) / _length(self.ranking, self._tested), share, share))
        return pd.DataFrame(rows, columns=["method", "recall", "precision", "average_precision"])[kept]

    def curve(self, longest: int | None = None) -> pd.DataFrame:
        """The cases found against the nodes checked.

        Parameters
        ----------
        longest : int, optional
            Stop at this many nodes. By default the whole list.

        Returns
        -------
        DataFrame
            `method`, `checked`, and `found`: the share of the cases among so many rows. Empty if there is no figure.

        Examples
        --------
        >>> import assortlab as al
        >>> found = al.ranking.find(al.load("karate"), positives=[0, 1, 2, 3, 7, 13])
        >>> al.ranking.assess(found).curve().groupby("method")["found"].max().tolist()
        [1.0, 1.0, 1.0, 1.0]
        """
        if not self.has_figures:
            return pd.DataFrame(columns=["method", "checked", "found"])
        length, weights = _length(self.ranking, self._tested), self._basis.weights[self._cases]
        checked = np.unique(np.linspace(0, min(longest or length, length), _CURVE_POINTS + 1).round().astype(int))
        found = {
            method: (placed.places[self._cases] <= checked[:, None]) @ weights / weights.sum()
            for method, placed in self._placed.items()
        }
        curves = pd.DataFrame(found | {CHANCE: checked / length, "checked": checked})
        return curves.melt("checked", var_name="method", value_name="found")[["method", "checked", "found"]]

    def tone(self, top: int = USUAL_TOP) -> Literal["good", "cross-validated", "caution"]:
        """Only a random sample on which the list clearly beats chance is "good"."""
        if not self.has_figures or self._doubt(top):
            return "caution"
        return "good" if self.basis == "measured" and self._basis.is_whole else "cross-validated"

    def sentences(self, top: int = USUAL_TOP) -> list[str]:
        """The headline, and then what qualifies it."""
        if self.basis == "unlike":
            headline = "How good this list is cannot be told: the labelled nodes are unlike the rest."
            return [headline, *self._basis.notes, "A random sample would measure it."]
        if not self.has_figures:
            have = counted(int(self._cases.sum()), "example")
            return [
                f"How good this list is cannot be told from {have}: that takes {_FEWEST_CASES}.",
                *self._basis.notes,
            ]
        recall = self.table(top).set_index("method")["recall"]
        rivals = (
            f"Checking the nodes with the most links would find {recall[DEGREE.title]:.0%}, "
            f"and checking at random {_share(recall[CHANCE])}."
        )
        return [*self._figures(top), rivals, *self._doubt(top), *self._basis.notes]

    def _figures(self, top: int) -> list[str]:
        examples, own = self.ranking.examples, self.ranking.ranker.title
        recall, depth, done = self._recall(own, top), self._depth(top), int(examples.checked.sum())
        rows = f"the first {depth:,} rows" + (f", with the {done:,} that you have checked," if done else "")
        if examples.positives_only:
            count = int(self._cases.sum())
            hits = round(recall.share * count)
            return [
                f"If the cases still to be found are like your examples, {rows} hold about {_ranged(recall)} of them.",
                f"Hidden and ranked in turn, {hits:,} of your {count:,} examples came that high.",
                _NO_PRECISION,
            ]
        precision, name = self._precision(own, top), quoted(examples.name)
        is_measured, assuming = self.basis == "measured", "If your labelled nodes were picked at random,"
        if np.isnan(precision.share):
            found = f"about {_ranged(recall)} of the {name} nodes"
            return [f"Expect {rows} to hold {found}." if is_measured else f"{assuming} {rows} hold {found}."]
        share = f"about {_ranged(precision)} of {rows}"
        headline = f"Expect {share} to be {name}." if is_measured else f"{assuming} {share} are {name}."
        return [headline, f"Those are {_ranged(recall)} of all the {name} nodes still to be found."]

    def _doubt(self, top: int) -> list[str]:
        own, length = self._recall(self.ranking.ranker.title, top), _length(self.ranking, self._tested)
        if self._depth(top) == length:
            return ["That is every candidate, so it says nothing about their order."]
        if own.low <= self._depth(top) / length:
            return ["So the list is not clearly better than chance."]
        return ["So the list does no better than that."] if own.share <= self._recall(DEGREE.title, top).share else []

    def __str__(self) -> str:
        return " ".join(self.sentences())


def _share(value: float) -> str:
    return f"{value:.1%}" if 0 < value < 0.01 else f"{value:.0%}"


def _ranged(found: Range) -> str:
    return f"{found.share:.0%} ({found.low:.0%} to {found.high:.0%})"


def _length(ranking: Ranking, tested: Flags) -> int:
    """Of the list before any check. If every node has a label, the tested ones stand in for it."""
    return int(np.sum(ranking.examples.candidates | ranking.examples.checked)) or int(tested.sum())


def budget(ranking: Ranking, top: int | None, threshold: float | None) -> int:
    """The number of rows by which a list that is cut in this way is judged."""
    if threshold is not None:
        return max(len(ranking.listed(top, threshold)), 1)
    length = len(ranking.order) or ranking.graph.labelled_count
    return top or max(min(USUAL_TOP, length // 4), 1)


def assess(ranking: Ranking, *, random_labels: bool = False) -> Quality:
    """Find how good a ranking is, by hiding a part of the known nodes at a time.

    Confirmed and rejected candidates never count, since the list itself chose them.

    Parameters
    ----------
    ranking : Ranking
        From `find`.
    random_labels : bool, default False
        Your word that the labelled nodes are a random sample. It needs a class with labels on both sides.

    Returns
    -------
    Quality
        With a `table` of recall and precision, a `curve`, and `sentences`, which are also its text.

    Examples
    --------
    >>> import assortlab as al
    >>> digits = al.load("digits")
    >>> found = al.ranking.find(digits, "7", known=al.known_ids(digits, 0.3))
    >>> quality = al.ranking.assess(found, random_labels=True)
    >>> quality.basis, bool(quality.table(100)["precision"][0] > 0.9)
    ('measured', True)
    """
    examples = ranking.examples
    if random_labels and examples.positives_only:
        raise InputError("Examples alone are no random sample of the nodes, so random_labels does not apply.")
    held = {ranking.ranker.title: ranking.scored.hold_out()}
    scores = {ranking.ranker.title: ranking.scored.scores}
    for rival in (each for each in (WALK, DEGREE) if each is not ranking.ranker):
        scored = rival.score(ranking.graph, examples, ranking.seed)
        held[rival.title], scores[rival.title] = scored.hold_out(), scored.scores
    own = held[ranking.ranker.title]
    basis = _basis(ranking, own, random_labels)
    tested = np.isin(np.arange(ranking.graph.node_count), own.nodes) & basis.nodes & ~examples.checked
    placed = {title: _placed(ranking, held[title], scores[title], tested, basis.weights) for title in held}
    return Quality(ranking, basis, tested, placed)


def _basis(ranking: Ranking, held: HeldOut, random_labels: bool) -> Basis:
    examples = ranking.examples
    if examples.positives_only:
        return Basis("cross-validated", examples.members.astype(float), 0)
    if not ranking.has_probabilities:
        return basis_of(ranking.graph, (), random_labels)
    chances = np.where(ranking.graph.to_predict & ~examples.checked, ranking.scores, np.nan)
    chances[held.nodes] = expit(held.scores)
    more, less = (f"look {how} often like the class {examples.name!r}" for how in ("more", "less"))
    return basis_of(ranking.graph, [Trait(chances, more, less)], random_labels)


def _placed(ranking: Ranking, held: HeldOut, of_all: Floats, tested: Flags, weights: Floats) -> _Placed:
    """Examples alone are placed among the candidates. Labels of both sides are placed among each other, to scale."""
    examples, random = ranking.examples, np.random.default_rng(ranking.seed)
    scores, places = np.zeros(len(tested)), np.full(len(tested), np.inf)
    scores[held.nodes] = held.scores
    nodes, length = random.permutation(np.flatnonzero(tested)), _length(ranking, tested)
    if examples.positives_only:
        rivals = np.sort(-of_all[examples.candidates])
        first, last = (np.searchsorted(rivals, -scores[nodes], side) for side in ("left", "right"))
        places[nodes] = np.minimum(examples.checked.sum() + random.integers(first, last + 1) + 1, length)
    elif len(nodes):
        nodes = nodes[np.argsort(-scores[nodes], kind="stable")]
        places[nodes] = np.minimum(np.cumsum(weights[nodes]) / weights[nodes].sum(), 1) * length
    return _Placed(places, scores)
