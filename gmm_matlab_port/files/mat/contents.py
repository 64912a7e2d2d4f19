"""The models and tables in a .mat file."""

import re
from pathlib import Path
from typing import Any

import numpy as np

from ...arguments.arrays import is_pandas, shape_text
from ...errors import GMMError, listed
from ...toolbox.gmdistribution import gmdistribution
from ..table import Table, table_of_arrow, table_of_matrix
from .model import model_of
from .values import parts_of
from .variables import mat_path, read_variables


def _contents(path: Path, wanted: str | None = None) -> dict[str, Any]:
    """Return all that a file holds, or only the variable in which `wanted` lies."""
    names = re.findall(r"^\w+", wanted or "")
    variables = read_variables(mat_path(path), [*names, "VariableNames*"] if names else [])
    return dict(pair for name, value in variables.items() for pair in parts_of(value, name))


def _only(found: dict[str, Any], wanted: str | None, what: str, path: Path, option: str) -> str:
    if wanted in found or (wanted is None and len(found) == 1):
        return wanted or next(iter(found))
    if not found:
        raise GMMError(f"{path.name} holds no {what}{f' {wanted!r}' if wanted else ''}.")
    names = (f"{n} ({shape_text(v.shape)})" if hasattr(v, "shape") else n for n, v in found.items())
    problem = f"has no {what} {wanted!r}" if wanted else f"holds more than one {what}"
    raise GMMError(f"{path.name} {problem}. Choose {listed(names, 'or')} with {option}.")


def models_in(path: Path, variable: str | None = None) -> dict[str, gmdistribution]:
    """Return a file's models by name, counting a plain struct with mu and Sigma as one."""
    found = {}
    for name, value in _contents(path, variable).items():
        if isinstance(value, gmdistribution):
            found[name] = value
        elif isinstance(value, dict) and {"mu", "Sigma"} <= value.keys():
            found[name] = model_of(value, path.name)
    return found


def read_model(path: Path, variable: str | None = None) -> gmdistribution:
    """Return a file's only model, or the one named."""
    is_mat = path.suffix.lower() in ("", ".mat")
    found = models_in(path, variable) if is_mat else {}
    if not found and not (is_mat and variable):
        raise GMMError(
            f"{path.name} holds no model. The model comes first, before any data, and is a .mat "
            "file such as 'gmm-port fit DATA -o model.mat' writes."
        )
    return found[_only(found, variable, "model", path, "--model-variable")]


def read_mat_table(path: Path, variable: str | None) -> Table:
    """Return a file's only matrix or table, or the one named."""
    contents = _contents(path, variable)
    found = {
        name: value
        for name, value in contents.items()
        if is_pandas(value) or (isinstance(value, np.ndarray) and value.dtype.kind in "iufc")
    }
    if not (found or variable) and any(isinstance(v, gmdistribution) for v in contents.values()):
        raise GMMError(
            f"{path.name} holds a model, and no matrix or table. Where a command takes both, the "
            "model comes first."
        )
    arrays = {name: value for name, value in found.items() if value.size > 1}
    matrices = {name: value for name, value in arrays.items() if min(value.shape) > 1}
    # Beside one matrix, vectors and scalars are taken for its labels and settings.
    choices = found if variable else matrices if len(matrices) == 1 else arrays
    name = _only(choices, variable, "matrix or table", path, "`Variable`")
    source = f"{path.name} ({name})"
    value = found[name]
    if is_pandas(value):
        table = table_of_arrow(source, _arrow_table(value))
    else:
        # This is how the commands write a table of numbers.
        names = np.ravel(contents.get("VariableNames", ())) if name == "X" else ()
        table = table_of_matrix(source, value, [n for n in names if isinstance(n, str)])
    if variable is None and len(arrays) > 1:
        others = listed(other for other in arrays if other != name)
        table.notes.append(f"Read {name}, and not {others}; `Variable` chooses another.")
    return table


def _arrow_table(frame: Any) -> Any:
    """Return a table's columns, and after them the names or times of its rows."""
    import pyarrow as pa

    # A column of cells may hold anything.
    frame = frame.astype({name: "string" for name in frame if frame[name].dtype == object})
    return pa.table(frame.rename_axis(frame.index.name or "Row")).replace_schema_metadata()
