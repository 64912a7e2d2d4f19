"""The command `verify`."""

from pathlib import Path
from typing import Annotated

import typer

from ...errors import GMMError, counted, listed
from ..console import note
from ..targets import drafts
from .run import Timeout


def verify(
    matlab_dir: Annotated[
        Path | None, typer.Option(help="Your own copy of the .m files. Default: this project's.")
    ] = None,
    export: Annotated[
        Path | None, typer.Option(help="Instead, write a script for real MATLAB to this folder.")
    ] = None,
    timeout: Timeout = 300,
) -> None:
    """Run the demo's .m files under Octave beside the port. The status is 1 if they disagree.

    \b
    Examples:
      gmm-port verify
      gmm-port verify --matlab-dir ~/coursework/em
      gmm-port verify --export for_matlab
    """
    from ...octave.verify import comparison, program

    if export is not None:
        if matlab_dir is not None:
            raise GMMError("--export makes no use of --matlab-dir. Give one of them.")
        export.mkdir(parents=True, exist_ok=True)
        with drafts([export / program.RULES.name], []) as [draft]:
            draft.write_bytes(program.RULES.read_bytes())
        note(f"In MATLAB, change to that folder and run {program.RULES.stem}.")
        return

    present = program.functions_in(matlab_dir)
    failed = []
    with program.opened(matlab_dir, timeout) as copy:
        print(f"{'Function':17}{'Largest difference':>18}{'Tolerance':>11}  Result")
        for function in program.FUNCTIONS:
            if function not in present:
                print(f"{function:17}{'':29}  not in the folder")
                continue
            worst = comparison.compare(copy, function)
            is_adopted = function == "Init_Random" and not copy.is_reference
            result = "a valid start; both sides use it" if is_adopted else "agrees"
            if not worst.agrees:
                failed.append(function)
                result = f"MISMATCH in {worst.what}"
            print(f"{function:17}{worst.size:18.1e}{worst.tolerance:11.0e}  {result}", flush=True)
    if failed:
        print(f"The two languages disagree in {listed(failed)}.")
        raise typer.Exit(1)
    print(f"The two languages agree in the {counted(len(present), 'function')} compared.")
