"""EM with squared extrapolation (SQUAREM, by Varadhan and Roland), under a safeguard.

Two EM steps give a direction and a curvature. A leap along them is kept only if it is a valid
mixture and no less likely than the plain step, so the likelihood still never falls.
"""

import math

import numpy as np

from ..errors import CollapseError
from .arrays import Floats
from .data import Data
from .em import Fit, centred_sweep
from .m_step import MStep
from .mixture import Mixture

CUTOFF = 1e-12
"""Posteriors this small move no parameter that matters, and skipping them saves time."""

_STRIDE_GROWTH = 4.0
# A run is given up when so many more cycles at its present pace would not reach its target.
_LOOKAHEAD_CYCLES = 8


def run_squarem(
    data: Data,
    mixture: Mixture,
    step: MStep,
    tolerance: float,
    *,
    window: int = 1,
    target: float = -math.inf,
    limit: int = 10_000,
) -> Fit:
    """Run until `window` cycles together gain less than `tolerance`, or raise `CollapseError`.

    Differences of log-likelihoods do not depend on units. A plateau does not end the run, because
    the leaps lengthen on it. `limit` counts iterations, of which a cycle has up to three.
    """
    metric, longest = _metric(mixture), _STRIDE_GROWTH
    sums = centred_sweep(data, mixture, CUTOFF)
    trace = [sums.log_likelihood]
    marks, converged = [trace[0]], False
    while not converged and len(trace) < limit:
        start, mixture = mixture, step(sums, mixture)
        sums = centred_sweep(data, mixture, CUTOFF)
        trace.append(sums.log_likelihood)
        if len(trace) + 2 <= limit:
            plain = step(sums, mixture)
            leap, stride = _extrapolate(start, mixture, plain, metric, longest, step)
            mixture, landed = plain, False
            if leap is not None:
                sums = centred_sweep(data, leap, CUTOFF)
                if sums.log_likelihood >= trace[-1]:
                    try:
                        mixture, landed = step(sums, leap), True
                        trace.append(sums.log_likelihood)
                    except CollapseError:
                        pass
            if landed and stride == longest:
                longest *= _STRIDE_GROWTH
            elif not landed and stride > 1:
                longest = max(2.0, stride / 2)
            sums = centred_sweep(data, mixture, CUTOFF)
            trace.append(sums.log_likelihood)
        marks.append(trace[-1])
        converged = len(marks) > window and abs(marks[-1] - marks[-1 - window]) < tolerance
        if marks[-1] + _LOOKAHEAD_CYCLES * (marks[-1] - marks[-2]) < target:
            break
    step.check_final(mixture, data.total_weight)
    return Fit(mixture, trace[-1], trace, converged)


def _packed(mixture: Mixture) -> Floats:
    return np.concatenate((mixture.weights, mixture.means.ravel(), mixture.covariances.ravel()))


def _metric(mixture: Mixture) -> Floats:
    """Return roughly the information in each packed parameter, so that lengths have no units."""
    weights, precisions = mixture.weights[:, None], 1 / mixture.variances
    is_diagonal = mixture.covariances.shape[1] == 1
    roots = np.sqrt(precisions)
    pairs = (
        precisions if is_diagonal else (roots[:, None] * roots[:, :, None]).reshape(len(roots), -1)
    )
    scales = np.sqrt(np.maximum(weights, 1e-12))
    return np.concatenate((1 / scales, scales * roots, scales * pairs), axis=None)


def _extrapolate(
    first: Mixture,
    second: Mixture,
    third: Mixture,
    metric: Floats,
    longest: float,
    step: MStep,
) -> tuple[Mixture | None, float]:
    """Return the leap, if it is a valid mixture, and its stride. A stride of 1 is `third`."""
    origin, middle = _packed(first), _packed(second)
    change = middle - origin
    bend = _packed(third) - middle - change
    scaled_change, scaled_bend = metric * change, metric * bend
    # einsum, because a BLAS dot product may depend on the number of threads.
    length = math.sqrt(np.einsum("i,i", scaled_change, scaled_change))
    curvature = math.sqrt(np.einsum("i,i", scaled_bend, scaled_bend))
    if not 0 < curvature < length:
        return None, 1.0
    stride = min(length / curvature, longest)
    packed = origin + stride * (2 * change + stride * bend)

    k, d = first.means.shape
    weights, means = packed[:k] / packed[:k].sum(), packed[k : k + k * d].reshape(k, d)
    covariances = packed[k + k * d :].reshape(first.covariances.shape)
    covariances = step.raised_to_floor(means, covariances)
    try:
        return Mixture.adopt(weights, means, covariances, first.model), stride
    except CollapseError:  # Also for a negative weight.
        return None, stride
