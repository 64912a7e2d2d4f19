"""A place for a script to run, so that it never writes to the user's files.

The script runs in a mirror of the folders: small files are copied, and all else is linked. Before
a write through a link, a copy takes the link's place. Any other write outside is refused.
"""

import filecmp
import os
import re
import shutil
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from itertools import islice
from pathlib import Path
from typing import Self

from ...errors import listed, warn
from .installation import shared_temporary_folder

_MOST_ENTRIES = 2_000
_MOST_BYTES = 50_000_000
_MOST_WATCHED = 20_000
_CODE = (".m", ".py", ".ipynb")


class RefusedWrite(BaseException):
    """A script was about to change one of the user's files. No `try` in it may hide that."""


def without_mirror(text: str) -> str:
    """Return a text with the user's own paths for any that lead into a mirror."""
    return re.sub(re.escape(_prefix()) + r"\w+[/\\]mirror", "", text)


@cache
def _prefix() -> str:
    own = shared_temporary_folder() / "gmm-port-"
    return os.environ.get("GMM_PORT_SCRATCH", str(own))


def mtime(path: Path) -> int:
    """Return when a file or a folder was last changed, and 0 if that cannot be found out."""
    try:
        return path.stat().st_mtime_ns
    except OSError:
        return 0


def _entries(folder: Path) -> list[Path]:
    """Return what a folder holds, without the folders of other runs."""
    entries = folder.iterdir() if os.access(folder, os.R_OK | os.X_OK) else ()
    return sorted(path for path in entries if not str(path).startswith(_prefix()))


def _files_under(paths: Iterable[Path]) -> Iterator[Path]:
    for path in paths:
        yield path
        for top, _, names in os.walk(path):
            yield from (Path(top, name) for name in names)


class Scratch:
    """The mirror, under `folder`. A script may write to the paths that are `allowed` too."""

    def __init__(self, allowed: Sequence[Path] = ()) -> None:
        self.folder = Path(tempfile.mkdtemp(prefix=_prefix()))
        self._allowed = allowed
        self._root = self._home = self.folder / "mirror"
        self._log = self.folder / "written outside"  # A file, since Python's side is a process.
        self._log.touch()
        self._originals: dict[Path, Path] = {}
        self._times: dict[Path, int] = {}
        self._linked: dict[Path, int] = {}
        self._entries_left = _MOST_ENTRIES
        self._bytes_left = _MOST_BYTES

    @property
    def environment(self) -> dict[str, str]:
        """The variables that keep a script's temporary files in here."""
        temporary = self.folder / "temporary"
        temporary.mkdir(exist_ok=True)
        variables = dict.fromkeys(("TMPDIR", "TMP", "TEMP"), str(temporary))
        return variables | {"GMM_PORT_SCRATCH": _prefix()}

    def _mirrored(self, path: Path) -> Path:
        return self._root.joinpath(path.drive.strip("\\:"), *path.parts[1:])

    def name_of(self, path: Path) -> str:
        """Return the way from the script's folder to a file, in the mirror or outside."""
        twin = path if self._root in path.parents else self._mirrored(path)
        return os.path.relpath(twin, self._home)

    def start(self, script: Path, homes: Sequence[Path]) -> Path:
        """Mirror the scripts' folders and those around them, and return the script to run."""
        own = list(dict.fromkeys(homes))
        for home in own:
            self._mirrored(home).mkdir(parents=True, exist_ok=True)
        self._home = self._mirrored(script.parent)
        self._copy(script)
        inside = [path for home in own for path in _entries(home)]
        beside = [path for home in own for path in _entries(home.parent)]
        far = [path for home in own for up in home.parents[1:] for path in _entries(up)]
        # Of the siblings, those that the code names are the ones that a script is likely to use.
        sources = [path for path in inside if path.suffix in _CODE and path.is_file()]
        code = b"".join(path.read_bytes() for path in sources if os.access(path, os.R_OK))
        named = [path for path in beside if os.fsencode(path.name) in code]
        left_over = self._copy_small(inside) + self._copy_small(named)
        watched = islice(_files_under(left_over), _MOST_WATCHED)
        self._linked = {path: mtime(path) for path in watched if path.is_file()}
        for path in (*left_over, *self._copy_small(beside), *far):
            # Windows lets few users make links.
            with suppress(OSError):
                self._mirrored(path).symlink_to(path, path.is_dir())
                self._note(path)
        if lacking := [path for path in left_over if not os.path.lexists(self._mirrored(path))]:
            warn(f"The scripts do not see {listed(lacking)}: too much to copy, and not linkable.")
        return self._mirrored(script)

    def _copy_small(self, paths: list[Path]) -> list[Path]:
        """Copy files and folders, the nearest first, while there is room. Return the others."""
        waiting = list(paths)
        left_over = []
        for path in waiting:
            twin = self._mirrored(path)
            if twin.exists():
                continue
            self._entries_left -= 1
            may_copy = self._entries_left >= 0 and os.access(path, os.R_OK)
            with suppress(OSError):  # Another program may remove it meanwhile.
                if may_copy and path.is_dir() and not path.is_symlink():
                    twin.mkdir()
                    waiting += _entries(path)
                elif may_copy and path.is_file() and path.stat().st_size < self._bytes_left:
                    self._copy(path)
                    self._bytes_left -= twin.stat().st_size
                else:
                    left_over.append(path)
        return left_over

    def _copy(self, path: Path) -> None:
        shutil.copy2(path, self._mirrored(path))
        self._note(path)

    def _note(self, path: Path) -> None:
        twin = self._mirrored(path)
        self._originals[twin] = path
        self._times[twin] = mtime(twin)

    def before_change(self, name: str, removes: bool = False) -> None:
        """Make it safe to write to a path, or to remove it, or else raise `RefusedWrite`."""
        path = Path(name).absolute()
        if name.startswith(("/dev/std", "/dev/fd/", os.devnull)):
            return
        for part in (*reversed(path.parents), path):
            is_ours = part.is_symlink() and self._holds(part.parent)
            if is_ours and not self._holds(part) and (part.is_dir() or not removes):
                self._replace_link(part)
        real = path.parent.resolve() / path.name if removes else path.resolve()
        if self.folder in real.parents:
            return
        if not any(map(real.is_relative_to, self._allowed)):
            raise RefusedWrite(
                f"The script is stopped before it changes {real}, which is outside the copy that "
                "it runs in. Give it a relative path, or let both scripts write there with "
                f"--allow-write {real.parent}"
            )
        with self._log.open("a", encoding="utf-8") as log:
            print(real, file=log)

    def _holds(self, path: Path) -> bool:
        return path.resolve().is_relative_to(self.folder)

    def _replace_link(self, link: Path) -> None:
        """Put a copy in the place of a link to a file, or a folder of links for a folder."""
        target = link.resolve()
        link.unlink()
        if target.is_dir():
            link.mkdir()
            for entry in _entries(target):
                (link / entry.name).symlink_to(entry, entry.is_dir())
        elif target.is_file():
            shutil.copy2(target, link)

    def written(self) -> dict[str, Path]:
        """Return the files that the script wrote, by their names."""
        inside = [path for path in _files_under([self._root]) if not path.is_symlink()]
        changed = [path for path in inside if mtime(path) != self._times.get(path)]
        outside = map(Path, self._log.read_text("utf-8").splitlines())
        return {self.name_of(path): path for path in (*changed, *outside) if path.is_file()}

    def changed(self) -> list[str]:
        """Return the user's files that the script removed, or to which it gave other contents."""
        removed = [twin for twin in self._originals if not os.path.lexists(twin)]
        names = list(map(self.name_of, removed))
        for name, twin in self.written().items():
            original = self._originals.get(twin, Path(without_mirror(str(twin))))
            if original.is_file() and not filecmp.cmp(original, twin, shallow=False):
                names.append(name)
        return names

    def damaged(self) -> list[str]:
        """Return the linked files that changed all the same, as through a compiled library."""
        return [
            str(path)
            for path, time in self._linked.items()
            if mtime(path) != time and not any(map(path.is_relative_to, self._allowed))
        ]

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)
