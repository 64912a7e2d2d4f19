"""Octave's errors, in words that tell the user where to look and what to do."""

import re

from .bridge import OTHER_STREAM, UNSUPPORTED, OctaveError
from .sources import Sources

_OTHER_ROUTE = (
    "If the script needs it, run it in MATLAB, end with save('workspace.mat'), and give that file "
    "to 'gmm-port compare'."
)


def shortened(message: str) -> str:
    """Return the first line of an error, in the names that the user gave."""
    line = re.sub(r"(?<=\w)__\d+\b", "", message.partition("\n")[0])
    return re.sub(r"^('\w+') undefined.*", r"Octave has no function or variable \1", line)


def explained(error: OctaveError, sources: Sources, first_place: str) -> OctaveError:
    """Return an error for the user. `first_place` is that of a refusal that was raised again."""
    place, message = error.place, error.reason.strip()
    if syntax := re.match(r"parse error near line (\d+)[^\n]*? file (.*)\s+(.*)", message):
        place = f"{sources.original(syntax[2]).name}, line {syntax[1]}"
        message = f"Octave cannot read this line ({syntax[3]}). {_OTHER_ROUTE}"
    elif error.identifier in (UNSUPPORTED, OTHER_STREAM):
        place, message = first_place or place, f"{message} {_OTHER_ROUTE}"
    elif error.identifier == "Octave:undefined-function":
        message = f"{shortened(message)}. {_OTHER_ROUTE}"
    else:
        message = shortened(message)
    return OctaveError(message, error.identifier, place)
