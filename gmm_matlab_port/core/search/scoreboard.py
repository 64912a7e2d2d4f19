"""The candidates' scores so far, and what they say about where to look next."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from ..covariance_models import CovarianceModel
from ..em import Fit
from .local_search import ModelSpec
from .tuning import PATIENCE


class Candidate(NamedTuple):
    """One row of the outcome. Without a fit, the score is Inf and `note` says why."""

    spec: ModelSpec
    fit: Fit | None
    score: float
    note: str = ""


def _level(best: float) -> float:
    """Return the score that ties with the best: with one component, models coincide."""
    return best + 1e-12 * abs(best) + 1e-7


def ranked(candidates: Sequence[Candidate]) -> list[Candidate]:
    """Return the candidates best first. Of equal models, the one listed first leads."""
    level = _level(min(candidate.score for candidate in candidates))
    return sorted(candidates, key=lambda candidate: max(candidate.score, level))


def stride(k: int) -> int:
    """Return the step to the next size. Gaps beside the best are filled in later."""
    return 1 + k // 16


class Scoreboard(dict[ModelSpec, float]):
    """Each spec's criterion, which is Inf where it has no valid fit."""

    def __init__(self, models: Sequence[CovarianceModel], d: int) -> None:
        super().__init__()
        self._models, self._d = models, d

    def place(self, spec: ModelSpec) -> tuple[int, int]:
        """Return the key that orders specs, and so breaks ties."""
        return spec.k, self._models.index(spec.model)

    def best(self, model: CovarianceModel | None = None) -> ModelSpec:
        """Return the leader, overall or within one model."""
        specs = [spec for spec in self if model in (None, spec.model)]
        level = _level(min(self[spec] for spec in specs))
        return min((spec for spec in specs if self[spec] <= level), key=self.place)

    def rivals(self, margin: float) -> list[ModelSpec]:
        """Return the specs within a margin of the leader, best first."""
        bar = self[self.best()] + margin
        return sorted((spec for spec in self if self[spec] <= bar), key=self.__getitem__)

    def is_dearer(self, model: CovarianceModel, other: CovarianceModel) -> bool:
        """Return whether each further component has more parameters in one model."""
        return model.own_parameters(self._d) > other.own_parameters(self._d)

    def has_prospects(self, model: CovarianceModel, reached: int) -> bool:
        """Return whether this model is worth trying beyond the size reached."""
        leader, patience = self.best(), PATIENCE * stride(reached)
        if reached < leader.k + patience:
            # A dearer model that turned long ago will not come back.
            has_turned = reached >= self.best(model).k + 2 * patience
            return not (has_turned and self.is_dearer(model, leader.model))
        # The leader has turned. Would this one catch up, at its pace, by twice the size?
        walked = {k: score for (k, own), score in self.items() if own == model}
        now = walked.get(reached, math.inf)
        before = walked[max((k for k in walked if k <= reached - patience), default=1)]
        return now < before and now - (before - now) / patience * reached <= self[leader]
