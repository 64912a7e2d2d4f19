"""The command `anomalies`."""

from functools import partial
from pathlib import Path
from typing import Annotated

import numpy as np
import typer

from ...tasks.isanomaly import isanomaly
from ..console import note
from ..learning import OtherData, Source, is_one_table, model_and_rows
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
    seed: Annotated[int, typer.Option(help="Of the threshold's draws and folds.")] = 0,
    model_variable: ModelVariable = None,
    force: Force = False,
) -> None:
    """Flag unusual rows: within one file, or beside a model or a file of normal rows.

    \b
    Examples:
      gmm-port anomalies data.csv -o flagged.csv
      gmm-port anomalies normal.csv new.csv -o flagged.csv
      gmm-port anomalies model.mat new.csv --fraction 0.01
    """
    with table_output(output, [source, data, reference], force) as write:
        judge = partial(isanomaly, ContaminationFraction=contamination_fraction, Seed=seed)
        if reference is None and is_one_table(reader, source, data):
            chosen = reader.read(source)
            normal = None
            with chosen.advising_transpose():
                flagged, scores = map(np.asarray, judge(chosen.named_values, nargout=2))
        else:
            gm, chosen, normal = model_and_rows(reader, source, data, model_variable)
            normal = reader.read_for(gm, reference) if reference else normal
            rows = normal.values if normal else None
            flagged, scores = judge(gm, chosen.values, Reference=rows, nargout=2)
        basis = f"the rows of {normal.table.source}" if normal else "the model"
        note(
            f"Flagged {flagged.sum():,} of {len(flagged):,} rows, against a threshold from {basis}."
        )
        write(chosen.output.with_columns({"Anomaly": flagged, "AnomalyScore": scores}))
