"""The usual errors of a translation, each recognised by what it does to the values."""

import math
from collections.abc import Iterator
from functools import partial
from itertools import permutations, product
from typing import Any, NamedTuple

import numpy as np

from ...core.arrays import Floats
from ...errors import listed
from .tolerance import Tolerance

_MOST_PARTS = 200
"""Rows or columns beyond this many are not tried in every order."""
_REDUCTIONS = ("sum", "mean", "max", "min", "prod", "median", "std", "var")


class Evidence(NamedTuple):
    """Two arrays that differ, without axes of length 1, and the scripts' arrays that agree."""

    reference: Floats
    python: Floats
    tolerance: Tolerance
    agreeing: dict[str, Floats]
    sizes: set[int]
    """The lengths of the axes of the script's arrays. Without a script there are none."""


class Cause(NamedTuple):
    """An error of translation: its short name, and what to do about it."""

    name: str
    advice: str


Causes = Iterator[Cause]
"""What a check finds, one at a time, as only the first is needed."""


def _is_whole(*arrays: Floats) -> bool:
    return all(np.array_equal(array, np.round(array), equal_nan=True) for array in arrays)


def _transposed(e: Evidence) -> Causes:
    for axes in permutations(range(e.python.ndim)) if e.python.ndim <= 4 else ():
        if e.tolerance.same(e.reference, e.python.transpose(axes)):
            fix = ".T" if len(axes) == 2 else f".transpose{axes}"
            square = e.python.shape == e.reference.shape and len(axes) == 2
            also = " A reshape without order='F' does the same to a square." if square else ""
            yield Cause("transposed", f"Python's value with {fix} is the reference's.{also}")


def _off_by_one(e: Evidence) -> Causes:
    for shift, word in ((-1, "less"), (1, "more")):
        # One number, or one that is repeated, is as likely a count as an index.
        if e.tolerance.same(e.reference + shift, e.python) and np.unique(e.reference).size > 1:
            yield Cause(
                "indices off by one",
                f"Each value is 1 {word} in Python. NumPy counts from 0; MATLAB and the port "
                "count from 1.",
            )


def _rows_in(source: Floats, picked: Floats, tolerance: Tolerance) -> list[int]:
    """Return where each row of `picked` first is in `source`, or nothing if one is not there."""
    places = []
    for row in picked:
        found = tolerance.matches(source, row).reshape(len(source), -1).all(axis=1)
        if not found.any():
            return []
        places.append(int(found.argmax()))
    return places


def _neighbouring_rows(e: Evidence) -> Causes:
    for name, array in e.agreeing.items():
        if _is_whole(array) and e.python.size < 8:
            continue  # A few whole numbers are neighbours somewhere by chance.
        for what, source, ours, theirs in (
            ("row", array, e.python, e.reference),
            ("column", array.T, e.python.T, e.reference.T),
        ):
            if source.ndim == ours.ndim + 1 == 2:  # A single one has lost its axis.
                ours = ours[None]
                theirs = theirs[None]
            if source.shape[1:] != ours.shape[1:] or not ours.ndim:
                continue
            places = np.array(_rows_in(source, theirs[:20], e.tolerance), int)
            for shift, word in ((1, "after"), (-1, "before")):
                if e.tolerance.same(source[(places + shift) % len(source)], ours[:20]):
                    yield Cause(
                        "indices off by one",
                        f"Python took the {what} of {name} {word} each one that the reference "
                        "took. Subtract 1, once, from an index that counts from 1.",
                    )


def _relabelled(e: Evidence) -> Causes:
    known = ~np.isnan(e.reference + e.python)
    pairs = np.unique(np.stack((e.reference[known], e.python[known])), axis=1)
    theirs, ours = np.sort(pairs)
    is_one_to_one = len(set(ours)) == len(ours) >= 2
    if is_one_to_one and known.sum() >= 2 * len(ours) and set(theirs - ours) in ({0}, {1}):
        renaming = ", ".join(f"{old:g} is {new:g}" for old, new in pairs.T[:8])
        yield Cause("labels in another order", f"The groups are the same. In Python, {renaming}.")


def _reshaped(e: Evidence) -> Causes:
    size = e.reference.size
    by_columns = e.reference.ravel("F")
    # The array that both sides reshaped had one of these shapes.
    shapes = [(size,), *(a.shape for a in e.agreeing.values() if a.size == size)]
    for tail in {(), e.reference.shape[-1:]}:
        rest = size // math.prod(tail)
        shapes += [(n, rest // n, *tail) for n in range(2, rest) if rest % n == 0]
    for shape in shapes:
        theirs = by_columns.reshape(shape, order="F")
        ours = e.python.reshape(shape)
        if e.tolerance.same(theirs.flat[:50], ours.flat[:50]) and e.tolerance.same(theirs, ours):
            yield Cause(
                "reshaped by rows",
                "MATLAB fills and reads arrays column by column. Give reshape, ravel and flatten "
                "order='F'.",
            )


def _divisor(e: Evidence) -> Causes:
    if _is_whole(e.reference) or _is_whole(e.python):
        return
    differs = ~e.tolerance.matches(e.reference, e.python)
    ratios = e.python[differs] / e.reference[differs]
    if np.iscomplexobj(ratios) or not (ratios > 0).all():
        return
    for power in (1, 2):
        # Each entry is off by (n - 1) / n or its root, where groups may each have their own n.
        shares = np.minimum(ratios, 1 / ratios) ** power
        n = np.round(1 / (1 - shares))
        is_exact = np.abs(shares - (n - 1) / n) <= np.minimum(1e-9, 1e-3 / n**2)
        # Any two small fractions are in such a ratio.
        is_size = e.sizes.issuperset(n[is_exact]) if e.sizes else len(n) > 1 or power == 2
        if np.mean(is_exact) > 0.99 and n.min() >= 3 and is_size:
            count = f", with n = {n[0]:.0f}" if np.ptp(n[is_exact]) == 0 else ""
            yield Cause(
                "the divisor n for n - 1",
                f"The values differ by {'the root of ' * (power - 1)}(n - 1) / n{count}. MATLAB's "
                "std, var and cov divide by n - 1, which is ddof=1; NumPy's std and var by n.",
            )


def _reduced_over_everything(e: Evidence) -> Causes:
    advice = "MATLAB's {0} works on each column, and NumPy's on all entries. Give {0} an axis."
    matrices = [array for array in e.agreeing.values() if array.ndim == 2]
    same = e.tolerance.same
    for name in _REDUCTIONS:
        numpys = getattr(np, name)
        matlabs = partial(numpys, ddof=1) if name in ("std", "var") else numpys
        sources = [m for m in matrices for axis in (0, 1) if same(e.reference, matlabs(m, axis))]
        # Of a sum, a mean, a product or an extreme, the columns' results give that of everything.
        sources += [] if name in ("median", "std", "var") else [e.reference]
        if any(same(reduce(array), e.python) for array in sources for reduce in (numpys, matlabs)):
            yield Cause("reduced over everything and not by column", advice.format(name))


def _broadcast(e: Evidence) -> Causes:
    for side, vector, square in (
        ("Python", e.reference, e.python),
        ("The reference", e.python, e.reference),
    ):
        is_square = vector.ndim == 1 and square.shape == vector.shape * 2
        if is_square and e.tolerance.same(vector, square.diagonal()):
            yield Cause(
                "broadcast to n-by-n",
                f"{side} has the vector on the diagonal of a square: an n-by-1 array met a row or "
                "a 1-D one. Make both 1-D with ravel().",
            )


def in_another_order(parts: str, theirs: Any, ours: Any, tolerance: Tolerance) -> Causes:
    """Yield a cause if two arrays of one shape have the same rows, which are called `parts`."""
    order = _rows_in(ours, theirs, tolerance)
    if len(set(order)) == len(ours) and order != sorted(order):
        places = listed(place + 1 for place in order)
        yield Cause(
            "components in another order",
            f"The reference's {parts} are Python's {places}, counting from 1. Look at the start, "
            "and at any sort.",
        )


def _ties(e: Evidence) -> Causes:
    if e.reference.ndim != 1 or not len(set(e.reference)) == len(e.reference) > 2:
        return
    for (name, keys), base in product(e.agreeing.items(), (1, 0)):
        places = np.stack((e.reference - 1, e.python - base))
        if keys.ndim == 1 and ((places >= 0) & (places < len(keys))).all():
            theirs, ours = keys[places.astype(np.int64)]
            steps = np.diff(theirs)
            is_sorted = steps.min() >= 0 or steps.max() <= 0
            if is_sorted and np.ptp(theirs) > 0 and np.array_equal(theirs, ours):
                yield Cause(
                    "ties sorted in another order",
                    f"Both sort {name}, but MATLAB keeps equal values in their order, also with "
                    "'descend'. Use np.argsort(x, kind='stable'), or -x for x.",
                )


def _reordered(e: Evidence) -> Causes:
    names = ("entries",) if e.python.ndim == 1 else ("rows", "columns", "pages")
    for axis, parts in enumerate(names[: e.python.ndim]):
        theirs, ours = (np.moveaxis(array, axis, 0) for array in (e.reference, e.python))
        if len(ours) <= _MOST_PARTS:
            yield from in_another_order(parts, theirs, ours, e.tolerance)
    yield Cause("the same values in another order", "Look at any sort, reshape or permutation.")


def _differ_in_signs(e: Evidence) -> bool:
    """Return whether the arrays agree once each column has the reference's sign."""
    signs = np.where((e.reference * e.python).sum(axis=0).real < 0, -1, 1)
    return e.tolerance.same(e.reference, e.python * signs)


def _signs(e: Evidence) -> Causes:
    if e.python.ndim == 2 and _differ_in_signs(e):
        yield Cause("columns of another sign", "eig and svd may give each vector either sign.")


def _rounding(e: Evidence) -> Causes:
    if e.tolerance._replace(absolute=1e-11).same(e.reference, e.python):
        yield Cause(
            "nearly zero",
            "They differ by less than 1e-11. If these are rounding errors and not small "
            "quantities, pass atol (--atol 1e-11).",
        )


def _are_shuffled(e: Evidence, shift: int = 0) -> bool:
    """Return whether the arrays have the same entries in any order, less `shift` in Python."""
    return e.tolerance.same(np.sort(e.reference, None) - shift, np.sort(e.python, None))


def cause_of(e: Evidence) -> Cause | None:
    """Return the error that turns one array into the other. Of two, the earlier one says more."""
    if not (e.reference.size and e.python.size):
        return None
    checks = [_transposed]
    if e.reference.shape != e.python.shape:
        checks += [_broadcast] if e.python.ndim else [_reduced_over_everything]
    else:
        if _is_whole(e.reference, e.python):
            checks += [_off_by_one, _relabelled, _ties]
        if _are_shuffled(e):
            checks += [_reshaped, _neighbouring_rows, _reordered]
        else:
            checks += [_divisor, _neighbouring_rows, _signs, _rounding]
    with np.errstate(all="ignore"):
        causes = (cause for check in checks for cause in check(e))
        return next(causes, None)


def convention_of(e: Evidence) -> str:
    """Return the convention by which two arrays differ, if that is all."""
    is_mask = np.isin(e.python, (0, 1)).all()
    if is_mask and np.array_equal(np.flatnonzero(e.python) + 1, e.reference.ravel()):
        return "a mask for indices"
    if not e.reference.size:
        return ""
    if _are_shuffled(e):
        return "the order of axes or entries"
    if _is_whole(e.reference) and _are_shuffled(e, 1):
        return "indices from 0"
    if e.reference.shape != e.python.shape:
        return ""
    if any(_rounding(e)):
        return "rounding"
    return "the sign of columns" if e.python.ndim and _differ_in_signs(e) else ""
