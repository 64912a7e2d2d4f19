"""The manual's examples run, print what they say, and link to what exists."""

import re
import runpy
import shlex

import pytest

from gmm_matlab_port.cli import main
from tests.helpers import ROOT

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(page):
    return re.findall(
        r"^```(python|sh)\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.MULTILINE
    )


@pytest.mark.parametrize("page", list(filter(blocks, PAGES)), ids=lambda page: page.name)
def test_a_pages_examples(page, capsys):
    namespace = {}
    for language, code in blocks(page):
        if language == "python":
            exec(compile(code, page.name, "exec"), namespace)
            printed = capsys.readouterr().out
            for promised in re.findall(r"^# prints: (.*)", code, re.MULTILINE):
                assert promised in printed
            continue
        for line in code.splitlines():
            program, *arguments = shlex.split(line, comments=True)
            with pytest.raises(SystemExit) as caught:
                main(arguments)
            assert (program, caught.value.code or 0) == ("gmm-port", 0), capsys.readouterr().err


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    for target, anchor in re.findall(r"\]\(([^)#]+)#?([^)]*)\)", page.read_text("utf-8")):
        assert (page.parent / target).exists()
        if anchor:
            headings = re.findall(
                r"^#+ (.*)", (page.parent / target).read_text("utf-8"), re.MULTILINE
            )
            assert anchor in [heading.lower().replace(" ", "-") for heading in headings]


def run_example(name):
    return runpy.run_path(str(ROOT / "examples" / f"{name}.py"))


@pytest.mark.filterwarnings("ignore:Class True has 1 outlier")
def test_the_figures_on_balancing_are_those_of_the_example(capsys):
    run_example("balance_classes")
    quoted = re.findall(r"\| (\d\.\d+)(?= \|)", (ROOT / "docs" / "augment.md").read_text("utf-8"))
    found = re.findall(r"\d\.\d+", capsys.readouterr().out)
    assert found == quoted


def test_malignant_tumours_stand_out(capsys):
    run_example("find_anomalies")
    benign, malignant = map(float, re.findall(r"([\d.]+)%", capsys.readouterr().out))
    assert benign < 10 and malignant > 60


def test_filling_missing_values_beats_the_simpler_imputers(capsys):
    run_example("fill_missing_values")
    mixture, *others = map(float, re.findall(r"\d\.\d+", capsys.readouterr().out))
    assert mixture < min(others)


def test_a_mixture_beats_kmeans_on_stretched_clusters(capsys):
    run_example("mixture_beside_kmeans")
    kmeans, mixture = map(float, re.findall(r"\d\.\d+", capsys.readouterr().out))
    assert mixture > kmeans + 0.1


def test_the_segmentation_is_near_the_photograph():
    found = run_example("segment_photograph")
    photograph = found["photograph"] / 255
    assert ((found["painted"] - photograph) ** 2).mean() < 0.2 * photograph.var()
