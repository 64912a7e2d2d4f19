"""What the user says about how a file is to be read."""

import re
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np

from ..arguments.options import choice, flag, whole
from ..errors import GMMError, listed

_DELIMITER_NAMES = {"comma": ",", "semicolon": ";", "semi": ";", "space": " ", "bar": "|"}
_DELIMITER_NAMES |= {"tab": "\t", "\\t": "\t"}


def delimiter_of(given: str) -> str:
    """Return the character that a Delimiter stands for."""
    delimiter = _DELIMITER_NAMES.get(given, given)
    if not re.fullmatch(r"[\t !#-~]", delimiter):
        raise GMMError(f"`Delimiter` must be one ASCII character, 'tab' or 'space', not {given!r}.")
    return delimiter


def refuse_idle(path: Path, kind: str, **options: Any) -> None:
    """Refuse any of these options that is set, since a file of this kind has no use for it."""
    if idle := sorted(name for name, value in options.items() if value is not None):
        raise GMMError(
            f"{listed(idle)} has no meaning for the {kind} file {path.name}. Leave it out."
        )


class ReadOptions(NamedTuple):
    """What settles an ambiguous file. None leaves it to the reader."""

    Delimiter: str | None = None
    DecimalSeparator: str | None = None
    NumHeaderLines: int | None = None
    Encoding: str | None = None
    Sheet: str | int | None = None
    Variable: str | None = None
    TreatAsMissing: Any = None
    Summaries: str | None = None
    Transpose: bool = False
    ReadVariableNames: bool | None = None
    Range: Any = None
    needs_text: bool = True
    """Whether the cells are needed as they were written, and not only their numbers."""
    keeps_numbers: bool = False
    """Whether every row of numbers is data, as in MATLAB, even if it looks like a total."""

    @property
    def finds_marks(self) -> bool:
        """Whether symbols and customary codes are missing values, besides the user's own marks."""
        return "none" not in self.TreatAsMissing

    def checked(self) -> Self:
        """Return the options in their plain forms, or raise an error that names a wrong one."""
        decimal = self.DecimalSeparator
        lines = self.NumHeaderLines
        names = self.ReadVariableNames
        marks = []
        if self.TreatAsMissing is not None:
            given = np.array(self.TreatAsMissing, object).flat
            marks = [str(mark).strip() or "none" for mark in given] or ["none"]
        return self._replace(
            Delimiter=None if self.Delimiter is None else delimiter_of(self.Delimiter),
            DecimalSeparator=None if decimal is None else choice("DecimalSeparator", decimal, ".,"),
            NumHeaderLines=None if lines is None else whole("NumHeaderLines", lines, least=0),
            TreatAsMissing=marks,
            Summaries=self.Summaries and choice("Summaries", self.Summaries, ("skip", "keep")),
            Transpose=flag("Transpose", self.Transpose),
            ReadVariableNames=None if names is None else flag("ReadVariableNames", names),
        )
