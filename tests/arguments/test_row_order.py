import numpy as np
import pandas as pd
import pytest

import gmm_matlab_port as gmm

TABLE = pd.DataFrame(np.random.default_rng(0).standard_normal((60, 2)), columns=["a", "b"])
LABELS = pd.Series(1 + (TABLE.a > 0.2))
CALLS = {
    "augment": lambda X, y: gmm.augment(X, y, Seed=0),
    "silhouette": gmm.silhouette,
    "confusionmat": lambda X, y: gmm.confusionmat(1 + (X.a > 0), y),
    "gscatter": lambda X, y: gmm.gscatter(X.a, X.b, y),
    "Weights": lambda X, y: gmm.fitgmauto(X, 1, Weights=y),
    "Start": lambda X, y: gmm.fitgmdist(
        X, 2, Start=y, SharedCovariance=True, Options={"TolFun": 1}
    ),
}


@pytest.mark.parametrize("name", CALLS)
def test_a_series_in_another_order_than_its_table_is_refused(name):
    ordered = TABLE.sort_values("b")
    with pytest.raises(gmm.GMMError, match="same index in another order"):
        CALLS[name](ordered, LABELS)
    CALLS[name](ordered, LABELS.loc[ordered.index])
