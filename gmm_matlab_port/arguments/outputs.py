"""Functions with several outputs."""

from typing import Any

from ..errors import GMMError
from .options import whole


def output_count(nargout: object, most: int) -> int:
    """Check `nargout`, before any work is done."""
    count = whole("nargout", nargout)
    if count > most:
        raise GMMError(
            f"Too many outputs: {count} were asked for, by unpacking or with nargout, but this "
            f"function has at most {most}. To unpack the rows of its first output, pass nargout=1."
        )
    return count


def outputs(nargout: int, *values: Any) -> Any:
    """Return the first value, or a tuple of the first `nargout`."""
    count = output_count(nargout, len(values))
    return values[0] if count == 1 else values[:count]
