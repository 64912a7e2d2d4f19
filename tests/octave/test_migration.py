"""The pairs in examples/migration agree, and each slip planted in them is named."""

import io
import shutil
from contextlib import redirect_stdout
from functools import cache
from pathlib import Path

import pytest

from gmm_matlab_port.octave import compare_scripts
from gmm_matlab_port.octave.compare.differences import Comparer
from gmm_matlab_port.octave.compare.judgement import judged
from gmm_matlab_port.octave.compare.printed import lines_in
from gmm_matlab_port.octave.compare.python_script import Wanted, traced
from gmm_matlab_port.octave.compare.reference_script import Setup, run_reference
from gmm_matlab_port.octave.compare.values import plain_name
from gmm_matlab_port.octave.session.scratch import Scratch
from tests.helpers import ROOT

EXAMPLES = ROOT / "examples" / "migration"
pytestmark = pytest.mark.filterwarnings("ignore:.*non-interactive")


@pytest.fixture(scope="module")
def compare(needs_octave):
    @cache
    def reference(name):
        with Scratch() as scratch:
            return run_reference(EXAMPLES / f"{name}.m", scratch, Setup(60, ignore_figures=True))

    def compare_with(name, old="", new=""):
        """Return the report, and the line that was changed."""
        text, script = (EXAMPLES / f"{name}.py").read_text(), Path(f"{name}.py").resolve()
        script.write_text(text.replace(old, new, 1))
        shutil.copy(EXAMPLES / "eruption_model.mat", ".")
        theirs = reference(name)
        with redirect_stdout(io.StringIO()) as printed:
            ours = traced(script, Wanted(set(map(plain_name, theirs.variables)), ()))
        ours.printed = lines_in(printed.getvalue())
        report = judged(theirs, ours, Comparer(None, 0))
        return report, text[: text.index(old)].count("\n") + 1

    return compare_with


@pytest.mark.parametrize("name", sorted(path.stem for path in EXAMPLES.glob("*.m")))
def test_a_pair_agrees(needs_octave, name):
    report = compare_scripts(EXAMPLES / f"{name}.m", EXAMPLES / f"{name}.py")
    assert report.verdict == "agree" and not report.parting, report
    assert len(report.agree) >= (8 if name.startswith("table") else 10)
    assert ("axes 1 of figure 1" in report.agree) == (
        "plt" in (EXAMPLES / f"{name}.py").read_text()
    )


@pytest.mark.parametrize(
    ("name", "old", "new", "step", "convention"),
    [
        ("segment_image", '-1, 3, order="F"', "-1, 3", "pixels", "the order of axes or entries"),
        ("score_new_rows", "13.8) + 1", "13.8)", "unusual", "indices from 0"),
    ],
)
def test_an_error_that_looks_like_a_convention_shows_in_a_result(
    compare, name, old, new, step, convention
):
    report, _ = compare(name, old, new)
    assert report.verdict == "differ" and report.steps[step] == convention


@pytest.mark.parametrize(
    ("name", "old", "new", "variable", "cause"),
    [
        ("model_per_class", "(ytest, predicted)", "(predicted, ytest)", "confusion", "transposed"),
        ("segment_image", 'width, order="F"', "width", "segments", "reshaped by rows"),
        ("segment_image", 'width, 3, order="F"', "width, 3", "painted", "reshaped by rows"),
        ("handwritten_em", "argmax(axis=1) + 1", "argmax(axis=1)", "labels", "indices off by one"),
        ("model_per_class", "X[order[180:] - 1]", "X[order[180:] % 250]", "Xtest", "indices off"),
        ("choose_k", "axis=0, ddof=1", "axis=0", "scale", "the divisor n for n - 1"),
        ("choose_k", "raw.mean(axis=0)", "raw.mean()", "centre", "reduced over everything"),
        ("choose_k", "raw.std(axis=0, ddof=1)", "raw.std()", "scale", "reduced over everything"),
        ("segment_image", "cluster(gm, pixels)", "4 - cluster(gm, pixels)", "labels", "labels in"),
        ("choose_k", "gm.mu * scale", "gm.mu[::-1] * scale", "summary", "components in another"),
        ("model_per_class", "== ytest", "== ytest[:, None]", "correct", "broadcast to n-by-n"),
        (
            "score_new_rows",
            '-grade, kind="stable")',
            'grade, kind="stable")[::-1]',
            "ranking",
            "ties",
        ),
    ],
)
def test_a_planted_slip_is_named_at_its_variable(compare, name, old, new, variable, cause):
    report, line = compare(name, old, new)
    first, difference = next(iter(report.differ.items()))
    assert (first, report.lines[first]) == (variable, line)
    assert difference.cause.name.startswith(cause)
    assert str(report).startswith(f"First difference, at line {line}, {variable}")


@pytest.mark.parametrize(
    ("name", "old", "new", "theirs", "advice"),
    [
        ("handwritten_em", "Replicates=4", "Replicates=3", "line 16: kmeans", "same draws"),
        (
            "model_per_class",
            "0.4 * randn(150, 2)",
            "0.4 * randn(1, 2)",
            "line 5: randn",
            "same draws",
        ),
        (
            "model_per_class",
            "rand(150, 1)",
            "np.linspace(0, 1, 150)[:, None]",
            "line 4: rand",
            "same",
        ),
    ],
)
@pytest.mark.filterwarnings("ignore::gmm_matlab_port.GMMWarning")
def test_the_call_at_which_the_streams_part_is_named(compare, name, old, new, theirs, advice):
    report, line = compare(name, old, new)
    assert f"{name}.m, {theirs} draws" in str(report) and advice in report.parting.advice
    assert report.parting.python.place == f"{name}.py, line {line + ('linspace' in new)}"


def test_one_call_for_many_numbers_is_no_parting(compare):
    report, _ = compare("model_per_class", "rand(150, 1)", "np.c_[[rand() for _ in range(150)]]")
    assert report.verdict == "agree" and not report.parting


def test_another_seed_is_suspected(compare):
    report, _ = compare("score_new_rows", "rng(2)", "rng(3)")
    assert report.parting.python.function == "random" and "seeds" in report.parting.advice


def test_a_line_that_failed_has_computed_nothing(compare):
    report, _ = compare("choose_k", "Replicates=2", "Replicates=2, RegularizationValue=0.1")
    assert next(iter(report.differ)) == "models"
