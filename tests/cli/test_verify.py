import shutil
import subprocess
from pathlib import Path

import psutil
import pytest

from gmm_matlab_port.octave.session.installation import find_octave
from gmm_matlab_port.octave.verify.program import REFERENCE

pytestmark = pytest.mark.usefixtures("needs_octave")

# Files with the original's quirks: W is k-by-k, all of L is plotted, and figures always open.
QUIRKY = {
    "Init_Kmeans": """function [W, M, V] = Init_Kmeans(X, k)
[idx, C] = kmeans(X, k); W = zeros(k); M = C';
for j = 1:k, W(j) = mean(idx == j); V(:, :, j) = cov(X(idx == j, :)); end
""",
    "Init_Random": """function [W, M, V] = Init_Random()
W = [0.2 0.3 0.5]; M = [3 9 16; 3 16 9]; V = repmat(5 * eye(2), [1 1 3]);
""",
    "draw": """function draw(L1, L2, L3, count1, count2, count3)
figure; plot(1:count1 - 1, L1, 'r--*'); hold on
plot(1:count2 - 1, L2, 'b--o', 1:count3 - 1, L3, 'g--+'); legend('kmeans', 'random1', 'random2');
""",
    "Generate_Sample": """function X = Generate_Sample(mean, covariance, n, partion)
X = []; figure(1); hold on
for j = 1:numel(partion)
    block = mvnrnd(mean(j, :), covariance(:, :, j), n * partion(j));
    plot(block(:, 1), block(:, 2), 'r*'); X = [X; block];
end
xlabel('x1'); grid on
""",
}


def folder(**files):
    Path("mine").mkdir()
    for name, text in files.items():
        Path("mine", f"{name}.m").write_text(text)


def reference(name):
    return (REFERENCE / f"{name}.m").read_text()


def octaves():
    return [
        child for child in psutil.Process().children(recursive=True) if "octave" in child.name()
    ]


def test_a_partial_copy_with_the_originals_quirks_agrees(run):
    folder(**QUIRKY, demo=reference("demo").replace("k = 3;", "clear all; close all; clc; k = 3;"))
    before = octaves()
    out = run("verify --matlab-dir mine").out
    assert out.count("not in the folder") == 3 and "both sides use it" in out
    assert "agree in the 5 functions" in out
    assert octaves() == before


def test_a_mismatch_and_an_error_fail(run):
    folder(
        Maximization=reference("Maximization").replace("/ N(j)", "/ (N(j) - 1)"),
        Exception="function (",
    )
    out = run("verify --matlab-dir mine", status=1).out
    assert "MISMATCH in V" in out and "disagree in Exception and Maximization" in out


def test_an_endless_loop_is_ended(run):
    folder(Init_Random2="function [W, M, V] = Init_Random2()\nwhile true, end\n")
    before = octaves()
    assert "time limit" in run("verify --matlab-dir mine --timeout 2", status=2).err
    assert octaves() == before


def test_without_octave_or_files_it_says_what_to_do(run, monkeypatch):
    assert "not a folder with any of" in run("verify --matlab-dir absent", status=2).err
    monkeypatch.setattr(shutil, "which", lambda _: None)
    assert "Install it" in run("verify", status=2).err


def test_the_exported_script_runs_under_octave(run):
    run("verify --export out")
    command = [find_octave(), "--quiet", "--no-history", "gmm_port_rules.m"]
    out = subprocess.run(command, cwd="out", capture_output=True, text=True, check=True).stdout
    verdicts = [line for line in out.splitlines() if line.startswith(("PASS  ", "FAIL  "))]
    assert f"of {len(verdicts)} rules hold" in out and "parse error" not in out
    assert "PASS  kmeans: EmptyAction 'error'" in verdicts
    assert any(line.startswith("FAIL  randperm: k = n: got [") for line in verdicts)


def test_the_exported_script_holds_the_ports_own_values(run):
    run("verify --export out")
    out = run("run out/gmm_port_rules.m").out
    assert "FAIL" not in out and f"{out.count('PASS')} rules hold" in out
