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
        self._families: dict[CovarianceModel, dict[ModelSpec, float]] = {
            m: {} for m in self._models
        }
        self._places = {model: place for place, model in enumerate(self._models)}
        self._shared = [model for model in self._models if not model.own_parameters(d)]

    def __setitem__(self, spec: ModelSpec, score: float) -> None:
        super().__setitem__(spec, score)
        self._families[spec.model.family][spec] = score

    def place(self, spec: ModelSpec) -> tuple[int, int, int]:
        """Return the key that orders specs, and so breaks ties."""
        return spec.k, self._places[spec.model.family], spec.model.factors or 0

    def best(self, model: CovarianceModel | None = None) -> ModelSpec:
        """Return the leader, overall or within one model."""
        scores = self if model is None else self._families[model]
        level = tying_score(min(scores.values()))
        return min([spec for spec, score in scores.items() if score <= level], key=self.place)

    def runner_up(self) -> list[ModelSpec]:
        """Return the best spec that does not tie with the leader, if there is one."""
        level = tying_score(min(self.values()))
        return sorted((s for s in self if level < self[s] < math.inf), key=self.__getitem__)[:1]

    def rivals(self) -> list[ModelSpec]:
        """Return the best spec of each model but the leader's, best first."""
        leader = self.best().model.family
        bests = (self.best(m) for m, own in self._families.items() if own and m is not leader)
        return sorted((spec for spec in bests if self[spec] < math.inf), key=self.__getitem__)

    def _by_size(self, model: CovarianceModel) -> dict[int, float]:
        scores = [(spec.k, score) for spec, score in self._families[model].items()]
        return dict(sorted(scores, reverse=True))  # The least of each size comes last.

    def member(self, model: CovarianceModel, k: int) -> ModelSpec:
        """Return the spec of size k with the factors that did best at the nearest size, if any."""
        specs = list(self._families[model.family]) if model.factors else []
        specs.sort(key=lambda spec: (self[spec] == math.inf, abs(spec.k - k), self[spec]))
        return ModelSpec(k, specs[0].model if specs else model)

    def has_clusters_left(self, reached: int) -> bool:
        """Return whether a far larger k leads, or the last doubling gained as the one before did.

        That holds while there are clusters left to find. Where components only refine the shape
        of a density, each doubling gains less.
        """
        leader = self.best()
        hopeful = [model for model in self._shared if self._has_prospects(model, reached, leader)]
        for models in (self._models, hopeful):
            now, half, quarter = (self._least(models, reached / part) for part in (1, 2, 4))
            if half - now >= quarter - half:
                return True
        return leader.k > reached

    def _least(self, models: Sequence[CovarianceModel], most: float) -> float:
        scores = (
            score for (k, model), score in self.items() if k <= most and model.family in models
        )
        return min(scores, default=math.inf)

    def with_prospects(self, reached: int) -> list[CovarianceModel]:
        """Return the models that are worth trying beyond the size reached, best first."""
        leader = self.best()
        hopeful = [model for model in self._models if self._has_prospects(model, reached, leader)]
        hopeful.sort(key=lambda model: self._by_size(model).get(reached, math.inf))
        if reached < MANY_COMPONENTS or not hopeful:
            return hopeful
        # A shared covariance is far behind until most clusters have a component, and may then win.
        return list(dict.fromkeys([*hopeful[:STARTED_MODELS], *self._shared]))

    def cheap_leaders(self, leader: CovarianceModel) -> list[CovarianceModel]:
        """Return the leader's model, and the best one in which a component costs only its mean."""
        shared = sorted(self._shared, key=lambda model: self[self.best(model)])
        return list(dict.fromkeys([leader.family, *shared[:1]]))

    def _has_prospects(self, model: CovarianceModel, reached: int, leader: ModelSpec) -> bool:
        patience = PATIENCE * stride(reached)
        if reached < leader.k + patience and (
            reached < next(iter(self)).k + FIRST_SIZES - 1 or model is leader.model.family
        ):
            return True
        # Would it catch up with the leader, at its present pace, by twice the size?
        walked = self._by_size(model)
        earlier = max((k for k in walked if k <= reached - patience), default=min(walked))
        now, before = walked.get(reached, math.inf), walked[earlier]
        return now < before and now - (before - now) / (reached - earlier) * reached <= self[leader]
