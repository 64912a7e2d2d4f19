"""Reading and writing the variables of a .mat file, with MATLAB's own shapes and classes."""

import fnmatch
import tempfile
import zlib
from collections.abc import Collection, Iterable, Mapping, Sequence
from io import BytesIO
from itertools import chain
from pathlib import Path
from typing import Any

from ...errors import GMMError, listed
from ...toolbox.gmdistribution import gmdistribution
from ..paths import PathLike, decoding, kind_of
from .decode import Elements
from .encode import Chunks, encoded, header
from .layout import HEADER_SIZE
from .objects import holds_objects, names_in, read_objects, require_matio, write_objects
from .values import CharRows, is_sparse, stored_fields, without_int64

_TITLE = "MATLAB 5.0 MAT-file, written by gmm_matlab_port"


def mat_path(path: PathLike) -> Path:
    """Return the path of a .mat file, adding the ending as MATLAB does."""
    file = Path(path).expanduser()
    if file.suffix.lower() not in ("", ".mat"):
        raise GMMError(f"{file.name} must end in .mat, the format of models and other variables.")
    return file if file.suffix else file.with_suffix(".mat")


def _version(path: Path) -> str:
    """Return '4', '7.3', or '7' for the versions between them, which share one layout."""
    with path.open("rb") as file:
        start = file.read(HEADER_SIZE)
    if 0 in start[:4]:
        return "4"
    if path.suffix.lower() == ".mat" or not start.startswith(b"MATLAB"):
        kind_of(path)
    return "7.3" if start[-4:] in (b"\0\2IM", b"\2\0MI") else "7"


def _chosen(present: Collection[str], patterns: Sequence[str], path: Path) -> list[str]:
    names = [name for name in present if name]
    patterns = patterns or ["*"]
    matches = {p: [name for name in names if fnmatch.fnmatchcase(name, p)] for p in patterns}
    if absent := [repr(p) for p, found in matches.items() if not found and "*" not in p]:
        raise GMMError(
            f"{path.name} has no variable {listed(absent, 'or')}. It holds "
            f"{listed(names, most=30) or 'none'}."
        )
    return list(dict.fromkeys(chain(*matches.values())))


def read_variables(path: Path, names: Sequence[str] = ()) -> dict[str, Any]:
    """Return all variables, or those named, in the stored form that `values.py` describes.

    A name with * in it stands for all that match it, which may be none.
    """
    if not path.is_file():
        kind_of(path)
    with decoding(path):
        match _version(path):
            case "4":
                return _read_version_4(path, names)
            case "7.3":
                require_matio(
                    f"{path.name} is of version 7.3, and reading it",
                    "Or save it again in MATLAB with '-v7'.",
                )
                return read_objects(path, _chosen(names_in(path), names, path))
            case _:
                return _read_version_7(path, names)


def _read_version_4(path: Path, names: Sequence[str]) -> dict[str, Any]:
    from scipy.io import loadmat

    def convert(value: Any) -> Any:
        if value.dtype.kind == "U":
            return "".join(value) if len(value) <= 1 else value.view(CharRows)
        if is_sparse(value):
            value = value.tocsc()
        return value * 1.0 if value.dtype.kind == "c" else value.astype(float)  # It has no others.

    variables = loadmat(BytesIO(path.read_bytes()), spmatrix=False)  # No read can outgrow it.
    return {name: convert(variables[name]) for name in _chosen(variables, names, path)}


def _read_version_7(path: Path, names: Sequence[str]) -> dict[str, Any]:
    variables = {}
    with path.open("rb") as file:
        elements = Elements(file)
        for name in _chosen(elements.places, names, path):
            try:
                variables[name] = elements.value(name)
            except GMMError as error:
                raise GMMError(f"{path.name}, variable {name}: {error.template}") from None
        if not (objects := [name for name, value in variables.items() if value is None]):
            return variables
        elements.check_objects()
    require_matio(
        f"{path.name} has MATLAB objects in {listed(objects)}, and reading those",
        "Or ask for other variables by name, or save the objects' contents as plain arrays.",
    )
    return variables | read_objects(path, objects)


def write_variables(
    path: Path,
    variables: Mapping[str, Any],
    *,
    kept_from: Path | None = None,
    by_command: bool = False,
    keep_int64: bool = True,
) -> None:
    """Write plain or stored values, after the other variables of the file `kept_from`."""
    values = stored_fields(variables) if keep_int64 else without_int64(stored_fields(variables))
    objects = {name: value for name, value in values.items() if holds_objects(value)}
    elements = _elements_in(kept_from) if kept_from else {}
    if objects and "" in elements:
        raise GMMError(
            f"{listed(objects)} cannot be added to a file that has tables, dates or other MATLAB "
            "objects already. Save them all in one call, or use another file."
        )
    ready = _object_elements(objects) if objects else {}
    elements |= {name: ready.get(name) or encoded(name, value) for name, value in values.items()}
    # The data of all objects comes last, and the header says where.
    tail = elements.pop("", None) or ready.get("", [])
    body = [chunk for chunks in elements.values() for chunk in chunks]
    title = _signed_title(body + tail) if by_command else _TITLE
    with path.open("wb") as file:
        file.write(header(title, HEADER_SIZE + sum(map(len, body)) if tail else 0))
        file.writelines(body + tail)


def _elements_in(path: Path) -> dict[str, Chunks]:
    """Return a file's variables as bytes, so that even what cannot be read here is kept."""
    with decoding(path), path.open("rb") as file:
        if _version(path) != "7" or (elements := Elements(file)).order != "<":
            raise GMMError(
                f"Variables can be added to a .mat file of version 5 to 7 only, and {path.name} is "
                "of another kind. Save it again in MATLAB with '-v7', or use another file."
            )
        return {name: [elements.stored(name)] for name in elements.places}


def _object_elements(variables: Mapping[str, Any]) -> dict[str, Chunks]:
    require_matio(
        f"Writing {listed(variables)} to a .mat file as a MATLAB table or date",
        "Or use another format, such as .csv or .parquet.",
    )
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "objects.mat")
        write_objects(path, variables)
        return _elements_in(path)


def write_model(path: Path, gm: gmdistribution) -> None:
    """Write the model file of a command."""
    write_variables(path, {"gm": gm}, by_command=True)


def _signed_title(body: Iterable[bytes | memoryview]) -> str:
    checksum = 0
    for chunk in body:
        checksum = zlib.crc32(chunk, checksum)
    return f"{_TITLE}, output {checksum:08x} of gmm-port"


def written_by_command(path: Path) -> bool:
    """Return whether a file is a command's output, to which nothing has been added since.

    MATLAB's ``save -append`` keeps the header, so the mark there is a checksum of the rest.
    """
    with path.open("rb") as file:
        title = file.read(HEADER_SIZE).decode("latin-1")
        blocks = iter(lambda: file.read(2**20), b"")
        return title.startswith(_TITLE) and title.startswith(_signed_title(blocks))
