"""How numeric kernels are compiled, and single instructions that numba does not offer."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from llvmlite import ir
from numba.extending import intrinsic, register_jitable

from .cache import keep_on_disk
from .internals import NO_ALLOCATION, NO_PYTHON_CALLS, array_data, cgutils

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function | None = None, *, allocates: bool = True, inner: bool = False, **options: Any) -> Any:
    """Compile with numba on first use, without the GIL, and keep the result on disk where a folder is writable.

    A kernel that makes no arrays runs faster with `allocates=False`. One that only kernels call compiles faster with
    `inner=True`. Never pass `parallel=True`: it aborts the process when two users overlap. Use `parallel.run` instead.
    """
    options |= ({} if allocates else NO_ALLOCATION) | (NO_PYTHON_CALLS if inner else {})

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
        place = builder.gep(array_data(context, builder, array, values[0]), [values[1]])
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, *[cgutils.int32_t] * 3])
        for_reading_soon = map(cgutils.int32_t, (0, 3, 1))
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(function, [builder.bitcast(place, cgutils.voidptr_t), *for_reading_soon])

    return numba.void(array, numba.intp), emit


@instruction
def is_stopped(context: Any, flag: Any) -> Any:
    """Inside a kernel: a checkpoint, for the array of `stopping.stop_flag`. It waits for as long as the work pauses."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        words = array_data(context, builder, flag, values[0])

        def is_set(word: Any) -> Any:
            return cgutils.is_not_null(builder, builder.load_atomic(word, "monotonic", 8))

        def address(place: int, kind: Any) -> Any:
            return builder.inttoptr(builder.load(builder.gep(words, [cgutils.intp_t(place)])), kind.as_pointer())

        with builder.if_then(is_set(address(1, ir.IntType(64))), likely=False):
            builder.call(address(2, ir.FunctionType(ir.VoidType(), [])), [])
        return is_set(words)

    return numba.boolean(flag), emit


def keep_loops_rolled(builder: Any) -> None:
    """While emitting instructions: stop LLVM from unrolling the enclosing kernel's loops."""
    builder.function.attributes.add("optsize")


@instruction
def short_loops(context: Any) -> Any:
    """Inside a kernel whose loops run over a few classes: unrolling those only slows it, and its compilation."""
    return numba.void(), lambda context, builder, signature, values: keep_loops_rolled(builder)


def inlined(function: Function) -> Function:
    """A part of other kernels, compiled into each of them. It may not allocate."""
    return cast(Function, register_jitable(forceinline=True, error_model="numpy", **NO_ALLOCATION)(function))
