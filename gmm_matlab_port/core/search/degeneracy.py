"""The policy for data that cannot support a covariance."""

from enum import IntEnum


class Degeneracy(IntEnum):
    """How much a floor may hold up. Each level allows what those before it do.

    The caller hands one in. Where a fit is owed and every run collapses, the search goes on to the
    last level, and the outcome shows that.
    """

    REFUSE = 0
    """Constant or dependent columns are an error, and every component needs enough rows."""
    FLOOR_COLUMNS = 1
    """Such columns get a floor, and a fit is owed on any data."""
    FLOOR_COMPONENTS = 2
    """A component may have any number of rows."""
