"""What is checked before a file is read, and how one is written."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any, Literal

from ..errors import GMMError

PathLike = str | os.PathLike[str]
Kind = Literal["text", "Excel", "mat", "npy", "parquet"]

_KINDS: dict[str, Kind] = {
    **dict.fromkeys((".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"), "Excel"),
    ".mat": "mat",
    ".npy": "npy",
    ".parquet": "parquet",
    ".pq": "parquet",
}
_SIGNATURES = {
    b"PK\x03\x04": ".xlsx",
    b"\xd0\xcf\x11\xe0": ".xls",
    b"\x93NUMPY": ".npy",
    b"PAR1": ".parquet",
}
_UNSUPPORTED = {
    b"# Created by Octave": "in Octave's own text format. Save it again with save('-v7', ...)",
    b"Octave-1-": "in Octave's own binary format. Save it again with save('-v7', ...)",
    b"\x1f\x8b": "compressed. Unpack it first",
    b"%PDF": "a PDF document. Export the table as CSV",
    b"\x89PNG": "an image, not a table",
    b"\xff\xd8\xff": "an image, not a table",
}
_PATIENCE_SECONDS = 300
GIGABYTE = 10**9
SIZE_LIMITS: dict[Kind, int] = {"text": GIGABYTE, "Excel": GIGABYTE // 10, "mat": 4 * GIGABYTE}


def kind_of(path: Path) -> Kind:
    """Return the format that a file's name promises, once its size and first bytes bear it out."""
    suffix = path.suffix.lower()
    kind = _KINDS.get(suffix, "text")
    if path.is_dir() and (
        kind == "parquet" or any(path.glob("*.parquet")) or any(path.glob("*=*/"))
    ):
        return "parquet"
    if not path.is_file():
        problem = "is a folder or a device, not a file" if path.exists() else "does not exist"
        raise GMMError(f"{path} {problem}. Check the path.")
    size = path.stat().st_size
    if size == 0:
        raise GMMError(f"{path.name} is empty.")
    if size > SIZE_LIMITS.get(kind, size):
        raise GMMError(
            f"{path.name} has {size / GIGABYTE:.2f} GB, and the limit for {kind} files is "
            f"{SIZE_LIMITS[kind] / GIGABYTE:g} GB. Save it as .npy or Parquet, which have none."
        )
    with path.open("rb") as file:
        start = file.read(32)
    for signature, verdict in _UNSUPPORTED.items():
        if start.startswith(signature):
            raise GMMError(f"{path.name} is {verdict}.")
    found = next((ending for mark, ending in _SIGNATURES.items() if start.startswith(mark)), "")
    # Version 4 has no signature, but its first number is small. A text may begin with the word.
    if (kind == "mat" and (0 in start[:4] or start.startswith(b"MATLAB"))) or b"MAT-file" in start:
        found = ".mat"
    if found == ".xls" and suffix in (".xlsx", ".xlsm"):
        raise GMMError(
            f"{path.name} is protected by a password, or is an old workbook. Save it without a "
            "password, or give it the ending .xls."
        )
    if _KINDS.get(found, "text") != kind or (found == ".xlsx" and suffix == ".xls"):
        remedy = "If it is text, give it the ending .csv or .txt"
        remedy = f"It looks like {found}: give it that ending" if found else remedy
        raise GMMError(f"{path.name} is not the {kind} file that its name promises. {remedy}.")
    return kind


def missing_package(error: ImportError) -> str:
    """Return how to get a package that is absent or broken, as pyarrow is on some machines."""
    if not isinstance(error, ModuleNotFoundError):
        return f"A package that this needs does not load ({error}). Install it again with pip."
    name = str(error.name).partition(".")[0].replace("_", "-")
    return f"This needs the package {name}. Install it with: python -m pip install {name}"


@contextmanager
def decoding(path: Path) -> Iterator[None]:
    """Turn the failure of a format's library into a message. They raise errors of every kind."""
    try:
        yield
    except (GMMError, MemoryError):
        raise
    except ImportError as error:
        raise GMMError(missing_package(error)) from error
    except Exception as error:
        raise GMMError(
            f"{path.name} cannot be read: it is truncated, damaged or of an unsupported kind "
            f"({error}). Save or copy it again."
        ) from error


@contextmanager
def atomically(path: Path, *, locked: bool = False) -> Iterator[Path]:
    """Yield a path to write to, which takes the place of `path` only if the writing succeeds.

    `locked` makes other threads and processes wait their turn, so that each can add to the file.
    """
    if not path.parent.is_dir() or path.is_dir():
        raise GMMError(f"{path} cannot be written. Name a file in a folder that exists.")
    target = path.resolve()
    # The folder's permission would be enough to replace the file, and root may write anywhere.
    if target.exists() and not (target.stat().st_mode & 0o222 and os.access(target, os.W_OK)):
        raise GMMError(f"{path} is write-protected. Choose another name, or make it writable.")
    if target.exists() and not target.is_file():
        raise GMMError(f"{path} is a device or a pipe. Name an ordinary file.")
    draft = target.with_name(f".{secrets.token_hex(6)}{path.suffix}")
    try:
        with _lock(target) if locked else nullcontext():
            yield draft
            if target.exists():
                draft.chmod(target.stat().st_mode)
            draft.replace(target)
    except OSError as error:
        raise GMMError(
            f"{path} cannot be written: {error.strerror or error}. Check that the disk has room, "
            "that the folder is writable, and that no other program has the file open."
        ) from error
    finally:
        draft.unlink(missing_ok=True)


def _lock(target: Path) -> Any:
    # This kind leaves no file behind, and holds between computers that share a folder.
    from filelock import SoftFileLock

    return SoftFileLock(target.with_name(f".{target.name}.lock"), _PATIENCE_SECONDS)
