"""Stacking: a logistic regression with one positive weight for each base model, averaged over several priors."""

from typing import NamedTuple

import numpy as np

from ..._utils.arrays import Floats, Integers, softmax
from ..._utils.stopping import checkpoint
from ..linalg import ConvergenceError
from .evidence import MOST_STEPS
from .priors import Prior

BIAS_PENALTY = 6.0
_LEAST_LOG_ODDS = -30
"""Products of smaller probabilities would be subnormal in float32, which is slow."""
_TOLERANCE = 1e-2
_MANY_CELLS = 50_000
"""From this many labels × classes on, a tenth of the labels first rules out most priors."""
_HOPELESS = 12
"""A prior that is this far behind the best in log odds is ruled out."""


class Stack(NamedTuple):
    weights: Floats
    """One for each base model."""
    bias: Floats
    """One for each class."""
    posterior: Floats
    """The probability of each prior, given the held-out labels."""

    def scores(self, evidence: Floats) -> Floats:
        """Classes × nodes: the log odds, from as many base models as `evidence` has."""
        weights = self.weights[: len(evidence)].astype(np.float32)
        return np.einsum("p,pcn->cn", weights, evidence) + self.bias[:, None]


def _derivatives(evidence: Floats, labels: Integers, p: Floats) -> tuple[Floats, Floats]:
    """The gradient and the Hessian of the log loss, by the weights and then the biases."""
    (models, classes, nodes), root = evidence.shape, np.sqrt(p)
    # Centred before it is multiplied, so that float32 loses nothing by cancellation.
    centred = evidence - np.einsum("mcn,cn->mn", evidence, p)[:, None]
    sizes = p.sum(axis=1, dtype=float)
    by_weights = -centred[:, labels, np.arange(nodes)].sum(axis=1, dtype=float)
    centred *= root
    flat, hessian = centred.reshape(models, classes * nodes), np.empty((models + classes, models + classes))
    hessian[:models, :models] = flat @ flat.T
    hessian[:models, models:] = np.einsum("mcn,cn->mc", centred, root)
    hessian[models:, :models] = hessian[:models, models:].T
    hessian[models:, models:] = np.diag(sizes) - p @ p.T
    return np.concatenate([by_weights, sizes - np.bincount(labels, minlength=classes)]), hessian


def fit_weights(
    evidence: Floats, labels: Integers, mean: Floats, shape: Floats, start: Floats | None = None
) -> tuple[Floats, float]:
    """Fit p = softmax(Σ weight × evidence + bias) by Newton's method. `evidence` is base models × classes × nodes.

    Each weight has a gamma prior with this `mean` and `shape`. Returns the most probable weights followed by the
    biases, and Laplace's approximation to the log marginal likelihood, less a term that all priors share.
    """
    models, classes, nodes = evidence.shape
    evidence, places = np.ascontiguousarray(evidence, np.float32), (labels, np.arange(nodes))

    def loss_at(point: Floats) -> tuple[float, Floats]:
        ratio, bias, point32 = point[:models] / mean, point[models:], point.astype(np.float32)
        scores = (point32[:models] @ evidence.reshape(models, classes * nodes)).reshape(classes, nodes)
        scores += point32[models:, None]
        scores -= scores.max(axis=0)
        odds = np.exp(np.maximum(scores, _LEAST_LOG_ODDS))
        totals = odds.sum(axis=0)
        prior = shape @ (ratio - 1 - np.log(ratio)) + BIAS_PENALTY / 2 * bias @ bias
        return prior + (np.log(totals) - scores[places]).sum(dtype=float), odds / totals

    point = np.append(mean, np.zeros(classes)) if start is None else start
    loss, p = loss_at(point)
    for _ in range(MOST_STEPS):
        checkpoint()
        weights, bias = point[:models], point[models:]
        gradient, hessian = _derivatives(evidence, labels, p)
        gradient += np.concatenate([shape * (1 / mean - 1 / weights), BIAS_PENALTY * bias])
        hessian += np.diag(np.concatenate([shape / weights**2, np.full(classes, BIAS_PENALTY)]))
        step = np.linalg.solve(hessian, -gradient)
        if -step @ gradient < _TOLERANCE:
            log_determinant = np.linalg.slogdet(hessian)[1] - np.log(shape / weights**2).sum()
            return point, -loss - log_determinant / 2
        # No weight falls by more than nine tenths at once, so all stay positive.
        step /= max(1, (-step[:models] / weights).max() / 0.9)
        while (trial := loss_at(point + step))[0] > loss:
            step /= 2
        point, (loss, p) = point + step, trial
    raise ConvergenceError("The weighing of the evidence")


def fit_stack(evidence: Floats, names: list[str], labels: Integers, priors: list[Prior]) -> Stack:
    """Fit under each prior, and average the fits by their posterior probability. `names` are the base models'.

    Of very many labels, which come in random order, the first tenth rules out most of the priors.
    """
    fits, log_marginal = np.zeros((len(priors), len(names) + evidence.shape[1])), np.zeros(len(priors))
    for count in [len(labels) // 10, len(labels)] if evidence[0].size > _MANY_CELLS else [len(labels)]:
        is_open = log_marginal > log_marginal.max() - _HOPELESS
        log_marginal[~is_open] = -np.inf
        for row in np.flatnonzero(is_open):
            prior = priors[row]
            used, (mean, shape) = [names.index(name) for name in prior.weights], np.transpose([*prior.weights.values()])
            places = [*used, *range(len(names), fits.shape[1])]
            start = fits[row, places] if fits[row].any() else None
            fits[row, places], support = fit_weights(evidence[used, :, :count], labels[:count], mean, shape, start)
            log_marginal[row] = support + np.log(prior.probability)
    posterior = softmax(log_marginal)
    weights, bias = np.split(posterior @ fits, [len(names)])
    return Stack(weights, bias, posterior)
