"""The checks of `validate`, with limits from simulating them where nothing is wrong."""

import contextlib
import math
from collections.abc import Callable

import numpy as np

from ...core.arrays import Floats
from ...core.data.rows import Rows
from ...core.inference.conditioning import completed
from ...errors import CollapseError
from ...toolbox.gmdistribution import gmdistribution
from ..bootstrap import rounded
from ..refit import refit, step_of
from . import familiar
from .advice import CHECKS, advice_on
from .discrepancies import ShapeProbes, gaps_between, moment_gaps, near_copies
from .report import Check, ValidationReport

_SHARE = "share of rows"
_COPIED = "The generator repeats rows, its own or the real ones."
_COLLAPSED = "Components have shrunk onto single rows. Use fewer of them."
_FIRST_ROUND = 39
# The second round has so many simulations that this many lie beyond the limit.
_BEYOND_LIMIT = 10
# A clear verdict ends after the first round: an everyday value, or one many spreads out.
_EVERYDAY = 0.3
_FAR_OUT = 2.5


def against_model(
    gm: gmdistribution,
    rows: Floats,
    steps: Floats,
    training: int | None,
    held_out: bool,
    alpha: float,
    generator: np.random.Generator,
) -> ValidationReport:
    """Judge rows, which are rounded to these steps, by what a correct model would show.

    `training` is None if the fit saw the judged rows, 0 if the model counts as exact, and
    otherwise the number of other rows that it saw.
    """
    mixture = gm.mixture
    n = len(rows)
    step = step_of(gm, steps)
    origins = np.fmin.reduce(rows)
    probes = ShapeProbes(mixture, generator)
    figures = list[dict[str, float]]()
    # What is only information must not move the draws behind the verdict.
    [familiar_generator] = generator.spawn(1)
    if (missing := np.isnan(rows)).any():
        rows = np.where(missing, rounded(completed(mixture, rows, generator), origins, steps), rows)

    def draw(size: int) -> Floats:
        return rounded(mixture.sample(size, generator)[0], origins, steps)

    def simulate() -> Floats:
        drawn = draw(n)
        fitted = mixture
        if training != 0:
            with contextlib.suppress(CollapseError):
                fitted = refit(mixture, Rows(draw(training) if training else drawn), step)
        if len(figures) < _FIRST_ROUND:
            figures.append(
                familiar.figures(fitted, drawn, *fitted.sample(n, familiar_generator), rows)
            )
        # A fit matches the moments of its own rows to whatever tolerance it was run to, which
        # says nothing. So moments are held to the error of a fresh sample.
        moments = moment_gaps(fitted if training else mixture, drawn)
        return np.array(moments + probes.gaps(fitted, drawn))

    values = np.array(moment_gaps(mixture, rows) + probes.gaps(mixture, rows))
    checks = [
        Check(name, float(value), float(limit), CHECKS[name][0], advice_on(name, gm, n * held_out))
        for name, value, limit in zip(CHECKS, values, _limits(values, simulate, alpha), strict=True)
    ]
    generated, components = mixture.sample(n, generator)
    units = np.sqrt(mixture.moments()[1].diagonal())
    copies, by_chance = (near_copies(originals, generated, units) for originals in (rows, draw(n)))
    checks.append(Check("Duplicates", _duplicates(generated) / n, 1 / n, _SHARE, _COLLAPSED))
    checks.append(_count_check("Near-copies", copies, by_chance, n, _COLLAPSED))
    found = familiar.figures(mixture, rows, generated, components, rows)
    return ValidationReport(
        tuple(checks), found, familiar.ranges(figures), (), rows, generated, None
    )


def against_sample(
    rows: Floats, generated: Floats, alpha: float, generator: np.random.Generator
) -> tuple[Check, ...]:
    """Judge generated rows with no model. The limits come from shuffling rows between the two."""
    n = len(rows)
    m = len(generated)
    pooled = np.vstack((rows, generated))
    gaps = gaps_between(pooled, generator)
    shares = np.repeat([1 / n, -1 / m], [n, m])
    values = gaps(shares)
    limits = _limits(values, lambda: gaps(generator.permutation(shares)), alpha)
    titles = [name for name in CHECKS if not name.startswith("Component")]
    checks = [
        Check(name, float(value), float(limit), *CHECKS[name])
        for name, value, limit in zip(titles, values, limits, strict=True)
    ]
    # Some of the real rows show how often new rows repeat, or come near to the others, by chance.
    size = min(n // 2, m)
    units = np.where(np.ptp(rows, axis=0), rows.std(axis=0), 1)
    new = generated[:size]
    real = rows[:size]
    copies, by_chance = (near_copies(rows[size:], each, units) for each in (new, real))
    checks.append(_count_check("Duplicates", _duplicates(new), _duplicates(real), size, _COPIED))
    return *checks, _count_check("Near-copies", copies, by_chance, size, _COPIED)


def _duplicates(rows: Floats) -> int:
    return len(rows) - len(np.unique(rows, axis=0))


def _count_check(name: str, count: int, by_chance: int, n: int, advice: str) -> Check:
    # Five standard errors of the difference, so that this adds nothing to the false alarms.
    allowed = by_chance + 5 * math.sqrt(2 * by_chance * (1 - by_chance / n) + 2)
    return Check(name, count / n, allowed / n, _SHARE, advice)


def _limits(values: Floats, simulate: Callable[[], Floats], alpha: float) -> Floats:
    """Return limits that a correct model exceeds, in any check, with probability `alpha`.

    Each check is put on one scale by its median and spread. The real values take part in that on
    equal terms with the simulated ones, which makes the test on the largest of them exact.
    """
    table = [values]
    for simulations in (_FIRST_ROUND, round(_BEYOND_LIMIT / alpha) - 1):
        table += [simulate() for _ in range(simulations + 1 - len(table))]
        middles, uppers = np.quantile(table, (0.5, 0.9), axis=0)
        spreads = np.maximum(uppers - middles, 1e-6)
        observed, *others = ((table - middles) / spreads).max(axis=1)
        worst = np.sort(others)[::-1]
        critical = worst[max(0, math.floor(alpha * len(table) + 1e-9) - 1)]
        if observed > _FAR_OUT * worst[0] or np.mean(worst >= observed) >= _EVERYDAY + alpha:
            break
    return middles + critical * spreads
