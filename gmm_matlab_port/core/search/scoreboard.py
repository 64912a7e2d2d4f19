"""The candidates' scores so far, and what they say about where to look next."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from ..em import Fit
from ..structure import Structure
from .optimizer import Shape

# The criterion has clearly turned after so many sizes without a new best.
_PATIENCE = 3


class Candidate(NamedTuple):
    """One row of the outcome. Without a fit, the score is Inf and `note` says why."""

    shape: Shape
    fit: Fit | None
    score: float
    note: str = ""


def _level(best: float) -> float:
    """Return the score that ties with the best: with one component, structures coincide."""
    return best + 1e-12 * abs(best) + 1e-7


def ranked(candidates: Sequence[Candidate]) -> list[Candidate]:
    """Return the candidates best first. Of equal models, the one listed first leads."""
    level = _level(min(candidate.score for candidate in candidates))
    return sorted(candidates, key=lambda candidate: max(candidate.score, level))


def stride(k: int) -> int:
    """Return the step to the next size. Gaps beside the best are filled in later."""
    return 1 + k // 16


class Scoreboard(dict[Shape, float]):
    """Each shape's criterion, which is Inf where it has no sound fit."""

    def __init__(self, structures: Sequence[Structure], d: int) -> None:
        super().__init__()
        self._structures, self._d = structures, d

    def place(self, shape: Shape) -> tuple[int, int]:
        """Return the key that orders shapes, and so breaks ties."""
        return shape.k, self._structures.index(shape.structure)

    def best(self, structure: Structure | None = None) -> Shape:
        """Return the leader, overall or within one structure."""
        shapes = [shape for shape in self if structure in (None, shape.structure)]
        level = _level(min(self[shape] for shape in shapes))
        return min((shape for shape in shapes if self[shape] <= level), key=self.place)

    def rivals(self, margin: float) -> list[Shape]:
        """Return the shapes within a margin of the leader, best first."""
        bar = self[self.best()] + margin
        return sorted((shape for shape in self if self[shape] <= bar), key=self.__getitem__)

    def is_dearer(self, structure: Structure, other: Structure) -> bool:
        """Return whether each further component has more parameters in one structure."""

        def price(of: Structure) -> int:
            return of.parameter_count(2, self._d) - of.parameter_count(1, self._d)

        return price(structure) > price(other)

    def has_prospects(self, structure: Structure, reached: int) -> bool:
        """Return whether this structure is worth trying beyond the size reached."""
        leader, patience = self.best(), _PATIENCE * stride(reached)
        if reached < leader.k + patience:
            # A dearer structure that turned long ago will not come back.
            has_turned = reached >= self.best(structure).k + 2 * patience
            return not (has_turned and self.is_dearer(structure, leader.structure))
        # The leader has turned. Would this one catch up, at its pace, by twice the size?
        walked = {k: score for (k, own), score in self.items() if own == structure}
        now = walked.get(reached, math.inf)
        before = walked[max((k for k in walked if k <= reached - patience), default=1)]
        return now < before and now - (before - now) / patience * reached <= self[leader]
