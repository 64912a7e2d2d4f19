"""The command `generate`."""

from typing import Annotated

import numpy as np
import typer

from ...files.mat.contents import read_model
from ...plots.canvas import column_name
from ...tasks.generate import generate as generate_rows
from ..console import FreshSeed, Raw, announced_seed
from ..sources import ModelFile, ModelVariable
from ..targets import Force, TableOutput, table_output

_EXACT = 2**53


def generate(
    model: ModelFile,
    n: Annotated[int, typer.Option("-n", "--rows", help="The number of rows.")] = 1000,
    output: TableOutput = None,
    labels: Annotated[bool, typer.Option("--labels", help="Add each row's component.")] = False,
    raw: Raw = False,
    seed: FreshSeed = None,
    model_variable: ModelVariable = None,
    force: Force = False,
) -> None:
    """Draw new rows from a model, with values that its data could have held.

    \b
    Example:
      gmm-port generate model.mat -n 500 --seed 1 -o new.csv
    """
    from ...files.output import Output

    with table_output(output, [model], force) as write:
        gm = read_model(model, model_variable)
        rows, components = generate_rows(gm, n, Raw=raw, Seed=announced_seed(seed), nargout=2)
        columns = {column_name(gm.VariableNames, j): values for j, values in enumerate(rows.T)}
        kinds = gm.statistics.ColumnKinds or ()
        for (name, values), kind in zip(columns.items(), kinds, strict=False):
            if kind != "real" and (np.rint(values).clip(-_EXACT, _EXACT) == values).all():
                columns[name] = values.astype(np.int64)
        drawn = Output([]).with_columns(columns)
        write(drawn.with_columns({"Cluster": components}) if labels else drawn)
