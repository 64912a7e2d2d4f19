"""The options by which the caller of `fitgmauto` says what is known: Start, Fixed and Labels."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from ..arguments.arrays import doubles_from, is_pandas, require_same_row_order, shape_text
from ..arguments.axis_order import covariance_stack
from ..arguments.columns import names_of, require_same_columns
from ..arguments.labels import groups_from
from ..core.arrays import Ints
from ..core.fitting.m_step import Fixed
from ..core.model.covariance_models import Form, model_named
from ..core.model.mixture import as_matrices
from ..core.search.request import Known, Request
from ..errors import GMMError, listed
from ..toolbox.start_option import PARAMETERS, parameter_start
from .class_model import require_values


def with_known(
    request: Request, X: Any, values: Any, is_open: bool, start: Any, fixed: Any, labels: Any
) -> Request:
    """Return the request with Start, Fixed and Labels. `is_open` says that no model is named."""
    d = values.shape[1]
    if start is fixed is labels is None:
        return request
    if request.is_variational or request.criterion not in ("BIC", "AIC"):
        raise GMMError("Start, Fixed and Labels need Method='EM', and BIC or AIC as Criterion.")
    start = None if start is None else parameter_start(start, X, (None, d), None)
    held = Known() if fixed is None else _fixed(fixed, X, d, labels is not None)
    exact = {len(part.weights) for part in (start, held.fixed) if part}
    sizes = sorted(exact) or request.sizes
    labels = None if labels is None else labels_from(labels, X, values, sizes)
    is_too_small = sizes and min(sizes) < Known(labels=labels).size
    if len(exact) > 1 or exact - set(request.sizes or exact) or is_too_small:
        raise GMMError(
            "k, Start, Fixed and Labels disagree on the number of components. Start and Fixed "
            "need an entry for each, with NaN in Fixed for a free one, and each label needs one."
        )
    models = [start.model] if start else request.models
    fixed = held.fixed_at(held.size or 1)
    if fixed and fixed.is_held[2].any():
        form: Form = "full" if fixed.covariances.shape[1] == d else "diagonal"
        may_share = held.covariance is not None and model_named(form, True) in request.models
        models = [model_named(form, may_share)]
    if not (is_open or models[0] in request.models or models[0].family in request.models):
        raise GMMError(f"Start or Fixed makes the covariances {models[0]}. Name no other model.")
    known = held._replace(start=start and start._replace(model=models[0]), labels=labels)
    # A component for outliers would not be one of those given, and a Start is EM's alone.
    outliers = "ignore" if start or request.outliers == "keep" else request.outliers
    return request._replace(sizes=sizes, models=models, known=known, outliers=outliers)


def labels_from(labels: Any, X: Any, values: Any, sizes: Sequence[int] | None) -> Ints:
    """Return each row's component from 0, or -1. Numbers count from 1, and names by their order."""
    require_same_row_order(X, labels, "X and Labels")
    codes, levels = groups_from(labels, "Labels", len(values))
    if not len(levels):
        raise GMMError("Labels has only missing values. Leave it out, or label some rows.")
    for c, level in enumerate(levels.tolist()):  # An unlabelled row may be of any class.
        require_values(np.asarray(values[np.isin(codes, (c, -1))]), repr(level), names_of(X))
    if levels.dtype.kind not in "iuf":
        return codes
    # A number may be skipped only where k says that its component exists.
    if not np.isin(levels, np.arange(max(len(levels), min(sizes or [0]))) + 1).all():
        remedy = (
            "Write NaN where the class is not known. If 0 is a class, add 1 to every label."
            if levels.min() < 1
            else "If they only name classes, pass pandas.Series(Labels).rank(method='dense'). If "
            "some component has no labelled row, give k."
        )
        raise GMMError(
            f"Numbers in Labels are components, counted from 1, but it has {listed(levels)}. "
            f"{remedy}"
        )
    return np.append(levels.astype(np.int64) - 1, -1)[codes]


def _fixed(fields: Any, X: Any, d: int, has_labels: bool) -> Known:
    if not isinstance(fields, Mapping) or not fields or fields.keys() - PARAMETERS.keys():
        names = listed(dict.fromkeys(PARAMETERS.values()), "or")
        raise GMMError(f"Fixed must be a dict with {names}, and NaN for what is free.")
    given = {}
    for name, value in fields.items():
        part = PARAMETERS[name]
        if part != "ComponentProportion":
            require_same_columns(X, value, f"The {name} of Fixed")
        if has_labels and part != "Sigma" and is_pandas(value):
            raise GMMError(
                f"The {name} of Fixed is matched with Labels by position, and not by its index. "
                "Pass an array, in the order in which the classes first appear or are numbered."
            )
        array = doubles_from(value, f"Fixed {name}", finite=False)
        if part == "ComponentProportion":
            array = array.ravel()
        elif part == "Sigma":
            count = array.size if d == 1 else np.atleast_3d(array).shape[2]
            array = covariance_stack(array, count, d)
        elif array.ndim < 2 and d in (1, array.size):
            array = array.reshape(-1, d)
        given[part] = array
    k = max(map(len, given.values()))
    sigma = given.get("Sigma", np.full((1, 1, 1), np.nan))
    fixed = Fixed(
        given.get("ComponentProportion", np.full(k, np.nan)),
        given.get("mu", np.full((k, d), np.nan)),
        np.repeat(sigma, k if len(sigma) == 1 else 1, axis=0),  # One covariance stands for all.
    )
    _check(fixed, k, d)
    if len(sigma) > 1 or not fixed.is_held[2].all():
        return Known(fixed=fixed)
    return Known(fixed=fixed if len(given) > 1 else None, covariance=sigma)


def _check(fixed: Fixed, k: int, d: int) -> None:
    weights, means, covariances = fixed
    if len(weights) != k or means.shape != (k, d) or len(covariances) != k:
        raise GMMError(
            f"Each part of Fixed needs an entry for all {k} components, and its mu must be "
            f"{shape_text((k, d))}. Write NaN for the free ones."
        )
    for part, is_held in zip(fixed, fixed.is_held, strict=True):
        if not (np.isfinite(part[is_held]).all() and np.isnan(part[~is_held]).all()):
            raise GMMError("In Fixed, a mean or a covariance must be all numbers or all NaN.")
    total = np.nansum(weights)
    has_free = np.isnan(weights).any()
    if (weights <= 0).any() or (total >= 1 if has_free else abs(total - 1) > 1e-9):
        raise GMMError("Fixed proportions must be positive, and sum to 1 with any free ones.")
    if (np.linalg.eigvalsh(as_matrices(covariances[fixed.is_held[2]])) <= 0).any():
        raise GMMError("A fixed Sigma must be positive definite.")
