"""Keeps the adapted copies of the user's files ahead of the originals on Octave's path."""

from pathlib import Path

from ..adapt.sources import Copy, Sources
from .bridge import Bridge
from .scratch import mtime


class SearchPath:
    """Adapts a file when its name first turns up in code that may run, and when it changes."""

    def __init__(self, bridge: Bridge, sources: Sources) -> None:
        self._bridge = bridge
        self._sources = sources
        self._words: set[str] = set()
        self._homes: dict[str, str] = {}
        self._times: dict[Path, int] = {}
        self.look_again()

    def look_again(self) -> None:
        """Follow a change of Octave's folder or path."""
        [folders] = self._bridge.call("port_folders", 1)
        self._folders = [Path(f) for f in folders.flat if f not in self._bridge.first_path]
        self._update()

    def reach(self, *words: str) -> None:
        """Make ready every file that these words lead to."""
        is_stale = any(mtime(path) != time for path, time in self._times.items())
        if is_stale or not self._words.issuperset(words):
            self._words.update(words)
            self._update()

    def prepare(self, path: Path, *, as_main: bool = False) -> Copy:
        """Make ready a file that is run by its path. With `as_main`, `port_main` then calls it."""
        functions = self._sources.functions_in(self._folders)
        path = path if path.is_file() else functions.get(path.stem, path)
        copy = self._sources.copy_of(path, functions, is_entry=as_main)
        self._use("port_main" if as_main else str(path), copy)
        self.reach(*copy.words)
        return copy

    def _update(self) -> None:
        functions = self._sources.functions_in(self._folders)
        found: dict[str, Copy] = {}
        words = set(self._words)
        while waiting := (functions.keys() & words) - found.keys():
            for name in waiting:
                found[name] = self._sources.copy_of(functions[name], functions)
                words |= found[name].words
        for name in found.keys() | (self._homes.keys() & self._words):
            self._use(name, found.get(name))
        watched = (*self._folders, *(functions[name] for name in found))
        self._times = {path: mtime(path) for path in watched}

    def _use(self, name: str, copy: Copy | None) -> None:
        old = self._homes.get(name, "")
        new = str(copy.home) if copy else ""
        self._homes[name] = new
        if old != new:
            self._bridge.call("port_replace", 0, name, old, new)
