"""The model format, and MATLAB's own saved objects."""

import dataclasses
from collections.abc import Mapping
from typing import Any, get_args

import numpy as np

from ...arguments.older_names import OLDER_NAMES
from ...arguments.options import choice, whole
from ...core.model.covariance_models import FACTORS, MODELS, factor_model
from ...core.model.criteria import rows_implied_by
from ...core.model.mixture import Mixture
from ...errors import GMMError
from ...toolbox.fit_statistics import FitStatistics
from ...toolbox.gmdistribution import gmdistribution

FORMAT = "gmm_matlab_port"
FORMAT_VERSION = 3
_STATISTICS = dataclasses.fields(FitStatistics)


def struct_of(gm: gmdistribution) -> dict[str, Any]:
    """Return the fields of a model's struct. Its vectors are rows, as in MATLAB's own object."""
    return {
        "Format": FORMAT,
        "FormatVersion": FORMAT_VERSION,
        "mu": gm.mu,
        "Sigma": gm.Sigma,
        "ComponentProportion": gm.ComponentProportion[None],
        "CovarianceType": gm.CovarianceType,
        "SharedCovariance": gm.SharedCovariance,
        "CovarianceModel": gm.CovarianceModel,
        "NumFactors": gm.NumFactors,
        "VariableNames": gm.VariableNames or (),
        **{field.name: getattr(gm.statistics, field.name) for field in _STATISTICS},
    }


def _restored(value: Any, annotation: Any) -> Any:
    """Return a saved statistic in the type that `FitStatistics` declares for it."""
    kind, items = get_args(annotation)[0], np.ravel(value).tolist()
    return tuple(map(get_args(kind)[0], items)) if get_args(kind) else kind(items[0])


def is_model_struct(fields: Mapping[str, Any]) -> bool:
    """Return whether a struct is in this package's format."""
    return isinstance(fields.get("Format"), str) and fields["Format"] == FORMAT


def model_of(fields: Mapping[str, Any], source: str = "the file") -> gmdistribution:
    """Return the model that a struct, or the properties of MATLAB's object, describe."""
    given = {
        OLDER_NAMES.get(name, name): value
        for name, value in fields.items()
        if (value if isinstance(value, str) else np.size(value))
    }

    def single(name: str) -> Any:
        return np.ravel(given[name]).item(0) if name in given else None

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
        code = single("CovarianceModel") or gm.CovarianceModel
        if (code := choice("CovarianceModel", code, [*MODELS, FACTORS])) == FACTORS:
            model = factor_model(whole("NumFactors", single("NumFactors")), gm.SharedCovariance)
        else:
            model = MODELS[code]
        if (model.form, model.shared) != (gm.CovarianceType, gm.SharedCovariance):
            raise GMMError(
                f"Its CovarianceModel is {model.code}, but its Sigma is stored as for "
                f"{gm.CovarianceModel}. If you changed Sigma, remove the field CovarianceModel."
            )
        mixture = Mixture.of(*gm.mixture[:3], model)
        statistics = FitStatistics(
            **{f.name: _restored(given[f.name], f.type) for f in _STATISTICS if f.name in given}
        )
        for name, value in vars(statistics).items():
            if name.startswith("Column") and value and len(value) != gm.NumVariables:
                raise GMMError(f"Its {name} must have one value for each column of mu, or none.")
        if statistics.NumObservations is None and statistics.AIC and statistics.BIC:
            n = rows_implied_by(statistics.AIC, statistics.BIC, mixture.parameter_count)
            statistics = dataclasses.replace(statistics, NumObservations=n)
    except KeyError as error:
        raise GMMError(f"The model in {source} lacks its {error.args[0]}. Save it again.") from None
    except (ValueError, TypeError, AttributeError) as error:
        raise GMMError(f"The model in {source} cannot be used. {error}") from None
    return gmdistribution.wrap(mixture, gm.VariableNames, statistics)
