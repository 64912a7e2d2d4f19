"""Names of columns that MATLAB accepts as names of variables."""

import re

_KEYWORDS = (
    "break|case|catch|classdef|continue|else|elseif|end|for|function|global|if|otherwise|parfor"
    "|persistent|return|spmd|switch|try|while"
)
_LONGEST = 63


def valid_name(name: str) -> str:
    """Return what MATLAB's makeValidName does: 'petal width (cm)' becomes petalWidth_cm_."""
    name = re.sub(r"\s+([a-z]?)", lambda match: match[1].upper(), name)
    if re.fullmatch(_KEYWORDS, name):
        return f"x{name.capitalize()}"
    name = re.sub(r"^(?=[^A-Za-z])", "x", name)
    return re.sub(r"[^A-Za-z0-9]", "_", name)[:_LONGEST]


def unique_names(names: list[str], first_suffix: int) -> list[str]:
    """Return the names with repeats numbered, and with Var1, Var2 and so on for blanks."""
    next_suffix: dict[str, int] = {}
    for place, given in enumerate(names, 1):
        name = stem = given or f"Var{place}"
        while name in next_suffix:
            name = f"{stem}_{next_suffix[stem]}"
            next_suffix[stem] += 1
        next_suffix[name] = first_suffix
    return list(next_suffix)
