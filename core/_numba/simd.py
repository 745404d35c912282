"""A few floats that a kernel treats as one value: one for each split of a batch.

numba does not vectorise loops this short, so the vector instructions are named here. Every operation works on each
lane alone and rounds alike at any width, which is why a split's result never depends on its batch.
"""

import math
import operator
from collections.abc import Callable
from functools import reduce
from itertools import product
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import lower_builtin, models, register_model, type_callable

from .._utils.arrays import Floats
from .internals import array_data, cgutils, has_avx512
from .jit import instruction, keep_loops_rolled

WIDTH = 16 if has_avx512() else 8
"""The float32 lanes of the processor's widest register."""
BLOCK = 4
_NARROW = 8
_ACCUMULATORS = 8


class Lanes(types.Type):
    def __init__(self, dtype: Any, count: int) -> None:
        self.dtype, self.count = dtype, count
        super().__init__(name=f"Lanes{count}x{dtype}")


@register_model(Lanes)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, lanes: Lanes) -> None:
        super().__init__(manager, lanes, ir.VectorType(manager.lookup(lanes.dtype).get_value_type(), lanes.count))


def aligned_zeros(size: int) -> Floats:
    """float32 zeros that start on a cache line, with room for a vector to be read past their end."""
    block = np.zeros(size + 16 + WIDTH, np.float32)
    return block[-block.ctypes.data % 64 // 4 :][:size]


def _spread(builder: Any, value: Any, count: int) -> Any:
    vector = ir.VectorType(value.type, count)(None)
    first = builder.insert_element(vector, value, cgutils.int32_t(0))
    return builder.shuffle_vector(first, vector, ir.VectorType(cgutils.int32_t, count)(None))


def _call(builder: Any, name: str, *vectors: Any) -> Any:
    kind = vectors[0].type
    name = f"llvm.{name}.v{kind.count}{kind.element.intrinsic_name}"
    function = cgutils.get_or_insert_function(builder.module, ir.FunctionType(kind, [kind] * len(vectors)), name)
    return builder.call(function, vectors)


def _lane_wise(function: Callable[..., Any], emit: Callable[..., Any], arity: int) -> None:
    """Teach numba a function of lanes. A plain number among its arguments stands for itself in every lane."""

    def result(*arguments: Any) -> Any:
        return next((argument for argument in arguments if isinstance(argument, Lanes)), None)

    typers: dict[int, Any] = {1: lambda a: result(a), 2: lambda a, b: result(a, b), 3: lambda a, b, c: result(a, b, c)}
    type_callable(function)(lambda context: typers[arity])

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        lanes = signature.return_type
        vectors = [
            value if kind == lanes else _spread(builder, context.cast(builder, value, kind, lanes.dtype), lanes.count)
            for kind, value in zip(signature.args, values, strict=True)
        ]
        return emit(builder, *vectors)

    for kinds in product((Lanes, types.Number), repeat=arity):
        if Lanes in kinds:
            lower_builtin(function, *kinds)(lower)


def _operation(arity: int) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """Make the decorated emitter of instructions callable on lanes, without its first argument."""

    def register(emit: Callable[..., Any]) -> Callable[..., Any]:
        _lane_wise(emit, emit, arity)
        return emit

    return register


_lane_wise(operator.add, ir.IRBuilder.fadd, 2)
_lane_wise(operator.sub, ir.IRBuilder.fsub, 2)
_lane_wise(operator.mul, ir.IRBuilder.fmul, 2)
_lane_wise(operator.truediv, ir.IRBuilder.fdiv, 2)
_lane_wise(abs, lambda builder, x: _call(builder, "fabs", x), 1)


@_operation(3)
def multiply_add(builder: Any, a: Any, b: Any, c: Any) -> Any:
    return _call(builder, "fmuladd", a, b, c)


@_operation(2)
def larger(builder: Any, a: Any, b: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", a, b), a, b)


@_operation(1)
def largest_lane(builder: Any, x: Any) -> Any:
    """The largest of the lanes, in every lane."""
    count = x.type.count
    for bit in range(count.bit_length() - 1):
        partners = ir.VectorType(cgutils.int32_t, count)([lane ^ 1 << bit for lane in range(count)])
        x = larger(builder, x, builder.shuffle_vector(x, x, partners))
    return x


@_operation(3)
def if_positive(builder: Any, test: Any, then: Any, otherwise: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", test, test.type(None)), then, otherwise)


def _constant(kind: Any, value: float) -> Any:
    return kind([value] * kind.count)


def _polynomial(builder: Any, x: Any, coefficients: list[float]) -> Any:
    total = _constant(x.type, coefficients[-1])
    for coefficient in reversed(coefficients[:-1]):
        total = multiply_add(builder, total, x, _constant(x.type, coefficient))
    return total


@_operation(1)
def exp(builder: Any, x: Any) -> Any:
    """For x from -80 to 0. In float32 it is 2^k times the Taylor series of the remainder."""
    if x.type.element != ir.FloatType():
        return _call(builder, "exp", x)
    whole, rounder = ir.VectorType(cgutils.int32_t, x.type.count), _constant(x.type, 1.5 * 2**23)
    shifted = multiply_add(builder, x, _constant(x.type, 1 / math.log(2)), rounder)
    rest = multiply_add(builder, builder.fsub(shifted, rounder), _constant(x.type, -math.log(2)), x)
    series = _polynomial(builder, rest, [1 / math.factorial(power) for power in range(7)])
    exponent = builder.shl(builder.bitcast(shifted, whole), _constant(whole, 23))
    return builder.bitcast(builder.add(builder.bitcast(series, whole), exponent), x.type)


@_operation(1)
def log(builder: Any, x: Any) -> Any:
    """For normal x above 0. In float32, x = 2^k m with m near 1, and ln m = 2 artanh((m − 1) / (m + 1))."""
    if x.type.element != ir.FloatType():
        return _call(builder, "log", x)
    whole, one = ir.VectorType(cgutils.int32_t, x.type.count), _constant(x.type, 1.0)
    bits, root_half = builder.bitcast(x, whole), _constant(whole, int(np.float32(0.5**0.5).view(np.int32)))
    k = builder.ashr(builder.sub(bits, root_half), _constant(whole, 23))
    m = builder.bitcast(builder.sub(bits, builder.shl(k, _constant(whole, 23))), x.type)
    z = builder.fdiv(builder.fsub(m, one), builder.fadd(m, one))
    series = builder.fmul(z, _polynomial(builder, builder.fmul(z, z), [2 / odd for odd in (1, 3, 5, 7)]))
    return multiply_add(builder, builder.sitofp(k, x.type), _constant(x.type, math.log(2)), series)


def _pointer(context: Any, builder: Any, kind: Any, array: Any, index: Any, vector: Any = None) -> Any:
    keep_loops_rolled(builder)
    place = builder.gep(array_data(context, builder, kind, array), [index])
    return builder.bitcast(place, vector.as_pointer()) if vector else place


@instruction
def zeros(context: Any, shape: Any) -> Any:
    """Lanes of 0, as many and of the same type as the floats in this tuple."""
    lanes = Lanes(shape.dtype, shape.count)
    return lanes(shape), lambda context, builder, signature, values: context.get_value_type(lanes)(None)


@instruction
def load(context: Any, array: Any, index: Any, like: Any) -> Any:
    """As many lanes as `like` has, from a contiguous array's flat index on."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(_pointer(context, builder, array, values[0], values[1], values[2].type), align=4)

    return like(array, types.intp, like), emit


@instruction
def store(context: Any, array: Any, index: Any, lanes: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        builder.store(values[2], _pointer(context, builder, array, values[0], values[1], values[2].type), align=4)

    return types.void(array, types.intp, lanes), emit


@instruction
def lane_sum(context: Any, lanes: Any) -> Any:
    """The lanes added one after another."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return reduce(
            builder.fadd, (builder.extract_element(values[0], cgutils.int32_t(n)) for n in range(lanes.count))
        )

    return lanes.dtype(lanes), emit


@instruction
def if_bit(context: Any, bits: Any, then: Any, otherwise: Any) -> Any:
    """`then` in each lane whose bit is set, and `otherwise` in the rest."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        flags = builder.bitcast(
            builder.trunc(values[0], ir.IntType(then.count)), ir.VectorType(ir.IntType(1), then.count)
        )
        return builder.select(flags, values[1], values[2])

    return then(types.int64, then, then), emit


@instruction
def positive_bits(context: Any, lanes: Any) -> Any:
    """A number with a bit set for each lane above 0."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        flags = builder.fcmp_ordered(">", values[0], values[0].type(None))
        return builder.zext(builder.bitcast(flags, ir.IntType(lanes.count)), ir.IntType(64))

    return types.int64(lanes), emit


@instruction
def weighted_rows(
    context: Any, rows: Any, first: Any, size: Any, other: Any, weight: Any, begin: Any, end: Any, sums: Any
) -> Any:
    """sums = Σ weight[e] × (row other[e]) for e from begin up to end, where rows of `size` floats start at `first`.

    The sums stay in registers until they are whole. Fewer than `WIDTH` floats past a row's end are read, and
    written to `sums`.
    """
    index = cgutils.intp_t

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        def place(argument: int, at: Any, kind: Any = None) -> Any:
            return _pointer(context, builder, signature.args[argument], values[argument], at, kind)

        def accumulate(offset: Any, count: int, width: int) -> None:
            vector = ir.VectorType(ir.FloatType(), width)
            totals = [cgutils.alloca_once_value(builder, vector(None)) for _ in range(count)]
            with cgutils.for_range(builder, values[6], start=values[5]) as loop:
                row = builder.mul(builder.zext(builder.load(place(3, loop.index)), index), values[2])
                floats = builder.gep(place(0, builder.add(values[1], offset)), [row])
                vectors = builder.bitcast(floats, vector.as_pointer())
                factor = _spread(builder, builder.load(place(4, loop.index)), width)
                for number, total in enumerate(totals):
                    part = builder.load(builder.gep(vectors, [index(number)]), align=4)
                    builder.store(multiply_add(builder, factor, part, builder.load(total)), total)
            for number, total in enumerate(totals):
                builder.store(
                    builder.load(total), place(7, builder.add(offset, index(number * WIDTH)), vector), align=4
                )

        with cgutils.for_range_slice(builder, index(0), values[2], index(_ACCUMULATORS * WIDTH)) as (offset, _):
            left = builder.sub(values[2], offset)
            wanted = builder.udiv(builder.add(left, index(WIDTH - 1)), index(WIDTH))
            # Case 0 is for short rows, where a wide read would mostly straddle two cache lines.
            wanted = builder.select(builder.icmp_signed("<=", left, index(_NARROW)), index(0), wanted)
            blocks = [builder.append_basic_block() for _ in range(_ACCUMULATORS + 1)]
            done, switch = builder.append_basic_block(), builder.switch(wanted, blocks[-1])
            for count, block in enumerate(blocks):
                switch.add_case(index(count), block)
                builder.position_at_end(block)
                accumulate(offset, count or 1, WIDTH if count else _NARROW)
                builder.branch(done)
            builder.position_at_end(done)

    return types.void(rows, types.intp, types.intp, other, weight, types.intp, types.intp, sums), emit


@instruction
def matrix_products(
    context: Any, matrix: Any, vectors: Any, lane: Any, order: Any, stride: Any, across: Any, result: Any, like: Any
) -> Any:
    """result[v] = matrix · vectors[v] for `BLOCK` vectors, with another matrix in each of the lanes from `lane` on.

    The matrix is order × order × stride and the other two are BLOCK × order × stride. With `across`, the lanes hold
    consecutive rows of one matrix, which is order × (order × stride) × stride. Each part of the matrix is read once for
    all the vectors, since with many classes it outgrows the cache.
    """
    index = cgutils.intp_t

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        lane, order, stride, vector = values[2], values[3], values[4], values[7].type

        def place(argument: int, row: Any, columns: Any, column: Any, step: Any, kind: Any) -> Any:
            at = builder.add(builder.mul(builder.add(builder.mul(row, columns), column), step), lane)
            return _pointer(context, builder, signature.args[argument], values[argument], at, kind)

        def multiply(columns: Any, read: Callable[[Any, Any], Any]) -> None:
            with cgutils.for_range_slice(builder, index(0), order, index(2)) as (first, _):
                # Two rows at a time; of an odd number, the last is computed twice.
                second = builder.add(first, index(1))
                rows = first, builder.select(builder.icmp_signed("<", second, order), second, first)
                totals = [[cgutils.alloca_once_value(builder, vector(None)) for _ in rows] for _ in range(BLOCK)]
                with cgutils.for_range(builder, columns) as loop:
                    factors = [
                        builder.load(place(0, row, columns, loop.index, stride, vector), align=4) for row in rows
                    ]
                    for number, pair in enumerate(totals):
                        value = read(index(number), loop.index)
                        for factor, total in zip(factors, pair, strict=True):
                            builder.store(multiply_add(builder, factor, value, builder.load(total)), total)
                for number, pair in enumerate(totals):
                    for row, total in zip(rows, pair, strict=True):
                        builder.store(builder.load(total), place(6, index(number), order, row, stride, vector), align=4)

        with builder.if_else(values[5]) as (one_matrix, many):
            with one_matrix:
                size = builder.mul(order, stride)
                multiply(
                    size,
                    lambda v, c: _spread(builder, builder.load(place(1, v, size, c, index(1), None)), vector.count),
                )
            with many:
                multiply(order, lambda v, c: builder.load(place(1, v, order, c, stride, vector), align=4))

    return types.void(matrix, vectors, types.intp, types.intp, types.intp, types.boolean, result, like), emit
