"""The command `compare`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from ...errors import GMMError
from .run import Timeout


def compare(
    reference: Annotated[
        Path, typer.Argument(help="The .m script, or a .mat workspace that MATLAB saved.")
    ],
    script: Annotated[Path, typer.Argument(help="Its translation, a .py script or a notebook.")],
    arguments: Annotated[
        list[str] | None, typer.Argument(help="The Python script's own arguments, after --.")
    ] = None,
    rtol: Annotated[
        float | None, typer.Option(help="Relative tolerance. Default: 1e-8, or 1e-4 for singles.")
    ] = None,
    atol: Annotated[float, typer.Option(help="Absolute tolerance, for values near zero.")] = 0,
    ignore: Annotated[
        list[str] | None,
        typer.Option(help="Variables, fields or files to leave out: 'tmp*,s.date'."),
    ] = None,
    pair: Annotated[
        list[str] | None, typer.Option(help="MATLAB's name and Python's, such as 'idx=labels'.")
    ] = None,
    ignore_printed: Annotated[
        bool, typer.Option("--ignore-printed", help="Leave out what is printed.")
    ] = False,
    ignore_figures: Annotated[
        bool, typer.Option("--ignore-figures", help="Leave out what is plotted.")
    ] = False,
    allow_write: Annotated[
        list[Path] | None, typer.Option(help="A folder in which the scripts may change your files.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the report as JSON.")] = False,
    timeout: Timeout = 300,
) -> None:
    """Compare a Python script's results with a MATLAB script's, and say why they differ.

    The scripts run with your rights. The status is 0 if they agree, 1 if they differ, and 2 if
    that is not proved. Each runs in its own copy of your folders.

    \b
    Examples:
      gmm-port compare analysis.m analysis.py
      gmm-port compare analysis.m analysis.py -- --input data.csv
      gmm-port compare workspace.mat analysis.py --rtol 1e-6 --ignore tmp* --pair idx=labels
    """
    from ...octave import compare_scripts
    from ...octave.compare.compare_scripts import NothingComparedError

    names, pairs = (
        [word.strip() for item in items or () for word in item.split(",")]
        for items in (ignore, pair)
    )
    if wrong := [word for word in pairs if word.count("=") != 1]:
        raise GMMError(f"--pair takes MATLAB's name and Python's, as in a=b, and not {wrong[0]!r}.")
    try:
        report = compare_scripts(
            reference,
            script,
            rtol=rtol,
            atol=atol,
            ignore=names,
            pair=dict(word.replace(" ", "").split("=") for word in pairs),
            ignore_printed=ignore_printed,
            ignore_figures=ignore_figures,
            allow_write=allow_write or (),
            arguments=arguments or (),
            timeout=timeout,
        )
    except NothingComparedError as error:
        print(json.dumps(error.report.as_dict()) if as_json else error.report)
        raise
    print(json.dumps(report.as_dict()) if as_json else report)
    raise typer.Exit({"agree": 0, "differ": 1, "not proved": 2}[report.verdict])
