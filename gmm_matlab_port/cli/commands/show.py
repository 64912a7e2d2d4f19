"""The command `show`."""

from typing import Annotated

import typer

from ...files.mat.contents import read_model
from ..console import AsJson
from ..report import matlab_text, model_json, report
from ..sources import ModelFile, ModelVariable


def show(
    model: ModelFile,
    whole: Annotated[bool, typer.Option("--all", help="Print every component and column.")] = False,
    matlab: Annotated[
        bool, typer.Option("--matlab", help="Print MATLAB's display, and the covariances.")
    ] = False,
    as_json: AsJson = False,
    model_variable: ModelVariable = None,
) -> None:
    """Print a saved model.

    \b
    Examples:
      gmm-port show model.mat
      gmm-port show model.mat --matlab
    """
    gm = read_model(model, model_variable)
    if as_json:
        print(model_json(gm))
    else:
        print(matlab_text(gm, covariances=True) if matlab else report(gm, whole=whole))
