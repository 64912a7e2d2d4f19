"""Variables on their way between Octave and a .mat file."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from ...arguments.arrays import is_pandas
from ...errors import listed
from ...files.mat import values as mat_values
from ...files.mat.values import FunctionText, each_leaf, is_sparse, leaves
from ...files.mat.variables import read_variables, write_variables
from ...files.paths import atomically
from ...toolbox.gmdistribution import gmdistribution
from ...toolbox.random.cvpartition import cvpartition
from ...toolbox.random.rng import GeneratorSettings
from ..adapt.served import is_object
from .bridge import OctaveFunction

_SAVED = str | gmdistribution | GeneratorSettings | cvpartition


def is_data(value: Any) -> bool:
    """Return whether both Octave and a .mat file can hold all of a value."""
    return all(
        leaf.dtype.kind in "biufcU"
        if isinstance(leaf, np.ndarray)
        else isinstance(leaf, _SAVED) or is_sparse(leaf) or is_pandas(leaf, "DataFrame")
        for leaf in leaves(value)
    )


def stored(value: Any, name: str) -> Any:
    """Return a Python value in MATLAB's form, as `save` would store it, but with its objects."""

    def revived(item: Any) -> Any:
        if isinstance(item, dict):
            return mat_values.restored({field: revived(part) for field, part in item.items()})
        return mat_values.each_cell(revived, item) if mat_values.is_container(item) else item

    if is_object(value):
        return value
    return revived(mat_values.without_int64(mat_values.stored_fields({name: value})[name]))


def for_script(notice: Callable[[str], None], file: str, names: Any, is_regexp: Any) -> Any:
    """Return the variables that a script's `load` asks for."""
    patterns = names.ravel().tolist()
    variables = read_variables(Path(file), () if is_regexp else patterns)
    if is_regexp:
        variables = {n: v for n, v in variables.items() if any(re.search(p, n) for p in patterns)}
    if lacking := [name for name, value in variables.items() if not is_data(value)]:
        notice(
            f"{listed(lacking)} in {Path(file).name} cannot be loaded: Octave has no strings, "
            "categories or dates."
        )
    if any(isinstance(leaf, FunctionText) for leaf in leaves(variables)):
        notice("A function handle is loaded from its text, without the variables that it uses.")
    return {name: value for name, value in variables.items() if name not in lacking}


def write_workspace(
    path: Path, variables: dict[str, Any], kept_from: Path | None = None, by_command: bool = False
) -> list[str]:
    """Write the variables that a file can hold, and return the other ones but figures."""
    variables = each_leaf(lambda v: v.text() if isinstance(v, OctaveFunction) else v, variables)
    kept = {name: value for name, value in variables.items() if is_data(value)}
    write_variables(path, kept, kept_from=kept_from, by_command=by_command)
    return [
        name
        for name, value in variables.items()
        if name not in kept and getattr(value, "class_name", "") != "port_handle"
    ]


def from_script(notice: Callable[[str], None], file: str, variables: Any, append: Any) -> None:
    """Do a script's `save`."""
    path = Path(file)
    with atomically(path, locked=bool(append)) as draft:
        left_out = write_workspace(draft, variables, path if append and path.exists() else None)
    if left_out:
        notice(f"{listed(left_out)} cannot be saved: only data and models can.")


def save_text(file: str, text: str, append: Any) -> None:
    """Do a script's ``save -ascii``. Octave's own does not notice a full disk."""
    path = Path(file)
    with atomically(path, locked=bool(append)) as draft:
        old = path.read_bytes() if append and path.exists() else b""
        draft.write_bytes(old + text.encode())
