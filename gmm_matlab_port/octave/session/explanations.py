"""Octave's errors, in words that tell the user where to look and what to do."""

import re

from ..adapt.served import OTHER_STREAM, UNSUPPORTED
from ..adapt.sources import Sources
from .bridge import OctaveError

_OTHER_ROUTE = (
    "If this works in MATLAB, run it there, end with save('workspace.mat'), and give that file to "
    "'gmm-port compare'."
)


def is_octaves_own(identifier: str | None, message: str) -> bool:
    """Return whether Octave raised an error. Without an identifier, it begins with a name."""
    return identifier.startswith("Octave:") if identifier else bool(re.match(r"\w+: ", message))


def shortened(message: str) -> str:
    """Return the first line of an error, in the names that the user gave."""
    line = message.partition("\n")[0]
    line = re.sub(
        r"(?<=call to script ).*[/\\]|\s*Correct usage is:|\bport_|(?<=\w)__\d+\b", "", line
    )
    if re.search(r"frame/\w+cat method failed", line):  # Octave drops the method's own message.
        return "Tables need the same variables to be stacked, or the same height and other names."
    return re.sub(r"^('\w+') undefined.*", r"Octave has no function or variable \1", line)


def explained(error: OctaveError, sources: Sources, first_place: str) -> OctaveError:
    """Return an error for the user. `first_place` is that of a refusal that was raised again."""
    place = error.place
    message = error.reason.strip()
    if syntax := re.match(r"(?s)(.*?) near line (\d+)[^\n]*? file ([^\n]*)\s*([^\n]*)", message):
        place = f"{sources.original(syntax[3]).name}, line {syntax[2]}"
        message = f"Octave cannot read this line ({syntax[4] or syntax[1]}). {_OTHER_ROUTE}"
    elif error.identifier in (UNSUPPORTED, OTHER_STREAM):
        place = first_place or place
        message = f"{message} {_OTHER_ROUTE}"
    elif is_octaves_own(error.identifier, message):
        message = f"{shortened(message).rstrip('.')}. {_OTHER_ROUTE}"
    else:
        message = shortened(message)
    return OctaveError(message, error.identifier, place)
