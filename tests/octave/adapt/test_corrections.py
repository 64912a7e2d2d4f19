"""Where Octave lacks a function or gives another answer, a script gets MATLAB's.

The values are from MathWorks' documented examples, from the definitions, or from SciPy.
"""

from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose
from PIL import Image
from scipy import stats
from scipy.spatial import distance

import gmm_matlab_port as gmm
from gmm_matlab_port.octave import Octave, compare_scripts, run_script
from gmm_matlab_port.octave.adapt.stand_ins import CHECKED

NAN = np.nan
PRIMES = "[2 3 5 7 11 13 17 19 23 29]"


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("v = grpstats([10; 10; NaN; 0], [2; 2; 2; 1]);", [0, 10]),
        ("[~, v] = grpstats([1 2; 3 8; 5 5], {'b'; 'b'; 'a'}, {@sum, 'max'});", [[3, 8], [5, 5]]),
        ("v = crosstab([2; 2; 2; 1], [1; 1; 2; 2]);", [[0, 1], [2, 1]]),
        ("[~, c, p] = crosstab([1 1 2 3 1], [1 2 5 3 1]); v = [c, round(p, 4)];", [10, 0.1247]),
        ("v = [grp2idx([5 2 NaN]); grp2idx({'b', 'a', 'b'})];", [2, 1, NAN, 1, 2, 1]),
        ("v = tabulate([3 3 3 1]);", [[1, 1, 25], [2, 0, 0], [3, 3, 75]]),
        ("v = tabulate([0.5 -1]);", [[-1, 1, 50], [0.5, 1, 50]]),
        ("v = median(uint8([200 250]));", 225),
        ("v = quantile([1 2 4 8 16 32], 3);", [2, 6, 16]),
        ("v = [cov(zeros(0, 2)); cov([]), cov([1 3])];", [[NAN, NAN], [NAN, NAN], [NAN, 2]]),
        ("v = pdist2([1e8 0], [1e8 + 1, 0]);", 1),
        ("v = knnsearch([0; 5; 9], [4; 8], 'K', 2);", [[2, 1], [3, 2]]),
        ("v = corr([1 2 4]', [1 50 2]', 'type', 'Spearman');", 0.5),
        ("[~, v] = corr([1 2 4 5]', [1 5 2 9]');", stats.pearsonr([1, 2, 4, 5], [1, 5, 2, 9])[1]),
        ("d = [1 2]; v = [sum([1 2; 3 4], d), max([1 5; 3 2], [], d)];", [10, 5]),
        ("v = eval('sum(eye(2), ''all'')');", 2),
        ("v = cumsum([1 NaN 3], 'reverse', 'omitnan');", [4, 3, 3]),
        ("v = [round(1234.5, -2), round(0.012345, 2, 'significant')];", [1200, 0.012]),
        ("v = [1 2] \\ 4;", [0, 2]),
        ("f = @(A) (2 * A) \\ 4; v = [f([1 2]) -[1 2]\\4];", [[0, 0], [1, -2]]),
        ("dlmwrite('a.txt', [1 2; 3 4], ' '); v = textread('a.txt');", [[1, 2], [3, 4]]),
        ("v = sprintf('%d%% %s|', 1.5, 'a', 2, pi);", "1.500000e+00% a|2% 3.141593e+00|"),
        ("v = sprintf('%d %g\\n', [1 2; 0.5 1.5]);", "1 0.5\n2 1.5\n"),
        ('v = strcat("K = ", num2str(2));', "K = 2"),
        ('label = sprintf("k=%d", 3); v = label + 1;', "k=31"),
        ('k = 2; v = 1 + k + " of " + (k + 1) * 2 + true + string(pi);', "3 of 6true3.1416"),
        ('c = {"a" + 1, ("b" + 2) + 3}; v = [c{:}];', "a1b23"),
        ('s.kind = "full"; v = [0, 0]; v(1) = s.kind == "full"; v(2) = s.kind ~= \'f\';', [1, 1]),
        ("n = \"a\"; n = 'a'; v = n + 1;", 98),
        ("v = [normalize(1:3); normalize([2 4 8], 'range')];", [[-1, 0, 1], [0, 1 / 3, 1]]),
        ("v = normalize([3 1; 4 1], 2, 'norm', 1);", [[0.75, 0.25], [0.8, 0.2]]),
        (f"v = histcounts({PRIMES}, 6);", [2, 2, 2, 2, 1, 1]),
        (f"[~, v] = histcounts({PRIMES}, 6);", 4.9 * np.arange(7)),
        ("v = histcounts(randn(100, 1));", [2, 17, 28, 32, 16, 3, 2]),
        ("v = histcounts([1 2 2 4 9], [1 2 4], 'Normalization', 'pdf');", [0.2, 0.3]),
        ("v = [histcounts([1 3 3]), discretize([0 1 4], [1 2 4])];", [1, 0, 2, NAN, 1, 2]),
        (
            "v = [contains({'ab', 'c'}, {'b', 'x'}), contains('A', 'a', 'IgnoreCase', 1)];",
            [1, 0, 1],
        ),
        ("parts = split('a,,b', ','); v = [size(parts), strlength(parts)'];", [3, 1, 1, 0, 1]),
        ("[~, v] = ismembertol([0.3 0.4], [1, 0.1 + 0.2]);", [2, 0]),
        ("v = [width(ones(2, 3)), height(ones(2, 3))];", [3, 2]),
        (
            "x = [1 NaN; 3 NaN; 8 2]; v = [nanmean(x); nanmedian(x); nanvar(x); nanstd(x) .^ 2];",
            [[4, 2], [3, 2], [13, 0], [13, 0]],
        ),
        ("x = [1 NaN 3]; v = [nansum(x), nanmax(x), nanmin(x)];", [4, 3, 1]),
        (
            "[v, i] = maxk([1 NaN 5 3], 2); v = [v, i, mink([4 2], 1), rms([1 7])];",
            [5, 3, 3, 4, 2, 5],
        ),
        ("[m, s] = normfit([1 2 3]); v = [m, s; dummyvar([2 1])];", [[2, 1], [0, 1], [1, 0]]),
        ("v = [verLessThan('matlab', '8.4'), license('test', 'Statistics_Toolbox')];", [0, 1]),
        ("v = [numel(ver('stats')), numel(ver('images'))];", [1, 0]),
        ("legend {Group 1} 'a {b}'\nv = 1;", 1),
        ("v = normpdf([0; 1], [0 1], [1 2]);", stats.norm.pdf([[0], [1]], [0, 1], [1, 2])),
        ("v = sortrows([1 5; 2 4; 2 6], [1 2], {'descend', 'ascend'});", [[2, 4], [2, 6], [1, 5]]),
        ("v = findgroups([7 NaN 3 7]);", [2, NAN, 1, 2]),
        ("v = splitapply(@(X) sum(X, 1), [1 2; 3 4; 5 6], [2; 1; 2]);", [[3, 4], [6, 8]]),
        ("v = find(isoutlier([57 59 60 100 59 58 57 58 300 61 62 60 62 58 57]));", [4, 9]),
        ("[~, ~, t, a] = perfcurve([0 1 0 1], [1 2 2 3], 1); v = [t; a];", [3, 3, 2, 1, 0.875]),
        ("v = bootstrp(2, @(x) x, 1:3);", [[3, 3, 1], [3, 2, 1]]),
        ("c = join(compose('%.1f', [1 2]), ', '); v = c{1};", "1.0, 2.0"),
        ("v = pagemtimes([1 2], 'none', cat(3, [3 4], [5 6]), 'transpose')(:);", [11, 17]),
        ("v = pageinv(cat(3, 2, 4))(:);", [0.5, 0.25]),
        ("h = histogram([1 2 5], 0:3:6, 'FaceColor', 'r'); v = [h.Values, h.BinWidth];", [2, 1, 3]),
        ("h = histogram(1:3, 0:2:4); v = h.BinEdges(1:end - 1);", [0, 2]),
        ("v = [size(jet), isdatetime(1), iscategorical(1), istable(1)];", [256, 3, 0, 0, 0]),
        ("v = movmean([4 8 NaN -1 -2], 3, 'omitnan');", [6, 6, 3.5, -1.5, -1.5]),
        ("v = [movmean(1:4, 2); movmean(1:4, [0 1])];", [[1, 1.5, 2.5, 3.5], [1.5, 2.5, 3.5, 4]]),
        ("v = pdist([1 0 1; 0 0 1] > 0, 'jaccard');", 0.5),
        ("v = median(cat(3, [1 9], [3 NaN]), 3, 'omitnan');", [2, 9]),
        ("v = prctile([1 2; 3 8], [0 50], 2);", [[1, 1.5], [3, 5.5]]),
        ("v = skewness([1 2 4 10], 0);", stats.skew([1, 2, 4, 10], bias=False)),
        ("o = statset('MaxIter', 5, 'TolX', 1e-6); v = o.MaxIter;", 5),
        ("rng(1.75); v = rand;", np.random.RandomState(1).random()),
        ("v = 7; save('run 12:30.mat', 'v'); clear v; load('run 12:30.mat');", 7),
        (
            "d = fitdist([0; 2; NaN; 4], 'Normal');"
            "v = [d.mu, d.sigma, d.pdf(1), cdf(d, 1), icdf(d, 0.1)];",
            [2, 2, stats.norm.pdf(1, 2, 2), stats.norm.cdf(1, 2, 2), stats.norm.ppf(0.1, 2, 2)],
        ),
        ("[x, ~, ~] = sphere(3); v = [std(makedist('Normal', 'sigma', 2)), numel(x)];", [2, 16]),
        ("c = cvpartition(20, 'KFold', 4); save c c; clear; load c; v = sum(test(c, 1));", 5),
        ("v = lines(2)(1, :);", [0, 0.447, 0.741]),
    ],
)
def test_a_line_gives_matlabs_value(run_m, code, expected):
    value = run_m(code)["v"]
    if isinstance(expected, str):
        assert value == expected
    else:
        assert_allclose(np.array(value, float), expected, 1e-12, 1e-14)


@pytest.mark.filterwarnings("ignore::gmm_matlab_port.GMMWarning")
@pytest.mark.parametrize("change", ["h.NumBins = 9", "set(h, 'Normalization', 'pdf')"])
def test_a_histogram_that_was_changed_gives_nan(run_m, change):
    assert np.isnan(run_m(f"h = histogram(1:9, 3); {change}; v = sum(h.Values(1:end - 1));")["v"])


def test_a_video_that_is_not_written_is_reported(run_m):
    with pytest.warns(gmm.GMMWarning, match="not saved"):
        run_m("v = VideoWriter('a.avi'); open(v); writeVideo(v, getframe(gcf)); close(v);")


def test_a_rank_deficient_system_has_the_basic_solution(run_m, capsys):
    assert_allclose(run_m("b = [1 2; 1 2; 1 2] \\ [1; 2; 3];")["b"], [0, 1], atol=1e-14)
    assert "Rank deficient, rank = 1" in capsys.readouterr().err


def test_pdist2_agrees_with_scipy(run_m):
    names = [
        "euclidean",
        "cityblock",
        "cosine",
        "correlation",
        "minkowski",
        "seuclidean",
        "mahalanobis",
        "hamming",
    ]
    calls = ", ".join(f"pdist2(X, Y, '{n}')" for n in (*names, "squaredeuclidean", "chebychev"))
    found = run_m(f"X = randn(9, 3); Y = randn(4, 3); D = {{{calls}}};")
    X, Y = found["X"], found["Y"]
    options = {
        "seuclidean": {"V": X.var(0, ddof=1)},
        "mahalanobis": {"VI": np.linalg.inv(np.cov(X.T))},
    }
    for name, D in zip((*names, "sqeuclidean", "chebyshev"), found["D"], strict=True):
        assert_allclose(D, distance.cdist(X, Y, name, **options.get(name, {})), 1e-12)


def test_the_functions_that_count_as_checked_agree_with_scipy(run_m, needs_statistics):
    x = np.array([0.1, 0.45, 0.9])
    X = np.column_stack((x, x**2))
    cases = {
        "betapdf(x, 2, 3)": stats.beta.pdf(x, 2, 3),
        "binopdf(0:2, 5, 0.3)": stats.binom.pmf(range(3), 5, 0.3),
        "chi2cdf(x, 3)": stats.chi2.cdf(x, 3),
        "chi2inv(x, 3)": stats.chi2.ppf(x, 3),
        "chi2pdf(x, 3)": stats.chi2.pdf(x, 3),
        "exppdf(x, 2)": stats.expon.pdf(x, scale=2),
        "gampdf(x, 2, 3)": stats.gamma.pdf(x, 2, scale=3),
        "lognpdf(x, 1, 2)": stats.lognorm.pdf(x, 2, scale=np.e),
        "mean([X; NaN 1], 'omitnan')": np.nanmean([*X, [NAN, 1]], 0),
        "normcdf(x, 1, 2)": stats.norm.cdf(x, 1, 2),
        "norminv(x, 1, 2)": stats.norm.ppf(x, 1, 2),
        "poisspdf(0:2, 3)": stats.poisson.pmf(range(3), 3),
        "squareform(x)": distance.squareform(x),
        "std(X)": X.std(0, ddof=1),
        "tpdf(x, 3)": stats.t.pdf(x, 3),
        "unifpdf(x, 0.2, 2)": stats.uniform.pdf(x, 0.2, 1.8),
        "var(X, 1, 2)": X.var(1),
    }
    assert [call.partition("(")[0] for call in cases] == CHECKED.split()
    found = run_m(f"x = [0.1 0.45 0.9]; X = [x; x .^ 2]'; v = {{{', '.join(cases)}}};")
    for (call, expected), value in zip(cases.items(), found["v"], strict=True):
        assert_allclose(value, expected, 1e-9, err_msg=call)


def test_students_distribution_keeps_its_digits_in_the_tails(run_m):
    found = run_m(
        "v = [tcdf(-1e10, [1 2]), tcdf(1e10, 1, 'upper'), tinv(0.75, 1), tinv(0.975, 2e4)];"
    )
    # Closed forms for one and two degrees of freedom, and Fisher's expansion for many.
    z = stats.norm.ppf(0.975)
    expected = [1e-10 / np.pi, 0.5e-20, 1e-10 / np.pi, 1, z + (z**3 + z) / 8e4]
    assert_allclose(found["v"], expected, 1e-8)


def test_pdf_of_single_rows_agrees_with_scipy(run_m):
    found = run_m(
        "X = 1e6 + randn(5, 2); S = cat(3, [2 1; 1 3], [1 -0.5; -0.5 1]);"
        "gm = gmdistribution(X(1:2, :), S, [0.3 0.7]); for i = 1:5, v(i) = pdf(gm, X(i, :)); end"
    )
    X, S = found["X"], found["S"]
    densities = [stats.multivariate_normal.pdf(X, X[c], S[:, :, c]) for c in range(2)]
    assert_allclose(found["v"], np.average(densities, axis=0, weights=[0.3, 0.7]), 1e-12)


def test_a_column_is_observations_to_linkage(run_m, needs_statistics):
    assert run_m("v = linkage([1; 2; 4; 10]);")["v"][:, 2].tolist() == [1, 2, 6]


def test_an_object_that_the_bridge_does_not_know_stops_the_call(run_m):
    with pytest.raises(gmm.GMMError, match=r"line 1: .*cannot take a containers.Map"):
        run_m("m = containers.Map(); v = confusionmat(m, m);")


def test_pdf_of_a_named_distribution_is_octaves(run_m, needs_statistics):
    assert_allclose(run_m("v = pdf('Normal', 1, 0, 2);")["v"], stats.norm.pdf(1, 0, 2))


def test_unchecked_functions_are_named_if_they_ran(needs_statistics):
    code = "a = geomean([1 4]) + normpdf(0) * 0; b = pdf(gmdistribution(0, 1), 9) > 1;"
    Path("a.m").write_text(f"{code} harmmean = 2; if b, trimmean(1, 1), end")
    Path("a.py").write_text("a, b, harmmean = 2, False, 2")
    with pytest.warns(gmm.GMMWarning, match=r"not checked against MATLAB: geomean\.$"):
        run_script("a.m")
    report = compare_scripts("a.m", "a.py")
    assert report.as_dict()["unchecked"] == ["geomean"] and "MATLAB: geomean" in str(report)


@pytest.mark.parametrize(
    ("mode", "name", "kind", "top"),
    [("L", "a.png", "uint8", 255), ("RGB", "a.bmp", "uint8", 255), ("1", "a.png", "logical", 1)],
)
def test_a_two_valued_image_keeps_its_class(run_m, mode, name, kind, top):
    Image.fromarray(np.eye(4, dtype=np.uint8) * 255).convert(mode).save(name)
    found = run_m(f"A = imread('{name}'); kind = class(A); channels = size(A, 3);")
    assert (found["kind"], found["A"].max(), found["channels"]) == (kind, top, len(mode))


@pytest.mark.parametrize("method", ["bicubic", "bilinear", "nearest"])
def test_imresize_agrees_with_pillow_away_from_the_edges(run_m, method):
    found = run_m(f"A = rand(24, 16, 2); B = imresize(A, [12 32], '{method}');")
    page = Image.fromarray(found["A"][..., 1].astype(np.float32))
    expected = np.array(page.resize((32, 12), Image.Resampling[method.upper()]))
    assert_allclose(found["B"][2:-2, 4:-4, 1], expected[2:-2, 4:-4], atol=1e-6)


@pytest.mark.filterwarnings("ignore::gmm_matlab_port.GMMWarning")
def test_xlsread_gives_the_block_of_numbers(run_m):
    import pandas as pd

    pd.DataFrame({"name": ["a", "b"], "x": [1.5, 2], "y": [3, 4]}).to_excel("d.xlsx", index=False)
    assert run_m("v = xlsread('d', 1);")["v"].tolist() == [[1.5, 3], [2, 4]]


def test_switching_all_warnings_on_leaves_octaves_own_off(needs_octave, capsys):
    Path("a.m").write_text(
        "warning('on', 'all'); x = [1 2]; if x(1) | x(2), y = ['a', 98]; end\n"
        "z = strsplit(num2str(mean(x))); warning('Mine.')"
    )
    with Octave() as octave:
        octave.run("a.m")
    assert capsys.readouterr().err == "warning: Mine.\n"
