"""Counter-based random numbers, for use inside kernels.

A draw is a function of a key and of its number, so threads, batches and machines change nothing.
"""

from typing import Any

import numpy as np

from .jit import inlined


@inlined
def scramble(key: Any, number: Any) -> Any:
    """The `number`-th uint64 of the random stream `key` (SplitMix64, Steele et al. 2014)."""
    bits = key + (np.uint64(number) + np.uint64(1)) * np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))


@inlined
def pick(key: Any, number: int, choices: int) -> int:
    """The `number`-th draw from range(choices) of the random stream `key`."""
    return np.int64((scramble(key, number) >> np.uint64(32)) * np.uint64(choices) >> np.uint64(32))  # type: ignore[return-value]


@inlined
def shuffle(items: Any, begin: int, end: int, count: int, key: Any) -> None:
    """Bring a random `count` of items[begin:end] to its front, in random order."""
    for place in range(begin, begin + count):
        chosen = place + pick(key, place, end - place)
        items[place], items[chosen] = items[chosen], items[place]
