"""LogForest (Gallagher et al. 2008): the mean of many small logistic regressions.

Binned features repeat. So each model is fitted to, and evaluated on, only the distinct combinations ("cells") of its
few features, with a count for each class, and a whole group of models runs in one compiled call.
"""

import math
from typing import NamedTuple

import numpy as np

from ..._numba.jit import kernel
from ..._utils import parallel
from ..._utils.arrays import Array, Floats, Integers
from ..linalg import ConvergenceError
from .solver import NOT_SPARSE, Compressed, Design, exponentiate, minimise

MODELS = 500
C = 10_000
_TOLERANCE = 1e-5
# Not a plain integer, for which numba would compile the solver a second time.
_MEMORY = np.int64(8)
_MODELS_A_TASK = 50
_DRAWS_A_TASK = 4_000_000
_MIXER = np.uint64(0x9E3779B97F4A7C15)


class Patterns(NamedTuple):
    """A feature matrix without repeated rows."""

    values: Floats
    """Features × patterns, float32."""
    of_row: Integers


class Forest(NamedTuple):
    probabilities: Floats
    """Rows × classes."""
    importance: Floats
    """Each feature's share of the fit to the training rows."""


def unit_range(features: Array) -> Floats:
    """Each column mapped onto 0 to 1, or 0 if it is constant."""
    low, high = features.min(axis=0), features.max(axis=0)
    return (features - low).astype(np.float32) / np.where(high > low, high - low, 1).astype(np.float32)


def patterns(features: Floats) -> Patterns:
    """From rows × features, already scaled."""
    rows = np.ascontiguousarray(features if features.shape[1] else np.zeros((len(features), 1)), np.float32)
    _, first, of_row = np.unique(rows.view(f"V{rows[0].nbytes}")[:, 0], return_index=True, return_inverse=True)
    return Patterns(np.ascontiguousarray(rows[first].T), of_row)


@kernel(inner=True)
def _find_cells(
    bits: Integers, chosen: Integers, keys: Integers, table: Integers, cell: Integers, first: Integers
) -> int:
    """Number the distinct combinations of the chosen features, through a hash table of their 64-bit digests."""
    half, mask = np.uint64(32), np.uint64(len(table) - 1)
    keys[:] = 0
    for feature in chosen:
        for pattern in range(len(keys)):
            key = (keys[pattern] + np.uint64(bits[feature, pattern]) + np.uint64(1)) * _MIXER
            keys[pattern] = (key ^ (key >> half)) * _MIXER
    table[:] = -1
    cells = 0
    for pattern in range(len(keys)):
        slot = (keys[pattern] >> half) & mask
        while table[slot] >= 0 and keys[first[table[slot]]] != keys[pattern]:
            slot = (slot + np.uint64(1)) & mask
        if table[slot] < 0:
            table[slot], first[cells] = cells, pattern
            cells += 1
        cell[pattern] = table[slot]
    return cells


@kernel(inner=True)
def _fit(  # noqa: C901
    columns: Floats, histogram: Floats, empty: Compressed, logits: Floats, importance: Floats, stop: Integers
) -> bool:
    """Fit one model to the counts in `histogram` (classes × cells); fill in each cell's logits and the importances.

    Returns whether it converged.
    """
    (width, cells), classes = columns.shape, len(histogram)
    present, used = np.zeros(classes, np.int64), np.zeros(cells, np.int64)
    class_size, cell_size = np.zeros(classes), np.zeros(cells)
    present_count, rows, size = 0, 0, 0.0
    for c in range(classes):
        for cell in range(cells):
            class_size[c] += histogram[c, cell]
            cell_size[cell] += histogram[c, cell]
            logits[c, cell] = -1e300
        if class_size[c]:
            present[present_count], present_count, size = c, present_count + 1, size + class_size[c]
    for cell in range(cells):
        logits[present[0], cell] = 0.0
        if cell_size[cell]:
            used[rows], rows = cell, rows + 1
    if present_count == 1:
        return True
    # Padded with empty rows to whole vectors.
    dense, counts = np.zeros((width, (rows + 3) // 4 * 4)), np.zeros((present_count, (rows + 3) // 4 * 4))
    mean, squares, scale = np.zeros(width), np.zeros(width), np.zeros(width + 1)
    for f in range(width):
        for row in range(rows):
            dense[f, row] = columns[f, used[row]]
            mean[f] += cell_size[used[row]] * dense[f, row] / size
        for row in range(rows):
            squares[f] += cell_size[used[row]] * (dense[f, row] - mean[f]) ** 2
        scale[f] = 1 / (1 / C + squares[f] / (2 * present_count))
    scale[width] = 2 * present_count / size
    fixed, null_loss = int(present_count == 2), 0.0
    point = np.zeros((present_count - fixed, width + 1))
    for k in range(present_count):
        null_loss -= class_size[present[k]] * np.log(class_size[present[k]] / size)
        point[max(k - fixed, 0), width] = np.log(class_size[present[k]] / class_size[present[0]])
        for row in range(rows):
            counts[k, row] = histogram[present[k], used[row]]
    loss = minimise(Design(dense, empty), counts, mean, scale, 1 / C, _TOLERANCE, _MEMORY, point, stop)
    total_importance = 1e-300
    for k in range(present_count - fixed):
        c = present[k + fixed]
        logits[c] = point[k, width]
        for f in range(width):
            weight, centre = point[k, f], mean[f]
            importance[f] += abs(weight) * np.sqrt(squares[f])
            total_importance += abs(weight) * np.sqrt(squares[f])
            for cell in range(cells):
                logits[c, cell] += weight * (columns[f, cell] - centre)
    for f in range(width):
        importance[f] *= max(1 - loss / null_loss, 0.0) / total_importance
    return loss >= 0


@kernel
def _add_models(
    values: Floats,
    bits: Integers,
    training: Integers,
    labels: Integers,
    chosen: Integers,
    samples: Integers,
    empty: Compressed,
    table: Integers,
    sums: Floats,
    importances: Floats,
    stop: Integers,
) -> bool:
    """Add to `sums` (classes × patterns) the probabilities of one model for each row of `chosen` and `samples`."""
    (classes, count), width = sums.shape, chosen.shape[1]
    keys, cell, first = np.zeros(count, np.uint64), np.zeros(count, np.uint32), np.zeros(count, np.uint32)
    for model in range(len(chosen)):
        cells = _find_cells(bits, chosen[model], keys, table, cell, first)
        columns, histogram, odds = np.zeros((width, cells)), np.zeros((classes, cells)), np.zeros((classes, cells))
        for f in range(width):
            for place in range(cells):
                columns[f, place] = values[chosen[model, f], first[place]]
        for draw in range(samples.shape[1]):
            row = samples[model, draw]
            histogram[labels[row], cell[training[row]]] += 1
        if not _fit(columns, histogram, empty, odds, importances[model], stop):
            return False
        top, total = np.zeros(cells), np.zeros(cells)
        exponentiate(odds, top, total)
        for c in range(classes):
            for place in range(cells):
                odds[c, place] /= total[place]
            for pattern in range(count):
                sums[c, pattern] += odds[c, cell[pattern]]
    return True


def draw_features(total: int, seed: int) -> Integers:
    """For each model, round(ln F) + 1 of the F features."""
    order = np.random.default_rng(seed).random((MODELS, total)).argsort(axis=1)
    return order[:, : round(math.log(total)) + 1].astype(np.uint32)


def draw_samples(rows: int, seed: int, first: int, count: int) -> Integers:
    """A bootstrap sample of the training rows for each of `count` models, from the `first` on."""
    return np.random.default_rng([seed, first + 1]).integers(rows, size=(count, rows), dtype=np.uint32)


def log_forest(
    features: Patterns, labels: Integers, classes: int, seed: int, progress: parallel.Progress | None = None
) -> Forest:
    """Train on the rows whose label is not -1, and predict every row."""
    values, (total, count) = features.values, features.values.shape
    rows = np.flatnonzero(labels >= 0)
    if not len(rows):
        return Forest(np.full((len(labels), classes), 1 / classes), np.zeros(total))
    present, codes = np.unique(labels[rows], return_inverse=True)
    training, codes = features.of_row[rows].astype(np.uint32), codes.astype(np.uint32)
    chosen = draw_features(total, seed)
    importances, at_once = np.zeros(chosen.shape), min(_MODELS_A_TASK, _DRAWS_A_TASK // len(rows) + 1)

    def fit_some(start: int) -> Floats:
        models, sums = slice(start, start + at_once), np.zeros((len(present), count))
        samples = draw_samples(len(rows), seed, start, len(chosen[models]))
        table = np.empty(2 ** (count.bit_length() + 1), np.int32)
        sample = (training, codes, chosen[models], samples)
        outputs = (table, sums, importances[models])
        if not parallel.interruptible(_add_models, values, values.view(np.uint32), *sample, NOT_SPARSE, *outputs):
            raise ConvergenceError("LogForest")
        return sums

    probabilities, starts = np.zeros((classes, count)), range(0, MODELS, at_once)
    for done, sums in enumerate(parallel.stream(fit_some, starts), 1):
        probabilities[present] += sums
        parallel.report(progress, done, len(starts))
    drawn = np.bincount(chosen.ravel(), minlength=total)
    importance = np.bincount(chosen.ravel(), importances.ravel(), total) / np.maximum(drawn, 1)
    return Forest((probabilities / MODELS).T[features.of_row], importance / (importance.sum() or 1))
