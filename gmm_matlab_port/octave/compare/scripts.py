"""`run_script` and `compare_scripts`: a whole .m script, alone or beside its translation."""

import io
from collections.abc import Collection
from contextlib import redirect_stdout, suppress
from pathlib import Path
from typing import Any

from ...errors import GMMError, listed, warn
from ...files.mat.values import plain
from ...files.mat.variables import mat_path, read_variables
from ...files.paths import PathLike, atomically
from ..session.child import DEFAULT_SECONDS
from ..session.draws import Record, parting_of
from ..session.session import Octave
from ..session.workspaces import is_data, write_workspace
from .differences import Comparer
from .python_script import run_python
from .report import Report


def _existing(given: PathLike, *endings: str) -> Path:
    path = Path(given).expanduser()
    if path.suffix.lower() == ".mlx":
        raise GMMError(f"{path.name} is a live script. In MATLAB, save it as a .m file.")
    if path.suffix.lower() not in endings:
        raise GMMError(
            f"{path.name} must end in {listed(endings, 'or')}. The MATLAB side comes first."
        )
    if not path.is_file():
        raise GMMError(f"There is no file {path}.")
    return path.resolve()


def run_script(
    script: PathLike,
    output: PathLike | None = None,
    *,
    figures: PathLike | None = None,
    show: bool = False,
    timeout: float | None = DEFAULT_SECONDS,
) -> dict[str, Any]:
    """Run an unchanged .m file under Octave, in its own folder and from seed 0, with your rights.

    Parameters
    ----------
    script : str or path
        A script, or a function without arguments.
    output : str or path, optional
        A .mat file for its variables.
    figures : str or path, optional
        A folder for its figures, as figure1.png and so on.
    show : bool, default False
        Show the figures if there is a screen, and wait until they are closed.
    timeout : float or None, default 300
        The time limit, in seconds.

    Returns
    -------
    dict
        Its variables at the end, as `load` gives them.

    See Also
    --------
    compare_scripts, Octave

    Examples
    --------
    >>> run_script("analysis.m")["gm"].NumComponents  # doctest: +SKIP
    3
    """
    path, target = _existing(script, ".m"), None if output is None else mat_path(output)
    folder = None if figures is None else Path(figures).expanduser().resolve()
    if folder:
        folder.mkdir(parents=True, exist_ok=True)
    with Octave(path.parent, timeout) as octave:
        draws = (show or folder) and octave.call("port_open_figures", not folder)
        if folder and not draws:
            raise GMMError("Octave needs gnuplot to draw into files. Install it, or ask for none.")
        variables = octave.run(path)
        if target:
            with atomically(target) as draft:
                if left_out := write_workspace(draft, variables):
                    warn(f"{target.name} lacks {listed(left_out)}: only data and models are saved.")
        if folder:
            octave.call("port_close_figures", str(folder), nargout=0)
        elif draws:
            octave.timeout = None  # Looking at figures may take any time.
            with suppress(KeyboardInterrupt):
                octave.call("port_close_figures", "", nargout=0)
    return {name: plain(value) for name, value in variables.items() if is_data(value)}


def compare_scripts(
    reference: PathLike,
    script: PathLike,
    *,
    rtol: float | None = None,
    atol: float = 0,
    ignore: Collection[str] = (),
    timeout: float | None = DEFAULT_SECONDS,
) -> Report:
    """Run a Python script, and compare its variables with those of the same name in MATLAB's.

    Both scripts run in their own folders, from seed 0 and with your rights. What they print is
    not shown.

    Parameters
    ----------
    reference : str or path
        A .m file, which runs as in `run_script`, or a workspace that MATLAB saved as .mat.
    script : str or path
        The translation.
    rtol, atol : float, optional
        As for `assert_same`.
    ignore : collection of str
        Names to leave out, in which * stands for any letters.
    timeout : float or None, default 300
        The time limit of each script, in seconds.

    Returns
    -------
    Report
        The two agree if its `differ` is empty.

    See Also
    --------
    run_script, assert_same

    Examples
    --------
    >>> report = compare_scripts("analysis.m", "analysis.py")  # doctest: +SKIP
    >>> assert not report.differ, report  # doctest: +SKIP
    """
    source, path = _existing(reference, ".m", ".mat"), _existing(script, ".py")
    comparer, draws = Comparer(rtol, atol), None
    if source.suffix.lower() == ".mat":
        variables = read_variables(source)
    else:
        with Octave(source.parent, timeout) as octave, redirect_stdout(io.StringIO()):
            octave.reads_input = False  # Nobody would see the question.
            variables = octave.run(source, draws=(draws := Record()))
    outcome = run_python(path, source.stem, timeout)
    patterns = [ignore] if isinstance(ignore, str) else ignore
    report = Report.of(variables, outcome.variables, comparer, patterns)
    if draws is not None:
        report.parting = parting_of(draws, outcome.draws)
    return report
