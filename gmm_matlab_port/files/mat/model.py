"""The model format, and MATLAB's own saved objects."""

import dataclasses
from collections.abc import Mapping
from typing import Any, get_args

import numpy as np

from ...arguments.labels import groups_from
from ...arguments.options import OLDER_NAMES, choice, whole
from ...core.data.sums import Sums
from ...core.model.covariance_models import FACTORS, MODELS, factor_model
from ...core.model.criteria import rows_implied_by
from ...core.model.mixture import Mixture
from ...errors import GMMError
from ...toolbox.classifier import ClassificationGMM
from ...toolbox.component_sums import ComponentSums
from ...toolbox.fit_statistics import FitStatistics
from ...toolbox.gmdistribution import gmdistribution

FORMAT = "gmm_matlab_port"
FORMAT_VERSION = 4
_CLASSIFIER = f"{FORMAT} classifier"
_SUMS = f"{FORMAT} sums"
_FORMATS = FORMAT, _CLASSIFIER, _SUMS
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
        **vars(gm.statistics),
    }


def _restored(value: Any, annotation: Any) -> Any:
    """Return a saved statistic in the type that `FitStatistics` declares for it."""
    kind = get_args(annotation)[0]
    items = np.ravel(value).tolist()
    return tuple(map(get_args(kind)[0], items)) if get_args(kind) else kind(items[0])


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
            VariableNames=np.ravel(given.get("VariableNames", ())).tolist() or None,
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


def struct_of_result(result: ClassificationGMM | ComponentSums) -> dict[str, Any]:
    """Return the fields of a classifier or of sums. The model in them has the format's version."""
    if isinstance(result, ClassificationGMM):
        if result.ClassNames.dtype.kind not in "biufU":
            raise GMMError("A classifier can be saved only if y was all numbers or all text.")
        are_whole = result.ClassNames.dtype.kind in "iu"  # They are saved as doubles.
        return {"Format": _CLASSIFIER, **vars(result), "WholeClassNames": are_whole}
    return {
        "Format": _SUMS,
        "Model": result.Model,
        "NegativeLogLikelihood": result.NegativeLogLikelihood,
        "Counts": result.sums.counts[None],
        "First": result.sums.first,
        "Second": np.moveaxis(result.sums.second, 0, 2),
    }


def result_of(fields: Mapping[str, Any]) -> Any:
    """Return the model, classifier or sums that a struct in this package's format describes."""
    if not isinstance(kind := fields.get("Format"), str) or kind not in _FORMATS:
        return None
    if kind == FORMAT:
        return model_of(fields)
    try:
        gm = fields["Model"]
        k, depth, d = gm.mixture.covariances.shape
        if kind == _SUMS:
            counts = np.array(fields["Counts"], np.float64).reshape(k)
            first = np.array(fields["First"], np.float64, order="C").reshape(k, d)
            second = np.moveaxis(np.reshape(fields["Second"], (depth, d, k)), 2, 0).copy()
            log_likelihood = -fields["NegativeLogLikelihood"].item()
            return ComponentSums(gm, Sums(log_likelihood, counts, first, second, gm.mu))
        owners = np.reshape(fields["ComponentClass"], k).astype(np.int64)
        codes, levels = groups_from(fields["ClassNames"], "ClassNames", int(owners.max()))
        names = levels[codes].astype(np.int64) if fields["WholeClassNames"] else levels[codes]
        return ClassificationGMM(gm, owners, names)
    except (KeyError, ValueError, TypeError, AttributeError) as error:
        raise GMMError(f"This {kind} struct is damaged ({error}). Save it again.") from None
