"""Which known labels the estimate of accuracy counts, and how well they represent the nodes being predicted."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

import numpy as np

from .._utils.arrays import Flags, Floats
from ..errors import counted, in_words
from ..graph import UNLABELLED, Graph
from ..labels.provenance import Sample
from . import shift

Kind = Literal["measured", "cross-validated", "unlike"]

_LAPSES, _NEEDS_TOPPING_UP = 0.2, 0.05
"""Shares of the nodes that have left a sample's pool, or that never were in it."""
_USUAL_SAMPLE = 100
_Z = 1.96
DESIGN_EFFECT = 1.5
"""Folds share their training labels, so their errors vary more than independent ones (Bates et al. 2024)."""


class Range(NamedTuple):
    share: float
    low: float
    high: float


@dataclass(frozen=True, eq=False)
class Basis:
    """The labels that an estimate rests on. `basis_of` makes it.

    `skipped`, `gone` and `newer` are shares of nodes about which the labels say nothing. A range counts them as wrong
    at its low end, and as right at its high end.
    """

    kind: Kind
    weights: Floats
    """For each node: 0 unless its label counts, and more if it stands for more nodes than others do."""
    population: int
    """The number of nodes being predicted."""
    notes: tuple[str, ...] = ()
    sampled: bool = False
    """Whether the labels that count were drawn by us."""
    skipped: float = 0
    """The share of the sample that has no label yet."""
    gone: float = 0
    """The share of the sample's pool that was labelled or removed after the draw."""
    newer: float = 0
    """The share of the nodes being predicted that were never in the sample's pool."""
    differences: tuple[shift.Difference, ...] = ()

    @property
    def nodes(self) -> Flags:
        """Those whose labels count."""
        return self.weights > 0

    @property
    def is_whole(self) -> bool:
        """Whether the labels represent nearly all the nodes being predicted."""
        return max(self.skipped, self.gone, self.newer) <= _NEEDS_TOPPING_UP

    def interval(self, right: Flags, tested: Flags | None = None, *, population: int | None = None) -> Range:
        """The share of `right` among the nodes that count and were `tested`, with a 95% range for the rest."""
        weights = self.weights if tested is None else np.where(tested, self.weights, 0)
        if self.kind == "unlike" or not weights.any():
            return Range(math.nan, 0.0, 1.0)
        count = weights.sum() ** 2 / np.sum(weights**2) / DESIGN_EFFECT
        share = float(np.average(right, weights=weights))
        _, low, high = wilson(share, count, self.population if population is None else population)
        low, high = low * (1 - self.skipped), high * (1 - self.skipped) + self.skipped
        low, high = max(low - self.gone, 0) / (1 - self.gone), min(high / (1 - self.gone), 1)
        return Range(share, low * (1 - self.newer), min(max(high * (1 - self.newer) + self.newer, share), 1))


def wilson(share: float, count: float, population: int = 0) -> Range:
    """Wilson's interval. The `population` to be predicted is a sample too, and a small one can be lucky or unlucky."""
    count = 1 / (1 / count + 1 / population) if population else count
    centre = (share + _Z**2 / (2 * count)) / (1 + _Z**2 / count)
    half = _Z * math.sqrt(max(share * (1 - share), 0) / count + (_Z / (2 * count)) ** 2) / (1 + _Z**2 / count)
    low, high = float(centre - half), float(centre + half)
    # An end that is within half a node of 0% or 100% is rounded to that.
    edge = 0.5 / population if population else 0
    return Range(share, 0.0 if low < edge else min(low, share), 1.0 if high > 1 - edge else max(high, share))


def declaration(graph: Graph) -> Sample:
    """What the user says with "they were picked at random": it covers the labels of unknown origin, as they are now."""
    nodes, pool = _plain_labels(graph), np.flatnonzero(graph.predictable)
    nodes[graph.provenance.drawn] = False
    return Sample(np.flatnonzero(nodes), pool, len(pool), declared=True)


def declared_random(graph: Graph) -> Graph:
    """The graph with that declaration."""
    samples = (*graph.provenance.samples, declaration(graph))
    return graph.given_provenance(replace(graph.provenance, samples=samples))


def basis_of(graph: Graph, outputs: Iterable[shift.Trait] = (), random_labels: bool = False) -> Basis:
    """Choose the labels that count: our random samples if still valid, else labels declared random, else all.

    The last two are tested for differences from the unlabelled nodes.

    `outputs` are what a classifier says of the nodes, for `shift.differences`.
    """
    graph = declared_random(graph) if random_labels else graph
    basis, samples, to_predict = _untested(graph), graph.provenance.samples, graph.to_predict
    notes = [*basis.notes, *_on_samples(graph, basis), *_on_other_labels(graph)]
    if basis.sampled and not any(sample.guessed for sample in samples if _stands(graph, sample)):
        return replace(basis, notes=tuple(notes))
    # Suggested nodes are the hard ones, so the unlabelled nodes would seem too easy without them.
    rest = to_predict.copy()
    rest[graph.provenance.suggested] = True
    if found := shift.differences(graph, basis.nodes, rest & ~basis.nodes, outputs) if to_predict.any() else []:
        clauses = in_words(list(dict.fromkeys(each.clause for each in found))[:3])
        overruled = "They do not look picked at random: compared" if basis.kind == "measured" else "Compared"
        notes.insert(0, f"{overruled} with the rest, they {clauses}.")
        return Basis("unlike", basis.weights, basis.population, tuple(notes), differences=tuple(found))
    return replace(basis, notes=tuple(notes))


def next_draw(graph: Graph) -> tuple[Flags, int]:
    """The nodes that the next sample should be drawn from, and how many to draw.

    That is all the nodes being predicted, unless a sample only needs topping up with newer ones.
    """
    free = graph.to_predict.copy()
    free[graph.provenance.drawn] = False
    newcomers = graph.provenance.outside_samples(free)
    standing = standing_samples(graph)
    if standing and newcomers.sum() > _NEEDS_TOPPING_UP * free.sum():
        rate = sum(len(each.nodes) for each in standing) / max(int(np.sum(free & ~newcomers)), 1)
        return newcomers, int(np.clip(np.ceil(rate * newcomers.sum()), 1, newcomers.sum()))
    # A hundred pin the accuracy down to about ten points either way.
    return free, min(_USUAL_SAMPLE, -(-int(free.sum()) // 3))


def _plain_labels(graph: Graph) -> Flags:
    """The labels that are not known to have been chosen by the classifier."""
    plain = graph.evidence_labels != UNLABELLED
    plain[graph.provenance.suggested] = False
    return plain


def _untested(graph: Graph) -> Basis:
    standing = [each for each in graph.provenance.samples if _stands(graph, each) and _is_mostly_labelled(graph, each)]
    drawn, declared = ([each for each in standing if each.declared == word] for word in (False, True))
    for samples in (drawn, declared[-1:]):
        if samples and (basis := _measured(graph, samples)).newer <= _LAPSES:
            return basis
    return Basis("cross-validated", _plain_labels(graph).astype(float), int(graph.to_predict.sum()))


def _measured(graph: Graph, samples: list[Sample]) -> Basis:
    """Each sampled node stands for one over its chance of being drawn (Horvitz and Thompson 1952)."""
    chance, is_drawn, to_predict = np.zeros(graph.node_count), np.zeros(graph.node_count, bool), graph.to_predict
    for sample in samples:
        chance[sample.pool] += len(sample.nodes) / sample.size
        is_drawn[sample.nodes] = True
    weights = np.divide(1, chance, out=np.zeros_like(chance), where=is_drawn & (chance > 0))
    counts = np.where(graph.evidence_labels != UNLABELLED, weights, 0)
    gone, intruders = np.max([_drift(graph, sample) for sample in samples], axis=0).tolist()
    population = int(to_predict.sum())
    return Basis(
        "measured",
        counts,
        population,
        sampled=not samples[0].declared,
        skipped=float(1 - counts.sum() / weights.sum()),
        gone=gone,
        newer=min(float(np.sum(to_predict & (chance == 0))) / max(population, 1) + intruders, 1),
    )


def _drift(graph: Graph, sample: Sample) -> tuple[float, float]:
    """The share of a sample's pool that has left it, and the share of what is in it now that came after the draw."""
    is_open = graph.to_predict.copy()
    is_open[graph.provenance.drawn] = True
    is_open[sample.nodes] = True
    present, own = int(is_open[sample.pool].sum()), len(sample.nodes)
    stayed = max(min(sample.size, present - sample.newer), own)
    return (sample.size - stayed) / max(sample.size - own, 1), max(present - stayed, 0) / max(present - own, 1)


def standing_samples(graph: Graph) -> list[Sample]:
    """The drawn samples that still represent their pools, and so are worth labelling."""
    return [each for each in graph.provenance.samples if not each.declared and _stands(graph, each)]


def _stands(graph: Graph, sample: Sample) -> bool:
    """Whether the sample's pool is still much what it was."""
    return len(sample.nodes) > 0 and max(_drift(graph, sample)) <= _LAPSES


def _is_mostly_labelled(graph: Graph, sample: Sample) -> bool:
    return bool(np.mean(graph.evidence_labels[sample.nodes] != UNLABELLED) > 0.5)


def _on_samples(graph: Graph, basis: Basis) -> list[str]:
    """What the samples leave open, and what to do about it."""
    samples, (pool, count) = graph.provenance.samples, next_draw(graph)
    if not samples or not basis.population:
        return []
    standing = standing_samples(graph)
    notes = []
    nodes = np.concatenate([np.zeros(0, int), *(each.nodes for each in standing)])
    if (done := int(np.sum(graph.evidence_labels[nodes] != UNLABELLED))) < len(nodes):
        rest = " The range allows for the others being right or wrong." if basis.sampled and basis.skipped else ""
        notes.append(f"{done:,} of the {len(nodes):,} nodes in the random sample are labelled so far.{rest}")
    what = "The random sample" if standing or not samples[-1].declared else "The labels that were picked at random"
    if standing and np.array_equal(pool, graph.provenance.outside_samples(graph.to_predict)) and count:
        newer = counted(int(pool.sum()), "newer node")
        notes.append(f"{what} says nothing about {newer}. Top it up with {count:,} of them, drawn at random.")
    elif basis.kind == "measured" and max(basis.gone, basis.newer) > _NEEDS_TOPPING_UP:
        notes.append(
            "The range is widened, since nodes have been labelled, added or removed since the random ones were picked. "
            "Top up with a new sample to narrow it."
        )
    elif basis.kind != "measured" and not standing:
        notes.append(
            f"{what} cannot speak for the rest any more: too many nodes have been labelled, added or removed since. "
            "Top up with a new sample."
        )
    return notes


def _on_other_labels(graph: Graph) -> list[str]:
    notes, is_labelled = [], graph.labels != UNLABELLED
    if count := int(is_labelled[graph.provenance.suggested].sum()):
        notes.append(
            f"Left out of the estimate: {counted(count, 'label')} of nodes that the classifier found hard, from which "
            "it still learns."
        )
    if count := int(is_labelled[graph.provenance.accepted].sum()):
        notes.append(f"Neither counted nor learned from: {counted(count, 'label')} accepted from earlier predictions.")
    return notes
