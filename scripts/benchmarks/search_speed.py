"""What the search gains from threads, and what missing values cost it."""

from functools import partial

from threadpoolctl import threadpool_limits

import gmm_matlab_port as gmm
from gmm_matlab_port.core.arrays import Floats

from .problems import skewed_rows, touching_clusters
from .timing import header, race, require_agreement, row, timed


def _on_one_thread(X: Floats) -> gmm.gmdistribution:
    with threadpool_limits(1):
        return gmm.fitgmauto(X)


def search_speed() -> None:
    """Print the search's time on one thread and on all, and its time on skewed columns."""
    header("Rows by columns", "One thread, s", "All threads, s", "Ratio")
    for n, d in ((1_000, 5), (5_000, 4), (20_000, 6)):
        X = touching_clusters(d, 4, seed=2000 + d).random(n, Seed=n)
        calls = partial(_on_one_thread, X), partial(gmm.fitgmauto, X)
        (alone, first), (together, second) = race(*calls)
        require_agreement("The fit on more threads", first.Sigma, second.Sigma, 0)
        row(f"{n:,} by {d}", f"{alone:.2f}", f"{together:.2f}", f"{alone / together:.2f}")
    print()
    header("Skewed, 2,700 by 36", "Seconds", "Model", "Outliers", "BIC")
    for name, missing in (("complete", 0.0), ("12% missing", 0.12)):
        seconds, gm = timed(partial(gmm.fitgmauto, skewed_rows(2_700, 36, missing=missing)))
        model = f"{gm.CovarianceModel}, {gm.NumComponents}"
        row(name, f"{seconds:.1f}", model, len(gm.OutlierRows), f"{gm.BIC:.0f}")
