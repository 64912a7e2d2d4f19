"""The command `fit`."""

from collections.abc import Iterator
from contextlib import nullcontext
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated, Any

import numpy as np
import typer

from ...core.data.columns import column_ranges
from ...core.data.rows import as_rows
from ...errors import GMMError, counted
from ...files.mat.variables import mat_path, write_model
from ...files.paths import decoding, kind_of
from ...plots.plotclusters import plotclusters
from ...plots.plothistogram import plothistogram
from ...plots.plotpairs import plotpairs
from ...tasks.fitgmauto import fitgmauto
from ...tasks.mergecomponents import mergecomponents
from ...tasks.paramci import paramci
from ...toolbox.fitgmdist import fitgmdist
from ...toolbox.gmdistribution import gmdistribution
from ...toolbox.random.rng import rng
from ...toolbox.statset import statset
from ..console import AsJson
from ..report import matlab_text, model_json, report
from ..sources import DataFile, Reader, Selection, WeightsColumn, parse_numbers, reads_data, select
from ..targets import Force, PlotOutput, drafts, prepare_figure, save_figure

_MOST_VALUES_READ_WHOLE = 1 << 25
_MOST_ROWS_MERGED = 20_000
_MANY_COMPONENTS = 10


@reads_data
def fit(
    reader: Reader,
    data: DataFile,
    k: Annotated[
        str | None, typer.Option("-k", help="Components, as 3 or 2-6. Default: chosen.")
    ] = None,
    covariance_type: Annotated[
        str | None, typer.Option("--covariance", help="full, diagonal or spherical.")
    ] = None,
    covariance_model: Annotated[
        str | None,
        typer.Option("--model", help="Covariance models by code, such as VVE or EEE,VVV."),
    ] = None,
    shared_covariance: Annotated[
        bool | None, typer.Option("--shared/--no-shared", help="One covariance for all components.")
    ] = None,
    num_factors: Annotated[
        int | None, typer.Option("--factors", help="With --model factors: how many.")
    ] = None,
    criterion: Annotated[
        str | None, typer.Option(help="BIC (the default), AIC, ICL or CV.")
    ] = None,
    weights: WeightsColumn = None,
    weight_type: Annotated[
        str | None, typer.Option(help="What --weights are: counts, sampling or shares.")
    ] = None,
    num_observations: Annotated[
        float | None, typer.Option("--observations", help="The sample's size, for --weights.")
    ] = None,
    outliers: Annotated[
        str | None, typer.Option(help="exclude (the default) sets far rows aside; keep fits them.")
    ] = None,
    regularization_value: Annotated[
        float, typer.Option("--regularize", help="Add this to every variance.")
    ] = 0.0,
    seed: Annotated[int, typer.Option(help="With --matlab, as in rng(seed).")] = 0,
    matlab: Annotated[bool, typer.Option("--matlab", help="Follow fitgmdist's rules.")] = False,
    replicates: Annotated[int | None, typer.Option(help="With --matlab: Replicates.")] = None,
    max_iter: Annotated[int | None, typer.Option(help="With --matlab: MaxIter.")] = None,
    output: Annotated[Path | None, typer.Option("--output", "-o", help="Save as .mat.")] = None,
    plot: PlotOutput = None,
    intervals: Annotated[
        bool, typer.Option("--intervals", help="Add standard errors and 95% intervals.")
    ] = False,
    as_json: AsJson = False,
    force: Force = False,
    scheduler: Annotated[str | None, typer.Option(help="The address of a Dask cluster.")] = None,
) -> None:
    """Find the best mixture for a data file, and print it.

    \b
    Examples:
      gmm-port fit faithful.csv
      gmm-port fit survey.xlsx --columns height,weight -k 3 -o model.mat --plot fit.png
      gmm-port fit data.mat -k 2 --matlab --seed 1 --json
    """
    sizes = None if k is None else parse_numbers(k, "-k")
    codes = covariance_model.replace(",", " ").split() if covariance_model else None
    for_search = _given(
        Criterion=criterion,
        Outliers=outliers,
        CovarianceModel=codes,
        NumFactors=num_factors,
        NumObservations=num_observations,
        WeightType=weight_type,
    )
    if matlab and (sizes is None or len(sizes) > 1 or for_search or weights):
        raise GMMError(
            "--matlab needs one -k, and has no --criterion, --factors, --model, --observations, "
            "--outliers, --weights or --weight-type."
        )
    if not matlab and (replicates is not None or max_iter is not None):
        raise GMMError("--replicates and --max-iter belong to --matlab. The search needs neither.")
    if output and output.suffix.lower() not in ("", ".mat"):
        raise GMMError(
            f"fit writes a model, so {output.name} must end in .mat. For labelled rows, go on with "
            f"'gmm-port cluster model.mat {data.name} -o {output.name}'."
        )
    if intervals and as_json:
        raise GMMError("--intervals prints a table, and --json only the model. Choose one.")
    prepare_figure(plot)
    with (
        drafts([output and mat_path(output), plot], [data], force) as (model_draft, plot_draft),
        _cluster(scheduler) if scheduler else nullcontext(),
    ):
        chosen = _read(reader, data, weights, scheduler, regularization_value)
        options = _given(
            CovarianceType=covariance_type,
            SharedCovariance=shared_covariance,
            RegularizationValue=regularization_value,
        )
        with chosen.advising_transpose():
            if sizes and matlab:
                rng(seed)
                options |= _given(Replicates=replicates, Options=statset(MaxIter=max_iter))
                gm = fitgmdist(chosen.named_values, sizes[0], **options)
                facts = gm.statistics.with_columns(column_ranges(as_rows(chosen.values)))
            else:
                options |= for_search
                gm = fitgmauto(
                    chosen.named_values, sizes, Weights=chosen.weights, Seed=seed, **options
                )
                facts = gm.statistics
        gm = gmdistribution.wrap(gm.mixture, chosen.table.names_at(chosen.places), facts)
        if model_draft:
            write_model(model_draft, gm)
        if plot_draft:
            save_figure(_figure(gm, chosen.values, chosen.weights), plot_draft)
        labels = list(map(chosen.table.label, chosen.places))
        if as_json or matlab:
            text = model_json(gm) if as_json else matlab_text(gm)
        else:
            remarks = list(_remarks_on_clusters(gm, None if weights else chosen.values))
            text = report(gm, labels, remarks)
        if intervals:
            labelled = gmdistribution.wrap(gm.mixture, tuple(labels), facts)
            table = paramci(labelled, chosen.values, Weights=chosen.weights, Seed=seed)
            text += "\n\n" + table.to_string(index=False, float_format="{:.5g}".format)
    print(text)


def _given(**options: Any) -> dict[str, Any]:
    """Return the options that were set, so that the others keep the library's defaults."""
    return {name: value for name, value in options.items() if value is not None}


def _remarks_on_clusters(gm: gmdistribution, values: Any) -> Iterator[str]:
    """Say what k means, where a reader might take it for the number of groups."""
    is_at_hand = type(values) is np.ndarray and len(values) <= _MOST_ROWS_MERGED
    rows = values if is_at_hand else gm.random(_MOST_ROWS_MERGED, Seed=0)
    k = gm.NumComponents
    count = mergecomponents(gm, rows, nargout=2)[1].max()
    if 1 < count < k:
        yield (
            f"The {k} components overlap, and form about {counted(count, 'cluster')}. "
            "'gmm-port cluster --merge' labels the rows by cluster."
        )
    if count < k or k >= _MANY_COMPONENTS:
        yield (
            "A component need not be a group: one that is skewed or curved takes several "
            "Gaussians. If you expect a number of groups, give it with -k."
        )


def _cluster(address: str) -> Any:
    if find_spec("distributed") is None:
        raise GMMError("--scheduler needs Dask. Install it: pip install 'dask[array,distributed]'")
    from distributed import Client

    try:
        return Client(address, timeout=10)
    except (OSError, ValueError) as error:
        raise GMMError(f"No Dask scheduler answers at {address}: {error}") from None


def _read(
    reader: Reader, path: Path, weights: str | None, scheduler: str | None, ridge: float
) -> Selection:
    """Read the measurements, as a Dask array where they go to a scheduler or are large."""
    is_lazy = False
    if kind_of(path) == "parquet" and find_spec("dask"):
        from ...files.tables import parquet

        with decoding(path):
            is_lazy = bool(scheduler) or parquet.size_of(path) > _MOST_VALUES_READ_WHOLE
    table = reader.table(path, weights, glance=is_lazy)
    # A ridge gives any columns a density, and the first rows cannot show that one is constant.
    places = reader.places(table, to_fit=not (ridge > 0 or is_lazy))
    if is_lazy:
        table.values(places)  # This refuses a column that does not hold numbers.
        return select(table, places, partial(parquet.lazy_columns, path))
    if scheduler:
        from dask.array import from_array

        return select(table, places, lambda given: from_array(table.values(given), ("auto", -1)))
    return select(table, places)


def _figure(gm: gmdistribution, values: Any, weights: Any) -> Any:
    import matplotlib.pyplot as plt

    if gm.NumVariables > 2:
        return plotpairs(gm, values, Weights=weights)[0, 0].figure
    figure, ax = plt.subplots(layout="constrained")
    (plotclusters if gm.NumVariables == 2 else plothistogram)(gm, values, Weights=weights, ax=ax)
    ax.set_title(f"{counted(gm.NumComponents, 'component')} ({gm.mixture.model})")
    return figure
