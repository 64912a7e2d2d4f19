"""What the search chooses among."""

from collections.abc import Sequence
from typing import NamedTuple

from ..fitting.em import Fit
from ..model.covariance_models import CovarianceModel


class ModelSpec(NamedTuple):
    """What makes one candidate."""

    k: int
    model: CovarianceModel

    def resized(self, change: int) -> "ModelSpec":
        """Return the same model with more or fewer components."""
        return ModelSpec(self.k + change, self.model)

    @property
    def neighbours(self) -> tuple["ModelSpec", "ModelSpec"]:
        """The same model with one component fewer, and with one more."""
        return self.resized(-1), self.resized(1)

    def __str__(self) -> str:
        return f"k = {self.k}, {self.model}"


class Candidate(NamedTuple):
    """One row of the outcome. Without a fit, the score is Inf and `note` says why."""

    spec: ModelSpec
    fit: Fit | None
    score: float
    note: str = ""
    is_optimized: bool = False
    """Whether it had full effort. Otherwise its score is only an upper bound."""


def tying_score(best: float) -> float:
    """Return the score that ties with the best: with one component, models coincide."""
    return best + 1e-12 * abs(best) + 1e-7


def ranked(candidates: Sequence[Candidate]) -> list[Candidate]:
    """Return the candidates best first. Of equal models, the one listed first leads."""
    level = tying_score(min(candidate.score for candidate in candidates))
    return sorted(candidates, key=lambda candidate: max(candidate.score, level))
