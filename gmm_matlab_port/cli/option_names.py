"""The options in the library's messages, as they are spelled on the command line.

A command's parameter is named after the option that it sets: `max_ratio` sets MaxRatio.
"""

from collections.abc import Mapping
from typing import Any

from ..errors import Option

_OTHER_NAMES = {
    "DecimalSeparator": "--decimal",
    "NumHeaderLines": "--header-lines",
    "Summaries": "--keep-summaries",
    "TreatAsMissing": "--missing",
}


def as_flag(option: Option, commands: Mapping[str, Any], running: str) -> str:
    """Turn Outliers='keep' into --outliers keep, and name its command if that is another."""
    value = option.value.strip("'")
    # A command that learns a model has only some of the options of fit.
    for command in (running, "fit"):
        for parameter in commands[command].params:
            flag = max(parameter.opts, key=len)
            is_named = parameter.name.replace("_", "") == option.name.lower()
            if flag.startswith("-") and (is_named or flag == _OTHER_NAMES.get(option.name)):
                words = [flag] if getattr(parameter, "is_flag", False) else [flag, value]
                text = " ".join(parameter.secondary_opts if value == "False" else words).strip()
                return text if command == running else f"'gmm-port {command} {text}'"
    return str(option)
