"""Tables and their files. The values are from MathWorks' descriptions, worked out by hand."""

import datetime
import errno
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import gmm_matlab_port as gmm
from gmm_matlab_port.octave import OctaveError, compare_scripts

NAN = np.nan
CSV = "a,b,group name\n1,10,x\n,20,y\n3,70,x\n4,,\n5,50,y\n"


@pytest.fixture
def run_with_table(run_m):
    Path("gaps.csv").write_text(CSV)
    return lambda code: run_m(f"T = readtable('gaps.csv');\n{code}")


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("v = rmoutliers([1 2; 2 3; 3 100; 2 4]);", [[1, 2], [2, 3], [2, 4]]),
        ("[x, v] = rmoutliers([1 2 100 3]); v = [x, v];", [1, 2, 3, 0, 0, 1, 0]),
        ("xlswrite('o.xlsx', [1 2; 3 4], 'S', 'B2'); v = xlsread('o.xlsx', 'S', 'C2:C3');", [2, 4]),
        ("xlswrite('o.xlsx', {'p', 'q'; 1, 2; 3, 4}); v = readtable('o.xlsx').q;", [2, 4]),
        ("writecell({'p', 'q'; 1, 2.5}, 'o.csv'); v = fileread('o.csv');", "p,q\n1,2.5\n"),
        (
            "v = regexprep(evalc('summary(T(:, 2:3))'), '\\s+', ' ');",
            " Variables: b: 5x1 double Values: Min 10 Median 35 Max 70 NumMissing 1"
            " groupName: 5x1 cell ",
        ),
        ("v = T{:, 1:2}';", [[1, NAN, 3, 4, 5], [10, 20, 70, NAN, 50]]),
        ("v = strjoin(T.Properties.VariableNames);", "a b groupName"),
        (
            "v = [size(T), height(T), width(T), numel(T), isempty(T), istable(T)];",
            [5, 3, 5, 3, 15, 0, 1],
        ),
        ("v = [class(T), T.groupName{2}, T.groupName{4}, T{end, end}{1}];", "tableyy"),
        ("v = [T.groupName{1:3}, T.Properties.VariableNames{:}];", "xyxabgroupName"),
        ("v = [T.a(end), T.b(end - 2), T(2:3, :).b(2)];", [5, 70, 70]),
        ("v = table2array(T(T.a > 3, {'b', 'a'}));", [[NAN, 4], [50, 5]]),
        ('names = ["b", "a"]; v = [T{end, names}, T.(names(2))(1)];', [50, 5, 1]),
        ('v = []; for n = ["b", "a"], v(end + 1) = T.(n)(1) + (n == "a"); end', [10, 2]),
        ("v = T{1, [false true]};", 10),
        ("U = T; U.a(1) = 0; U{2, 'a'} = 7; v = [T.a(1), U.a(1:2)'];", [1, 0, 7]),
        (
            "T.P = [T.a, -T.a]; T{1, {'b', 'P'}} = [7 8 9]; v = [T{1, [2 4]}, width(T)];",
            [7, 8, 9, 4],
        ),
        ("T.c(2) = 1; T{:, end + 1} = 2; v = [T.c'; T.Var5'];", [[0, 1, 0, 0, 0], [2] * 5]),
        ("T(end + 1, :) = {6, 60, 'z'}; T.a(7) = 7; v = T{6:7, 1:2};", [[6, 60], [7, 0]]),
        ("T(1, :) = T(5, :); T.groupName{2} = 'w'; v = [T.groupName{1:2}];", "yw"),
        ("T(isnan(T.a), :) = []; T.b = []; T(:, 'groupName') = []; v = T{:, :};", [1, 3, 4, 5]),
        (
            "T.Properties.VariableNames{'a'} = 'p';"
            "T.Properties.VariableNames(2) = {'q'}; v = T.p(1) + T.q(1);",
            11,
        ),
        ("U = [T(:, [3 1 2]); T(1, :); {'z', 0, 0}]; v = U.a(5:end);", [5, 1, 0]),
        (
            "U = table(); for k = 1:2, U = [U; table(k, 2 * k)]; end, v = [U.k, U.Var2];",
            [[1, 2], [2, 4]],
        ),
        ("U = table; U.x = [1; 2]; U = [U, T(1:2, 2)]; v = U{:, :};", [[1, 10], [2, 20]]),
        ("v = size(removevars(T, {'a', 'b'}));", [5, 1]),
        ("[U, gone] = rmmissing(T); v = [U.a; find(gone)];", [1, 3, 5, 2, 4]),
        ("v = height(rmmissing(T, 'DataVariables', 'a'));", 4),
        ("[~, v] = sortrows(T, 'b', 'descend');", [4, 3, 5, 2, 1]),
        ("[~, v] = sortrows(T, {'groupName', 'b'}, {'ascend', 'descend'});", [4, 3, 1, 5, 2]),
        ("[~, v] = sortrows(T, [3 -2]);", [4, 3, 1, 5, 2]),
        ("v = normalize(T([1 3 5], 1)).a;", [-1, 0, 1]),
        ("X = [1 2; 3 4]; U = array2table(X); v = [U.X2; array2table(X').Var1];", [2, 4, 1, 2]),
        ("U = array2table(eye(2), 'RowNames', {'p', 'q'}); v = U{'q', :};", [0, 1]),
        ("U = struct2table(struct('n', {3, 4}, 's', 'ab')); v = [U.n; numel(U.s)];", [3, 4, 2]),
        ("s.x = [1; 2]; v = struct2table(s).x;", [1, 2]),
        ("v = cell2table({1, 'a'; 2, 'b'}, 'VariableNames', {'n', 's'}).n;", [1, 2]),
        ("v = height(head(T, 2));", 2),
        ("v = renamevars(T, 'a', 'z').z(1);", 1),
        (
            "U = groupsummary(T([1:3 5], :), 'groupName', {'max', 'mean'}); v = U{:, 2:end};",
            [[2, 3, 2, 70, 40], [2, 5, 5, 50, 35]],
        ),
        ("""U = table("ab", 1); v = U.Var1{1};""", "ab"),
        ("U = table('Size', [2 2], 'VariableTypes', {'string', 'double'}); v = U.Var2;", [0, 0]),
        ("writetable(T, 'o.xlsx'); v = isequaln(readtable('o.xlsx'){:, 1:2}, T{:, 1:2});", 1),
        (
            "T.P = [T.a, T.b]; writetable(T(1, :), 'o.csv'); v = fileread('o.csv');",
            "a,b,groupName,P_1,P_2\n1,10,x,1,10\n",
        ),
        (
            "v = readtable('gaps.csv', 'PreserveVariableNames', true).Properties.VariableNames{3};",
            "group name",
        ),
        (
            "writematrix([1 2; 3 4], 'm.xlsx', 'Sheet', 2); v = xlsread('m.xlsx', 2, 'B1:B2');",
            [2, 4],
        ),
        (
            "x = [pi 1]; save('x.txt', 'x', '-ascii'); v = fileread('x.txt');",
            "   3.1415927e+00   1.0000000e+00\n",
        ),
    ],
)
def test_a_line_gives_matlabs_value(run_with_table, code, expected):
    value = run_with_table(code)["v"]
    if isinstance(expected, str):
        assert value == expected
    else:
        assert_allclose(np.array(value, float), expected, 1e-12)


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("T.c", "no 'c'. It has a, b, groupName"),
        ("T.c = [1; 2];", "same number of rows"),
        ("T{:, :}", "Text and numbers"),
        ("T(1)", "rows and variables"),
        ("[T; T(:, 1)]", "same variables"),
        ("[T, T]", "other names"),
        ("T.Properties.VariableUnits", "no such property"),
        ("T(1, 1) = 5;", "Use T"),
        ("length(T)", "length of a table"),
        ("sum(T)", "sum of a table"),
        ("T + 1", ""),
        ("table('Size', [2 1], 'VariableTypes', {'datetime'})", "no tables with datetime"),
        ("stack(T, 1:2)", "stack"),
        ("table(1, 'RowNames', {1});", "RowNames"),
        ("T.a = repmat({[1 2]}, 5, 1); writetable(T, 'o.csv');", "several values"),
    ],
)
def test_any_other_form_stops_at_its_line(run_with_table, code, message):
    with pytest.raises(OctaveError, match=rf"^script.m, line 2: .*{message}"):
        run_with_table(code)


@pytest.mark.needs_matio
def test_a_table_is_a_dataframe_and_is_saved_and_shown(run_with_table, capsys):
    found = run_with_table(
        "T.ok = T.a > 1; save t T; clear; load t; T.P = [T.a, T.b]; v = T.P(3, :); head(T, 1)"
    )
    assert found["v"].tolist() == [3, 70] and found["T"]["ok"].dtype == bool
    assert_allclose(found["T"]["P"].to_numpy()[2], [3, 70])
    assert "groupName" in capsys.readouterr().out


@pytest.mark.parametrize(("scale", "verdict"), [(2, "agree"), (3, "differ")])
def test_a_table_is_compared_with_a_dataframe(needs_octave, scale, verdict):
    Path("gaps.csv").write_text(CSV)
    Path("a.m").write_text("T = readtable('gaps.csv'); T.c = 2 * T.b; disp(T(1:2, [1 4]))")
    Path("a.py").write_text(
        f"import pandas as pd\nT = pd.read_csv('gaps.csv'); T['c'] = {scale} * T.b\n"
        "print(T[['a', 'c']].head(2))"
    )
    report = compare_scripts("a.m", "a.py")
    assert report.verdict == verdict and ("T" in report.agree) == (scale == 2), report


def test_a_dataframe_with_other_types_arrives_as_numbers_and_text(octave):
    frame = pd.DataFrame(
        {
            "n": pd.array([1, None]),
            "c": pd.Categorical(["a", None]),
            "d": [datetime.date(2024, 2, 29)] * 2,
        }
    )
    back = octave.call("deal", frame)
    assert_allclose(back["n"], [1, NAN])
    assert back["c"].tolist() == ["a", ""] and back["d"][0] == "2024-02-29"


def test_xlsread_skips_nothing_and_reads_the_first_sheet(run_m):
    book = openpyxl.Workbook()
    for row in (["x", "y"], [1, 2], [], [3, "n/a"], ["Total", 2]):
        book.active.append(row)
    book.create_sheet().append(list(range(99)))
    book.save("d.xlsx")
    found = run_m("[n, t, raw] = xlsread('d'); last = raw{end, 1}; v = size(t);")
    assert_allclose(found["n"], [[1, 2], [NAN, NAN], [3, NAN], [NAN, 2]])
    assert found["last"] == "Total" and found["v"].tolist() == [5, 2]


@pytest.mark.parametrize(
    "code",
    ["writematrix(x, 'old.txt')", "writetable(table(x), 'old.txt')", "save old.txt x -ascii"],
)
def test_a_full_disk_keeps_the_old_file(run_m, monkeypatch, code):
    real_open = Path.open

    def full(path, mode="r", *others, **options):
        file = real_open(path, mode, *others, **options)
        if path.suffix == ".txt" and "w" in mode:
            file.close()
            raise OSError(errno.ENOSPC, "No space left on device")
        return file

    Path("old.txt").write_text("precious")
    monkeypatch.setattr(Path, "open", full)
    with pytest.raises(gmm.GMMError, match="No space left"):
        run_m(f"x = 1; {code}")
    assert Path("old.txt").read_text() == "precious"
