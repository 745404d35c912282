"""Run any classifier, and apply to its output the rules that hold for all of them."""

from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from .._numba.jit import kernel, short_loops
from .._numba.random import pick
from .._utils import parallel
from .._utils.arrays import Flags, Floats, Integers
from .._utils.stopping import checkpoint
from ..errors import InputError
from ..graph import Graph
from .base import CrossFit, graph_size
from .priors import local_estimate
from .registry import ClassifierLike, get_classifier
from .terms import Votes

_TIE = 1 - 2e-6
"""Probabilities this close to the highest count as tied with it, so that rounding does not favour a class."""
BATCH_BYTES = 1 << 30
"""For all the batches that are under way together."""
BYTES_PER_PROBABILITY = 24
"""A model's output, the answer and the keys for AUC."""


class Answer(NamedTuple):
    """Each array's first two axes are splits and nodes."""

    probabilities: Floats
    predicted: Integers
    reached: Flags
    """Whether the node has a path to a known one."""


@kernel(allocates=False)
def _finish(  # noqa: C901
    output: Floats,
    known: Integers,
    seeds: Integers,
    local: Floats,
    component: Integers,
    needs_path: bool,
    seen: Flags,
    order: Integers,
    answer: Answer,
) -> bool:
    short_loops()
    # Unsigned, because numba checks every signed index for being negative.
    nodes, classes, one, valid = np.uint64(len(seen)), np.uint64(local.shape[1]), np.uint64(1), True
    for split in range(len(known)):
        labels, p, hidden = known[split], answer.probabilities[split], np.uint64(0)
        # Hidden nodes go to the front and known ones to the back, which saves a branch that no processor foresees.
        for node in range(nodes):
            order[hidden] = order[nodes - one - (node - hidden)] = node
            seen[node], hidden = False, hidden + np.uint64(labels[node] < 0)
        for place in range(hidden, nodes):
            node = order[place]
            seen[np.uint64(component[node])] = answer.reached[split, node] = True
            answer.predicted[split, node] = labels[node]
            for c in range(classes):
                p[node, c] = c == np.uint64(labels[node])
        for place in range(hidden):
            node = order[place]
            answer.reached[split, node] = reached = seen[np.uint64(component[node])]
            values, total, top = output[split, node], 0.0, np.float32(0)
            if reached or not needs_path:
                for c in range(classes):
                    total, top, valid = total + values[c], max(top, values[c]), valid & (values[c] >= 0)
            valid &= total < np.inf
            if not total > 0:
                values, total, top = local[split], 1.0, np.float32(0)
                for c in range(classes):
                    top = max(top, values[c])
            best, tied, scale, enough = 0, 0, 1 / total, top * _TIE
            for c in range(classes):
                is_top = values[c] >= enough
                best, tied, p[node, c] = best + np.int64(c) * is_top, tied + is_top, values[c] * scale
            if tied > 1:
                best, left = -1, pick(seeds[split], node, tied)
                while left >= 0:
                    best += 1
                    left -= values[best] >= enough
            answer.predicted[split, node] = best
    return valid


class Prepared:
    """A classifier made ready for one graph, which it sees without labels."""

    def __init__(self, graph: Graph, classifier: ClassifierLike) -> None:
        self.classifier = get_classifier(classifier)
        self.graph = graph.without_labels()
        if not graph.classes:
            raise InputError("No node has a class, so there is nothing to learn from. Give the graph some labels.")
        checkpoint()
        self._model = self.classifier.prepare(self.graph)

    def batches(self, runs: int) -> tuple[list[range], int]:
        """The splits in batches of about equal size for every thread, and how many of those fit in memory together."""
        (nodes, _, classes), threads = graph_size(self.graph), parallel.thread_count()
        fits = max(BATCH_BYTES // (nodes * classes * BYTES_PER_PROBABILITY), 1)
        most = max(min(self.classifier.batch_size(self.graph), fits), 1)
        unit = self.classifier.batch_multiple if most >= self.classifier.batch_multiple else 1
        units = -(-runs // unit)
        count = min(-(-units // (most // unit * threads)) * threads, units)
        cuts = [min(units * batch // count * unit, runs) for batch in range(count + 1)]
        return [range(*ends) for ends in pairwise(cuts)], min(max(fits // most, 1), count)

    def __call__(self, known: Integers, seeds: Integers, steps: int | None = None) -> Answer:
        """`known` holds, for each split and node, a class code or -1."""
        known, seeds = np.array(known, np.int16, order="C"), np.array(seeds, np.uint64)
        output = self._model(known.copy(), seeds.copy(), **({} if steps is None else {"steps": steps}))
        return self._finished(output, known, seeds)

    def one(self, known: Integers, seed: int, steps: int | None = None) -> tuple[Answer, CrossFit | None]:
        """The answer for one split, with the fit behind it if the classifier has a `cross_fit`."""
        known, seeds = np.array(known[None], np.int16, order="C"), np.array([seed], np.uint64)
        if self.classifier.cross_fit is None or known.max() < 0:
            return self(known, seeds, steps), None
        fit = self.classifier.cross_fit(self.graph)(known[0].copy(), seed)
        return self._finished(fit.probabilities()[None], known, seeds), fit

    def _finished(self, output: Floats, known: Integers, seeds: Integers) -> Answer:
        name, classes = self.classifier.name, len(self.graph.classes)
        if np.shape(output) != (*known.shape, classes):
            raise InputError(
                f"The classifier {name!r} must give splits × nodes × classes, here {(*known.shape, classes)}, "
                f"not {np.shape(output)}."
            )
        output = np.require(output, np.float32, ["C", "W", "E"])
        answer = Answer(np.empty_like(output), np.empty_like(known), np.empty(known.shape, bool))
        local = local_estimate(known, classes, uniform=self.classifier.uniform_start).astype(np.float32)
        scratch = np.empty(known.shape[1], bool), np.empty(known.shape[1], np.uint32)
        if not _finish(output, known, seeds, local, self.graph.component, self.classifier.needs_path, *scratch, answer):
            raise InputError(f"The classifier {name!r} gave a probability that is negative or not a finite number.")
        return answer

    def votes(self, known: Integers, seed: int, steps: int | None = None) -> Votes | None:
        """The terms behind the answer for one split; None unless the classifier `shows_votes`."""
        if self.classifier.votes is None:
            return None
        known, classes = np.array(known, np.int16), len(self.graph.classes)
        options = {} if steps is None else {"steps": steps}
        votes = self.classifier.votes(self.graph, known[None], np.array([seed], np.uint64), **options)
        free = (known < 0) & np.isin(self.graph.component, self.graph.component[known >= 0])
        fixed = np.where(votes.known[:, None], known[:, None] == np.arange(classes), votes.local)
        return replace(votes, earlier=np.where(free[:, None], votes.earlier, fixed), step_size=votes.step_size * free)
