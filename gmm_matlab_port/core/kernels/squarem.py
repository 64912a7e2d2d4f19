"""EM with squared extrapolation (SQUAREM, by Varadhan and Roland), under a safeguard.

Two EM steps give a direction and a curvature. A leap along them is kept only if it is a valid
mixture and no less likely than the plain step, so the likelihood still never falls.
"""

import math

import numpy as np

from ..arrays import Floats
from .calls import call_constrain
from .em import e_step, m_step
from .jit import allocator, helper, kernel
from .records import OutVector, Rules, Source, Workspace
from .simd import copy

_STRIDE_GROWTH = 4.0
# A run is given up when so many more cycles at its present pace would not reach its target.
_LOOKAHEAD_CYCLES = 8


@allocator
def _information_metric(work: Workspace) -> Floats:
    """Return roughly the root of the information in each parameter, so lengths have no units."""
    k, depth, d = work.covariances.shape
    metric = np.empty(k + k * d + k * depth * d)
    for c in range(k):
        scale = math.sqrt(max(work.weights[c], 1e-12))
        of_means = k + c * d
        metric[c] = 1 / scale
        for j in range(d):
            metric[of_means + j] = scale / math.sqrt(work.covariances[c, min(j, depth - 1), j])
        for i in range(depth):
            for j in range(d):
                pair = metric[of_means + (j if depth == 1 else i)] * metric[of_means + j]
                metric[k + k * d + (c * depth + i) * d + j] = pair / scale
    return metric


@helper
def _extrapolate(
    first: Floats, second: Floats, third: Floats, metric: Floats, most: float
) -> float:
    """Overwrite the third of three iterates with the leap, and return its stride. 1 is no leap."""
    length = curvature = 0.0
    for i in range(len(metric)):
        change = second[i] - first[i]
        length += (metric[i] * change) ** 2
        curvature += (metric[i] * (third[i] - second[i] - change)) ** 2
    if not 0 < curvature < length:
        return 1.0
    stride = min(math.sqrt(length / curvature), most)
    for i in range(len(metric)):
        change = second[i] - first[i]
        third[i] = first[i] + stride * (2 * change + stride * (third[i] - second[i] - change))
    return stride


@helper
def _land(source: Source, work: Workspace, rules: Rules, least: float) -> float:
    """Take one more step from the leap, and return the leap's likelihood, or NaN if it fails."""
    total = sum(work.weights)
    for c in range(len(work.weights)):
        work.weights[c] /= total
        source.counts[c] = work.weights[c] * source.total_weight
    copy(work.covariances, work.scatter)
    if not call_constrain(rules.constrain, (source.counts, work, rules, False)):
        return math.nan
    log_likelihood = e_step(source, work)
    return log_likelihood if log_likelihood >= least and m_step(source, work, rules) else math.nan


@kernel
def accelerate(
    source: Source,
    work: Workspace,
    rules: Rules,
    tolerance: float,
    window: int,
    target: float,
    trace: OutVector,
) -> tuple[int, bool]:
    """Do what `run_squarem` describes, for as long as `trace` has room.

    Return the entries written, or 0 after a collapse, and whether the run has converged.
    """
    size = len(work.packed)
    metric = _information_metric(work)
    marks = np.empty(len(trace))
    first = np.empty(size)
    second = np.empty(size)
    third = np.empty(size)
    longest = _STRIDE_GROWTH
    marks[0] = trace[0] = e_step(source, work)
    count = 1
    cycle = 0
    converged = False
    while not converged and count < len(trace):
        copy(work.packed, first)
        if not m_step(source, work, rules):
            return 0, False
        trace[count] = e_step(source, work)
        count += 1
        marks[0] = min(marks[0], trace[1])  # A start that is outside the model may be too likely.
        if count + 2 <= len(trace):
            copy(work.packed, second)
            if not m_step(source, work, rules):
                return 0, False
            copy(work.packed, third)
            stride = _extrapolate(first, second, work.packed, metric, longest)
            if stride > 1:
                trace[count] = _land(source, work, rules, trace[count - 1])
                if math.isnan(trace[count]):
                    copy(third, work.packed)
                    longest = max(2.0, stride / 2)
                else:
                    count += 1
                    longest *= _STRIDE_GROWTH if stride == longest else 1.0
            trace[count] = e_step(source, work)
            count += 1
        cycle += 1
        marks[cycle] = latest = trace[count - 1]
        # EM never loses likelihood, so a loss means that only rounding error is left.
        converged = cycle >= window and latest - marks[cycle - window] < tolerance
        if latest + _LOOKAHEAD_CYCLES * (latest - marks[cycle - 1]) < target:
            break
    return count, converged
