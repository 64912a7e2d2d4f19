"""The user's .m files: which of them a run can reach, and where their adapted copies are."""

from collections.abc import Collection, Iterable
from pathlib import Path
from typing import NamedTuple

from .adaptation import adapted
from .served import METHODS
from .stand_ins import fill, write_private_stand_ins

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
        self.unchecked: Collection[str] = ()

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
        if key in self._copies:
            return self._copies[key]
        home = self._folder / f"file{len(self._originals)}"
        private = {file.stem: file for file in path.parent.glob("private/*.m")}
        # Only a class's constructor comes before the working folder, where the original is. But it
        # also comes before methods. Nothing calls the first file by name, such as 'my script.m'.
        is_method = path.stem in _METHOD_NAMES and not is_entry
        stem = "port_main" if is_entry else "port_own_" * is_method + path.stem
        target = home / f"@{stem}" / f"{stem}.m"
        folder = target.parent / "private"
        folder.mkdir(parents=True)
        main = adapted(path, private, is_entry)
        files, words = {target: (path, main)}, set(main.words)
        while wanted := words & private.keys() - {file.stem for file in files}:
            file = private[wanted.pop()]
            files[folder / file.name] = file, adapted(file, private, False)
            words |= files[folder / file.name][1].words
        calls = {name for _, result in files.values() for name in result.calls}
        write_private_stand_ins(folder, calls - {*functions}, self.unchecked)
        for file, (original, result) in reversed(files.items()):
            local = {folder / f"{name}.m": text for name, text in result.local_functions.items()}
            for copy, text in {file: result.text, **local}.items():
                copy.write_text(text, "utf-8")
                self._originals[copy] = original
        if is_method:
            door = home / f"@{path.stem}" / path.name
            fill("method_first", door, IS_FUNCTION=int(main.is_function), NAME=path.stem)
        self._copies[key] = Copy(home, target, main.is_function, words)
        return self._copies[key]

    def reachable(self, words: Iterable[str], functions: dict[str, Path]) -> dict[str, Copy]:
        """Return the copy for each function that these words lead to, directly or not."""
        found: dict[str, Copy] = {}
        waiting = functions.keys() & words
        while waiting:
            name = waiting.pop()
            found[name] = self.copy_of(functions[name], functions)
            waiting |= (functions.keys() & found[name].words) - found.keys()
        return found
