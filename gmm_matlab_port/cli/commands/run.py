"""The command `run`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from ..console import note
from ..targets import Force

Timeout = Annotated[float, typer.Option(min=1, help="The time limit, in seconds.")]


def run(
    script: Annotated[Path, typer.Argument(help="A .m script, or a function without arguments.")],
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="Write its variables to this .mat file.")
    ] = None,
    figures: Annotated[
        Path | None, typer.Option(help="Write its figures to this folder, and do not show them.")
    ] = None,
    timeout: Timeout = 300,
    force: Force = False,
) -> None:
    """Run a MATLAB script under Octave, with MATLAB's random numbers and fits.

    The script runs in its own folder, from seed 0 and with your rights.

    \b
    Examples:
      gmm-port run analysis.m
      gmm-port run analysis.m -o workspace.mat --figures figures
    """
    from ...octave import run_script

    show = figures is None and sys.stdout.isatty()  # Nobody would close the windows of a batch job.
    run_script(script, output, figures=figures, show=show, timeout=timeout, force=force)
    if output:
        note(f"Wrote {output}.")
