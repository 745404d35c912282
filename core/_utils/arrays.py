"""Names for the array types that signatures use, and small functions of arrays."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
Floats: TypeAlias = NDArray[np.floating[Any]]
Integers: TypeAlias = NDArray[np.integer[Any]]
Flags: TypeAlias = NDArray[np.bool_]


def frozen(values: Any, dtype: Any = None) -> Array:
    """A read-only, contiguous view, so that nothing changes behind a digest."""
    view = np.ascontiguousarray(values, dtype=dtype).view()
    view.flags.writeable = False
    return view


def softmax(scores: Floats, axis: int = -1) -> Floats:
    """Probabilities from log odds. SciPy has one too, but `scipy.special` is slow to import."""
    odds = np.exp(scores - scores.max(axis=axis, keepdims=True))
    return odds / odds.sum(axis=axis, keepdims=True)
