"""The files that commands write: never an input or a user's .mat, and whole or not at all."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ..errors import GMMError, listed
from ..files.mat.variables import written_by_command
from ..files.paths import atomically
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
    """Yield a path to write for each target. All take their places only if the block succeeds."""
    wanted = [target for target in targets if target]
    for target in wanted:
        for source in (path for path in inputs if path and path.exists()):
            is_inside = source.resolve() in target.resolve().parents
            if is_inside or (target.exists() and target.samefile(source)):
                raise GMMError(
                    f"{target} is an input, and is never overwritten. Choose another name."
                )
        is_mat = target.suffix.lower() == ".mat" and target.is_file() and target.stat().st_size
        if is_mat and not force and not written_by_command(target):
            raise GMMError(
                f"{target} was written or changed by another program, and its variables would be "
                "lost. Choose another name, or replace it with --force."
            )
    with ExitStack() as stack:
        yield [target and stack.enter_context(atomically(target)) for target in targets]
    if wanted:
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
