"""The model format, and MATLAB's own saved objects."""

from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np

from ..core.errors import GMMError
from ..toolbox.distribution import FitFigures, gmdistribution, model_from
from .paths import PathLike, atomically

FORMAT = "gmm_matlab_port"
FORMAT_VERSION = 1

_OLDER_NAMES = {
    "PComponents": "ComponentProportion",
    "CovType": "CovarianceType",
    "SharedCov": "SharedCovariance",
    "NlogL": "NegativeLogLikelihood",
    "Iters": "NumIterations",
    "RegV": "RegularizationValue",
}
_FIGURE_TYPES: dict[str, Any] = {"Converged": bool, "NumIterations": int}


def save(path: PathLike, gm: gmdistribution) -> None:
    """Write a model to a .mat file, as the struct `gm`. The file is replaced whole or not at all.

    In MATLAB or Octave, ``gmdistribution(gm.mu, gm.Sigma, gm.ComponentProportion)`` rebuilds it.

    Parameters
    ----------
    path : str or path
        '.mat' is added if it has no ending.
    gm : gmdistribution

    Examples
    --------
    >>> save("model.mat", gmdistribution([[1, 2], [-3, -5]], [1, 1]))
    >>> load("model.mat")["gm"].NumComponents
    2
    """
    gm = model_from(gm, "The second argument of save(path, gm)")
    with atomically(mat_path(path)) as draft:
        write_model(draft, gm)


def mat_path(path: PathLike) -> Path:
    """Return the path of a .mat file, adding the ending as MATLAB does."""
    file = Path(path).expanduser()
    if file.suffix.lower() not in ("", ".mat"):
        raise GMMError(
            f"{file.name} must end in .mat, the format of models. For data, see readmatrix."
        )
    return file if file.suffix else file.with_suffix(".mat")


def write_model(path: Path, gm: gmdistribution) -> None:
    """Write the file itself."""
    import matio

    figures = {
        name: value if isinstance(value, bool) else np.array(() if value is None else value, float)
        for name, value in asdict(gm.figures).items()
    }
    struct = {
        "Format": FORMAT,
        "FormatVersion": float(FORMAT_VERSION),
        "mu": gm.mu,
        "Sigma": gm.Sigma,
        "ComponentProportion": gm.ComponentProportion,
        "CovarianceType": gm.CovarianceType,
        "SharedCovariance": gm.SharedCovariance,
        "VariableNames": np.array(gm.VariableNames or (), dtype=object),
        **figures,
    }
    matio.save_to_mat(str(path), {"gm": struct}, version="v7", oned_as="row")


def is_model_struct(fields: Mapping[str, Any]) -> bool:
    """Return whether a struct is in this package's format."""
    return isinstance(fields.get("Format"), str) and fields["Format"] == FORMAT


def model_of(fields: Mapping[str, Any], source: str) -> gmdistribution:
    """Return the model that a struct, or the properties of MATLAB's object, describe."""
    given = {_OLDER_NAMES.get(name, name): v for name, v in fields.items() if np.size(v)}

    def single(name: str) -> Any:
        return np.ravel(given[name])[0].item() if name in given else None

    try:
        if (version := single("FormatVersion") or 1) > FORMAT_VERSION:
            raise GMMError(
                f"It has format version {version:g}, and this gmm_matlab_port reads up to version "
                f"{FORMAT_VERSION}. Upgrade the package."
            )
        gm = gmdistribution(
            given["mu"],
            given["Sigma"],
            given.get("ComponentProportion"),
            CovarianceType=single("CovarianceType"),
            SharedCovariance=single("SharedCovariance"),
            VariableNames=np.ravel(given["VariableNames"]).tolist()
            if "VariableNames" in given
            else None,
        )
        figures = {
            name: _FIGURE_TYPES.get(name, float)(single(name))
            for name in asdict(FitFigures())
            if name in given
        }
        if "LogLikelihoodTrace" in given:
            figures["LogLikelihoodTrace"] = tuple(np.ravel(given["LogLikelihoodTrace"]).tolist())
    except KeyError as error:
        raise GMMError(f"The model in {source} lacks its {error.args[0]}. Save it again.") from None
    except (ValueError, TypeError, AttributeError) as error:
        raise GMMError(f"The model in {source} cannot be used. {error}") from None
    return gmdistribution.wrap(gm.mixture, gm.VariableNames, FitFigures(**figures))
