"""A model as text: one table and how the model was chosen, or MATLAB's display, or JSON."""

import json
import math
import textwrap
from collections.abc import Sequence

import numpy as np

from ..core.arrays import Flags, Floats
from ..errors import counted, listed
from ..tasks.remarks import piles_at_ends
from ..toolbox.gmdistribution import gmdistribution

_WIDTH = 100
_NAME_WIDTH = 32
_MOST_COMPONENTS = 16
_MOST_LINES = 24
_FLOOR = "(floor)"
_TIE, _CLEAR = 2, 10  # Kass and Raftery's (1995) bounds for weak and for very strong evidence.


def report(
    gm: gmdistribution,
    labels: Sequence[str] | None = None,
    remarks: Sequence[str] = (),
    *,
    whole: bool = False,
) -> str:
    """Return the report, which fits a screen unless it is to be `whole`."""
    k = gm.NumComponents
    d = gm.NumVariables
    n = gm.statistics.NumObservations
    labels = labels or gm.VariableNames or [f"x{j + 1}" for j in range(d)]
    unit = "effective row" if gm.statistics.WeightType == "sampling" else "row"
    origin = "" if n is None else f", fitted to {counted(round(n), unit)}"
    table, omissions = _table(gm, labels, whole)
    sentences = [omissions, *_choice(gm), piles_at_ends(gm), *remarks]
    model = str(gm.mixture.model)
    code = gm.CovarianceModel
    heading = (
        f"Gaussian mixture with {counted(k, 'component')} in {counted(d, 'column')}{origin}\n"
        f"Covariances: {model if code in model else f'{model} ({code})'}\n\n"
        "Mean (standard deviation) of each component:"
    )
    below = (textwrap.fill(sentence, _WIDTH) for sentence in sentences if sentence)
    return "\n".join([heading, *table, "", *below]).rstrip()


def _likelihood(gm: gmdistribution) -> list[str]:
    if None in (gm.NegativeLogLikelihood, gm.AIC, gm.BIC):
        return []
    outcome = "" if gm.Converged else " (not converged)"
    return [f"Log-likelihood {-gm.NlogL:.3f}, AIC {gm.AIC:.3f}, BIC {gm.BIC:.3f}{outcome}"]


def _choice(gm: gmdistribution) -> list[str]:
    facts = gm.statistics
    sentences = _likelihood(gm)
    if facts.Criterion and facts.RunnerUp and (gap := facts.RunnerUpGap) is not None:
        verdict = "nearly a tie" if gap < _TIE else "a close choice" if gap < _CLEAR else "clear"
        if gap >= _CLEAR and not facts.RivalsOptimized:
            verdict = "not proved: more search on the other candidates might close that gap"
        sentences.append(
            f"Chosen for the best {facts.Criterion} among the sizes and covariance models "
            f"tried. The runner-up ({facts.RunnerUp}) is worse by {gap:,.1f}, "
            f"which is {verdict}."
        )
    if models := facts.FailedModels:
        sentences.append(
            f"With this k, each fit that was tried collapsed for {listed(models, most=16)}."
        )
    if facts.FlooredVariances:
        sentences.append(f"{_FLOOR}: the rows are too alike there to measure a spread.")
    if rows := facts.OutlierRows:
        noun = "an outlier: row" if len(rows) == 1 else "outliers: rows"
        sentences.append(f"Set aside as {noun} {listed(rows)} of the data.")
    return sentences


def _cells(means: Floats, deviations: Floats, is_floored: Flags) -> list[str]:
    """Return one column's cells, with the digits that its standard deviations make meaningful."""
    smallest = max(
        deviations.min(where=~is_floored, initial=deviations.max()), deviations.max() / 100
    )
    decimals = max(0, 1 - math.floor(math.log10(smallest)))
    if decimals > 7 or max(np.abs(means).max(), deviations.max()) >= 1e12:
        digits = max(3, 2 + math.ceil(math.log10(1 + np.abs(means).max() / smallest)))
        of_mean = f".{digits}g"
        of_deviation = ".2g"
    else:
        of_mean = f"z,.{decimals}f"
        of_deviation = f",.{decimals}f"
    pairs = [
        (f"{mean:{of_mean}}", _FLOOR if floored else f"({deviation:{of_deviation}})")
        for mean, deviation, floored in zip(means, deviations, is_floored, strict=True)
    ]
    width = max(len(deviation) for _, deviation in pairs)
    return [f"{mean} {deviation:>{width}}" for mean, deviation in pairs]


def _aligned(rows: Sequence[Sequence[str]]) -> list[str]:
    first, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
    return ["   ".join([row[0].ljust(first), *map(str.rjust, row[1:], widths)]) for row in rows]


def _table(gm: gmdistribution, labels: Sequence[str], whole: bool) -> tuple[list[str], str]:
    """Return the lines of the table, and a sentence on what did not fit."""
    mixture = gm.mixture
    (k, d) = gm.mixture.means.shape
    largest = np.argsort(-mixture.weights, stable=True)
    is_floored = np.isin(np.arange(k * d) + 1, gm.statistics.FlooredVariances or ()).reshape(d, k)
    shown_columns = d if whole else min(d, _MOST_LINES - 2)
    names = [
        name if len(name) <= _NAME_WIDTH else name[: _NAME_WIDTH - 3] + "..." for name in labels
    ]
    for count in range(k if whole else min(k, _MOST_COMPONENTS), 0, -1):
        shown = np.sort(largest[:count])
        means = mixture.means[shown]
        deviations = np.sqrt(mixture.variances[shown])
        shares = (f"{w:.1%}" if w >= 0.001 else f"{100 * w:.1g}%" for w in mixture.weights[shown])
        rows = [["Component", *map(str, shown + 1)], ["Share", *shares]]
        for j in range(shown_columns):
            rows.append([names[j], *_cells(means[:, j], deviations[:, j], is_floored[j, shown])])
        lines = _aligned(list(zip(*rows, strict=True)))
        if len(lines[0]) > _WIDTH:
            lines = _in_blocks(rows)
        if whole or len(lines) <= _MOST_LINES:
            break
    parts = [f"the first {shown_columns} columns of {d:,}"] * (shown_columns < d)
    if count < k:
        share = mixture.weights[shown].sum()
        parts.append(f"the {count} largest components of {k}, which hold {share:.0%} of the rows")
    return lines, f"Shown: {listed(parts)}. 'show --all' has the rest." if parts else ""


def _in_blocks(rows: list[list[str]]) -> list[str]:
    """Return a line for each column of the data, and as many blocks as the components need."""
    for step in range(min(len(rows[0]) - 1, _MOST_COMPONENTS), 0, -1):
        starts = range(1, len(rows[0]), step)
        blocks = [_aligned([[row[0], *row[i : i + step]] for row in rows]) for i in starts]
        if all(len(block[0]) <= _WIDTH for block in blocks):
            break
    return [line for block in blocks for line in ("", *block)][1:]


def model_json(gm: gmdistribution) -> str:
    """Return one JSON object whose keys are the model's property names."""
    properties = {name: getattr(gm, name) for name in dir(gm) if name[0].isupper() or name == "mu"}
    del properties["LogLikelihoodTrace"]
    return json.dumps(properties, default=np.ndarray.tolist)


def matlab_text(gm: gmdistribution, *, covariances: bool = False) -> str:
    """Return MATLAB's display, and then what it leaves out."""
    mixture = gm.mixture
    lines = [str(gm)]
    if gm.VariableNames:
        lines.append(f"Variables: {', '.join(gm.VariableNames)}")
    lines.append(f"Covariances: {mixture.model}")
    title = "Sigma" if covariances else "Standard deviations"
    for c in range(1 if gm.SharedCovariance else gm.NumComponents):
        owner = "all components" if gm.SharedCovariance else f"component {c + 1}"
        rows = mixture.covariances[c] if covariances else [np.sqrt(mixture.variances[c])]
        numbers = ("".join(f"{value:12.5g}" for value in row) for row in rows)
        lines.append(("\n" if covariances else "").join([f"{title} of {owner}:", *numbers]))
    return "\n".join([*lines, *_likelihood(gm)])
