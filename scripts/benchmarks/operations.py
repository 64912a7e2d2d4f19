"""The other calls that users wait for."""

import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.cluster import KMeans, kmeans_plusplus
from sklearn.mixture import GaussianMixture

import gmm_matlab_port as gmm

from .problems import overlapping_rows
from .timing import header, race, require_agreement, row, timed

_ITERATIONS = 20


def _compare(
    what: str,
    peer: str,
    ours: Callable[[], Any],
    theirs: Callable[[], Any],
    tolerance: float | None,
) -> None:
    (seconds, result), (peer_seconds, expected) = race(ours, theirs)
    if tolerance is not None:
        require_agreement(what, result, expected, tolerance)
    row(what, f"{1e3 * seconds:.1f}", peer, f"{peer_seconds / seconds:.1f}")


def _scoring(d: int, k: int) -> None:
    X, _ = overlapping_rows(1_000_000, d, k)
    peer = timed(lambda: GaussianMixture(k, random_state=0).fit(X[:5000]))[1]
    gm = gmm.gmdistribution(peer.means_, np.moveaxis(peer.covariances_, 0, -1), peer.weights_)
    shape = f"(1e6, {d}, {k})"
    _compare(
        f"`posterior` {shape}",
        "`predict_proba`",
        lambda: gm.posterior(X),
        lambda: peer.predict_proba(X),
        1e-10,
    )
    _compare(
        f"`pdf` {shape}",
        "`score_samples`",
        lambda: gm.pdf(X),
        lambda: np.exp(peer.score_samples(X)),
        1e-12,
    )
    _compare(
        f"`cluster` {shape}", "`predict`", lambda: gm.cluster(X), lambda: peer.predict(X) + 1, 0
    )


def _kmeans(n: int, d: int, k: int) -> None:
    X, _ = overlapping_rows(n, d, k)
    peer = KMeans(k, init=X[:k], n_init=1, max_iter=_ITERATIONS, tol=0)
    # At its limit, ours recentres once more.
    ours = partial(gmm.kmeans, X, k, Start=X[:k], MaxIter=_ITERATIONS - 1, nargout=2)
    what = f"`kmeans`, {_ITERATIONS} iterations ({n:,}, {d}, {k})"
    _compare(what, "`KMeans`", lambda: ours()[1], lambda: peer.fit(X).cluster_centers_, 1e-9)


def operations() -> None:
    """Print how many times longer the peer takes."""
    header("Call (n, d, k)", "ms", "Peer", "Its time, divided by ours")
    for d, k in ((2, 3), (8, 8)):
        _scoring(d, k)
    for shape in (
        (1_000_000, 2, 3),
        (200_000, 8, 8),
        (100_000, 20, 10),
        (50_000, 64, 16),
        (100_000, 39, 256),
    ):
        _kmeans(*shape)

    X, _ = overlapping_rows(200_000, 8, 16)
    what = "k-means++ and one iteration (200,000, 8, 16)"
    _compare(
        what,
        "`kmeans_plusplus` alone",
        lambda: gmm.kmeans(X, 16, MaxIter=1),
        lambda: kmeans_plusplus(X, 16, n_local_trials=1),
        None,
    )
    _compare(
        "`randn`, 1e6 draws",
        "NumPy's own stream",
        lambda: gmm.randn(1000),
        lambda: np.random.default_rng(0).standard_normal(10**6),
        None,
    )

    with tempfile.TemporaryDirectory() as name:
        path, table = Path(name, "table.csv"), overlapping_rows(1_000_000, 10, 3)[0]
        for digits in (6, 17):
            np.savetxt(path, table, f"%.{digits}g", ",", header=",".join("abcdefghij"), comments="")
            what = f"`readmatrix`, 1e6 by 10, {digits} digits"
            _compare(
                what,
                "`pandas.read_csv`",
                lambda: gmm.readmatrix(path),
                lambda: pd.read_csv(path),
                1e-14,
            )
