"""Sixteen floats as one value, and rows as bare pointers.

Kernels written with these compile to vector instructions for any dimension, and keep their sums in
registers. LLVM splits a value into as many registers as the machine needs: one with AVX-512, two
with AVX2, four on Arm. A pointer has no reference count, so passing a row to a helper costs nothing.
"""

import math
import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, overload, register_model

from unigraphy.compiled import helper

LANES = 16
"""Floats in a cache line, and in a vector register of the widest kind."""

Row = Any

_VECTOR = ir.VectorType(ir.FloatType(), LANES)
_INDEX = ir.IntType(32)


def aligned(*shape: int, allocate: Callable[..., np.ndarray] = np.empty) -> np.ndarray:
    """An array that starts on a cache line."""
    memory = allocate(math.prod(shape) + LANES, np.float32)
    start = -memory.ctypes.data // 4 % LANES
    return memory[start : start + math.prod(shape)].reshape(shape)


class _LanesType(types.Type):
    pass


_lanes, _row = _LanesType("Lanes"), types.CPointer(types.float32)
register_model(_LanesType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))


def _call(builder: Any, name: str, result: Any, arguments: list[Any], **flags: Any) -> Any:
    signature = ir.FunctionType(result, [argument.type for argument in arguments])
    return builder.call(cgutils.get_or_insert_function(builder.module, signature, name), arguments, **flags)


def _address(builder: Any, row: Any, at: Any) -> Any:
    return builder.bitcast(builder.gep(row, [at]), _VECTOR.as_pointer())


@intrinsic
def row(typing: Any, matrix: Any, index: Any) -> Any:
    """The start of `matrix[index]`."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        array = context.make_array(matrix)(context, builder, values[0])
        return builder.gep(array.data, [builder.mul(values[1], builder.extract_value(array.shape, 1))])

    return _row(matrix, types.intp), emit


@intrinsic
def load(typing: Any, row: Any, at: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(_address(builder, *values), typ=_VECTOR, align=4)

    return _lanes(_row, types.intp), emit


@intrinsic
def store(typing: Any, row: Any, at: Any, value: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        builder.store(values[2], _address(builder, *values[:2]), align=4)

    return types.void(_row, types.intp, _lanes), emit


@intrinsic
def prefetch(typing: Any, row: Any, at: Any) -> Any:
    """Start fetching a cache line that will be needed soon."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        address = builder.bitcast(builder.gep(values[0], [values[1]]), cgutils.voidptr_t)
        _call(builder, "llvm.prefetch.p0", ir.VoidType(), [address, _INDEX(0), _INDEX(3), _INDEX(1)])

    return types.void(_row, types.intp), emit


@intrinsic
def spread(typing: Any, number: Any) -> Any:
    """The number in every lane."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        first = builder.insert_element(_VECTOR(ir.Undefined), values[0], _INDEX(0))
        return builder.shuffle_vector(first, first, ir.VectorType(_INDEX, LANES)(None))

    return _lanes(types.float32), emit


@intrinsic
def total(typing: Any, value: Any) -> Any:
    """The sum of the lanes."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        name = f"llvm.vector.reduce.fadd.v{LANES}f32"
        return _call(builder, name, ir.FloatType(), [ir.FloatType()(0), *values], fastmath=("fast",))

    return types.float32(_lanes), emit


def _lane_by_lane(symbol: Callable[..., Any], instruction: str) -> None:
    @intrinsic
    def operation(typing: Any, left: Any, right: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            return getattr(builder, instruction)(*values, flags=("fast",))

        return _lanes(_lanes, _lanes), emit

    @overload(symbol, strict=False)
    def _(left: Any, right: Any) -> Any:
        return (lambda left, right: operation(left, right)) if left == right == _lanes else None


_lane_by_lane(operator.add, "fadd")
_lane_by_lane(operator.iadd, "fadd")
_lane_by_lane(operator.sub, "fsub")
_lane_by_lane(operator.mul, "fmul")
_lane_by_lane(operator.truediv, "fdiv")


@helper
def fetch(target: Row, width: int) -> None:
    for at in range(0, width, LANES):
        prefetch(target, at)


@helper
def clear(target: Row, width: int) -> None:
    for at in range(0, width, LANES):
        store(target, at, spread(0))


@helper
def copy(target: Row, source: Row, width: int) -> None:
    for at in range(0, width, LANES):
        store(target, at, load(source, at))


@helper
def add(target: Row, scale: float, source: Row, width: int) -> None:
    """target += scale · source"""
    for at in range(0, width, LANES):
        store(target, at, load(target, at) + spread(scale) * load(source, at))


@helper
def add_and_fetch(target: Row, scale: float, source: Row, later: Row, width: int) -> None:
    """As `add`. Meanwhile memory delivers a row that is needed `later`."""
    for at in range(0, width, LANES):
        prefetch(later, at)
        store(target, at, load(target, at) + spread(scale) * load(source, at))


@helper
def dot(left: Row, right: Row, width: int) -> float:
    products = spread(0)
    for at in range(0, width, LANES):
        products += load(left, at) * load(right, at)
    return total(products)
