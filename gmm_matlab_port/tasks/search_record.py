"""What `fitgmauto` records of a search: the model's statistics, and the table of candidates."""

import math
from dataclasses import replace
from typing import Any

import numpy as np

from ..core.arrays import Floats
from ..core.data.columns import column_ranges
from ..core.fitting.em import Fit
from ..core.fitting.squarem import CUTOFF
from ..core.model.criteria import Criterion, penalized
from ..core.search.candidates import tying_score
from ..core.search.outcome import Outcome
from ..core.search.request import Request
from ..toolbox.fit_statistics import FitStatistics
from .held_out import tail_of

_NEAR_FLOOR = 1.01


def record_of(outcome: Outcome, fit: Fit, request: Request, shares: Floats | None) -> FitStatistics:
    """Return the statistics. `shares` are the weights, if the sample's size is not known."""
    mixture, problem = fit.mixture, outcome.problem
    step = problem.step_for(mixture.model).lowered_for(mixture)
    floor = 0.0 if step.floor is None else step.floor.reshape(-1, mixture.n_columns)
    floored = np.flatnonzero((mixture.variances < _NEAR_FLOOR * floor).T) + 1
    record = replace(
        FitStatistics.of(fit, outcome.total_weight, request.ridge, CUTOFF),
        ColumnResolutions=tuple(problem.resolution.steps.tolist()),
        FlooredVariances=tuple(floored.tolist()) or None,
    ).with_columns(column_ranges(problem.data))
    if shares is not None:
        scale = shares.sum() / outcome.total_weight
        return replace(
            record,
            NegativeLogLikelihood=-scale * fit.log_likelihood,
            LogLikelihoodTrace=tuple(scale * value for value in fit.trace),
            **dict.fromkeys(("AIC", "BIC", "NumObservations")),
        )
    winner, *others = outcome.candidates
    # With one component, several covariance models are the same fit.
    rival = next((c for c in others if tying_score(winner.score) < c.score < math.inf), None)
    neighbours = [c for c in others if c.spec in map(winner.spec.resized, (-1, 1))]
    tail_shares, tail_scores = tail_of(mixture, problem.sample, step, outcome.evidence)
    return replace(
        record,
        OutlierRows=tuple((outcome.outliers + 1).tolist()) or None,
        Criterion=request.criterion,
        RunnerUp=str(rival.spec) if rival else None,
        RunnerUpGap=float(rival.score - winner.score) if rival else None,
        RivalsOptimized=rival and all(c.is_optimized for c in (rival, *neighbours)),
        FailedModels=tuple(outcome.failed_models) or None,
        TailShares=tuple(tail_shares.tolist()),
        TailScores=tuple(tail_scores.tolist()),
    )


def table_of(outcome: Outcome, criterion: Criterion, is_size_known: bool) -> Any:
    """Return the candidates as a DataFrame, best first."""
    import pandas as pd

    rows, n, d = [], outcome.total_weight, outcome.fit.mixture.n_columns
    for (k, model), fit, score, note, _ in outcome.candidates:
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
    if not is_size_known:
        table[["Score", "NegativeLogLikelihood", "AIC", "BIC"]] = math.nan
    table.attrs["Criterion"] = criterion
    return table
