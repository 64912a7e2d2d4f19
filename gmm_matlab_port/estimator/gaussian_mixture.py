"""`GaussianMixture`: the stand-in for scikit-learn's class."""

import math
import warnings
from collections.abc import Sequence
from numbers import Integral, Real
from typing import Any, ClassVar, Self

import numpy as np

from ..core.fitting.m_step import MStep
from ..core.model.covariance_models import model_named
from ..core.model.criteria import Criterion, penalized
from ..core.search.degeneracy import Degeneracy
from ..core.search.outcome import Outcome
from ..core.search.request import Request
from ..core.search.tuning import USUAL_STARTS
from .degenerate import repeated_to, why_degenerate
from .layout import checked_weights
from .restarts import USUAL_LIMIT, USUAL_TOLERANCE

try:
    from sklearn import base
except ModuleNotFoundError as missing:
    missing.add_note("The estimator needs scikit-learn: pip install scikit-learn")
    raise
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils import check_random_state
from sklearn.utils._param_validation import Interval, StrOptions
from sklearn.utils.validation import check_is_fitted, validate_data

from ..arguments.arrays import doubles_from, is_masked, numbers_from, weights_from
from ..arguments.memory import require_memory
from ..arguments.options import whole
from ..core.arrays import Floats, Ints, Numbers
from ..core.data.rows import as_rows
from ..core.fitting.em import Fit
from ..core.fitting.online_em import absorb
from ..core.fitting.squarem import CUTOFF
from ..core.inference.scores import Scores, score
from ..core.model.covariance_models import CovarianceModel
from ..core.model.mixture import Mixture, as_matrices
from ..core.search.find_best import find_best
from ..errors import GMMError
from ..toolbox.fit_statistics import FitStatistics
from ..toolbox.gmdistribution import gmdistribution, model_from
from .layout import COVARIANCE_TYPES, TYPE_NAMES, from_sklearn, to_sklearn
from .restarts import START_METHODS, Given, restart

_PARAMETERS = ("weights_", "means_", "covariances_")


def _judged_by_usual_rule(outcome: Outcome) -> Outcome:
    """Count a run that `max_iter` ended as converged, if scikit-learn's usual `tol` would."""
    (winner, *others), trace = outcome.candidates, outcome.fit.trace
    if len(trace) > 1 and trace[-1] - trace[-2] < USUAL_TOLERANCE * outcome.evidence:
        winner = winner._replace(fit=outcome.fit._replace(converged=True))
    return outcome._replace(candidates=[winner, *others])


class GaussianMixture(
    base.ClassNamePrefixFeaturesOutMixin,
    base.TransformerMixin,
    base.DensityMixin,
    base.BaseEstimator,
):
    """A stand-in for `sklearn.mixture.GaussianMixture` that searches for the best fit.

    It returns a fit wherever that class does, with a `ConvergenceWarning` if it had to hold some
    component up. It also takes NaN, `sample_weight` and batches, and transforms rows
    to posteriors.

    Parameters
    ----------
    n_components : int or 'auto', default 1
        'auto' chooses by BIC.
    covariance_type : {'full', 'tied', 'diag', 'spherical', 'tied_diag', 'tied_spherical', 'auto'}
    tol, max_iter : optional
        No run of EM goes on past this gain per row, or this number of iterations. By default
        runs go on to the maximum.
    reg_covar : float, default 0
    n_init : int, default 1
        The number of starts. The search takes at least five, and then improves on them.
    init_params : {'search', 'kmeans', 'k-means++', 'random', 'random_from_data'}
    weights_init, means_init, precisions_init : array_like, optional
        A start of your own, in place of the search.
    random_state : int or RandomState, optional
        The search repeats even without it.
    warm_start : bool, default False
    verbose : int, default 0
        1 prints each stage of the fit, and 2 the likelihood as well.
    verbose_interval : int, default 10
        The iterations between two lines on the likelihood.
    forgetting : float from 0 to 1, default 0
        For `partial_fit`: the least share of the model that each batch replaces.

    Attributes
    ----------
    weights_ : (k,) ndarray
    means_ : (k, d) ndarray
    covariances_, precisions_, precisions_cholesky_ : ndarray
        Shaped as in scikit-learn. 'tied_diag' has (d,), and 'tied_spherical' ().
    n_components_ : int
    covariance_type_ : str
    converged_, n_iter_, lower_bound_, lower_bounds_, n_samples_seen_
    n_features_in_, feature_names_in_

    Examples
    --------
    >>> heights = [[120], [125], [130], [165], [170], [175]]
    >>> GaussianMixture(2).fit(heights).predict([[128], [160]])
    array([0, 1])
    """

    n_samples_seen_: float
    n_iter_: int
    weights_: Any
    means_: Any
    covariances_: Any
    # The defaults serve a model whose attributes were set by hand.
    _dtype: Any = np.float64
    _exact: tuple[Mixture, list[Any]] | None = None
    _fit: Fit | None = None
    _step = MStep()

    _parameter_constraints: ClassVar[dict[str, Any]] = {
        "n_components": [Interval(Integral, 1, None, closed="left"), StrOptions({"auto"})],
        "covariance_type": [StrOptions({*COVARIANCE_TYPES, "auto"})],
        "tol": [Interval(Real, 0, None, closed="left"), None],
        "reg_covar": [Interval(Real, 0, None, closed="left")],
        "max_iter": [Interval(Integral, 0, None, closed="left"), None],
        "n_init": [Interval(Integral, 1, None, closed="left")],
        "init_params": [StrOptions({"search", *START_METHODS})],
        "weights_init": ["array-like", None],
        "means_init": ["array-like", None],
        "precisions_init": ["array-like", None],
        "random_state": ["random_state"],
        "warm_start": ["boolean"],
        "verbose": ["verbose"],
        "verbose_interval": [Interval(Integral, 1, None, closed="left")],
        "forgetting": [Interval(Real, 0, 1, closed="left")],
    }

    def __init__(
        self,
        n_components: int | str = 1,
        *,
        covariance_type: str = "full",
        tol: float | None = None,
        reg_covar: float = 0.0,
        max_iter: int | None = None,
        n_init: int = 1,
        init_params: str = "search",
        weights_init: Any = None,
        means_init: Any = None,
        precisions_init: Any = None,
        random_state: Any = None,
        warm_start: bool = False,
        verbose: int = 0,
        verbose_interval: int = 10,
        forgetting: float = 0.0,
    ) -> None:
        self.n_components = n_components
        self.covariance_type = covariance_type
        self.tol = tol
        self.reg_covar = reg_covar
        self.max_iter = max_iter
        self.n_init = n_init
        self.init_params = init_params
        self.weights_init = weights_init
        self.means_init = means_init
        self.precisions_init = precisions_init
        self.random_state = random_state
        self.warm_start = warm_start
        self.verbose = verbose
        self.verbose_interval = verbose_interval
        self.forgetting = forgetting

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags

    def _rows(self, X: Any, y: Any = None, *, reset: bool = False, least: int = 1) -> Numbers:
        X = numbers_from(X, "X") if is_masked(X) else X
        X = X if hasattr(X, "shape") else np.asarray(X)
        # A vector is n observations, except beside y, where scikit-learn's rules demand a refusal.
        may_be_vector = y is None and (reset or getattr(self, "n_features_in_", 1) == 1)
        if may_be_vector and not hasattr(X, "toarray") and len(X.shape) == 1:
            X = np.reshape(np.asarray(X), (-1, 1))
        return validate_data(
            self, X, reset=reset, ensure_all_finite="allow-nan", ensure_min_samples=least
        )

    def _can_resume(self) -> bool:
        """Return whether there is a model to start from, of the size and type now asked for."""
        if not (self.warm_start and hasattr(self, "means_")):
            return False
        last = self._mixture()
        same_type = self.covariance_type in ("auto", TYPE_NAMES[last.model])
        return same_type and self.n_components in ("auto", last.n_components)

    def fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> Self:
        """Fit (n, d) rows. `sample_weight` holds frequencies, and `y` is not used."""
        self._validate_params()
        resumes = self._can_resume()
        values = self._rows(X, y, reset=not resumes, least=2)
        weights = weights_from(sample_weight, len(values), "sample_weight")
        k = None if isinstance(self.n_components, str) else int(self.n_components)
        if k and len(values) < k:
            raise GMMError(f"X has {len(values)} rows, too few for n_components = {k}. Lower it.")
        outcome, trouble = self._run(values, weights, k, resumes)
        fit = outcome.result()
        fit = fit._replace(mixture=outcome.fit.mixture) if self._has_own_start(resumes) else fit
        if k and fit.mixture.n_components < k:
            fit = fit._replace(mixture=repeated_to(fit.mixture, k))
        if resumes and len(fit.trace) == 1:  # As in scikit-learn, the last call's bound counts too.
            gain = fit.trace[0] / outcome.total_weight - getattr(self, "lower_bound_", -math.inf)
            tolerance = USUAL_TOLERANCE if self.tol is None else self.tol
            fit = fit._replace(converged=abs(gain) < tolerance)
        if not fit.converged and self.max_iter != 0:
            trouble = trouble or "EM did not converge. Raise max_iter or tol, if you set them."
        if trouble := trouble or why_degenerate(outcome, k):
            warnings.warn(
                f"{trouble} Check the data, or lower n_components.", ConvergenceWarning, 2
            )

        self._dtype = np.float32 if values.dtype == np.float32 else np.float64
        self._adopt(fit.mixture, outcome.total_weight, fit.trace, fit.converged)
        self._step, self._fit = outcome.problem.step, fit
        self._total_weight = outcome.total_weight
        self.n_samples_seen_ = outcome.total_weight if weights is None else float(weights.sum())
        if self.verbose:
            self._print_summary()
        return self

    def _has_own_start(self, resumes: bool) -> bool:
        starts = (self.weights_init, self.means_init, self.precisions_init)
        is_given = any(start is not None for start in starts)
        return resumes or is_given or self.init_params != "search" or self.max_iter == 0

    def _run(
        self, values: Numbers, weights: Floats | None, k: int | None, resumes: bool
    ) -> tuple[Outcome, str]:
        """Return the outcome, and what went wrong on the way, if anything."""
        last = self._mixture() if resumes else None
        k = last.n_components if last else k
        chosen = last.model if last else COVARIANCE_TYPES.get(self.covariance_type)
        has_rule, trouble = self.tol is not None or self.max_iter is not None, ""
        request = Request(
            [k] if k else None,
            [chosen] if chosen else list(COVARIANCE_TYPES.values()),
            ridge=float(self.reg_covar),
            seed=0 if self.random_state is None else self._draw_seed(),
            starts=self.n_init,
            outliers="keep",
            degeneracy=Degeneracy.FLOOR_COLUMNS,
            tolerance=self.tol,
            report=print if self.verbose else lambda _: None,
        )
        if has_rule:
            request = request._replace(
                limit=USUAL_LIMIT if self.max_iter is None else self.max_iter
            )
        if self._has_own_start(resumes):
            if k is None or chosen is None:
                raise GMMError("'auto' needs the search. Leave init_params and the starts unset.")
            given = last[:3] if last else self._given(k, values.shape[1], chosen)
            method = "kmeans" if self.init_params == "search" else self.init_params
            if outcome := restart(values, weights, request, given, method, has_rule):
                return outcome, trouble
            trouble = "EM collapsed from the start that you chose, so the search was used."
        starts, limit = max(self.n_init, USUAL_STARTS), max(request.limit, 1)
        outcome = find_best(values, weights, request._replace(starts=starts, limit=limit))
        return (outcome if self.tol is not None else _judged_by_usual_rule(outcome)), trouble

    def _print_summary(self) -> None:
        for iteration in range(self.verbose_interval, self.n_iter_ + 1, self.verbose_interval):
            bound = f"\t lower bound {self.lower_bounds_[iteration - 1]:.5f}" * (self.verbose > 1)
            print(f"  Iteration {iteration}{bound}")
        print(f"Initialization {'converged' if self.converged_ else 'did not converge'}.")

    def _given(self, k: int, d: int, model: CovarianceModel) -> Given:
        weights = means = None
        covariances: Any = None
        if self.weights_init is not None:
            weights = checked_weights(self.weights_init, k, "weights_init")
        if self.means_init is not None:
            means = doubles_from(self.means_init, "means_init")
            if means.shape != (k, d):
                raise GMMError(f"means_init has the shape {means.shape}, but must have {(k, d)}.")
        if self.precisions_init is not None:
            stack = from_sklearn(self.precisions_init, model, k, d, "precisions_init")
            if np.linalg.eigvalsh(as_matrices(stack)).min() <= 0:
                raise GMMError("precisions_init must be positive definite.")
            covariances = np.linalg.inv(stack) if model.depth(d) > 1 else 1 / stack
        return weights, means, covariances

    def partial_fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> Self:
        """Update the model with one batch, by stepwise EM. The first batch is fitted in full."""
        if not hasattr(self, "means_"):
            return self.fit(X, sample_weight=sample_weight)
        self._validate_params()
        values = self._rows(X)
        batch = as_rows(values, weights_from(sample_weight, len(values), "sample_weight"))
        if batch.total_weight > 0:
            seen, last = self.n_samples_seen_, self._mixture()
            step = self._step._replace(model=last.model, ridge=float(self.reg_covar))
            step = step.lowered_for(last)
            mixture = absorb(last, seen, batch, self.forgetting, step)
            self._set_parameters(mixture)
            self.n_samples_seen_, self.n_iter_ = seen + batch.total_weight, self.n_iter_ + 1
            self._fit = None
        return self

    def _adopt(
        self, mixture: Mixture, total: float, trace: Sequence[float], converged: bool
    ) -> None:
        self._set_parameters(mixture)
        self.n_samples_seen_ = total
        self.n_iter_ = len(trace)
        self.converged_ = converged
        self.lower_bounds_ = [value / total for value in trace]
        self.lower_bound_ = self.lower_bounds_[-1] if trace else -math.inf
        self._sampler: np.random.Generator | None = None

    def _set_parameters(self, mixture: Mixture) -> None:
        model, whiteners = mixture.model, mixture.whiteners
        is_full = whiteners.shape[1] > 1
        arrays = {
            "weights_": mixture.weights,
            "means_": mixture.means,
            "covariances_": to_sklearn(mixture.covariances, model),
            "precisions_cholesky_": to_sklearn(whiteners.mT if is_full else whiteners, model),
            "precisions_": to_sklearn(whiteners.mT @ whiteners if is_full else whiteners**2, model),
        }
        for name, array in arrays.items():
            setattr(self, name, array.astype(self._dtype))
        self._exact = mixture, [getattr(self, name).copy() for name in _PARAMETERS]
        self.covariance_type_ = TYPE_NAMES[model]
        self.n_components_ = self._n_features_out = mixture.n_components

    def _mixture(self) -> Mixture:
        """Return the mixture in full precision, unless the user has changed its attributes."""
        check_is_fitted(self, "means_")
        shown = [getattr(self, name) for name in _PARAMETERS]
        if self._exact and all(map(np.array_equal, shown, self._exact[1])):
            return self._exact[0]
        model = COVARIANCE_TYPES[getattr(self, "covariance_type_", self.covariance_type)]
        k, d = np.shape(self.means_)
        covariances = from_sklearn(self.covariances_, model, k, d, "covariances_")
        return Mixture.of(
            checked_weights(self.weights_, k, "weights_"), self.means_, covariances, model
        )

    def _score(self, X: Any, posteriors: bool = False) -> tuple[Scores, Any]:
        """Return the scores, and the type in which to hand them out."""
        mixture, rows = self._mixture(), self._rows(X)
        dtype = self._dtype if rows.dtype == np.float32 else np.float64
        return score(mixture, rows, posteriors=posteriors), dtype

    def predict(self, X: Any) -> Ints:
        """Return each row's most probable component, (n,), from 0."""
        return self._score(X)[0].checked().labels

    def fit_predict(self, X: Any, y: Any = None, sample_weight: Any = None) -> Ints:
        """Fit, and return each row's component, (n,)."""
        return self.fit(X, sample_weight=sample_weight).predict(X)

    def predict_proba(self, X: Any) -> Floats:
        """Return the posteriors, (n, k)."""
        scores, dtype = self._score(X, posteriors=True)
        return scores.checked().posteriors.astype(dtype, copy=False)

    def transform(self, X: Any) -> Floats:
        """Return the posteriors, (n, k), as features for a pipeline."""
        return self.predict_proba(X)

    def score_samples(self, X: Any) -> Floats:
        """Return the log density of what is known of each row, (n,)."""
        scores, dtype = self._score(X)
        return scores.log_densities.astype(dtype, copy=False)

    def score(self, X: Any, y: Any = None, sample_weight: Any = None) -> float:
        """Return the mean log density."""
        scores = self._score(X)[0].log_densities
        weights = weights_from(sample_weight, len(scores), "sample_weight")
        return float(np.average(scores, weights=weights))

    def aic(self, X: Any) -> float:
        """Return Akaike's criterion on these rows. Lower is better."""
        return self._criterion("AIC", X)

    def bic(self, X: Any) -> float:
        """Return the Bayesian information criterion on these rows. Lower is better."""
        return self._criterion("BIC", X)

    def _criterion(self, name: Criterion, X: Any) -> float:
        scores = self._score(X)[0].log_densities
        return penalized(name, float(scores.sum()), self._mixture().parameter_count, len(scores))

    def _draw_seed(self) -> int:
        return int(check_random_state(self.random_state).randint(2**31 - 1))

    def sample(self, n_samples: int = 1) -> tuple[Floats, Ints]:
        """Return (n, d) new rows and their (n,) components. Successive calls differ."""
        mixture, n = self._mixture(), whole("n_samples", n_samples)
        require_memory(3 * n * mixture.n_columns, f"A sample of {n:,} rows")
        self._sampler = getattr(self, "_sampler", None) or np.random.default_rng(self._draw_seed())
        rows, labels = mixture.sample(n, self._sampler)
        return rows.astype(self._dtype, copy=False), labels

    def to_gmdistribution(self) -> gmdistribution:
        """Return the same model as a `gmdistribution`, whose labels count from 1."""
        mixture, fit, figures = self._mixture(), self._fit, None
        if fit and all(map(np.array_equal, fit.mixture[:2], mixture[:2])):
            figures = FitStatistics.of(fit, self._total_weight, float(self.reg_covar), CUTOFF)
        names = getattr(self, "feature_names_in_", None)
        return gmdistribution.wrap(mixture, None if names is None else tuple(names), figures)

    @classmethod
    def from_gmdistribution(cls, gm: gmdistribution) -> Self:
        """Return a fitted estimator with this model's parameters."""
        mixture = model_from(gm).mixture
        # scikit-learn has no name for the other models, but their matrices fit one of its types.
        mixture = mixture._replace(model=model_named(mixture.model.form, mixture.model.shared))
        estimator = cls(mixture.n_components, covariance_type=TYPE_NAMES[mixture.model])
        seen = gm.NumObservations or mixture.parameter_count
        estimator._adopt(
            mixture, seen, gm.statistics.LogLikelihoodTrace or (), gm.Converged is not False
        )
        estimator.n_features_in_ = mixture.n_columns
        if gm.VariableNames:
            estimator.feature_names_in_ = np.array(gm.VariableNames, dtype=object)
        return estimator
