"""The usual errors of a translation, each recognised by what it does to the values."""

import math
from collections.abc import Iterator
from functools import partial
from itertools import permutations, product
from typing import Any, NamedTuple

import numpy as np

from ...core.arrays import Floats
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


def _is_whole(*arrays: Floats) -> bool:
    return all(np.array_equal(array, np.round(array), equal_nan=True) for array in arrays)


def _transposed(e: Evidence) -> Iterator[Cause]:
    for axes in permutations(range(e.python.ndim)) if 2 <= e.python.ndim <= 4 else ():
        if e.tolerance.same(e.reference, e.python.transpose(axes)):
            fix = ".T" if len(axes) == 2 else f".transpose{axes}"
            square = e.python.shape == e.reference.shape and len(axes) == 2
            also = " A reshape without order='F' does the same to a square." if square else ""
            yield Cause("transposed", f"Python's value with {fix} is the reference's.{also}")


def _off_by_one(e: Evidence) -> Iterator[Cause]:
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


def _neighbouring_rows(e: Evidence) -> Iterator[Cause]:
    for name, array in e.agreeing.items():
        if _is_whole(array) and e.python.size < 8:
            continue  # A few whole numbers are neighbours somewhere by chance.
        for what, source, ours, theirs in (
            ("row", array, e.python, e.reference),
            ("column", array.T, e.python.T, e.reference.T),
        ):
            if source.ndim == ours.ndim + 1 == 2:  # A single one has lost its axis.
                ours, theirs = ours[None], theirs[None]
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


def _relabelled(e: Evidence) -> Iterator[Cause]:
    known = ~np.isnan(e.reference + e.python)
    pairs = np.unique(np.stack((e.reference[known], e.python[known])), axis=1)
    theirs, ours = pairs[0], np.sort(pairs[1])
    is_one_to_one = len(set(theirs)) == len(set(ours)) == len(ours) >= 2
    if is_one_to_one and known.sum() >= 2 * len(ours) and set(theirs - ours) in ({0}, {1}):
        renaming = ", ".join(f"{old:g} is {new:g}" for old, new in pairs.T[:8])
        yield Cause("labels in another order", f"The groups are the same. In Python, {renaming}.")


def _reshaped(e: Evidence) -> Iterator[Cause]:
    size, by_columns = e.reference.size, e.reference.ravel("F")
    # The array that both sides reshaped had one of these shapes.
    shapes = [(size,), *(a.shape for a in e.agreeing.values() if a.size == size)]
    for tail in {(), e.reference.shape[-1:]}:
        rest = size // math.prod(tail)
        small = [n for n in range(2, math.isqrt(rest) + 1) if rest % n == 0]
        shapes += [(n, rest // n, *tail) for m in small for n in (m, rest // m)]
    for shape in shapes:
        theirs, ours = by_columns.reshape(shape, order="F"), e.python.reshape(shape)
        if e.tolerance.same(theirs.flat[:50], ours.flat[:50]) and e.tolerance.same(theirs, ours):
            yield Cause(
                "reshaped by rows",
                "MATLAB fills and reads arrays column by column. Give reshape, ravel and flatten "
                "order='F'.",
            )


def _divisor(e: Evidence) -> Iterator[Cause]:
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


def _reduced_over_everything(e: Evidence) -> Iterator[Cause]:
    advice = "MATLAB's {0} works on each column, and NumPy's on all entries. Give {0} an axis."
    matrices, same = [array for array in e.agreeing.values() if array.ndim == 2], e.tolerance.same
    for name in _REDUCTIONS:
        numpys = getattr(np, name)
        matlabs = partial(numpys, ddof=1) if name in ("std", "var") else numpys
        sources = [m for m in matrices for axis in (0, 1) if same(e.reference, matlabs(m, axis))]
        # Of a sum, a mean, a product or an extreme, the columns' results give that of everything.
        sources += [] if name in ("median", "std", "var") else [e.reference]
        if any(same(reduce(array), e.python) for array in sources for reduce in (numpys, matlabs)):
            yield Cause("reduced over everything and not by column", advice.format(name))


def _broadcast(e: Evidence) -> Iterator[Cause]:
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


def in_another_order(parts: str, theirs: Any, ours: Any, tolerance: Tolerance) -> Iterator[Cause]:
    """Yield a cause if two arrays of one shape have the same rows, which are called `parts`."""
    order = _rows_in(ours, theirs, tolerance)
    if len(set(order)) == len(ours) and order != sorted(order):
        places = ", ".join(str(place + 1) for place in order[:12]) + ", ..." * (len(order) > 12)
        yield Cause(
            "components in another order",
            f"The reference's {parts} are Python's {places}, counting from 1. Look at the start, "
            "and at any sort.",
        )


def _ties(e: Evidence) -> Iterator[Cause]:
    if e.reference.ndim != 1 or not len(set(e.reference)) == len(e.reference) > 2:
        return
    for (name, keys), base in product(e.agreeing.items(), (1, 0)):
        places = np.stack((e.reference - 1, e.python - base))
        if keys.ndim == 1 and ((places >= 0) & (places < len(keys))).all():
            theirs, ours = keys[places.astype(np.int64)]
            is_sorted = (np.diff(theirs) >= 0).all() or (np.diff(theirs) <= 0).all()
            if is_sorted and np.ptp(theirs) > 0 and np.array_equal(theirs, ours):
                yield Cause(
                    "ties sorted in another order",
                    f"Both sort {name}, but MATLAB keeps equal values in their order, also with "
                    "'descend'. Use np.argsort(x, kind='stable'), or -x for x.",
                )


def _reordered(e: Evidence) -> Iterator[Cause]:
    names = ("entries",) if e.python.ndim == 1 else ("rows", "columns", "pages")
    for axis, parts in zip(range(e.python.ndim), names, strict=False):
        theirs, ours = (np.moveaxis(array, axis, 0) for array in (e.reference, e.python))
        if len(ours) <= _MOST_PARTS:
            yield from in_another_order(parts, theirs, ours, e.tolerance)
    yield Cause("the same values in another order", "Look at any sort, reshape or permutation.")


def _with_signs_of(reference: Floats, python: Floats) -> Floats:
    return python * np.where((reference * python).sum(axis=0).real < 0, -1, 1)


def _signs(e: Evidence) -> Iterator[Cause]:
    if e.python.ndim == 2 and e.tolerance.same(e.reference, _with_signs_of(e.reference, e.python)):
        yield Cause("columns of another sign", "eig and svd may give each vector either sign.")


def _rounding(e: Evidence) -> Iterator[Cause]:
    if e.tolerance._replace(absolute=1e-11).same(e.reference, e.python):
        yield Cause(
            "nearly zero",
            "They differ by less than 1e-11. If these are rounding errors and not small "
            "quantities, pass atol (--atol 1e-11).",
        )


def cause_of(e: Evidence) -> Cause | None:
    """Return the error that turns one array into the other. Of two, the earlier one says more."""
    checks = [_transposed]
    if e.reference.shape != e.python.shape:
        checks += [_broadcast] if e.python.ndim else [_reduced_over_everything]
    else:
        if _is_whole(e.reference, e.python):
            checks += [_off_by_one, _relabelled, _ties]
        are_shuffled = e.tolerance.same(np.sort(e.reference, None), np.sort(e.python, None))
        checks += [_reshaped if are_shuffled else _divisor, _neighbouring_rows]
        checks += [_reordered] if are_shuffled else [_signs, _rounding]
    with np.errstate(all="ignore"):
        causes = (cause for check in checks for cause in check(e))
        return next(causes, None) if e.reference.size and e.python.size else None


def convention_of(e: Evidence) -> str:
    """Return the convention by which two arrays differ, if that is all."""
    is_mask = np.isin(e.python, (0, 1)).all()
    if is_mask and np.array_equal(np.flatnonzero(e.python) + 1, e.reference.ravel()):
        return "a mask for indices"
    if not e.reference.size or e.reference.size != e.python.size:
        return ""
    theirs = np.sort(e.reference, None)
    ours = np.sort(e.python, None)
    if e.tolerance.same(theirs, ours):
        return "the order of axes or entries"
    if _is_whole(theirs) and e.tolerance.same(theirs - 1, ours):
        return "indices from 0"
    if e.reference.shape != e.python.shape:
        return ""
    if any(_rounding(e)):
        return "zero but for rounding"
    has_signs = e.python.ndim and e.tolerance.same(
        e.reference, _with_signs_of(e.reference, e.python)
    )
    return "the sign of columns" if has_signs else ""
