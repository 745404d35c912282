"""L2 logistic regression on sparse or dense features, with any number of classes."""

from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from ..._utils import parallel
from ..._utils.arrays import Floats, Integers, softmax
from ..._utils.registry import Cost
from ..._utils.stopping import pieces
from ...graph import Graph
from ..base import Model, graph_size
from ..linalg import ConvergenceError
from .solver import NOT_SPARSE, Compressed, Design, minimise

_MEMORY = 6
_BRIEF = 20_000
"""A fit up to this size, in feature values × classes, takes under a second even with all steps."""
_DENSE_CURVATURE, _SPARSE_CURVATURE = 0.01, 0.001
"""A typical p(1 − p) near the minimum, where wide sparse features fit closely. It only affects the number of steps."""
_LOOSE_CURVATURE = 0.15
"""Divided by the number of classes, this is the upper bound on that typical curvature."""
_MANY_WEIGHTS = 1 << 17
"""Beyond this, past steps outgrow the cache, so fewer are kept. Such data is very sparse, and does not fit closely."""


class Logistic(NamedTuple):
    weights: Floats
    """Features × classes."""
    intercept: Floats
    """One for each class; −inf for a class that training did not see."""

    def probabilities(self, features: Any) -> Floats:
        """Rows × classes, for a dense or sparse matrix of rows × features."""
        (rows, _), classes = features.shape, len(self.intercept)
        answer = np.empty((rows, classes))
        for piece in pieces(rows, classes * (10 + features.size / max(rows, 1))):
            some = features if len(piece) == rows else features[piece.start : piece.stop]
            # einsum, not BLAS, whose rounding depends on its number of threads.
            product = some @ self.weights if sparse.issparse(some) else np.einsum("rf,fc->rc", some, self.weights)
            answer[piece.start : piece.stop] = softmax(np.ascontiguousarray((product + self.intercept).T), axis=0).T
        return answer


def fit_logistic(features: Any, labels: Integers, classes: int, *, c: float = 1.0, tolerance: float = 1e-7) -> Logistic:
    """Minimise c × log loss + ½ |weights|², with a free intercept: the model of scikit-learn's `LogisticRegression`.

    `features` is a dense or sparse matrix of rows × features, and `labels` has a code below `classes` for each row.
    A lone class is predicted with certainty; without rows all classes are equally likely.
    """
    rows, width = features.shape
    present, codes = np.unique(labels, return_inverse=True)
    weights, intercept = np.zeros((width, classes)), np.full(classes, -np.inf if rows else 0.0)
    intercept[present] = 0.0
    if len(present) < 2:
        return Logistic(weights, intercept)
    used, design, mean, squares = _sparse_design(features) if sparse.issparse(features) else _dense_design(features)
    counts = np.zeros((len(present), rows))
    counts[codes, np.arange(rows)] = 1
    free = present[1:] if len(present) == 2 else present
    shares = np.log(counts.sum(axis=1))
    point = np.zeros((len(free), len(used) + 1))
    point[:, -1] = (shares - shares[0])[-len(free) :]
    loose = _LOOSE_CURVATURE / len(present)
    curvature = _SPARSE_CURVATURE if sparse.issparse(features) else min(_DENSE_CURVATURE, loose)
    memory, curvature = (_MEMORY, curvature) if point.size < _MANY_WEIGHTS else (3, loose)
    scale = 1 / np.append(1 / c + curvature * squares, 3 * curvature * rows)
    brief = (design.dense.size + len(design.sparse.value) + rows) * len(present) < _BRIEF
    if parallel.interruptible(minimise, design, counts, mean, scale, 1 / c, tolerance, memory, point, brief=brief) < 0:
        raise ConvergenceError("Logistic regression")
    weights[np.ix_(used, free)] = point[:, :-1].T
    intercept[free] = point[:, -1] - (point[:, :-1] * mean).sum(axis=1)
    return Logistic(weights, intercept)


def logistic_model(features: Any, classes: int) -> Model:
    """A classifier's model that fits each split's known nodes on these features, which hold a row for each node."""

    def model(known: Integers, seeds: Integers) -> Floats:
        answer = np.empty((*known.shape, classes))
        for split, labels in enumerate(known):
            training = np.flatnonzero(labels >= 0)
            answer[split] = fit_logistic(features[training], labels[training], classes).probabilities(features)
        return answer

    return model


def logistic_cost(graph: Graph, values: float, width: float) -> Cost:
    """Of `logistic_model`, for `width` features with this many stored values, and a third of the nodes known."""
    nodes, _, classes = graph_size(graph)
    step = 1e-9 * classes * (0.2 * values + 3 * nodes + 10 * width)
    memory = 12 * values + 8 * classes * (6 * nodes + 18 * width)
    return Cost(per_split=5e-4 + 50 * step, memory=memory * parallel.thread_count())


def _dense_design(features: Floats) -> tuple[Integers, Design, Floats, Floats]:
    """The columns in use, the solver's form of them, their means, and their sums of squares about the means."""
    columns = np.array(features.T, dtype=np.float64, order="C")
    mean = columns.mean(axis=1)
    return np.arange(len(columns)), Design(columns, NOT_SPARSE), mean, columns.var(axis=1) * len(features)


def _sparse_design(features: Any) -> tuple[Integers, Design, Floats, Floats]:
    """As `_dense_design`. Empty columns are left out, since their weights stay 0."""
    matrix = sparse.csr_array(features, dtype=np.float64)
    (rows, width), columns = matrix.shape, matrix.indices.astype(np.intp)
    filled = np.bincount(columns, minlength=width) > 0
    used, place = np.flatnonzero(filled), (np.cumsum(filled) - 1).astype(np.uint32)
    sums, squares = (np.bincount(columns, values, width)[used] for values in (matrix.data, matrix.data**2))
    mean = sums / rows
    design = Design(
        np.zeros((0, rows)), Compressed(matrix.indptr.astype(np.uint32), place[columns], matrix.data.copy())
    )
    return used, design, mean, np.maximum(squares - rows * mean**2, 0)
