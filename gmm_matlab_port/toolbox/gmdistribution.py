"""`gmdistribution`: the model class."""

from collections.abc import Callable, Sequence
from operator import attrgetter
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike

from ..arguments.arrays import is_absent
from ..arguments.axis_order import mixture_from, sigma_of
from ..arguments.columns import Names, points_from
from ..arguments.options import OLDER_NAMES, accepts_pairs, choice, flag, whole
from ..arguments.outputs import output_count, outputs
from ..core.arrays import Floats, Ints, frozen_copy
from ..core.data.rows import MissingPolicy, as_doubles, is_complete
from ..core.inference.cdf import cumulative
from ..core.inference.scores import Scores
from ..core.model.covariance_models import FORMS, model_named
from ..core.model.mixture import Mixture
from ..errors import GMMError
from . import display
from .fit_statistics import FitStatistics
from .random.mvnrnd import draw_mixture
from .random.rng import stream_for
from .row_results import labels_of, loss_of, row_scores

_MISSING_POLICIES: dict[str, MissingPolicy] = {"nan": "drop", "integrate": "integrate"}


def _view(path: str, doc: str = "A statistic of the fit, or None if there was no fit.") -> Any:
    """Return a read-only property for an attribute of the model's parts."""
    return property(attrgetter(path), doc=doc)


class gmdistribution:
    """A Gaussian mixture distribution. It is immutable, and its arrays are read-only.

    Parameters
    ----------
    mu : (k, d) array_like
    Sigma : (d, d, k), (1, d, k), (d, d) or (1, d) array_like
        Full or diagonal covariances: one for each component, or one that they share. In one
        dimension these are variances, and `mu`, `Sigma` and `p` may be three vectors of length k.
    p : (k,) array_like, optional
        Proportions, which are rescaled to sum to 1. Equal by default.
    CovarianceType : {'full', 'diagonal', 'spherical'}, optional
    SharedCovariance : bool, optional
        Both follow from the shape of `Sigma`, and are needed only where that is ambiguous.
    VariableNames : sequence of str, optional
        With names, the columns of a DataFrame are matched by name.

    Notes
    -----
    The properties also have MATLAB's older names: PComponents, NComponents, NDimensions, CovType,
    SharedCov, DistName, NlogL, Iters and RegV.

    See Also
    --------
    fitgmdist, fitgmauto, save

    Examples
    --------
    >>> gm = gmdistribution([[1, 2], [-3, -5]], [1, 1])
    >>> gm.pdf([[0, 0], [1, 2]]).round(4)
    array([0.0065, 0.0796])
    >>> gm.CovarianceType, gm.SharedCovariance
    ('diagonal', True)
    """

    __slots__ = ("_mixture", "_names", "_statistics")

    fit: ClassVar[Callable[..., "gmdistribution"]]
    """`fitgmdist` under its former name. That function's module attaches it."""

    DistributionName: ClassVar[str] = "gaussian mixture distribution"
    mixture: Mixture = _view("_mixture", "The engine's view, with the component axis first.")
    mu: Floats = _view("_mixture.means", "The means, (k, d).")
    ComponentProportion: Floats = _view("_mixture.weights", "The mixing proportions, (k,).")
    NumComponents: int = _view("_mixture.n_components", "The number of components, k.")
    NumVariables: int = _view("_mixture.n_columns", "The number of dimensions, d.")
    VariableNames: Names = _view("_names", "The columns' names, or None.")
    CovarianceType: str = _view("_mixture.model.form", "'full', 'diagonal' or 'spherical'.")
    SharedCovariance: bool = _view("_mixture.model.shared", "Whether all have one covariance.")
    CovarianceModel: str = _view("_mixture.model.code", "A code such as 'VVV'. See `fitgmauto`.")
    NumFactors: int | None = _view("_mixture.model.factors", "The factors of a factor model.")

    statistics: FitStatistics = _view("_statistics", "All the statistics of the fit.")
    NegativeLogLikelihood = _view("_statistics.NegativeLogLikelihood")
    NumIterations = _view("_statistics.NumIterations")
    NumObservations = _view("_statistics.NumObservations")
    RegularizationValue = _view("_statistics.RegularizationValue")
    ProbabilityTolerance = _view("_statistics.ProbabilityTolerance")
    Converged = _view("_statistics.Converged")
    AIC = _view("_statistics.AIC")
    BIC = _view("_statistics.BIC")

    @accepts_pairs()
    def __init__(
        self,
        mu: ArrayLike,
        Sigma: ArrayLike,
        p: ArrayLike | None = None,
        *pairs: Any,
        CovarianceType: str | None = None,
        SharedCovariance: bool | None = None,
        VariableNames: Sequence[str] | None = None,
    ) -> None:
        p = None if is_absent(p, "p") else p
        mixture = mixture_from(mu, Sigma, p)
        form = mixture.model.form
        shared = mixture.model.shared
        if CovarianceType is not None:
            form = choice("CovarianceType", CovarianceType, FORMS)
        if SharedCovariance is not None:
            shared = flag("SharedCovariance", SharedCovariance)
        if (model := model_named(form, shared)) != mixture.model:
            mixture = mixture_from(mu, Sigma, p, model)
        names = None if VariableNames is None else tuple(map(str, VariableNames))
        if names is not None and not len(names) == len(set(names)) == mixture.n_columns:
            raise GMMError(f"VariableNames must be {mixture.n_columns} distinct name(s).")
        self._mixture = mixture
        self._statistics = FitStatistics()
        self._names = names

    @classmethod
    def wrap(
        cls, mixture: Mixture, names: Names = None, statistics: FitStatistics | None = None
    ) -> Self:
        """Return the model for one of the engine's mixtures."""
        model = cls.__new__(cls)
        model._mixture = mixture
        model._names = names
        model._statistics = statistics or FitStatistics()
        return model

    @property
    def Sigma(self) -> Floats:
        """The covariances: (d, d, k) or diagonal (1, d, k), and (d, d) or (1, d) if shared."""
        return sigma_of(self._mixture)

    @property
    def OutlierRows(self) -> Ints:
        """The rows that `fitgmauto` set aside, counted from 1."""
        return np.array(self._statistics.OutlierRows or (), np.int64)

    @property
    def LogLikelihoodTrace(self) -> Floats | None:
        """The log-likelihood at each iteration of the fit, or None."""
        trace = self._statistics.LogLikelihoodTrace
        return None if trace is None else frozen_copy(trace)

    def _scores(self, X: Any, missing: MissingPolicy = "drop", **wanted: bool) -> Scores:
        points = points_from(X, self.NumVariables, self._names)
        return row_scores(self._mixture, points, missing, **wanted)

    @accepts_pairs()
    def cluster(self, X: Any, *pairs: Any, Missing: str = "nan", nargout: int = 1) -> Any:
        """Assign each row to its most probable component. See the function `cluster`."""
        count = output_count(nargout, 5)
        policy = _MISSING_POLICIES[choice("Missing", Missing, _MISSING_POLICIES)]
        found = self._scores(X, policy, posteriors=count >= 3, distances=count >= 5)
        rest = found.posteriors, found.log_densities, found.distances
        return outputs(count, labels_of(found), loss_of(found) if count >= 2 else None, *rest)

    @accepts_pairs()
    def posterior(self, X: Any, *, nargout: int = 1) -> Any:
        """Return each component's probability for each row. See the function `posterior`."""
        count = output_count(nargout, 2)
        found = self._scores(X, posteriors=True)
        return outputs(count, found.posteriors, loss_of(found) if count == 2 else None)

    def mahal(self, X: Any) -> Floats:
        """Return squared Mahalanobis distances, (n, k). See the function `mahal`."""
        return self._scores(X, distances=True).distances

    def pdf(self, X: Any) -> Floats:
        """Return the density at each row, (n,). See the function `pdf`."""
        return np.exp(self._scores(X).log_densities)

    def cdf(self, X: Any) -> Floats:
        """Return the cumulative probability at each row, (n,). See the function `cdf`."""
        points = as_doubles(points_from(X, self.NumVariables, self._names))
        values = np.full(len(points), np.nan)
        complete = is_complete(points)
        values[complete] = cumulative(self._mixture, points[complete])
        return values

    @accepts_pairs()
    def random(self, n: int = 1, *pairs: Any, Seed: int | None = None, nargout: int = 1) -> Any:
        """Draw n rows, (n, d). See the function `random`."""
        count = output_count(nargout, 2)
        n = whole("n", n, least=0)
        rows, labels = draw_mixture(stream_for(Seed), self._mixture, n)
        return outputs(count, rows, np.add(labels, 1, out=labels))

    def __getattr__(self, name: str) -> Any:
        if name not in OLDER_NAMES:
            raise AttributeError(f"A gmdistribution has no property {name!r}.", name=name, obj=self)
        return getattr(self, OLDER_NAMES[name])

    def __getstate__(self) -> tuple[Any, ...]:
        return *self._mixture[:4], self._statistics, self._names

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        *parameters, self._statistics, self._names = state
        self._mixture = Mixture.of(*parameters)

    def __repr__(self) -> str:
        return display.as_text(self._mixture)

    def _repr_html_(self) -> str:
        return display.as_html(self._mixture, self._names)


def model_from(gm: object, name: str = "gm") -> gmdistribution:
    """Return a model, or say what is needed in its place."""
    if isinstance(gm, str):
        raise GMMError(
            f"{name} must be a gmdistribution, not the text {gm!r}. For a distribution by name, "
            "use scipy.stats, as in scipy.stats.norm.pdf(x, mu, sigma). For a file, use load."
        )
    if not isinstance(gm, gmdistribution):
        advice = "The model comes first; get one from fitgmauto, fitgmdist or load."
        if isinstance(gm, dict):
            advice = "load returns all the variables of a file: pick one, as in load(path)['gm']."
        elif hasattr(gm, "to_gmdistribution"):
            advice = "Convert the estimator with its method to_gmdistribution()."
        raise GMMError(f"{name} must be a gmdistribution, not {type(gm).__name__}. {advice}")
    return gm
