"""A SIMD value for numba: eight doubles that ``+ - * /`` treat as one.

LLVM maps it to whatever the processor has: one AVX-512 register, two of AVX2, four of NEON.
Explicit lanes let a kernel keep a tile of sums in registers, and fix the order of every sum,
neither of which the loop vectoriser promises. A float in place of lanes is broadcast.
"""

import operator
from collections.abc import Callable
from typing import Any, TypeAlias

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

from . import LANES as LANES

Lanes: TypeAlias = Any

_DOUBLES = ir.VectorType(ir.DoubleType(), LANES)
_BITS = ir.VectorType(ir.IntType(64), LANES)
_INT32 = ir.IntType(32)
_MANTISSA_BITS = _BITS([52] * LANES)


class _LanesType(types.Type):
    """numba's type for eight doubles."""


_lanes = _LanesType("Lanes")


@register_model(_LanesType)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, _DOUBLES)


def _shuffle(builder: Any, vector: Any, order: list[int]) -> Any:
    return builder.shuffle_vector(vector, vector, ir.VectorType(_INT32, len(order))(order))


def _widen(builder: Any, value: Any) -> Any:
    if value.type == _DOUBLES:
        return value
    first = builder.insert_element(_DOUBLES(ir.Undefined), value, _INT32(0))
    return _shuffle(builder, first, [0] * LANES)


def _lanewise(emit: Callable[..., Any]) -> Callable[..., Any]:
    """Turn ``emit(builder, *vectors)`` into a code generator that broadcasts floats."""
    return lambda _, builder, __, args: emit(builder, *(_widen(builder, arg) for arg in args))


def _define_operator(function: Any, instruction: str) -> None:
    type_callable(function)(lambda _: lambda a, b: _lanes if _lanes in (a, b) else None)
    # "contract" allows a fused multiply-add, and no other liberty.
    generate = _lanewise(lambda ops, a, b: getattr(ops, instruction)(a, b, flags=["contract"]))
    for operands in ((_lanes, _lanes), (_lanes, types.float64), (types.float64, _lanes)):
        lower_builtin(function, *operands)(generate)


for _name, _instruction in {"add": "fadd", "sub": "fsub", "mul": "fmul", "truediv": "fdiv"}.items():
    _define_operator(getattr(operator, _name), _instruction)
    _define_operator(getattr(operator, f"i{_name}"), _instruction)


def _address(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    array_type, index_type = signature.args[:2]
    array = context.make_array(array_type)(context, builder, args[0])
    index = [
        context.cast(builder, value, value_type, types.intp)
        for value, value_type in zip(
            cgutils.unpack_tuple(builder, args[1]), index_type, strict=True
        )
    ]
    index += [context.get_constant(types.intp, 0)] * (array_type.ndim - len(index))
    return cgutils.get_item_pointer(context, builder, array_type, array, index)


@intrinsic
def broadcast(_: Any, value: Any) -> Any:
    """Return a float in every lane."""
    return _lanes(types.float64), _lanewise(lambda _, vector: vector)


@intrinsic
def at(_: Any, array: Any, index: Any) -> Any:
    """Return ``array[index]``, without numba's test for a negative index."""
    return array.dtype(array, index), lambda *site: site[1].load(_address(*site))


@intrinsic
def load(_: Any, array: Any, index: Any) -> Any:
    """Return the eight values from ``array[index]`` on. Omitted trailing indices are 0."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        address = _address(context, builder, signature, args)
        return builder.load(builder.bitcast(address, _DOUBLES.as_pointer()), align=8)

    return _lanes(array, index), generate


@intrinsic
def load_down(_: Any, matrix: Any, index: Any) -> Any:
    """Return the eight values from ``matrix[index]`` down its column."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        top = _address(context, builder, signature, args)
        vector = _DOUBLES(ir.Undefined)
        strides = context.make_array(signature.args[0])(context, builder, args[0]).strides
        step = builder.extract_value(strides, 0)
        for lane in range(LANES):
            address = cgutils.pointer_add(builder, top, builder.mul(step, step.type(lane)))
            vector = builder.insert_element(vector, builder.load(address), _INT32(lane))
        return vector

    return _lanes(matrix, index), generate


@intrinsic
def store(_: Any, array: Any, index: Any, value: Any) -> Any:
    """Write eight values where `load` reads them."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        address = _address(context, builder, signature, args)
        builder.store(args[2], builder.bitcast(address, _DOUBLES.as_pointer()), align=8)

    return types.void(array, index, _lanes), generate


@intrinsic
def copy(_: Any, source: Any, target: Any) -> Any:
    """Copy a contiguous array into one of its size. numba takes seconds to compile ``a[:] = b``."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        given = zip(signature.args, args, strict=True)
        old, new = (context.make_array(kind)(context, builder, value) for kind, value in given)
        cgutils.raw_memcpy(builder, new.data, old.data, old.nitems, old.itemsize)

    return types.void(source, target), generate


@intrinsic
def if_less(_: Any, a: Any, b: Any, then: Any, otherwise: Any) -> Any:
    """Return ``then if a < b else otherwise`` in each lane."""
    generate = _lanewise(
        lambda ops, a, b, yes, no: ops.select(ops.fcmp_ordered("<", a, b), yes, no)
    )
    return _lanes(a, b, then, otherwise), generate


@intrinsic
def sum_lanes(_: Any, value: Any) -> Any:
    """Return the sum of the lanes, added in halves."""

    def emit(builder: Any, vector: Any) -> Any:
        while (half := vector.type.count // 2) > 0:
            low = _shuffle(builder, vector, list(range(half)))
            vector = builder.fadd(low, _shuffle(builder, vector, list(range(half, 2 * half))))
        return builder.extract_element(vector, _INT32(0))

    return types.float64(_lanes), _lanewise(emit)


@intrinsic
def polynomial(_: Any, x: Any, coefficients: Any) -> Any:
    """Evaluate a polynomial, constant term first, by Estrin's scheme for its short latency."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        power = args[0]
        terms = [_widen(builder, term) for term in cgutils.unpack_tuple(builder, args[1])]
        while len(terms) > 1:
            pairs = [
                builder.fadd(low, builder.fmul(high, power, flags=["contract"]), flags=["contract"])
                for low, high in zip(terms[::2], terms[1::2], strict=False)
            ]
            terms = pairs + terms[2 * len(pairs) :]
            power = builder.fmul(power, power)
        return terms[0]

    return _lanes(_lanes, coefficients), generate


@intrinsic
def low_bits_to_exponent(_: Any, value: Any) -> Any:
    """Return the doubles whose exponent fields are the lowest bits of `value`."""

    def emit(builder: Any, vector: Any) -> Any:
        bits = builder.shl(builder.bitcast(vector, _BITS), _MANTISSA_BITS)
        return builder.bitcast(bits, _DOUBLES)

    return _lanes(_lanes), _lanewise(emit)


@intrinsic
def exponent_field(_: Any, value: Any) -> Any:
    """Return the biased exponents of positive doubles."""

    def emit(builder: Any, vector: Any) -> Any:
        bits = builder.lshr(builder.bitcast(vector, _BITS), _MANTISSA_BITS)
        return builder.sitofp(builder.trunc(bits, ir.VectorType(_INT32, LANES)), _DOUBLES)

    return _lanes(_lanes), _lanewise(emit)
