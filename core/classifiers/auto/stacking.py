"""Stacking: a logistic regression with one positive weight for each base model, averaged over several priors."""

from typing import NamedTuple

import numpy as np

from ..._utils.arrays import Floats, Integers
from .priors import BASE_MODELS, PRIORS

BIAS_PENALTY = 6.0
_MAX_STEPS = 50
_TOLERANCE = 1e-2


class Stack(NamedTuple):
    weights: Floats
    """One for each of `BASE_MODELS`."""
    bias: Floats
    """One for each class."""
    posterior: dict[str, float]
    """How probable each kind of network is, given the held-out labels."""


def softmax(scores: Floats) -> Floats:
    """Over the first axis."""
    odds = np.exp(scores - scores.max(axis=0))
    return odds / odds.sum(axis=0)


def fit_weights(evidence: Floats, labels: Integers, mean: Floats, shape: Floats) -> tuple[Floats, float]:
    """Fit p = softmax(Σ weight × evidence + bias) by Newton's method. `evidence` is base models × classes × nodes.

    Each weight has a gamma prior with this `mean` and `shape`. Returns the most probable weights followed by the
    biases, and Laplace's approximation to the log marginal likelihood, less a term that all priors share.
    """
    models, classes, nodes = evidence.shape
    flat, places = evidence.reshape(models, -1), (labels, np.arange(nodes))

    def loss_at(point: Floats) -> tuple[float, Floats]:
        ratio, bias = point[:models] / mean, point[models:]
        p = softmax((point[:models] @ flat).reshape(classes, nodes) + bias[:, None])
        prior = shape @ (ratio - 1 - np.log(ratio)) + BIAS_PENALTY / 2 * bias @ bias
        return prior - np.log(p[places] + 1e-300).sum(), p

    point = np.append(mean, np.zeros(classes))
    loss, p = loss_at(point)
    observed = np.append(evidence[:, *places].sum(axis=1), np.bincount(labels, minlength=classes))
    for _ in range(_MAX_STEPS):
        weights, bias = point[:models], point[models:]
        weighted = evidence * p
        expected, by_class = np.vstack([weighted.sum(axis=1), p]), weighted.sum(axis=2)
        gradient = expected.sum(axis=1) - observed + np.append(shape * (1 / mean - 1 / weights), BIAS_PENALTY * bias)
        hessian = np.diag(np.append(shape / weights**2, BIAS_PENALTY + p.sum(axis=1))) - expected @ expected.T
        hessian[:models, :models] += weighted.reshape(models, -1) @ flat.T
        hessian[:models, models:] += by_class
        hessian[models:, :models] += by_class.T
        step = np.linalg.solve(hessian, -gradient)
        if -step @ gradient < _TOLERANCE:
            break
        # No weight falls by more than nine tenths at once, so all stay positive.
        step /= max(1, (-step[:models] / weights).max() / 0.9)
        while (trial := loss_at(point + step))[0] > loss:
            step /= 2
        point, (loss, p) = point + step, trial
    log_determinant = np.linalg.slogdet(hessian)[1] - np.log(shape / weights**2).sum()
    return point, -loss - log_determinant / 2


def fit_stack(evidence: Floats, labels: Integers) -> Stack:
    """Fit under each prior, and average the fits by their posterior probability."""
    fits, log_marginal = np.zeros((len(PRIORS), len(BASE_MODELS) + evidence.shape[1])), np.empty(len(PRIORS))
    for row, (probability, priors) in enumerate(PRIORS.values()):
        used = [BASE_MODELS.index(name) for name in priors]
        point, log_marginal[row] = fit_weights(evidence[used].astype(float), labels, *np.array(list(priors.values())).T)
        fits[row, used], fits[row, len(BASE_MODELS) :] = point[: len(used)], point[len(used) :]
        log_marginal[row] += np.log(probability)
    posterior = softmax(log_marginal)
    weights, bias = np.split(posterior @ fits, [len(BASE_MODELS)])
    return Stack(weights, bias, dict(zip(PRIORS, posterior.tolist(), strict=True)))
