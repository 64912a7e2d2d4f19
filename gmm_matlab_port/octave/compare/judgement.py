"""From the runs of two scripts to a report: variables, printed text, files, figures and streams."""

from collections.abc import Iterable
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from ..session.draws import first_divergence
from .differences import CHANGES, IGNORED, Comparer, Difference, Finding, Gap
from .figures.pairing import paired_findings, plot_finding
from .printed import PRINTED, printed_findings, steady_lines
from .report import EVERYTHING, Report
from .run import Run
from .values import NotData
from .written_files import Cells, cell_findings

_SHUFFLED = (
    "the reference draws other random numbers in each run. Give it a seed, such as rng(1) for "
    "rng('shuffle'), and Python the same."
)


def judged(theirs: Run, ours: Run, comparer: Comparer, again: Run | None = None) -> Report:
    """Compare two runs. What differs in `again`, a second run of the reference, is left out."""
    again = again or theirs
    report = Report(unchecked=theirs.unchecked)
    report.damaged = sorted({*theirs.damaged_files, *ours.damaged_files, *again.damaged_files})
    if theirs.draws and again.draws and ours.draws:
        if again is not theirs and first_divergence(theirs.draws, again.draws):
            return Report(not_proved=[Gap(EVERYTHING, _SHUFFLED)], damaged=report.damaged)
        report.parting = first_divergence(theirs.draws, ours.draws)
    comparer.remember_sizes(theirs.variables)
    for compare in (_compare_variables, _compare_printed, _compare_files, _compare_figures):
        compare(report, theirs, ours, again, comparer)
    _excuse_steps(report, theirs.steps - {line.variable for line in theirs.printed})
    if not (report.agree or report.differ or report.not_proved):
        report.not_proved.append(Gap(EVERYTHING, "the reference has no result to compare."))
    return report


def _add(report: Report, name: str, findings: Iterable[Finding]) -> None:
    """Enter a result, by its first difference, or else by its gaps, or else as agreeing."""
    gaps = []
    for finding in findings:
        if isinstance(finding, Difference):
            report.differ[name] = finding
            return
        gaps.append(finding)
    report.not_proved += gaps[:5]
    if not gaps:
        report.agree.append(name)


def _compare_variables(
    report: Report, theirs: Run, ours: Run, again: Run, comparer: Comparer
) -> None:
    values = {}
    for name, value in theirs.variables.items():
        if name in theirs.loops:
            report.not_compared[name] = "a loop's variable"
        else:
            left_out = report.steps if name in theirs.steps else report.not_compared
            values[name] = comparer.pruned(name, value, again.variables.get(name), left_out)
    partners, gaps = comparer.partners("", values, ours.variables)
    report.only_in_reference = [gap.where for gap in gaps]
    report.not_proved += [gap for gap in gaps if gap.where not in theirs.steps]
    taken = {*partners.values(), *report.not_compared, *report.steps}
    report.only_in_python = [
        name
        for name, value in ours.variables.items()
        if name not in taken and not isinstance(value, NotData)
    ]
    order = list(ours.variables)
    pairs = sorted(partners.items(), key=lambda pair: order.index(pair[1]))
    for name, other in pairs:
        if comparer.agree(values[name], ours.variables[other]):
            comparer.remember(name, values[name])
            report.agree.append(name)
    for name, other in pairs:
        if name in report.agree:
            continue
        findings = comparer.findings(name, values[name], ours.variables[other])
        if other in ours.loops:
            findings = iter([Gap(name, f"Python's {other} is a loop's variable.")])
        if name in theirs.steps:
            _add_step(report, name, findings)
        else:
            _add(report, name, findings)
        if name in report.differ:
            report.lines[name] = ours.lines.get(other, 0)


def _add_step(report: Report, name: str, findings: Iterable[Finding]) -> None:
    """List a step that differs only by conventions, or cannot be compared. Enter any other."""
    for finding in findings:
        if isinstance(finding, Difference) and not finding.convention:
            report.steps.pop(name, None)
            report.differ[name] = finding
            return
        report.steps.setdefault(name, getattr(finding, "convention", "cannot be compared"))


def _excuse_steps(report: Report, steps: set[str]) -> None:
    """Where nothing but steps differs, the scripts are not proved to differ."""
    has_diverged = report.parting and not report.parting.only_stops
    if report.differ.keys() <= steps and not has_diverged:
        for name, difference in report.differ.items():
            what = str(difference).removeprefix(f"{name}: ")
            report.not_proved.append(Gap(name, f"this step differs, and no result does: {what}"))
        report.differing_steps = list(report.differ)
        report.differ = {}


def _compare_printed(
    report: Report, theirs: Run, ours: Run, again: Run, comparer: Comparer
) -> None:
    lines = steady_lines(theirs.printed, again.printed)
    if lines != theirs.printed:
        report.not_compared[f"some of the {PRINTED}"] = CHANGES
    if lines:
        compared = {*report.agree, *report.differ}
        _add(report, PRINTED, printed_findings(lines, ours.printed, compared, comparer.tolerance))


def _compare_files(report: Report, theirs: Run, ours: Run, again: Run, comparer: Comparer) -> None:
    figure_files = set()
    for name in theirs.saved_figures:
        # Python cannot write MATLAB's own format, which is also the default.
        pattern = f"{name.removesuffix('.fig')}.*" if Path(name).suffix in ("", ".fig") else ""
        found = {file for file in ours.files if file == name or fnmatchcase(file, pattern)}
        figure_files |= found
        if not (found or comparer.ignores(name)) and theirs.plots:
            report.not_proved.append(Gap(name, "Python does not save this figure."))
    for name, content in theirs.files.items():
        if comparer.ignores(name):
            report.not_compared[name] = IGNORED
        elif name not in ours.files:
            report.not_proved.append(Gap(name, "Python does not write this file."))
        else:
            repeated = again.files.get(name, content)
            findings = _file_findings(report, name, content, ours.files[name], repeated, comparer)
            _add(report, name, findings)
    expected = {*theirs.files, *theirs.changed_files, *figure_files}
    for name in ours.changed_files:
        if name not in expected and not comparer.ignores(name):
            report.not_proved.append(Gap(name, "Python alone changes or removes this file."))


def _file_findings(
    report: Report, name: str, theirs: Any, ours: Any, again: Any, comparer: Comparer
) -> Iterable[Finding]:
    if type(theirs) is not type(ours) or isinstance(theirs, bytes):
        is_same = type(theirs) is type(ours) and ours == theirs
        return [] if is_same else [Gap(name, "the files have other bytes, and cannot be read.")]
    if isinstance(theirs, Cells):
        if again != theirs:
            report.not_compared[f"some of {name}"] = CHANGES
        return cell_findings(name, theirs, ours, again, comparer.tolerance)
    return comparer.findings(name, comparer.pruned(name, theirs, again, report.not_compared), ours)


def _compare_figures(
    report: Report, theirs: Run, ours: Run, again: Run, comparer: Comparer
) -> None:
    repeated = again.plots if len(again.plots) == len(theirs.plots) else theirs.plots
    findings = paired_findings(theirs.plots, ours.plots, comparer)
    for plot, other, finding in zip(theirs.plots, repeated, findings, strict=True):
        if (
            finding
            and other is not plot
            and isinstance(plot_finding(plot, other, comparer), Difference)
        ):
            report.not_compared[plot.place] = CHANGES
        else:
            _add(report, plot.place, filter(None, [finding]))
    if theirs.plots:
        report.not_compared["the colours and labels of figures"] = "only data are compared"
