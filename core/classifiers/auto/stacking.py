"""How far to trust each piece of evidence: a logistic regression with one positive weight for each."""

from typing import NamedTuple

import numpy as np

from ..._utils.arrays import Floats, Integers
from .priors import OUTLOOKS, PIECES

BIAS_PENALTY = 6.0
_MAX_STEPS = 50
_SETTLED = 1e-2


class Trust(NamedTuple):
    weights: Floats
    """One for each of `PIECES`."""
    bias: Floats
    """One for each class."""
    outlooks: dict[str, float]
    """How probable each kind of network is, given the held-out labels."""


def softmax(scores: Floats) -> Floats:
    """Over the first axis."""
    odds = np.exp(scores - scores.max(axis=0))
    return odds / odds.sum(axis=0)


def most_probable(evidence: Floats, labels: Integers, usual: Floats, firmness: Floats) -> tuple[Floats, float]:
    """Fit p = softmax(Σ weight × evidence + bias) by Newton's method. `evidence` is pieces × classes × nodes.

    Each weight has a gamma prior with the mean `usual` and the shape `firmness`. Returns the weights followed by the
    biases, and Laplace's approximation to the log probability of the labels, less a term that all priors share.
    """
    pieces, classes, nodes = evidence.shape
    flat, places = evidence.reshape(pieces, -1), (labels, np.arange(nodes))

    def loss_at(point: Floats) -> tuple[float, Floats]:
        ratio, bias = point[:pieces] / usual, point[pieces:]
        chances = softmax((point[:pieces] @ flat).reshape(classes, nodes) + bias[:, None])
        prior = firmness @ (ratio - 1 - np.log(ratio)) + BIAS_PENALTY / 2 * bias @ bias
        return prior - np.log(chances[places] + 1e-300).sum(), chances

    point = np.append(usual, np.zeros(classes))
    loss, chances = loss_at(point)
    observed = np.append(evidence[:, *places].sum(axis=1), np.bincount(labels, minlength=classes))
    for _ in range(_MAX_STEPS):
        weights, bias = point[:pieces], point[pieces:]
        weighted = evidence * chances
        expected, by_class = np.vstack([weighted.sum(axis=1), chances]), weighted.sum(axis=2)
        slope = expected.sum(axis=1) - observed + np.append(firmness * (1 / usual - 1 / weights), BIAS_PENALTY * bias)
        bend = np.diag(np.append(firmness / weights**2, BIAS_PENALTY + chances.sum(axis=1))) - expected @ expected.T
        bend[:pieces, :pieces] += weighted.reshape(pieces, -1) @ flat.T
        bend[:pieces, pieces:] += by_class
        bend[pieces:, :pieces] += by_class.T
        step = np.linalg.solve(bend, -slope)
        if -step @ slope < _SETTLED:
            break
        # No weight falls by more than nine tenths at once, so all stay positive.
        step /= max(1, (-step[:pieces] / weights).max() / 0.9)
        while (trial := loss_at(point + step))[0] > loss:
            step /= 2
        point, (loss, chances) = point + step, trial
    narrowing = np.linalg.slogdet(bend)[1] - np.log(firmness / weights**2).sum()
    return point, -loss - narrowing / 2


def weigh(evidence: Floats, labels: Integers) -> Trust:
    """Fit under each outlook, and average the fits by how well each outlook accounts for the labels."""
    fits, support = np.zeros((len(OUTLOOKS), len(PIECES) + evidence.shape[1])), np.empty(len(OUTLOOKS))
    for row, (chance, priors) in enumerate(OUTLOOKS.values()):
        used = [PIECES.index(piece) for piece in priors]
        point, support[row] = most_probable(evidence[used].astype(float), labels, *np.array(list(priors.values())).T)
        fits[row, used], fits[row, len(PIECES) :] = point[: len(used)], point[len(used) :]
        support[row] += np.log(chance)
    chances = softmax(support)
    weights, bias = np.split(chances @ fits, [len(PIECES)])
    return Trust(weights, bias, dict(zip(OUTLOOKS, chances.tolist(), strict=True)))
