"""`save`: writing variables to a .mat file."""

import os
from collections.abc import Mapping
from typing import Any

from ..arguments.options import flag
from ..errors import GMMError, listed
from ..toolbox.gmdistribution import gmdistribution
from .mat.variables import mat_path, write_variables
from .paths import PathLike, atomically

_FORMS = "Write save(path, a=a, b=b), save(path, {'a': a, 'b': b}) or save(path, gm)."


def save(path: PathLike, *contents: Any, Append: bool = False, **variables: Any) -> None:
    """Write variables to a .mat file of version 7. The file is replaced whole or not at all.

    Parameters
    ----------
    path : str or path
        '.mat' is added if it has no ending.
    *contents : dict or gmdistribution
        Variables by name, or a model, which gets the name `gm`.
    Append : bool, default False
        Keep the other variables that the file has. MATLAB's '-append' works too. Threads and
        processes may append to one file at the same time.
    **variables
        Numbers, arrays, text, models, what `rng` returns, DataFrames, and lists and dicts of them.
        A 1-D array becomes a column, a list of numbers a row, any other list a cell, and a dict or
        a model a struct. NumPy's default integers become doubles, unless that would lose digits.

    See Also
    --------
    load

    Examples
    --------
    >>> gm = gmdistribution([[1, 2], [-3, -5]], [1, 1])
    >>> save("model.mat", gm)
    >>> save("model.mat", X=random(gm, 100), note="two clusters", Append=True)
    >>> list(load("model.mat"))
    ['gm', 'X', 'note']
    """
    if not isinstance(path, str | os.PathLike):
        raise GMMError(f"The file's name comes first, and not the {type(path).__name__}. {_FORMS}")
    # Taken for a variable, append=True would wipe the file that it was meant to keep.
    Append = variables.pop("append", Append)
    items = iter(contents)
    groups = []
    for item in items:
        if isinstance(item, gmdistribution | Mapping):
            groups.append(item if isinstance(item, Mapping) else {"gm": item})
        elif not isinstance(item, str):
            raise GMMError(f"save needs a name for the {type(item).__name__}. {_FORMS}")
        elif item.lower() in ("-append", "append"):
            Append = item.startswith("-") or next(items, True)
        elif item.lower() not in ("-mat", "-v7"):
            raise GMMError(_advice_on(item))
    chosen: dict[str, Any] = {}
    for group in (*groups, variables):
        if twice := chosen.keys() & group.keys():
            raise GMMError(f"save got {listed(sorted(twice))} twice. Give each its own name.")
        chosen |= group
    if not chosen:
        raise GMMError(f"save cannot see your variables, so name those to save. {_FORMS}")
    file = mat_path(path)
    appends = flag("Append", Append)
    with atomically(file, locked=appends) as draft:
        kept_from = file if appends and file.is_file() else None
        try:
            write_variables(draft, chosen, kept_from=kept_from, keep_int64=False)
        except RecursionError:
            raise GMMError(
                "A list or dict holds itself, or is nested too deeply, so it cannot be saved. "
                "Remove the item that refers back to it."
            ) from None


def _advice_on(word: str) -> str:
    if word.lower() == "-ascii":
        return "save does not write '-ascii' text. Use np.savetxt(path, X), which load reads."
    if word.lower().startswith(("-v", "-nocompression")):
        return f"save always writes version 7, so leave {word!r} out."
    return f"save cannot look up {word!r} among your variables. {_FORMS}"
