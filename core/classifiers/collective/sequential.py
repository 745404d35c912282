"""Iterative classification and Gibbs sampling: nodes take one class each, one after another."""

from typing import Any

import numpy as np

from ..._numba.jit import inlined, kernel, short_loops
from ..._numba.random import pick, scramble, shuffle
from ..._numba.simd import zeros
from ..._utils.arrays import Floats, Integers
from ...graph import Graph
from .messages import KNOWN_ODDS, ODDS, PROFILE, Rule, exponentiate_scores, score_classes, send

PASSES = 1000
GIBBS_PASSES = 300
BURN_IN = 1 / 6
_ROUNDING = 1e-12


@inlined
def _move_vote(links: Any, node: int, old: int, new: int, factor: float, votes: Floats, stale: Integers) -> None:
    """Move a node's weight from one class to another in each neighbour's votes.

    Column c + 1 of `votes` is class c. Column 0, for no class, thus holds minus their total.
    """
    short_loops()
    start, other, weight = links
    leaves, joins = np.uint64(old + 1), np.uint64(new + 1)
    for entry in range(start[node], start[node + 1]):
        neighbour, amount = other[entry], factor * weight[entry]
        votes[neighbour, leaves] -= amount
        votes[neighbour, joins] += amount
        stale[neighbour] = 1


@inlined
def _score(rule: Rule, table: Floats, votes: Floats, node: int, sums: Floats, scores: Floats, zero: Any) -> float:
    """Score each class from a node's votes. Returns how far apart two scores can be from rounding alone."""
    short_loops()
    classes, total = len(scores), -votes[node, 0]
    for c in range(classes):
        # A weight that was added and taken away again leaves a rounding error, which must not count as a vote.
        scores[c] = votes[node, c + 1] / total if votes[node, c + 1] > _ROUNDING * total else 0.0
        sums[c] = scores[c] if rule.form < ODDS else 0.0
    if rule.form >= ODDS:
        for sender in range(classes):
            if scores[sender] > 0:
                for c in range(classes):
                    sums[c] += scores[sender] * table[sender, c]
    scale = total if rule.form >= ODDS else 1.0
    score_classes(rule, 0, classes, 1, sums, 0, zero + scale, scores, zero)
    if rule.form == PROFILE:
        exponentiate_scores(rule, 0, classes, 1, scores, zero)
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
    exponentiate_scores(rule, 0, len(scores), 1, scores, zero)
    total = 0.0
    for c in range(len(scores)):
        total += scores[c]
    for c in range(len(scores)):
        result[node, c] = scores[c] / total


@kernel
def _sweep(
    links: Any, form: int, trained: Any, known: Integers, seeds: Integers, passes: int, sample: bool, results: Floats
) -> None:
    short_loops()
    zero = zeros((0.0,))
    _, nodes, classes = results.shape
    sums, scores, table = np.empty(classes), np.empty(classes), np.empty((classes, classes))
    order, labels = np.empty(nodes, np.int64), np.empty(nodes, np.int64)
    votes, stale = np.empty((nodes, classes + 1)), np.empty(nodes, np.uint8)
    conditionals = np.empty((nodes if sample else 0, classes))
    for split in range(len(known)):
        rule, result = Rule(form, trained[0][split], trained[1][split], trained[2][split]), results[split]
        for sender in range(classes if form >= ODDS else 0):
            for c in range(classes):
                sums[c] = c == sender
            send(rule, 0, classes, 1, sums, 0, zero + 1.0, table[sender], zero)
        for node in range(nodes):
            labels[node], stale[node] = known[split, node], 0
            for c in range(classes + 1):
                votes[node, c] = 0.0
        unknown_count, key = 0, scramble(seeds[split], 1)
        for node in range(nodes):
            if labels[node] >= 0:
                _move_vote(links, node, -1, labels[node], KNOWN_ODDS if form == ODDS else 1.0, votes, stale)
            else:
                order[unknown_count] = node
                unknown_count += 1
        shuffle(order, 0, unknown_count, unknown_count, scramble(seeds[split], 2))

        done, last, fingerprint, saved_fingerprint, saved_at = 0, passes, np.uint64(0), np.uint64(0), 0
        while done < last:
            draws = scramble(seeds[split], 3 + done)
            for place in range(unknown_count):
                node = order[place]
                old = new = labels[node]
                if stale[node]:
                    stale[node] = 0
                    new = _best(scores, old, _score(rule, table, votes, node, sums, scores, zero), key, node)
                    if sample:
                        _normalise(rule, scores, conditionals, node, zero)
                if sample and new >= 0:
                    left, new = (pick(draws, node, 1 << 30) + 0.5) / (1 << 30), 0
                    for c in range(classes):
                        left -= conditionals[node, c]
                        new += left > 0 and c < classes - 1
                        result[node, c] += conditionals[node, c] * (done >= int(BURN_IN * passes))
                if new != old:
                    labels[node] = new
                    _move_vote(links, node, old, new, 1.0, votes, stale)
                    fingerprint ^= scramble(key, node * 512 + old + 1) ^ scramble(key, node * 512 + new + 1)
            done += 1
            # Labels that repeat will cycle until the last pass, so whole cycles are skipped (Brent 1980).
            if not sample and fingerprint == saved_fingerprint:
                last = done + (last - done) % (done - saved_at)
            elif done < 16 or done & (done - 1) == 0:
                saved_fingerprint, saved_at = fingerprint, done

        for place in range(unknown_count):
            node = order[place]
            if labels[node] >= 0 and not sample:
                _score(rule, table, votes, node, sums, scores, zero)
                _normalise(rule, scores, result, node, zero)
                # The class that the node holds wins, also on a tie.
                for c in range(classes):
                    if c != labels[node]:
                        result[node, labels[node]] = max(result[node, labels[node]], 1.00001 * result[node, c])
            elif labels[node] < 0:
                for c in range(classes):
                    result[node, c] = rule.local[c]


def _run(graph: Graph, rule: Rule, known: Integers, seeds: Integers, passes: int, sample: bool) -> Floats:
    links = (graph.neighbours.start, graph.neighbours.other, graph.weights.data)
    trained = tuple(np.array(part.reshape(-1, len(known)).T, order="C") for part in rule[1:])
    results = np.zeros((*known.shape, len(graph.classes)), np.float32)
    _sweep(links, rule.form, trained, known, seeds, passes, sample, results)
    return results


def iterate(graph: Graph, rule: Rule, known: Integers, seeds: Integers, passes: int) -> Floats:
    """Each node's read-out of its neighbours' final classes."""
    return _run(graph, rule, known, seeds, passes, sample=False)


def gibbs(graph: Graph, rule: Rule, known: Integers, seeds: Integers, passes: int) -> Floats:
    """The sum, after the burn-in, of the distributions that each node's class was drawn from."""
    return _run(graph, rule, known, seeds, passes, sample=True)
