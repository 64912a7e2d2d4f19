"""What `evalclusters` returns."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, NoReturn, Self

from ..core.arrays import Flags, Floats, Ints, Numbers
from ..errors import GMMError

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_SHOWN = ("NumObservations", "InspectedK", "CriterionValues", "OptimalK", "CriterionName")


@dataclass(frozen=True, eq=False, repr=False)
class ClusterEvaluation:
    """The criterion for each number of clusters. What belongs to another criterion is None."""

    NumObservations: int
    InspectedK: Ints
    CriterionValues: Floats
    OptimalK: int | None
    CriterionName: str
    ClusteringFunction: Any = None
    OptimalY: Numbers | None = None
    Missing: Flags | None = None
    X: Floats | None = None
    Distance: str | None = None
    # For 'silhouette'. The second holds, for each k, the mean value of each cluster.
    ClusterPriors: str | None = None
    ClusterSilhouettes: list[Floats] | None = None
    # For 'gap'.
    B: int | None = None
    ReferenceDistribution: str | None = None
    SearchMethod: str | None = None
    LogW: Floats | None = None
    ExpectedLogW: Floats | None = None
    StdLogW: Floats | None = None
    SE: Floats | None = None

    def __repr__(self) -> str:
        shown = (f"{name}={getattr(self, name)!r}" for name in _SHOWN)
        return f"ClusterEvaluation({', '.join(shown)})"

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
