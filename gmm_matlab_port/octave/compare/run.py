"""`Run`: all that one run of a script gave."""

from dataclasses import dataclass, field
from typing import Any

from ..session.draws import Record
from .calls import FunctionCall
from .figures.marks import Plot
from .printed import Line


@dataclass
class Run:
    """What a script gave, in the form of `comparable`. A saved workspace has only variables."""

    variables: dict[str, Any]
    draws: Record | None = None
    steps: set[str] = field(default_factory=set)
    """The variables that are no results."""
    loops: set[str] = field(default_factory=set)
    """The variables that a loop set last."""
    lines: dict[str, int] = field(default_factory=dict)
    printed: list[Line] = field(default_factory=list)
    files: dict[str, Any] = field(default_factory=dict)
    """The content of each file that was written."""
    changed_files: list[str] = field(default_factory=list)
    """The user's files whose copies were changed or removed."""
    damaged_files: list[str] = field(default_factory=list)
    plots: list[Plot] = field(default_factory=list)
    saved_figures: list[str] = field(default_factory=list)
    calls: list[FunctionCall] = field(default_factory=list)
    has_functions: bool = False
    clock_readings: int = 0
    reads_figures: bool = False
    unchecked: list[str] = field(default_factory=list)
