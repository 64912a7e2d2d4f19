"""The commands that add to each row: its cluster, its anomaly score, its missing values."""

from pathlib import Path
from typing import Annotated

import numpy as np
import typer

from ..core.errors import GMMError, counted
from ..core.scores import score
from ..files.matfiles import models_in, read_model
from ..files.paths import kind_of
from ..tasks import gaps
from ..tasks.anomalies import isanomaly
from ..tasks.selection import fitgmauto
from ..toolbox.distribution import gmdistribution
from ..toolbox.inputs import one_based
from .console import note
from .sources import DataFile, ModelFile, ModelVariable, Reader, Selection, reads_data
from .synthesis import FreshSeed, announced_seed
from .targets import TableOutput, columns_of, table_output

Source = Annotated[Path, typer.Argument(help="A model file, or a data file to learn from.")]
OtherData = Annotated[
    Path | None, typer.Argument(help="The rows to treat. Default: the first file.")
]


@reads_data
def cluster(
    reader: Reader,
    model: ModelFile,
    data: DataFile,
    output: TableOutput = None,
    posteriors: Annotated[
        bool, typer.Option("--posteriors", help="Add each component's probability.")
    ] = False,
    model_variable: ModelVariable = None,
) -> None:
    """Add each row's component, from 1, and its probability. A row with gaps is judged on the rest.

    \b
    Example:
      gmm-port cluster model.mat faithful.csv -o labelled.xlsx
    """
    with table_output(output, [model, data]) as columns:
        gm = read_model(model, model_variable)
        chosen = reader.read_for(gm, data)
        scores = score(gm.mixture, chosen.values, posteriors=True).checked()
        is_empty = np.isfinite(chosen.values).sum(axis=1) == 0
        labels = one_based(np.where(is_empty, -1, scores.labels))
        probabilities = np.where(is_empty[:, None], np.nan, scores.posteriors)
        added = {"Cluster": labels, "Probability": probabilities.max(axis=1)}
        if posteriors:
            added |= {f"Posterior{c}": column for c, column in enumerate(probabilities.T, 1)}
        if is_empty.any():
            note(f"No cluster for {counted(is_empty.sum(), 'row')} without a value.")
        columns |= columns_of(chosen.table, added)


def _model_and_rows(
    reader: Reader, source: Path, data: Path | None, variable: str | None
) -> tuple[gmdistribution, Selection, Selection | None]:
    """Return the model, the rows to treat, and those that it was learnt from if they are others."""
    if (
        kind_of(source) == "mat"
        and not (data is None and reader.options.Variable)
        and models_in(source)
    ):
        if data is None:
            raise GMMError(f"{source.name} is a model. Name the data file after it.")
        gm = read_model(source, variable)
        return gm, reader.read_for(gm, data), None
    training = reader.read(source)
    gm = fitgmauto(training.named_values)
    note(f"Learnt {counted(gm.NumComponents, 'component')} ({gm.mixture.structure}).")
    if data is None or (data.exists() and data.samefile(source)):
        return gm, training, None
    return gm, reader.read_for(gm, data), training


@reads_data
def anomalies(
    reader: Reader,
    source: Source,
    data: OtherData = None,
    output: TableOutput = None,
    fraction: Annotated[float, typer.Option(help="The share of normal rows to flag.")] = 0.05,
    reference: Annotated[
        Path | None, typer.Option(help="Normal rows that set the threshold.")
    ] = None,
    seed: Annotated[int, typer.Option(help="Of the threshold's draws and folds.")] = 0,
    model_variable: ModelVariable = None,
) -> None:
    """Flag unusual rows. Given normal data to learn from, the threshold is cross-validated.

    \b
    Examples:
      gmm-port anomalies normal.csv new.csv -o flagged.csv
      gmm-port anomalies model.mat new.csv --fraction 0.01
    """
    with table_output(output, [source, data, reference]) as columns:
        gm, chosen, normal = _model_and_rows(reader, source, data, model_variable)
        normal = reader.read_for(gm, reference) if reference else normal
        flagged, scores = isanomaly(
            gm,
            chosen.values,
            ContaminationFraction=fraction,
            Reference=normal.values if normal else None,
            Seed=seed,
            nargout=2,
        )
        basis = f"the rows of {normal.table.source}" if normal else "the model"
        note(
            f"Flagged {flagged.sum():,} of {len(flagged):,} rows, against a threshold from {basis}."
        )
        columns |= columns_of(chosen.table, {"Anomaly": flagged, "AnomalyScore": scores})


@reads_data
def impute(
    reader: Reader,
    source: Source,
    data: OtherData = None,
    output: TableOutput = None,
    method: Annotated[str, typer.Option(help="mean, or sample to keep the spread.")] = "mean",
    seed: FreshSeed = None,
    model_variable: ModelVariable = None,
) -> None:
    """Fill the missing values.

    \b
    Examples:
      gmm-port impute gappy.csv -o filled.csv
      gmm-port impute model.mat gappy.csv --method sample --seed 1
    """
    with table_output(output, [source, data]) as columns:
        gm, chosen, _ = _model_and_rows(reader, source, data, model_variable)
        seed = announced_seed(seed) if "sample".startswith(method.lower()) else seed
        filled = gaps.impute(gm, chosen.values, Method=method, Seed=seed)
        note(f"Filled {counted(np.isnan(chosen.values).sum(), 'value')}.")
        columns |= columns_of(chosen.table, {})
        columns |= {chosen.table.names[j]: filled[:, i] for i, j in enumerate(chosen.places)}
