"""Refusing work that memory cannot hold."""

from ...errors import GMMError

_ALWAYS_FITS_BYTES = 1 << 28


def require_memory(
    values: int, what: str, remedy: str = "Ask for less, or work in batches."
) -> None:
    """Refuse at once a result of so many doubles if memory cannot hold it."""
    if 8 * values > _ALWAYS_FITS_BYTES:
        import psutil

        free = psutil.virtual_memory().available
        if 8 * values > free:
            raise GMMError(
                f"{what} would need {8 * values / 1e9:,.1f} GB of memory, and {free / 1e9:.1f} GB "
                f"is free. {remedy}"
            )
