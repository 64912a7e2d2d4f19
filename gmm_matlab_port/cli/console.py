"""Notes for the user, and a model as JSON or in MATLAB's display."""

import json
import sys
from dataclasses import asdict
from typing import Annotated, Any

import numpy as np
import typer

from ..core.arrays import Floats
from ..toolbox.gmdistribution import gmdistribution

_PROPERTIES = (
    "NumComponents",
    "NumVariables",
    "VariableNames",
    "DistributionName",
    "CovarianceType",
    "SharedCovariance",
    "ComponentProportion",
    "mu",
    "Sigma",
)


def note(text: str) -> None:
    """Tell the user something that is not a result."""
    print(text, file=sys.stderr, flush=True)


def _numbers_text(values: Floats) -> str:
    """Return numbers in columns, with five significant digits."""
    return "".join(f"{value:12.5g}" for value in values)


def model_json(gm: gmdistribution) -> str:
    """Return one JSON object whose keys are the model's property names."""
    properties: dict[str, Any] = {name: getattr(gm, name) for name in _PROPERTIES}
    properties |= {name: getattr(gm, name) for name in asdict(gm.statistics) if hasattr(gm, name)}
    del properties["LogLikelihoodTrace"]
    return json.dumps(properties, default=np.ndarray.tolist)


def matlab_text(gm: gmdistribution, *, covariances: bool = False) -> str:
    """Return MATLAB's display, and then what it leaves out."""
    mixture, lines = gm.mixture, [str(gm)]
    if gm.VariableNames:
        lines.append(f"Variables: {', '.join(gm.VariableNames)}")
    lines.append(f"Covariances: {mixture.model}")
    for c in range(1 if gm.SharedCovariance else gm.NumComponents):
        owner = "all components" if gm.SharedCovariance else f"component {c + 1}"
        if covariances:
            lines += [f"Sigma of {owner}:", *map(_numbers_text, mixture.covariances[c])]
        else:
            lines.append(
                f"Standard deviations of {owner}:{_numbers_text(np.sqrt(mixture.variances[c]))}"
            )
    if None not in (gm.NegativeLogLikelihood, gm.AIC, gm.BIC):
        outcome = "" if gm.Converged else " (not converged)"
        lines.append(f"Log-likelihood {-gm.NlogL:.3f}, AIC {gm.AIC:.3f}, BIC {gm.BIC:.3f}{outcome}")
    return "\n".join(lines)


Raw = Annotated[
    bool, typer.Option("--raw", help="The model's own draws: not rounded, and not kept in range.")
]
AsJson = Annotated[bool, typer.Option("--json", help="Print the model's properties as JSON.")]
