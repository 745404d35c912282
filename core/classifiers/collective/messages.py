"""What a node sends to its neighbours and how it reads what they send, for every kind of inference.

These run inside kernels, on the lanes of simd.py. A node's value for class c lies `c * stride` floats after its first.
"""

from typing import Any, NamedTuple

from ..._numba.jit import inlined
from ..._numba.simd import exp, if_positive, larger, load, log, multiply_add, store
from ..._utils.arrays import Floats

# The forms that a relational classifier can take. M is its matrix and S the weighted sum of the neighbours' messages.
VOTE = 0  # sends p; reads S as shares
PROFILE = 1  # sends p; reads M S as shares
LOGISTIC = 2  # sends p; reads softmax(M (S as shares) + bias)
ODDS = 3  # sends ln p − ln(1 − p); reads softmax(S)
BAYES = 4  # sends ln(M p); reads softmax(S + bias)

EPSILON = 1e-6
KNOWN_ODDS = 0.5
"""A known node sends −ln(ε) y, which a softmax cannot tell from half the log-odds of y."""
NEGLIGIBLE = 1e-30
"""Smaller probabilities become 0, since some processors are very slow on denormal numbers."""


class Rule(NamedTuple):
    """A relational classifier trained on a batch of splits. The split is the last axis of each array."""

    form: int
    matrix: Floats
    bias: Floats
    local: Floats


@inlined
def _apply_matrix(
    matrix: Floats, lane: int, classes: int, stride: int, source: Floats, at: int, result: Floats, zero: Any
) -> None:
    for row in range(classes):
        total, first = zero, row * classes * stride + lane
        for column in range(classes):
            factor = load(matrix, first + column * stride, zero)
            total = multiply_add(factor, load(source, at + column * stride, zero), total)
        store(result, row * stride, total)


@inlined
def class_total(values: Floats, at: int, classes: int, stride: int, zero: Any) -> Any:
    total = zero
    for c in range(classes):
        total = total + load(values, at + c * stride, zero)
    return total


@inlined
def send(
    rule: Rule,
    lane: int,
    classes: int,
    stride: int,
    estimate: Floats,
    at: int,
    unknown: Any,
    message: Floats,
    zero: Any,
) -> None:
    """The message of an estimate under ODDS or BAYES. `unknown` is 0 for a known node and 1 for any other."""
    if rule.form == BAYES:
        _apply_matrix(rule.matrix, lane, classes, stride, estimate, at, message, zero)
        for c in range(classes):
            store(message, c * stride, log(larger(load(message, c * stride, zero), NEGLIGIBLE)))
        return
    # Near 1, p has too few digits left to give 1 − p, so the other classes are added up instead.
    minor = zero
    for c in range(classes):
        p = load(estimate, at + c * stride, zero)
        minor = minor + if_positive(p - 0.75, zero, p)
    factor = if_positive(unknown, 1.0, KNOWN_ODDS)
    for c in range(classes):
        p = load(estimate, at + c * stride, zero)
        odds = larger(p, EPSILON) / larger(if_positive(p - 0.75, minor, 1.0 - p), EPSILON)
        store(message, c * stride, factor * log(odds))


@inlined
def score_classes(
    rule: Rule, lane: int, classes: int, stride: int, sums: Floats, at: int, scale: Any, scores: Floats, zero: Any
) -> None:
    """From S, which is `sums` times `scale`, to a score for each class. The best class has the highest."""
    if rule.form == PROFILE or rule.form == LOGISTIC:
        _apply_matrix(rule.matrix, lane, classes, stride, sums, at, scores, zero)
        if rule.form == PROFILE:
            return
        sums, at, scale = scores, 0, 1.0 / larger(class_total(sums, at, classes, stride, zero), NEGLIGIBLE)
    for c in range(classes):
        bias = load(rule.bias, c * stride + lane, zero)
        store(scores, c * stride, multiply_add(load(sums, at + c * stride, zero), scale, bias))


@inlined
def exponentiate_scores(rule: Rule, lane: int, classes: int, stride: int, scores: Floats, zero: Any) -> Any:
    """Make the scores proportional to the probabilities, and return their sum."""
    if rule.form >= LOGISTIC:
        top = load(scores, 0, zero)
        for c in range(1, classes):
            top = larger(top, load(scores, c * stride, zero))
        for c in range(classes):
            store(scores, c * stride, exp(larger(load(scores, c * stride, zero) - top, -70.0)))
    total = class_total(scores, 0, classes, stride, zero)
    if rule.form != PROFILE:
        return total
    for c in range(classes):
        local = load(rule.local, c * stride + lane, zero)
        store(scores, c * stride, if_positive(total - NEGLIGIBLE, load(scores, c * stride, zero), local))
    return if_positive(total - NEGLIGIBLE, total, 1.0)
