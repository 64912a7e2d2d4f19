"""A place for a script to run, after which the user's files are as they were.

The script runs in a mirror of the folders: small files are copied, and all else is linked. What it
writes outside the mirror, through a link or by an absolute path, is kept first and put back later.
"""

import filecmp
import json
import os
import re
import secrets
import shutil
import stat
import tempfile
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Self

from ...errors import GMMError

_MOST_ENTRIES, _MOST_BYTES = 2_000, 50_000_000


def without_mirror(text: str) -> str:
    """Return a text with the user's own paths for any that lead into a mirror."""
    return re.sub(re.escape(_prefix()) + r"\w+[/\\]mirror", "", text)


@cache
def _prefix() -> str:
    return os.fspath(Path(tempfile.gettempdir()).resolve() / "gmm-port-")


def _kind(path: Path) -> int:
    """Return the type of a file, or of a link itself, and 0 if there is none."""
    return stat.S_IFMT(path.lstat().st_mode) if os.path.lexists(path) else 0


def mtime(path: Path) -> int:
    """Return when a file or a folder was last changed, and 0 if that cannot be found out."""
    try:
        return path.stat().st_mtime_ns
    except OSError:
        return 0


class Scratch:
    """The mirror and the backups, under `folder`. A script's own process may share the folder."""

    def __init__(self, folder: Path | None = None) -> None:
        self.folder = folder or Path(tempfile.mkdtemp(prefix=_prefix()))
        self._log, self._root = self.folder / "backups", self.folder / "mirror"
        self._kept: set[Path] = set()
        self._times: dict[Path, int] = {}

    def mirrored(self, path: Path) -> Path:
        """Return the place in the mirror of an absolute path."""
        return self._root.joinpath(path.drive.strip("\\:"), *path.parts[1:])

    def start(self, script: Path, homes: Sequence[Path]) -> Path:
        """Mirror the scripts' folders and those around them, and return the script to run."""
        try:
            self._mirror(script, homes)
        except OSError:  # Windows lets few users make links. There the backups must be enough.
            return script
        return self.mirrored(script)

    def _mirror(self, script: Path, homes: Sequence[Path]) -> None:
        own = list(dict.fromkeys(homes))
        around = list(dict.fromkeys(up for home in own for up in home.parents if up not in own))
        near, entries, size = [home.parent for home in own], 0, 0
        for home in own:
            self.mirrored(home).mkdir(parents=True, exist_ok=True)
        for folder, waiting in ((folder, group) for group in (own, around) for folder in group):
            is_near = any(map(folder.is_relative_to, near))
            for path in sorted(folder.iterdir()) if os.access(folder, os.R_OK | os.X_OK) else ():
                twin, kind, entries = self.mirrored(path), _kind(path), entries + is_near
                if path == self.folder or twin.exists():
                    continue
                has_room = is_near and entries < _MOST_ENTRIES and os.access(path, os.R_OK)
                may_copy = has_room and waiting is own and kind in (stat.S_IFREG, stat.S_IFLNK)
                if path == script or (may_copy and size + path.lstat().st_size < _MOST_BYTES):
                    shutil.copy2(path, twin, follow_symlinks=False)
                    self._times[twin], size = mtime(twin), size + twin.lstat().st_size
                elif has_room and kind == stat.S_IFDIR:
                    twin.mkdir()
                    waiting.append(path)
                else:
                    twin.symlink_to(path, kind == stat.S_IFDIR)

    def keep(self, name: str, removes: bool = False) -> None:
        """Call this before a path is written to, or before it is removed with all that is in it."""
        given = Path(name).absolute()
        path = given.parent.resolve() / given.name if removes else given.resolve()
        is_stream = name.startswith(("/dev/std", "/dev/fd/"))
        if is_stream or self.folder in path.parents or "__pycache__" in path.parts:
            return
        if path not in self._kept:
            copy, kind = self.folder / secrets.token_hex(8), _kind(path)
            if kind == stat.S_IFDIR:
                copy.mkdir()
            elif kind in (stat.S_IFREG, stat.S_IFLNK):
                shutil.copy2(path, copy, follow_symlinks=False)
            elif kind:  # A device or a pipe.
                return
            with self._log.open("a") as log:
                log.write(json.dumps([str(path), str(copy)]) + "\n")
            self._kept.add(path)
        for child in path.iterdir() if removes and _kind(path) == stat.S_IFDIR else ():
            self.keep(str(child), removes)

    def _backups(self) -> list[tuple[Path, Path]]:
        """Return each path and its copy, the latest first. A new path's copy does not exist."""
        lines = self._log.read_text().splitlines() if self._log.exists() else []
        return [(Path(path), Path(copy)) for path, copy in map(json.loads, reversed(lines))]

    def written(self, home: Path) -> dict[str, Path]:
        """Return the files that the script wrote, by their paths from its own folder, `home`."""
        inside = (Path(top, name) for top, _, names in os.walk(self._root) for name in names)
        before = {path: self._times.get(path) for path in inside if not path.is_symlink()}
        before |= {path: mtime(copy) for path, copy in self._backups()}
        return {
            os.path.relpath(path if self._root in path.parents else self.mirrored(path), home): path
            for path, time in sorted(before.items())
            if path.is_file() and mtime(path) != time
        }

    def _undo(self) -> None:
        for path, copy in self._backups():
            now, before = _kind(path), _kind(copy)
            if now == stat.S_IFDIR != before:
                shutil.rmtree(path)
            elif now and (now != before or now == stat.S_IFLNK):
                path.unlink()
            if before == stat.S_IFDIR:
                path.mkdir(parents=True, exist_ok=True)
            elif before and not (mtime(path) == mtime(copy) > 0 and filecmp.cmp(path, copy, False)):
                path.parent.mkdir(parents=True, exist_ok=True)
                shutil.copy2(copy, path, follow_symlinks=False)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        try:
            self._undo()
        except (OSError, KeyboardInterrupt) as error:
            raise GMMError(
                f"Not all files that the script changed were put back ({error!r}). {self._log} "
                "names a copy of each."
            ) from error
        shutil.rmtree(self.folder, ignore_errors=True)
