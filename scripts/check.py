"""Install what the checks need, and run ruff, mypy, import-linter and pytest.

With ``--lowest``, run only pytest, on the lowest versions that pyproject.toml allows. That needs
Python 3.11. Other options go to pytest, such as ``--matlab-dir DIR``.
"""

import os
import shutil
import subprocess
import sys

from environment import ROOT, prepare

_DEBIAN_PACKAGES = ["octave", "octave-statistics", "gnuplot-nox", "fonts-freefont-otf"]
_HOW_TO_INSTALL = f"""\
The cross-checks need Octave with its statistics package:
  Debian, Ubuntu  sudo apt-get install {" ".join(_DEBIAN_PACKAGES)}
  macOS           brew install octave, and then in Octave: pkg install -forge datatypes statistics
  Windows         winget install GNU.Octave"""


def has_octave() -> bool:
    """Return whether Octave runs and can load its statistics package."""
    names = (os.environ.get("OCTAVE_EXECUTABLE"), "octave-cli", "octave")
    octave = next(filter(None, (shutil.which(name) for name in names if name)), None)
    command = [str(octave), "--no-history", "--eval", "pkg load statistics"]
    return bool(octave) and subprocess.run(command, capture_output=True).returncode == 0


def install_octave() -> None:
    """Install it where apt is at hand and needs no password."""
    is_root = sys.platform != "win32" and os.geteuid() == 0
    if not shutil.which("apt-get") or not (is_root or shutil.which("sudo")):
        return
    print("Installing Octave.", file=sys.stderr)
    sudo = [] if is_root else ["sudo", "-n"]
    apt = [*sudo, "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"]
    subprocess.run([*apt, "update"])
    subprocess.run(
        [*apt, "install", "-y", "--no-install-recommends", *_DEBIAN_PACKAGES],
        stdout=subprocess.DEVNULL,
    )


def main() -> int:
    """Run every check, also after one has failed, and return the status."""
    options = [option for option in sys.argv[1:] if option != "--lowest"]
    lowest = "--lowest" in sys.argv
    if lowest and sys.version_info[:2] != (3, 11):
        sys.exit("The lowest versions include Python's: run this with Python 3.11.")
    programs = prepare("test" if lowest else "dev", lowest=lowest).parent
    if not has_octave():
        install_octave()
    failed = []
    if not has_octave():
        print(_HOW_TO_INSTALL, file=sys.stderr)
        failed.append("Octave is missing")
    linters = (
        ["ruff", "check"],
        ["ruff", "format", "--check", "--quiet"],
        ["mypy"],
        ["mypy", "--platform", "win32", "--cache-dir", ".mypy_cache/win32"],
        ["lint-imports"],
    )
    tests = ["pytest", "-q", "-n", "2", "--dist", "loadfile", *options]
    for program, *arguments in [tests] if lowest else [*linters, tests]:
        print("==", program, *arguments, flush=True)
        status = subprocess.run([programs / program, *arguments], cwd=ROOT).returncode
        failed += [program] if status else []
    if failed:
        print(f"Failed: {', '.join(failed)}.", file=sys.stderr)
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
