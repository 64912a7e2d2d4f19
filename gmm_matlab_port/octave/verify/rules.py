"""The rules that no first-hand MATLAB output confirms, as a script for whoever has a licence."""

import warnings
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ...errors import GMMError, GMMWarning
from ...toolbox.evalclusters import evalclusters
from ...toolbox.fitgmdist import fitgmdist
from ...toolbox.kmeans import kmeans
from ...toolbox.ksdensity import ksdensity
from ...toolbox.random.cvpartition import cvpartition
from ...toolbox.random.mnrnd import mnrnd
from ...toolbox.random.mvnrnd import iwishrnd, mvnrnd, wishrnd
from ...toolbox.random.rand import rand, randi, randn
from ...toolbox.random.randg import betarnd, randg
from ...toolbox.random.randperm import randperm
from ...toolbox.random.randsample import datasample, randsample
from ...toolbox.random.rng import RandStream, rng
from ...toolbox.silhouette import silhouette
from ...toolbox.statset import statset

SCRIPT_NAME = "gmm_port_rules.m"
_SEED = 7


class Rule(NamedTuple):
    """MATLAB code that leaves its result in v, and the same in Python. Both start from one seed."""

    name: str
    matlab: str
    python: Callable[[], Any]


def _data() -> Any:
    offsets = np.repeat([[0, 0, 0], [3, 1, 0], [0, 3, 2]], 25, axis=0)
    return (randn(RandStream(Seed=1), 75, 3) + offsets).round(3)


def _after_a_zero() -> Any:
    rand()
    saved = rng()
    rng(replace(saved, State=np.where(np.isin(np.arange(625), (2, 3)), 0, saved.State)))
    return rand(1, 2)


def _fails(action: Callable[[], Any]) -> bool:
    try:
        action()
    except GMMError:
        return True
    return False


def _code(value: Any) -> str:
    """Return a text, a flag, or numbers with up to three axes, as MATLAB code."""
    if isinstance(value, str | bool):
        return repr(value) if isinstance(value, str) else str(value).lower()
    if np.ndim(value) == 3:
        return f"cat(3, {', '.join(map(_code, np.moveaxis(value, 2, 0)))})"
    rows = (" ".join(f"{entry:.17g}" for entry in row) for row in np.atleast_2d(value))
    return f"[{'; '.join(rows)}]" if np.ndim(value) else str(value)


def _call_rule(name: str, function: Callable[..., Any], *arguments: Any) -> Rule:
    """Return the rule for a call that is the same in both languages, and for the next draw."""
    code = f"v = {function.__name__}({', '.join(map(_code, arguments))}); v = [v(:); rand];"
    return Rule(
        f"{function.__name__}: {name}",
        code,
        lambda: np.append(np.ravel(function(*arguments), "F"), rand()),
    )


def _partition_rule(name: str, *arguments: Any) -> Rule:
    code = f"c = cvpartition({', '.join(map(_code, arguments))}); "
    code += "v = [test(c, 1); training(c, 1); test(repartition(c), 1)];"

    def python() -> Any:
        c = cvpartition(*arguments)
        return np.concatenate((c.test(1), c.training(1), c.repartition().test(1)))

    return Rule(f"cvpartition and repartition: {name}", code, python)


def _legacy_rule(generator: str, seed: float) -> Rule:
    def python() -> Any:
        rand(generator, seed)
        randn("state" if generator == "twister" else generator, seed)
        return rand(), randn(), randg(2)

    code = f"rand('{generator}', {seed}); randn('{generator.replace('twister', 'state')}', {seed});"
    return Rule(f"rand('{generator}', {seed})", f"{code} v = [rand, randn, randg(2)];", python)


def _fit_rule(name: str, matlab: str, X: Any, **options: Any) -> Rule:
    def python() -> Any:
        gm = fitgmdist(X, 3, **options)
        return np.concatenate((gm.mu.ravel("F"), gm.Sigma.ravel("F"), [gm.Iters, gm.NlogL]))

    code = f"g = fitgmdist({matlab}); v = [g.mu(:); g.Sigma(:); g.Iters; g.NlogL];"
    return Rule(f"fitgmdist: {name}", code, python)


def _kmeans_rule(name: str, matlab: str, X: Any, **options: Any) -> Rule:
    code = f"[~, v] = kmeans(X, 3, {matlab});"
    return Rule(f"kmeans: {name}", code, lambda: kmeans(X, 3, nargout=2, **options)[1])


def rules(X: Any) -> list[Rule]:
    """Return every inferred rule. X is 75-by-3. The script has it too, and `wide` as W."""
    pages, rows = np.dstack([[[2, 1], [1, 2]], [[1, 0], [0, 9]]]), np.dstack([[[1, 4]], [[9, 16]]])
    wide, short = np.hstack((X, X[::-1], X**2)), statset(MaxIter=2)
    far, far_code = np.vstack((X[[0, 30]], [99] * 3)), "'Start', [X([1 31], :); 99 99 99]"
    start = {"mu": X[[0, 30, 60]], "Sigma": np.dstack([np.eye(3)] * 3)}
    start_code = "'Start', struct('mu', X([1 31 61], :), 'Sigma', repmat(eye(3), 1, 1, 3))"
    short_code = "'Options', struct('MaxIter', 2, 'TolFun', 1e-6, 'Display', 'off')"
    return [
        Rule(
            "rand: a zero is discarded",
            "rand; s = rng; s.State(3:4) = 0; rng(s); v = rand(1, 2);",
            _after_a_zero,
        ),
        Rule(
            "randi: a wide range",
            "v = mod(randi(2^40, 1, 4), 999);",
            lambda: randi(2**40, 1, 4) % 999,
        ),
        _call_rule("k = n", randperm, 9, 9),
        _call_rule("k < n/4", randperm, 41, 10),
        _call_rule("with replacement", randsample, 9, 6, True),
        _call_rule("4k > n", randsample, 9, 4),
        _call_rule("4k <= n", randsample, 40, 10),
        _call_rule("with replacement", datasample, range(9), 4),
        _call_rule("without replacement", datasample, range(9), 4, "Replace", False),
        _call_rule("a shape of 0 draws nothing", randg, [0, 2]),
        _call_rule("a normal far below 0 is drawn again", randg, 1, 1, 400),
        _call_rule("both gammas underflow", betarnd, 1e-5, 1e-5, 1, 6),
        *(
            _call_rule(f"df = {df}", f, pages[..., 0], df)
            for f in (wishrnd, iwishrnd)
            for df in (4, 4.5)
        ),
        _partition_rule("LeaveOut", 6, "LeaveOut"),
        _partition_rule("k = n", 6, "KFold", 6),
        _partition_rule("a tiny class", [1] * 9 + [2] * 2, "HoldOut", 0.3),
        _partition_rule("a count with classes", [1, 2, 2] * 5, "HoldOut", 4),
        _partition_rule("Stratify false", [1, 2, 2] * 5, "KFold", 3, "Stratify", False),
        _partition_rule("a missing label", [1, 2, np.nan] * 5, "KFold", 2),
        _call_rule("a covariance for each draw", mvnrnd, [1, 2], pages),
        _call_rule("variances for each draw", mvnrnd, [1, 2], rows),
        Rule(
            "mvnrnd: a singular covariance draws rank columns",
            "v = abs(mvnrnd([0 0], [1 1; 1 1], 3)); v = [v(:); rand];",
            lambda: np.append(np.abs(mvnrnd([0, 0], np.ones((2, 2)), 3)).ravel("F"), rand()),
        ),
        _call_rule("with several n, each row draws in turn", mnrnd, [[10], [20]], [0.2, 0.3, 0.5]),
        _fit_rule(
            "the ridge is not added to a Start of parameters",
            f"X, 3, {start_code}, 'RegularizationValue', 0.5, {short_code}",
            X,
            Start=start,
            RegularizationValue=0.5,
            Options=short,
        ),
        *(
            _fit_rule(
                f"ProbabilityTolerance {effect} diagonal covariances with d = {d}",
                f"W(:, 1:{d}), 3, 'CovarianceType', 'diagonal', 'ProbabilityTolerance', 1e-6",
                wide[:, :d],
                CovarianceType="diagonal",
                ProbabilityTolerance=1e-6,
            )
            for d, effect in ((8, "spares"), (9, "applies to"))
        ),
        _fit_rule(
            "shared and diagonal",
            "X, 3, 'SharedCovariance', true, 'CovarianceType', 'diagonal'",
            X,
            SharedCovariance=True,
            CovarianceType="diagonal",
        ),
        _kmeans_rule("EmptyAction 'singleton'", far_code, X, Start=far),
        _kmeans_rule(
            "EmptyAction 'drop'",
            f"{far_code}, 'EmptyAction', 'drop'",
            X,
            Start=far,
            EmptyAction="drop",
        ),
        Rule(
            "kmeans: EmptyAction 'error'",
            f"v = 0; try, kmeans(X, 3, {far_code}, 'EmptyAction', 'error'); catch, v = 1; end",
            lambda: _fails(lambda: kmeans(X, 3, Start=far, EmptyAction="error")),
        ),
        _call_rule(
            "a tie does not move a row", kmeans, [[-1], [1], [2], [6]], 2, "Start", [[0], [3]]
        ),
        _kmeans_rule("MaxIter 1", "'MaxIter', 1", X, MaxIter=1),
        *(
            _kmeans_rule(f"Start '{s}'", f"'Start', '{s}'", X, Start=s)
            for s in ("sample", "uniform", "cluster")
        ),
        *(
            _kmeans_rule(f"Distance '{d}'", f"'Distance', '{d}'", X, Distance=d)
            for d in ("cosine", "correlation")
        ),
        Rule(
            "ksdensity: the grid on a positive support",
            "[f, x] = ksdensity(exp(X(:, 1)), 'Support', 'positive'); v = [f(:); x(:)];",
            lambda: np.concatenate(ksdensity(np.exp(X[:, 0]), Support="positive", nargout=2)),
        ),
        Rule(
            "ksdensity: two columns",
            "[f, x] = ksdensity(X(:, 1:2)); v = [f(1:40); x(1:40, 1)];",
            lambda: np.column_stack(ksdensity(X[:, :2], nargout=2))[:40, :2],
        ),
        _call_rule("a row alone has 1", silhouette, [[0], [1], [5]], [[1], [1], [2]]),
        Rule(
            "evalclusters: 'gmdistribution'",
            "v = evalclusters(X, 'gmdistribution', 'DaviesBouldin', 'KList', 2:4); "
            "v = v.CriterionValues;",
            lambda: (
                evalclusters(X, "gmdistribution", "DaviesBouldin", KList=[2, 3, 4]).CriterionValues
            ),
        ),
        Rule(
            "evalclusters: 'gap' clusters the data from the largest k down",
            "v = evalclusters(X, 'kmeans', 'gap', 'KList', 1:3, 'B', 5); v = v.CriterionValues;",
            lambda: evalclusters(X, "kmeans", "gap", KList=[1, 2, 3], B=5).CriterionValues,
        ),
        *map(_legacy_rule, ("seed", "twister", "state"), (70000, 3, 2.75)),
    ]


def _literal(values: Any) -> str:
    """Return a MATLAB row with the values in column order, to the last bit."""
    words = [
        repr(value).replace("nan", "NaN") for value in np.ravel(values, "F").astype(float).tolist()
    ]
    lines = (" ".join(words[start : start + 4]) for start in range(0, len(words), 4))
    return "[" + " ...\n        ".join(lines) + "]"


def script() -> str:
    """Return the text of the script. The caller's random stream is left as it was."""
    X, state, entries = _data(), rng(), []
    try:
        with warnings.catch_warnings(action="ignore", category=GMMWarning):
            for rule in rules(X):
                rng(_SEED)
                texts = ("'" + text.replace("'", "''") + "'" for text in rule[:2])
                entries.append("    " + ", ...\n        ".join([*texts, _literal(rule.python())]))
    finally:
        rng(state)
    text = Path(__file__).with_name("rules_template.m").read_text().replace("SEED", str(_SEED))
    return text.replace("DATA", _literal(X)).replace("RULES", "\n".join(entries))
