"""The package's errors and warnings."""

import re
import sys
import warnings
from collections.abc import Callable, Iterable
from contextvars import ContextVar
from pathlib import Path
from typing import Any, NamedTuple

_PACKAGE = str(Path(__file__).parent)
_MARKED = re.compile(r"`(\w+)(?:=([^`]+))?`")


class Option(NamedTuple):
    """An option that a message names, and any value that it advises, as Python spells them."""

    name: str
    value: str

    def __str__(self) -> str:
        return "=".join(filter(None, self))


def spelled(template: str, spell: Callable[[Option], str] = str) -> str:
    """Return a message in one interface's words. Each option is marked, as in `Outliers='keep'`."""
    return _MARKED.sub(lambda mark: spell(Option(*mark.groups(""))), template)


class _Identified(Exception):
    def __init__(self, template: str, identifier: str | None = None) -> None:
        self.template = template
        self.message = spelled(template)
        self.identifier = identifier
        super().__init__(self.message)


class GMMError(_Identified, ValueError):
    """The input has no answer. The message names the cause and the remedy.

    Attributes
    ----------
    message : str
    identifier : str or None
        MATLAB's identifier for the same error, where it has one.
    template : str
        The message with its options marked, so that each interface can spell them.
    """


class GMMWarning(_Identified, UserWarning):
    """A result was returned, but there is something to know. It has `GMMError`'s attributes."""


class CollapseError(GMMError):
    """A component lost its rows or its spread. Each interface adds its own remedy."""


def warn(message: str, identifier: str | None = None) -> None:
    """Issue a `GMMWarning` that points at the caller's own line."""
    frame = sys._getframe()
    level = 1
    while frame.f_back is not None and frame.f_code.co_filename.startswith(_PACKAGE):
        frame = frame.f_back
        level = level + 1
    warnings.warn(GMMWarning(message, identifier), stacklevel=level)


def listed(items: Iterable[object], conjunction: str = "and", most: int = 12) -> str:
    """Join items as a sentence does: ``1, 2 and 3``."""
    words = [str(item) for item in items]
    if len(words) > most:
        words[most:] = [f"{len(words) - most} more"]
    return f"{', '.join(words[:-1])} {conjunction} {words[-1]}" if words[1:] else "".join(words)


def counted(number: float, noun: str) -> str:
    """Return ``1 row`` or ``2 rows``."""
    return f"{number:,.10g} {noun}{'' if number == 1 else 's'}"


COLUMN_LABELS: ContextVar[tuple[str | int, ...]] = ContextVar("COLUMN_LABELS", default=())
"""What the user calls each column of the data, if a command took them from a file."""


def named_columns(columns: Iterable[int], names: tuple[str, ...] | None = None) -> str:
    """Return ``columns 1 and 3``, counting from 1, or the columns' names where there are any."""
    labels = names or COLUMN_LABELS.get()
    words = [repr(labels[j]) if labels else j + 1 for j in columns]
    return f"column{'s' if words[1:] else ''} {listed(words)}"


def is_watched(stream: Any) -> bool:
    """Return whether a stream is a terminal or a notebook, where a person waits for it."""
    return "ipykernel" in type(stream).__module__ or (stream is not None and stream.isatty())
