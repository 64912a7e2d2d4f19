"""`fitgmauto`: the best fit, with nothing to know."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from ..core.acceleration import CUTOFF
from ..core.arrays import Floats
from ..core.errors import GMMError, warn
from ..core.search.best import Outcome, find_best
from ..core.search.criteria import Criterion, penalty
from ..core.structure import FORMS, Structure
from ..toolbox.distribution import FitFigures, gmdistribution
from ..toolbox.fitting import OLDER_FIT_OPTIONS
from ..toolbox.inputs import data_from, names_of, vector_from
from ..toolbox.options import accepts_pairs, choice, flag, output_count, real, whole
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


@accepts_pairs(older=OLDER_FIT_OPTIONS, refused=_REFUSED)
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
            _structures(CovarianceType, SharedCovariance),
            np.random.default_rng(whole("Seed", Seed, least=0)),
            criterion=criterion,
            variational=variational,
            ridge=ridge,
            names=names,
            report=report,
        )
    if not outcome.fit.converged:
        warn(
            f"The data does not support {outcome.fit.mixture.n_components} such components: EM "
            "reached no sound maximum, so this is its last sound step. Lower k, or leave it open."
        )
    figures = FitFigures.of(outcome.fit, outcome.total_weight, ridge, CUTOFF)
    gm = gmdistribution.wrap(outcome.fit.mixture, names, figures)
    return gm if count == 1 else (gm, _table(outcome, criterion))


def weights_from(weights: Any, n: int, name: str) -> Floats | None:
    """Return one frequency for each row, or None."""
    if weights is None:
        return None
    frequencies = vector_from(weights, name, n)
    if frequencies.min() < 0 or not frequencies.any():
        raise GMMError(f"{name} are frequencies: no weight may be negative, nor all of them zero.")
    return frequencies


def _structures(types: str | Sequence[str] | None, shared: bool | None) -> list[Structure]:
    named = [types] if isinstance(types, str) else np.ravel(FORMS if types is None else types)
    forms = {choice("CovarianceType", name, FORMS) for name in named} or set(FORMS)
    sharing = (False, True) if shared is None else (flag("SharedCovariance", shared),)
    return [Structure(form, share) for form in FORMS if form in forms for share in sharing]


def _table(outcome: Outcome, criterion: Criterion) -> Any:
    import pandas as pd

    rows, n, d = [], outcome.total_weight, outcome.fit.mixture.n_columns
    for (k, structure), fit, score, note in outcome.candidates:
        loss = -fit.log_likelihood if fit else math.nan
        parameters = structure.parameter_count(k, d)
        rows.append(
            {
                "NumComponents": k,
                "CovarianceType": structure.form,
                "SharedCovariance": structure.shared,
                "Score": score if fit else math.nan,
                "NegativeLogLikelihood": loss,
                "NumParameters": parameters,
                "AIC": 2 * loss + penalty("AIC", parameters, n),
                "BIC": 2 * loss + penalty("BIC", parameters, n),
                "Note": note,
            }
        )
    table = pd.DataFrame(rows)
    table.attrs["Criterion"] = criterion
    return table
