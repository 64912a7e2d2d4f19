"""Options as MATLAB takes them: name-value pairs and shortened values."""

import difflib
import functools
import inspect
import math
import numbers
import sys
from collections.abc import Callable, Collection, Iterable, Mapping
from typing import Any, TypeVar, cast

import numpy as np

from ..errors import GMMError, listed
from .unpacking import unpacked_count

OLDER_NAMES = {
    "CovType": "CovarianceType",
    "DistName": "DistributionName",
    "HeaderLines": "NumHeaderLines",
    "Iters": "NumIterations",
    "NComponents": "NumComponents",
    "NDimensions": "NumVariables",
    "NlogL": "NegativeLogLikelihood",
    "NPoints": "NumPoints",
    "PComponents": "ComponentProportion",
    "RandnAlg": "NormalTransform",
    "Regularize": "RegularizationValue",
    "RegV": "RegularizationValue",
    "SharedCov": "SharedCovariance",
    "Width": "Bandwidth",
}
"""The names that earlier releases of MATLAB used, and their present ones."""


_Function = TypeVar("_Function", bound=Callable[..., Any])
_Word = TypeVar("_Word", bound=str)
_NUMPY_VALUES = (np.ndarray, np.generic)


def _matches(word: str, known: Mapping[str, _Word]) -> list[_Word]:
    """Return what a word can mean: in any case, whole or as a prefix."""
    if word in known:
        return [known[word]]
    word = word.lower()
    lowered = {name.lower(): meaning for name, meaning in known.items()}
    if word in lowered:
        return [lowered[word]]
    found = (meaning for name, meaning in lowered.items() if word and name.startswith(word))
    return list(dict.fromkeys(found))


def spellings(names: Iterable[str]) -> dict[str, str]:
    """Map each of these names, and each older name for it, to the present one."""
    known = {name: name for name in names}
    return known | {older: name for older, name in OLDER_NAMES.items() if name in known}


def resolve(
    owner: str,
    given: Iterable[tuple[Any, Any]],
    known: Mapping[str, str],
    refused: Mapping[str, str] = {},
) -> dict[str, Any]:
    """Return options under their full names. `known` maps each accepted name to the full one."""
    options: dict[str, Any] = {}
    for name, value in given:
        if not isinstance(name, str):
            raise GMMError(
                f"{owner} expected the name of an option, but got {type(name).__name__}. "
                "Options follow the other arguments as 'Name', value or as Name=value."
            )
        found = _matches(name, known)
        if len(found) > 1:
            raise GMMError(f"{name!r} could be {listed(found, 'or')} in {owner}. Spell it out.")
        if not found:
            raise GMMError(f"{owner} has no option {name!r}. {_advice(name, known, refused)}")
        options[found[0]] = value  # As in MATLAB, the last of a repeated option counts.
    return options


def _advice(name: str, known: Mapping[str, str], refused: Mapping[str, str]) -> str:
    if reasons := _matches(name, refused):
        return reasons[0]
    lowered = {spelling.lower(): full for spelling, full in known.items()}
    nearest = difflib.get_close_matches(name.lower(), lowered, n=1)
    guess = f"Did you mean {lowered[nearest[0]]!r}? " if nearest else ""
    return f"{guess}It supports {listed(dict.fromkeys(known.values()), most=20) or 'none'}."


def in_pairs(owner: str, items: tuple[Any, ...]) -> list[tuple[Any, Any]]:
    """Group 'Name', value, ... into pairs."""
    if len(items) % 2:
        fault = "There is one argument too many"
        if isinstance(items[-1], str):
            fault = f"The option {items[-1]!r} has no value"
        raise GMMError(
            f"{fault} in the call of {owner}. Options come as 'Name', value pairs or as Name=value."
        )
    return list(zip(items[::2], items[1::2], strict=True))


def is_default(value: object) -> bool:
    """Return whether this is MATLAB's ``[]``, which asks for an argument's default."""
    if isinstance(value, np.ndarray):
        return value.shape == (0, 0)
    return isinstance(value, list) and not value


def is_omitted(value: object) -> bool:
    """Return whether an argument is None or MATLAB's ``[]``."""
    return value is None or is_default(value)


def without_fixed(owner: str, options: dict[str, Any], fixed: Mapping[str, Any]) -> dict[str, Any]:
    """Check and drop the options that are supported only at MATLAB's default, given in `fixed`."""
    for name in options.keys() & fixed.keys():
        value = options[name]
        default = fixed[name]
        if isinstance(value, str):
            is_usual = isinstance(default, str) and bool(_matches(value, {default: default}))
        else:
            is_usual = value is None or not np.any(np.asarray(value) != default)
        if not is_usual:
            raise GMMError(
                f"{owner} supports {name} only at MATLAB's default, "
                f"{[] if default is None else default!r}. Leave it out."
            )
    return {name: value for name, value in options.items() if name not in fixed}


def accepts_pairs(
    refused: Mapping[str, str] = {},
    *,
    fixed: Mapping[str, object] = {},
    first: Callable[[Any], object] | None = None,
    optional_first: tuple[str, type] | None = None,
    by_name: Callable[..., Any] | None = None,
) -> Callable[[_Function], _Function]:
    """Let a function be called as in MATLAB.

    Its keyword-only options may also come as name-value pairs. The function declares ``*pairs``
    for its readers and for type checkers, and always finds it empty. MATLAB's older names work
    too, and ``[]`` stands for a default. `refused` maps names to advice, `fixed` is as for
    `without_fixed`, and `first` checks the first argument before any options are read.
    `optional_first` is the name and type of an option that may come before all arguments, and
    `by_name` takes over any call that begins with text.

    If the function has the keyword `nargout` and the caller does not pass it, it is the number of
    names into which the caller unpacks the result.
    """

    def decorate(function: _Function) -> _Function:
        parameters = inspect.signature(function).parameters.values()
        leading = [p for p in parameters if p.kind is p.POSITIONAL_OR_KEYWORD]
        keywords = [p.name for p in parameters if p.kind is p.KEYWORD_ONLY]
        defaults = {p.name: p.default for p in parameters if p.default is not p.empty}
        known = spellings(name for name in (*keywords, *fixed) if name != "nargout")
        exact = {*keywords, *(p.name for p in leading)}
        required = sum(p.default is p.empty for p in leading)
        has_outputs = "nargout" in keywords
        owner = function.__qualname__.removesuffix(".__init__")

        @functools.wraps(function)
        def call(*args: Any, **kwargs: Any) -> Any:
            if by_name and args and isinstance(args[0], str):
                return by_name(*args, **kwargs)
            if optional_first and args and isinstance(args[0], optional_first[1]):
                kwargs[optional_first[0]] = args[0]
                args = args[1:]
            end = min(len(args), len(leading))
            for place in range(required, end):
                # An optional argument is left out if an odd number of items follows a string there.
                if isinstance(args[place], str) and (len(args) - place) % 2 == 0:
                    end = place
                    break
                if is_default(args[place]):
                    args = (*args[:place], leading[place].default, *args[place + 1 :])
            if end < len(args) or not exact.issuperset(kwargs):
                if first and args:
                    first(args[0])
                loose = [(name, kwargs.pop(name)) for name in list(kwargs) if name not in exact]
                options = resolve(owner, in_pairs(owner, args[end:]) + loose, known, refused)
                if twice := options.keys() & kwargs.keys():
                    raise GMMError(f"{owner} got {listed(sorted(twice))} twice. Give it once.")
                args = args[:end]
                kwargs |= without_fixed(owner, options, fixed)
            for name, value in kwargs.items():
                if name in defaults and is_default(value):
                    kwargs[name] = defaults[name]
            if has_outputs and "nargout" not in kwargs:
                # There is no calling frame at the start of a thread or in an exit handler.
                caller = sys._getframe().f_back
                if (count := caller and unpacked_count(caller, call)) is not None:
                    kwargs["nargout"] = count
                    result = function(*args, **kwargs)
                    return (result,) if count == 1 else result
            return function(*args, **kwargs)

        return cast(_Function, call)

    return decorate


def _marked(name: str) -> str:
    return f"`{name}`" if name.isidentifier() else name


def choice(name: str, value: object, allowed: Collection[_Word]) -> _Word:
    """Return the allowed word that `value` spells, in any case or shortened."""
    if type(value) is str and value in allowed:
        return cast(_Word, value)
    words: dict[str, _Word] = {word: word for word in allowed}
    found = _matches(value, words) if isinstance(value, str) else []
    if len(found) != 1:
        raise GMMError(
            f"{_marked(name)} cannot be {value!r}. The supported values are "
            f"{listed(map(repr, words), most=20)}."
        )
    return found[0]


def _scalar(value: object) -> object:
    return value.item() if isinstance(value, _NUMPY_VALUES) and value.size == 1 else value


def flag(name: str, value: object) -> bool:
    """Return a logical option, which may be 0 or 1."""
    value = _scalar(value)
    if not isinstance(value, numbers.Real) or value not in (0, 1):
        raise GMMError(f"{_marked(name)} must be True or False, not {value!r}.")
    return bool(value)


def whole(name: str, value: object, least: float = 1, identifier: str | None = None) -> int:
    """Return a whole number, which may come as a float, as every number does in MATLAB."""
    if type(value) is int and value >= least:
        return value
    value = _scalar(value)
    if isinstance(value, int | float) and not isinstance(value, bool):  # noqa: SIM102
        if math.isfinite(value) and value == int(value) and value >= least:
            return int(value)
    bound = f" of at least {least}" if math.isfinite(least) else ""
    raise GMMError(f"{_marked(name)} must be a whole number{bound}, not {value!r}.", identifier)


def real(
    name: str, value: object, low: float = 0.0, high: float = math.inf, *, strict: bool = False
) -> float:
    """Return a finite number in a range, whose ends are excluded if `strict`."""
    value = _scalar(value)
    if isinstance(value, (int, float)) and math.isfinite(value):  # noqa: SIM102
        if (low < value < high) if strict else (low <= value <= high):
            return float(value)
    if math.isfinite(high):
        span = f"{'strictly ' if strict else ''}between {low:g} and {high:g}"
    else:
        span = f"above {low:g}" if strict else f"of at least {low:g}"
    raise GMMError(f"{_marked(name)} must be a finite number {span}, not {value!r}.")
