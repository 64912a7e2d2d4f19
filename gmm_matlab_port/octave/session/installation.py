"""Where Octave is, and what it needs to start."""

import os
import shutil
import sys
import tempfile
from glob import glob
from pathlib import Path

from ...errors import GMMError

_PACKAGES = "and then in Octave: pkg install -forge datatypes statistics"
_INSTALL = {
    "linux": "sudo apt-get install octave octave-statistics (or your distribution's equivalent)",
    "darwin": f"brew install octave, {_PACKAGES}",
    "win32": "winget install GNU.Octave",
}
_PLACES = """
    ${ProgramFiles}/GNU Octave/Octave-*/mingw64/bin/octave-cli.exe
    ${LOCALAPPDATA}/Programs/GNU Octave/Octave-*/mingw64/bin/octave-cli.exe
    /opt/homebrew/bin/octave-cli
    /usr/local/bin/octave-cli
    /Applications/Octave*.app/Contents/Resources/usr/bin/octave-cli
    /snap/bin/octave
    ${HOME}/.local/share/flatpak/exports/bin/org.octave.Octave
    /var/lib/flatpak/exports/bin/org.octave.Octave
"""


def find_octave() -> str:
    """Return Octave's executable, or say how to get it."""
    if chosen := os.environ.get("OCTAVE_EXECUTABLE"):
        if found := shutil.which(chosen):
            return str(Path(found).absolute())
        raise GMMError(
            f"OCTAVE_EXECUTABLE is {chosen}, which is not a program. Set it to the path of "
            "octave-cli, without quotes or options, or unset it."
        )
    candidates = ["octave-cli", "octave"]
    for place in _PLACES.splitlines():
        matches = glob(os.path.expandvars(place.strip()))  # noqa: PTH207
        # The newest first: 10.1 has more digits than 9.4.
        candidates += sorted(matches, key=lambda path: (len(path), path), reverse=True)
    if found := next(filter(None, map(shutil.which, candidates)), None):
        return found
    raise GMMError(
        f"Octave was not found. Install it: {_INSTALL.get(sys.platform, _INSTALL['linux'])}. "
        "If it is installed already, set OCTAVE_EXECUTABLE to its path."
    )


def environment_for(executable: str) -> dict[str, str]:
    """Return what conda's activation would set for an Octave of its own."""
    prefix = Path(executable).resolve().parents[1]
    return {"OCTAVE_HOME": str(prefix)} if (prefix / "conda-meta").is_dir() else {}


def is_confined() -> bool:
    """Return whether Octave is a snap or a flatpak, which has a /tmp of its own."""
    try:
        return not {"snap", "flatpak"}.isdisjoint(Path(find_octave()).parts)
    except GMMError:
        return False


def shared_temporary_folder() -> Path:
    """Return a folder for temporary files that Octave sees too."""
    return (Path.home() if is_confined() else Path(tempfile.gettempdir())).resolve()
