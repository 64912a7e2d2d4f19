"""Where two values differ, whichever language each came from, and `assert_same`."""

import dataclasses
from collections.abc import Iterator, Mapping
from types import SimpleNamespace
from typing import Any, NamedTuple

import numpy as np

from ...arguments.arrays import is_pandas, shape_text
from ...arguments.options import real
from ...core.arrays import Floats
from ...errors import GMMError, counted, listed
from ...files.mat.values import FunctionText, is_sparse
from ...toolbox.gmdistribution import gmdistribution
from ..session.wire import Reference
from .causes import cause_of, in_another_order, order_of
from .evidence import Cause, Evidence, Tolerance

_DOUBLE_RTOL, _SINGLE_RTOL = 1e-8, 1e-4
_DEEPEST = 20
_MODEL_PROPERTIES = (
    "NumComponents",
    "CovarianceType",
    "SharedCovariance",
    "mu",
    "Sigma",
    "ComponentProportion",
    "RegularizationValue",
    "NumIterations",
    "Converged",
    "NegativeLogLikelihood",
    "AIC",
    "BIC",
)


@dataclasses.dataclass(frozen=True)
class NotData:
    """Stands for a value that cannot be compared, such as a function or a figure."""

    kind: str


def comparable(value: Any, depth: int = 0) -> Any:
    """Return a value as text, a model, a list, a dict, or an array without axes of length 1."""

    def inner(item: Any) -> Any:
        return comparable(item, depth + 1)

    if depth > _DEEPEST or callable(value) or isinstance(value, Reference | FunctionText):
        return NotData(getattr(value, "class_name", type(value).__name__))
    if isinstance(value, gmdistribution | NotData):
        return value
    if isinstance(value, str):
        return str(value) or np.empty(0)
    if dataclasses.is_dataclass(value):
        fields = (f.name for f in dataclasses.fields(value) if not f.name.startswith("_"))
        value = {name: getattr(value, name) for name in fields}
    elif isinstance(value, SimpleNamespace):
        value = vars(value)
    elif isinstance(value, tuple) and hasattr(value, "_asdict"):
        value = value._asdict()
    elif is_pandas(value) and value.ndim == 2:
        # A table's columns have names. A matrix that pandas read has only their numbers.
        is_table = any(isinstance(name, str) for name in value.columns)
        value = (
            {str(name): column for name, column in value.items()} if is_table else value.to_numpy()
        )
    if isinstance(value, Mapping):
        if value and all(isinstance(key, int | np.integer) for key in value):
            # It plays the part of a cell: models[k] for models{k}.
            start = min(1, min(value))
            if max(value) - start < 10 * len(value) + 100:
                return [inner(value.get(key)) for key in range(start, max(value) + 1)]
        return {str(key): inner(item) for key, item in value.items()}
    if isinstance(value, list | tuple | range):
        return [inner(item) for item in value]
    if value is None:
        return np.empty(0)
    if not (
        isinstance(value, int | float | complex) or hasattr(value, "__array__") or is_sparse(value)
    ):
        return NotData(type(value).__name__)
    array = np.squeeze(value.toarray() if is_sparse(value) else np.asarray(value))
    if array.dtype.kind in "biufc":
        return array if array.size else np.empty(0)
    if array.dtype.names and not array.ndim:
        return {name: inner(array[name][()]) for name in array.dtype.names}
    if array.dtype.kind not in "OUTV":
        return NotData(str(array.dtype))
    return [inner(item) for item in array] if array.ndim else inner(array.item())


def has_data(value: Any) -> bool:
    """Return whether a value from `comparable` holds anything to compare."""
    if isinstance(value, list | dict) and value:
        return any(map(has_data, value.values() if isinstance(value, dict) else value))
    return not isinstance(value, NotData)


class Difference(NamedTuple):
    """One way in which Python's value is not the reference's. `where` is in MATLAB's notation."""

    where: str
    what: str
    cause: Cause | None = None

    def __str__(self) -> str:
        cause = f"\nLikely cause: {self.cause.name}. {self.cause.advice}" if self.cause else ""
        return f"{self.where}: {self.what}{cause}"


def _as_numbers(value: Any) -> Any:
    """Return a list of numbers, or of arrays of one shape, as an array."""
    if not isinstance(value, list):
        return value
    items = [_as_numbers(item) for item in value]
    shapes = {item.shape if isinstance(item, np.ndarray) else None for item in items}
    return np.squeeze(np.array(items)) if len(shapes) <= 1 and None not in shapes else value


def _described(value: Any) -> str:
    if isinstance(value, np.ndarray):
        if value.ndim == 1:
            return f"a vector of {len(value):,}" if value.size else "empty"
        return shape_text(value.shape) if value.ndim else f"the number {value.item():.10g}"
    if isinstance(value, list):
        return f"a cell or list of {counted(len(value), 'item')}"
    if isinstance(value, str):
        return repr(value if len(value) < 80 else value[:77] + "...")
    if isinstance(value, NotData):
        return f"a {value.kind}"
    return "a struct or dict" if isinstance(value, dict) else "a model"


class Comparer:
    """Compares values from `comparable`."""

    def __init__(self, rtol: float | None, atol: float) -> None:
        self._rtol = None if rtol is None else real("rtol", rtol, 0, 1)
        self._atol = real("atol", atol)
        self._agreeing: dict[str, Floats] = {}

    def remember(self, name: str, value: Any) -> None:
        """Keep a value on which both sides agree, as it may explain where they do not."""
        if isinstance(value, np.ndarray) and value.size > 1 and not np.iscomplexobj(value):
            self._agreeing[name] = value.astype(np.float64)

    def agree(self, reference: Any, python: Any) -> bool:
        """Return whether there is no difference, without looking for its cause."""
        return next(self._mismatches("", reference, python), None) is None

    def first_difference(self, where: str, reference: Any, python: Any) -> Difference | None:
        """Return the first part that differs, with its likely cause."""
        found = next(self._mismatches(where, reference, python), None)
        if found is None or isinstance(found, Difference):
            return found
        where, evidence = found
        return Difference(where, _how_numbers_differ(evidence), cause_of(evidence))

    def _tolerance(self, *arrays: Floats) -> Tolerance:
        default = _SINGLE_RTOL if any(a.dtype == np.float32 for a in arrays) else _DOUBLE_RTOL
        return Tolerance(default if self._rtol is None else self._rtol, self._atol)

    def _mismatches(
        self, where: str, theirs: Any, ours: Any, scale: float = 0
    ) -> Iterator[Difference | tuple[str, Evidence]]:
        if not has_data(theirs):
            return
        if isinstance(theirs, list) != isinstance(ours, list):  # A 1-by-1 cell is its content.
            theirs, ours = (
                v[0] if isinstance(v, list) and len(v) == 1 else v for v in (theirs, ours)
            )
        if isinstance(theirs, np.ndarray) or isinstance(ours, np.ndarray):
            theirs, ours = _as_numbers(theirs), _as_numbers(ours)
        both = f"{_described(theirs)} in the reference, and {_described(ours)} in Python."
        if type(theirs) is not type(ours):
            yield Difference(where, both)
        elif isinstance(theirs, np.ndarray):
            tolerance = self._tolerance(theirs, ours)._replace(scale=scale)
            theirs, ours = (np.asarray(a, np.result_type(a, np.float64)) for a in (theirs, ours))
            if not tolerance.same(theirs, ours):
                yield where, Evidence(theirs, ours, tolerance, self._agreeing)
        elif isinstance(theirs, list):
            if len(theirs) != len(ours):
                yield Difference(where, both)
            for place, pair in enumerate(zip(theirs, ours, strict=False), 1):
                yield from self._mismatches(f"{where}{{{place}}}", *pair)
        elif isinstance(theirs, dict):
            for name in (name for name in theirs if name in ours):
                yield from self._mismatches(f"{where}.{name}", theirs[name], ours[name])
            if alone := sorted(theirs.keys() ^ ours.keys()):
                yield Difference(where, f"only one side has {listed(alone)}.")
        elif isinstance(theirs, gmdistribution):
            if (order := self._order_of_components(theirs, ours)) and order != sorted(order):
                yield Difference(where, "the components differ.", in_another_order(order))
            # Of centred data a mean is zero but for rounding, on the scale of the spread.
            spread = float(np.sqrt(theirs.mixture.variances.min()))
            for name in _MODEL_PROPERTIES:
                first, second = (comparable(getattr(gm, name)) for gm in (theirs, ours))
                scale = spread if name == "mu" else 0
                yield from self._mismatches(f"{where}.{name}", first, second, scale)
        elif isinstance(theirs, str) and theirs != ours:
            yield Difference(where, both)

    def _order_of_components(self, *models: gmdistribution) -> list[int] | None:
        theirs, ours = (
            np.column_stack((m.weights, m.means, m.matrices.reshape(m.n_components, -1)))
            for m in (model.mixture for model in models)
        )
        return order_of(theirs, ours, self._tolerance()) if theirs.shape == ours.shape else None


def _how_numbers_differ(evidence: Evidence) -> str:
    theirs, ours = evidence.reference, evidence.python
    if theirs.shape != ours.shape or not theirs.ndim:
        return f"{_described(theirs)} in the reference, and {_described(ours)} in Python."
    differs = ~evidence.tolerance.matches(theirs, ours)
    first = np.unravel_index(differs.ravel("F").argmax(), differs.shape, order="F")
    return (
        f"{differs.sum():,} of {differs.size:,} entries differ. The first is "
        f"({','.join(str(i + 1) for i in first)}): {theirs[first]:.12g} in the reference, and "
        f"{ours[first]:.12g} in Python."
    )


def assert_same(python: Any, reference: Any, *, rtol: float | None = None, atol: float = 0) -> None:
    """Assert that Python's result is MATLAB's, and if it is not, name the likely cause.

    Parameters
    ----------
    python, reference : object
        Numbers, arrays, text, models, and lists and dicts of them. A vector may lie either way.
    rtol : float, optional
        The relative tolerance: 1e-8 by default, and 1e-4 for single precision.
    atol : float, default 0
        An absolute tolerance, for values that should be zero.

    Raises
    ------
    AssertionError

    See Also
    --------
    Octave, compare_scripts

    Examples
    --------
    >>> assert_same(np.argmax([[3, 9], [8, 1]], axis=0), [2, 1])
    Traceback (most recent call last):
    AssertionError: result: 2 of 2 entries differ. ...
    Likely cause: indices off by one. ...
    """
    __tracebackhide__ = True  # pytest then shows the caller's line.
    theirs, ours = comparable(reference), comparable(python)
    if not has_data(theirs):
        raise GMMError("The reference holds nothing to compare. Pass numbers, text or models.")
    if difference := Comparer(rtol, atol).first_difference("result", theirs, ours):
        raise AssertionError(str(difference))
