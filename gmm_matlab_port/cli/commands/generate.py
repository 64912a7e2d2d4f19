"""The command `generate`."""

from typing import Annotated

import typer

from ...files.formats.mat import read_model
from ...plots.canvas import column_name
from ..seeds import FreshSeed, announced_seed
from ..sources import (
    ModelFile,
    ModelVariable,
)
from ..targets import TableOutput, table_output


def generate(
    model: ModelFile,
    n: Annotated[int, typer.Option("-n", "--rows", help="The number of rows.")] = 1000,
    output: TableOutput = None,
    labels: Annotated[bool, typer.Option("--labels", help="Add each row's component.")] = False,
    seed: FreshSeed = None,
    model_variable: ModelVariable = None,
) -> None:
    """Draw new rows from a model.

    \b
    Example:
      gmm-port generate model.mat -n 500 --seed 1 -o new.csv
    """
    with table_output(output, [model]) as columns:
        gm = read_model(model, model_variable)
        rows, components = gm.random(n, Seed=announced_seed(seed), nargout=2)
        columns |= {column_name(gm.VariableNames, j): column for j, column in enumerate(rows.T)}
        if labels:
            columns["Cluster_new" if "Cluster" in columns else "Cluster"] = components
