"""The model class."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from ..core.arrays import Floats, frozen_copy
from ..core.em import Fit
from ..core.errors import GMMError
from ..core.mixture import Mixture
from ..core.orthants import cumulative
from ..core.structure import FORMS, Structure
from . import display
from .gaussian import draw_mixture
from .inputs import Names, points_from
from .layout import mixture_from, sigma_of
from .options import accepts_pairs, choice, flag, output_count, outputs, whole
from .rowwise import RowResults
from .stream import stream_for

OLDER_COVARIANCE_OPTIONS = {"CovType": "CovarianceType", "SharedCov": "SharedCovariance"}


@dataclass(frozen=True)
class FitFigures:
    """What a fit adds to a model. A model built by hand has None throughout."""

    NegativeLogLikelihood: float | None = None
    AIC: float | None = None
    BIC: float | None = None
    Converged: bool | None = None
    NumIterations: int | None = None
    RegularizationValue: float | None = None
    ProbabilityTolerance: float | None = None
    LogLikelihoodTrace: tuple[float, ...] | None = None

    @classmethod
    def of(cls, fit: Fit, n: float, ridge: float, cutoff: float) -> Self:
        """Return the figures of a run on n rows."""
        loss, parameters = -fit.log_likelihood, fit.mixture.parameter_count
        aic, bic = 2 * loss + 2 * parameters, 2 * loss + parameters * math.log(n)
        converged, trace = bool(fit.converged), tuple(fit.trace)
        return cls(loss, aic, bic, converged, len(trace), ridge, cutoff, trace)


def _figure(name: str) -> Any:
    return property(lambda gm: getattr(gm.figures, name), doc=f"The fit's {name}, or None.")


class gmdistribution:
    """A Gaussian mixture distribution. It is immutable, and its arrays are read-only.

    Parameters
    ----------
    mu : (k, d) array_like
    Sigma : (d, d, k), (1, d, k), (d, d) or (1, d) array_like
        Full or diagonal covariances: one for each component, or one that they share.
    p : (k,) array_like, optional
        Proportions, which are rescaled to sum to 1. Equal by default.
    CovarianceType : {'full', 'diagonal', 'spherical'}, optional
    SharedCovariance : bool, optional
        Both follow from the shape of `Sigma`, and are needed only where that is ambiguous.
    VariableNames : sequence of str, optional
        With names, the columns of a DataFrame are matched by name.

    Attributes
    ----------
    mu, Sigma, ComponentProportion : ndarray
    NumComponents, NumVariables, CovarianceType, SharedCovariance, DistributionName, VariableNames
    NegativeLogLikelihood, AIC, BIC, Converged, NumIterations
    RegularizationValue, ProbabilityTolerance, LogLikelihoodTrace
        These are None unless the model was fitted.
    PComponents, NComponents, NDimensions, CovType, SharedCov, DistName, NlogL, Iters, RegV
        MATLAB's older names.

    Examples
    --------
    >>> gm = gmdistribution([[1, 2], [-3, -5]], [1, 1])
    >>> gm.pdf([[0, 0], [1, 2]]).round(4)
    array([0.0065, 0.0796])
    >>> gm.CovarianceType, gm.SharedCovariance
    ('diagonal', True)
    """

    __slots__ = ("_figures", "_mixture", "_names")

    @accepts_pairs(older=OLDER_COVARIANCE_OPTIONS)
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
        p = None if p is None or np.size(p) == 0 else p
        mixture = mixture_from(mu, Sigma, p)
        form, shared = mixture.structure
        if CovarianceType is not None:
            form = choice("CovarianceType", CovarianceType, FORMS)
        if SharedCovariance is not None:
            shared = flag("SharedCovariance", SharedCovariance)
        if (form, shared) != mixture.structure:
            mixture = mixture_from(mu, Sigma, p, Structure(form, shared))
        names = None if VariableNames is None else tuple(map(str, VariableNames))
        if names is not None and not len(names) == len(set(names)) == mixture.n_columns:
            raise GMMError(f"VariableNames must be {mixture.n_columns} distinct name(s).")
        self._mixture, self._figures, self._names = mixture, FitFigures(), names

    @classmethod
    def wrap(cls, mixture: Mixture, names: Names = None, figures: FitFigures | None = None) -> Self:
        """Return the model for one of the engine's mixtures."""
        model = cls.__new__(cls)
        model._mixture, model._figures, model._names = mixture, figures or FitFigures(), names
        return model

    @staticmethod
    def fit(X: Any, k: int, *pairs: Any, **options: Any) -> "gmdistribution":
        """Call `fitgmdist`, under its former name."""
        from .fitting import fitgmdist

        return fitgmdist(X, k, *pairs, **options)

    @property
    def mixture(self) -> Mixture:
        """The engine's view of this model, with the component axis first."""
        return self._mixture

    @property
    def figures(self) -> FitFigures:
        """All the figures of the fit."""
        return self._figures

    @property
    def mu(self) -> Floats:
        """The means, (k, d)."""
        return self._mixture.means

    @property
    def Sigma(self) -> Floats:
        """The covariances: (d, d, k) or diagonal (1, d, k), and (d, d) or (1, d) if shared."""
        return sigma_of(self._mixture)

    @property
    def ComponentProportion(self) -> Floats:
        """The mixing proportions, (k,)."""
        return self._mixture.weights

    @property
    def NumComponents(self) -> int:
        """The number of components, k."""
        return self._mixture.n_components

    @property
    def NumVariables(self) -> int:
        """The number of dimensions, d."""
        return self._mixture.n_columns

    @property
    def CovarianceType(self) -> str:
        """'full', 'diagonal' or 'spherical'."""
        return self._mixture.structure.form

    @property
    def SharedCovariance(self) -> bool:
        """Whether all components have one covariance."""
        return self._mixture.structure.shared

    @property
    def DistributionName(self) -> str:
        """'gaussian mixture distribution'."""
        return "gaussian mixture distribution"

    @property
    def VariableNames(self) -> Names:
        """The columns' names, or None."""
        return self._names

    @property
    def LogLikelihoodTrace(self) -> Floats | None:
        """The log-likelihood at each iteration of the fit, or None."""
        trace = self._figures.LogLikelihoodTrace
        return None if trace is None else frozen_copy(trace)

    NegativeLogLikelihood = NlogL = _figure("NegativeLogLikelihood")
    NumIterations = Iters = _figure("NumIterations")
    RegularizationValue = RegV = _figure("RegularizationValue")
    ProbabilityTolerance = _figure("ProbabilityTolerance")
    Converged = _figure("Converged")
    AIC = _figure("AIC")
    BIC = _figure("BIC")
    PComponents = ComponentProportion
    NComponents = NumComponents
    NDimensions = NumVariables
    CovType = CovarianceType
    SharedCov = SharedCovariance
    DistName = DistributionName

    def _results(self, X: Any, *, posteriors: bool = False, distances: bool = False) -> RowResults:
        points = points_from(X, self.NumVariables, self._names)
        return RowResults.of(self._mixture, points, posteriors, distances)

    def cluster(self, X: Any, *, nargout: int = 1) -> Any:
        """Assign each row to its most probable component. See the function `cluster`."""
        count = output_count(nargout, 5)
        found = self._results(X, posteriors=count >= 3, distances=count >= 5)
        loss = found.loss() if count >= 2 else None
        rest = found.posteriors, found.log_densities, found.distances
        return outputs(count, found.labels(), loss, *rest)

    def posterior(self, X: Any, *, nargout: int = 1) -> Any:
        """Return each component's probability for each row. See the function `posterior`."""
        count = output_count(nargout, 2)
        found = self._results(X, posteriors=True)
        return outputs(count, found.posteriors, found.loss() if count == 2 else None)

    def mahal(self, X: Any) -> Floats:
        """Return squared Mahalanobis distances, (n, k). See the function `mahal`."""
        return self._results(X, distances=True).distances

    def pdf(self, X: Any) -> Floats:
        """Return the density at each row, (n,). See the function `pdf`."""
        return np.exp(self._results(X).log_densities)

    def cdf(self, X: Any) -> Floats:
        """Return the cumulative probability at each row, (n,). See the function `cdf`."""
        points = np.asarray(points_from(X, self.NumVariables, self._names), np.float64)
        values, complete = np.full(len(points), np.nan), ~np.isnan(points).any(axis=1)
        values[complete] = cumulative(self._mixture, points[complete])
        return values

    @accepts_pairs()
    def random(self, n: int = 1, *pairs: Any, Seed: int | None = None, nargout: int = 1) -> Any:
        """Draw n rows, (n, d). See the function `random`."""
        count, n = output_count(nargout, 2), whole("n", n, least=0)
        rows, labels = draw_mixture(stream_for(Seed), self._mixture, n)
        return outputs(count, rows, labels + 1)

    def __getstate__(self) -> tuple[Any, ...]:
        return *self._mixture[:4], self._figures, self._names

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        *parameters, self._figures, self._names = state
        self._mixture = Mixture.of(*parameters)

    def __repr__(self) -> str:
        return display.as_text(self._mixture)

    def _repr_html_(self) -> str:
        return display.as_html(self._mixture, self._names)


def model_from(gm: object, name: str = "gm") -> gmdistribution:
    """Return a model, or say what is needed in its place."""
    if not isinstance(gm, gmdistribution):
        raise GMMError(
            f"{name} must be a gmdistribution, not {type(gm).__name__}. The model comes first; "
            "get one from fitgmauto, fitgmdist or load."
        )
    return gm
