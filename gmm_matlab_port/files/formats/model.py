"""The model format, and MATLAB's own saved objects."""

import dataclasses
from collections.abc import Mapping
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any, get_args

import numpy as np

from ...arguments.older_names import OLDER_NAMES
from ...arguments.options import choice
from ...core.covariance_models import MODELS
from ...core.criteria import rows_implied_by
from ...core.mixture import Mixture
from ...errors import GMMError
from ...toolbox.fit_statistics import FitStatistics
from ...toolbox.gmdistribution import gmdistribution
from ..paths import PathLike

FORMAT = "gmm_matlab_port"
FORMAT_VERSION = 2
_STATISTICS = dataclasses.fields(FitStatistics)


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

    statistics = {name: _stored(value) for name, value in asdict(gm.statistics).items()}
    struct = {
        "Format": FORMAT,
        "FormatVersion": float(FORMAT_VERSION),
        "mu": gm.mu,
        "Sigma": gm.Sigma,
        "ComponentProportion": gm.ComponentProportion,
        "CovarianceType": gm.CovarianceType,
        "SharedCovariance": gm.SharedCovariance,
        "CovarianceModel": gm.CovarianceModel,
        "VariableNames": np.array(gm.VariableNames or (), dtype=object),
        **statistics,
    }
    matio.save_to_mat(str(path), {"gm": struct}, version="v7", oned_as="row")


def _stored(value: Any) -> Any:
    """Return a statistic as MATLAB holds it: logical, text or doubles, and empty for None."""
    if isinstance(value, bool | str):
        return value
    is_text = isinstance(value, tuple) and any(isinstance(item, str) for item in value)
    return np.array(() if value is None else value, object if is_text else float)


def _restored(value: Any, annotation: Any) -> Any:
    """Undo `_stored`, for a field with this type."""
    kind, items = get_args(annotation)[0], np.ravel(value).tolist()
    return tuple(map(get_args(kind)[0], items)) if get_args(kind) else kind(items[0])


def is_model_struct(fields: Mapping[str, Any]) -> bool:
    """Return whether a struct is in this package's format."""
    return isinstance(fields.get("Format"), str) and fields["Format"] == FORMAT


def model_of(fields: Mapping[str, Any], source: str) -> gmdistribution:
    """Return the model that a struct, or the properties of MATLAB's object, describe."""
    given = {OLDER_NAMES.get(name, name): v for name, v in fields.items() if np.size(v)}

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
        model = MODELS[
            choice("CovarianceModel", single("CovarianceModel") or gm.CovarianceModel, MODELS)
        ]
        mixture = Mixture.of(*gm.mixture[:3], model)
        statistics = FitStatistics(
            **{f.name: _restored(given[f.name], f.type) for f in _STATISTICS if f.name in given}
        )
        if statistics.NumObservations is None and statistics.AIC and statistics.BIC:
            n = rows_implied_by(statistics.AIC, statistics.BIC, mixture.parameter_count)
            statistics = replace(statistics, NumObservations=n)
    except KeyError as error:
        raise GMMError(f"The model in {source} lacks its {error.args[0]}. Save it again.") from None
    except (ValueError, TypeError, AttributeError) as error:
        raise GMMError(f"The model in {source} cannot be used. {error}") from None
    return gmdistribution.wrap(mixture, gm.VariableNames, statistics)
