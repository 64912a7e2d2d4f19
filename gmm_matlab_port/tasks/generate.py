"""`generate`: synthetic rows that the data's columns can hold."""

from typing import Any

from ..arguments.options import accepts_pairs, flag
from ..arguments.outputs import output_count, outputs
from ..toolbox.gmdistribution import gmdistribution, model_from
from .possible_rows import domains_of, make_possible


@accepts_pairs()
def generate(
    gm: gmdistribution,
    n: int = 1,
    *pairs: Any,
    Raw: bool = False,
    Seed: int | None = None,
    nargout: int = 1,
) -> Any:
    """Draw rows that could have been in the data.

    Every column keeps its step, so that 4, 6 and 8 never give 5. A column of two values or of
    whole numbers stays within its range. Any other keeps to one sign, or to [0, 1], if it did so.

    Parameters
    ----------
    gm : gmdistribution
        `fitgmauto` records what the columns can hold. Any other model gives the raw draws.
    n : int, default 1
    *pairs : 'Name', value, ...
    Raw : bool, default False
        Return the draws as they are, as `random` does.
    Seed : int, optional
        By default the rows are drawn from MATLAB's stream.
    nargout : int, default 1

    Returns
    -------
    Y : (n, d) ndarray
    compIdx : (n,) ndarray of int
        The component of each row, from 1.

    See Also
    --------
    random, augment, validate

    Examples
    --------
    >>> gm = fitgmauto(readmatrix(example_file()))
    >>> waiting = generate(gm, 1000)[:, 1]
    >>> bool((waiting == waiting.round()).all())
    True
    """
    count = output_count(nargout, 2)
    is_raw = flag("Raw", Raw)
    record = model_from(gm).statistics
    rows, components = gm.random(n, Seed=Seed, nargout=2)
    if not is_raw:
        make_possible(rows, components - 1, gm.mixture, domains_of(record.columns()))
    return outputs(count, rows, components)
