"""`GaussianMixture`: the stand-in for scikit-learn's class."""

import math
import warnings
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, replace
from numbers import Real
from typing import Any, ClassVar, Self

import numpy as np
from sklearn import base
from sklearn import mixture as their
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted, validate_data

from ..arguments.arrays import is_masked, numbers_from, weights_from
from ..arguments.options import whole
from ..core.arrays import Floats, Ints, Numbers
from ..core.data.rows import as_rows
from ..core.fitting.m_step import MStep
from ..core.fitting.online_em import absorb
from ..core.fitting.squarem import CUTOFF
from ..core.inference.scores import Scores, score
from ..core.model.criteria import Criterion, penalized
from ..core.model.mixture import Mixture
from ..core.search.find_best import find_best
from ..core.search.outcome import Outcome
from ..core.search.request import Degeneracy, Request
from ..core.search.sample_size import are_whole
from ..core.search.tuning import USUAL_STARTS
from ..errors import GMMError
from ..tasks.arguments import have_values
from ..tasks.marginal import with_plain_model
from ..tasks.refit import step_of
from ..tasks.sample_size import weights_of_values
from ..toolbox.fit_statistics import FitStatistics
from ..toolbox.gmdistribution import gmdistribution, model_from
from ..toolbox.random.mvnrnd import draw_mixture
from ..toolbox.random.rng import RandStream
from .degenerate import repeated_to, why_degenerate
from .layout import COVARIANCE_TYPES, TYPE_NAMES, checked_weights, from_sklearn, to_sklearn
from .restarts import USUAL_LIMIT, USUAL_TOLERANCE, given_start, restart

_PARAMETERS = ("weights_", "means_", "covariances_")


def _constraints() -> dict[str, Any]:
    """Return scikit-learn's rules for parameters, widened. They are private, and so may go."""
    try:
        from sklearn.utils._param_validation import Interval, StrOptions

        theirs: dict[str, Any] = their.GaussianMixture._parameter_constraints
        return theirs | {
            "n_components": [*theirs["n_components"], StrOptions({"auto"})],
            "covariance_type": [StrOptions({*COVARIANCE_TYPES, "auto"})],
            "tol": [*theirs["tol"], None],
            "max_iter": [*theirs["max_iter"], None],
            "init_params": [*theirs["init_params"], StrOptions({"search"})],
            "forgetting": [Interval(Real, 0, 1, closed="left")],
        }
    except (ImportError, AttributeError):
        return {}


@dataclass(eq=False, repr=False)
class GaussianMixture(
    base.ClassNamePrefixFeaturesOutMixin,
    base.TransformerMixin,
    base.DensityMixin,
    base.BaseEstimator,
):
    """A stand-in for `sklearn.mixture.GaussianMixture` that searches for the best fit.

    It returns a fit wherever that class does, with a `ConvergenceWarning` if it had to hold some
    component up. It also takes NaN, `sample_weight` and batches, and transforms rows
    to posteriors. Parameters and attributes that are not listed here are as in that class.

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
        Any but the first, or a start of your own, takes the place of the search.
    random_state : int or RandomState, optional
        The search repeats even without it.
    forgetting : float from 0 to 1, default 0
        For `partial_fit`: the least share of the model that each batch replaces.

    Attributes
    ----------
    covariances_, precisions_, precisions_cholesky_ : ndarray
        'tied_diag' has the shape (d,), and 'tied_spherical' ().
    n_components_ : int
    covariance_type_ : str
    n_samples_seen_ : float

    Examples
    --------
    >>> heights = [[120], [125], [130], [165], [170], [175]]
    >>> GaussianMixture(2).fit(heights).predict([[128], [160]])
    array([0, 1])
    """

    n_components: int | str = 1
    _: KW_ONLY
    covariance_type: str = "full"
    tol: float | None = None
    reg_covar: float = 0.0
    max_iter: int | None = None
    n_init: int = 1
    init_params: str = "search"
    weights_init: Any = None
    means_init: Any = None
    precisions_init: Any = None
    random_state: Any = None
    warm_start: bool = False
    verbose: int = 0
    verbose_interval: int = 10
    forgetting: float = 0.0

    _parameter_constraints: ClassVar[dict[str, Any]] = _constraints()
    # These serve a model whose attributes were set by hand.
    _dtype: type = np.float64
    _step = MStep()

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

    def _to_resume(self) -> Mixture | None:
        """Return the model for a warm start, if it has the size and the type now asked for."""
        if not (self.warm_start and hasattr(self, "means_")):
            return None
        last = with_plain_model(self.to_gmdistribution().mixture)
        same_type = self.covariance_type in ("auto", TYPE_NAMES[last.model])
        return last if same_type and self.n_components in ("auto", last.n_components) else None

    def fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> Self:
        """Fit (n, d) rows. Whole weights are counts, and others sampling weights. `y` is unused."""
        self._validate_params()
        last = self._to_resume()
        values = self._rows(X, y, reset=not last, least=2)
        kind = None
        if (weights := weights_from(sample_weight, len(values), "sample_weight")) is not None:
            weights = weights_of_values(values, weights)
            kind = "counts" if are_whole(weights) else "sampling"
        k = None if isinstance(self.n_components, str) else int(self.n_components)
        if k and len(values) < k:
            raise GMMError(f"X has {len(values)} rows, too few for n_components = {k}. Lower it.")
        outcome, mixture, trouble = self._run(values, weights, k, last)
        fit = outcome.result()
        total = outcome.total_weight

        # scikit-learn's rule: a small last gain is convergence, also from one call to the next.
        before = getattr(self, "lower_bound_", -math.inf) if last else -math.inf
        gains = np.diff([before, *np.divide(fit.trace, total)])
        tolerance = USUAL_TOLERANCE if self.tol is None else self.tol
        converged = fit.converged or bool((np.abs(gains[-1:]) < tolerance).any())
        if not converged and self.max_iter != 0:
            trouble = trouble or "EM did not converge. Raise max_iter or tol, if you set them."
        if trouble := trouble or why_degenerate(outcome, k):
            advice = "Check the data, or lower n_components."
            warnings.warn(f"{trouble} {advice}", ConvergenceWarning, 2)

        fit = fit._replace(mixture=repeated_to(mixture, k), converged=converged)
        self._dtype = np.float32 if values.dtype == np.float32 else np.float64
        self._step = outcome.problem.step
        statistics = FitStatistics.of(fit, total, float(self.reg_covar), CUTOFF)
        self._adopt(fit.mixture, replace(statistics, WeightType=kind))
        self._record(total, fit.trace, converged)
        self.n_samples_seen_ = total if weights is None else float(weights.sum())
        if self.verbose:
            self._print_summary()
        return self

    def _run(
        self, values: Numbers, weights: Floats | None, k: int | None, last: Mixture | None
    ) -> tuple[Outcome, Mixture, str]:
        """Return the outcome, its mixture in the order to keep, and any trouble on the way."""
        k = last.n_components if last else k
        chosen = last.model if last else COVARIANCE_TYPES.get(self.covariance_type)
        request = Request(
            [k] if k else None,
            [chosen] if chosen else list(COVARIANCE_TYPES.values()),
            ridge=float(self.reg_covar),
            seed=0 if self.random_state is None else self._draw_seed(),
            starts=self.n_init,
            outliers="keep",
            has_sampling_weights=weights is not None and not are_whole(weights),
            degeneracy=Degeneracy.FLOOR_COLUMNS,
            tolerance=self.tol,
            report=print if self.verbose else lambda _: None,
        )
        if has_rule := self.tol is not None or self.max_iter is not None:
            limit = USUAL_LIMIT if self.max_iter is None else self.max_iter
            request = request._replace(limit=limit)
        inits = (self.weights_init, self.means_init, self.precisions_init)
        trouble = ""
        is_given = any(init is not None for init in inits)
        if last or is_given or self.init_params != "search" or self.max_iter == 0:
            if k is None or chosen is None:
                raise GMMError("'auto' needs the search. Leave init_params and the starts unset.")
            given = last[:3] if last else given_start(*inits, chosen, k, values.shape[1])
            if outcome := restart(values, weights, request, given, self.init_params, has_rule):
                return outcome, outcome.fit.mixture, trouble
            trouble = "EM collapsed from the start that you chose, so the search was used."
        starts = max(self.n_init, USUAL_STARTS)
        limit = max(request.limit, 1)
        outcome = find_best(values, weights, request._replace(starts=starts, limit=limit))
        return outcome, outcome.result().mixture, trouble

    def _print_summary(self) -> None:
        for iteration in range(self.verbose_interval, self.n_iter_ + 1, self.verbose_interval):
            bound = f"\t lower bound {self.lower_bounds_[iteration - 1]:.5f}" * (self.verbose > 1)
            print(f"  Iteration {iteration}{bound}")
        print(f"Initialization {'converged' if self.converged_ else 'did not converge'}.")

    def partial_fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> Self:
        """Update the model with one batch, by stepwise EM. The first batch is fitted in full."""
        if not hasattr(self, "means_"):
            return self.fit(X, sample_weight=sample_weight)
        self._validate_params()
        values = self._rows(X)
        batch = as_rows(values, weights_from(sample_weight, len(values), "sample_weight"))
        if batch.total_weight > 0:
            last = with_plain_model(self.to_gmdistribution().mixture)
            step = self._step._replace(model=last.model, ridge=float(self.reg_covar))
            step = step.lowered_for(last)
            self._adopt(absorb(last, self.n_samples_seen_, batch, self.forgetting, step))
            self.n_samples_seen_ += batch.total_weight
            self.n_iter_ += 1
        return self

    def _record(self, total: float, trace: Sequence[float], converged: bool) -> None:
        self.n_iter_ = len(trace)
        self.converged_ = converged
        self.lower_bounds_ = [value / total for value in trace]
        self.lower_bound_ = self.lower_bounds_[-1] if trace else -math.inf
        self._stream: RandStream | None = None

    def _adopt(self, mixture: Mixture, statistics: FitStatistics | None = None) -> None:
        """Show a mixture in scikit-learn's attributes, and keep it in full precision."""
        model = mixture.model
        whiteners = mixture.whiteners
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
        self._model = gmdistribution.wrap(mixture, self._names(), statistics)
        self._shown = [getattr(self, name).copy() for name in _PARAMETERS]
        self.covariance_type_ = TYPE_NAMES[model]
        self.n_components_ = self._n_features_out = mixture.n_components

    def _names(self) -> tuple[str, ...] | None:
        return tuple(getattr(self, "feature_names_in_", ())) or None

    def to_gmdistribution(self) -> gmdistribution:
        """Return the same model as a `gmdistribution`, whose labels count from 1."""
        check_is_fitted(self, "means_")
        shown = [getattr(self, name) for name in _PARAMETERS]
        if hasattr(self, "_shown") and all(map(np.array_equal, shown, self._shown)):
            return self._model
        # The user has set the attributes.
        model = COVARIANCE_TYPES[getattr(self, "covariance_type_", self.covariance_type)]
        k, d = np.shape(self.means_)
        weights = checked_weights(self.weights_, k, "weights_")
        covariances = from_sklearn(self.covariances_, model, k, d, "covariances_")
        mixture = Mixture.of(weights, self.means_, covariances, model)
        return gmdistribution.wrap(mixture, self._names())

    def _score(self, X: Any, posteriors: bool = False) -> tuple[Scores, Any]:
        """Return the scores, and the type in which to hand them out."""
        mixture = self.to_gmdistribution().mixture
        rows = self._rows(X)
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
        gm = self.to_gmdistribution()
        rows = self._rows(X)
        scores = score(gm.mixture, rows).log_densities[have_values(rows)]
        fixed = step_of(gm).fixed
        held = fixed.parameter_count(gm.mixture.model) if fixed else 0
        return penalized(name, float(scores.sum()), gm.mixture.parameter_count - held, len(scores))

    def _draw_seed(self) -> int:
        return int(check_random_state(self.random_state).randint(2**31 - 1))

    def sample(self, n_samples: int = 1) -> tuple[Floats, Ints]:
        """Return (n, d) new rows and their (n,) components. Successive calls differ."""
        mixture = self.to_gmdistribution().mixture
        n = whole("n_samples", n_samples)
        self._stream = getattr(self, "_stream", None) or RandStream(Seed=self._draw_seed())
        rows, labels = draw_mixture(self._stream, mixture, n)
        return rows.astype(self._dtype, copy=False), labels

    @classmethod
    def from_gmdistribution(cls, gm: gmdistribution) -> Self:
        """Return a fitted estimator with this model's parameters."""
        # scikit-learn has no name for the other models, but their matrices fit one of its types.
        mixture = with_plain_model(model_from(gm).mixture)
        estimator = cls(mixture.n_components, covariance_type=TYPE_NAMES[mixture.model])
        estimator.n_features_in_ = mixture.n_columns
        if gm.VariableNames:
            estimator.feature_names_in_ = np.array(gm.VariableNames, dtype=object)
        estimator.n_samples_seen_ = seen = gm.NumObservations or mixture.parameter_count
        estimator._adopt(mixture)
        estimator._model = gm  # It keeps the covariance model, and so the number of parameters.
        estimator._record(seen, gm.statistics.LogLikelihoodTrace or (), gm.Converged is not False)
        return estimator
