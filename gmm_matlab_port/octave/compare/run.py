"""`Run`: all that one run of a script gave."""

from dataclasses import dataclass, field
from typing import Any

from ..session.draws import Record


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
    """Of each .mat file that was written the variables, and of any other the bytes."""
    clock_readings: int = 0
    reads_figures: bool = False
    unchecked: list[str] = field(default_factory=list)
