"""`statset`: the settings of an iterative fit."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from ..arguments.options import choice, in_pairs, real, resolve, spellings, whole, without_fixed
from ..errors import GMMError

DISPLAYS = ("off", "final", "iter")
_DEFAULTS: dict[str, Any] = {"Display": "off", "MaxIter": 100, "TolFun": 1e-6}
# In MATLAB, these would change the draws.
_FIXED = {"UseSubstreams": False, "Streams": None}
_WITHOUT_EFFECT = """
    DerivStep FunValCheck GradObj Jacobian MaxFunEvals OutputFcn Robust RobustWgtFun TolBnd
    TolTypeFun TolTypeX TolX Tune UseParallel WgtFun
"""
_KNOWN = spellings((*_DEFAULTS, *_FIXED, *_WITHOUT_EFFECT.split()))
_FUNCTIONS = ("gmdistribution", "fitgmdist", "kmeans")


@dataclass(slots=True)
class Settings:
    """What `statset` returns. None stands for the default of the function that receives it."""

    Display: str | None = None
    MaxIter: int | None = None
    TolFun: float | None = None


def statset(*pairs: Any, **options: Any) -> Settings:
    """Collect the `Options` of `fitgmdist` or `kmeans`.

    Parameters
    ----------
    *pairs
        'Name', value pairs. Settings to build on may come first: in ``statset(old, new)``, what
        is set in `new` replaces what is in `old`.
    **options
        Display ('off', 'final' or 'iter'), MaxIter and TolFun. MATLAB's other fields, such as
        TolX, change nothing, as there. Nor does UseParallel: each replicate uses all cores.

    Returns
    -------
    Settings
        Its fields may be assigned.

    See Also
    --------
    fitgmdist, kmeans

    Examples
    --------
    >>> statset("Display", "final", MaxIter=500)
    Settings(Display='final', MaxIter=500, TolFun=None)
    """
    given: list[tuple[Any, Any]] = []
    if len(pairs) == 1 and isinstance(pairs[0], str) and pairs[0].lower() in _FUNCTIONS:
        pairs = (_DEFAULTS,)
    while pairs and isinstance(pairs[0], Settings | Mapping):
        earlier = pairs[0]
        pairs = pairs[1:]
        if isinstance(earlier, Settings):
            earlier = asdict(earlier)
        given += [(name, value) for name, value in earlier.items() if _is_set(value)]
    given += [*in_pairs("statset", pairs), *options.items()]
    chosen = without_fixed("statset", resolve("statset", given, _KNOWN), _FIXED)
    display, limit, tolerance = (v if _is_set(v) else None for v in map(chosen.get, _DEFAULTS))
    return Settings(
        None if display is None else choice("Display", display, DISPLAYS),
        None if limit is None else whole("MaxIter", limit),
        None if tolerance is None else real("TolFun", tolerance),
    )


def _is_set(value: Any) -> bool:
    return isinstance(value, int | float | str) or (value is not None and np.size(value) > 0)


def settings_from(options: object) -> tuple[str, int, float]:
    """Return Display, MaxIter and TolFun, with MATLAB's defaults filled in."""
    if not isinstance(options, Settings | Mapping | None):
        raise GMMError(f"Options must come from statset, or be a dict, not {options!r}.")
    chosen = _DEFAULTS if options is None else asdict(statset(_DEFAULTS, options))
    return chosen["Display"], chosen["MaxIter"], chosen["TolFun"]
