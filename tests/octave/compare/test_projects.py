"""Two whole projects with the errors that were planted in them, and small pairs."""

import json

import pytest

from scripts.mutate_translations import PROJECTS, Pair, pairs, remembering_the_reference, report_on

NAMES = {"em": "run_em", "spikes": "sort_spikes"}
ERRORS = json.loads((PROJECTS / "slips.json").read_text())
SMALL = json.loads((PROJECTS / "pairs.json").read_text())
# One of each kind. The script that plants errors tries many more.
QUICK = (
    "helper: ddof",
    "helper: ridge",
    "wrong variable",
    "plot: BIC",
    "figure never",
    "print: last",
)


@pytest.fixture(scope="module")
def projects(needs_octave):
    with remembering_the_reference():
        yield {short: pairs()[name] for short, name in NAMES.items()}


@pytest.mark.parametrize("name", NAMES)
def test_a_right_translation_agrees(projects, name):
    report = report_on(projects[name])
    assert report.verdict == "agree", report
    assert {"printed text", "axes 2 of figure 1"} <= set(report.agree)


@pytest.mark.parametrize(
    "error", [error for error in ERRORS if error["what"].startswith(QUICK)], ids=lambda e: e["what"]
)
def test_an_error_never_agrees_and_its_function_is_named(projects, error):
    pair = projects[error["project"]]
    text = pair.files[error["file"]].replace(error["old"].encode(), error["new"].encode(), 1)
    report = report_on(pair._replace(files=pair.files | {error["file"]: text}))
    assert report.verdict != "agree"
    assert (report.faulty_call and report.faulty_call.function) == error["function"]


@pytest.mark.parametrize("case", SMALL, ids=lambda case: case["name"])
def test_a_small_pair(needs_octave, case):
    files = {name: text.encode() for name, text in case["files"].items()}
    verdict = report_on(Pair("a", files, {}, [])).verdict
    assert verdict != "agree" if case["right"] == "not agree" else verdict == case["right"]
