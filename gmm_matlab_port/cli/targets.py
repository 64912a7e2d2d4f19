"""The files that commands write: never an input, and whole or not at all."""

import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Annotated, Any, Self

import typer

from ..errors import GMMError, listed
from ..files.detect.columns import RESULT
from ..files.paths import atomically
from ..files.table import Layout, Table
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


class Output(dict[str, Any]):
    """Columns to write, by name. Those of an input bring its layout with them."""

    layout = Layout()

    def __ior__(self, columns: Any) -> Self:  # type: ignore[override,misc]
        self.update(columns)
        self.layout = columns.layout if isinstance(columns, Output) else self.layout
        return self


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
def table_output(target: Path | None, inputs: Sequence[Path | None]) -> Iterator[Output]:
    """Yield a dict to fill with columns, which then go to the file or to standard output."""
    from ..files import write

    if target:
        write.check_ending(target)
    columns = Output()
    with drafts([target], inputs) as [draft]:
        yield columns
        if draft:
            write.write_table(draft, columns, columns.layout)
        else:
            sys.stdout.flush()
            write.write_delimited(sys.stdout.buffer, columns, columns.layout)


def columns_of(table: Table, added: Mapping[str, Any]) -> Output:
    """Return all of a table's columns and then new ones, renamed if their names are taken."""
    columns = Output(
        (c.name, c.numbers if c.left_out in ("", RESULT) and not c.fault else c.cells)
        for c in table.columns
    )
    columns.layout = table.layout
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
