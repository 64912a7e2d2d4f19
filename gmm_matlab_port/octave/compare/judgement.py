"""From the runs of two scripts to a report: variables, files, printed numbers and streams."""

from typing import Any

import numpy as np

from ...errors import counted, listed
from ..session.draws import first_divergence
from .differences import CHANGES, IGNORED, Comparer, Gap
from .printed import changed, missing, numbers_in, words_in
from .report import EVERYTHING, PRINTED, Report
from .run import Run
from .values import NotData, has_data

_SHUFFLED = (
    "the reference draws other random numbers in each run. Give it a seed, such as rng(1) for "
    "rng('shuffle'), and Python the same."
)


def judged(theirs: Run, ours: Run, comparer: Comparer, again: Run | None = None) -> Report:
    """Compare two runs. What differs in `again`, a second run of the reference, is left out."""
    report, again = Report(unchecked=theirs.unchecked), again or theirs
    if theirs.draws and again.draws and ours.draws:
        if again is not theirs and first_divergence(theirs.draws, again.draws):
            return Report(not_proved=[Gap(EVERYTHING, _SHUFFLED)])
        report.parting = first_divergence(theirs.draws, ours.draws)
    loops = theirs.loops if theirs.draws else _loops_of_workspace(theirs, ours, comparer)
    left_out, others = report.not_compared, again.variables | again.files
    results = {
        name: comparer.pruned(name, value, others.get(name), left_out)
        for name, value in _results(theirs, ours, loops, comparer).items()
    }
    _compare_values(report, results, ours, comparer)
    for name, content in theirs.files.items():
        if comparer.ignores(name):
            left_out[name] = IGNORED
        elif isinstance(content, bytes):
            _compare_file(report, name, content, ours.files.get(name), again.files.get(name))
    _compare_printed(report, theirs, ours, again)
    if theirs.reads_figures:  # What changed may then be a true result, and not only a time.
        for where in [where for where, why in left_out.items() if why != IGNORED]:
            del left_out[where]
            report.not_proved.append(Gap(where, "it may come from a figure that was not drawn."))
    if not (report.agree or report.differ or report.not_proved):
        report.not_proved.append(Gap(EVERYTHING, "the reference has no result to compare."))
    left_out |= {name: "a loop's variable" for name in theirs.variables if name in loops}
    report.only_in_python = [name for name in report.only_in_python if name not in left_out]
    return report


def _loops_of_workspace(theirs: Run, ours: Run, comparer: Comparer) -> set[str]:
    """Return Python's loop variables that the workspace has, counted from 1."""
    counters = {n: v for n in ours.loops if isinstance(v := ours.variables.get(n), np.ndarray)}
    return {
        n
        for n, v in counters.items()
        if not v.ndim and comparer.agree(np.asarray(v + 1), theirs.variables.get(n))
    }


def _results(theirs: Run, ours: Run, loops: set[str], comparer: Comparer) -> dict[str, Any]:
    """Return the variables, and the .mat files, but for mere copies that Python does not save."""
    results = {name: value for name, value in theirs.variables.items() if name not in loops}
    for file, saved in theirs.files.items():
        for name, value in saved.items() if isinstance(saved, dict) else ():
            final = theirs.variables.get(name)
            is_no_result = name in loops or not has_data(final)
            if not is_no_result and (file in ours.files or not comparer.agree(value, final)):
                results.setdefault(file, {})[name] = value
    return results


def _compare_values(report: Report, results: dict[str, Any], ours: Run, comparer: Comparer) -> None:
    values = ours.variables | {n: v for n, v in ours.files.items() if isinstance(v, dict)}
    partners, gaps = comparer.partners("", results, values)
    report.not_proved, report.only_in_reference = gaps, [gap.where for gap in gaps]
    report.only_in_python = [
        name
        for name, value in ours.variables.items()
        if name not in partners.values() and not isinstance(value, NotData)
    ]
    order = {name: place for place, name in enumerate(values)}
    names = sorted(partners, key=lambda name: order[partners[name]])
    report.agree = [name for name in names if comparer.agree(results[name], values[partners[name]])]
    for name in report.agree:
        comparer.remember(name, results[name])
    for name in (name for name in names if name not in report.agree):
        other = partners[name]
        if other in ours.loops:
            report.not_proved.append(Gap(name, f"Python's {other} is a loop's variable."))
            continue
        for finding in comparer.findings(name, results[name], values[other]):
            if not isinstance(finding, Gap):
                report.differ[name], report.lines[name] = finding, ours.lines.get(other, 0)
                break
            report.not_proved.append(finding)


def _compare_file(report: Report, name: str, content: bytes, ours: Any, again: Any) -> None:
    """Compare a file by its bytes or, if it is text, by its words and its numbers in order."""
    is_same = ours == content
    if not is_same and isinstance(ours, bytes) and b"\0" not in content:
        texts = [(data or b"").decode("latin-1") for data in (content, ours, again)]
        first, second, repeated = map(numbers_in, texts)
        if left_out := changed(first, repeated):
            report.not_compared[name] = f"{CHANGES} in {counted(len(left_out), 'number')}"
        # Both ways, since csvwrite's 1.5 is not short for 1.54.
        unequal = changed(first, second) | changed(second, first)
        is_alike = len(first) == len(second) and words_in(texts[0]) == words_in(texts[1])
        is_same = is_alike and len(left_out) < len(first) and unequal <= left_out
    if is_same:
        report.agree.append(name)
    elif ours is None:
        report.not_proved.append(Gap(name, "Python does not write this file."))
    else:
        report.not_proved.append(Gap(name, "the two files have other contents."))


def _compare_printed(report: Report, theirs: Run, ours: Run, again: Run) -> None:
    first, second = numbers_in(theirs.printed), numbers_in(ours.printed)
    left_out = set() if again is theirs else changed(first, numbers_in(again.printed))
    if left_out:
        report.not_compared[PRINTED] = f"{len(left_out)} of them: {CHANGES}"
    checked = {*report.agree, *report.differ}
    steady = {(name, text) for name, text in again.displayed if name in checked}
    displayed = sum(len(numbers_in(shown[1])) for shown in theirs.displayed if shown in steady)
    if len(first) - len(left_out) <= (0 if second else displayed):
        return
    if absent := missing(first, second, left_out):
        numbers, line = listed((number.text for number in absent), "or", 5), absent[0].line
        why = f"Python does not print {numbers} like the reference: {line.strip()[:80]!r}."
        report.not_proved.append(Gap(PRINTED, why))
    else:
        report.agree.append(PRINTED)
