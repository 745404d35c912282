"""Kernel ridge regression with an RBF kernel, and its leave-one-out estimates."""

import numpy as np

from ..._utils.arrays import Floats, Integers
from ..._utils.stopping import checkpoint

LANDMARKS = 128
RIDGE = 0.5
_CHUNK = 4096


def _kernel(points: Floats, landmarks: Floats) -> Floats:
    """1 + exp(−|x − y|² / 2). The constant stands for an intercept."""
    checkpoint()
    exponent = points @ landmarks.T
    exponent -= np.einsum("ij,ij->i", points, points)[:, None] / 2
    exponent -= np.einsum("ij,ij->i", landmarks, landmarks) / 2
    np.exp(exponent.clip(-30, 0, out=exponent), out=exponent)
    exponent += 1
    return exponent


def kernel_ridge(points: Floats, training: Integers, targets: Floats) -> tuple[Floats, Floats]:
    """Fit `targets` (training nodes × folds × classes) on `points` (nodes × measures).

    Returns the estimates for all nodes in all folds, and those of the last fold with leave-one-out values for the
    training nodes. The first of those are the landmarks of a Nyström approximation, so no matrix grows with nodes².
    """
    from scipy.linalg import cholesky, solve_triangular

    points = points - points.mean(axis=0)
    points /= np.sqrt(max(np.einsum("ij,ij", points, points) / len(points), 1e-6))
    landmarks = points[training[:LANDMARKS]]
    design = _kernel(points[training].astype(float), landmarks.astype(float))
    penalty = RIDGE * (design[:LANDMARKS] + 1e-3 * np.eye(len(landmarks)))
    factor = cholesky(design.T @ design + penalty, lower=True, check_finite=False)
    whitened = solve_triangular(factor, design.T, lower=True, check_finite=False)
    projected = whitened @ targets.reshape(len(training), -1)
    weights = solve_triangular(factor, projected, lower=True, trans="T", check_finite=False).astype(np.float32)
    chunks = [_kernel(points[row : row + _CHUNK], landmarks) @ weights for row in range(0, len(points), _CHUNK)]
    estimates = np.concatenate(chunks).reshape(len(points), *targets.shape[1:])
    leverage = np.einsum("lt,lt->t", whitened, whitened)[:, None]
    left_out = estimates[:, -1].copy()
    left_out[training] = (left_out[training] - leverage * targets[:, -1]) / (1 - leverage)
    return estimates, left_out
