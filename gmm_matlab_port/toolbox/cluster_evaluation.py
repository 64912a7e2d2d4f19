"""What `evalclusters` returns."""

from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, NoReturn, Self

from ..core.arrays import Flags, Floats, Ints, Numbers
from ..errors import GMMError

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@dataclass(frozen=True, eq=False)
class ClusterEvaluation:
    """The criterion for each number of clusters. What belongs to another criterion is None."""

    NumObservations: int
    InspectedK: Ints
    CriterionValues: Floats
    OptimalK: int | None
    CriterionName: str
    ClusteringFunction: Any = field(default=None, repr=False)
    OptimalY: Numbers | None = field(default=None, repr=False)
    Missing: Flags | None = field(default=None, repr=False)
    X: Floats | None = field(default=None, repr=False)
    Distance: str | None = field(default=None, repr=False)
    # For 'silhouette'. The second holds, for each k, the mean value of each cluster.
    ClusterPriors: str | None = field(default=None, repr=False)
    ClusterSilhouettes: list[Floats] | None = field(default=None, repr=False)
    # For 'gap'.
    B: int | None = field(default=None, repr=False)
    ReferenceDistribution: str | None = field(default=None, repr=False)
    SearchMethod: str | None = field(default=None, repr=False)
    LogW: Floats | None = field(default=None, repr=False)
    ExpectedLogW: Floats | None = field(default=None, repr=False)
    StdLogW: Floats | None = field(default=None, repr=False)
    SE: Floats | None = field(default=None, repr=False)

    def plot(self, *, ax: "Axes | None" = None) -> "Axes":
        """Draw the criterion against the number of clusters, and return the axes."""
        import matplotlib.pyplot as plt

        if ax is None:
            ax = plt.figure().add_subplot() if plt.gca().name == "3d" else plt.gca()
        ax.errorbar(self.InspectedK, self.CriterionValues, self.SE, fmt="o-")
        ax.set(xlabel="clusters", ylabel=self.CriterionName, xticks=self.InspectedK)
        return ax

    def compact(self) -> Self:
        """Return the evaluation without what it holds for each row: X, OptimalY and Missing."""
        return replace(self, X=None, OptimalY=None, Missing=None)

    def addK(self, klist: object) -> NoReturn:
        """Refuse, and name the remedy."""
        raise GMMError("addK is not supported. Call evalclusters again with the whole KList.")

    def increaseB(self, nref: object) -> NoReturn:
        """Refuse, and name the remedy."""
        raise GMMError("increaseB is not supported. Call evalclusters again with a larger B.")
