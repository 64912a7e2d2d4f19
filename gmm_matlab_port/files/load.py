"""`load`: the variables of a .mat file, v5 to v7.3."""

import warnings
from typing import Any

import numpy as np

from .formats.model import is_model_struct, mat_path, model_of
from .paths import PathLike, decoding, kind_of


def load(path: PathLike) -> dict[str, Any]:
    """Read the variables of a .mat file. Nothing in it is ever unpickled or run.

    Parameters
    ----------
    path : str or path
        '.mat' is added if it has no ending.

    Returns
    -------
    dict
        Models, whether saved here or by MATLAB, are `gmdistribution`s, also inside cells and
        structs. Matrices keep their shape and class, text is `str`, a struct is a dict, a cell is
        an array of objects, and a table is a DataFrame.

    See Also
    --------
    save, readmatrix

    Examples
    --------
    >>> save("model.mat", gmdistribution([[0], [4]], 1))
    >>> load("model.mat")["gm"].mu
    array([[0.],
           [4.]])
    """
    import matio

    file = mat_path(path)
    kind_of(file)
    with decoding(file), warnings.catch_warnings():
        warnings.filterwarnings("ignore", module="matio")  # It has no class of its own for models.
        variables = matio.load_from_mat(str(file))
    return {n: _convert(v, file.name) for n, v in variables.items() if not n.startswith("__")}


def _convert(value: Any, source: str) -> Any:
    if getattr(value, "classname", None) == "gmdistribution" and hasattr(value, "properties"):
        return model_of({n: _convert(v, source) for n, v in value.properties.items()}, source)
    if not isinstance(value, np.ndarray):
        return value
    if value.dtype.kind == "U" and value.size <= 1:
        return "".join(value.flat)
    if value.dtype.kind != "O" and not value.dtype.names:
        return value
    converted = np.empty(value.shape, object)
    for index, item in np.ndenumerate(value):
        if not value.dtype.names:
            converted[index] = _convert(item, source)
            continue
        fields = {name: _convert(item[name], source) for name in value.dtype.names}
        is_object = getattr(value, "classname", None) == "gmdistribution"
        converted[index] = (
            model_of(fields, source) if is_object or is_model_struct(fields) else fields
        )
    return converted.item() if value.dtype.names and value.size == 1 else converted
