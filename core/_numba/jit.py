"""How numeric kernels are compiled."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np
from llvmlite import ir
from numba.core import cgutils
from numba.extending import intrinsic, register_jitable

from .cache import keep_on_disk

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function | None = None, **options: Any) -> Any:
    """Compile with numba on first use, without the GIL, and keep the result on disk where a folder is writable.

    Never pass `parallel=True`: it aborts the process when two users overlap. Use `parallel.run` instead.
    """

    def compile_lazily(function: Function) -> Function:
        compiled = numba.njit(nogil=True, error_model="numpy", **options)(function)
        keep_on_disk(compiled)
        return cast(Function, compiled)

    return compile_lazily if function is None else compile_lazily(function)


def instruction(definition: Callable[..., Any]) -> Callable[..., Any]:
    """numba's `intrinsic`, typed as kernels call it: without the definition's first argument."""
    return intrinsic(definition)


@instruction
def count_bits(context: Any, word: Any) -> Any:
    """Inside a kernel: the number of set bits in a uint64, as one instruction."""
    return numba.int64(numba.uint64), lambda context, builder, signature, values: builder.ctpop(values[0])


@instruction
def prefetch(context: Any, array: Any, index: Any) -> Any:
    """Inside a kernel: start to bring array[index] into the cache. An index past the end does no harm."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        place = builder.gep(context.make_array(array)(context, builder, values[0]).data, [values[1]])
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, *[cgutils.int32_t] * 3])
        for_reading_soon = map(cgutils.int32_t, (0, 3, 1))
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(function, [builder.bitcast(place, cgutils.voidptr_t), *for_reading_soon])

    return numba.void(array, numba.intp), emit


def keep_loops_rolled(builder: Any) -> None:
    builder.function.attributes.add("optsize")


@instruction
def short_loops(context: Any) -> Any:
    """Inside a kernel whose loops run over a few classes: unrolling those only slows it, and its compilation."""
    return numba.void(), lambda context, builder, signature, values: keep_loops_rolled(builder)


def inlined(function: Function) -> Function:
    """A part of other kernels, compiled into each of them. It may not allocate."""
    return cast(Function, register_jitable(_nrt=False, forceinline=True, error_model="numpy")(function))


@inlined
def scramble(key: Any, number: Any) -> Any:
    """Inside a kernel: the `number`-th uint64 of the random stream `key` (SplitMix64, Steele et al. 2014)."""
    bits = key + (np.uint64(number) + np.uint64(1)) * np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))


@inlined
def pick(key: Any, number: int, choices: int) -> int:
    """Inside a kernel: the `number`-th draw from range(choices) of the random stream `key`."""
    return np.int64((scramble(key, number) >> np.uint64(32)) * np.uint64(choices) >> np.uint64(32))  # type: ignore[return-value]


@inlined
def shuffle(items: Any, begin: int, end: int, count: int, key: Any) -> None:
    """Inside a kernel: bring a random `count` of items[begin:end] to its front, in random order."""
    for place in range(begin, begin + count):
        chosen = place + pick(key, place, end - place)
        items[place], items[chosen] = items[chosen], items[place]
