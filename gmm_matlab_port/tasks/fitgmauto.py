"""`fitgmauto`: the best fit, with nothing to know."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ..arguments.arrays import data_from, require_same_row_order, weights_from
from ..arguments.columns import names_of
from ..arguments.options import accepts_pairs, choice, flag, real, whole
from ..arguments.outputs import output_count
from ..core.data.columns import column_ranges
from ..core.fitting.em import Fit
from ..core.fitting.squarem import CUTOFF
from ..core.model.covariance_models import (
    FACTORS,
    FORMS,
    MODELS,
    default_models,
    factor_model,
    model_named,
)
from ..core.model.covariance_models import CovarianceModel as Model
from ..core.model.criteria import Criterion, penalized
from ..core.search.find_best import find_best
from ..core.search.outcome import Outcome
from ..core.search.request import Request
from ..errors import GMMError, counted, listed, warn
from ..toolbox.fit_statistics import FitStatistics
from ..toolbox.gmdistribution import gmdistribution
from .held_out import tail_of
from .progress import progress_line
from .remarks import remarks_on

_CRITERIA: dict[str, Criterion] = {
    "BIC": "BIC",
    "AIC": "AIC",
    "ICL": "ICL",
    "CV": "CV",
    "CrossValidation": "CV",
    "cross-validation": "CV",
}
_FEW_ROWS, _MANY_COLUMNS_PER_ROW = 20, 10
_REFUSED = dict.fromkeys(
    ("Start", "Replicates", "Options", "MaxIter", "TolFun"),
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
    Outliers: str = "exclude",
    Method: str = "EM",
    RegularizationValue: float = 0.0,
    Seed: int = 0,
    Display: str = "auto",
    nargout: int = 1,
) -> Any:
    """Find the best Gaussian mixture. What you name is fixed, and the rest is chosen.

    The same input gives the same result, and MATLAB's random stream is left alone. Components
    come in ascending order of their means in the first column.

    Parameters
    ----------
    X : (n, d) array_like, DataFrame, memmap or Dask array
        NaN marks a missing entry. A row is used if it has any value.
    k : int or sequence of int, optional
        By default k rises until the criterion has clearly turned.
    *pairs
        Any of the options below, as 'Name', value.
    CovarianceType : {'full', 'diagonal', 'spherical'}, or several of them, optional
    SharedCovariance : bool, optional
    CovarianceModel : code or several codes, optional
        In place of the two options above. The three letters are for the volume, the shape and the
        orientation: E if it is equal in all components, V if it varies, I for the identity. With
        nothing named, all 14 compete: EII, VII, EEI, VEI, EVI, VVI, EEE, VEE, EVE, VVE, EEV, VEV,
        EVV and VVV.
    Criterion : {'BIC', 'AIC', 'ICL', 'CV'}
        'CV' is five-fold cross-validation of the likelihood.
    Weights : (n,) array_like, optional
        Whole numbers are frequencies: a weight of 3 is three copies of the row. Other weights are
        relative, and are scaled so that they sum to the number of rows.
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
    count, values, names = output_count(nargout, 2), data_from(X), names_of(X)
    sizes = None if k is None else sorted({whole("k", size) for size in np.asarray(k, object).flat})
    criterion = _CRITERIA[choice("Criterion", Criterion, _CRITERIA)]
    variational = choice("Method", Method, ("EM", "variational")) == "variational"
    if variational and (criterion == "CV" or len(sizes or ()) > 1):
        raise GMMError("Variational Bayes takes one k to start from, and no cross-validation.")
    require_same_row_order(X, Weights, "X and Weights")
    factors = None if NumFactors is None else whole("NumFactors", NumFactors)
    named = CovarianceType, SharedCovariance, CovarianceModel, factors
    models = _models(*named, values.shape[1], variational)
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
            keeps_outliers=choice("Outliers", Outliers, ("exclude", "keep")) == "keep",
            names=names,
            report=report,
        )
        outcome = find_best(values, weights_from(Weights, len(values), "Weights"), request)
    fit = outcome.result()
    fit = fit._replace(converged=fit.converged and outcome.is_supported)
    for remark in remarks_on(outcome, fit, names):
        warn(remark)
    gm = gmdistribution.wrap(fit.mixture, names, _statistics(outcome, fit, request))
    return gm if count == 1 else (gm, _table(outcome, criterion))


def _models(
    types: Any, shared: bool | None, codes: Any, factors: int | None, d: int, variational: bool
) -> list[Model]:
    """Return the covariance models that compete."""
    forms = {choice("CovarianceType", name, FORMS) for name in _several(types)} or set(FORMS)
    sharing = (False, True) if shared is None else (flag("SharedCovariance", shared),)
    classic = [model_named(form, share) for form in FORMS if form in forms for share in sharing]
    named = {choice("CovarianceModel", code, [*MODELS, FACTORS]) for code in _several(codes)}
    named |= {FACTORS} if factors and not named else set()
    if factors and FACTORS not in named:
        raise GMMError("NumFactors belongs to CovarianceModel='factors'. Name that too.")
    if named and (types is not None or (shared is not None and named != {FACTORS})):
        raise GMMError("Give either CovarianceModel, or CovarianceType and SharedCovariance.")
    if variational and (others := named - {model.code for model in classic}):
        raise GMMError(
            f"Variational Bayes has no prior for {listed(sorted(others))}. Use Method 'EM', or "
            f"choose from {listed(model.code for model in classic)}."
        )
    if not named:
        is_open = types is None and shared is None and not variational
        return default_models(d) if is_open else classic
    if FACTORS in named and (factors or 1) >= d:
        raise GMMError(f"{counted(factors or 1, 'factor')} would need more columns than {d}.")
    models = [*MODELS.values(), *(factor_model(factors or 1, share) for share in sharing)]
    return [model for model in models if model.code in named]


def _several(names: Any) -> list[Any]:
    if isinstance(names, str):
        return [name.strip() for name in names.split(",")]
    return [] if names is None else np.ravel(names).tolist()


def _refuse_transposed(n: int, d: int) -> None:
    if n < _FEW_ROWS and d >= _MANY_COLUMNS_PER_ROW * n:
        raise GMMError(
            f"X has {counted(n, 'row')} and {d:,} columns, so it is probably transposed. Each "
            "observation must be a row: pass X.T. If it is right as it is, name a CovarianceType."
        )


def _statistics(outcome: Outcome, fit: Fit, request: Request) -> FitStatistics:
    winner, *others = outcome.candidates
    # With one component, several covariance models are the same fit.
    rivals = (c for c in others if c.fit and c.score - winner.score > 1e-6)
    rival, problem = next(rivals, None), outcome.problem
    step = problem.step_for(fit.mixture.model)
    shares, scores = tail_of(fit.mixture, problem.sample, step, outcome.evidence)
    return replace(
        FitStatistics.of(fit, outcome.total_weight, request.ridge, CUTOFF),
        OutlierRows=tuple((outcome.outliers + 1).tolist()) or None,
        Criterion=request.criterion,
        RunnerUp=str(rival.spec) if rival else None,
        RunnerUpGap=float(rival.score - winner.score) if rival else None,
        ColumnResolutions=tuple(outcome.problem.resolution.steps.tolist()),
        TailShares=tuple(shares.tolist()),
        TailScores=tuple(scores.tolist()),
    ).with_columns(column_ranges(outcome.problem.data))


def _table(outcome: Outcome, criterion: Criterion) -> Any:
    import pandas as pd

    rows, n, d = [], outcome.total_weight, outcome.fit.mixture.n_columns
    for (k, model), fit, score, note in outcome.candidates:
        loss = -fit.log_likelihood * outcome.problem.copies if fit else math.nan
        parameters = model.parameter_count(k, d)
        rows.append(
            {
                "NumComponents": k,
                "CovarianceModel": model.code,
                "NumFactors": model.factors or 0,
                "CovarianceType": model.form,
                "SharedCovariance": model.shared,
                "Score": score if fit else math.nan,
                "NegativeLogLikelihood": loss,
                "NumParameters": parameters,
                "AIC": penalized("AIC", -loss, parameters, n),
                "BIC": penalized("BIC", -loss, parameters, n),
                "Note": note,
            }
        )
    table = pd.DataFrame(rows)
    table.attrs["Criterion"] = criterion
    return table
