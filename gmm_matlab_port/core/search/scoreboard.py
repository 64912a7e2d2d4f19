"""The candidates' scores so far, and what they say about where to look next."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from ..covariance_models import CovarianceModel
from ..em import Fit
from .local_search import ModelSpec
from .tuning import FIRST_SIZES, PATIENCE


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

    def _is_dearer(self, model: CovarianceModel, other: CovarianceModel) -> bool:
        """Return whether each further component has more parameters in one model."""
        return model.own_parameters(self._d) > other.own_parameters(self._d)

    def has_turned(self, reached: int) -> bool:
        """Return whether the last few sizes have brought no new best."""
        return reached >= self.best().k + PATIENCE * stride(reached)

    def with_prospects(self, reached: int) -> list[CovarianceModel]:
        """Return the models that are worth trying beyond the size reached, best first."""
        leader = self.best()
        hopeful = [model for model in self._models if self._has_prospects(model, reached, leader)]
        return sorted(hopeful, key=lambda m: self.get(ModelSpec(reached, m), math.inf))

    def cheap_leaders(self, leader: CovarianceModel) -> list[CovarianceModel]:
        """Return the best two models whose components cost no more than the leader's."""
        cheap = [model for model in self._models if not self._is_dearer(model, leader)]
        shared = [model for model in cheap if not model.own_parameters(self._d)]
        return list(dict.fromkeys([leader, *sorted(shared, key=lambda m: self[self.best(m)])[:1]]))

    def _has_prospects(self, model: CovarianceModel, reached: int, leader: ModelSpec) -> bool:
        patience = PATIENCE * stride(reached)
        if reached < leader.k + patience and (reached < FIRST_SIZES or model is leader.model):
            return True
        # Would it catch up with the leader, at its present pace, by twice the size?
        walked = {k: score for (k, own), score in self.items() if own is model}
        earlier = max((k for k in walked if k <= reached - patience), default=1)
        now, before = walked.get(reached, math.inf), walked[earlier]
        return now < before and now - (before - now) / (reached - earlier) * reached <= self[leader]
