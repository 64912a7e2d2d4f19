"""The command `impute`."""

from typing import Annotated

import numpy as np
import typer

from ...errors import counted
from ...tasks.impute import impute as impute_rows
from ..console import FreshSeed, Raw, announced_seed, note
from ..learning import OtherData, Source, model_and_rows
from ..sources import ModelVariable, Reader, reads_data
from ..targets import Force, TableOutput, table_output


@reads_data
def impute(
    reader: Reader,
    source: Source,
    data: OtherData = None,
    output: TableOutput = None,
    method: Annotated[str, typer.Option(help="mean, or sample to keep the spread.")] = "mean",
    raw: Raw = False,
    seed: FreshSeed = None,
    model_variable: ModelVariable = None,
    force: Force = False,
) -> None:
    """Fill the missing values.

    \b
    Examples:
      gmm-port impute incomplete.csv -o filled.csv
      gmm-port impute model.mat incomplete.csv --method sample --seed 1
    """
    with table_output(output, [source, data], force) as write:
        gm, chosen, _ = model_and_rows(reader, source, data, model_variable)
        seed = announced_seed(seed) if "sample".startswith(method.lower()) else seed
        filled = impute_rows(gm, chosen.values, Method=method, Raw=raw, Seed=seed)
        note(f"Filled {counted(np.isnan(chosen.values).sum(), 'value')}.")
        write(chosen.output.with_filled(chosen.places, chosen.values, filled))
