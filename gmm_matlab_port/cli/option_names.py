"""The library's messages, with its options spelled as on the command line.

A command's parameter is named after the option that it sets: `max_ratio` sets MaxRatio.
"""

import re
from collections.abc import Mapping
from typing import Any

_WITH_FLAG = re.compile(r"\b[A-Z]\w+(?:='\w+')? \((--[\w-]+)\)")
# Quoted text is the user's own. A plain word, such as Weights, is an option only in these forms.
_OPTION = re.compile(
    r"""(?<!\w)(?:'[^']*'|"[^"]*")|\b(?P<name>[A-Z][A-Za-z]+)(?:=(?P<value>'[^']*'|\w+(?:\.\d+)?)"""
    r"|(?= must | cannot be ))|\b(?P<compound>(?:[A-Z][a-z]+){2,})\b(?!\.\w)"
)


def flags_only(message: str) -> str:
    """Shorten 'Sheet (--sheet)' to '--sheet'."""
    return _WITH_FLAG.sub(r"\1", message)


def for_command_line(message: str, commands: Mapping[str, Any], running: str) -> str:
    """Turn Outliers='keep' into --outliers keep, and name its command if that is another."""

    def respelled(match: re.Match[str]) -> str:
        name, value = match["name"] or match["compound"], (match["value"] or "").strip("'")
        # A command that learns a model has only some of the options of fit.
        for command in (running, "fit") if name and running in commands else ():
            for option in commands[command].params:
                if option.name.title().replace("_", "") == name and option.opts[0][0] == "-":
                    flag = max(option.opts, key=len)
                    spellings = {"": [flag], "True": [flag], "False": option.secondary_opts}
                    if words := " ".join(spellings.get(value, [flag, value])):
                        return words if command == running else f"'gmm-port {command} {words}'"
        return match[0]

    return _OPTION.sub(respelled, flags_only(message))
