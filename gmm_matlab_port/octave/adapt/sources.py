"""The user's .m files: which of them a run can reach, and where their adapted copies are."""

from collections.abc import Collection, Iterable
from pathlib import Path
from typing import NamedTuple

from .adaptation import Adapted, adapted
from .served import METHODS

_METHOD_NAMES = {name for names in METHODS.values() for name in names}


class Copy(NamedTuple):
    """An adapted file. With `home` on Octave's path, it takes the place of the original."""

    home: Path
    path: Path
    is_function: bool
    words: set[str]


class Sources:
    """Adapted copies of the user's files, under `folder`."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._copies: dict[tuple[Path, int, bool], Copy] = {}
        self._originals: dict[Path, Path] = {}

    def original(self, file: str) -> Path:
        """Return the user's file for one that Octave names."""
        return self._originals.get(Path(file), Path(file))

    def functions_in(self, folders: Iterable[Path]) -> dict[str, Path]:
        """Return the user's file for each name. The first folder that has it wins."""
        theirs = (folder for folder in folders if folder.parent != self._folder)
        files = [file for folder in theirs for file in folder.glob("*.m") if file.is_file()]
        return {file.stem: file for file in reversed(files)}

    def copy_of(self, path: Path, functions: Collection[str], is_entry: bool = False) -> Copy:
        """Return a file's adapted copy, with the private functions that it needs beside it."""
        key = (path, path.stat().st_mtime_ns, is_entry)
        if key not in self._copies:
            home = self._folder / f"file{len(self._originals)}"
            private = {file.stem: file for file in path.parent.glob("private/*.m")}
            names = {*functions, *private} - {path.stem}
            # Only a class's constructor comes before the working folder, where the original is.
            # Nothing calls the first file by name, which may be one such as 'my script.m'.
            stem = "port_main" if is_entry else path.stem
            target = home / f"@{stem}" / f"{stem}.m"
            _, is_function, _, words = self._write(path, target, home, names, is_entry)
            while wanted := words & private.keys():
                file = private.pop(wanted.pop())
                words |= self._write(file, target.parent / "private" / file.name, home, names).words
            self._copies[key] = Copy(home, target, is_function, words)
        return self._copies[key]

    def _write(
        self, path: Path, target: Path, home: Path, functions: set[str], is_entry: bool = False
    ) -> Adapted:
        result = adapted(path, functions, f"__{len(self._originals)}", is_entry)
        local_files = {home / f"{name}.m": text for name, text in result.local_functions.items()}
        target.parent.mkdir(parents=True, exist_ok=True)
        for file, text in {target: result.text, **local_files}.items():
            file.write_text(text, "utf-8")
            self._originals[file] = path
        return result

    def reachable(self, words: Iterable[str], functions: dict[str, Path]) -> dict[str, Copy]:
        """Return the copy for each function that these words lead to, directly or not."""
        found: dict[str, Copy] = {}
        # As a constructor, a user's cluster.m would also hide the method of a model.
        names = functions.keys() - _METHOD_NAMES
        waiting = names & set(words)
        while waiting:
            name = waiting.pop()
            found[name] = self.copy_of(functions[name], functions)
            waiting |= (found[name].words & names) - found.keys()
        return found
