"""Where two values differ, whichever language each came from."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping
from fnmatch import fnmatchcase
from functools import partial
from pathlib import PurePath
from typing import Any, NamedTuple

import numpy as np

from ...arguments.arrays import shape_text
from ...arguments.options import real
from ...core.arrays import Floats
from ...errors import counted, listed
from ...files.mat.values import is_sparse, leaves
from ...toolbox.gmdistribution import gmdistribution
from .causes import Cause, Evidence, cause_of, convention_of, in_another_order
from .tolerance import DOUBLE, SINGLE, Tolerance
from .values import NotData, comparable, has_data, plain_name

IGNORED = "ignored"
CHANGES = "changes from run to run"
_LEFT_OUT = NotData("value that is left out", is_result=False)
_MODEL_PROPERTIES = (
    "NumComponents",
    "CovarianceType",
    "SharedCovariance",
    "mu",
    "Sigma",
    "ComponentProportion",
    "RegularizationValue",
    "Converged",
    "NegativeLogLikelihood",
    "AIC",
    "BIC",
)


class Difference(NamedTuple):
    """One way in which Python's value is not the reference's. `where` is in MATLAB's notation."""

    where: str
    what: str
    cause: Cause | None = None
    convention: str = ""
    """Why this would not count in a step."""

    def __str__(self) -> str:
        cause = f"\nLikely cause: {self.cause.name}. {self.cause.advice}" if self.cause else ""
        return f"{self.where}: {self.what}{cause}"


class Gap(NamedTuple):
    """A result of the reference that was not checked, and Python's name for an equal value."""

    where: str
    why: str
    equal: str = ""

    def __str__(self) -> str:
        return f"{self.where}: {self.why}" + (self.equal and f" Its {self.equal} is equal.")


Finding = Difference | Gap


def _nonzeros(value: Any) -> Any:
    """Return a matrix as its shape and its entries, so that a sparse one is never made dense."""
    from scipy.sparse import csr_array, find

    if not is_sparse(value) and not (isinstance(value, np.ndarray) and value.ndim == 2):
        return value
    parts = (value.shape, *find(csr_array(value)))
    return comparable(dict(zip(("size", "rows", "columns", "values"), parts, strict=True)))


def _as_numbers(value: Any) -> Any:
    """Return a list of numbers, or of arrays of one shape, as an array."""
    if not isinstance(value, list):
        return value
    items = [_as_numbers(item) for item in value]
    shapes = {item.shape if isinstance(item, np.ndarray) else None for item in items}
    return np.squeeze(np.array(items)) if len(shapes) <= 1 and None not in shapes else value


def _by_field(value: Any) -> Any:
    """Return a vector of structs as a table: a struct with a list in each field."""
    if not (isinstance(value, list) and value and all(isinstance(item, dict) for item in value)):
        return value
    return {name: [item.get(name) for item in value] for name in value[0]}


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
    """Compares values from `comparable`. If `is_strict`, structs must have the very same fields."""

    def __init__(
        self,
        rtol: float | None,
        atol: float,
        ignore: Collection[str] = (),
        pair: Mapping[str, str] | None = None,
        is_strict: bool = False,
    ) -> None:
        self._rtol = None if rtol is None else real("rtol", rtol, 0, 1)
        self._atol = real("atol", atol)
        self._is_strict = is_strict
        self._ignore = ignore
        self._pair = pair or {}
        self._agreeing: dict[str, Floats] = {}
        self._sizes: set[int] = set()
        self.tolerance = self._tolerance(np.empty(0))

    def remember_sizes(self, values: Any) -> None:
        """Keep the lengths of a script's arrays. A divisor must be one of those to be a cause."""
        self._sizes |= {
            0,
            *(size for leaf in leaves(values) for size in getattr(leaf, "shape", ())),
        }

    def remember(self, name: str, value: Any) -> None:
        """Keep a value on which both sides agree, as it may explain where they do not."""
        if isinstance(value, np.ndarray) and value.size > 1 and not np.iscomplexobj(value):
            self._agreeing[name] = value.astype(np.float64)

    def agree(self, reference: Any, python: Any) -> bool:
        """Return whether there is no difference, and nothing that cannot be compared."""
        return not any(self._mismatches("", reference, python))

    def findings(self, where: str, reference: Any, python: Any) -> Iterator[Finding]:
        """Yield each part that differs, with its likely cause, or that cannot be compared."""
        for found in self._mismatches(where, reference, python):
            yield found() if callable(found) else found

    def ignores(self, where: str) -> bool:
        """Return whether the user left out this variable, part or file."""
        return any(where == pattern or fnmatchcase(where, pattern) for pattern in self._ignore)

    def pruned(self, where: str, value: Any, again: Any, left_out: dict[str, str]) -> Any:
        """Return a value without what is ignored or differs in `again`, and note each such part."""
        if self.ignores(where):
            left_out[where] = IGNORED
            return _LEFT_OUT
        if isinstance(value, dict) and isinstance(again, dict):
            return {
                name: self.pruned(f"{where}.{name}", item, again.get(name), left_out)
                for name, item in value.items()
            }
        if isinstance(value, list) and isinstance(again, list) and len(value) == len(again):
            items = enumerate(zip(value, again, strict=True), 1)
            return [self.pruned(f"{where}{{{place}}}", *pair, left_out) for place, pair in items]
        if value is again or isinstance(value, NotData) or self.agree(value, again):
            return value
        left_out[where] = CHANGES
        if isinstance(value, np.ndarray) and value.shape == getattr(again, "shape", None):
            changes = ~self._tolerance(value).matches(value * 1.0, again * 1.0)
            if not changes.all():
                left_out[where] += f" at {listed(_places(changes), most=6)}"
                return np.ma.array(value, mask=changes)
        return _LEFT_OUT

    def partners(
        self, prefix: str, theirs: Mapping[str, Any], ours: Mapping[str, Any]
    ) -> tuple[dict[str, str], list[Gap]]:
        """Return Python's name for each of the reference's results, and those that have none."""
        names = [name for name, value in theirs.items() if has_data(value)]
        chosen = {name: self._pair.get(prefix + name, name) for name in names}
        found = {
            name: other
            for name, given in chosen.items()
            for other in (given.rpartition(".")[2], given)
            if other in ours
        }
        free = [name for name in ours if name not in found.values()]
        unpaired = [name for name in names if name not in found]
        alone = Counter(map(plain_name, unpaired))
        for name in () if self._is_strict else unpaired:
            alike = [other for other in free if plain_name(other) == plain_name(name)]
            if len(alike) == alone[plain_name(name)] == 1:
                found[name] = alike[0]
                free.remove(alike[0])
        gaps = []
        for name in (name for name in names if name not in found):
            equal = next((other for other in free if self.agree(theirs[name], ours[other])), "")
            free = [other for other in free if other != equal]
            gaps.append(Gap(prefix + name, "Python has no such name.", equal))
        return found, gaps

    def _tolerance(self, reference: Any) -> Tolerance:
        usual = SINGLE if reference.dtype in (np.float32, np.complex64) else DOUBLE
        relative = usual.relative if self._rtol is None else self._rtol
        return usual._replace(relative=relative, absolute=self._atol)

    def _mismatches(
        self, where: str, theirs: Any, ours: Any, scale: float = 0
    ) -> Iterator[Finding | Callable[[], Difference]]:
        """Yield the findings. Looking for a cause is slow, and so waits until it is called for."""
        if not has_data(theirs):
            return
        if {type(theirs), type(ours)} == {list, dict}:
            theirs = _by_field(theirs)
            ours = _by_field(ours)
        if isinstance(theirs, list) != isinstance(ours, list):  # A 1-by-1 cell is its content.
            theirs, ours = (
                v[0] if isinstance(v, list) and len(v) == 1 else v for v in (theirs, ours)
            )
        if is_sparse(theirs) or is_sparse(ours):
            theirs = _nonzeros(theirs)
            ours = _nonzeros(ours)
        if isinstance(theirs, np.ma.MaskedArray):  # What is left out is made equal.
            if getattr(ours := _as_numbers(ours), "shape", None) != theirs.shape:
                yield Gap(where, "it changes from run to run, and has another size in Python.")
                return
            theirs, ours = theirs.data, np.where(theirs.mask, theirs.data, ours)
        if isinstance(theirs, np.ndarray) or isinstance(ours, np.ndarray):
            theirs = _as_numbers(theirs)
            ours = _as_numbers(ours)
        both = f"{_described(theirs)} in the reference, and {_described(ours)} in Python."
        if isinstance(theirs, NotData) or isinstance(ours, NotData):
            yield Gap(where, f"cannot be compared: {both}")
        elif type(theirs) is not type(ours):
            yield Difference(where, both, convention="cannot be compared")
        elif isinstance(theirs, str) and theirs != ours:
            is_same_file = theirs.strip("./") and PurePath(ours).match(theirs)
            yield Difference(where, both, convention="the form of a path" if is_same_file else "")
        elif isinstance(theirs, np.ndarray):
            tolerance = self._tolerance(theirs)._replace(scale=scale)
            # Doubles cannot tell the largest integers apart.
            are_integers = {theirs.dtype.kind, ours.dtype.kind} <= {"i", "u"}
            are_unequal = are_integers and not self._atol and not np.array_equal(theirs, ours)
            theirs, ours = (np.asarray(a, np.result_type(a, np.float64)) for a in (theirs, ours))
            if not tolerance.same(theirs, ours):
                yield partial(
                    _explained,
                    where,
                    both,
                    Evidence(theirs, ours, tolerance, self._agreeing, self._sizes),
                )
            elif are_unequal:
                yield Difference(where, "integers beyond 2^53 differ in their last digits.")
        elif isinstance(theirs, list):
            if len(theirs) != len(ours):
                yield Difference(where, both)
            for place, pair in enumerate(zip(theirs, ours, strict=False), 1):
                yield from self._mismatches(f"{where}{{{place}}}", *pair)
        elif isinstance(theirs, dict):
            partners, gaps = self.partners(f"{where}.", theirs, ours)
            for name, other in partners.items():
                yield from self._mismatches(f"{where}.{name}", theirs[name], ours[other])
            if not self._is_strict:
                yield from gaps
            elif alone := sorted(theirs.keys() ^ ours.keys()):
                yield Difference(where, f"only one side has {listed(alone)}.")
        elif isinstance(theirs, gmdistribution):
            rows = _components(theirs), _components(ours)
            if rows[0].shape == rows[1].shape:
                for cause in in_another_order("components", *rows, self._tolerance(rows[0])):
                    yield Difference(where, "the components differ.", cause, cause.name)
                    return
            # Of centred data a mean is zero but for rounding, on the scale of the spread.
            spread = float(np.sqrt(theirs.mixture.variances.min()))
            for name in _MODEL_PROPERTIES:
                first, second = (comparable(getattr(gm, name)) for gm in (theirs, ours))
                scale = spread if name == "mu" else 0
                yield from self._mismatches(f"{where}.{name}", first, second, scale)
            if theirs.NumIterations != ours.NumIterations:
                # Rounding decides between replicates that reach the same fit.
                both = (
                    f"{theirs.NumIterations} in the reference, and {ours.NumIterations} in Python."
                )
                yield Difference(f"{where}.NumIterations", both, convention="another replicate")


def _components(gm: gmdistribution) -> Floats:
    """Return a row with the parameters of each component."""
    matrices = gm.mixture.matrices.reshape(gm.NumComponents, -1)
    return np.column_stack((gm.ComponentProportion, gm.mu, matrices))


def _places(flags: Any) -> list[str]:
    """Return the first places that are marked, in MATLAB's order and notation."""
    return [f"({','.join(map(str, place[::-1] + 1))})" for place in np.argwhere(flags.T)[:1000]]


def _explained(where: str, what: str, evidence: Evidence) -> Difference:
    theirs = evidence.reference
    ours = evidence.python
    if theirs.shape == ours.shape and theirs.ndim:
        differs = ~evidence.tolerance.matches(theirs, ours)
        what = (
            f"{differs.sum():,} of {differs.size:,} entries differ. The first is "
            f"{_places(differs)[0]}: {theirs.T[differs.T][0]:.12g} in the reference, and "
            f"{ours.T[differs.T][0]:.12g} in Python."
        )
    return Difference(where, what, cause_of(evidence), convention_of(evidence))
