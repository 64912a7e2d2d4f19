"""Where two values differ, whichever language each came from."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping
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


def on_both_sides(theirs: object, ours: object) -> str:
    """Return the end of a sentence on what each side has."""
    return f"{theirs} in the reference, and {ours} in Python."


def _nonzeros(value: Any) -> Any:
    """Return a matrix as its shape and its entries, so that a sparse one is never made dense."""
    from scipy.sparse import csr_array, find

    if not is_sparse(value) and getattr(value, "ndim", 0) != 2:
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
    match value:
        case np.ndarray(ndim=0):
            return f"the number {value.item():.10g}"
        case np.ndarray(ndim=1):
            return f"a vector of {len(value):,}" if value.size else "empty"
        case np.ndarray():
            return shape_text(value.shape)
        case list():
            return f"a cell or list of {counted(len(value), 'item')}"
        case str():
            return repr(value if len(value) < 80 else value[:77] + "...")
        case NotData():
            return f"a {value.kind}"
        case dict():
            return "a struct or dict"
    return "a model"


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
        self._chosen = {} if rtol is None else {"relative": real("rtol", rtol, 0, 1)}
        self._chosen["absolute"] = real("atol", atol)
        self._is_strict = is_strict
        self._ignore = ignore
        self._pair = pair or {}
        self._agreeing: dict[str, Floats] = {}
        self._sizes: set[int] = set()
        self.tolerance = DOUBLE._replace(**self._chosen)

    def remember_sizes(self, values: Any) -> None:
        """Keep the lengths of a script's arrays. A divisor must be one of those to be a cause."""
        self._sizes.add(0)
        for leaf in leaves(values):
            self._sizes.update(getattr(leaf, "shape", ()))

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
        match value, again:
            case dict(), dict():
                return {
                    name: self.pruned(f"{where}.{name}", item, again.get(name), left_out)
                    for name, item in value.items()
                }
            case list(), list() if len(value) == len(again):
                items = enumerate(zip(value, again, strict=True), 1)
                return [self.pruned(f"{where}{{{n}}}", *pair, left_out) for n, pair in items]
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
        found = {}
        for name in names:
            given = self._pair.get(prefix + name, name)
            other = given if given in ours else given.rpartition(".")[2]
            if other in ours:
                found[name] = other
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
        return usual._replace(**self._chosen)

    def _mismatches(
        self, where: str, theirs: Any, ours: Any, scale: float = 0
    ) -> Iterator[Finding | partial[Difference]]:
        """Yield the findings. Looking for a cause is slow, and so waits until it is called for."""
        if not has_data(theirs):
            return
        if {type(theirs), type(ours)} == {list, dict}:
            theirs = _by_field(theirs)
            ours = _by_field(ours)
        match theirs, ours:  # Beside a value that is no cell, a 1-by-1 cell is its content.
            case list(), list():
                pass
            case [content], _:
                theirs = content
            case _, [content]:
                ours = content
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
        both = on_both_sides(_described(theirs), _described(ours))
        match theirs, ours:
            case (NotData(), _) | (_, NotData()):
                yield Gap(where, f"cannot be compared: {both}")
            case str(), str():
                if theirs != ours:
                    is_same_file = theirs.strip("./") and PurePath(ours).match(theirs)
                    convention = "the form of a path" if is_same_file else ""
                    yield Difference(where, both, convention=convention)
            case np.ndarray(), np.ndarray():
                tolerance = self._tolerance(theirs)._replace(scale=scale)
                # Doubles cannot tell the largest integers apart.
                are_integers = {theirs.dtype.kind, ours.dtype.kind} <= {"i", "u"}
                are_unequal = are_integers and not np.array_equal(theirs, ours)
                theirs = np.asarray(theirs, np.result_type(theirs, float))
                ours = np.asarray(ours, np.result_type(ours, float))
                if not tolerance.same(theirs, ours):
                    evidence = Evidence(theirs, ours, tolerance, self._agreeing, self._sizes)
                    yield partial(_explained, where, both, evidence)
                elif are_unequal and not tolerance.absolute:
                    yield Difference(where, "integers beyond 2^53 differ in their last digits.")
            case list(), list():
                if len(theirs) != len(ours):
                    yield Difference(where, both)
                for place, pair in enumerate(zip(theirs, ours, strict=False), 1):
                    yield from self._mismatches(f"{where}{{{place}}}", *pair)
            case dict(), dict():
                partners, gaps = self.partners(f"{where}.", theirs, ours)
                for name, other in partners.items():
                    yield from self._mismatches(f"{where}.{name}", theirs[name], ours[other])
                if not self._is_strict:
                    yield from gaps
                elif alone := sorted(theirs.keys() ^ ours.keys()):
                    yield Difference(where, f"only one side has {listed(alone)}.")
            case gmdistribution(), gmdistribution():
                their_rows = _components(theirs)
                our_rows = _components(ours)
                if their_rows.shape == our_rows.shape:
                    for cause in in_another_order(
                        "components", their_rows, our_rows, self.tolerance
                    ):
                        yield Difference(where, "the components differ.", cause, cause.name)
                        return
                # Of centred data a mean is zero but for rounding, on the scale of the spread.
                spread = np.sqrt(theirs.mixture.variances.min())
                for name in _MODEL_PROPERTIES:
                    first, second = (comparable(getattr(gm, name)) for gm in (theirs, ours))
                    scale = spread if name == "mu" else 0
                    yield from self._mismatches(f"{where}.{name}", first, second, scale)
                if theirs.NumIterations != ours.NumIterations:
                    # Rounding decides between replicates that reach the same fit.
                    both = on_both_sides(theirs.NumIterations, ours.NumIterations)
                    yield Difference(f"{where}.NumIterations", both, convention="another replicate")
            case _:
                yield Difference(where, both, convention="cannot be compared")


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
