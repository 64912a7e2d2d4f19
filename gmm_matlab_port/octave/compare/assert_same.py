"""`assert_same`: one result beside the reference's, in a test."""

from typing import Any

from ...errors import GMMError
from .differences import Comparer
from .values import comparable, has_data


def assert_same(python: Any, reference: Any, *, rtol: float | None = None, atol: float = 0) -> None:
    """Assert that Python's result is MATLAB's, and if it is not, name the likely cause.

    Parameters
    ----------
    python, reference : object
        Numbers, arrays, text, models, and lists and dicts of them. A vector may lie either way.
    rtol : float, optional
        The relative tolerance: 1e-8 by default, and 1e-4 for a reference in single precision.
        Whole numbers must be equal.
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
    theirs = comparable(reference)
    ours = comparable(python)
    if not has_data(theirs):
        raise GMMError("The reference holds nothing to compare. Pass numbers, text or models.")
    comparer = Comparer(rtol, atol, is_strict=True)
    if finding := next(comparer.findings("result", theirs, ours), None):
        raise AssertionError(str(finding))
