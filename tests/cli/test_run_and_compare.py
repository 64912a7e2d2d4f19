import json
from pathlib import Path

import numpy as np
import pytest

import gmm_matlab_port as gmm
from gmm_matlab_port.octave.verify.program import REFERENCE


def test_the_demo_gives_matlabs_count_and_its_workspace(needs_octave, run):
    assert "count = 135" in run("run -o demo.mat", REFERENCE / "demo.m").out
    assert gmm.load("demo.mat")["L"][-1] == pytest.approx(-5571.177229083078, abs=1e-8)


def test_exit_ends_a_script_and_an_error_writes_nothing(needs_octave, run):
    Path("a.m").write_text("v = 1; exit; v = 2;")
    run("run a.m -o a.mat")
    Path("a.m").write_text("v = 3;\nerror('Stop.');")
    assert run("run a.m -o a.mat", status=2).err == "Error: a.m, line 2: Stop.\n"
    assert gmm.load("a.mat") == {"v": 1}


def test_an_output_never_replaces_the_users_variables_or_an_input(needs_octave, run):
    gmm.save("work.mat", precious=1)
    Path("a.m").write_text("v = 1;")
    assert "--force" in run("run a.m -o work.mat", status=2).err
    assert gmm.load("work.mat") == {"precious": 1}
    run("run a.m -o work.mat --force")
    Path("a.m").write_text("load work; w = v; clear v")
    assert "is an input" in run("run a.m -o work.mat", status=2).err
    Path("a.m").write_text("w = 2; save('work.mat', 'w'); clear w")
    assert "--force" in run("run a.m -o work.mat", status=2).err
    assert gmm.load("work.mat") == {"w": 2}


def test_what_a_script_writes_lands_beside_the_users_own_files(needs_octave, run):
    Path("code").mkdir()
    Path("code/helper.m").write_text("function p = helper()\np = mfilename('fullpath');")
    Path("code/a.m").write_text(
        "places = {which('helper'), which(mfilename), helper(), ...\n"
        "    eval('mfilename(''fullpath'')'), feval(@() mfilename('fullpath')), local()};\n"
        "for n = 1:6, save(fullfile(fileparts(places{n}), num2str(n)), 'n'); end\n"
        "fprintf(fopen('open.txt', 'w'), 'never closed');\n"
        "function p = local(), p = mfilename('fullpath'); end"
    )
    run("run code/a.m")
    assert sorted(path.stem for path in Path("code").glob("*.mat")) == list("123456")
    assert Path("code/open.txt").read_text() == "never closed"


def test_figures_are_drawn_with_their_handles(needs_octave, run):
    Path("a.m").write_text(
        "h = plot([1 2]); h.LineWidth = 3; xlim([0 7]); ax = gca; v = [h.LineWidth, ax.XLim];"
    )
    try:
        run("run a.m --figures out -o a.mat")
    except AssertionError as failure:
        if "needs gnuplot" in str(failure):
            pytest.skip("Octave cannot draw here")
        raise
    assert gmm.load("a.mat")["v"].tolist() == [3, 0, 7]
    assert Path("out/figure1.png").read_bytes().startswith(b"\x89PNG")


def test_a_script_beside_its_translation(needs_octave, run):
    Path("a.m").write_text("tic; x = rand(5, 1);\ns = std(x); y = rand; for i = 1:3, end, t = toc;")
    Path("a.py").write_text(
        "import time\nimport numpy as np\nfrom gmm_matlab_port import *\n"
        "def main():\n"
        "    y = np.zeros(1)\n"
        "    x = rand(5, 1)\n"
        "    s = x.std()\n"
        "    y[0] = np.random.default_rng(0).random()\n"
        "    for i in range(3): t = time.time()\n"
        "    print('noise')\n"
        "if __name__ == '__main__': raise SystemExit(main())\n"
    )
    report = json.loads(run("compare a.m a.py --json", status=1).out)
    found = [(entry["variable"], entry["line"], entry["cause"]) for entry in report["differ"]]
    assert found == [("s", 7, "the divisor n for n - 1"), ("y", 8, None)]
    assert report["agree"] == ["x"] and report["not_compared"].keys() == {"i", "t"}
    assert report["streams_part"] == {
        "reference": {"function": "rand", "place": "a.m, line 2", "draws": 1},
        "python": None,
    }


@pytest.fixture
def workspace(monkeypatch):
    """A reference for which no Octave is needed."""
    monkeypatch.setenv("OCTAVE_EXECUTABLE", "absent")
    gmm.save("a.mat", x=np.array([1.0, 2.0]), tmp1=5)


def test_a_workspace_with_a_tolerance_and_names_to_ignore(workspace, run):
    Path("a.py").write_text("x = [1, 2.001]; tmp1 = 6; extra = 1")
    out = run("compare a.mat a.py --rtol 1e-2 --ignore q,tmp*").out
    assert "Only in Python: extra" in out and out.endswith("agree in the 1 item compared.\n")


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("y = 1", "no variable in common"),
        ("x = [1, 2]\n1 / 0", "a.py, line 2: ZeroDivisionError"),
        ("while True: pass", "time limit"),
    ],
)
def test_trouble_is_never_a_pass(workspace, run, code, message):
    Path("a.py").write_text(code)
    seconds = 1 if "while" in code else 60
    assert message in run(f"compare a.mat a.py --timeout {seconds}", status=2).err


def test_the_report_gives_the_options_that_complete_the_proof(workspace, run):
    gmm.save("a.mat", x=[1, 2], idx=[2, 1, 1], tmp=5, i=3)
    Path("a.py").write_text("x = [1, 2]; labels = [2, 1, 1]\nfor i in range(3): pass")
    options = "--pair idx=labels --ignore tmp,i"
    assert options in run("compare a.mat a.py", status=2).out
    run(f"compare a.mat a.py {options}")
    assert "pairs nothing" in run("compare a.mat a.py --pair labels=idx", status=2).err
    assert "a=b" in run("compare a.mat a.py --pair idx", status=2).err


def test_wrong_files_are_explained(workspace, run):
    assert "comes first" in run("compare a.py a.mat", status=2).err
    assert "no file" in run("compare a.mat absent.py", status=2).err
    assert "live script" in run("run a.mlx", status=2).err
