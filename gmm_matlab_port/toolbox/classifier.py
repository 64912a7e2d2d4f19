"""What `fitcgmm` returns. It lives here so that `load` can restore it."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ..arguments.columns import points_from
from ..arguments.options import accepts_pairs
from ..arguments.outputs import output_count, outputs
from ..core.arrays import Ints, Numbers
from ..core.inference.scores import score
from ..errors import counted
from .gmdistribution import gmdistribution


@dataclass(frozen=True, eq=False, repr=False)
class ClassificationGMM:
    """A classifier with one mixture for each class.

    Attributes
    ----------
    Model : gmdistribution
        The k components of all the classes. A class's proportions add up to its prior.
    ComponentClass : (k,) ndarray of int
        Each component's place in `ClassNames`, from 1.
    ClassNames : (c,) ndarray
    """

    Model: gmdistribution
    ComponentClass: Ints
    ClassNames: Numbers

    @accepts_pairs()
    def predict(self, X: Any, *, nargout: int = 1) -> Any:
        """Return each row's most probable class, (n,), and second the posteriors, (n, c).

        A row with missing values is judged by its known ones.
        """
        count = output_count(nargout, 2)
        gm = self.Model
        points = np.asarray(points_from(X, gm.NumVariables, gm.VariableNames))
        members = np.eye(len(self.ClassNames))[self.ComponentClass - 1]
        posteriors = score(gm.mixture, points, posteriors=True).checked().posteriors @ members
        posteriors = np.minimum(posteriors, 1.0)  # The sum may be rounded upwards.
        return outputs(count, self.ClassNames[posteriors.argmax(axis=1)], posteriors)

    def __repr__(self) -> str:
        sizes = zip(self.ClassNames.tolist(), np.bincount(self.ComponentClass)[1:], strict=True)
        lines = (f"  {name}: {counted(size, 'component')}" for name, size in sizes)
        return "\n".join([f"Mixture classifier ({self.Model.mixture.model})", *lines])
