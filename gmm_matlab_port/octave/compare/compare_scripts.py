"""`compare_scripts`: a whole .m script beside its translation."""

import io
import warnings
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager, redirect_stderr, suppress
from functools import partial
from pathlib import Path
from typing import Any

from ...errors import GMMError, listed, spelled
from ...files.paths import PathLike
from ..session.child import DEFAULT_SECONDS
from ..session.run_script import existing
from ..session.scratch import Scratch, without_mirror
from .calls import first_faulty_call
from .differences import Comparer, Gap
from .judgement import judged
from .python_child import run_python
from .python_script import Wanted, size_of
from .reference_script import Setup, run_reference
from .report import Report
from .run import Run
from .values import plain_name
from .written_files import content_of, workspace_in

_DELAY = 7.7
"""A short time can be the same twice, unless each reading puts the clock forward."""


class NothingComparedError(GMMError):
    """The two scripts have no variable in common. `report` says what to add."""

    def __init__(self, report: Report) -> None:
        super().__init__(
            "The two have no variable in common that can be compared. Give the results the same "
            "names, at the top level of the script or in its main(), or name them with `pair`."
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
    ignore_figures: bool = False,
    allow_write: Collection[PathLike] = (),
    arguments: Sequence[str] = (),
    timeout: float | None = DEFAULT_SECONDS,
) -> Report:
    """Run a Python script, and compare what it prints, writes, plots and sets with MATLAB's.

    Both scripts run from seed 0 and with your rights, each in its own copy of your folders.
    Your files are not written to. What the scripts print is not shown.

    Parameters
    ----------
    reference : str or path
        A .m file, which runs as in `run_script`, or a workspace that MATLAB saved as .mat.
    script : str or path
        The translation: a .py file or a notebook.
    rtol, atol : float, optional
        As for `assert_same`.
    ignore : collection of str
        The reference's variables, fields and files to leave out. A * stands for any letters.
    pair : dict, optional
        Python's name for each variable or field of the reference that was renamed.
    ignore_printed, ignore_figures : bool, default False
        Leave out what the scripts print, or plot.
    allow_write : collection of paths
        Folders outside the copy in which the scripts may change files. That is not undone.
    arguments : sequence of str
        The Python script's command line.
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
    source = existing(reference, ".m", ".mat")
    path = existing(script, ".py", ".ipynb")
    pair = pair or {}
    comparer = Comparer(rtol, atol, [ignore] if isinstance(ignore, str) else ignore, pair)
    folders = [allow_write] if isinstance(allow_write, str) else allow_write
    allowed = [Path(folder).expanduser().resolve() for folder in folders]
    isolated = partial(_isolated, [source.parent, path.parent], allowed)

    def run_m(**changes: Any) -> Run:
        setup = Setup(timeout, ignore_printed, ignore_figures, **changes)
        return isolated(source, partial(run_reference, setup=setup))

    def run_py(wanted: Wanted) -> Run:
        return isolated(path, partial(run_python, wanted=wanted, seconds=timeout), theirs)

    is_script = source.suffix.lower() == ".m"
    theirs = run_m() if is_script else Run(workspace_in(source))
    results = theirs.variables.keys() - theirs.steps - theirs.loops
    if not (results or theirs.printed or theirs.files or theirs.plots):
        theirs.steps.clear()  # Something must be a result.
    names = {plain_name(name) for name in (*theirs.variables, *pair.values())}
    sizes = set(map(size_of, theirs.variables.values())) - {None}
    wanted = Wanted(names, sizes, source.stem, bool(theirs.plots), arguments=arguments)
    ours = run_py(wanted)
    for name, other in pair.items():
        if name.isidentifier() and not (name in theirs.variables and other in ours.variables):
            raise GMMError(
                f"{name}={other} pairs nothing. The reference has {listed(theirs.variables)}; "
                f"Python has {listed(ours.variables)}. The reference's name comes first."
            )
    report = judged(theirs, ours, comparer)
    if is_script and (report.verdict != "agree" or report.parting):
        with _optional():
            report = _judged_again(theirs, ours, comparer, run_m)
    if theirs.has_functions and (report.differ or report.differing_steps):
        with _optional():
            calls = run_m(is_traced=True).calls
            functions = {plain_name(call.name) for call in calls}
            our_calls = run_py(wanted._replace(functions=functions)).calls
            report.faulty_call = first_faulty_call(calls, our_calls, comparer)
    report.script = path.name
    if not (report.agree or report.differ or report.differing_steps) and report.only_in_reference:
        raise NothingComparedError(report)
    return report


def _isolated(
    homes: list[Path],
    allowed: list[Path],
    script: Path,
    runner: Callable[[Path, Scratch], Run],
    beside: Run | None = None,
) -> Run:
    """Run a script, and read the files that it wrote, if the run `beside` it wrote them too."""
    with Scratch(allowed) as scratch:
        try:
            run = runner(scratch.start(script, homes), scratch)
        except GMMError as error:  # It must name the user's own folder.
            damage = Report(damaged=scratch.damaged()).damage
            error.template = f"{damage} {without_mirror(error.template)}".lstrip()
            error.args = (spelled(error.template),)
            raise
        for name, file in scratch.written().items():
            run.files[name] = content_of(file) if beside is None or name in beside.files else None
        run.changed_files = [name for name in scratch.changed() if name != script.name]
        run.damaged_files = scratch.damaged()
    return run


@contextmanager
def _optional() -> Iterator[None]:
    """Do further runs quietly. If one fails, the report stays as it is."""
    with (
        warnings.catch_warnings(action="ignore"),
        redirect_stderr(io.StringIO()),
        suppress(GMMError),
    ):
        yield


def _judged_again(theirs: Run, ours: Run, comparer: Comparer, run_m: Callable[..., Run]) -> Report:
    """Run the reference again, and leave out what changes."""
    delay = _DELAY
    again = run_m(delay=delay)
    if again.clock_readings != theirs.clock_readings:  # That has ended a loop with a time limit.
        delay = 0
        again = run_m()
    steady = judged(theirs, ours, comparer, again)
    if steady.verdict == "agree" or not theirs.reads_figures:
        return steady
    report = judged(theirs, ours, comparer, run_m(delay=delay, is_varied=True))
    for where in [where for where in report.not_compared if where not in steady.not_compared]:
        del report.not_compared[where]
        why = "it may come from a figure that was not drawn."
        report.not_proved.append(Gap(where.removeprefix("some of ").removeprefix("the "), why))
    return report
