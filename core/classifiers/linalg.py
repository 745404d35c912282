"""Linear algebra for the classifiers that solve systems: fast sparse products and conjugate gradients."""

import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from itertools import islice
from typing import Any

import numpy as np
from scipy import sparse

from .._numba.jit import kernel
from .._numba.simd import WIDTH, weighted_rows
from .._utils import parallel
from .._utils.arrays import Floats, Integers
from .._utils.stopping import checkpoint, pieces
from ..errors import InputError
from ..graph import Graph

_blas_lock, _blas_limit, _blas_users = threading.Lock(), ExitStack(), 0


class ConvergenceError(InputError):
    """A solver, which the argument names, reached its limit of steps. What it had by then is no answer."""

    def __str__(self) -> str:
        return (
            f"{self.args[0]} did not converge, so there is no answer to trust. Weights or features that lie very many "
            "orders of magnitude apart can cause this: bring them closer together, or choose another classifier."
        )


@cache
def _blas() -> Any:
    import scipy.linalg  # noqa: F401  (it brings its own BLAS, which must be loaded to be found)
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """BLAS's own threads would fight the shared pool and change the rounding. The last user lifts the limit."""
    global _blas_users
    with _blas_lock:
        if not _blas_users:
            _blas_limit.enter_context(_blas().limit(limits=1, user_api="blas"))
        _blas_users += 1
    try:
        yield
    finally:
        with _blas_lock:
            _blas_users -= 1
            if not _blas_users:
                _blas_limit.close()


def reciprocal(values: Floats | Integers) -> Floats:
    """1 / x, and 0 for 0."""
    return np.divide(1, values, out=np.zeros(values.shape), where=values > 0)


def unit_weights(graph: Graph) -> sparse.csr_array:
    """W with its entries scaled to a mean of 1."""
    weights = graph.weights
    if not weights.nnz:
        return weights
    values = weights.data / weights.data.max()
    return sparse.csr_array((values / values.mean(), weights.indices, weights.indptr), shape=weights.shape)


def rescaled(matrix: sparse.csr_array, rows: Floats, columns: Floats | None = None) -> sparse.csr_array:
    """diag(rows) · matrix · diag(columns), sharing the matrix's indices."""
    values = matrix.data * parallel.repeated(rows, matrix.indptr)
    if columns is not None:
        for piece in pieces(len(values), 10):
            values[piece.start : piece.stop] *= columns[matrix.indices[piece.start : piece.stop]]
    return sparse.csr_array((values, matrix.indices, matrix.indptr), shape=matrix.shape)


def normalised(weights: sparse.csr_array) -> tuple[sparse.csr_array, Floats]:
    """D^-½ W D^-½ and the diagonal of D^½, where D holds the row sums of W."""
    checkpoint()
    root = np.sqrt(weights.sum(axis=1))
    return rescaled(weights, reciprocal(root), reciprocal(root)), root


def as_float32(matrix: sparse.csr_array) -> sparse.csr_array:
    """The matrix with float32 values, for `sparse_product`."""
    return sparse.csr_array((matrix.data.astype(np.float32), matrix.indices, matrix.indptr), shape=matrix.shape)


@kernel(allocates=False)
def _multiply(start: Integers, other: Integers, value: Floats, rows: Floats, width: int, result: Floats) -> None:
    for row in range(len(start) - 1):
        weighted_rows(rows, 0, width, other, value, start[row], start[row + 1], result[row * width :])


def _read_only(values: Any, dtype: Any) -> Any:
    """One array type for the kernel, so that it is compiled once."""
    view = np.ascontiguousarray(values, dtype).reshape(-1).view()
    view.flags.writeable = False
    return view


def sparse_product(matrix: sparse.csr_array, rows: Floats) -> Floats:
    """matrix @ rows in float32, where a row may have any shape. Several times faster than SciPy on wide rows."""
    width, flat = rows[:1].size, rows.reshape(-1)
    if width % WIDTH:
        # The kernel reads and writes whole vectors, so a ragged last row needs room behind it.
        flat = np.append(flat, np.zeros(WIDTH, np.float32))
    size = matrix.shape[0] * width
    result = np.empty(size + WIDTH, np.float32)
    start, other = _read_only(matrix.indptr, np.int32), _read_only(matrix.indices, np.int32)
    value, flat = _read_only(matrix.data, np.float32), _read_only(flat, np.float32)
    for piece in pieces(matrix.shape[0], (2 + width / 4) * (1 + matrix.nnz / max(matrix.shape[0], 1))):
        _multiply(start[piece.start : piece.stop + 1], other, value, flat, width, result[piece.start * width :])
    return result[:size].reshape(matrix.shape[0], *rows.shape[1:])


def sparse_product_float64(matrix: sparse.csr_array, rows: Floats) -> Floats:
    """matrix @ rows in float64, a few rows at a time so that it can be stopped."""
    nodes = matrix.shape[0]
    each = (5 + rows[:1].size) * (1 + matrix.nnz / max(nodes, 1))
    parts = [
        (matrix if len(some) == nodes else matrix[some.start : some.stop]) @ rows for some in pieces(nodes, each / 4)
    ]
    checkpoint()
    return parts[0] if len(parts) == 1 else np.concatenate(parts)


def conjugate_gradients(
    apply: Callable[[Floats], Floats], right: Floats, precondition: Callable[[Floats], Floats] = lambda values: values
) -> Iterator[tuple[Floats, Floats]]:
    """Ever better solutions of apply(x) = right, from 0 on, each with its preconditioned residual.

    `apply` is symmetric and positive definite, and returns a new array.
    SciPy's version can only stop on the size of the plain residual.
    """
    solution, residual, direction = np.zeros_like(right), right.copy(), np.zeros_like(right)
    previous: Any = np.inf
    while True:
        checkpoint()
        yield solution, (preconditioned := precondition(residual))
        product = np.vdot(residual, preconditioned)
        direction *= product / previous
        direction += preconditioned
        image = apply(direction)
        length, previous = product / np.vdot(direction, image), product
        residual -= np.multiply(length, image, out=image)
        solution += np.multiply(length, direction, out=image)


def solve(apply: Callable[[Floats], Floats], right: Floats, *, tolerance: float, steps: int) -> Floats:
    """The x with apply(x) = right, to a residual of `tolerance` times the size of `right`, by conjugate gradients.

    To need more than `steps` steps is an error.
    """
    enough = tolerance * float(np.linalg.norm(right))
    for solution, residual in islice(conjugate_gradients(apply, right), steps + 1):
        if np.linalg.norm(residual) <= enough:
            return solution
    raise ConvergenceError("A linear system")
