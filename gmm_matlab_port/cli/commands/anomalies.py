"""The command `anomalies`."""

from pathlib import Path
from typing import Annotated

import typer

from ...tasks.isanomaly import isanomaly
from ..console import note
from ..learning import OtherData, Source, model_and_rows
from ..sources import ModelVariable, Reader, reads_data
from ..targets import Force, TableOutput, table_output


@reads_data
def anomalies(
    reader: Reader,
    source: Source,
    data: OtherData = None,
    output: TableOutput = None,
    contamination_fraction: Annotated[
        float, typer.Option("--fraction", help="The share of normal rows to flag.")
    ] = 0.05,
    reference: Annotated[
        Path | None, typer.Option(help="Normal rows that set the threshold.")
    ] = None,
    held_out: Annotated[
        bool | None, typer.Option(help="The fit never saw these rows. Default: detected.")
    ] = None,
    seed: Annotated[int, typer.Option(help="Of the threshold's draws and folds.")] = 0,
    model_variable: ModelVariable = None,
    force: Force = False,
) -> None:
    """Flag unusual rows. Given normal data to learn from, the threshold is cross-validated.

    \b
    Examples:
      gmm-port anomalies normal.csv new.csv -o flagged.csv
      gmm-port anomalies model.mat new.csv --fraction 0.01
    """
    with table_output(output, [source, data, reference], force) as write:
        gm, chosen, normal = model_and_rows(reader, source, data, model_variable)
        normal = reader.read_for(gm, reference) if reference else normal
        flagged, scores = isanomaly(
            gm,
            chosen.values,
            ContaminationFraction=contamination_fraction,
            Reference=normal.values if normal else None,
            HeldOut=held_out,
            Seed=seed,
            nargout=2,
        )
        basis = f"the rows of {normal.table.source}" if normal else "the model"
        note(
            f"Flagged {flagged.sum():,} of {len(flagged):,} rows, against a threshold from {basis}."
        )
        write(chosen.output.with_columns({"Anomaly": flagged, "AnomalyScore": scores}))
