"""The command `compare`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from .run import Timeout


def compare(
    reference: Annotated[
        Path, typer.Argument(help="The .m script, or a .mat workspace that MATLAB saved.")
    ],
    script: Annotated[Path, typer.Argument(help="Its translation, a .py script.")],
    rtol: Annotated[
        float | None, typer.Option(help="Relative tolerance. Default: 1e-8, or 1e-4 for singles.")
    ] = None,
    atol: Annotated[float, typer.Option(help="Absolute tolerance, for values near zero.")] = 0,
    ignore: Annotated[
        list[str] | None, typer.Option(help="Variables to leave out, such as 'i,tmp*'.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the report as JSON.")] = False,
    timeout: Timeout = 300,
) -> None:
    """Compare a Python script's variables with a MATLAB script's, and say why they differ.

    The scripts run with your rights. The status is 0 if they agree, 1 if they differ, and 2 if
    they could not be compared.

    \b
    Examples:
      gmm-port compare analysis.m analysis.py
      gmm-port compare workspace.mat analysis.py --rtol 1e-6 --ignore idx,tmp*
    """
    from ...octave import compare_scripts
    from ...octave.session.child import exiting_on_signals

    names = [name.strip() for item in ignore or () for name in item.split(",")]
    with exiting_on_signals():
        report = compare_scripts(
            reference, script, rtol=rtol, atol=atol, ignore=names, timeout=timeout
        )
    print(json.dumps(report.as_dict()) if as_json else report)
    if report.differ:
        raise typer.Exit(1)
