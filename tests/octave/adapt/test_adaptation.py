"""Scripts as people write them run as in MATLAB, or stop with their file and line."""

import io
from pathlib import Path

import numpy as np
import pytest

import gmm_matlab_port as gmm
from gmm_matlab_port.octave import OctaveError
from gmm_matlab_port.octave.adapt.tokens import statements_of
from tests.helpers import MATLAB_SAVED, ROOT, needs_shared

FIRST_UNIFORM = 0.8147236863931789


@pytest.mark.parametrize(
    "path",
    [*ROOT.glob("examples/*/*.m"), *ROOT.glob("gmm*/**/port_*.m")],
    ids=lambda path: path.name,
)
def test_statements_keep_every_line_and_all_code(path):
    text = path.read_text("utf-8")
    lines = "".join(map(str, statements_of(text))).split("\n")[:-1]
    for old, new in zip(text.split("\n"), lines, strict=True):
        assert old.replace(" ", "").startswith(new.replace(" ", ""))


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("a = [1 2]'; v = [a' a'; ... it's\n % more\n 1:4];", [[1, 2, 1, 2], [1, 2, 3, 4]]),
        ("v = 1;\n%{\nv = 'it\n%}", 1),
        ('v = "C:\\new ""it\'s"" 5%";', 'C:\\new "it\'s" 5%'),
        ("s.end = 2; if s.end, v = s.end(end); end", 2),
        ("[~, v] = kmeans([0; 1; 9], 2, Start=[0; 9]);", [0.5, 9]),
        ("gm = {gmdistribution([0; 9], 1)}; [~, ~, v] = gm{1}.cluster(4.5);", [0.5, 0.5]),
        ("gm = gmdistribution([1 2; 3 4], [1 1]); v = gm.mu(end, :) + gm.NComponents;", [5, 6]),
        ("s.random = @deal; [~, v] = s.random(1, 2);", 2),
        ("v = cov([1 2 3], [1 5 3]);", [[1, 1], [1, 4]]),
        ("[~, v] = ismember([1 7], [2 1 1]);", [2, 0]),
        ("[~, v] = ismember([1 7], []);", [0, 0]),
        (
            "[u, i, j] = unique([3 1 3 2], 'stable'); v = [u'; i; j];",
            [3, 1, 2, 1, 2, 4, 1, 2, 1, 3],
        ),
        ("v = [max([1 5; 3 2], [], 'all'), sum([1 NaN], 'omitnan'), round(pi, 2)];", [5, 1, 3.14]),
        ("v = sum(ones(2, 3, 2), [1 2]); v = v(:);", [6, 6]),
        ("cov = [1 2; 3 4]; v = cov(2, 1);", 3),
        ("hold\xa0on\n\xa0v\xa0= [1\xa0-2, strcmp('\xa0', ' ')];", [1, -2, 0]),
        ('n = ["a", "bb"]; v = sprintf("%s-", n) + n(2) + numel(n);', "a-bb-bb2"),
        ('n = ["a", "b"]; c = n; switch c(2), case "b", v = 1; otherwise, v = 0; end', 1),
        ('x = "k"; s.x = [1 2]; v = x + 1;', "k1"),
        (
            "s(2).a.c = {1, 2}; i = 2; f = @(s) -s(i).a.c{end}; v = [3 s(i).a.c{:} f(s)];",
            [3, 1, 2, -2],
        ),
        ("v = mfilename;", "script"),
        ("v = 1; return; v = 2;", 1),
        (
            "clear all; close all; clc; fclose all; pause; pkg load statistics; v = rand;",
            FIRST_UNIFORM,
        ),
        ("eigs(sparse(diag(1:40)), 1); v = rand;", FIRST_UNIFORM),
        ("v = fzero(@(x) x - 1 + 0 * rand, [0 2]);", 1),
        ("s = RandStream('mt19937ar'); rand(s); reset(s); v = rand(s);", FIRST_UNIFORM),
        ("s = rng; rand; rng(s); v = rand;", FIRST_UNIFORM),
        (
            "v = [size(randperm(3)), size(randsample(5, 2)), size(randsample(1:5, 2))];",
            [1, 3, 2, 1, 1, 2],
        ),
        (
            "v = [size(kmeans([1 2; 3 4; 5 6], 2)), size(gmdistribution([0; 1], 1).PComponents)];",
            [3, 1, 1, 2],
        ),
        ("v = class(randi(3));", "double"),
        ("gm = gmdistribution(0, 1); v = [isprop(gm, 'mu'), numel(struct(gm).Sigma)];", [1, 1]),
        ("v = any(strcmp(properties(gmdistribution(0, 1)), 'BIC'));", 1),
        ("[v, h] = silhouette([0; 0; 5; 5], [1; 1; 2; 2]); h.Name = 'a';", [1, 1, 1, 1]),
        ("v = pdf(gmdistribution(0, 1), 0) ^ -2 / pi;", 2),
        ("v = rand(RandStream.create('mt19937ar', 'Seed', 0));", FIRST_UNIFORM),
        ("v = evalc('e = []');", "e =\n\n     []\n\n"),
        ("v = class(kmeans(uint8([1; 2; 200]) > 1, 2));", "double"),
        ("o = statset('MaxIter', 3); o.Display = 'off'; v = statset(o).MaxIter;", 3),
        ("v = [size(random('Normal', 0, 1, 1, 2)), size(datasample({1, 'a'}, 3))];", [1, 2, 1, 3]),
        ("[y, v] = datasample([5; 6], 2); v = [size(y), size(v)];", [2, 1, 1, 2]),
        ("v = [randsample('ab', 1), datasample('ab', 2)];", "aab"),
        ("c = cvpartition(9, 'KFold', 3); v = [sum(c.test(1)), sum(training(c, 2))];", [3, 6]),
        (
            "v = evalclusters([0; 1; 8; 9], @(X, k) 1 + (X > 4), 'sil', 'KList', 2).OptimalK;",
            2,
        ),
    ],
)
def test_a_line_gives_matlabs_value(run_m, code, expected):
    value = run_m(code)["v"]
    assert value == expected if isinstance(expected, str) else np.allclose(value, expected, 1e-12)


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("m = trainNetwork(1);", "no function or variable 'trainNetwork'.*workspace.mat"),
        ("y = (2 +;", "cannot read this line"),
        ('y = "k = " + (1:2);', "no arrays of strings"),
        ("[a, b] = trainNetwork(1);", "no function or variable 'trainNetwork'"),
        ("alpha = 1:2; y = alpha(3);", "out of bound"),
        ('names = ["a", 1];', "no strings"),
        ('s.name = "ab"; n = numel(s.name(1));', "no strings"),
        ("rand('seed', 1); randn;", "legacy generator"),
        ("y = rande(2);", "rande draws"),
        ("y = sprand(3, 3, 0.5);", "sprand draws"),
        ("try, y = rande(1); catch, y = 0; end", "rande draws"),
        ("try, y = rande(1); end", "rande draws"),
        ("plot(sprand(3, 3, 0.5));", "sprand draws"),
        ("gm = gmdistribution(0, 1); gm.mu = 2;", "read-only property 'mu'"),
        ("cvpartition(10, 'LeaveOut', 2);", "takes no number"),
        ("load absent", "no file 'absent'"),
        ("k = input('k? ');", "waits for input"),
    ],
)
def test_what_cannot_be_matlabs_stops_at_its_line(run_m, code, message):
    with pytest.raises(OctaveError, match=rf"^script.m, line 3: .*{message}"):
        run_m(f"x = 1;\n% a comment\n{code}\n")


def test_local_functions_belong_to_their_script_and_keep_their_lines(run_m):
    script = """
        clear all
        a = [mean(3), feval('twice', 2), cellfun(@twice, {5}), other([1 3])];
        setup;
        function y = twice(x), y = 2 * x; end
        function y = mean(x)
            y = -x(end);
        end
    """
    setup = "b = twice(1);\nfunction y = twice(x), y = x + 100; end"
    found = run_m(script, other="function y = other(x)\ny = mean(x);", setup=setup)
    assert found["a"].tolist() == [-3, 4, 10, 2] and found["b"] == 101
    with pytest.raises(OctaveError, match=r"^script.m, line 6: "):
        run_m(script.replace("x(end)", "x(7)"))


def test_files_in_other_folders_are_adapted_too(run_m):
    files = {
        "lib/total": "function y = total(x)\ny = sum(x, 'all') + hidden();",
        "lib/private/hidden": "function y = hidden()\ny = round(0.26, 1);",
        "lib/go": "b = half(5);\nfunction y = half(x), y = x / 2; end",
    }
    script = "addpath(genpath('lib')); run('lib/go.m'); f = @total; a = f(eye(2)); rmpath lib"
    found = run_m(script, **files)
    assert (found["a"], found["b"]) == (2.3, 2.5)


def test_a_variable_from_elsewhere_hides_a_function(run_m, capsys):
    script = "settings_; counts = zeros(1, 2);\nfor k = 1:2, counts(k) = alpha(k) * cov(1, k); end"
    found = run_m(script + "\nalpha(2)", settings_="alpha = [0.25 0.5]; cov = [8 6];")
    assert found["counts"].tolist() == [2, 3] and "0.5000" in capsys.readouterr().out


def test_a_variable_hides_a_function_only_in_its_own_workspace(run_m):
    assert run_m("v = size(cov(1:3, 1:3));\nfunction f(cov)\nend")["v"].tolist() == [2, 2]


def test_files_with_the_name_of_a_method_are_adapted_and_leave_the_method_alone(run_m):
    files = {
        "fit": "function y = fit(x)\ny = sum(x, 'all');",
        "pdf": "function y = pdf(x)\ny = round(x, 1);",
        "test": "held = sum(test(cvpartition(10, 'HoldOut', 3)), 'all');",
    }
    found = run_m(
        "test; v = [fit(eye(2)), pdf(0.26), pdf(gmdistribution(0, 1), 0), held];", **files
    )
    assert np.allclose(found["v"], [2, 0.3, (2 * np.pi) ** -0.5, 3])


def test_a_users_function_that_turns_up_later_wins(run_m):
    files = {f"late/{n}": f"function y = {n}(varargin)\ny = 7;" for n in ("median", "image")}
    script = "addpath late; v = zeros(1, 2); v(1) = median(uint8(1)); v(2) = image(1); rmpath late"
    assert run_m(script, **files)["v"].tolist() == [7, 7]


def test_local_private_and_anonymous_functions_can_use_objects(run_m):
    body = "p = inputParser; p.addOptional('a', 1); p.parse(2); y = p.Results.a;"
    files = {
        "outer": "function y = outer()\ny = inner();",
        "private/inner": f"function y = inner()\n{body}",
        "looks": "function y = looks(m)\ny = cellfun(@(key) m(key), {'a'});",
        "named": "function y = named(x)\nf = @(n) numel(n); y = f(inputname(1));",
    }
    script = "abc = containers.Map('a', 5); v = [local(), outer(), looks(abc), named(abc)];"
    found = run_m(f"{script}\nfunction y = local()\n{body}\nend", **files)
    assert found["v"].tolist() == [2, 2, 5, 3]


def test_sparse_matrices_and_handles_are_saved(run_m):
    with pytest.warns(gmm.GMMWarning, match="loaded from its text"):
        found = run_m("""
            s.f = @(x) 2 * x; s.A = sparse([1 1e5], [2 1e5], [3 4]); s.none = sparse(2, 3) > 0;
            save s s; clear; load s
            v = [s.f(4), issparse(s.A), full(s.A(1, 2)), size(s.A), islogical(s.none)]; clear s
        """)
    assert found["v"].tolist() == [8, 1, 3, 1e5, 1e5, 1] and gmm.load("s.mat")["s"]["A"].nnz == 2


def test_a_users_own_kmeans_wins(run_m):
    assert run_m("v = kmeans(1);", kmeans="function y = kmeans(x)\ny = 7;")["v"] == 7


@pytest.mark.parametrize("end", ["", "end"])
@pytest.mark.parametrize("leave", ["", "if v, return; end"])
def test_a_function_keeps_its_own_variables(run_m, end, leave):
    lines = ["function script", "clear all", "v = sub(2);", leave, end]
    text = "\n".join([*lines, "function y = sub(x)", "y = x;", end])
    assert run_m(text) == {"v": 2}


DECLARED = """
function v = f(x, alpha, options)
arguments
    x (1, :) double {mustBeFinite, ...
        mustBeGreaterThan(x, min(0, 1))}  % A column becomes a row.
    alpha double = numel(x)
    options.Kind (1, 1) string {mustBeMember(options.Kind, {'a', 'bb'})} = "a"
    options.Shift (1, 2) = 0
    options.Unset
end
v = [x / 2, alpha, strlength(options.Kind), options.Shift, isfield(options, 'Unset')];
end
"""


def test_an_arguments_block_converts_and_gives_defaults(run_m):
    found = run_m(f"a = f(int8([1; 3])); b = f(1, 7, Kind='bb', shift=4, Unset=1);{DECLARED}")
    assert found["a"].tolist() == [0.5, 1.5, 2, 1, 0, 0, 0]
    assert found["b"].tolist() == [0.5, 7, 2, 4, 4, 1]


@pytest.mark.parametrize(
    ("inputs", "cause"),
    [
        ("-1", "greater than"),
        ("ones(2)", "size"),
        ("1, 2, Other=3", "Other"),
        ("1, Shift=3", "optional argument"),
    ],
)
def test_an_arguments_block_stops_a_call_that_it_does_not_allow(run_m, inputs, cause):
    with pytest.raises(OctaveError, match=cause):
        run_m(f"f({inputs});{DECLARED}")


@pytest.mark.parametrize("block", ['\nx = ["a", "b"]', " (Repeating)\nx", "\nx.?Line"])
def test_other_arguments_blocks_are_refused(run_m, block):
    with pytest.raises(OctaveError, match=r"line 3: The port has no .*block"):
        run_m(f"f();\nfunction f(x)\narguments{block}\nend\nend")


def test_warnings_and_errors_have_matlabs_identifiers(run_m, capsys):
    found = run_m("""
        X = randn(40, 2); short = statset('MaxIter', 2);
        fitgmdist(X, 3, 'Options', short); [~, warned] = lastwarn;
        state = warning('off', warned); fitgmdist(X, 3, 'Options', short); warning(state);
        try
            fitgmdist(X, 50);
        catch ME
            failed = ME.identifier;
        end
        try, error('My own.'); catch, end
    """)
    assert found["warned"] == "stats:gmdistribution:FailedToConverge"
    assert found["failed"] == "stats:gmdistribution:TooManyClusters"
    assert capsys.readouterr().err.count("warning: Failed to converge") == 1


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("try, trainNetwork(1, 2); catch, end", "'catch' took an error.*trainNetwork"),
        ("parfor i = 1:2, x(i) = rand; end", "parfor runs as for"),
        ("h = histogram(1:3); n = h.FaceAlpha(2) + 1;", "FaceAlpha comes from a figure"),
        ('legend("k = " + (1:2))', "left out"),
        ("h = plot(1); c = h.Color;", "Color comes from a figure"),
        ("saveas(gcf, 'a.png');", "not saved"),
    ],
)
def test_a_doubt_is_reported_and_the_script_goes_on(run_m, code, message):
    with pytest.warns(gmm.GMMWarning, match=f"^script.m, line 2: .*{message}"):
        assert run_m(f"v = 1;\n{code}\nv = 2;")["v"] == 2


def test_plots_and_handles_never_stop_the_numbers(run_m):
    found = run_m("""
        figure('Name', "Data"); subplot(1, 2, 1); hold on, grid on
        h = plot(1:3); h.LineWidth = 2; ax = gca; ax.XAxis.FontSize = 9; ax.Position(3) = 0.5;
        lines_ = zeros(1, 2); more = [];
        for j = 1:2, lines_(j) = plot(j); more(end + 1) = xline(j); more = [more, h]; end
        set(lines_(2), 'Color', 'r'); lines_(1).Color = 'b'; legend(lines_, {'a', 'b'});
        g = gscatter(1:3, 1:3, 1:3); g(3).Marker = 'o'; delete(g(1)); if ishold, hold('off') end
        t = tiledlayout(2, 2); t.TileSpacing = 'compact'; nexttile; hist(1:9); colours = jet;
        ezcontour(@(x, y) pdf(gm, [x y]), [-1 1], [-1 1]); colormap(parula); axis equal
        v = rand;
    """)
    assert found["v"] == FIRST_UNIFORM


def test_save_and_load(run_m):
    found = run_m("""
        X = randn(9, 2); gm = fitgmdist(X, 1); models = {gm, []}; s(2).u = uint8([1 2]);
        words = ['ab'; 'cd'];
        save first gm models; save('first', 's', 'w*', '-append'); save('x.txt', 'X', '-ascii');
        writematrix(X, 'x.csv'); clear
        load first; load x.txt; only = load('first.mat', 'gm');
        facts = {isequal(models{1}, only.gm), size(models), class(s(2).u), words(2, :), size(x)};
        read = readmatrix('x.csv') - csvread('x.csv');
    """)
    assert [np.ravel(fact).tolist() for fact in found["facts"]] == [
        [True],
        [1, 2],
        ["uint8"],
        ["cd"],
        [9, 2],
    ]
    assert found["read"].shape == (9, 2) and abs(found["read"]).max() < 1e-15
    assert gmm.load("first.mat")["gm"].BIC == found["gm"].BIC


@needs_shared
@pytest.mark.needs_matio
def test_a_script_refits_a_model_that_matlab_saved(run_m):
    found = run_m(f"""
        addpath('{MATLAB_SAVED}');
        load birds_GMModel; load birds_duck; load birds_bluejay; load birds_dove
        state = warning('off', 'stats:gmdistribution:MissingData');
        gm = fitgmdist([mfccs_duck; mfccs_bluejay; mfccs_dove], 3); warning(state);
        gap = max(abs(gm.mu - GMModel.mu), [], 'all'); steps = GMModel.Iters;
    """)
    assert found["gap"] < 1e-11 and found["steps"] == 12


def test_input_comes_from_standard_input(run_m, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("n + 1\nmy name\n"))
    found = run_m("n = 2; k = input('k? '); name = input('name? ', 's');")
    assert (found["k"], found["name"]) == (3, "my name")


def test_any_name_encoding_and_line_ending(octave):
    path = Path("my földer", "1 demo-script.m")
    path.parent.mkdir()
    path.write_bytes("% 高斯混合模型\r\nv = [1 ...\r\n 2]; % 均值\r\n".encode("gbk"))
    assert octave.run(path)["v"].tolist() == [[1, 2]]
    path.write_bytes("% 根据模式选择\nv = strcmp('训练', '测试');".encode("gbk"))
    assert not octave.run(path)["v"]
