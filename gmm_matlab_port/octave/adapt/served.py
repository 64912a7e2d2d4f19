"""The table of MATLAB's functions that the port serves to Octave, and their shapes there."""

import dataclasses
import inspect
import warnings
from collections.abc import Callable, Mapping
from functools import lru_cache, partial
from typing import Any

import numpy as np

import gmm_matlab_port as port

from ...arguments.arrays import is_pandas
from ...errors import GMMError
from ...files.mat.values import CharRows, is_sparse
from ...toolbox.gmdistribution import gmdistribution
from ...toolbox.random.rng import GeneratorSettings, RandStream
from ...toolbox.statset import Settings

UNSUPPORTED = "gmm_port:unsupported"
OTHER_STREAM = "gmm_port:stream"


class UnsupportedError(GMMError):
    """MATLAB would go on here, and Octave cannot. A script's `catch` does not hide it."""

    def __init__(self, message: str, identifier: str = UNSUPPORTED) -> None:
        super().__init__(message, identifier)


@dataclasses.dataclass(frozen=True)
class Reference:
    """Stands for a value that stays on its own side: an object, or a function handle."""

    class_name: str
    number: int


_OF_A_STREAM = ("rand", "randn", "randi", "randperm")
DRAWING = {
    *("rng", *_OF_A_STREAM, "randsample", "datasample", "cvpartition", "repartition"),
    *("normrnd", "unifrnd", "exprnd", "randg", "gamrnd", "chi2rnd", "betarnd", "trnd", "lognrnd"),
    *("unidrnd", "binornd", "poissrnd", "mnrnd", "mvnrnd", "wishrnd", "iwishrnd", "random"),
    *("fitgmdist", "kmeans", "evalclusters"),
}
SERVED = DRAWING | {
    *("gmdistribution", "cluster", "posterior", "pdf", "cdf", "mahal", "statset", "mvnpdf"),
    *("RandStream", "test", "training", "kstest2", "ksdensity", "confusionmat", "silhouette"),
    *("pca", "readmatrix"),
}
_OF_FILES = ("readtable", "writetable", "writematrix")
"""These are served too, after a supplied function has made their paths absolute."""
METHODS = {
    "gmdistribution": ("fit", "cluster", "posterior", "pdf", "cdf", "mahal", "random"),
    "RandStream": ("create", "getGlobalStream", "setGlobalStream", "reset", *_OF_A_STREAM),
    "ClusterEvaluation": ("addK", "compact", "increaseB"),
    "cvpartition": ("test", "training", "repartition"),
}
_SILENT_UNLESS_ASKED = ("rng", "ksdensity", "reset", "setGlobalStream")
_COLUMN_PROPERTIES = ("OptimalY", "Missing", "State")


def is_object(value: Any) -> bool:
    """Return whether a value stays in Python, while Octave holds its number."""
    return type(value).__name__ in METHODS


def as_argument(value: Any) -> Any:
    """Return one of MATLAB's values as the port's functions take it."""
    match value:
        case Reference():
            raise UnsupportedError(f"The port's functions cannot take a {value.class_name}.")
        case {"Type": kind, "Seed": seed, "State": state} if len(value) == 3:
            return GeneratorSettings(kind, seed.item(), state.ravel())
        case dict():
            return {name: as_argument(item) for name, item in value.items()}
        case np.ndarray() if value.dtype.kind == "O":
            return [as_argument(item) for item in value.ravel("F")]
        case np.ndarray(shape=(0, 0)):
            return None
        case np.ndarray(size=1):
            return value.item()
    return as_argument(value.toarray()) if is_sparse(value) else value


def as_result(value: Any, is_row: bool = False) -> Any:
    """Return what one of the port's functions gave as MATLAB's function gives it."""
    match value:
        case Settings() | GeneratorSettings():
            return {f.name: as_result(getattr(value, f.name)) for f in dataclasses.fields(value)}
        case None:
            return np.empty((0, 0))
        case str() | Mapping() | CharRows():
            return value
    if is_object(value) or callable(value) or is_pandas(value):
        return value
    array = np.asarray(value)
    if array.dtype.kind == "i":  # MATLAB's labels, counts and indices are doubles.
        array = array.astype(np.float64)
    elif array.dtype.kind == "U":
        array = array.astype(object)
    return array if array.ndim >= 2 else array.reshape((1, -1) if is_row else (-1, 1))


@lru_cache
def _has_several_outputs(function: Callable[..., Any]) -> bool:
    return "nargout" in inspect.signature(function).parameters


def _function_named(name: str) -> Callable[..., Any]:
    """Return a function, or a method such as 'gmdistribution.fit', that the table has."""
    owner, _, member = name.rpartition(".")
    if member in SERVED or member in _OF_FILES:
        return getattr(port, member)
    if name == "RandStream.create":
        return RandStream
    if owner in SERVED:
        return getattr(getattr(port, owner), member)
    return lambda instance, *arguments: _attribute(instance, member)(*arguments)


def _gives_row(name: str, output: int, arguments: list[Any]) -> bool:
    """Return whether a vector output, counted from 0, is a row in MATLAB. Most are columns."""
    match name, arguments:
        case ("randsample", [RandStream(), like, *_]) | ("randsample", [like, *_]):
            pass
        case "ksdensity", [_, like, *_] if np.ndim(like) and np.size(like):
            pass
        case "ksdensity", [data, *_]:
            return min(np.shape(data), default=1) == 1
        case _:
            return name in ("mnrnd", "randperm") or (name, output) in (
                ("datasample", 1),
                ("pca", 5),
            )
    return isinstance(like, str) or (np.ndim(like) == 2 and len(like) == 1)


def serve(name: str, count: int, values: list[Any]) -> list[Any]:
    """Call one of the port's functions as MATLAB would, for `count` outputs."""
    function = _function_named(name)
    member = name.rpartition(".")[2]
    arguments = list(map(as_argument, values))
    if member == "datasample":  # Its data keeps its shape, also if it is a cell or one number.
        place = isinstance(values[0], RandStream)
        arguments[place] = values[place]
    if not _has_several_outputs(function):
        if count > 1:
            raise UnsupportedError(f"The port's {name} has one output, and {count} are asked for.")
    elif count > 1 or member != "random":
        function = partial(function, nargout=max(count, 1))
    results = function(*arguments)
    if count == 0 and (member in _SILENT_UNLESS_ASKED or results is None):
        return []
    results = results if count > 1 else [results]
    return [as_result(r, _gives_row(member, place, arguments)) for place, r in enumerate(results)]


def _attribute(instance: Any, name: str) -> Any:
    if name.startswith("_") or not hasattr(instance, name):
        raise UnsupportedError(f"The port's {type(instance).__name__} has no {name!r}.")
    return getattr(instance, name)


def get_property(instance: Any, name: str) -> Any:
    """Return an object's property, under its present or its older name."""
    return as_result(_attribute(instance, name), name not in _COLUMN_PROPERTIES)


def properties(instance: Any) -> dict[str, Any]:
    """Return all of an object's properties."""
    names = [n for n in dir(instance) if n[0].isupper() or n == "mu"]
    return {name: get_property(instance, name) for name in names}


def set_property(instance: Any, name: str, value: Any) -> None:
    """Set the one property that MATLAB lets a script set."""
    if not (isinstance(instance, RandStream) and name == "State"):
        raise GMMError(
            f"You cannot set the read-only property {name!r} of {type(instance).__name__}.",
            "MATLAB:class:SetProhibited",
        )
    instance.State = value


def whitening(gm: gmdistribution) -> list[Any]:
    """Return the means, the inverse roots and the factors from which Octave can compute a pdf."""
    roots = np.linalg.cholesky(gm.mixture.matrices)
    volumes = np.prod(np.sqrt(2 * np.pi) * np.diagonal(roots, axis1=1, axis2=2), axis=1)
    return [gm.mu.T[:, None], np.linalg.inv(roots).T, gm.ComponentProportion / volumes]


def standardized_moment(name: str, X: Any, is_biased: Any, along: Any) -> Any:
    """Return MATLAB's skewness or kurtosis, which leave out NaN."""
    from scipy import stats

    moment = stats.skew if name == "skewness" else partial(stats.kurtosis, fisher=False)
    with warnings.catch_warnings(action="ignore"):  # Too few values give NaN.
        return moment(
            X, int(along.item()) - 1, bias=bool(is_biased), nan_policy="omit", keepdims=True
        )


def student(name: str, x: Any, freedom: Any, tail: str = "") -> Any:
    """Return MATLAB's tcdf or tinv. Octave's lose digits in the tails, and for large samples."""
    from scipy import stats

    functions = {"tcdf": stats.t.cdf, "tcdfupper": stats.t.sf, "tinv": stats.t.ppf}
    return functions[name + tail.lower()](x, freedom)


def same_objects(first: Any, *others: Any) -> bool:
    """Return what MATLAB's `isequal` does: models are compared by value."""

    def content(value: Any) -> Any:
        if isinstance(value, gmdistribution):
            arrays = (value.mu, value.Sigma, value.ComponentProportion)
            return [array.tolist() for array in arrays], value.statistics
        return id(value)

    return all(content(other) == content(first) for other in others)
