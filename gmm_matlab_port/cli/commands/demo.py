"""The command `demo`."""

from pathlib import Path
from typing import Annotated, Any

import numpy as np
import typer

from ...arguments.columns import Names
from ...arguments.options import choice, whole
from ...core.arrays import Ints, Numbers
from ...errors import GMMError, counted
from ...mirror import demo as reference
from ...mirror.generate_sample import Generate_Sample, block_sizes
from ...plots import reference as figures
from ...plots.canvas import has_screen
from ...tasks.fitgmauto import fitgmauto
from ...toolbox.random.rng import rng
from ..console import note
from ..sources import Reader, reads_data
from ..targets import drafts, save_figure

# A shortfall below this, in log-likelihood, is only the demo's stopping rule.
_SAME_OPTIMUM = 0.01
_FRAMES = 40


@reads_data
def demo(
    reader: Reader,
    seed: Annotated[int, typer.Option(help="As in rng(seed).")] = 0,
    init: Annotated[
        str | None, typer.Option(help="kmeans, random, random2 (the default) or all.")
    ] = None,
    data: Annotated[
        Path | None, typer.Option(help="Fit this file, from the k-means start.")
    ] = None,
    k: Annotated[
        int | None, typer.Option("-k", help="The number of components, with --data.")
    ] = None,
    animate: Annotated[bool, typer.Option("--animate", help="Write a GIF of the fit.")] = False,
    out: Annotated[Path, typer.Option(help="The folder for the figures.")] = Path("demo_output"),
    show: Annotated[bool, typer.Option(help="Show the figures, if there is a screen.")] = True,
) -> None:
    """Run the well-known EM demo, with MATLAB's numbers.

    \b
    Examples:
      gmm-port demo
      gmm-port demo --seed 1 --init all --animate
      gmm-port demo --data faithful.csv -k 2
    """
    if (data is None) != (k is None):
        raise GMMError("--data and -k go together: gmm-port demo --data FILE -k 2")
    init = "random" if init == "random1" else init  # As the legend calls it.
    start = choice("--init", init or ("kmeans" if data else "random2"), (*reference.STARTS, "all"))
    k = 3 if k is None else whole("-k", k)
    rng(seed)
    X, truth, names = _own_data(reader, data) if data else _sample()

    starts = reference.STARTS if start == "all" else (start,)
    runs = {name: reference.iterate(X, k, reference.initialise(name, X, k)) for name in starts}
    try:
        best = -fitgmauto(X, k, CovarianceType="full", SharedCovariance=False).NegativeLogLikelihood
    except GMMError:
        best = -np.inf
    for name, run in runs.items():
        _report(f"Start: {name}, seed {seed}", run, truth, best)

    blocks = np.zeros(len(X), int) if truth is None else truth
    axes: dict[str, Any] = {
        "figure1_sample.png": figures.show_sample(X, blocks, names),
        "figure2_clusters.png": figures.show_clusters(X, run.labels, run.mixture(), names),
        "figure3_convergence.png": figures.show_convergence(run.L),
    }
    if start == "all":
        axes["figure4_starts.png"] = figures.show_three_starts(*(each.L for each in runs.values()))
    out.mkdir(parents=True, exist_ok=True)
    targets = [*(out / name for name in axes), out / "em.gif" if animate else None]
    with drafts(targets, [data]) as (*images, film):
        for ax, image in zip(axes.values(), images, strict=True):
            save_figure(ax.figure, image)
        if film:
            # The ellipses move most at first, so the frames thin out.
            steps = np.unique(np.geomspace(1, len(run.history), _FRAMES).round().astype(int)) - 1
            figures.write_animation(film, X, [(step, run.mixture(step)) for step in steps], names)
    if show and has_screen():
        import matplotlib.pyplot as plt

        note("Close the figures to finish.")
        plt.show()


def _sample() -> tuple[Numbers, Ints, Names]:
    X = Generate_Sample(*reference.SAMPLE, plot=False)
    return X, np.repeat(np.arange(3), block_sizes(reference.N, reference.SHARES)), None


def _own_data(reader: Reader, path: Path) -> tuple[Numbers, None, Names]:
    table, places, values, _ = reader.read(path)
    incomplete = np.isnan(values).any(axis=1)
    if incomplete.any():
        rows = counted(int(incomplete.sum()), "row")
        note(f"The demo leaves out {rows} with missing values. gmm-port fit uses them.")
    return values[~incomplete], None, table.names_at(places)


def _brief(values: Any) -> str:
    """Return a scalar, vector or matrix on one line, as MATLAB would have it typed."""
    rows = (" ".join(f"{value:.4g}" for value in row) for row in np.atleast_2d(values))
    return f"{values:.4f}" if np.ndim(values) == 0 else f"[{'; '.join(rows)}]"


def _report(title: str, run: reference.DemoResult, truth: Ints | None, best: float) -> None:
    from scipy.optimize import linear_sum_assignment

    print(
        f"{title}\ncount = {run.passes_plus_one}, time = {run.seconds:.3f} s, L = {run.L[-1]:.9f}\n"
    )
    mixture = run.mixture()
    order = np.arange(mixture.n_components)
    true = None
    if truth is not None:
        confusion = np.bincount(3 * truth + run.labels, minlength=9).reshape(3, 3)
        order = linear_sum_assignment(confusion, maximize=True)[1]
        true = (reference.SHARES, reference.MEANS, np.moveaxis(reference.COVARIANCES, 2, 0))
    print(f"{'':26}{'fitted':36}{'true' if true else ''}".rstrip())
    for row, c in enumerate(order):
        for part, name in enumerate(("share", "mean", "covariance")):
            heading = f"Component {c + 1}" if part == 0 else ""
            beside = _brief(true[part][row]) if true else ""
            print(f"{heading:14}{name:12}{_brief(mixture[:3][part][c]):35} {beside}".rstrip())
    if truth is not None:
        matched = confusion[:, order]
        print(f"\nAccuracy: {np.trace(matched) / len(truth):.1%}")
        print("Confusion matrix (rows: true blocks; columns: the fitted components above)")
        for counts in matched:
            print("".join(f"{count:6d}" for count in counts))
    if (shortfall := best - run.L[-1]) > _SAME_OPTIMUM:
        print(
            f"\nThis run ended in a worse local optimum: a better start reaches L = {best:.3f}, "
            f"higher by {shortfall:.3f}.\nTry another --init or --seed; gmm-port fit "
            "searches for the best."
        )
    print()
