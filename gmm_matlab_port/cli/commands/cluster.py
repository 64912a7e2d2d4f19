"""The command `cluster`."""

from typing import Annotated

import numpy as np
import typer

from ...errors import counted
from ...files.formats.mat import read_model
from ..console import note
from ..sources import DataFile, ModelFile, ModelVariable, Reader, reads_data
from ..targets import TableOutput, columns_of, table_output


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
    """Add each row's component, from 1, and its probability. Missing values are allowed.

    \b
    Example:
      gmm-port cluster model.mat faithful.csv -o labelled.xlsx
    """
    with table_output(output, [model, data]) as columns:
        gm = read_model(model, model_variable)
        chosen = reader.read_for(gm, data)
        labels, _, probabilities = gm.cluster(chosen.values, Missing="integrate", nargout=3)
        is_empty = np.isnan(labels)
        added = {"Cluster": labels, "Probability": probabilities.max(axis=1)}
        if posteriors:
            added |= {f"Posterior{c}": column for c, column in enumerate(probabilities.T, 1)}
        if is_empty.any():
            note(f"No cluster for {counted(is_empty.sum(), 'row')} without a value.")
        columns |= columns_of(chosen.table, added)
