"""Calls out of a kernel: to another kernel by its address, and back to Python.

A call by name would compile the callee's code once more, inside the caller.
"""

from typing import Any

from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from .jit import MATRIX, OUTPUTS, ROWS, STACK, VECTOR
from .records import Rules, Source, Workspace

_INT = types.int64
_FLOAT = types.float64
WORKSPACE = types.NamedTuple([OUTPUTS[ndim - 1] for ndim in (1, 2, 3, 3, 1, 3, 3, 1)], Workspace)
RULES = types.NamedTuple([*[_INT] * 3, types.boolean, _INT, *[_FLOAT] * 4, VECTOR, VECTOR], Rules)
SOURCE = types.NamedTuple(
    [_INT, _INT, MATRIX, VECTOR, _FLOAT, _FLOAT, *OUTPUTS, OUTPUTS[1]], Source
)

SWEEP = _FLOAT(ROWS, VECTOR, MATRIX, STACK, VECTOR, _FLOAT, *OUTPUTS, MATRIX)
CONSTRAIN = types.boolean(VECTOR, WORKSPACE, RULES, types.boolean)
PROJECTION = types.void(WORKSPACE, RULES)
ABOVE_FLOOR = types.void(WORKSPACE, RULES, OUTPUTS[2], OUTPUTS[2], types.boolean)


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

    return intrinsic(lambda _, address, given: (signature.return_type(_INT, given), generate))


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

    return _FLOAT(_INT), generate
