"""`fitcgmm` as a scikit-learn classifier."""

from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from ..core.arrays import Floats
from ..tasks.fitcgmm import fitcgmm


class GaussianMixtureClassifier(ClassifierMixin, BaseEstimator):
    """One Gaussian mixture for each class. `random_state` is the `Seed` of `fitcgmm`.

    Attributes
    ----------
    classes_ : (c,) ndarray
    model_ : ClassificationGMM
        What `fitcgmm` returned. Its class names are places in `classes_`.

    Examples
    --------
    >>> GaussianMixtureClassifier().fit([[0], [1], [8], [9]], list("aabb")).predict([[7]]).item()
    'b'
    """

    def __init__(self, random_state: int | None = None) -> None:
        self.random_state = random_state

    def fit(self, X: Any, y: Any) -> Self:
        """Fit (n, d) rows, which may have missing values, and their (n,) classes."""
        X, y = validate_data(self, X, y, ensure_all_finite="allow-nan")
        check_classification_targets(y)
        self.classes_, places = np.unique(y, return_inverse=True)
        self.model_ = fitcgmm(X, pd.Categorical(places), Seed=self.random_state)
        return self

    def predict_proba(self, X: Any) -> Floats:
        """Return each class's posterior, (n, c)."""
        check_is_fitted(self)
        X = validate_data(self, X, reset=False, ensure_all_finite="allow-nan")
        return self.model_.predict(X, nargout=2)[1]

    def predict(self, X: Any) -> Any:
        """Return the most probable class, (n,)."""
        places = self.predict_proba(X).argmax(axis=1)
        return self.classes_[places]

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags
