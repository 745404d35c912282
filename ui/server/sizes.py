"""How much memory a value keeps alive."""

import sys
from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from itertools import islice
from types import FunctionType, MethodType, ModuleType

import numpy as np
import pandas as pd

_SAMPLE = 200


def size_in_bytes(value: object) -> int:
    """Follows containers, attributes and closures, so a Graph counts with all that has been derived from it."""
    seen: dict[int, object] = {}

    def measure(item: object) -> float:
        if id(item) in seen or isinstance(item, type | ModuleType):
            return 0
        seen[id(item)] = item
        if isinstance(item, pd.DataFrame | pd.Series):
            return float(np.sum(item.memory_usage(deep=True)))
        if isinstance(item, np.ndarray) and item.dtype != object:
            return measure(item.base) if isinstance(item.base, np.ndarray) else item.nbytes
        parts, count = _parts(item)
        # A long collection is judged by an even sample of its members.
        return sys.getsizeof(item) + sum(map(measure, parts)) * count / max(len(parts), 1)

    return int(measure(value))


def _parts(item: object) -> tuple[list[object], int]:
    """Some or all of what the item refers to, and how many such things there are."""
    if isinstance(item, np.ndarray):
        return list(item.flat[:: item.size // _SAMPLE + 1]), item.size
    if isinstance(item, Mapping):
        item = [*item.keys(), *item.values()]
    if isinstance(item, list | tuple | set | frozenset):
        return list(islice(item, 0, None, len(item) // (10 * _SAMPLE) + 1)), len(item)
    parts: list[object] = []
    if isinstance(item, FunctionType):
        for cell in item.__closure__ or ():
            with suppress(ValueError):
                parts.append(cell.cell_contents)
    elif isinstance(item, MethodType):
        parts = [item.__self__]
    elif isinstance(item, partial):
        parts = [item.func, item.args, item.keywords]
    elif not type(item).__module__.startswith(("numba", "streamlit", "threading")):
        parts = list(getattr(item, "__dict__", {}).values())
    return parts, len(parts)
