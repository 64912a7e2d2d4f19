"""Columns of numbers that measure nothing: IDs, labels, row numbers and earlier results."""

import re
from collections.abc import Sequence

import numpy as np

from ...core.arrays import Numbers

RESULT = "an earlier result"

_ID_NAME = re.compile(
    r"(?i:^(#|no\.?|nr\.?|n°|idx|index|row|row ?n(umber|o|ames?)|obs|serial|key|phone|subject"
    r"|participant|mrn|sku|ssn|isbn|ean|plz|zip|(zip|post(al)?)[\W_]?code"
    r"|unnamed: \d+|__index_level_\d+__)$|(^|[\W_])id($|[\W_])|[\W_](no|nr)\.?$|nummer$)"
    r"|[a-z](I[dD]|N[or]\.?|nr\.?)$|编号|序号|学号|工号"
)
_PERSON = "patient|subject|participant|respondent|customer|client|employee|student|member|user"
# These could also name a count, so their values must all differ.
_LIKELY_ID_NAME = re.compile(
    rf"(?i){_PERSON}|({_PERSON}|account|order|invoice|sample|case|record|item|part|serial|phone)"
    r"[\W_]?(id|no|nr|num|number|code|#)"
)
_LABEL_NAME = re.compile(
    r"(?i)(label|class|cluster|group|target|category|species|synthetic|类别|标签)(_new)*"
)
_DATE_NAME = re.compile(r"(?i)(^|[\W_])(date|timestamp)($|[\W_])|日期")
_RESULT_NAMES = re.compile(r"(?m)^(Cluster\nProbability(\nPosterior\d+)*|Anomaly\nAnomalyScore)$")
_LEAST_RUN, _LEAST_RISE = 5, 20
_GLANCE = 1_000


def result_places(names: Sequence[str]) -> list[int]:
    """Return the columns that the commands added. A lone Probability is the user's own."""
    lines = "\n".join(re.sub(r"(_new)+$|\n", "", name) for name in names)
    return [
        lines.count("\n", 0, run.start()) + offset
        for run in _RESULT_NAMES.finditer(lines)
        for offset in range(run[0].count("\n") + 1)
    ]


def why_not_measured(name: str, numbers: Numbers, is_first: bool, others_have_names: bool) -> str:
    """Return what a column holds, or nothing if it may be a measurement."""
    if np.isnan(numbers[:_GLANCE]).all() and np.isnan(numbers).all():
        return "no values"
    glance = numbers[:_GLANCE].astype(np.float64)
    if (glance != np.round(glance))[~np.isnan(glance)].any():
        return ""
    all_differ = len(np.unique(glance, equal_nan=False)) == len(glance)
    if _ID_NAME.search(name) or (all_differ and _LIKELY_ID_NAME.fullmatch(name)):
        return "an ID"
    if _LABEL_NAME.fullmatch(name):
        return "class labels"
    if _DATE_NAME.search(name):
        return "dates"
    # Row numbers, also shuffled; elsewhere than first, only if they start where counting does.
    is_run = (np.diff(np.sort(glance)) == 1).all() and (is_first or glance.min() in (0, 1))
    if is_run and len(glance) >= _LEAST_RUN:
        return "row numbers"
    rises = len(glance) >= _LEAST_RISE and (np.diff(glance) > 0).all()
    if is_first and not name and (rises or (others_have_names and all_differ)):
        return "row numbers"
    return ""
