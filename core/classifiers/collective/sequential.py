"""Iterative classification and Gibbs sampling: nodes take one class each, one after another."""

from typing import Any, NamedTuple

import numpy as np

from ..._numba.jit import inlined, is_stopped, kernel, short_loops
from ..._numba.random import pick, scramble, shuffle
from ..._numba.simd import zeros
from ..._utils import parallel
from ..._utils.arrays import Floats, Integers
from ...graph import Graph
from ..base import graph_size
from .messages import KNOWN_ODDS, LOGISTIC, NEGLIGIBLE, ODDS, PROFILE, VOTE, Rule, add_bias, read_out

PASSES = 1000
GIBBS_PASSES = 300
BURN_IN = 1 / 6
HELD_LEAD = 1.00001
"""The class that a node holds is given at least this many times the probability of any other."""
_ROUNDING = 1e-12
_BRIEF = 50_000
"""Work up to this size, in (entries + nodes) × classes × splits, takes well under a second even with all passes."""


class Links(NamedTuple):
    start: Integers
    other: Integers
    weight: Floats


@inlined
def _move_vote(links: Links, node: int, old: int, new: int, votes: Floats, stale: Integers) -> None:
    """Move a node's weight from one class to another in each neighbour's votes.

    Column c + 1 of `votes` is class c. Column 0, for no class, thus holds minus their total.
    """
    short_loops()
    leaves, joins = np.uint64(old + 1), np.uint64(new + 1)
    for entry in range(links.start[node], links.start[node + 1]):
        neighbour, amount = links.other[entry], links.weight[entry]
        votes[neighbour, leaves] -= amount
        votes[neighbour, joins] += amount
        stale[neighbour] = 1


@inlined
def _score(rule: Rule, table: Floats, votes: Floats, node: int, scores: Floats, zero: Any) -> float:
    """Score each class from a node's votes. Returns how far apart two scores can be from rounding alone."""
    short_loops()
    classes, total, counted = len(scores), -votes[node, 0], 0.0
    for c in range(classes):
        # A weight that was added and taken away again leaves a rounding error, which must not count as a vote.
        scores[c] = votes[node, c + 1] / total if rule.form == VOTE and votes[node, c + 1] > _ROUNDING * total else 0.0
    for sender in range(0 if rule.form == VOTE else classes):
        if votes[node, sender + 1] > _ROUNDING * total:
            share = votes[node, sender + 1] / total
            counted += share
            for c in range(classes):
                scores[c] += share * table[sender, c]
    scale = total if rule.form >= ODDS else 1 / max(counted, NEGLIGIBLE) if rule.form == LOGISTIC else 1.0
    if rule.form == PROFILE:
        read_out(rule, 0, scores, 0, classes, 1, zero)
    elif rule.form != VOTE:
        add_bias(rule, 0, scores, 0, classes, 1, zero + scale, zero)
    return 100 * _ROUNDING * scale


@inlined
def _best(scores: Floats, present: int, slack: float, key: Any, node: int) -> int:
    short_loops()
    best, tied = 0, 0
    for c in range(len(scores)):
        best = c if scores[c] > scores[best] else best
    enough = scores[best] - slack
    if present >= 0 and scores[present] >= enough:
        return present
    for c in range(len(scores)):
        tied += scores[c] >= enough
    skip = pick(key, node, tied)
    for c in range(len(scores) if tied > 1 else 0):
        skip -= scores[c] >= enough
        if skip < 0:
            return c
    return best


@inlined
def _normalise(rule: Rule, scores: Floats, result: Floats, node: int, zero: Any) -> None:
    read_out(rule, 0, scores, 0, len(scores), 1, zero)
    total = 0.0
    for c in range(len(scores)):
        total += scores[c]
    for c in range(len(scores)):
        result[node, c] = scores[c] / total


@inlined
def _start(
    links: Links,
    known: Integers,
    factor: float,
    order: Integers,
    place_of: Integers,
    listed: Integers,
    among: Links,
    votes: Floats,
) -> None:
    """Count the known neighbours' votes, and list the links `among` the unknown nodes, numbered by their place."""
    short_loops()
    filled, one = np.uint64(0), np.uint64(1)
    for place in range(len(order)):
        place_of[order[place]] = place
    for place in range(len(order)):
        among.start[place], count, total = filled, np.uint64(0), 0.0
        for entry in range(links.start[order[place]], links.start[order[place] + one]):
            # Each entry is written to both lists and kept in one, since a branch would be mispredicted.
            neighbour = links.other[entry]
            among.other[filled], among.weight[filled], listed[count] = place_of[neighbour], links.weight[entry], entry
            is_known = np.uint64(known[neighbour] >= 0)
            filled, count = filled + one - is_known, count + is_known
        for c in range(votes.shape[1]):
            votes[place, c] = 0.0
        for entry in listed[:count]:
            votes[place, np.uint64(known[links.other[entry]] + 1)] += factor * links.weight[entry]
            total += factor * links.weight[entry]
        votes[place, 0] = -total
    among.start[len(order)] = filled


@kernel
def _sweep(  # noqa: C901
    links: Links,
    form: int,
    trained: Any,
    held: Integers,
    seeds: Integers,
    passes: int,
    sample: bool,
    results: Floats,
    stop: Integers,
) -> None:
    """`held` comes with the known classes, and leaves with the class that each node holds in the end, or -1."""
    short_loops()
    zero = zeros((0.0,))
    _, nodes, classes = results.shape
    entries = len(links.other) + 1
    among = Links(np.empty(nodes + 1, np.uint32), np.empty(entries, np.uint32), np.empty(entries))
    listed = np.empty(nodes + 1, np.uint32)
    # `place_of` goes by node, and the others by place in the order of visits, so that a pass reads them in order.
    order, place_of, labels = np.empty(nodes, np.uint32), np.empty(nodes, np.uint32), np.empty(nodes, np.int64)
    votes, stale, scores = np.empty((nodes, classes + 1)), np.empty(nodes, np.uint8), np.empty(classes)
    conditionals, sums = np.empty((nodes if sample else 0, classes)), np.empty((nodes, classes), np.float32)
    for split in range(len(held)):
        known, table, result = held[split], trained[0][split], results[split]
        rule, count, key = Rule(form, table, trained[1][split], trained[2][split], False), 0, scramble(seeds[split], 1)
        for node in range(nodes):
            order[count] = node
            count += known[node] < 0
        shuffle(order, 0, count, count, scramble(seeds[split], 2))
        _start(links, known, KNOWN_ODDS if form == ODDS else 1.0, order[:count], place_of, listed, among, votes)
        for place in range(count):
            labels[place], stale[place] = -1, votes[place, 0] < 0
            for c in range(classes):
                sums[place, c] = 0

        done, last, fingerprint, saved_fingerprint, saved_at = 0, passes, np.uint64(0), np.uint64(0), 0
        while done < last:
            draws, counts = scramble(seeds[split], 3 + done), done >= int(BURN_IN * passes)
            for place in range(count):
                old = new = labels[place]
                if stale[place]:
                    if is_stopped(stop):
                        return
                    stale[place] = 0
                    slack = _score(rule, table, votes, place, scores, zero)
                    if sample:
                        _normalise(rule, scores, conditionals, place, zero)
                    new = 0 if sample else _best(scores, old, slack, key, order[place])
                if sample and new >= 0:
                    left, new = (pick(draws, order[place], 1 << 30) + 0.5) / (1 << 30), 0
                    for c in range(classes):
                        left -= conditionals[place, c]
                        new += left > 0 and c < classes - 1
                        sums[place, c] += conditionals[place, c] * counts
                if new != old:
                    labels[place] = new
                    _move_vote(among, place, old, new, votes, stale)
                    fingerprint ^= scramble(key, place * 512 + old + 1) ^ scramble(key, place * 512 + new + 1)
            done += 1
            if is_stopped(stop):
                return
            # Labels that repeat will cycle until the last pass, so whole cycles are skipped (Brent 1980).
            if not sample and fingerprint == saved_fingerprint:
                last = done + (last - done) % (done - saved_at)
            elif done < 16 or done & (done - 1) == 0:
                saved_fingerprint, saved_at = fingerprint, done

        for place in range(count):
            node, label = order[place], labels[place]
            if label >= 0 and not sample:
                _score(rule, table, votes, place, scores, zero)
                _normalise(rule, scores, sums, place, zero)
                for c in range(classes):
                    if c != label:
                        sums[place, label] = max(sums[place, label], HELD_LEAD * sums[place, c])
            known[node] = label
            for c in range(classes):
                result[node, c] = sums[place, c] if label >= 0 else rule.local[c]


def cost(graph: Graph, form: int, passes: int) -> tuple[float, float]:
    """The seconds of a split and the bytes of a batch. Iterative classification mostly ends after a few passes."""
    nodes, entries, classes = graph_size(graph)
    voted = min(entries / nodes, classes)
    per_class = 2 if form == VOTE else 2 + 0.5 * voted
    visit = 10 + classes * (per_class + 4 if form >= LOGISTIC else per_class)
    nanoseconds = (passes if passes == GIBBS_PASSES else 6) * (0.7 * entries + nodes * visit)
    return 1e-9 * nanoseconds, 12 * entries + 24 * nodes * classes


def _run(
    graph: Graph, rule: Rule, known: Integers, seeds: Integers, passes: int, *, sample: bool
) -> tuple[Floats, Integers]:
    """The estimates after this many passes, and the class that each node then holds, or -1."""
    nodes, entries, classes = graph_size(graph)
    links = Links(graph.neighbours.start, graph.neighbours.other, graph.weights.data)
    tables = rule.messages(np.eye(len(graph.classes)))
    trained = (np.array(tables, order="C"), np.array(rule.bias.T, order="C"), np.array(rule.local.T, order="C"))
    results, held = np.zeros((*known.shape, len(graph.classes)), np.float32), known.copy()
    brief = (nodes + entries) * classes * len(known) < _BRIEF
    parallel.interruptible(_sweep, links, rule.form, trained, held, seeds, passes, sample, results, brief=brief)
    return results, held


def iterate(graph: Graph, rule: Rule, known: Integers, seeds: Integers, passes: int) -> Floats:
    """Each node's read-out of its neighbours' final classes."""
    return _run(graph, rule, known, seeds, passes, sample=False)[0]


def gibbs(graph: Graph, rule: Rule, known: Integers, seeds: Integers, passes: int) -> Floats:
    """The sum, after the burn-in, of the distributions that each node's class was drawn from."""
    return _run(graph, rule, known, seeds, passes, sample=True)[0]


def last_step(graph: Graph, rule: Rule, known: Integers, seeds: Integers, passes: int) -> tuple[Floats, Floats, Floats]:
    """As relaxation's, for `iterate`. A node's own part is what lifts the class that it holds above the others."""
    estimates, held = (part[0] for part in _run(graph, rule, known, seeds, passes, sample=False))
    one_hot = held[:, None] == np.arange(len(graph.classes))
    # The read-out summed to 1 before that lift.
    step_size = (held >= 0) / np.maximum(estimates.sum(axis=1, dtype=np.float64), 1)
    return one_hot, np.where(held[:, None] >= 0, one_hot, rule.local.T), step_size
