"""What a failed check means, and the remedies that are still open to the model."""

from ...core.model.covariance_models import FULL
from ...toolbox.gmdistribution import gmdistribution

CHECKS = {
    "Means": ("standard errors", "The rows are shifted. Check their units."),
    "Covariances": ("standard errors", "The spread or the correlations differ."),
    "Component shares": ("standard errors", "The groups have other sizes in these rows."),
    "Columns": ("KS distance", "Some column has another skew, other bounds or other modes."),
    "Projections": ("KS distance", "The columns combine differently."),
    "Component shapes": ("standard errors", "A component covers several groups."),
    "Joint distribution": ("MMD", "Clusters or correlations are missed."),
}
"""Each check's unit, and the likely cause of its failure."""


def advice_on(check: str, gm: gmdistribution, unseen: int) -> str:
    """Return the cause and the remedy. `unseen` is the number of rows, if they were held out."""
    cause = CHECKS[check][1]
    n = gm.NumObservations
    if n is not None and n < unseen:
        return f"{cause} The model was fitted to only {n:,.0f} rows: fit it to more."
    if check in ("Means", "Component shares"):
        return f"{cause} Fit the model to these rows."
    remedies = []
    if check in ("Covariances", "Projections", "Joint distribution"):
        if gm.mixture.parameter_count < FULL.parameter_count(*gm.mu.shape):
            remedies.append("full, unshared covariances")
        if gm.RegularizationValue:
            remedies.append("a smaller RegularizationValue")
    if check != "Covariances" or not remedies:
        remedies.append(f"more components than {gm.NumComponents}")
    if check == "Columns":
        remedies.append("a transform of that column, such as its logarithm")
    return f"{cause} Try {', or '.join(remedies)}."
