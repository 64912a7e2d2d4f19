"""The command `validate`."""

from typing import Annotated

import typer

from ...files.mat.contents import read_model
from ...tasks.validate.validate import validate as validate_model
from ..sources import DataFile, ModelFile, ModelVariable, Reader, WeightsColumn, reads_data
from ..targets import PlotOutput, drafts, prepare_figure, save_figure


@reads_data
def validate(
    reader: Reader,
    model: ModelFile,
    data: DataFile,
    weights: WeightsColumn = None,
    held_out: Annotated[
        bool | None, typer.Option(help="The fit never saw these rows. Default: detected.")
    ] = None,
    plot: PlotOutput = None,
    seed: Annotated[int, typer.Option(help="Of the simulations.")] = 0,
    model_variable: ModelVariable = None,
) -> None:
    """Judge whether generated data is like the real data. The status is 1 if it is not.

    \b
    Example:
      gmm-port validate model.mat faithful.csv --plot check.png
    """
    prepare_figure(plot)
    with drafts([plot], [model, data]) as [draft]:
        gm = read_model(model, model_variable)
        _, _, rows, counts = reader.read_for(gm, data, weights)
        report = validate_model(gm, rows, Weights=counts, HeldOut=held_out, Seed=seed)
        if draft:
            save_figure(report.plot(), draft)
        print(report)
    if not report.passed:
        raise typer.Exit(1)
