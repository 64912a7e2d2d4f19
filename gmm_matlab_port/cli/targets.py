"""The files that commands write: never an input, and whole or not at all."""

import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Annotated, Any

import typer

from ..core.errors import GMMError, listed
from ..files.paths import atomically
from ..files.table import Table
from .console import note

TableOutput = Annotated[
    Path | None,
    typer.Option(
        "--output",
        "-o",
        help=".csv, .tsv, .xlsx, .mat, .npy or .parquet. Default: standard output.",
    ),
]
PlotOutput = Annotated[Path | None, typer.Option(help="Write a figure: .png, .pdf or .svg.")]
_FIGURE_ENDINGS = (".png", ".pdf", ".svg", ".jpg", ".jpeg")


@contextmanager
def drafts(targets: Sequence[Path | None], inputs: Sequence[Path | None]) -> Iterator[list[Any]]:
    """Yield a path to write for each target. All take their places only if the block succeeds."""
    wanted = [target for target in targets if target]
    for target in wanted:
        for source in (path for path in inputs if path and path.exists()):
            is_inside = source.resolve() in target.resolve().parents
            if is_inside or (target.exists() and target.samefile(source)):
                raise GMMError(
                    f"{target} is an input, and is never overwritten. Choose another name."
                )
    with ExitStack() as stack:
        yield [target and stack.enter_context(atomically(target)) for target in targets]
    if wanted:
        note(f"Wrote {listed(wanted)}.")


@contextmanager
def table_output(target: Path | None, inputs: Sequence[Path | None]) -> Iterator[dict[str, Any]]:
    """Yield a dict to fill with columns, which then go to the file or to standard output."""
    from ..files import writing

    if target:
        writing.check_ending(target)
    columns: dict[str, Any] = {}
    with drafts([target], inputs) as [draft]:
        yield columns
        if draft:
            writing.write_table(draft, columns)
        else:
            sys.stdout.flush()
            writing.write_delimited(sys.stdout.buffer, columns)


def columns_of(table: Table, added: Mapping[str, Any]) -> dict[str, Any]:
    """Return all of a table's columns and then new ones, renamed if their names are taken."""
    columns = {c.name: c.cells if c.left_out or c.fault else c.numbers for c in table.columns}
    for name, values in added.items():
        while name in columns:
            name += "_new"
        columns[name] = values
    return columns


def check_figure(path: Path | None) -> None:
    """Refuse a figure's name that says no format."""
    if path and path.suffix.lower() not in _FIGURE_ENDINGS:
        raise GMMError(f"{path.name} must end in {listed(_FIGURE_ENDINGS, 'or')}.")


def save_figure(figure: Any, path: Path) -> None:
    """Write a figure."""
    figure.savefig(path, dpi=130)
