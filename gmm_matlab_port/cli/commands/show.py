"""The command `show`."""

from ...files.formats.mat import read_model
from ..console import AsJson, model_json, model_text
from ..sources import (
    ModelFile,
    ModelVariable,
)


def show(model: ModelFile, as_json: AsJson = False, model_variable: ModelVariable = None) -> None:
    """Print a saved model, with its covariances.

    \b
    Example:
      gmm-port show model.mat
    """
    gm = read_model(model, model_variable)
    print(model_json(gm) if as_json else model_text(gm, covariances=True))
