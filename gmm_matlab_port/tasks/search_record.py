"""What `fitgmauto` records of a search: the model's statistics, and the table of candidates."""

import math
from dataclasses import replace
from typing import Any

import numpy as np

from ..core.data.columns import column_ranges
from ..core.fitting.em import Fit
from ..core.fitting.squarem import CUTOFF
from ..core.model.criteria import Criterion, penalized
from ..core.search.candidates import Candidate, tying_score
from ..core.search.outcome import Outcome
from ..core.search.request import Known, Request
from ..toolbox.fit_statistics import FitStatistics
from .held_out import tail_of
from .sample_size import Weighting


def record_of(outcome: Outcome, fit: Fit, request: Request, weighting: Weighting) -> FitStatistics:
    """Return the statistics of the winner."""
    mixture = fit.mixture
    problem = outcome.problem
    (winner, *others) = outcome.candidates
    step = problem.full_step_for(mixture).lowered_for(mixture)
    is_floored = step.floor.active_variances(mixture).T if step.floor else False
    floored = np.flatnonzero(is_floored) + 1
    record = replace(
        FitStatistics.of(fit, outcome.total_weight, request.ridge, CUTOFF),
        **_criteria(outcome, winner),
        **_what_was_known(problem.known, mixture.n_components),
        WeightType=weighting.kind,
        ColumnResolutions=tuple(problem.resolution.steps.tolist()),
        FlooredVariances=tuple(floored.tolist()) or None,
    ).with_columns(column_ranges(problem.data))
    if weighting.weights is not None and not weighting.is_size_known:
        scale = weighting.weights.sum() / outcome.total_weight
        return replace(
            record,
            NegativeLogLikelihood=-scale * fit.log_likelihood,
            LogLikelihoodTrace=tuple(scale * value for value in fit.trace),
            AIC=None,
            BIC=None,
            NumObservations=None,
        )
    # With one component, several covariance models are the same fit.
    rival = next((c for c in others if tying_score(winner.score) < c.score < math.inf), None)
    neighbours = [c for c in others if c.spec in map(winner.spec.resized, (-1, 1))]
    tail_shares, tail_scores = tail_of(mixture, problem.sample, step, outcome.sample_size)
    return replace(
        record,
        OutlierRows=tuple((outcome.outliers + 1).tolist()) or None,
        Criterion=request.criterion,
        CompetingModels=tuple(model.code for model in request.models),
        RunnerUp=str(rival.spec) if rival else None,
        RunnerUpGap=float(rival.score - winner.score) if rival else None,
        RivalsOptimized=rival and all(c.is_optimized for c in (rival, *neighbours)),
        FailedModels=tuple(outcome.failed_models) or None,
        TailShares=tuple(tail_shares.tolist()),
        TailScores=tuple(tail_scores.tolist()),
    )


def _criteria(outcome: Outcome, candidate: Candidate) -> dict[str, Any]:
    """Return a candidate's likelihood, and the criteria that count only what was estimated."""
    loss = -candidate.fit.log_likelihood * outcome.problem.copies if candidate.fit else math.nan
    terms = -loss, outcome.problem.parameter_count(candidate.spec), outcome.total_weight
    aic = penalized("AIC", *terms)
    bic = penalized("BIC", *terms)
    return {"NegativeLogLikelihood": loss, "AIC": aic, "BIC": bic}


def _what_was_known(known: Known, k: int) -> dict[str, Any]:
    fixed = known.fixed_at(k)
    names = "FixedProportions", "FixedMeans", "FixedCovariances"
    found: dict[str, Any] = {
        name: tuple((np.flatnonzero(is_held) + 1).tolist()) or None
        for name, is_held in zip(names, fixed.is_held if fixed else (), strict=False)
    }
    return found | ({} if known.labels is None else {"NumLabelled": int((known.labels >= 0).sum())})


def table_of(outcome: Outcome, criterion: Criterion, is_size_known: bool) -> Any:
    """Return the candidates as a DataFrame, best first."""
    import pandas as pd

    rows = [
        {
            "NumComponents": c.spec.k,
            "CovarianceModel": c.spec.model.code,
            "NumFactors": c.spec.model.factors or 0,
            "CovarianceType": c.spec.model.form,
            "SharedCovariance": c.spec.model.shared,
            "Score": c.score if c.fit else math.nan,
            "NumParameters": outcome.problem.parameter_count(c.spec),
            **_criteria(outcome, c),
            "Note": c.note,
        }
        for c in outcome.candidates
    ]
    table = pd.DataFrame(rows)
    if not is_size_known:
        table[["Score", "NegativeLogLikelihood", "AIC", "BIC"]] = math.nan
    table.attrs["Criterion"] = criterion
    return table
