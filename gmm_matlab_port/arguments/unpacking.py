"""How many outputs the caller unpacks, so that ``idx, C = kmeans(X, 3)`` works as in MATLAB.

The caller's bytecode tells: the instruction after the call unpacks so many values. That call may
also be to a built-in that calls us in turn, as in ``a, b = list(map(pca, pair))``, so the callee
is checked too. Everything that depends on CPython's bytecode is in this file.
"""

import dis
import functools
import inspect
from collections.abc import Callable
from types import CodeType, FrameType, MethodType
from typing import Any, NamedTuple

from ..errors import GMMError

_CALLS = {"CALL", "CALL_KW", "CALL_FUNCTION_EX"}
_IGNORED = {"EXTENDED_ARG", "NOP", "PUSH_NULL"}
# These can carry the names of the keywords, and then have the position of a method.
_CONSTANTS = {"KW_NAMES", "LOAD_CONST"}
_ATTRIBUTES = {"LOAD_ATTR", "LOAD_METHOD"}
_VARIABLES = ("LOAD_NAME", "LOAD_GLOBAL", "LOAD_FAST", "LOAD_DEREF")
_MOST_CODES = 512
_UNKNOWN = object()


class _Site(NamedTuple):
    """A call whose result is unpacked."""

    targets: int | None
    """None if one of them is starred."""
    callee: tuple[str, ...]
    """A variable and its attributes. Any other expression stands as ''."""


# By id, because a code object is hashed anew each time. The entry keeps the id in use.
_sites_by_code: dict[int, tuple[CodeType, dict[int, _Site]]] = {}


def unpacked_count(caller: FrameType, function: Callable[..., Any]) -> int | None:
    """Return into how many names `caller` unpacks its call of `function`, if it does so."""
    code = caller.f_code
    if (entry := _sites_by_code.get(id(code))) is None:
        if len(_sites_by_code) >= _MOST_CODES:
            _sites_by_code.clear()
        entry = _sites_by_code[id(code)] = code, _sites_in(code)
    if (site := entry[1].get(caller.f_lasti)) is None:
        return None
    name = function.__name__
    callee = function if site.callee[-1] == name else _look_up(site.callee, caller)
    if callee is _UNKNOWN:
        raise GMMError(
            f"It is not clear whether this line unpacks the outputs of {name} or the rows of its "
            f"first output. Pass nargout, or call {name} by its name."
        )
    if callee is not function:
        return None
    if site.targets is None:
        raise GMMError(
            f"A starred name does not tell {name} how many outputs to return. Give each output "
            "a name, or pass nargout."
        )
    return site.targets


def _sites_in(code: CodeType) -> dict[int, _Site]:
    """Return the unpacked calls, by each offset at which the frame can stand during the call."""
    steps = [step for step in dis.get_instructions(code) if step.opname not in _IGNORED]
    sites: dict[int, _Site] = {}
    for place, call in enumerate(steps):
        if call.opname not in _CALLS:
            continue
        after = following = steps[place + 1]
        while after.opname == "JUMP_FORWARD":  # Out of a conditional expression.
            after = next(step for step in steps if step.offset >= after.argval)
        if after.opname in ("UNPACK_SEQUENCE", "UNPACK_EX"):
            targets = after.argval if after.opname == "UNPACK_SEQUENCE" else None
            site = _Site(targets, _callee(steps[:place], call))
            sites |= dict.fromkeys(range(call.offset, following.offset), site)
    return sites


def _callee(earlier: list[dis.Instruction], call: dis.Instruction) -> tuple[str, ...]:
    """Return the names in the expression that starts where the call does, and ends before it."""
    whole = call.positions
    names = list[str]()
    for step in reversed(earlier if whole and whole.col_offset is not None else []):
        part = step.positions
        assert part and whole
        starts_alike = (part.lineno, part.col_offset) == (whole.lineno, whole.col_offset)
        if not names and (not starts_alike or part == whole or step.opname in _CONSTANTS):
            continue
        if step.opname in _ATTRIBUTES:
            names.insert(0, step.argval)
        elif step.opname.startswith(_VARIABLES) and isinstance(step.argval, str):
            return step.argval, *names
        else:
            break
    return "", *names


def _look_up(names: tuple[str, ...], frame: FrameType) -> object:
    """Return the function behind a callee's names, without running any of the caller's code."""
    scopes = frame.f_locals, frame.f_globals, frame.f_builtins
    found: Any = next((scope[names[0]] for scope in scopes if names[0] in scope), _UNKNOWN)
    for name in names[1:]:
        found = inspect.getattr_static(found, name, _UNKNOWN)
    while isinstance(found, functools.partial | MethodType | staticmethod):
        found = found.func if isinstance(found, functools.partial) else found.__func__
    return found if callable(found) else _UNKNOWN
