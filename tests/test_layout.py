"""A reader finds each function by its name, and imports never run in a circle."""

import graphlib
import re

import grimp
import pytest

import gmm_matlab_port as gmm
from gmm_matlab_port import estimator, octave
from gmm_matlab_port.cli import app
from tests.helpers import ROOT

FAMILIES = {
    "fcontour": {"fsurf", "ezcontour", "ezsurf"},
    "errors": {"GMMError", "GMMWarning"},
    "exception": {"Expectation"},
    "rand": {"randn", "randi", "normrnd", "unifrnd", "exprnd", "lognrnd"},
    "randg": {"gamrnd", "chi2rnd", "trnd", "betarnd"},
    "poissrnd": {"binornd", "unidrnd"},
    "mvnrnd": {"wishrnd", "iwishrnd"},
    "randsample": {"datasample"},
    "cvpartition": {"training", "test", "repartition"},
    "rng": {"RandStream"},
}


@pytest.mark.parametrize("name", gmm.__all__)
def test_a_public_name_lives_in_its_own_file_or_its_familys(name):
    file = getattr(gmm, name).__module__.rpartition(".")[2]
    assert file == name.lower() or name in FAMILIES.get(file, ())


def test_a_command_lives_in_its_own_file():
    for command in app.registered_commands:
        function = command.callback
        assert function.__module__ == f"gmm_matlab_port.cli.commands.{function.__name__}"


def test_no_files_import_each_other_even_indirectly():
    graph = grimp.build_graph("gmm_matlab_port", cache_dir=None)
    imports = {name: graph.find_modules_directly_imported_by(name) for name in graph.modules}
    order = list(graphlib.TopologicalSorter(imports).static_order())  # Raises on a circle.
    assert order.index("gmm_matlab_port.errors") < order.index("gmm_matlab_port.core.fitting.em")


def test_the_manual_has_one_line_for_each_public_name():
    page = (ROOT / "docs" / "functions.md").read_text("utf-8")
    inner = [
        f"{m.__name__.split('.')[1]}.{name}" for m in (estimator, octave) for name in m.__all__
    ]
    assert sorted(re.findall(r"(?m)^\| `([\w.]+)` \|", page)) == sorted([*gmm.__all__, *inner])
