"""The project's own virtual environment, set up with nothing but the standard library."""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
_HOME = ROOT / ".venv"
PROGRAMS = _HOME / ("Scripts" if os.name == "nt" else "bin")


def prepare(extra: str = "") -> Path:
    """Install the project in .venv unless that is done, and return the Python there."""
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit(f"Python 3.11 or newer is needed, and this is {sys.version.split()[0]}.")
    stamp = _HOME / f"installed-{extra or 'base'}"
    python = PROGRAMS / ("python.exe" if os.name == "nt" else "python")
    wanted = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + bytes(ROOT)).hexdigest()
    if python.exists() and stamp.exists() and stamp.read_text() == wanted:
        return python
    print("Setting up .venv. This happens once and takes a minute or two.", file=sys.stderr)
    if not (python.exists() and any(PROGRAMS.glob("pip*"))):
        venv.create(_HOME, with_pip=True, symlinks=os.name != "nt")
    project = f".[{extra}]" if extra else "."
    install = ["-m", "pip", "install", "--quiet", "--editable", project]
    if subprocess.run([python, *install], cwd=ROOT).returncode:
        sys.exit("The installation failed; pip's message is above.")
    stamp.write_text(wanted)
    return python
