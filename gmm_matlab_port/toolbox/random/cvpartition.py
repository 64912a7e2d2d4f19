"""`cvpartition`: training and test sets, with `training`, `test` and `repartition`."""

import copy
import math
from typing import Any

import numpy as np

from ...arguments.labels import groups_from
from ...arguments.options import choice, flag, is_default, real, resolve, spellings, whole
from ...core.arrays import Flags, Ints
from ...core.data.memory import require_memory
from ...errors import GMMError, listed, warn
from .randperm import permutation
from .rng import RandStream, global_stream

_OPTIONS = spellings(("KFold", "HoldOut", "LeaveOut", "Resubstitution", "Stratify"))
_SHOWN = ("NumObservations", "NumTestSets", "TrainSize", "TestSize")
SAVED_FIELDS = ("PartitionType", "Folds", "IsUsed", "Classes", "Share")
_ID = "stats:cvpartition:"


def test(c: "cvpartition", i: Any = None) -> Flags:
    """Return which rows are in a test set.

    Parameters
    ----------
    c : cvpartition
    i : int, (m,) array_like or 'all'
        The number of the set, from 1. It may be left out if there is only one.

    Returns
    -------
    (n,) ndarray of bool, or (n, m) for several sets

    See Also
    --------
    training, cvpartition

    Examples
    --------
    >>> _ = rng(0)
    >>> np.flatnonzero(test(cvpartition(10, "HoldOut", 0.3))) + 1
    array([ 4,  9, 10])
    """
    if not isinstance(c, cvpartition):
        raise GMMError(f"c must come from cvpartition, and not be a {type(c).__name__}.")
    if isinstance(i, str) and choice("i", i, ("all",)):
        i = np.arange(1, c.NumTestSets + 1)
    sets = [whole("i", number) for number in np.ravel(1 if i is None else i)]
    if max(sets, default=0) > c.NumTestSets or (i is None and c.NumTestSets > 1):
        raise GMMError(f"Say which test set is meant, with a number from 1 to {c.NumTestSets}.")
    require_memory(len(sets) * c.N // 8, "These sets")
    return c.folds == sets[0] if len(sets) == 1 else np.equal.outer(sets, c.folds).T


vars(test)["__test__"] = False  # Or pytest would collect it from every file that imports it.


def training(c: "cvpartition", i: Any = None) -> Flags:
    """Return which rows are in a training set. The arguments and shapes are those of `test`.

    See Also
    --------
    test, cvpartition

    Examples
    --------
    >>> int(training(cvpartition(10, "KFold", 5), 1).sum())
    8
    """
    tested = test(c, i)
    return tested if c.Type == "resubstitution" else (~tested.T & c._is_used).T


def repartition(c: "cvpartition", stream: RandStream | None = None) -> "cvpartition":
    """Draw a new partition of the same kind as `c`, from the global stream or the one given.

    See Also
    --------
    cvpartition

    Examples
    --------
    >>> repartition(cvpartition(10, "HoldOut", 0.3)).TestSize
    3
    """
    if not isinstance(c, cvpartition) or not isinstance(stream, RandStream | None):
        raise GMMError("repartition takes a cvpartition, and optionally a RandStream.")
    other = copy.copy(c)
    other._draw(stream or global_stream())
    return other


class cvpartition:
    """A random split of rows into training and test sets. It is drawn when it is made.

    Parameters
    ----------
    n : int, or (n,) labels
        With labels, each set has about the same share of each class, and a row whose label is
        missing is in no set.
    *pairs, **options
        One of 'KFold', k (10 by default); 'HoldOut', p (a share or a number of rows, 0.1 by
        default); 'LeaveOut'; and 'Resubstitution'. With 'Stratify', False the classes are ignored.

    Attributes
    ----------
    Type : {'kfold', 'holdout', 'leaveout', 'resubstitution'}
    NumObservations, NumTestSets : int
    TrainSize, TestSize : (NumTestSets,) ndarray of int, or int if there is one set
    folds : (n,) ndarray of int
        The test set of each row, or 0. MATLAB does not have this.

    See Also
    --------
    training, test, repartition

    Examples
    --------
    >>> cvpartition(100, "KFold", 3).TestSize
    array([33, 34, 33])
    """

    test = test
    training = training
    repartition = repartition

    def __init__(self, n: Any, *pairs: Any, **options: Any) -> None:
        if isinstance(n, str):
            raise GMMError(f"cvpartition does not support {n!r}. Give it n, or the labels.")
        method, size, stratify = _method_from(pairs, options)
        if has_labels := isinstance(n, list | tuple) or np.ndim(n) > 0:
            classes = groups_from(n, "The grouping variable").codes
        else:
            require_memory(5 * (n := whole("n", n)), "This partition")
            classes = np.zeros(n, np.int64)
        self._is_used = classes >= 0
        if not self._is_used.all():
            warn("Rows with a missing label are in neither set.", _ID + "MissingGroupsRemoved")
        if (count := int(self._is_used.sum())) < 2:
            raise GMMError(f"A partition needs at least 2 rows, but there are {count}.")
        if stratify and not has_labels:
            raise GMMError("Stratify needs classes. Give a label for each row in place of n.")
        self._classes = classes[self._is_used] if has_labels and stratify is not False else None
        self.Type = method.lower()
        self._share = 0.0
        self.NumTestSets = count if self.Type == "leaveout" else 1
        if self.Type in ("leaveout", "resubstitution") and size not in (None, 1):
            raise GMMError(f"{method} takes no number. For larger test sets, use KFold.")
        if self.Type == "kfold":
            self.NumTestSets = min(k := 10 if size is None else whole("KFold", size, 2), count)
            if k > count:
                warn(f"KFold is lowered to the number of rows, {count}.", _ID + "KfoldGTN")
        elif self.Type == "holdout":
            p = 0.1 if size is None else real("HoldOut", size, strict=True)
            self._held = math.floor(count * p) if p < 1 else whole("HoldOut from 1 up", p)
            self._share = p if p < 1 else p / count
            if not 0 < self._held < count:
                raise GMMError(f"HoldOut {p:g} of {count} rows leaves a set empty. Change it.")
        self._draw(global_stream())

    def _draw(self, stream: RandStream) -> None:
        """Give each row the number of its test set, or 0."""
        n = int(self._is_used.sum())
        k = self.NumTestSets
        classes = self._classes
        folds: Any = np.ones(n, np.int64)
        if self.Type == "holdout" and classes is not None:
            folds = _hold_out_by_class(stream, classes, self._share, self._held)
        elif self.Type == "holdout":
            folds = permutation(stream, n) >= n - self._held
        elif k == n:
            folds += permutation(stream, n)
        elif k > 1 and classes is None:
            folds += (permutation(stream, n) + 1) % k
        elif k > 1 and classes is not None:
            order = np.argsort(keys := classes + 1 + stream.uniforms(n))
            if not np.diff(keys[order]).all():  # Only a tie needs the slower, stable sort.
                order = np.argsort(keys, kind="stable")
            folds[order] += np.arange(1, n + 1) % k
        self.folds = np.zeros(len(self._is_used), np.int64)
        self.folds[self._is_used] = folds
        self._count(n)

    def _count(self, n: int) -> None:
        self.NumObservations = self.N = len(self.folds)
        sizes = np.bincount(self.folds, minlength=self.NumTestSets + 1)[1:]
        self.TestSize: Any = sizes if self.NumTestSets > 1 else int(sizes[0])
        self.TrainSize = n if self.Type == "resubstitution" else n - self.TestSize

    def as_struct(self) -> dict[str, Any]:
        """Return the fields that a .mat file keeps."""
        values = (self.Type, self.folds, self._is_used, self._classes, self._share)
        return dict(zip(SAVED_FIELDS, values, strict=True))

    @classmethod
    def from_struct(cls, fields: dict[str, Any]) -> "cvpartition":
        """Return the partition that was saved, without drawing."""
        self = cls.__new__(cls)
        self.Type = fields["PartitionType"]
        self.folds = fields["Folds"].ravel().astype(np.int64)
        self._is_used = fields["IsUsed"].ravel()
        classes = fields["Classes"].ravel().astype(np.int64)
        self._classes = classes if classes.size else None
        self._share = fields["Share"].item()
        self._held = int(np.count_nonzero(self.folds))
        self.NumTestSets = int(self.folds.max())
        self._count(int(self._is_used.sum()))
        return self

    def __repr__(self) -> str:
        rows = (f"{name:>18}: {str(getattr(self, name)).strip('[]')}" for name in _SHOWN)
        return "\n".join((f"Cross-validation partition: {self.Type}", *rows))


def _method_from(pairs: tuple[Any, ...], options: dict[str, Any]) -> tuple[str, Any, bool | None]:
    """Return the method, its number and Stratify. A name may come without a value."""
    given: list[tuple[Any, Any]] = []
    for item in pairs:
        if given and given[-1][1] is None and not isinstance(item, str):
            given[-1] = given[-1][0], None if is_default(item) else item
        else:
            given.append((item, None))
    chosen = resolve("cvpartition", [*given, *options.items()], _OPTIONS)
    stratify = flag("Stratify", chosen.pop("Stratify")) if "Stratify" in chosen else None
    if len(chosen) > 1:
        raise GMMError(f"A partition is of one kind. Choose {listed(chosen, 'or')}.")
    return (method := next(iter(chosen), "KFold")), chosen.get(method), stratify


def _hold_out_by_class(stream: RandStream, classes: Ints, share: float, held: int) -> Flags:
    """Return which rows are held out: `held` in all, and about `share` of each class."""
    sizes = np.bincount(classes)
    counts = np.floor(sizes * share).astype(np.int64)
    counts[np.flatnonzero(counts == 0)[: held - counts.sum()]] = 1
    is_held = np.empty(len(classes), bool)
    with stream.lock:
        if (shortfall := held - counts.sum()) > 0:
            has_room = np.flatnonzero(counts < sizes)
            counts[has_room] += permutation(stream, len(has_room)) < shortfall
        pairs = zip(sizes.tolist(), counts, strict=True)
        by_class = [permutation(stream, n) >= n - count for n, count in pairs]
    is_held[np.argsort(classes, kind="stable")] = np.concatenate(by_class)
    return is_held
