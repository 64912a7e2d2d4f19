"""The files that commands read, and the options that settle how."""

import functools
import inspect
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import copy_context
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

import numpy as np
import typer

from ..arguments.columns import require_columns
from ..core.arrays import Numbers
from ..errors import COLUMN_LABELS, GMMError, counted, listed
from ..files.detect.columns import without_redundant
from ..files.options import ReadOptions
from ..files.read import read_table
from ..files.table import CLASSES, ID, ROW_NUMBERS, Table
from ..toolbox.gmdistribution import gmdistribution
from .console import note

if TYPE_CHECKING:
    from ..files.output import Output

DataFile = Annotated[
    Path, typer.Argument(metavar="DATA", help="CSV, TSV, text, Excel, .npy, .mat or Parquet.")
]
WeightsColumn = Annotated[str | None, typer.Option(help="A column of frequencies.")]
ModelFile = Annotated[
    Path, typer.Argument(metavar="MODEL", help="A .mat file, from fit or MATLAB.")
]
ModelVariable = Annotated[str | None, typer.Option(help="Which model, if the file has several.")]

_TRANSPOSE = "If each observation is a column of the file, add --transpose."
WEIGHTS = "the weights"
LABELS = "the classes"
"""Why a column that an option names is left out. Not even --columns makes it a measurement."""
_MOST_NAMED = 30
_MOST_RANGES = 15
_RANGE = re.compile(r"\s*(\d{1,6})\s*(?:[-:]\s*(\d{1,6})\s*)?")
_READING_OPTIONS: dict[str, tuple[Any, str]] = {
    "columns": (str, "Names or numbers from 1, such as 'height,weight' or '2-5'."),
    "exclude": (str, "Columns to leave out, given as for --columns."),
    "delimiter": (str, "Between the cells: a character, 'tab' or 'space'."),
    "decimal": (str, "The decimal mark, '.' or ','."),
    "header_lines": (int, "The number of lines to skip, above the names or the data."),
    "encoding": (str, "Of a text file, such as cp1252."),
    "sheet": (str, "Of a workbook, by name or number."),
    "variable": (str, "Of a .mat file."),
    "missing": (list[str], "A further mark for a missing value, or 'none'. It may be repeated."),
    "keep_summaries": (bool, "Take totals and statistics for data too."),
    "transpose": (bool, "The file has one column for each observation."),
}


class Selection(NamedTuple):
    """A table, and the columns of it that are in use."""

    table: Table
    places: list[int]
    values: Numbers
    weights: Numbers | None

    @property
    def named_values(self) -> Any:
        """The values as a DataFrame if the columns have names, so that models and errors do too."""
        names = self.table.names_at(self.places)
        if names is None or not isinstance(self.values, np.ndarray):
            return self.values
        import pandas as pd

        return pd.DataFrame(self.values, columns=list(names), copy=False)

    @property
    def output(self) -> "Output":
        """The table as it was read, for a command to add its results to."""
        from ..files.output import Output

        columns = [
            column if column.with_codes is None else replace(column, numbers=column.with_codes)
            for column in self.table.columns
        ]
        return Output(columns, set(self.places), self.table.layout, self.table.has_names)

    @contextmanager
    def advising_transpose(self) -> Iterator[None]:
        """Name the option to use, if a table with more columns than rows cannot be fitted."""
        try:
            yield
        except GMMError as error:
            if self.table.n_rows >= len(self.places):
                raise
            cause = f"{self.table.source} has more columns than rows. {_TRANSPOSE}"
            raise GMMError(f"{cause}\nThe fit said: {error.template}") from error


class Reader(NamedTuple):
    """Reads data files as the command line says, and reports what it read."""

    columns: str | None
    exclude: str | None
    options: ReadOptions

    def table(self, path: Path, weights: str | None = None, *, glance: bool = False) -> Table:
        """Read a file, and set aside the column of weights, if one is named."""
        table = read_table(path, self.options, glance=glance)
        if weights:
            table.columns[one_column(weights, table, "--weights")].left_out = WEIGHTS
            if not _left_out_as(table, ""):  # A histogram's bins look like IDs.
                for place in _left_out_as(table, ID, ROW_NUMBERS, CLASSES):
                    table.columns[place].left_out = ""
        return table

    def places(self, table: Table, *, to_fit: bool = False) -> list[int]:
        """Return the chosen columns, or else the measurements, less those excluded.

        If they are `to_fit`, any that the others determine is left out, unless the user named it.
        """
        chosen = table.choose(None if self.columns is None else parse_columns(self.columns, table))
        without = _left_out_as(table, WEIGHTS, LABELS)
        if self.exclude is not None:
            without += table.choose(parse_columns(self.exclude, table))
        if not (places := [place for place in chosen if place not in without]):
            raise GMMError(f"{table.source} has no column left to measure. Choose with --columns.")
        return without_redundant(table, places) if to_fit and self.columns is None else places

    def read(self, path: Path) -> Selection:
        """Read a file's measurements, to fit them."""
        table = self.table(path)
        return select(table, self.places(table, to_fit=True))

    def read_for(self, gm: gmdistribution, path: Path, weights: str | None = None) -> Selection:
        """Read the model's columns: by name where both sides have names, and else by position."""
        table = self.table(path, weights)
        names = gm.VariableNames
        if names and table.has_names:
            excluded = parse_columns(self.exclude, table) if self.exclude else []
            if needed := [repr(name) for name in names if name in excluded]:
                raise GMMError(f"The model needs {listed(needed)}, which --exclude leaves out.")
            if self.columns is None or set(names) <= set(table.names_at(self.places(table)) or ()):
                remedy = "List those to use instead with --columns."
                require_columns(names, table.names, table.source, remedy)
                return select(table, table.choose(names))
        d = gm.NumVariables
        places = self.places(table, to_fit=len(self.places(table)) > d)
        if len(places) != d and self.columns is self.exclude is None:
            # The model may have been fitted to a column that looks like classes.
            wider = _left_out_as(table, "", CLASSES)
            places = wider if len(wider) == d else places
        if len(places) != d:
            remedy = _TRANSPOSE if table.n_rows == d else "Choose with --columns."
            raise GMMError(
                f"The model has {counted(d, 'variable')}, but {table.source} has "
                f"{counted(len(places), 'column')} of measurements. {remedy}"
            )
        return select(table, places)


def _left_out_as(table: Table, *reasons: str) -> list[int]:
    """Return the places of the columns that are left out for these reasons, or with '' in use."""
    return [place for place, column in enumerate(table.columns) if column.left_out in reasons]


def select(table: Table, places: list[int], fetch: Callable[..., Any] | None = None) -> Selection:
    """Take these columns, and say what was read. `fetch` gives the values of a table's places."""
    fetch = fetch or table.values
    weight_places = _left_out_as(table, WEIGHTS)
    values = fetch(places)
    weights = np.asarray(fetch(weight_places)) if weight_places else None
    for i, place in enumerate(places if fetch != table.values else ()):
        # Blocks that are read later hold the codes that the first rows have shown.
        column = table.columns[place]
        if column.with_codes is not None:
            for code in np.unique(column.with_codes[column.with_codes != column.numbers]):
                values = np.where((values == code) & (np.arange(len(places)) == i), np.nan, values)
    if table.has_names:
        used = listed(map(table.label, places), most=_MOST_NAMED)
    else:  # Their ranges are all that the user can know them by.
        shown = places[:_MOST_RANGES]
        used = listed(
            [*(_with_range(table, j) for j in shown), *places[len(shown) :]], most=_MOST_RANGES
        )
    note(f"Read {counted(len(values), 'row')} from {table.source}. Columns used: {used}.")
    if others := table.others(places):
        note(f"Left out: {others}. --columns chooses others.")
    for remark in table.notes:
        note(remark)
    if table.layout.blank_lines:
        note(f"Skipped {table.layout.blank_lines}: blank, and left so in outputs.")
    if type(values) is np.ndarray and (incomplete := int(np.isnan(values).any(axis=1).sum())):
        note(f"Values are missing in {counted(incomplete, 'row')}.")
    COLUMN_LABELS.set(table.names_at(places) or tuple(place + 1 for place in places))
    return Selection(table, places, values, weights)


def _with_range(table: Table, place: int) -> str:
    numbers = np.asarray(table.columns[place].numbers)[table.layout.rows]
    low, high = (float(f.reduce(numbers)) for f in (np.fmin, np.fmax))
    return f"{place + 1} ({low:.6g} to {high:.6g})"


def parse_numbers(text: str, what: str) -> list[int]:
    """Return the numbers in a list such as '1,3-5'."""
    numbers: list[int] = []
    for item in text.split(","):
        if not (ends := _RANGE.fullmatch(item)):
            raise GMMError(f"{what} must be whole numbers, such as 3 or 2-5 or 1,4, not {text!r}.")
        first, last = map(int, ends.groups(ends[1]))
        if first > last:
            raise GMMError(f"{what} has the empty range {item!r}. Put the lower end first.")
        numbers += range(first, last + 1)
    return numbers


def parse_columns(text: str, table: Table) -> list[str | int]:
    """Return the names and numbers in a list such as 'height,3-5'."""
    columns: list[str | int] = []
    for item in [text] if text in table.names else map(str.strip, text.split(",")):
        is_numbers = item not in table.names and item[:1].isdecimal()
        columns += parse_numbers(item, "Columns") if is_numbers else [item]
    return columns


def one_column(text: str, table: Table, option: str) -> int:
    """Return the place of the column that an option names."""
    places = table.choose(parse_columns(text, table))
    if len(places) != 1:
        raise GMMError(f"{option} takes one column, not {text!r}.")
    return places[0]


def reads_data(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command the options for reading, which reach it as its first argument, a `Reader`."""

    @functools.wraps(command)
    def with_reader(**arguments: Any) -> None:
        columns, exclude, *given, keep, transpose = map(arguments.pop, _READING_OPTIONS)
        given += ["keep" if keep else None, bool(transpose)]
        reader = Reader(columns, exclude, ReadOptions(*given))
        copy_context().run(command, reader, **arguments)  # COLUMN_LABELS ends with the command.

    parameters = list(inspect.signature(command).parameters.values())[1:]
    for name, (kind, text) in _READING_OPTIONS.items():
        option = typer.Option(f"--{name.replace('_', '-')}", help=text)
        keyword = inspect.Parameter.KEYWORD_ONLY
        annotation = Annotated[kind | None, option]  # type: ignore[valid-type]
        parameters.append(inspect.Parameter(name, keyword, default=None, annotation=annotation))
    with_reader.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    return with_reader
