"""The files that commands write: never an input or a user's .mat, and whole or not at all."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ..errors import GMMError, listed
from ..files.guard import guarded
from .console import note

if TYPE_CHECKING:
    from ..files.output import Output

TableOutput = Annotated[
    Path | None,
    typer.Option(
        "--output",
        "-o",
        help=".csv, .tsv, .xlsx, .mat, .npy or .parquet. Default: standard output.",
    ),
]
PlotOutput = Annotated[Path | None, typer.Option(help="Write a figure: .png, .pdf or .svg.")]
Force = Annotated[bool, typer.Option("--force", help="Replace a .mat file that no command wrote.")]
_FIGURE_ENDINGS = (".png", ".pdf", ".svg", ".jpg", ".jpeg")


@contextmanager
def drafts(
    targets: Sequence[Path | None], inputs: Sequence[Path | None], force: bool = False
) -> Iterator[list[Any]]:
    """Yield a path to write for each target, as `guarded` does, and then name the targets."""
    with guarded(targets, inputs, force) as paths:
        yield paths
    if wanted := [target for target in targets if target]:
        note(f"Wrote {listed(wanted)}.")


@contextmanager
def table_output(
    target: Path | None, inputs: Sequence[Path | None], force: bool
) -> Iterator[Callable[["Output"], None]]:
    """Check the target, and yield the function that writes to it or to standard output."""
    from ..files import write

    def to_standard_output(output: "Output") -> None:
        sys.stdout.flush()
        write.write_delimited(sys.stdout.buffer, output)

    if target:
        write.check_ending(target)
    with drafts([target], inputs, force) as [draft]:
        yield (lambda output: write.write_table(draft, output)) if draft else to_standard_output


def prepare_figure(path: Path | None) -> None:
    """Refuse a figure's name that says no format, and draw without a window system."""
    if path is None:
        return
    if path.suffix.lower() not in _FIGURE_ENDINGS:
        raise GMMError(f"{path.name} must end in {listed(_FIGURE_ENDINGS, 'or')}.")
    import matplotlib

    matplotlib.use("agg")


def save_figure(figure: Any, path: Path) -> None:
    """Write a figure."""
    figure.savefig(path, dpi=130)
