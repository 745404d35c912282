"""Iterative classification and Gibbs sampling: nodes take one class each, one after another."""

from typing import Any

import numpy as np

from ..._numba.jit import inlined, kernel, pick, scramble, short_loops, shuffle
from ..._numba.simd import zeros
from ..._utils.arrays import Floats, Integers
from ...graph import Graph
from .messages import KNOWN_ODDS, ODDS, PROFILE, Rule, send, settle, weigh

PASSES = 1000
GIBBS_PASSES = 300
BURN_IN = 1 / 6
_ROUNDING = 1e-12


@inlined
def _tell(links: Any, node: int, old: int, new: int, volume: float, votes: Floats, unheard: Integers) -> None:
    """Move a node's weight from one class to another in each neighbour's votes. Class -1 is a spare column."""
    short_loops()
    start, other, weight = links
    leaves, joins = np.uint64(old + 1), np.uint64(new + 1)
    for entry in range(start[node], start[node + 1]):
        neighbour, amount = other[entry], volume * weight[entry]
        votes[neighbour, leaves] -= amount
        votes[neighbour, joins] += amount
        unheard[neighbour] = 1


@inlined
def _score(rule: Rule, table: Floats, votes: Floats, node: int, sums: Floats, scores: Floats, zero: Any) -> float:
    """Score each class from a node's votes. Returns how far apart two scores can be from rounding alone."""
    short_loops()
    classes, heard = len(scores), -votes[node, 0]
    for c in range(classes):
        # Weight that came and left leaves a trace, which must not pass for evidence.
        scores[c] = votes[node, c + 1] / heard if votes[node, c + 1] > _ROUNDING * heard else 0.0
        sums[c] = scores[c] if rule.form < ODDS else 0.0
    if rule.form >= ODDS:
        for sender in range(classes):
            if scores[sender] > 0:
                for c in range(classes):
                    sums[c] += scores[sender] * table[sender, c]
    scale = heard if rule.form >= ODDS else 1.0
    weigh(rule, 0, classes, 1, sums, 0, zero + scale, scores, zero)
    if rule.form == PROFILE:
        settle(rule, 0, classes, 1, scores, zero)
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
    settle(rule, 0, len(scores), 1, scores, zero)
    total = 0.0
    for c in range(len(scores)):
        total += scores[c]
    for c in range(len(scores)):
        result[node, c] = scores[c] / total


@kernel
def _visit(
    links: Any, form: int, trained: Any, known: Integers, seeds: Integers, passes: int, sample: bool, results: Floats
) -> None:
    short_loops()
    zero = zeros((0.0,))
    _, nodes, classes = results.shape
    sums, scores, table = np.empty(classes), np.empty(classes), np.empty((classes, classes))
    order, labels = np.empty(nodes, np.int64), np.empty(nodes, np.int64)
    votes, unheard = np.empty((nodes, classes + 1)), np.empty(nodes, np.uint8)
    chances = np.empty((nodes if sample else 0, classes))
    for split in range(len(known)):
        rule, result = Rule(form, trained[0][split], trained[1][split], trained[2][split]), results[split]
        for sender in range(classes if form >= ODDS else 0):
            for c in range(classes):
                sums[c] = c == sender
            send(rule, 0, classes, 1, sums, 0, zero + 1.0, table[sender], zero)
        for node in range(nodes):
            labels[node], unheard[node] = known[split, node], 0
            for c in range(classes + 1):
                votes[node, c] = 0.0
        waiting, key = 0, scramble(seeds[split], 1)
        for node in range(nodes):
            if labels[node] >= 0:
                _tell(links, node, -1, labels[node], KNOWN_ODDS if form == ODDS else 1.0, votes, unheard)
            else:
                order[waiting] = node
                waiting += 1
        shuffle(order, 0, waiting, waiting, scramble(seeds[split], 2))

        done, last, fingerprint, remembered, since = 0, passes, np.uint64(0), np.uint64(0), 0
        while done < last:
            draws = scramble(seeds[split], 3 + done)
            for place in range(waiting):
                node = order[place]
                old = new = labels[node]
                if unheard[node]:
                    unheard[node] = 0
                    new = _best(scores, old, _score(rule, table, votes, node, sums, scores, zero), key, node)
                    if sample:
                        _normalise(rule, scores, chances, node, zero)
                if sample and new >= 0:
                    left, new = (pick(draws, node, 1 << 30) + 0.5) / (1 << 30), 0
                    for c in range(classes):
                        left -= chances[node, c]
                        new += left > 0 and c < classes - 1
                        result[node, c] += chances[node, c] * (done >= int(BURN_IN * passes))
                if new != old:
                    labels[node] = new
                    _tell(links, node, old, new, 1.0, votes, unheard)
                    fingerprint ^= scramble(key, node * 512 + old + 1) ^ scramble(key, node * 512 + new + 1)
            done += 1
            # Labels that repeat will cycle until the last pass, so whole cycles are skipped (Brent 1980).
            if not sample and fingerprint == remembered:
                last = done + (last - done) % (done - since)
            elif done < 16 or done & (done - 1) == 0:
                remembered, since = fingerprint, done

        for place in range(waiting):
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
    _visit(links, rule.form, trained, known, seeds, passes, sample, results)
    return results


def iterate(graph: Graph, rule: Rule, known: Integers, seeds: Integers, passes: int) -> Floats:
    """Each node's read-out of its neighbours' final classes."""
    return _run(graph, rule, known, seeds, passes, sample=False)


def gibbs(graph: Graph, rule: Rule, known: Integers, seeds: Integers, passes: int) -> Floats:
    """The sum, after the burn-in, of the distributions that each node's class was drawn from."""
    return _run(graph, rule, known, seeds, passes, sample=True)
