"""How a graph's labels came about, and how tables say so in their column `picked`."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np

from .._utils.arrays import Array, Flags, Integers

OTHER_KIND = -2
"""In place of a label, for a node of a kind that has no classes."""
PICKED = "picked"
SUGGESTED, ACCEPTED, SAMPLED = "suggested", "accepted", "random sample"
_SAMPLE_MARK = re.compile(rf"{SAMPLED}(?: from (\d{{1,9}}) of (\d{{1,9}}) nodes)?")
_OUR_TITLE = re.compile(rf"{PICKED}(_\d+)?")
"""Exports number our column if the user has one of that name."""
_ABOUT_PREDICTIONS = ("confidence", "reached", "unfamiliar")
_ROUNDING = 0.005


def _no_nodes() -> Integers:
    return np.zeros(0, np.intp)


class Sample(NamedTuple):
    """Nodes that were drawn at random from a pool. Both are places in `graph.ids`."""

    nodes: Integers
    pool: Integers
    """Those that are still in the graph, with `nodes` among them."""
    size: int
    """Of the pool at the time of the draw."""
    declared: bool = False
    """Whether the nodes had their labels already, and we have the user's word that they were picked at random."""
    guessed: bool = False
    """Whether the pool was not recorded, as in the lists and projects of version 0.2."""
    newer: int = 0
    """How many of `pool` came after the draw. A list of labels can tell their number, but not which they are."""

    def mark(self, to_predict: Flags) -> str:
        """What the column `picked` says of its nodes."""
        if self.guessed:
            return SAMPLED
        outside = np.count_nonzero(to_predict) - np.count_nonzero(to_predict[self.pool])
        return f"{SAMPLED} from {self.size} of {len(to_predict) - outside - self.newer} nodes"


@dataclass(frozen=True, eq=False)
class Provenance:
    """Which labels come from random samples, from suggestions, or from our own accepted predictions."""

    suggested: Integers = field(default_factory=_no_nodes)
    """Labelled because the classifier was in doubt or wrong. They teach it, but would bias an estimate."""
    accepted: Integers = field(default_factory=_no_nodes)
    """Labelled with our own predictions. They neither teach nor count."""
    samples: tuple[Sample, ...] = ()

    def __bool__(self) -> bool:
        return bool(len(self.suggested) or len(self.accepted) or self.samples)

    def parts(self) -> Iterator[Array]:
        """For a digest."""
        if self:
            yield from (self.suggested, self.accepted)
        for sample in self.samples:
            yield from (sample.nodes, sample.pool, np.array(sample[2:]))

    def renumbered(self, number: Integers) -> "Provenance":
        """For a graph in which each node has this number, or -1 if it is gone."""

        def kept(nodes: Integers) -> Integers:
            return np.sort(number[nodes][number[nodes] >= 0])

        samples = (each._replace(nodes=kept(each.nodes), pool=kept(each.pool)) for each in self.samples)
        return Provenance(kept(self.suggested), kept(self.accepted), tuple(each for each in samples if len(each.nodes)))

    def without(self, nodes: Integers) -> "Provenance":
        """Without the marks of these nodes, which were labelled anew or checked. They stay in any sample."""
        return replace(self, suggested=np.setdiff1d(self.suggested, nodes), accepted=np.setdiff1d(self.accepted, nodes))

    @property
    def drawn(self) -> Integers:
        """The nodes of all samples but those that were only declared."""
        return np.concatenate([_no_nodes(), *(each.nodes for each in self.samples if not each.declared)])

    def outside_samples(self, to_predict: Flags) -> Flags:
        """The nodes being predicted that no draw could have had."""
        outside = to_predict.copy()
        for sample in self.samples:
            if not sample.declared:
                outside[sample.pool] = False
        return outside

    def with_marks(self, nodes: Integers, marks: Array, to_predict: Flags) -> "Provenance":
        """With what a column `picked` says of these nodes. `to_predict` is from before they were labelled."""
        samples, is_new = list(self.samples), ~np.isin(nodes, self.drawn)
        for mark in dict.fromkeys(marks[is_new].tolist()):
            if found := _SAMPLE_MARK.fullmatch(mark or ""):
                samples.append(self._sample(found, np.sort(nodes[is_new & (marks == mark)]), to_predict))
        suggested = np.union1d(self.suggested, nodes[marks == SUGGESTED])
        return Provenance(suggested, np.union1d(self.accepted, nodes[marks == ACCEPTED]), tuple(samples))

    def _sample(self, mark: re.Match[str], nodes: Integers, to_predict: Flags) -> Sample:
        pool = np.union1d(np.flatnonzero(to_predict), nodes)
        if mark[1] is None:
            return Sample(nodes, pool, len(pool), guessed=True)
        size, newcomers = max(int(mark[1]), len(nodes)), np.flatnonzero(self.outside_samples(to_predict))
        if len(self.drawn) and size == len(newcomers) and np.isin(nodes, newcomers).all():
            return Sample(nodes, newcomers, size)
        return Sample(nodes, pool, size, newer=max(len(to_predict) - int(mark[2]), 0))

    def marks(self, to_predict: Flags) -> Array:
        """The column `picked` for every node."""
        marks = np.full(len(to_predict), None, object)
        marks[self.suggested] = SUGGESTED
        for sample in self.samples:
            if not sample.declared:
                marks[sample.nodes] = sample.mark(to_predict)
        marks[self.accepted] = ACCEPTED
        return marks


def is_sample_mark(text: Any) -> bool:
    return isinstance(text, str) and _SAMPLE_MARK.fullmatch(text) is not None


def our_column(columns: Mapping[str, Array]) -> str | None:
    """The title of the column that holds our marks and nothing else. A user's own `picked` does not."""
    for title in filter(_OUR_TITLE.fullmatch, columns):
        texts = set(columns[title].tolist()) - {None, ""}
        if texts and all(text in (SUGGESTED, ACCEPTED) or is_sample_mark(text) for text in texts):
            return title
    return None


def marks_of(columns: Mapping[str, Array], labels: Array, *, checked: bool = False, whole: bool = False) -> Array:
    """How each row of a table came by its label, which is a class name or None.

    In a table of our predictions, a label is accepted if it is the prediction, and is otherwise that of a hard node.
    If each was `checked`, it is neither.
    """
    import pandas as pd

    title = our_column(columns)
    marks = np.full(len(labels), None, object) if title is None else columns[title].astype(object)
    marks[marks == ""] = None
    marks[pd.isna(labels) & pd.Series(marks).isin([SUGGESTED, ACCEPTED]).to_numpy()] = None
    if checked:
        marks[marks == ACCEPTED] = None
    elif is_prediction_table(columns, whole=whole):
        is_ours, agrees = _predictions(columns, labels)
        marks[is_ours] = np.where(agrees, ACCEPTED, SUGGESTED)[is_ours]
    return marks


def is_prediction_table(columns: Mapping[str, Array], *, whole: bool = False) -> bool:
    """Whether these are enough of the columns of `predict`. A list of suspects has some of them too.

    A node table may hold anybody's `predicted` and `confidence`, so it must have nearly the `whole` set.
    """
    own = sum(title in columns for title in _ABOUT_PREDICTIONS)
    has_shares = sum(title.startswith("p_") for title in columns) > 1
    enough = own > 1 or (own == 1 and not whole and ("predicted" in columns or has_shares))
    return enough and "p_label" not in columns


def _predictions(columns: Mapping[str, Array], labels: Array) -> tuple[Flags, Flags]:
    """For each row of a table of ours: whether it has a label and a prediction, and whether the two agree."""
    import pandas as pd

    def texts(values: Array) -> pd.Series:
        # A class such as 3 comes back from a file as a number.
        spaced = pd.Series(values, dtype="string").str.replace("\xa0", " ")
        return spaced.str.strip().str.casefold().str.removesuffix(".0").replace("", None)

    own = [title for title in _ABOUT_PREDICTIONS if title in columns]
    # Without the column `predicted`, it was renamed or chosen as the class.
    predicted = texts(columns.get("predicted", labels))
    is_predicted = pd.concat([texts(columns[title]) for title in own], axis=1).notna().any(axis=1) & predicted.notna()
    if "known" in columns:
        is_predicted &= ~texts(columns["known"]).isin(["true", "1"])
    named = texts(labels)
    agrees = predicted.eq(named).fillna(False)
    # Where a prediction was typed over, the confidence is no longer the probability of the class that stands there.
    numbers = {
        title: pd.to_numeric(texts(cells), errors="coerce")
        for title, cells in columns.items()
        if title.startswith(("p_", "confidence"))
    }
    for title, share in numbers.items() if "confidence" in numbers else ():
        is_lower = named.eq(title[2:].casefold()) & (share < numbers["confidence"] - _ROUNDING)
        agrees &= ~is_lower.fillna(False)
    return (is_predicted & named.notna()).to_numpy(bool), agrees.to_numpy(bool)
