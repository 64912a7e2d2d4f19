"""No wrong translation agrees, and each right one does."""

import json
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import gmm_matlab_port as gmm
from gmm_matlab_port.octave import compare_scripts
from scripts.mutate_translations import pairs, trial

pytestmark = pytest.mark.usefixtures("needs_octave")
DATA = "rng(1); X = [randn(50, 2); randn(50, 2) + 5];\n"
IMPORTS = "import time\nimport numpy as np\nfrom gmm_matlab_port import *\n"
PY_DATA = "rng(1); X = np.vstack([randn(50, 2), randn(50, 2) + 5])\n"


def compare(m, py, **options):
    Path("a.m").write_text(m)
    Path("a.py").write_text(IMPORTS + py)
    return compare_scripts("a.m", "a.py", **options)


def gaps(report):
    return [gap.where for gap in report.not_proved]


def test_names_are_paired_only_where_that_is_certain():
    report = compare(
        "GMModel = 1; N = 2; n_ = 3; low = 4.5; high = 5.5; s.A_b = 6; s.c = 7; s.f = @sin;\n"
        "for k = 1:2, end, k = 9; for j = 1:2, end\n"
        "f = @cos; h = figure; m = containers.Map(); fid = fopen('a.m');",
        "gm_model = 1; n = 2; top = 4.5; bottom = 5.5; s = {'ab': 6, 'extra': 0}; m = {}\n"
        "for k in range(2): pass",
    )
    assert report.verdict == "not proved" and report.agree == ["GMModel"]
    assert sorted(gaps(report)) == ["N", "high", "k", "low", "m", "n_", "s.c"]
    assert report.options[:2] == ["--pair", "N=n,high=bottom,low=top"]


@pytest.mark.parametrize(("value", "verdict"), [(1.5, "agree"), (2.5, "differ")])
def test_a_map_is_compared_with_a_dict(value, verdict):
    report = compare("m = containers.Map(); m('k = 2') = 1.5;", f"m = {{'k = 2': {value}}}")
    assert report.verdict == verdict


@pytest.mark.parametrize(
    ("m", "py"),
    [
        ("out.score = 1.5; out.fid = fopen('a.m');", "out = {'score': 2.5}"),
        ("out = fopen('a.m') > 0;", "out = False"),
        ("out = 1.5; try, x = 1; catch out, end", "out = 2.5"),
    ],
)
def test_a_result_is_not_taken_for_a_file_identifier_or_an_error(m, py):
    report = compare(f"x = 1; try, error('a:b', 'c'); catch e, end\n{m}", f"x = 1; {py}")
    assert list(report.differ) == ["out"] and "e" not in gaps(report)


def test_only_the_entries_that_change_are_left_out():
    report = compare(
        "tic; r.s = 1.5; r.secs = toc; row = [3, toc]; rows = {4, toc}; t = toc; start = tic;",
        "r = {'s': 2.5, 'secs': 9}; row = [3, 9]; rows = [5, 9]; t = time.time()",
    )
    assert [found.where for found in report.differ.values()] == ["r.s", "rows{1}"]
    assert report.agree == ["row"] and not report.not_proved
    assert report.not_compared.keys() == {"r.secs", "row", "rows{2}", "t", "start"}


def test_what_changes_in_python_alone_differs():
    report = compare("x = 0.5; t = 0.5;", "x = np.random.default_rng().random(); t = time.time()")
    assert list(report.differ) == ["x", "t"]


def test_after_a_shuffle_nothing_is_proved():
    report = compare("rng('shuffle'); n = 3; ok = rand < 2;", "n = 3; ok = True")
    assert report.verdict == "not proved" and "shuffle" in str(report)


@pytest.mark.filterwarnings("ignore::gmm_matlab_port.GMMWarning")
def test_values_of_a_figure_that_was_not_drawn_are_not_compared():
    report = compare(
        "x = 1:4; h = histogram(x, 2); c = h.FaceColor; counts = get(h, 'Values');"
        "most = max(counts);",
        "x = [1, 2, 3, 4]; c = [1, 0, 0]; counts = [2, 2]; most = 2",
        ignore_figures=True,
    )
    assert not report.differ and {"c", "most"} <= set(gaps(report))


@pytest.mark.parametrize(
    ("m", "py", "verdict"),
    [
        ("x = [1.5 2]\ns.a = true\ndisp(x')", "x = [1.5, 2]; s = {'a': True}", "agree"),
        ("x = [1.5 2]; x * 2", "x = [1.5, 2]", "not proved"),
        ("x = [1.5 2]", "x = [1.5, 2]; print(3)", "not proved"),
        ("a = 1\nb = 2", "a, b = 1, 2; print('a =', b); print('b =', a)", "differ"),
        (
            "S = reshape(1:12, 2, 3, 2) / 7; disp(2 * S)",
            "print(np.arange(1, 13).reshape(2, 3, 2, order='F') / 3.5)",
            "agree",
        ),
        ("tic; x = 1; toc", "x = 1", "agree"),
        ("x = 1; disp(x > 0); tic; toc", "x = 1; print(False)", "differ"),
        (
            "disp(1000 * pi * (1:12)); c = {7, 'a'}",
            "print(1000 * np.pi * np.arange(1, 13))\nc = [7, 'a']; print(c)",
            "agree",
        ),
        ("x = 1; tic; fprintf('%.0f s\\n', toc);", "x = 1; print('3 s')", "agree"),
        ("x = 1; tic; t = toc; fprintf('%.1f\\n', 0);", "x = 1; print(0.5)", "differ"),
        (
            "x = 1; tic; for i = 1:3, if toc > 5, break, end, end, disp(2 * i)",
            "x = 1; print(5)",
            "differ",
        ),
        ("tic; row = [3, toc]\nfprintf('%d', 42);", "row = [3, 9]", "not proved"),
        ("for x = 1:2, y = x / 4, end", "y = 0.5", "not proved"),
        ("disp('Nothing')", "", "not proved"),
    ],
)
def test_printed_numbers(m, py, verdict):
    assert compare(m, py).verdict == verdict


def test_files_that_are_written_are_results():
    report = compare(
        "x = [1.5 2]; csvwrite('same.csv', x * 2); csvwrite('other.csv', x * 3);"
        "csvwrite('no.csv', x);"
        "y = 1; save('old.mat', 'y'); y = 2; save('copy.mat'); z = 5; save('z.mat', 'z'); clear z",
        "x = np.array([1.5, 2]); y = 2; np.savetxt('same.csv', [x * 2], delimiter=',')\n"
        "np.savetxt('other.csv', x[::-1] * 3); save('z.mat', z=6)",
    )
    assert "same.csv" in report.agree and sorted(report.differ) == ["other.csv", "z.mat"]
    assert sorted(gaps(report)) == ["copy.mat", "no.csv", "old.mat"]


def test_a_short_number_in_a_file_does_not_stand_for_its_neighbours():
    report = compare("csvwrite('a.csv', [1.5; 2.5]);", "np.savetxt('a.csv', [1.54, 2.46])")
    assert list(report.differ) == ["a.csv"]


def test_the_first_call_that_differs_is_named_though_its_numbers_are_the_same():
    report = compare(
        DATA + "for c = 1:3, for k = 2:4, kmeans(X, k); end, fitgmdist(X, 2); end",
        PY_DATA + "for c in range(3): kmeans(X, 2); kmeans(X, 3); fitgmdist(X, 2)",
    )
    assert report.verdict == "differ" and not report.differ
    assert [call.function for call in report.parting[:2]] == ["kmeans", "fitgmdist"]


def test_one_side_may_stop_drawing_sooner():
    assert compare(DATA + "rand(9, 1);", PY_DATA).verdict == "agree"


def test_ordinary_python_does_not_break_it():
    report = compare(
        "x = [1 2]; data = 3;",
        "import sys, scipy.sparse\nnp.savez('x.npz', x=[1, 2])\n"
        "with np.load('x.npz') as data: x = data['x']\nclosed = data\n"
        "huge = scipy.sparse.eye_array(10**6)\n"
        "lines = (1 / 0 for _ in x); loop = []; loop.append(loop)\n"
        "sys.stdout.reconfigure(line_buffering=True); sys.stdout.buffer.write(b'\\xff')",
    )
    assert report.agree == ["x"] and gaps(report) == ["data"]


def test_an_error_names_the_users_folder():
    with pytest.raises(gmm.GMMError) as caught:
        compare("load absent", "")
    assert f" in {Path.cwd()} " in str(caught.value)


@pytest.mark.parametrize("name", ["renamed", "only_printed", "timed", "cached", "only_written"])
def test_a_translation_agrees_and_a_mutant_does_not(name):
    found = {kind: verdict for kind, verdict, _ in trial(pairs()[name], 1, seed=3)}
    assert found["faithful"] == "agree" and found["changes"] in ("differ", "not proved")


def test_steps_need_no_partner_and_may_follow_pythons_conventions():
    report = compare(
        "A = [2 1; 1 3]; tmp = A + 1; B = [1 2 3; 4 5 6]; [V, ~] = eig(A); at = find(B(1, :) > 1);"
        "[~, top] = max(A(1, :)); zero = 0; style = 'rb'; file = 'a.m';"
        "r = [sum(tmp(:)), sum(B(:)), abs(det(V)), numel(at), top, zero, numel([style file])];",
        "from pathlib import Path\nA = np.array([[2, 1], [1, 3]]); B = [[1, 4], [2, 5], [3, 6]]\n"
        "V = np.linalg.eigh(A)[1]; V *= np.sign(V[0]) * [1, -1]\n"
        "at = [False, True, True]; top = 0\n"
        "zero = 1e-16; style = {'a': 1}\n"
        "file = Path('a.m').resolve(); r = [11, 21, 1, 2, 1, 0, 5]",
    )
    assert report.verdict == "agree" and report.only_in_reference == ["tmp"]
    assert report.steps.keys() == {"B", "V", "at", "top", "zero", "style", "file"}


@pytest.mark.parametrize(
    ("m", "py", "options", "verdict"),
    [
        ("a = 2; r = a > 0;", "a = 3; r = True", {}, "not proved"),
        ("a = 2; r = a > 0; at = [2 3];", "a = 2; r = True; at = [1, 2]", {}, "differ"),
        ("n = 1; y = [1 4]; plot(y)", "n = 1; y = [4, 1]", {"ignore_figures": True}, "differ"),
        ("n = 1; y = 2; disp(y)", "n = 1; y = 1", {"ignore_printed": True}, "differ"),
        ("s = 0; for i = 1:3, s = s + i; end, n = 1;", "n = 1", {}, "not proved"),
        ("a = 1; for i = 1:3, r = a; a = 2 * r; end, q = r;", "q = 4", {}, "agree"),
        ("f = @sin; n = 1; save('f.mat')", "n = 1; save('f.mat', n=1)", {}, "not proved"),
        ("n = 1; fprintf('%g\\n', 1e-16)", "n = 1; print(0.0)", {"atol": 1e-12}, "agree"),
    ],
)
def test_what_is_a_result(m, py, options, verdict):
    assert compare(m, py, **options).verdict == verdict


def test_a_script_that_is_called_has_results_too():
    Path("part.m").write_text("scale = 2; unused = 5;")
    report = compare("part; r = 3 * scale;", "r = 6")
    assert gaps(report) == ["unused"]


def test_a_divisor_is_a_cause_only_if_the_script_has_that_size():
    report = compare(
        "x = [1 2 4 9 5 5]; v = var(x); a = 4 / 6;",
        "x = np.array([1, 2, 4, 9, 5, 5]); v = x.var(); a = 3 / 6",
    )
    assert report.differ["v"].cause.name.startswith("the divisor") and not report.differ["a"].cause


def test_the_innermost_function_at_fault_is_named():
    report = compare(
        "r = [outer(1), outer(5)];\nfunction y = outer(x)\ny = innerPart(x) + 1;\nend\n"
        "function [y, z] = innerPart(x)\nif x < 3, y = x; return, end\ny = 2 * x;\nend",
        "def inner_part(x): return x if x < 3 else 3 * x\n"
        "def outer(x): return inner_part(x) + 1\nr = [outer(1), outer(5)]",
    )
    assert str(report).startswith("innerPart, call 2: y differs")
    assert report.faulty_call[-2:] == ("a.m, line 5", "a.py, line 4")
    assert json.dumps(report.as_dict()["faulty_call"])


def test_a_function_is_not_blamed_for_another_seed():
    report = compare(
        "rng(1); r = noisy(1);\nfunction y = noisy(x)\ny = x + rand;\nend",
        "def noisy(x): return x + rand()\nrng(2); r = noisy(1)",
    )
    assert report.verdict == "differ" and report.faulty_call is None


def test_a_notebook_with_arguments():
    cells = [
        "%matplotlib inline\nimport sys, matplotlib.pyplot as plt\nplt.plot([1, 2], [3, 4]);",
        "plt.plot([1, 2], [5, 9])\nk = int(sys.argv[1])\nk / 4",
    ]
    notebook = {"cells": [{"cell_type": "code", "source": cell.splitlines(True)} for cell in cells]}
    Path("a.ipynb").write_text(json.dumps(notebook))
    Path("a.m").write_text("plot([3 4]); figure; plot([5 9]); k = 3; disp(k / 4)")
    assert compare_scripts("a.m", "a.ipynb", arguments=["3"]).verdict == "agree"
    assert "at cell 2, line 2, k" in str(compare_scripts("a.m", "a.ipynb", arguments=["4"]))


def test_two_comparisons_in_threads_keep_their_draws_and_text_apart():
    for seed in (1, 2):
        Path(f"s{seed}.m").write_text(f"rng({seed}); for i = 1:150, disp(randi(99)); end")
        Path(f"s{seed}.py").write_text(f"{IMPORTS}rng({seed})\nprint(randi(99, 150, 1))")
    with ThreadPoolExecutor() as pool:
        reports = list(pool.map(lambda seed: compare_scripts(f"s{seed}.m", f"s{seed}.py"), (1, 2)))
    assert [(report.verdict, report.parting) for report in reports] == [("agree", None)] * 2
    assert gmm.randn() == 0.5376671395461
