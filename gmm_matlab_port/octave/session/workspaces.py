"""Variables on their way between Octave and a .mat file."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

from ...errors import listed
from ...files.mat import values as mat_values
from ...files.mat.variables import read_variables, write_variables
from ...files.paths import atomically
from ...toolbox.gmdistribution import gmdistribution
from ...toolbox.random.rng import GeneratorSettings
from ..adapt.served import is_object


def leaves(value: Any) -> Iterator[Any]:
    """Yield all that a value holds, but for cells and structs themselves."""
    if isinstance(value, dict):
        items: Any = value.values()
    elif isinstance(value, np.ndarray) and value.dtype.names:
        items = (value[name] for name in value.dtype.names)
    elif isinstance(value, np.ndarray) and value.dtype.kind == "O":
        items = value.flat
    else:
        yield value
        return
    for item in items:
        yield from leaves(item)


def is_data(value: Any) -> bool:
    """Return whether both Octave and a .mat file can hold all of a value."""
    return all(
        leaf.dtype.kind in "biufcU"
        if isinstance(leaf, np.ndarray)
        else type(leaf) in (str, gmdistribution, GeneratorSettings) or mat_values.is_sparse(leaf)
        for leaf in leaves(value)
    )


def stored(value: Any, name: str) -> Any:
    """Return a Python value in MATLAB's form, as `save` would store it, but with its objects."""

    def revived(item: Any) -> Any:
        if isinstance(item, dict):
            return mat_values.restored({field: revived(part) for field, part in item.items()})
        if not isinstance(item, np.ndarray):
            return item
        if item.dtype.hasobject:
            return mat_values.each_cell(revived, item)
        # As an integer class, labels would make Octave round labels / 2.
        is_default = item.dtype == np.int64 and mat_values.fits_doubles(item)
        return item.astype(np.float64) if is_default else item

    return value if is_object(value) else revived(mat_values.stored_fields({name: value})[name])


def for_script(notice: Callable[[str], None], file: str, names: Any, is_regexp: Any) -> Any:
    """Return the variables that a script's `load` asks for."""
    patterns = names.ravel().tolist()
    variables = read_variables(Path(file), () if is_regexp else patterns)
    if is_regexp:
        variables = {n: v for n, v in variables.items() if any(re.search(p, n) for p in patterns)}
    if lacking := [name for name, value in variables.items() if not is_data(value)]:
        notice(
            f"{listed(lacking)} in {Path(file).name} cannot be loaded: Octave has no tables, "
            "strings, categories or dates, and cannot use MATLAB's saved function handles."
        )
    return {name: value for name, value in variables.items() if name not in lacking}


def write_workspace(
    path: Path, variables: dict[str, Any], kept_from: Path | None = None, by_command: bool = False
) -> list[str]:
    """Write the variables that a file can hold, and return the other ones but figures."""
    kept = {name: value for name, value in variables.items() if is_data(value)}
    write_variables(path, kept, kept_from=kept_from, by_command=by_command)
    figures = {n for n, v in variables.items() if getattr(v, "class_name", "") == "port_handle"}
    return [name for name in variables if name not in kept and name not in figures]


def from_script(notice: Callable[[str], None], file: str, variables: Any, append: Any) -> None:
    """Do a script's `save`."""
    path = Path(file)
    with atomically(path) as draft:
        left_out = write_workspace(draft, variables, path if append and path.exists() else None)
    if left_out:
        notice(f"{listed(left_out)} cannot be saved: only data and models can.")
