"""`fitgmauto`: the best fit, with nothing to know."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ..arguments.arrays import data_from, weights_from
from ..arguments.columns import names_of
from ..arguments.options import accepts_pairs, choice, flag, real, whole
from ..arguments.outputs import output_count
from ..core.covariance_models import FORMS, CovarianceModel, model_named
from ..core.criteria import Criterion, penalized
from ..core.search.find_best import Outcome, find_best
from ..core.squarem import CUTOFF
from ..errors import GMMError, warn
from ..toolbox.fit_statistics import FitStatistics
from ..toolbox.gmdistribution import gmdistribution
from .progress import progress_line

_CRITERIA: dict[str, Criterion] = {
    "BIC": "BIC",
    "AIC": "AIC",
    "ICL": "ICL",
    "CV": "CV",
    "CrossValidation": "CV",
    "cross-validation": "CV",
}
_REFUSED = dict.fromkeys(
    ("Start", "Replicates", "Options", "MaxIter", "TolFun"),
    "It chooses its own starts and stopping rule; fitgmdist takes yours.",
)


@accepts_pairs(refused=_REFUSED)
def fitgmauto(
    X: Any,
    k: int | Sequence[int] | None = None,
    *pairs: Any,
    CovarianceType: str | Sequence[str] | None = None,
    SharedCovariance: bool | None = None,
    Criterion: str = "BIC",
    Weights: Any = None,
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
        NaN marks a missing entry. Every row that has a value is used.
    k : int or sequence of int, optional
        By default k rises until the criterion has clearly turned.
    *pairs
        Any of the options below, as 'Name', value.
    CovarianceType : {'full', 'diagonal', 'spherical'}, or several of them, optional
    SharedCovariance : bool, optional
    Criterion : {'BIC', 'AIC', 'ICL', 'CV'}
        'CV' is five-fold cross-validation of the likelihood.
    Weights : (n,) array_like, optional
        Frequencies: a weight of 3 is three copies of the row.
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
    fitgmdist, plotcriterion, validate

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
    ridge = real("RegularizationValue", RegularizationValue)

    with progress_line(choice("Display", Display, ("auto", "off")) == "auto") as report:
        outcome = find_best(
            values,
            weights_from(Weights, len(values), "Weights"),
            sizes or None,
            _models(CovarianceType, SharedCovariance),
            np.random.default_rng(whole("Seed", Seed, least=0)),
            criterion=criterion,
            variational=variational,
            ridge=ridge,
            names=names,
            report=report,
        )
    if not outcome.fit.converged:
        warn(
            f"The data does not support {outcome.fit.mixture.n_components} components. This is "
            "the last valid iteration. Use a smaller k."
        )
    gm = gmdistribution.wrap(outcome.fit.mixture, names, _statistics(outcome, criterion, ridge))
    return gm if count == 1 else (gm, _table(outcome, criterion))


def _models(types: str | Sequence[str] | None, shared: bool | None) -> list[CovarianceModel]:
    named = [types] if isinstance(types, str) else np.ravel(FORMS if types is None else types)
    forms = {choice("CovarianceType", name, FORMS) for name in named} or set(FORMS)
    sharing = (False, True) if shared is None else (flag("SharedCovariance", shared),)
    return [model_named(form, share) for form in FORMS if form in forms for share in sharing]


def _statistics(outcome: Outcome, criterion: Criterion, ridge: float) -> FitStatistics:
    winner, *others = outcome.candidates
    # With one component, several covariance models are the same fit.
    rivals = (c for c in others if c.fit and c.score - winner.score > 1e-6)
    rival = next(rivals, None)
    return replace(
        FitStatistics.of(outcome.fit, outcome.total_weight, ridge, CUTOFF),
        Criterion=criterion,
        RunnerUp=str(rival.spec) if rival else None,
        RunnerUpGap=float(rival.score - winner.score) if rival else None,
        ColumnResolutions=tuple(outcome.resolutions.tolist()),
    ).with_columns(outcome.ranges)


def _table(outcome: Outcome, criterion: Criterion) -> Any:
    import pandas as pd

    rows, n, d = [], outcome.total_weight, outcome.fit.mixture.n_columns
    for (k, model), fit, score, note in outcome.candidates:
        loss = -fit.log_likelihood if fit else math.nan
        parameters = model.parameter_count(k, d)
        rows.append(
            {
                "NumComponents": k,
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
