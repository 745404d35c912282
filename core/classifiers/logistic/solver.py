"""The compiled solver behind every logistic regression: preconditioned L-BFGS on the multinomial loss.

Arrays keep the long axis last (classes × rows, classes × features), so that the inner loops are vectorised.
"""

from typing import NamedTuple

import numpy as np

from ..._numba.jit import is_stopped, kernel
from ..._utils.arrays import Floats, Integers

_FAST = {"reassoc", "contract", "nsz", "nnan", "arcp"}
MAX_STEPS = 20_000
_SUFFICIENT_DECREASE = 1e-4
_MAX_HALVINGS = 30
_ROWS_A_CHECK = 1024
"""One step on the largest graph takes over half a second, which is too long to keep other visitors waiting."""


class Compressed(NamedTuple):
    """A sparse matrix by rows. Indices are unsigned, which spares numba a test for negative ones."""

    start: Integers
    column: Integers
    value: Floats


class Design(NamedTuple):
    """The training features: either `dense` (features × rows) or `sparse` (rows × features)."""

    dense: Floats
    sparse: Compressed


NOT_SPARSE = Compressed(np.zeros(0, np.uint32), np.zeros(0, np.uint32), np.zeros(0))


@kernel(fastmath=_FAST, inline="always")
def _exp(x: float) -> float:
    """exp(x) for x ≤ 0, within 1e-11. Unlike the library's, it can be vectorised."""
    t = max(x, -64.0) / 128
    y = 1 + t * (1 + t * (1 / 2 + t * (1 / 6 + t * (1 / 24 + t * (1 / 120 + t * (1 / 720 + t * (1 / 5040)))))))
    y *= y
    y *= y
    y *= y
    y *= y
    y *= y
    y *= y
    return y * y


@kernel(fastmath=_FAST, inner=True)
def exponentiate(logits: Floats, top: Floats, total: Floats) -> None:
    """Replace the logits by exp(logit − top), where `top` gets each row's largest and `total` the row's sum."""
    classes, rows = logits.shape
    for row in range(rows):
        top[row], total[row] = logits[0, row], 0.0
    for c in range(1, classes):
        for row in range(rows):
            top[row] = max(top[row], logits[c, row])
    for c in range(classes):
        for row in range(rows):
            logits[c, row] = _exp(logits[c, row] - top[row])
            total[row] += logits[c, row]


@kernel(fastmath=_FAST, inner=True)
def _sparse_product(matrix: Compressed, vectors: Floats, out: Floats, stop: Integers) -> None:
    """out[c] = matrix · vectors[c], three vectors to a pass over the matrix."""
    start, index, value = matrix
    grouped = len(out) - len(out) % 3
    for c in range(0, grouped, 3):
        for row in range(len(start) - 1):
            if not row % _ROWS_A_CHECK and is_stopped(stop):
                return
            first = second = third = 0.0
            for entry in range(start[row], start[row + 1]):
                column, x = index[entry], value[entry]
                first += x * vectors[c, column]
                second += x * vectors[c + 1, column]
                third += x * vectors[c + 2, column]
            out[c, row], out[c + 1, row], out[c + 2, row] = first, second, third
    for c in range(grouped, len(out)):
        for row in range(len(start) - 1):
            if not row % _ROWS_A_CHECK and is_stopped(stop):
                return
            first = 0.0
            for entry in range(start[row], start[row + 1]):
                first += value[entry] * vectors[c, index[entry]]
            out[c, row] = first


@kernel(fastmath=_FAST, inner=True)
def _add_transposed_product(matrix: Compressed, vectors: Floats, out: Floats, stop: Integers) -> None:
    """out[c] += vectors[c] · matrix. A transposed copy would be slower, since the two overflow the cache."""
    start, index, value = matrix
    grouped = len(out) - len(out) % 3
    for c in range(0, grouped, 3):
        for row in range(len(start) - 1):
            if not row % _ROWS_A_CHECK and is_stopped(stop):
                return
            first, second, third = vectors[c, row], vectors[c + 1, row], vectors[c + 2, row]
            for entry in range(start[row], start[row + 1]):
                column, x = index[entry], value[entry]
                out[c, column] += x * first
                out[c + 1, column] += x * second
                out[c + 2, column] += x * third
    for c in range(grouped, len(out)):
        for row in range(len(start) - 1):
            if not row % _ROWS_A_CHECK and is_stopped(stop):
                return
            first = vectors[c, row]
            for entry in range(start[row], start[row + 1]):
                out[c, index[entry]] += value[entry] * first


@kernel(fastmath=_FAST, inner=True)
def _loss(  # noqa: C901
    design: Design,
    counts: Floats,
    mean: Floats,
    penalty: float,
    point: Floats,
    gradient: Floats,
    work: Floats,
    stop: Integers,
) -> float:
    """The loss at `point`, whose last column is the intercept for centred features; fills in its gradient."""
    classes, rows = counts.shape
    free, features = len(point), len(mean)
    dense, fixed = design.dense, classes - free
    logits, top, total, size = work[:classes], work[classes], work[classes + 1], work[classes + 2]
    is_sparse = len(design.sparse.start) > 0
    logits[:] = 0.0
    if is_sparse:
        _sparse_product(design.sparse, point, logits[fixed:], stop)
    loss = 0.0
    for c in range(free):
        offset = point[c, features]
        for f in range(features):
            offset -= mean[f] * point[c, f]
            loss += 0.5 * penalty * point[c, f] * point[c, f]
        for f in range(len(dense)):
            weight = point[c, f]
            for row in range(rows):
                logits[fixed + c, row] += weight * dense[f, row]
        for row in range(rows):
            logits[fixed + c, row] += offset
            loss -= counts[fixed + c, row] * logits[fixed + c, row]
    exponentiate(logits, top, total)
    for row in range(rows):
        if size[row]:
            loss += size[row] * (top[row] + np.log(total[row]))
        total[row] = size[row] / total[row]
    for c in range(free):
        residual_sum = 0.0
        for row in range(rows):
            logits[fixed + c, row] = logits[fixed + c, row] * total[row] - counts[fixed + c, row]
            residual_sum += logits[fixed + c, row]
        gradient[c] = 0.0
        gradient[c, features] = residual_sum
    if is_sparse:
        _add_transposed_product(design.sparse, logits[fixed:], gradient, stop)
    for c in range(free):
        for f in range(len(dense)):
            derivative = 0.0
            for row in range(rows):
                derivative += logits[fixed + c, row] * dense[f, row]
            gradient[c, f] = derivative
        residual_sum = gradient[c, features]
        for f in range(features):
            gradient[c, f] += penalty * point[c, f] - mean[f] * residual_sum
    return loss


@kernel(fastmath=_FAST)
def minimise(  # noqa: C901
    design: Design,
    counts: Floats,
    mean: Floats,
    scale: Floats,
    penalty: float,
    tolerance: float,
    memory: int,
    point: Floats,
    stop: Integers,
) -> float:
    """Move `point` to the minimum and return the loss there; or -1 if it was stopped or ran out of steps.

    `counts` (classes × rows) says how often each row was seen with each class. `point` has a row for each class, or a
    single row for two; its columns are the weights and then the intercept for features centred on `mean`. `scale`
    guesses the inverse Hessian's diagonal. It stops when a step would gain less than `tolerance` times the loss.
    """
    classes, rows = counts.shape
    free, width = point.shape
    length = free * width
    work = np.zeros((classes + 3, rows))
    for c in range(classes):
        for row in range(rows):
            work[classes + 2, row] += counts[c, row]
    trial, trial_gradient = np.zeros((free, width)), np.zeros((free, width))
    x, new_x, new_gradient = point.reshape(length), trial.reshape(length), trial_gradient.reshape(length)
    gradient, direction, diagonal = np.zeros(length), np.zeros(length), np.zeros(length)
    moves, changes = np.zeros((memory, length)), np.zeros((memory, length))
    curvature, alpha = np.zeros(memory), np.zeros(memory)
    loss = _loss(design, counts, mean, penalty, point, trial_gradient, work, stop)
    for c in range(free):
        for f in range(width):
            gradient[c * width + f], diagonal[c * width + f] = trial_gradient[c, f], scale[f]
    hessian_scale = 1.0
    for step in range(MAX_STEPS):
        if is_stopped(stop):
            break
        # The two-loop recursion (Nocedal and Wright, Algorithm 7.4).
        for i in range(length):
            direction[i] = -gradient[i]
        for past in range(step - 1, max(step - memory, 0) - 1, -1):
            if is_stopped(stop):
                break
            slot, product = past % memory, 0.0
            for i in range(length):
                product += moves[slot, i] * direction[i]
            alpha[slot] = product = product / curvature[slot]
            for i in range(length):
                direction[i] -= product * changes[slot, i]
        for i in range(length):
            direction[i] *= hessian_scale * diagonal[i]
        for past in range(max(step - memory, 0), step):
            if is_stopped(stop):
                break
            slot, product = past % memory, 0.0
            for i in range(length):
                product += changes[slot, i] * direction[i]
            product = alpha[slot] - product / curvature[slot]
            for i in range(length):
                direction[i] += product * moves[slot, i]
        slope = 0.0
        for i in range(length):
            slope += gradient[i] * direction[i]
        if -slope <= tolerance * loss:
            return loss
        step_length = 1.0
        for _ in range(_MAX_HALVINGS):
            for i in range(length):
                new_x[i] = x[i] + step_length * direction[i]
            new_loss = _loss(design, counts, mean, penalty, trial, trial_gradient, work, stop)
            if is_stopped(stop) or new_loss <= loss + _SUFFICIENT_DECREASE * step_length * slope:
                break
            step_length /= 2
        else:
            # Here and below, the loss is flat to within its rounding.
            return loss
        slot, new_curvature, change_norm, loss = step % memory, 0.0, 0.0, new_loss
        for i in range(length):
            move, change = new_x[i] - x[i], new_gradient[i] - gradient[i]
            moves[slot, i], changes[slot, i], x[i], gradient[i] = move, change, new_x[i], new_gradient[i]
            new_curvature += move * change
            change_norm += change * change * diagonal[i]
        if new_curvature <= 0:
            return loss
        curvature[slot], hessian_scale = new_curvature, new_curvature / change_norm
    return -1.0
