"""The user's .m files, and where their adapted copies are."""

import re
from collections.abc import Collection, Iterable
from pathlib import Path
from typing import NamedTuple

from .adaptation import Adapted, adapted
from .served import METHODS
from .stand_ins import fill, write_private_stand_ins

_METHOD_NAMES = {name for names in METHODS.values() for name in names}


class Copy(NamedTuple):
    """An adapted file. With `home` on Octave's path, it takes the place of the original."""

    home: Path
    path: Path
    is_function: bool
    words: set[str]


def _placed(name: str, home: Path, file: Adapted, has_private: bool) -> Path:
    """Return where a copy goes, such that Octave finds it before the original.

    Only a class's constructor comes before the working folder. But it also comes before methods,
    and its anonymous and private functions cannot use objects such as a containers.Map. There the
    constructor only leads to the copy, unless that must see its true caller.
    """
    constructor = home / f"@{name}" / f"{name}.m"
    is_simple = not (has_private or re.search(r"@\s*\(", file.text))
    sees_caller = file.words & {"assignin", "evalin", "inputname"}
    if file.is_function and name not in _METHOD_NAMES and (is_simple or sees_caller):
        return constructor
    copy = f"{name}__{home.name.removeprefix('file')}"
    fill("dispatcher", constructor, IS_FUNCTION=int(file.is_function), COPY=copy, NAME=name)
    return home / f"{copy}.m"


class Sources:
    """Adapted copies of the user's files, under `folder`.

    Attributes
    ----------
    unchecked : collection of str
        The names whose calls are reported.
    is_traced : bool
        Whether the user's functions report their inputs and outputs.
    scripts : set of Path
        The adapted files that are no functions.
    has_functions : bool
    """

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._copies: dict[tuple[Path, int, bool], Copy] = {}
        self._originals: dict[Path, Path] = {}
        self.unchecked: Collection[str] = ()
        self.is_traced = False
        self.scripts: set[Path] = set()
        self.has_functions = False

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
        private = {file.stem: file for file in path.parent.glob("private/*.m")}
        main = adapted(path, private, is_entry, self.is_traced)
        if not main.is_function:
            self.scripts.add(path)
        self.has_functions |= "function" in main.words
        helpers: dict[Path, Adapted] = {}
        words = set(main.words)
        while wanted := words & private.keys() - {file.stem for file in helpers}:
            file = private[wanted.pop()]
            helpers[file] = adapted(file, private, False, self.is_traced)
            words |= helpers[file].words
        home = self._folder / f"file{len(self._copies)}"
        # Nothing calls the first file by its name, which may be one such as 'my script'.
        target = home / "port_main.m" if is_entry else _placed(path.stem, home, main, bool(helpers))
        folder = target.parent / "private"
        folder.mkdir(parents=True)
        calls = main.calls.union(*(result.calls for result in helpers.values()))
        write_private_stand_ins(folder, calls - {*functions}, self.unchecked)
        for file, result in (*helpers.items(), (path, main)):
            texts = {folder / f"{name}.m": text for name, text in result.local_functions.items()}
            texts[target if result is main else folder / file.name] = result.text
            for copy, text in texts.items():
                copy.write_text(text, "utf-8")
                self._originals[copy] = file
        self._copies[key] = Copy(home, target, main.is_function, words)
        return self._copies[key]
