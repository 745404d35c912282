"""What a node sends to its neighbours and how it reads what they send, for every kind of inference.

The inlined functions run in kernels, on the lanes of simd.py. They work on `values` from the place `at` on, where the
value for class c lies `c * stride` floats after the first.
"""

from typing import Any, NamedTuple

import numpy as np

from ..._numba.jit import inlined
from ..._numba.simd import exp, if_positive, lane_sum, larger, largest_lane, load, log, multiply_add, store, zeros
from ..._utils.arrays import Flags, Floats

# The forms that a relational classifier can take. M is its matrix and S the weighted sum of the neighbours' messages.
VOTE = 0  # sends p; reads S as shares
PROFILE = 1  # sends p; reads M S as shares
LOGISTIC = 2  # sends p; reads softmax(M (S as shares) + bias)
ODDS = 3  # sends ln p − ln(1 − p); reads softmax(S)
BAYES = 4  # sends ln(M p); reads softmax(S + bias)

DECAY = 0.99
"""Step t of relaxation moves an estimate by DECAY ** t of the way."""
TOLERANCE = 1e-7
"""Relaxation stops once nothing moves by more."""
EPSILON = 1e-6
KNOWN_ODDS = 0.5
"""A known node sends −ln(ε) y, which a softmax cannot tell from half the log-odds of y."""
NEGLIGIBLE = 1e-30
"""Smaller probabilities become 0, since some processors are very slow on denormal numbers."""
MANY_CLASSES = 16
"""From this many on, a lone split has its classes in the lanes."""
_STRANDS = (np.float32(0),) * 8


class Rule(NamedTuple):
    """A relational classifier trained on a batch of splits. The split is the last axis of each array."""

    form: int
    matrix: Floats
    bias: Floats
    local: Floats
    across: bool = False
    """Whether the lanes hold consecutive classes of one split. The kernels' `classes` then counts groups of those."""

    def messages(self, estimates: Floats, known: Flags | bool = False) -> Floats:
        """What nodes add to the classes' scores for a weight of 1, before the bias: splits × senders × classes.

        `estimates` is senders × classes. These are the kernels' steps outside a kernel, with M applied at the sender.
        """
        if self.form in (VOTE, ODDS):
            sent = np.broadcast_to(estimates, (self.local.shape[1], *estimates.shape))
        else:
            sent = estimates @ np.ascontiguousarray(self.matrix.T)
        if self.form == ODDS:
            others = np.where(sent > 0.75, np.where(sent > 0.75, 0, sent).sum(axis=2, keepdims=True), 1 - sent)
            odds = np.maximum(sent, EPSILON) / np.maximum(others, EPSILON)
            return np.where(known, KNOWN_ODDS, 1.0)[..., None] * np.log(odds)
        return np.log(np.maximum(sent, NEGLIGIBLE)) if self.form == BAYES else sent


@inlined
def class_total(rule: Rule, values: Floats, at: int, classes: int, stride: int, zero: Any) -> Any:
    """Many classes are summed in eight strands, so that no sum waits for the last. Both layouts round alike."""
    if rule.across:
        strands = zeros(_STRANDS)
        for c in range(at, at + classes * stride, len(_STRANDS)):
            strands = strands + load(values, c, strands)
        return zero + lane_sum(strands)
    total, count = zero, len(_STRANDS) if classes >= MANY_CLASSES else 1
    for first in range(count):
        strand, c = zero, first
        while c < classes:
            strand, c = strand + load(values, at + c * stride, zero), c + count
        total = total + strand
    return total


@inlined
def send(
    rule: Rule, values: Floats, at: int, classes: int, stride: int, unknown: Any, sent: Floats, to: int, zero: Any
) -> None:
    """From p, or from M p under BAYES, to the message. `unknown` is 0 for a known node and 1 for any other."""
    if rule.form != ODDS:
        for c in range(classes):
            p = load(values, at + c * stride, zero)
            store(sent, to + c * stride, log(larger(p, NEGLIGIBLE)) if rule.form == BAYES else p)
        return
    # Near 1, p has too few digits left to give 1 − p, so the other classes are added up instead.
    for c in range(classes):
        p = load(values, at + c * stride, zero)
        store(sent, to + c * stride, if_positive(p - 0.75, zero, p))
    others = class_total(rule, sent, to, classes, stride, zero)
    factor = if_positive(unknown, 1.0, KNOWN_ODDS)
    for c in range(classes):
        p = load(values, at + c * stride, zero)
        odds = larger(p, EPSILON) / larger(if_positive(p - 0.75, others, 1.0 - p), EPSILON)
        store(sent, to + c * stride, factor * log(odds))


@inlined
def add_bias(rule: Rule, lane: int, values: Floats, at: int, classes: int, stride: int, scale: Any, zero: Any) -> None:
    """From S / scale, with M applied, to a score for each class. The best class has the highest."""
    for c in range(classes):
        bias = load(rule.bias, c * stride + lane, zero)
        store(values, at + c * stride, multiply_add(load(values, at + c * stride, zero), scale, bias))


@inlined
def read_out(rule: Rule, lane: int, values: Floats, at: int, classes: int, stride: int, zero: Any) -> Any:
    """Make the scores proportional to the probabilities, and return their sum."""
    if rule.form >= LOGISTIC:
        top = load(values, at, zero)
        for c in range(1, classes):
            top = larger(top, load(values, at + c * stride, zero))
        top = largest_lane(top) if rule.across else top
        for c in range(classes):
            store(values, at + c * stride, exp(larger(load(values, at + c * stride, zero) - top, -70.0)))
    total = class_total(rule, values, at, classes, stride, zero)
    if rule.form != PROFILE:
        return total
    for c in range(classes):
        local = load(rule.local, c * stride + lane, zero)
        store(values, at + c * stride, if_positive(total - NEGLIGIBLE, load(values, at + c * stride, zero), local))
    return if_positive(total - NEGLIGIBLE, total, 1.0)
