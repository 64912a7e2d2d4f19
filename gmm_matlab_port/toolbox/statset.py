"""`statset`: the settings of an iterative fit."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from ..arguments.options import choice, in_pairs, real, resolve, whole
from ..errors import GMMError

_FIELDS = {name: name for name in ("Display", "MaxIter", "TolFun")}
_REFUSED = dict.fromkeys(
    ("UseParallel", "UseSubstreams", "Streams"),
    "Leave it out: fits use all cores anyway, and draw from the global stream.",
)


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
        'Name', value pairs. Earlier settings to build on may come first.
    **options
        Display ('off', 'final' or 'iter'), MaxIter and TolFun.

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
    earlier: Mapping[str, Any] = {}
    if pairs and isinstance(pairs[0], Settings):
        earlier, pairs = {name: getattr(pairs[0], name) for name in _FIELDS}, pairs[1:]
    elif pairs and isinstance(pairs[0], Mapping):
        earlier, pairs = pairs[0], pairs[1:]
    elif len(pairs) == 1 and pairs[0] in ("gmdistribution", "fitgmdist", "kmeans"):
        earlier, pairs = {"Display": "off", "MaxIter": 100, "TolFun": 1e-6}, ()
    given = [*earlier.items(), *in_pairs("statset", pairs), *options.items()]
    display, limit, tolerance = map(resolve("statset", given, _FIELDS, _REFUSED).get, _FIELDS)
    return Settings(
        None if display is None else choice("Display", display, ("off", "final", "iter")),
        None if limit is None else whole("MaxIter", limit),
        None if tolerance is None else real("TolFun", tolerance),
    )


def settings_from(options: object) -> tuple[str, int, float]:
    """Return Display, MaxIter and TolFun, with MATLAB's defaults filled in."""
    if not isinstance(options, Settings | Mapping | None):
        raise GMMError(f"Options must come from statset, or be a dict, not {options!r}.")
    chosen = Settings() if options is None else statset(options)
    tolerance = 1e-6 if chosen.TolFun is None else chosen.TolFun
    return chosen.Display or "off", chosen.MaxIter or 100, tolerance
