"""What the caller asks of a search."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from ..model.covariance_models import CovarianceModel
from ..model.criteria import Criterion
from .degeneracy import Degeneracy
from .known import Known
from .tuning import USUAL_STARTS


class Request(NamedTuple):
    """The candidates, how they are judged, and the caller's policies.

    Attributes
    ----------
    sizes : sequence of int or None
        The numbers of components. None lets the search choose.
    chooses_factors : bool
        Whether a factor model stands for all its numbers of factors.
    starts : int
        The k-means starts for a candidate that gets full effort.
    outliers : {'exclude', 'keep', 'ignore'}
        Gross outliers are set aside, get components, or are not looked for.
    weights_are_final : bool
        Whether the weights sum to the number of observations, whatever they look like.
    degeneracy : Degeneracy
    known : Known
    limit : int
        The most iterations in any run of EM.
    tolerance : float, optional
        The gain per row below which the winner has converged.
    names : tuple of str, optional
        The columns' names, for messages.
    report : callable
        Receives a line of progress.
    """

    sizes: Sequence[int] | None
    models: Sequence[CovarianceModel]
    criterion: Criterion = "BIC"
    is_variational: bool = False
    ridge: float = 0.0
    seed: int = 0
    chooses_factors: bool = True
    starts: int = USUAL_STARTS
    outliers: str = "exclude"
    weights_are_final: bool = False
    degeneracy: Degeneracy = Degeneracy.REFUSE
    known: Known = Known()
    limit: int = 10_000
    tolerance: float | None = None
    names: tuple[str, ...] | None = None
    report: Callable[[str], None] = lambda _: None
