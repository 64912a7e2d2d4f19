"""Calls out of a kernel: to another kernel by its address, and back to Python.

A call by name would compile the callee's code once more, inside the caller.
"""

from typing import Any

from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from .jit import signature_of
from .records import (
    Matrix,
    OutMatrix,
    OutStack,
    OutVector,
    Rules,
    Stack,
    StridedMatrix,
    Vector,
    Workspace,
)

_SUMS = OutVector, OutMatrix, OutStack, Matrix
SWEEP = signature_of(StridedMatrix, Vector, Matrix, Stack, Vector, float, *_SUMS, float)
CONSTRAIN = signature_of(Vector, Workspace, Rules, bool, bool)
PROJECTION = signature_of(Workspace, Rules, None)
ABOVE_FLOOR = signature_of(Workspace, Rules, OutStack, OutStack, bool, None)


def _caller(signature: Any) -> Any:
    """Return ``call(address, arguments)`` for the kernels that have this signature."""

    def generate(context: Any, builder: Any, site: Any, values: Any) -> Any:
        convention = context.call_conv
        wanted = (signature.return_type, signature.args)
        callee = builder.inttoptr(values[0], convention.get_function_type(*wanted).as_pointer())
        given = zip(cgutils.unpack_tuple(builder, values[1]), site.args[1], wanted[1], strict=True)
        arguments = [context.cast(builder, *each) for each in given]
        status, result = convention.call_function(builder, callee, *wanted, arguments)
        with cgutils.if_unlikely(builder, status.is_error):
            convention.return_status_propagate(builder, status)
        return result

    return intrinsic(
        lambda _, address, given: (signature.return_type(types.int64, given), generate)
    )


call_sweep = _caller(SWEEP)
call_constrain = _caller(CONSTRAIN)
call_projection = _caller(PROJECTION)
call_above_floor = _caller(ABOVE_FLOOR)


@intrinsic
def call_python(_: Any, identity: Any) -> Any:
    """Return the float from the Python function that has this `id`, or raise what it raises."""

    def generate(context: Any, builder: Any, site: Any, values: Any) -> Any:
        python = context.get_python_api(builder)
        lock = python.gil_ensure()
        result = python.call_function_objargs(builder.inttoptr(values[0], python.pyobj), [])
        with cgutils.if_unlikely(builder, cgutils.is_null(builder, result)):
            python.gil_release(lock)
            context.call_conv.return_exc(builder)
        number = python.float_as_double(result)
        python.decref(result)
        python.gil_release(lock)
        return number

    return types.float64(types.int64), generate
