"""The two steps of EM, and their plain loop."""

from .calls import call_constrain, call_python, call_sweep
from .jit import helper, kernel
from .m_step import estimate, is_off_centre
from .records import OutVector, Rules, Source, Workspace
from .simd import copy

# With centred sums, the likelihood can fall by rounding at a fixed point.
_ROUNDING = 1e-13


@helper
def _sweep(source: Source, work: Workspace) -> float:
    if not source.sweep:
        return call_python(source.callback)
    given = source.rows, source.weights, work.means, work.whiteners, work.log_peaks, source.cutoff
    sums = source.counts, source.first, source.second, source.centres
    return call_sweep(source.sweep, given + sums)


@helper
def e_step(source: Source, work: Workspace) -> float:
    """Sweep the data about the means, and return the log-likelihood."""
    copy(work.means, source.centres)
    return _sweep(source, work)


@helper
def m_step(source: Source, work: Workspace, rules: Rules) -> bool:
    """Update the parameters from the last sweep. Return whether no component has collapsed."""
    counts = source.counts
    first = source.first
    second = source.second
    centres = source.centres
    if is_off_centre(counts, first, second):
        for c in range(len(counts)):
            for j in range(first.shape[1] if counts[c] > 0 else 0):
                centres[c, j] += first[c, j] / counts[c]
        _sweep(source, work)
    estimate(counts, first, second, centres, rules.ridge, work.weights, work.means, work.scatter)
    return call_constrain(rules.constrain, (counts, work, rules, True))


@kernel
def iterate(
    source: Source,
    work: Workspace,
    rules: Rules,
    absolute: float,
    relative: float,
    previous: float,
    trace: OutVector,
) -> tuple[int, bool, bool]:
    """Go on from the log-likelihood `previous`, or NaN, for as long as `trace` has room.

    Return the entries written, whether the run has converged, and whether it has collapsed.
    """
    for i in range(len(trace)):
        trace[i] = e_step(source, work)
        gain = trace[i] - previous
        size = abs(trace[i])
        previous = trace[i]
        # A real fall is never within a relative tolerance.
        if -gain <= absolute + _ROUNDING * size and max(gain, 0.0) < absolute + relative * size:
            return i + 1, True, False
        if not m_step(source, work, rules):
            return i + 1, False, True
    return len(trace), False, False
