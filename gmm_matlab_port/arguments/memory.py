"""Refusing a result that memory cannot hold."""

from ..errors import GMMError

_ALWAYS_FITS_BYTES = 1 << 28


def require_memory(values: int, what: str) -> None:
    """Refuse at once a result of so many doubles if memory cannot hold it."""
    needed = 8 * values
    if needed > _ALWAYS_FITS_BYTES:
        import psutil

        free = psutil.virtual_memory().available
        if needed > free:
            raise GMMError(
                f"{what} would need {needed / 1e9:,.1f} GB of memory, and {free / 1e9:.1f} GB "
                "is free. Ask for less, or work in batches."
            )
