"""MATLAB's datetime and duration, which count milliseconds in doubles.

A datetime counts from 1970 in UTC. Its imaginary part, if it has one, holds the digits that the
real part has no room for.
"""

import datetime
from collections.abc import Mapping
from typing import Any

import numpy as np

_MILLISECOND = np.timedelta64(1, "ms")
_MILLISECONDS_THAT_FIT_NANOSECONDS = 9.2e12


def dates_of(properties: Mapping[str, Any], **_: Any) -> Any:
    """Return a datetime64 array, or Timestamps if the dates have a time zone."""
    data = properties.get("data", np.empty((0, 0)))
    is_missing = ~np.isfinite(data)
    data = np.where(is_missing, 0, data)
    whole = np.floor(data.real)
    unit: Any = "ns" if np.all(np.abs(whole) < _MILLISECONDS_THAT_FIT_NANOSECONDS) else "us"
    steps = _MILLISECOND // np.timedelta64(1, unit)
    fraction = np.round((data.real - whole + data.imag) * steps).astype(np.int64)
    dates = (whole.astype(np.int64) * steps + fraction).astype(f"datetime64[{unit}]")
    dates[is_missing] = np.datetime64("NaT", unit)
    if not (zone := "".join(np.ravel(properties.get("tz", ())))):
        return dates
    import pandas as pd

    zoned = pd.DatetimeIndex(dates.ravel(), tz="UTC").tz_convert(zone)
    return zoned.to_numpy(object).reshape(dates.shape)


def date_properties(dates: Any, zone: str) -> dict[str, Any]:
    """Return the properties of a datetime. With a time zone, the dates are given in UTC."""
    whole, fraction = _in_milliseconds(dates - np.datetime64(0, "D"))
    data = whole + fraction
    rest = np.nan_to_num(whole - data + fraction)
    return {"data": data + 1j * rest if rest.any() else data, "tz": zone, "fmt": ""}


def zone_name(zone: datetime.tzinfo) -> str:
    """Return a time zone as MATLAB writes it: 'Europe/Paris', '+05:30', or else 'UTC'."""
    if offset := zone.utcoffset(None):
        return str(datetime.timezone(offset)).removeprefix("UTC")
    return getattr(zone, "key", None) or getattr(zone, "zone", None) or "UTC"  # zoneinfo or pytz.


def duration_properties(durations: Any) -> dict[str, Any]:
    """Return the properties of a duration."""
    whole, fraction = _in_milliseconds(durations)
    return {"millis": whole + fraction, "fmt": "s"}


def milliseconds_hold(durations: Any) -> bool:
    """Return whether one double keeps each of these durations to the nanosecond."""
    whole, fraction = _in_milliseconds(durations)
    return not np.any(np.abs(whole + fraction - whole - fraction) > 0.5e-6)


def _in_milliseconds(durations: Any) -> tuple[Any, Any]:
    """Return the whole milliseconds and the fraction of one that is left, with NaN for NaT."""
    whole = durations.astype("timedelta64[ms]")
    rest = (durations - whole.astype(durations.dtype)).astype("timedelta64[ns]")
    return whole / _MILLISECOND, rest / _MILLISECOND
