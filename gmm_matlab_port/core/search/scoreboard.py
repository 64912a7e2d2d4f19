"""The candidates' scores so far, and what they say about where to look next."""

import math
from collections.abc import Sequence

from ..model.covariance_models import CovarianceModel
from .candidates import ModelSpec, tying_score
from .tuning import FIRST_SIZES, MANY_COMPONENTS, PATIENCE, STARTED_MODELS


def stride(k: int) -> int:
    """Return the step to the next size. Sizes beside the best are filled in later."""
    return 1 + k // MANY_COMPONENTS


class Scoreboard(dict[ModelSpec, float]):
    """Each spec's criterion, which is Inf where it has no valid fit. Models count by family."""

    def __init__(self, models: Sequence[CovarianceModel], d: int) -> None:
        super().__init__()
        self._models = [model.family for model in models]
        self.shared_models = [model for model in self._models if not model.own_parameters(d)]
        self._families: dict[CovarianceModel, dict[ModelSpec, float]] = {
            model: {} for model in self._models
        }

    def __setitem__(self, spec: ModelSpec, score: float) -> None:
        super().__setitem__(spec, score)
        self._families[spec.model.family][spec] = score

    def place(self, spec: ModelSpec) -> tuple[int, int, int]:
        """Return the key that orders specs, and so breaks ties."""
        return spec.k, self._models.index(spec.model.family), spec.model.factors or 0

    def best(self, model: CovarianceModel | None = None) -> ModelSpec:
        """Return the leader, overall or within one model."""
        scores = self if model is None else self._families[model]
        level = tying_score(min(scores.values()))
        return min([spec for spec, score in scores.items() if score <= level], key=self.place)

    def least_at(self, k: int) -> float:
        """Return the best score of this size."""
        return min((score for spec, score in self.items() if spec.k == k), default=math.inf)

    def runner_up(self) -> list[ModelSpec]:
        """Return the best spec that does not tie with the leader, if there is one."""
        level = tying_score(min(self.values()))
        behind = (spec for spec in self if level < self[spec] < math.inf)
        return sorted(behind, key=self.__getitem__)[:1]

    def rivals(self) -> list[ModelSpec]:
        """Return the best spec of each model but the leader's, best first."""
        leader = self.best().model.family
        bests = (self.best(model) for model in self._models if model is not leader)
        return sorted((spec for spec in bests if self[spec] < math.inf), key=self.__getitem__)

    def best_shared(self) -> list[CovarianceModel]:
        """Return the best model in which a component costs only its mean, if there is one."""
        return sorted(self.shared_models, key=lambda model: self[self.best(model)])[:1]

    def member(self, model: CovarianceModel, k: int) -> ModelSpec:
        """Return the spec of size k with the factors that did best at the nearest size, if any."""
        tried = self._families[model.family] if model.factors else {}
        nearest = min(
            tried,
            key=lambda spec: (self[spec] == math.inf, abs(spec.k - k), self[spec]),
            default=ModelSpec(k, model),
        )
        return ModelSpec(k, nearest.model)

    def contenders(self, reached: int) -> list[CovarianceModel]:
        """Return the models that are worth trying beyond the size reached, best first."""
        leader = self.best()
        models = [model for model in self._models if self._may_win(model, reached, leader)]
        models.sort(key=lambda model: self._by_size(model).get(reached, math.inf))
        if reached < MANY_COMPONENTS or not models:
            return models
        # A shared covariance is far behind until most clusters have a component, and may then win.
        return list(dict.fromkeys([*models[:STARTED_MODELS], *self.best_shared()]))

    def has_clusters_left(self, reached: int) -> bool:
        """Return whether a far larger k leads, or the last doubling gained as the one before did.

        That holds while there are clusters left to find. Where components only refine the shape
        of a density, each doubling gains less.
        """
        leader = self.best()
        for models in (self._models, self.shared_models):
            now, half, quarter = (self._least(models, reached / part) for part in (1, 2, 4))
            gain = half - now
            if gain >= quarter - half and now - 2 * gain <= self[leader]:
                return True
        return leader.k > reached

    def _least(self, models: Sequence[CovarianceModel], most: float) -> float:
        """Return the best score of these models, up to a size."""
        scores = (
            score for (k, model), score in self.items() if k <= most and model.family in models
        )
        return min(scores, default=math.inf)

    def _by_size(self, model: CovarianceModel) -> dict[int, float]:
        scores = [(spec.k, score) for spec, score in self._families[model].items()]
        return dict(sorted(scores, reverse=True))  # The least of each size comes last.

    def _may_win(self, model: CovarianceModel, reached: int, leader: ModelSpec) -> bool:
        """Return whether a model is new, leads, or would catch up by twice the size."""
        scores = self._by_size(model)
        patience = PATIENCE * stride(reached)
        is_new = reached < min(scores) + FIRST_SIZES - 1
        if reached < leader.k + PATIENCE * stride(leader.k) and (
            is_new or model is leader.model.family
        ):
            return True
        earlier = max((k for k in scores if k <= reached - patience), default=min(scores))
        now = scores.get(reached, math.inf)
        if not now < scores[earlier]:
            return False
        gain_per_doubling = (scores[earlier] - now) / math.log2(reached / earlier)
        return now - gain_per_doubling <= self[leader]
