"""Every supplied numeric function, on every kind of awkward input, gives the value or stops.

The values are from NumPy and SciPy, with MATLAB's documented rules: a function works along the
first axis that is not of length 1, and sees [] as a column without entries.
"""

import warnings
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import stats
from scipy.spatial import distance

from gmm_matlab_port.octave import OctaveError
from gmm_matlab_port.octave.adapt.stand_ins import SUPPLIED

NAN = np.nan
PLAIN = np.array([[3.0, 1, 4], [1, 5, 9], [2, 6, 5], [3, 5, 8], [9, 7, 0]])
INPUTS = {
    "plain": PLAIN,
    "NaN": np.where(PLAIN == 6, NAN, PLAIN),
    "a row of NaN": np.vstack([PLAIN, [NAN] * 3]),
    "Inf": np.where(PLAIN == 6, np.inf, PLAIN),
    "constant": np.c_[PLAIN[:, :2], np.full(5, 0.1)],
    "logical": PLAIN > 4,
    "integer": (25 * PLAIN).astype(np.uint8),
    "empty": np.empty((0, 0)),
    "row": np.array([[3, NAN, 1, 4, 1]]),
    "column": np.array([[3.0], [1], [np.inf], [1], [2]]),
}
NOT_NUMERIC = """
    array2table cell2table compose contains fitdist fprintf getReport head height imread imresize
    imwrite join license linkage readtable rgb2ind split sprintf string strlength struct2table table
    textread ver verLessThan warning width writematrix writetable xlsread bootstrp
    writecell xlswrite
    groupsummary makedist
    istable istimetable isdatetime isduration iscalendarduration iscategorical
    autumn bone cool copper gray hot hsv jet lines pink spring summer turbo winter
"""


def along(function):
    """Return a function of a vector as MATLAB applies it to a matrix."""

    def applied(X):
        if not X.size:
            return function(np.empty(0))
        return np.apply_along_axis(function, int(len(X) == 1), X)

    return applied


def known(function, least=1):
    """Return the same, with NaN left out."""
    return along(lambda x: function(x[~np.isnan(x)]) if np.sum(~np.isnan(x)) >= least else NAN)


def hazen(p):
    def quantile(x):
        ranks = np.clip(p * len(x) - 0.5, 0, len(x) - 1)
        low, high = np.sort(x)[[int(np.floor(ranks)), int(np.ceil(ranks))]]
        return low if low == high else np.average([low, high], weights=[1 - ranks % 1, ranks % 1])

    return known(quantile)


def variance(x):
    return np.var(x, ddof=int(len(x) > 1))


def correlations(test, part):
    def matrix(X):
        def entry(x, y):
            return NAN if np.isnan(x + y).any() or len(x) < 2 else test(x, y)[part]

        return [[entry(x, y) for y in X.T[::-1]] for x in X.T]

    return matrix


def distances(metric):
    def matrix(X):
        has_nan = np.isnan(X).any(axis=1)
        return np.where(has_nan | has_nan[:, None], NAN, distance.cdist(X, X, metric))

    return matrix


def groups(X):
    x = X.ravel("F")
    return np.where(np.isnan(x), NAN, np.searchsorted(np.unique(x), x) + 1)


def moving(x):
    return [np.mean(x[max(i - 1, 0) : i + 2]) for i in range(len(x))]


def outliers(x):
    centre = np.nanmedian(x)
    return abs(x - centre) > 3 * stats.median_abs_deviation(x, scale="normal", nan_policy="omit")


def area(X):
    x = X.ravel("F")
    return stats.mannwhitneyu(x[1::2], x[::2])[0] / len(x[1::2]) / len(x[::2])


CASES = {
    "nansum(X)": along(np.nansum),
    "nanmean(X)": known(np.mean),
    "nanmedian(X)": known(np.median),
    "nanvar(X)": known(variance),
    "nanstd(X)": known(lambda x: variance(x) ** 0.5),
    "nanmax(X)": lambda X: known(np.max)(X) if X.size else [],
    "nanmin(X)": lambda X: known(np.min)(X) if X.size else [],
    "median(double(X))": along(np.median),
    "quantile(X, 0.3)": hazen(0.3),
    "prctile(X, 80)": hazen(0.8),
    "rms(X)": along(lambda x: np.mean(x**2) ** 0.5),
    "skewness(X)": known(stats.skew),
    "kurtosis(X)": known(lambda x: stats.kurtosis(x) + 3),
    "normfit(X)": along(np.mean),
    "movmean(X, 3)": along(moving),
    "normalize(X, 'range')": along(
        lambda x: (x - np.nanmin(x)) / (np.nanmax(x) - np.nanmin(x) or 1) if len(x) else x
    ),
    "isoutlier(X)": along(outliers),
    "maxk(X, 2)": along(lambda x: -np.sort(-x)[:2]),
    "mink(X, 2)": along(lambda x: np.sort(x)[:2]),
    "cov(X)": lambda X: np.cov(X if len(X) == 1 else X.T) if X.size else NAN,
    "corr(X, fliplr(X))": correlations(stats.pearsonr, 0),
    "corr(X, fliplr(X), 'Type', 'Spearman')": correlations(stats.spearmanr, 0),
    "corr(X, fliplr(X), 'Type', 'Kendall')": correlations(stats.kendalltau, 0),
    "second(@() corr(X, fliplr(X)))": correlations(stats.pearsonr, 1),
    "pdist2(X, X)": distances("euclidean"),
    "pdist2(X, X, 'cosine')": distances("cosine"),
    "pdist2(X, X, 'correlation')": distances("correlation"),
    "pdist2(X, X, 'hamming')": distances("hamming"),
    "pdist(X, 'chebychev')": lambda X: distances("chebyshev")(X)[np.triu_indices(len(X), 1)],
    "knnsearch(X, ones(1, size(X, 2)))": lambda X: np.argsort(((X - 1) ** 2).sum(1))[:1] + 1,
    "rmoutliers(X(:))": lambda X: X.ravel("F")[~outliers(X.ravel("F"))] if X.size else X,
    "tcdf(X, 1)": lambda X: 0.5 + np.arctan(X) / np.pi,
    "tinv(X, 1)": stats.cauchy.ppf,
    "normpdf(X, 2, 30)": lambda X: stats.norm.pdf(X, 2, 30),
    "round(X, -1)": lambda X: np.floor(X / 10 + 0.5) * 10,
    "histcounts(X, [0 4 9])": lambda X: np.histogram(X[np.isfinite(X)], [0, 4, 9])[0],
    "discretize(X, [1 4 9])": lambda X: np.select([X < 1, X < 4, X <= 9], [NAN, 1, 2], NAN),
    "unique(X)": lambda X: np.unique(X, equal_nan=False),
    "second(@() ismember(X, [5 1]))": lambda X: (X == 5) + 2 * (X == 1),
    "ismembertol(X, [5 1])": lambda X: np.isin(X, [5, 1]),
    "ismissing(X)": np.isnan,
    "rmmissing(X)": lambda X: X[~np.isnan(X)] if len(X) == 1 else X[~np.isnan(X).any(axis=1)],
    "sortrows(X, 'descend')": lambda X: (
        X[np.lexsort(-np.nan_to_num(X, nan=1e99, posinf=1e9).T[::-1])] if X.size else X
    ),
    "grp2idx(X(:))": groups,
    "findgroups(X(:))": groups,
    "dummyvar(X(:) + (X(:) == 0))": lambda X: np.where(
        np.isnan(x := np.maximum(X.ravel("F"), 1)[:, None]),
        NAN,
        x == np.arange(1, np.nanmax(X, initial=0) + 1),
    ),
    "crosstab(X(:), X(:) > 3)": lambda X: pd.crosstab(X.ravel(), X.ravel() > 3),
    "tabulate(X(:) - 0.5 * isfloat(X))(:, 2)": lambda X: np.unique(
        X[~np.isnan(X)], return_counts=True
    )[1],
    "grpstats(X(:), mod(1:numel(X), 2)')": lambda X: [
        np.nanmean(X.ravel("F")[i::2]) for i in (1, 0) if X.size
    ],
    "splitapply(@sum, X(:), 1 + mod(1:numel(X), 2)')": lambda X: [
        X.ravel("F")[i::2].sum() for i in (1, 0) if X.size
    ],
    "fourth(@() perfcurve(mod(0:numel(X) - 1, 2), X(:), 1))": area,
    "pagetranspose(X)": np.transpose,
    "pagemtimes(X, X')": lambda X: X @ X.T,
    "pageinv(X(1:3, 1:3) + 9 * eye(3))": lambda X: np.linalg.inv(X[:3, :3] + 9 * np.eye(3)),
}
OUTPUTS = (
    "function y = second(f), [~, y] = f(); end\nfunction y = fourth(f), [~, ~, ~, y] = f(); end"
)


def test_every_supplied_function_has_a_case():
    called = {word for code in CASES for word in code.replace("(", " ").split()}
    assert SUPPLIED - called == set(NOT_NUMERIC.split())


@pytest.mark.parametrize("code", CASES)
def test_it_gives_the_value_or_stops(octave, code):
    Path("awkward.m").write_text(f"function y = awkward(X)\ny = double({code});\nend\n{OUTPUTS}")
    wrong = []
    for kind, X in INPUTS.items():
        try:
            [found] = octave.call_stored("awkward", 1, [X])
        except OctaveError:
            assert kind != "plain"
            continue
        with warnings.catch_warnings(action="ignore"):
            expected = np.ravel(CASES[code](X.astype(float)))
        try:
            assert_allclose(found.ravel(), expected, 1e-10, 1e-12, strict=False)
            assert found.size == expected.size
        except AssertionError:
            wrong.append((kind, found.ravel().tolist(), expected.tolist()))
    assert not wrong
