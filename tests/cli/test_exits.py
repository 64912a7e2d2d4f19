"""Nothing is lost, and failure shows."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import gmm_matlab_port as gmm
from gmm_matlab_port.files import write
from tests.helpers import ROOT

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX pipes and signals")


@pytest.fixture(autouse=True)
def _files(_fresh_session):
    gmm.save("model.mat", gmm.gmdistribution([[0, 0], [4, 4]], [1, 1]))


def run_apart(line, stdout, unbuffered="", **options):
    return subprocess.run(
        [sys.executable, "-m", "gmm_matlab_port", *line.split()],
        stdout=stdout,
        stderr=subprocess.PIPE,
        text=True,
        env=os.environ | {"PYTHONPATH": str(ROOT), "PYTHONUNBUFFERED": unbuffered},
        **options,
    )


@pytest.mark.parametrize("command", ["generate model.mat -n 5", "fit data.csv -k 1"])
def test_a_users_mat_file_is_replaced_only_by_force(run, command):
    run("example data.csv")
    gmm.save("work.mat", precious=[1, 2, 3])
    assert "--force" in run(f"{command} -o work.mat", status=2).err
    assert list(gmm.load("work.mat")) == ["precious"]
    run(f"{command} -o work.mat --force")
    run(f"{command} -o work.mat")


def test_a_write_protected_file_is_not_replaced(run):
    Path("kept.csv").write_text("mine")
    Path("kept.csv").chmod(0o444)
    assert "write-protected" in run("generate model.mat -o kept.csv", status=2).err
    assert Path("kept.csv").read_text() == "mine"


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a full device")
def test_a_full_disk_is_a_failure():
    with Path("/dev/full").open("w") as full:
        ended = run_apart("show model.mat", full)
    assert (
        ended.returncode == 2
        and "No space left" in ended.stderr
        and "Exception" not in ended.stderr
    )


@posix_only
def test_a_write_that_is_cut_short_is_a_failure():
    import resource

    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (200_000, 200_000))

    with Path("half.csv").open("w") as file:
        ended = run_apart("generate model.mat -n 9000", file, "1", preexec_fn=limit_files)
    assert ended.returncode == 2 and Path("half.csv").stat().st_size == 200_000


@posix_only
def test_a_closed_pipe_is_not_a_difference():
    reader, writer = os.pipe()
    os.close(reader)
    ended = run_apart("show model.mat", writer)
    os.close(writer)
    assert (ended.returncode, ended.stderr) == (141, "")


@posix_only
def test_sigterm_leaves_no_draft(run, monkeypatch):
    def interrupted(path, _):
        path.write_text("half")
        signal.raise_signal(signal.SIGTERM)

    monkeypatch.setattr(write, "write_table", interrupted)
    run("generate model.mat -o new.csv", status=143)
    assert [path.name for path in Path().iterdir()] == ["model.mat"]


def test_a_figure_needs_no_window_system(run, monkeypatch):
    import matplotlib

    run("example data.csv")
    monkeypatch.setitem(matplotlib.rcParams, "backend", "tkagg")
    run("fit data.csv -k 1 --plot fit.png")
    assert matplotlib.get_backend() == "agg" and Path("fit.png").exists()
