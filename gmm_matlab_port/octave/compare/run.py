"""`Run`: all that one run of a script gave."""

from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ...errors import GMMError
from ...files.mat.variables import read_variables
from ..session.draws import Record
from .values import comparable


@dataclass
class Run:
    """The results of a script, in the form of `comparable`. A saved workspace has no `draws`."""

    variables: dict[str, Any]
    draws: Record | None = None
    loops: set[str] = field(default_factory=set)
    """The variables that a loop set last."""
    lines: dict[str, int] = field(default_factory=dict)
    printed: str = ""
    displayed: list[tuple[str, str]] = field(default_factory=list)
    """The name and the text of each variable that was displayed with its final value."""
    files: dict[str, Any] = field(default_factory=dict)
    """The content of each file that was written."""
    clock_readings: int = 0
    reads_figures: bool = False
    unchecked: list[str] = field(default_factory=list)


def content_of(path: Path) -> dict[str, Any] | bytes:
    """Return the variables of a .mat file, and the bytes of any other."""
    with suppress(GMMError):
        if path.suffix.lower() == ".mat":
            return workspace_in(path)
    return path.read_bytes()


def workspace_in(path: Path) -> dict[str, Any]:
    """Return the variables of a .mat file."""
    return {name: comparable(v) for name, v in read_variables(path).items() if name != "ans"}
