"""`fitgmauto`: the best fit, with nothing to know."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from ..arguments.arrays import data_from
from ..arguments.columns import names_of
from ..arguments.options import accepts_pairs, choice, real, whole
from ..arguments.outputs import output_count
from ..core.model.criteria import Criterion
from ..core.search.find_best import find_best
from ..core.search.request import Request
from ..errors import GMMError, counted, warn
from ..toolbox.gmdistribution import gmdistribution
from .arguments import weights_for
from .competing_models import competing_models
from .known_options import with_known
from .progress import progress_line
from .remarks import remarks_on
from .sample_size import weighting_from, with_weighting
from .search_record import record_of, table_of

_CRITERIA: dict[str, Criterion] = {
    "BIC": "BIC",
    "AIC": "AIC",
    "ICL": "ICL",
    "CV": "CV",
    "CrossValidation": "CV",
    "cross-validation": "CV",
}
_FEW_ROWS = 20
_MANY_COLUMNS_PER_ROW = 10
_REFUSED = dict.fromkeys(
    ("Replicates", "Options", "MaxIter", "TolFun"),
    "It chooses its own starts and stopping rule; fitgmdist takes yours.",
) | dict.fromkeys(("n_components", "NumComponents"), "Give k second, as in fitgmauto(X, 3).")


@accepts_pairs(refused=_REFUSED)
def fitgmauto(
    X: Any,
    k: int | Sequence[int] | None = None,
    *pairs: Any,
    CovarianceType: str | Sequence[str] | None = None,
    SharedCovariance: bool | None = None,
    CovarianceModel: str | Sequence[str] | None = None,
    NumFactors: int | None = None,
    Criterion: str = "BIC",
    Weights: Any = None,
    WeightType: str | None = None,
    NumObservations: float | None = None,
    Start: Any = None,
    Fixed: Mapping[str, Any] | None = None,
    Labels: Any = None,
    Outliers: str = "exclude",
    Method: str = "EM",
    RegularizationValue: float = 0.0,
    Seed: int = 0,
    Display: str = "auto",
    nargout: int = 1,
) -> Any:
    """Find the best Gaussian mixture. What you name is fixed, and the rest is chosen.

    The same input gives the same result, and MATLAB's random stream is left alone. Components
    come in ascending order of their means in the first column, after any that are given.

    Parameters
    ----------
    X : (n, d) array_like, DataFrame, memmap or Dask array
        NaN marks a missing entry. A row is used if it has any value.
    k : int or sequence of int, optional
        By default k rises until the criterion has clearly turned.
    *pairs : 'Name', value, ...
    CovarianceType : {'full', 'diagonal', 'spherical'}, or several of them, optional
    SharedCovariance : bool, optional
    CovarianceModel : code or several codes, optional
        In place of the two options above. The three letters are for the volume, the shape and the
        orientation: E if it is equal in all components, V if it varies, I for the identity. With
        nothing named, all 14 compete: EII, VII, EEI, VEI, EVI, VVI, EEE, VEE, EVE, VVE, EEV, VEV,
        EVV and VVV. With 5 to 100 columns so does 'factors', which may go with SharedCovariance.
    NumFactors : int, optional
        For 'factors': Sigma is L L' plus a diagonal, and L has so many columns.
    Criterion : {'BIC', 'AIC', 'ICL', 'CV'}
        'CV' is five-fold cross-validation of the likelihood.
    Weights : (n,) array_like, optional
    WeightType : {'counts', 'sampling', 'shares'}, optional
        With 'counts', a weight of 3 is three copies of the row. With 'sampling', each row is one
        observation, as in a survey. 'shares' are a histogram in percent, or a curve. Whole weights
        are counts by default, unless they look like a survey's. Others need their type.
    NumObservations : float, optional
        The size of the sample, to which the weights are scaled. Shares need it to choose k.
    Start : gmdistribution, or dict with 'mu', 'Sigma' and 'ComponentProportion', optional
        EM runs from there, in that model's covariance model, and nothing is searched.
    Fixed : dict with any of those three, optional
        Parameters to hold, in the shapes of a model's, with NaN for a component's free ones. A
        shared Sigma alone leaves k open.
    Labels : (n,) array_like, optional
        Each row's component from 1, or its class by name, and NaN where it is not known.
    Outliers : {'exclude', 'keep'}
        By default the few rows that lie far from every component are set aside, with a warning,
        and listed in ``gm.OutlierRows``. With 'keep' they get components. A fit with k = 1 always
        has every row.
    Method : {'EM', 'variational'}
        Variational Bayes starts with k components, by default plenty, and empties the extra ones.
    RegularizationValue : float, default 0
        Added to every variance. It is not needed, and makes the result depend on units.
    Seed : int, default 0
    Display : {'auto', 'off'}
        Whether a long search shows its progress in a terminal or notebook.
    nargout : int, default 1

    Returns
    -------
    gm : gmdistribution
    table : DataFrame
        Every candidate, best first. `Score` is the criterion, and `Note` says why one failed.

    See Also
    --------
    fitgmdist, mergecomponents, plotcriterion, validate

    References
    ----------
    Celeux and Govaert (1995). Gaussian parsimonious clustering models. Pattern Recognition 28.

    Ueda, Nakano, Ghahramani and Hinton (2000). SMEM algorithm for mixture models. Neural
    Computation 12.

    Varadhan and Roland (2008). Simple and globally convergent methods for accelerating the
    convergence of any EM algorithm. Scandinavian Journal of Statistics 35.

    Examples
    --------
    >>> gm = fitgmauto([120, 125, 130, 165, 170, 175], 2)
    >>> gm.mu.round(6), gm.Sigma.round(4)
    (array([[125.], [170.]]), array([[16.6667]]))
    """
    count = output_count(nargout, 2)
    values = data_from(X)
    names = names_of(X)
    sizes = None if k is None else sorted({whole("k", size) for size in np.asarray(k, object).flat})
    criterion = _CRITERIA[choice("Criterion", Criterion, _CRITERIA)]
    variational = choice("Method", Method, ("EM", "variational")) == "variational"
    if variational and (criterion == "CV" or len(sizes or ()) > 1):
        raise GMMError("Variational Bayes takes one k to start from, and no cross-validation.")
    weights = weights_for(X, Weights, len(values))
    weighting = weighting_from(values, weights, WeightType, NumObservations)
    factors = None if NumFactors is None else whole("NumFactors", NumFactors)
    named = CovarianceType, SharedCovariance, CovarianceModel, factors
    models = competing_models(*named, values.shape[1], variational)
    if CovarianceType is None and CovarianceModel is None:
        _refuse_transposed(*values.shape)

    with progress_line(choice("Display", Display, ("auto", "off")) == "auto") as report:
        request = Request(
            sizes or None,
            models,
            criterion,
            variational,
            ridge=real("RegularizationValue", RegularizationValue),
            seed=whole("Seed", Seed, least=0),
            chooses_factors=factors is None,
            outliers=choice("Outliers", Outliers, ("exclude", "keep")),
            names=names,
            report=report,
        )
        is_open = all(option is None for option in named)
        request = with_known(request, X, values, is_open, Start, Fixed, Labels)
        weights, request = with_weighting(request, weighting, values.shape[1])
        outcome = find_best(values, weights, request)
    fit = outcome.result()
    fit = fit._replace(converged=fit.converged and outcome.is_supported)
    statistics = record_of(outcome, fit, request, weighting)
    gm = gmdistribution.wrap(fit.mixture, names, statistics)
    for remark in remarks_on(outcome, gm):
        warn(remark)
    return gm if count == 1 else (gm, table_of(outcome, criterion, weighting.is_size_known))


def _refuse_transposed(n: int, d: int) -> None:
    if n < _FEW_ROWS and d >= _MANY_COLUMNS_PER_ROW * n:
        raise GMMError(
            f"X has {counted(n, 'row')} and {d:,} columns, so it is probably transposed. Each "
            "observation must be a row: pass X.T. If it is right as it is, name a `CovarianceType`."
        )
