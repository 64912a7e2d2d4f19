"""What the user says about how a file is to be read."""

import re
from typing import NamedTuple, Self

from ..arguments.options import choice, flag, whole
from ..errors import GMMError

_DELIMITER_NAMES = {"comma": ",", "semicolon": ";", "semi": ";", "space": " ", "bar": "|"}
_DELIMITER_NAMES |= {"tab": "\t", "\\t": "\t"}


class ReadOptions(NamedTuple):
    """What settles an ambiguous file. None leaves it to the reader."""

    Delimiter: str | None = None
    DecimalSeparator: str | None = None
    NumHeaderLines: int | None = None
    Encoding: str | None = None
    Sheet: str | int | None = None
    Variable: str | None = None
    Summaries: str | None = None
    Transpose: bool = False
    ReadVariableNames: bool | None = None
    keeps_numbers: bool = False
    """Whether every row of numbers is data, as in MATLAB, even if it looks like a total."""

    def checked(self) -> Self:
        """Return the options in their plain forms, or raise an error that names a wrong one."""
        delimiter = _DELIMITER_NAMES.get(self.Delimiter or "", self.Delimiter)
        if delimiter is not None and not re.fullmatch(r"[\t !#-~]", delimiter):
            raise GMMError(
                f"Delimiter must be one ASCII character, 'tab' or 'space', not {delimiter!r}."
            )
        decimal, lines, names = self.DecimalSeparator, self.NumHeaderLines, self.ReadVariableNames
        return self._replace(
            Delimiter=delimiter,
            DecimalSeparator=None if decimal is None else choice("DecimalSeparator", decimal, ".,"),
            NumHeaderLines=None if lines is None else whole("NumHeaderLines", lines, least=0),
            Summaries=self.Summaries and choice("Summaries", self.Summaries, ("skip", "keep")),
            Transpose=flag("Transpose", self.Transpose),
            ReadVariableNames=None if names is None else flag("ReadVariableNames", names),
        )
