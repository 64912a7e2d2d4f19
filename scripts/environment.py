"""The project's own virtual environments, set up with nothing but the standard library."""

import hashlib
import os
import re
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]


def lowest_versions() -> list[str]:
    """Return a pin for each dependency, at the lowest version that pyproject.toml allows."""
    import tomllib  # Not at the top, so that an older Python gets as far as our message.

    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    groups = project["dependencies"], *project["optional-dependencies"].values()
    bounds = (re.match(r"([\w-]+)(?:\[.*\])?>=([\d.]+)", r) for group in groups for r in group)
    return sorted({f"{bound[1]}=={bound[2]}" for bound in bounds if bound})


def prepare(extra: str = "", *, lowest: bool = False) -> Path:
    """Install the project in .venv or .venv-lowest unless that is done, and return its Python."""
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit(f"Python 3.11 or newer is needed, and this is {sys.version.split()[0]}.")
    home = ROOT / (".venv-lowest" if lowest else ".venv")
    python = home / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    stamp = home / f"installed-{extra or 'base'}"
    wanted = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + bytes(ROOT)).hexdigest()
    if python.exists() and stamp.exists() and stamp.read_text() == wanted:
        return python
    print(f"Setting up {home.name}. This happens once and takes a minute or two.", file=sys.stderr)
    if not (python.exists() and any(python.parent.glob("pip*"))):
        venv.create(home, with_pip=True, symlinks=os.name != "nt")
    # An older release with a wheel is better than a newer one that needs a compiler.
    options = ["--quiet", "--prefer-binary", "--editable", f".[{extra}]" if extra else "."]
    if lowest:
        pins = home / "constraints.txt"
        pins.write_text("\n".join(lowest_versions()))
        options += ["--constraint", str(pins)]
    if subprocess.run([python, "-m", "pip", "install", *options], cwd=ROOT).returncode:
        sys.exit("The installation failed; pip's message is above.")
    stamp.write_text(wanted)
    return python
