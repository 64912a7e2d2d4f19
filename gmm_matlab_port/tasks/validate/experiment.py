"""The comparison of rows with a model, and its simulation under a correct model."""

import contextlib
import math
from collections.abc import Callable

import numpy as np

from ...core.arrays import Floats
from ...core.data.precision import grid_steps
from ...core.data.rows import Rows
from ...core.inference.conditioning import completed
from ...errors import CollapseError
from ...toolbox.gmdistribution import gmdistribution
from ..bootstrap import rounded
from ..refit import refit, step_of
from . import familiar
from .discrepancies import ShapeProbes, moment_gaps

_FIRST_ROUND = 39
# The second round has so many simulations that this many lie beyond the limit.
_BEYOND_LIMIT = 10
# A clear verdict ends after the first round: an everyday value, or one many spreads out.
_EVERYDAY, _FAR_OUT = 0.3, 2.5


class Experiment:
    """The real comparison, and what it would show if the model were right.

    `training` is None if the fit saw the judged rows, 0 if the model counts as exact, and
    otherwise the number of other rows that it saw. `familiar` collects the checklist's figures
    from the first round of simulations.
    """

    def __init__(
        self,
        gm: gmdistribution,
        rows: Floats,
        epsilon: float,
        training: int | None,
        generator: np.random.Generator,
    ) -> None:
        self._gm, self._training, self._generator = gm, training, generator
        self._probes = ShapeProbes(gm.mixture, generator)
        self.steps = grid_steps(rows, epsilon)
        self._step = step_of(gm, self.steps)
        self._origins = np.fmin.reduce(rows, axis=0)
        self.rows = rows
        self.familiar: list[list[float]] = []
        # What is only information must not move the draws behind the verdict.
        self._familiar_generator = generator.spawn(1)[0]
        if (missing := np.isnan(rows)).any():
            drawn = rounded(completed(gm.mixture, rows, generator), self._origins, self.steps)
            self.rows = np.where(missing, drawn, rows)

    def draw(self, n: int) -> Floats:
        """Return rows from the model, rounded as the real ones are."""
        return rounded(self._gm.mixture.sample(n, self._generator)[0], self._origins, self.steps)

    def observed(self) -> Floats:
        """Return the gaps of the real rows."""
        mixture = self._gm.mixture
        return np.array(moment_gaps(mixture, self.rows) + self._probes.gaps(mixture, self.rows))

    def simulated(self) -> Floats:
        """Return the gaps in one simulation."""
        rows, fitted = self.draw(len(self.rows)), self._gm.mixture
        if self._training != 0:
            seen = rows if self._training is None else self.draw(self._training)
            with contextlib.suppress(CollapseError):
                fitted = refit(fitted, Rows(seen), self._step)
        if len(self.familiar) < _FIRST_ROUND:
            generated = fitted.sample(len(rows), self._familiar_generator)
            self.familiar.append(familiar.figures(fitted, rows, *generated, self.rows))
        # A fit matches the moments of its own rows to whatever tolerance it was run to, which
        # says nothing. So moments are held to the error of a fresh sample.
        moments = moment_gaps(self._gm.mixture if self._training is None else fitted, rows)
        return np.array(moments + self._probes.gaps(fitted, rows))


def limits_for(values: Floats, simulate: Callable[[], Floats], alpha: float) -> Floats:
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
