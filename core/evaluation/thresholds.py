"""A rare class, and the probability from which a class is named."""

from collections.abc import Mapping
from numbers import Real
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from .._utils.arrays import Floats, Integers
from ..errors import InputError, listed, quoted
from ..graph import Graph

ThresholdLike: TypeAlias = float | Mapping[Any, float] | None

_DOMINANT = 0.8
"""If one class has this share of the labels, the likeliest class of nearly every node is that one."""


def rare_class(graph: Graph) -> int | None:
    """Where one class dominates the labels, the place in `graph.classes` of the smallest."""
    sizes = graph.class_sizes
    if np.count_nonzero(sizes) < 2 or sizes.max() < _DOMINANT * sizes.sum():
        return None
    return _smallest(sizes)


def _smallest(sizes: Integers) -> int:
    return int(np.where(sizes > 0, sizes, np.inf).argmin())


class Threshold(NamedTuple):
    """The class is named wherever its probability is at least `least`, and nowhere else."""

    name: str
    code: int
    least: float

    @staticmethod
    def of(given: ThresholdLike, graph: Graph) -> "Threshold | None":
        """From {class: probability}, or from a probability alone, which is for the rare class."""
        if given is None:
            return None
        if isinstance(given, Mapping) and len(given) != 1:
            raise InputError(f"Give a threshold for one class, not for {len(given)}.")
        name, least = next(iter(given.items())) if isinstance(given, Mapping) else (_usual_class(graph), given)
        if str(name) not in graph.classes:
            raise InputError(f"There is no class {quoted(name)}. Choose {listed(graph.classes, 'or', most=12)}.")
        if isinstance(least, bool) or not isinstance(least, Real) or not 0 <= float(least) <= 1:
            raise InputError(f"A threshold is a probability from 0 to 1, not {least!r}.")
        return Threshold(str(name), graph.classes.index(str(name)), float(least))

    def decide(self, probabilities: Floats, predicted: Integers) -> Integers:
        """Other classes stay as they were predicted, so that ties remain broken by the seed."""
        others = np.where(np.arange(probabilities.shape[1]) == self.code, -1, probabilities).argmax(axis=1)
        below = np.where(predicted == self.code, others, predicted)
        return np.where(probabilities[:, self.code] >= self.least, self.code, below).astype(predicted.dtype)

    def __str__(self) -> str:
        return f"{self.name} from {self.least:g}"


def _usual_class(graph: Graph) -> str:
    if (code := rare_class(graph)) is None:
        raise InputError("No class is rare here, so name the threshold's class: {'CLASS': 0.2}, or CLASS=0.2.")
    return graph.classes[code]
