"""Reading, writing and the commands, beside pandas, SciPy and the scripts that they replace."""

import contextlib
import io
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd
import scipy.io
import scipy.stats
from sklearn.impute import SimpleImputer
from sklearn.mixture import GaussianMixture

import gmm_matlab_port as gmm
from gmm_matlab_port.cli import main

from .cases import Case

_SCRIPT = "a script with pandas and scikit-learn"


def cases() -> Iterator[Case]:
    """Yield a small and a large case for each function and command."""
    with TemporaryDirectory() as folder:
        for family in (_readers, _writers, _mat_files, _commands):
            yield from family(Path(folder))


def _table(n: int, d: int) -> Any:
    """Return three clusters, rounded as measurements are."""
    generator = np.random.default_rng(0)
    values = generator.normal(size=(n, d)) + 6 * generator.integers(3, size=(n, 1))
    return pd.DataFrame(values.round(6)).add_prefix("x")


def _quietly(function: Callable[..., Any], *arguments: Any) -> Callable[[], Any]:
    def call() -> Any:
        with (
            warnings.catch_warnings(action="ignore"),
            contextlib.redirect_stdout(io.StringIO()),
            contextlib.redirect_stderr(io.StringIO()),
        ):
            return function(*arguments)

    return call


def _run(line: str, *paths: Path) -> None:
    try:
        main([str(paths[int(word[1])]) if word[0] == "$" else word for word in line.split()])
    except SystemExit as ending:
        if ending.code not in (0, 1):
            raise RuntimeError(f"gmm-port {line} ended with {ending.code}.") from None


def _readers(folder: Path) -> Iterator[Case]:
    formats: dict[str, tuple[str, Any, Any]] = {
        "csv": ("read_csv", pd.DataFrame.to_csv, pd.read_csv),
        "xlsx": ("read_excel", pd.DataFrame.to_excel, partial(pd.read_excel, engine="calamine")),
        "parquet": ("read_parquet", pd.DataFrame.to_parquet, pd.read_parquet),
    }
    for ending, n, d, required in (
        ("csv", 300, 2, 0.3),
        ("csv", 20_000, 6, 0.7),
        ("csv", 100, 2_000, 0.25),
        ("csv", 400_000, 7, 1.0),
        ("xlsx", 300, 2, None),
        ("xlsx", 20_000, 5, None),
        ("parquet", 300, 2, None),
        ("parquet", 1_000_000, 10, None),
    ):
        peer, write, read = formats[ending]
        path, tenth = folder / f"whole.{ending}", folder / f"tenth.{ending}"
        write(_table(n, d), path, index=False)
        write(_table(n // 10, d), tenth, index=False)
        for function in (gmm.readmatrix, gmm.readtable):
            yield Case(
                function.__name__,
                f"{ending}, {n:,} by {d:,}",
                f"pandas.{peer}",
                partial(function, path),
                partial(read, path),
                required if function is gmm.readmatrix else None,
                tolerance=1e-12,
                tenth=partial(function, tenth) if n > 300 else None,
            )


def _writers(folder: Path) -> Iterator[Case]:
    for ending, n in (("csv", 300), ("csv", 100_000), ("xlsx", 300), ("xlsx", 10_000)):
        table = _table(n, 5)
        path = folder / f"written.{ending}"
        peer = table.to_csv if ending == "csv" else table.to_excel
        mode = "overwrite" if ending == "csv" else "replacefile"
        yield Case(
            "writetable",
            f"{ending}, {n:,} by 5",
            f"pandas.{peer.__name__}",
            partial(gmm.writetable, table, path, WriteMode=mode),
            partial(peer, path, index=False),
            None,
        )


def _mat_files(folder: Path) -> Iterator[Case]:
    ours, theirs, small = (folder / f"{name}.mat" for name in ("ours", "theirs", "tenth"))
    for n in (300, 300_000):
        X, size = _table(n, 10).to_numpy(), f"{n:,} by 10"
        save, save_tenth = partial(gmm.save, ours, X=X), partial(gmm.save, small, X=X[: n // 10])
        savemat = partial(scipy.io.savemat, theirs, {"X": X}, do_compression=True)
        for write in (save, save_tenth, savemat):
            write()
        yield Case(
            "save", size, "savemat", save, savemat, None, tenth=save_tenth if n > 300 else None
        )
        load, loadmat = partial(gmm.load, ours), partial(scipy.io.loadmat, ours)
        tenth = partial(gmm.load, small) if n > 300 else None
        yield Case("load", size, "loadmat", load, loadmat, None, tenth=tenth)
    cells = np.fromiter(_table(50_000, 3).to_numpy(), object)
    scipy.io.savemat(theirs, {"c": cells}, do_compression=True)
    load = partial(gmm.load, theirs)
    yield Case("load", "50,000 cells", "loadmat", load, partial(scipy.io.loadmat, theirs), 0.5)


def _commands(folder: Path) -> Iterator[Case]:
    model, out = folder / "model.mat", folder / "out.csv"
    for n in (300, 100_000):
        table = _table(n, 4)
        gmm.save(model, gmm.fitgmauto(table, 3, CovarianceModel="VVV"))
        peer = GaussianMixture(3, random_state=0).fit(table)
        files = {}
        for name, whole in {
            "data": table,
            "missing": table.assign(x0=table.x0.mask(table.index % 10 == 0)),
            "classes": table.assign(kind=np.where(table.index % 5 == 0, "rare", "common")),
        }.items():
            files[name] = folder / f"{name}.csv", folder / f"{name}_tenth.csv"
            whole.to_csv(files[name][0], index=False)
            whole[: n // 10].to_csv(files[name][1], index=False)

        for line, name, script in (
            ("fit $1 -k 3 --model VVV", "data", _fit),
            ("cluster $0 $1 -o $2", "data", _cluster),
            ("anomalies $0 $1 -o $2", "data", _anomalies),
            ("impute $0 $1 -o $2", "missing", _impute),
            ("augment $1 --label kind --seed 1 -o $2", "classes", _augment),
            (f"generate $0 -n {n} --seed 1 -o $2", "data", _generate),
            ("validate $0 $1", "data", _validate),
            ("show $0", "data", lambda *_: print(scipy.io.loadmat(model))),
        ):
            command, (data, tenth) = line.split()[0], files[name]
            is_baseline = command in ("fit", "augment", "validate", "show")
            shorter = _quietly(_run, line.replace(f"-n {n}", f"-n {n // 10}"), model, tenth, out)
            yield Case(
                f"gmm-port {command}",
                f"{n:,} by 4",
                f"{_SCRIPT}{', which does less' * is_baseline}",
                _quietly(_run, line, model, data, out),
                _quietly(script, peer, data, out, n),
                1.0 if n > 300 and not is_baseline else None,
                tenth=shorter if n > 300 else None,
            )


def _fit(_: Any, data: Path, *__: Any) -> None:
    GaussianMixture(3, random_state=0).fit(pd.read_csv(data))


def _cluster(peer: Any, data: Path, out: Path, _: int) -> None:
    table = pd.read_csv(data)
    shares = peer.predict_proba(table)
    table.assign(Cluster=shares.argmax(axis=1), P=shares.max(axis=1)).to_csv(out, index=False)


def _anomalies(peer: Any, data: Path, out: Path, _: int) -> None:
    table = pd.read_csv(data)
    scores = -peer.score_samples(table)
    table.assign(Anomaly=scores > np.quantile(scores, 0.95), S=scores).to_csv(out, index=False)


def _impute(_: Any, data: Path, out: Path, __: int) -> None:
    pd.DataFrame(SimpleImputer().fit_transform(pd.read_csv(data))).to_csv(out, index=False)


def _augment(_: Any, data: Path, out: Path, n: int) -> None:
    table = pd.read_csv(data)
    rare = GaussianMixture(3, random_state=0).fit(table[table.kind == "rare"].iloc[:, :-1])
    new = pd.DataFrame(rare.sample(3 * n // 5)[0]).add_prefix("x").assign(kind="rare")
    pd.concat([table, new]).to_csv(out, index=False)


def _generate(peer: Any, _: Path, out: Path, n: int) -> None:
    pd.DataFrame(peer.sample(n)[0]).to_csv(out, index=False)


def _validate(peer: Any, data: Path, _: Path, n: int) -> None:
    scipy.stats.ks_2samp(pd.read_csv(data).to_numpy(), peer.sample(n)[0])
