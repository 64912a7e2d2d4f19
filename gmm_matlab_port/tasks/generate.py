"""`generate`: synthetic rows that the data's columns can hold."""

from typing import Any

import numpy as np

from ..arguments.options import accepts_pairs, flag
from ..arguments.outputs import output_count, outputs
from ..core.data.columns import ColumnRanges
from ..toolbox.gmdistribution import gmdistribution, model_from
from .possible_rows import make_possible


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

    A column with two values keeps those two. A column of whole numbers stays whole, and within
    the range that it had. Any other column keeps its sign, if it had only one.

    Parameters
    ----------
    gm : gmdistribution
        `fitgmauto` records what the columns can hold. Any other model gives the raw draws.
    n : int, default 1
    *pairs
        The options below, as 'Name', value.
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
    count, is_raw, record = output_count(nargout, 2), flag("Raw", Raw), model_from(gm).statistics
    rows, components = gm.random(n, Seed=Seed, nargout=2)
    if record.ColumnKinds and not is_raw:
        ends = np.array(record.ColumnMinima), np.array(record.ColumnMaxima)
        make_possible(rows, components - 1, gm.mixture, ColumnRanges(*ends, record.ColumnKinds))
    return outputs(count, rows, components)
