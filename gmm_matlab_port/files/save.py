"""`save`: writing a .mat file."""

from ..toolbox.gmdistribution import gmdistribution, model_from
from .formats.model import mat_path, write_model
from .paths import PathLike, atomically


def save(path: PathLike, gm: gmdistribution) -> None:
    """Write a model to a .mat file, as the struct `gm`. The file is replaced whole or not at all.

    In MATLAB or Octave, ``gmdistribution(gm.mu, gm.Sigma, gm.ComponentProportion)`` rebuilds it.

    Parameters
    ----------
    path : str or path
        '.mat' is added if it has no ending.
    gm : gmdistribution

    See Also
    --------
    load

    Examples
    --------
    >>> save("model.mat", gmdistribution([[1, 2], [-3, -5]], [1, 1]))
    >>> load("model.mat")["gm"].NumComponents
    2
    """
    gm = model_from(gm, "The second argument of save(path, gm)")
    with atomically(mat_path(path)) as draft:
        write_model(draft, gm)
