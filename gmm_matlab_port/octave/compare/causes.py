"""The usual slips of a translation, each recognised by what it does to the values."""

import math
from collections.abc import Callable, Iterator
from itertools import permutations
from typing import Any

import numpy as np

from ...core.arrays import Floats, Ints
from .evidence import Cause, Evidence, Tolerance

_MOST_PARTS = 200
"""Rows or columns beyond this many are not tried in every order."""
_REDUCTIONS: dict[str, Callable[..., Any]] = {
    "sum": np.sum,
    "mean": np.mean,
    "max": np.max,
    "min": np.min,
    "prod": np.prod,
    "median": np.median,
    "std": lambda x, axis=None: np.std(x, axis, ddof=1),
    "var": lambda x, axis=None: np.var(x, axis, ddof=1),
}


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
    # One number, or one that is repeated, is as likely a count as an index.
    if _is_whole(e.reference, e.python) and np.unique(e.reference).size > 1:
        for shift, word in ((-1, "less"), (1, "more")):
            if np.array_equal(e.reference + shift, e.python, equal_nan=True):
                yield Cause(
                    "indices off by one",
                    f"Each value is 1 {word} in Python. NumPy counts from 0; MATLAB and the port "
                    "count from 1.",
                )


def _rows_in(source: Floats, picked: Floats, tolerance: Tolerance) -> Ints | None:
    """Return where the first few rows of `picked` are in `source`, if all are there."""
    places = []
    for row in picked[:20]:
        found = tolerance.matches(source, row).reshape(len(source), -1).all(axis=1)
        if not found.any():
            return None
        places.append(int(found.argmax()))
    return np.array(places)


def _neighbouring_rows(e: Evidence) -> Iterator[Cause]:
    for name, array in e.agreeing.items():
        for what, source, ours, theirs in (
            ("row", array, e.python, e.reference),
            ("column", array.T, e.python.T, e.reference.T),
        ):
            if source.ndim == ours.ndim + 1 == 2:
                ours, theirs = ours[None], theirs[None]
            if not source.ndim or source.shape[1:] != ours.shape[1:] or ours.shape != theirs.shape:
                continue
            if source.ndim != ours.ndim or (_is_whole(source) and ours.size < 8):
                continue  # A few whole numbers are neighbours somewhere by chance.
            if (places := _rows_in(source, theirs, e.tolerance)) is None:
                continue
            for shift, word in ((1, "after"), (-1, "before")):
                rows = source[(places + shift) % len(source)]
                if e.tolerance.same(rows, ours[: len(rows)]):
                    yield Cause(
                        "indices off by one",
                        f"Python took the {what} of {name} {word} each one that the reference "
                        "took. Subtract 1, once, from an index that counts from 1.",
                    )


def _relabelled(e: Evidence) -> Iterator[Cause]:
    if e.reference.shape != e.python.shape or not _is_whole(e.reference, e.python):
        return
    known = ~np.isnan(e.reference + e.python)
    pairs = np.unique(np.stack((e.reference[known], e.python[known])), axis=1)
    theirs, ours = pairs[0], np.sort(pairs[1])
    is_one_to_one = len(set(theirs)) == len(set(ours)) == len(ours) >= 2
    if is_one_to_one and known.sum() >= 2 * len(ours) and set(theirs - ours) in ({0}, {1}):
        renaming = ", ".join(f"{old:g} is {new:g}" for old, new in pairs.T[:8])
        yield Cause("labels in another order", f"The groups are the same. In Python, {renaming}.")


def _reshaped(e: Evidence) -> Iterator[Cause]:
    size = e.reference.size
    if e.python.shape != e.reference.shape or not _same_values(e):
        return
    by_columns = e.reference.ravel("F")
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


def _same_values(e: Evidence) -> bool:
    return e.tolerance.same(np.sort(e.reference, None), np.sort(e.python, None))


def _divisor(e: Evidence) -> Iterator[Cause]:
    if e.reference.shape != e.python.shape or _is_whole(e.reference) or _is_whole(e.python):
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
        if np.mean(is_exact) > 0.99 and n.min() >= 3:
            count = f", with n = {n[0]:.0f}" if np.ptp(n[is_exact]) == 0 else ""
            yield Cause(
                "the divisor n for n - 1",
                f"The values differ by {'the root of ' * (power - 1)}(n - 1) / n{count}. MATLAB's "
                "std, var and cov divide by n - 1, which is ddof=1; NumPy's std and var by n.",
            )


def _reduced_over_everything(e: Evidence) -> Iterator[Cause]:
    if e.python.ndim or not e.reference.ndim:
        return
    advice = "MATLAB's {0} works on each column, and NumPy's on all entries. Give {0} an axis."
    for name, reduce in _REDUCTIONS.items():
        # Of a sum, a mean, a product or an extreme, the columns' results give that of everything.
        found = name not in ("median", "std", "var") and e.tolerance.same(
            reduce(e.reference), e.python
        )
        for source in (array for array in e.agreeing.values() if array.ndim == 2):
            if any(e.tolerance.same(e.reference, reduce(source, axis)) for axis in (0, 1)):
                share, whole = 1 - 1 / source.size, reduce(source)
                factors = {"std": (1, math.sqrt(share)), "var": (1, share)}.get(name, (1,))
                found |= any(e.tolerance.same(whole * factor, e.python) for factor in factors)
        if found:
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


def order_of(reference: Floats, python: Floats, tolerance: Tolerance) -> list[int] | None:
    """Return the rows of `python` that, in turn, are those of `reference`, if there are such."""
    order: list[int] = []
    for row in reference:
        free = (p for p in range(len(python)) if p not in order and tolerance.same(row, python[p]))
        if (place := next(free, None)) is None:
            return None
        order.append(place)
    return order


def in_another_order(order: list[int], parts: str = "components") -> Cause:
    """Return the cause for parts that are the same but for their order."""
    places = ", ".join(str(place + 1) for place in order[:12]) + ", ..." * (len(order) > 12)
    return Cause(
        "components in another order",
        f"The reference's {parts} are Python's {places}, counting from 1. Look at the start, and "
        "at any sort.",
    )


def _ties(e: Evidence) -> Iterator[Cause]:
    if (
        e.reference.ndim != 1
        or e.python.shape != e.reference.shape
        or not _is_whole(e.reference, e.python)
    ):
        return
    for name, keys in e.agreeing.items():
        for base in (1, 0) if keys.ndim == 1 else ():
            places = np.stack((e.reference - 1, e.python - base))
            if not ((places >= 0) & (places < len(keys))).all():
                continue
            theirs, ours = keys[places.astype(np.int64)]
            is_sorted = (np.diff(theirs) >= 0).all() or (np.diff(theirs) <= 0).all()
            is_distinct = len(set(e.reference)) == len(e.reference) > 2
            if is_sorted and is_distinct and np.ptp(theirs) > 0 and np.array_equal(theirs, ours):
                yield Cause(
                    "ties sorted in another order",
                    f"Both sort {name}, but MATLAB keeps equal values in their order, also with "
                    "'descend'. Use np.argsort(x, kind='stable'), or -x for x.",
                )


def _reordered(e: Evidence) -> Iterator[Cause]:
    if e.python.shape != e.reference.shape or not _same_values(e):
        return
    names = ("entries",) if e.python.ndim == 1 else ("rows", "columns", "pages")
    for axis, parts in zip(range(e.python.ndim), names, strict=False):
        theirs, ours = (np.moveaxis(array, axis, 0) for array in (e.reference, e.python))
        if len(ours) <= _MOST_PARTS and (order := order_of(theirs, ours, e.tolerance)):
            yield in_another_order(order, parts)
    yield Cause("the same values in another order", "Look at any sort, reshape or permutation.")


def _signs(e: Evidence) -> Iterator[Cause]:
    if e.python.shape == e.reference.shape and e.python.ndim == 2:
        signs = np.where((e.reference * e.python).sum(axis=0).real < 0, -1, 1)
        if e.tolerance.same(e.reference, e.python * signs):
            yield Cause("columns of another sign", "eig and svd may give each vector either sign.")


def _rounding(e: Evidence) -> Iterator[Cause]:
    if e.tolerance._replace(absolute=1e-11).same(e.reference, e.python):
        yield Cause(
            "nearly zero",
            "They differ by less than 1e-11. If these are rounding errors and not small "
            "quantities, pass atol (--atol 1e-11).",
        )


# Where two explanations fit, the earlier one says more.
_SLIPS = (
    _transposed,
    _off_by_one,
    _relabelled,
    _reshaped,
    _divisor,
    _reduced_over_everything,
    _broadcast,
    _ties,
    _neighbouring_rows,
    _reordered,
    _signs,
    _rounding,
)


def cause_of(evidence: Evidence) -> Cause | None:
    """Return the slip that turns one array into the other, if there is one."""
    if not (evidence.reference.size and evidence.python.size):
        return None
    with np.errstate(all="ignore"):
        return next((cause for slip in _SLIPS for cause in slip(evidence)), None)
