"""`readtable`: a data file as a DataFrame."""

from typing import Any

from ..arguments.options import accepts_pairs, choice
from .options import ReadOptions
from .paths import PathLike
from .read import read_columns, warn_of_notes
from .variable_names import unique_names, valid_name


@accepts_pairs()
def readtable(
    path: PathLike,
    *pairs: Any,
    Columns: Any = None,
    Delimiter: str | None = None,
    DecimalSeparator: str | None = None,
    NumHeaderLines: int | None = None,
    ReadVariableNames: bool | None = None,
    Encoding: str | None = None,
    Sheet: str | int | None = None,
    Range: Any = None,
    Variable: str | None = None,
    TreatAsMissing: Any = None,
    Summaries: str | None = None,
    Transpose: bool = False,
    VariableNamingRule: str = "preserve",
) -> Any:
    """Read the table in a data file, with its names, text and dates.

    The table is found as by `readmatrix`. Codes such as 0071 stay text, long IDs keep every digit,
    and dates written as 2024-01-31 become dates. A stray word among numbers is NaN, as in MATLAB,
    and a warning names its line.

    Parameters
    ----------
    path : str or path
    *pairs : 'Name', value, ...
    Columns, Delimiter, DecimalSeparator, NumHeaderLines, Encoding, Sheet, Variable : optional
        As for `readmatrix`.
    ReadVariableNames, TreatAsMissing, Summaries, Transpose : optional
        As for `readmatrix`.
    Range : str, optional
        As for `readmatrix`, but its first row may hold the names.
    VariableNamingRule : {'preserve', 'modify'}, default 'preserve'
        'modify' gives the names that MATLAB gives by default: 'mass (kg)' becomes mass_kg_.

    Returns
    -------
    DataFrame
        Columns without a name are called Var1, Var2 and so on, as in MATLAB.

    See Also
    --------
    readmatrix, load

    Examples
    --------
    >>> readtable(example_file()).head(2)
       eruptions  waiting
    0        3.6       79
    1        1.8       54
    """
    from .cell_types import frame_of

    rule = choice("VariableNamingRule", VariableNamingRule, ("preserve", "modify"))
    options = ReadOptions(
        Delimiter,
        DecimalSeparator,
        NumHeaderLines,
        Encoding,
        Sheet,
        Variable,
        TreatAsMissing,
        Summaries,
        Transpose,
        ReadVariableNames,
        Range,
    )
    table, places = read_columns(path, Columns, options)
    warn_of_notes(table)
    if rule == "modify":
        given = [c.name if c.heading is None else c.heading.strip("\"' ") for c in table.columns]
        names = unique_names(list(map(valid_name, given)), 1)
        for column, name in zip(table.columns, names, strict=True):
            column.name = name
    return frame_of([table.columns[j] for j in places], table.layout.rows)
