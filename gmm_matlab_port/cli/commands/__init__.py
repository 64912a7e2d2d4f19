"""One module for each command, holding the function of its name."""

NAMES = (
    "demo",
    "example",
    "fit",
    "show",
    "cluster",
    "generate",
    "validate",
    "augment",
    "anomalies",
    "impute",
    "run",
    "compare",
    "verify",
)
"""In the order of the help."""
