"""`example_file`: a small table to try things on."""

from pathlib import Path


def example_file() -> Path:
    """Return the path of the example table: 272 eruptions of the Old Faithful geyser.

    Its columns are the length of an eruption and the wait for the next, in minutes. The data is
    from Azzalini and Bowman (1990), as printed by Härdle (1991) and distributed with R.

    Returns
    -------
    Path

    See Also
    --------
    readmatrix

    Examples
    --------
    >>> example_file().name
    'faithful.csv'
    """
    return Path(__file__).parents[1] / "data" / "faithful.csv"
