"""Stacking: a logistic regression with one positive weight for each base model, averaged over several priors."""

from functools import partial
from typing import NamedTuple

import numpy as np

from ..._utils.arrays import Floats, Integers, softmax
from ..._utils.stopping import checkpoint
from .priors import Prior

BIAS_PENALTY = 6.0
_MAX_STEPS = 50
_TOLERANCE = 1e-2


class Stack(NamedTuple):
    weights: Floats
    """One for each base model."""
    bias: Floats
    """One for each class."""
    posterior: Floats
    """The probability of each prior, given the held-out labels."""

    def scores(self, *evidence: Floats) -> Floats:
        """Classes × nodes: the log odds. The base models may come in several arrays."""
        weights = np.split(self.weights.astype(np.float32), np.cumsum([len(part) for part in evidence[:-1]], dtype=int))
        return sum(map(partial(np.einsum, "p,pcn->cn"), weights, evidence), self.bias[:, None])


def fit_weights(evidence: Floats, labels: Integers, mean: Floats, shape: Floats) -> tuple[Floats, float]:
    """Fit p = softmax(Σ weight × evidence + bias) by Newton's method. `evidence` is base models × classes × nodes.

    Each weight has a gamma prior with this `mean` and `shape`. Returns the most probable weights followed by the
    biases, and Laplace's approximation to the log marginal likelihood, less a term that all priors share.
    """
    models, classes, nodes = evidence.shape
    flat, places = evidence.reshape(models, classes * nodes), (labels, np.arange(nodes))

    def loss_at(point: Floats) -> tuple[float, Floats]:
        ratio, bias = point[:models] / mean, point[models:]
        p = softmax((point[:models] @ flat).reshape(classes, nodes) + bias[:, None], axis=0)
        prior = shape @ (ratio - 1 - np.log(ratio)) + BIAS_PENALTY / 2 * bias @ bias
        return prior - np.log(p[places] + 1e-300).sum(), p

    point = np.append(mean, np.zeros(classes))
    loss, p = loss_at(point)
    observed = np.append(evidence[:, *places].sum(axis=1), np.bincount(labels, minlength=classes))
    for _ in range(_MAX_STEPS):
        checkpoint()
        weights, bias = point[:models], point[models:]
        weighted = evidence * p
        expected, by_class = np.vstack([weighted.sum(axis=1), p]), weighted.sum(axis=2)
        gradient = expected.sum(axis=1) - observed + np.append(shape * (1 / mean - 1 / weights), BIAS_PENALTY * bias)
        hessian = np.diag(np.append(shape / weights**2, BIAS_PENALTY + p.sum(axis=1))) - expected @ expected.T
        hessian[:models, :models] += weighted.reshape(flat.shape) @ flat.T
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


def fit_stack(evidence: Floats, names: list[str], labels: Integers, priors: list[Prior]) -> Stack:
    """Fit under each prior, and average the fits by their posterior probability. `names` are the base models'."""
    fits, log_marginal = np.zeros((len(priors), len(names) + evidence.shape[1])), np.empty(len(priors))
    for row, prior in enumerate(priors):
        used, gammas = [names.index(name) for name in prior.weights], np.array(list(prior.weights.values()))
        point, log_marginal[row] = fit_weights(evidence[used].astype(float, order="C"), labels, *gammas.T)
        fits[row, used], fits[row, len(names) :] = point[: len(used)], point[len(used) :]
        log_marginal[row] += np.log(prior.probability)
    posterior = softmax(log_marginal)
    weights, bias = np.split(posterior @ fits, [len(names)])
    return Stack(weights, bias, posterior)
