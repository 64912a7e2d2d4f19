"""`compare_scripts`: a whole .m script beside its translation."""

import io
import warnings
from collections.abc import Callable, Collection, Mapping
from contextlib import redirect_stderr, suppress
from functools import partial
from pathlib import Path
from typing import Any

from ...errors import GMMError, listed
from ...files.mat.variables import read_variables
from ...files.paths import PathLike
from ..session.child import DEFAULT_SECONDS
from ..session.run_script import existing
from ..session.scratch import Scratch, without_mirror
from .differences import Comparer
from .judgement import judged
from .python_script import Wanted, run_python, size_of
from .reference_script import run_reference
from .report import Report
from .run import Run
from .values import comparable, plain_name


class NothingComparedError(GMMError):
    """The two scripts have no variable in common. `report` says what to add."""

    def __init__(self, report: Report) -> None:
        super().__init__(
            "The two have no variable in common that can be compared. Give the results the same "
            "names, at the top level of the script or in its main(), or pair them (--pair)."
        )
        self.report = report


def compare_scripts(
    reference: PathLike,
    script: PathLike,
    *,
    rtol: float | None = None,
    atol: float = 0,
    ignore: Collection[str] = (),
    pair: Mapping[str, str] | None = None,
    ignore_printed: bool = False,
    timeout: float | None = DEFAULT_SECONDS,
) -> Report:
    """Run a Python script, and compare its variables, printed numbers and files with MATLAB's.

    Both scripts run from seed 0 and with your rights, and each starts from the same files. Your
    files are left as they were. What the scripts print is not shown.

    Parameters
    ----------
    reference : str or path
        A .m file, which runs as in `run_script`, or a workspace that MATLAB saved as .mat.
    script : str or path
        The translation.
    rtol, atol : float, optional
        As for `assert_same`.
    ignore : collection of str
        The reference's variables, fields and files to leave out. A * stands for any letters.
    pair : dict, optional
        Python's name for each variable or field of the reference that was renamed.
    ignore_printed : bool, default False
        Leave out the numbers that the scripts print.
    timeout : float or None, default 300
        The time limit of each script, in seconds.

    Returns
    -------
    Report
        Its `verdict` is 'agree', 'differ' or 'not proved'.

    Raises
    ------
    GMMError
        If a script fails, or nothing could be compared.

    See Also
    --------
    run_script, assert_same

    Examples
    --------
    >>> report = compare_scripts("analysis.m", "analysis.py")  # doctest: +SKIP
    >>> assert report.verdict == "agree", report  # doctest: +SKIP
    """
    source, path = existing(reference, ".m", ".mat"), existing(script, ".py")
    pair, is_script = pair or {}, source.suffix.lower() == ".m"
    comparer = Comparer(rtol, atol, [ignore] if isinstance(ignore, str) else ignore, pair)
    homes = [source.parent, path.parent]

    def run_m(**options: Any) -> Run:
        return _isolated(source, partial(run_reference, seconds=timeout, **options), homes)

    theirs = run_m() if is_script else Run(_workspace_in(source))
    names = {plain_name(name) for name in (*theirs.variables, *pair.values())}
    wanted = Wanted(names, set(map(size_of, theirs.variables.values())) - {None}, source.stem)
    ours = _isolated(path, partial(run_python, wanted=wanted, seconds=timeout), homes, theirs)
    for name, other in pair.items():
        if name.isidentifier() and not (name in theirs.variables and other in ours.variables):
            raise GMMError(
                f"{name}={other} pairs nothing. The reference has {listed(theirs.variables)}; "
                f"Python has {listed(ours.variables)}. The reference's name comes first."
            )
    theirs.printed = "" if ignore_printed else theirs.printed
    report = judged(theirs, ours, comparer)
    if is_script and (report.verdict != "agree" or report.parting):
        report = judged(theirs, ours, comparer, _run_again(theirs, run_m))
    if not (report.agree or report.differ) and report.only_in_reference:
        raise NothingComparedError(report)
    return report


def _workspace_in(path: Path) -> dict[str, Any]:
    return {name: comparable(v) for name, v in read_variables(path).items() if name != "ans"}


def _content_of(path: Path) -> dict[str, Any] | bytes:
    with suppress(GMMError):
        if path.suffix.lower() == ".mat":
            return _workspace_in(path)
    return path.read_bytes()


def _isolated(
    script: Path,
    runner: Callable[[Path, Scratch], Run],
    homes: list[Path],
    beside: Run | None = None,
) -> Run:
    """Run a script, and read the files that it wrote, if the run `beside` it wrote them too."""
    with Scratch() as scratch:
        try:
            run = runner(scratch.start(script, homes), scratch)
        except GMMError as error:  # It must name the user's own folder.
            error.args = (without_mirror(str(error)),)
            raise
        run.printed = without_mirror(run.printed)
        for name, file in scratch.written(scratch.mirrored(script.parent)).items():
            if beside is None or name in beside.files:
                run.files[name] = _content_of(file)
    return run


def _run_again(first: Run, run_m: Callable[..., Run]) -> Run:
    """Return a second run of the reference, which shows what changes, or the first if it fails."""
    with (
        warnings.catch_warnings(action="ignore"),
        redirect_stderr(io.StringIO()),
        suppress(GMMError),
    ):
        # A short time can be the same twice, unless the clock is put forward. But that must not
        # end a loop that has a time limit.
        again = run_m(is_varied=True, delay=7.7)
        return again if again.clock_readings == first.clock_readings else run_m(is_varied=True)
    return first
