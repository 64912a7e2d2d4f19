"""The command `cluster`."""

from typing import Annotated

import numpy as np
import typer

from ...errors import counted, listed
from ...files.mat.contents import read_model
from ...tasks.mergecomponents import mergecomponents
from ..console import note
from ..sources import DataFile, ModelFile, ModelVariable, Reader, reads_data
from ..targets import Force, TableOutput, table_output


@reads_data
def cluster(
    reader: Reader,
    model: ModelFile,
    data: DataFile,
    output: TableOutput = None,
    posteriors: Annotated[
        bool, typer.Option("--posteriors", help="Add each cluster's probability.")
    ] = False,
    merge: Annotated[
        bool, typer.Option("--merge", help="Join the components that overlap into clusters.")
    ] = False,
    clusters: Annotated[int | None, typer.Option(help="Merge into this many clusters.")] = None,
    model_variable: ModelVariable = None,
    force: Force = False,
) -> None:
    """Add each row's component, from 1, and its probability. Missing values are allowed.

    \b
    Examples:
      gmm-port cluster model.mat faithful.csv -o labelled.xlsx
      gmm-port cluster model.mat faithful.csv --merge
    """
    with table_output(output, [model, data], force) as write:
        gm = read_model(model, model_variable)
        chosen = reader.read_for(gm, data)
        labels, _, probabilities = gm.cluster(chosen.values, Missing="integrate", nargout=3)
        if merge or clusters is not None:
            labels, groups = mergecomponents(gm, chosen.values, NumClusters=clusters, nargout=2)
            members = groups[:, None] == np.unique(groups)
            probabilities = probabilities @ members
            parts = (listed(np.flatnonzero(column) + 1) for column in members.T)
            note(f"Components of clusters 1 to {groups.max()}: {'; '.join(parts)}.")
        is_empty = np.isnan(labels)
        added = {"Cluster": labels, "Probability": probabilities.max(axis=1)}
        if posteriors:
            added |= {f"Posterior{c}": column for c, column in enumerate(probabilities.T, 1)}
        if is_empty.any():
            note(f"No cluster for {counted(is_empty.sum(), 'row')} without a value.")
        write(chosen.output.with_columns(added))
