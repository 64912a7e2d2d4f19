"""Which of a script's variables are its results: those that it sets, and never reads again."""

import re
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from ...files.encoding import decode
from .tokens import Statement, split_assignment, statements_of

_LOOPS = ("for", "parfor", "while")
_DO_NOT_READ = ("catch", "clear", "clearvars", "global", "load")
_READ_BY_NAME = ("save", "eval")


class Variables(NamedTuple):
    """The names that some scripts set."""

    results: set[str]
    set_by: dict[str, str]
    """The word, such as 'for' or a function's name, that last sets each."""


def variables_of(scripts: Iterable[Path], unchecked_calls: Collection[str]) -> Variables:
    """Sort the variables of scripts that share a workspace. Some calls do not count as reading."""
    set_by: dict[str, str] = {}
    unread: dict[Path, set[str]] = {}
    read: dict[Path, set[str]] = {}
    for script in scripts:
        unread[script] = set()
        read[script] = set()
        loop_reads: dict[Statement | None, set[str]] = {}
        set_in: dict[str, Statement | None] = {}
        for statement in _own_statements(script):
            loop = next((block for block in statement.blocks if block.first in _LOOPS), None)
            word, targets, sources = _effect(statement)
            if word in (*_DO_NOT_READ, *unchecked_calls):
                sources = set()
            unread[script] = (unread[script] - sources) | targets
            read[script] |= sources
            loop_reads.setdefault(loop, set()).update(sources if loop else ())
            set_in |= dict.fromkeys(targets, loop)
            set_by |= dict.fromkeys(targets, word)
        # What a loop reads at its top, its next turn reads.
        unread[script] -= {name for name, loop in set_in.items() if name in loop_reads[loop]}
    results: set[str] = set()
    for script, names in unread.items():
        results |= names.difference(*(read[other] for other in read if other != script))
    return Variables(results, set_by)


def _own_statements(script: Path) -> Iterator[Statement]:
    """Yield the statements of a script, or of a file's first function."""
    statements = [s for s in statements_of(decode(script).text) if s.tokens]
    for place, statement in enumerate(statements):
        if statement.first != "function":
            yield statement
        elif place:
            return


def _effect(statement: Statement) -> tuple[str, set[str], set[str]]:
    """Return a statement's leading call or keyword, the names that it sets, and the others."""
    left, right = split_assignment(statement)
    word = right[0].text if right else ""
    names = [token for token in left if token.kind == "word"]
    targets = {token.text for token in names if token.bracket in ("", "[") and token.depth < 2}
    if statement.first in ("for", "parfor"):
        word = "for"
        targets = set([token.text for token in statement.tokens if token.kind == "word"][1:2])
    kinds = ("word", "char", "string", "command") if word in _READ_BY_NAME else ("word",)
    texts = [token.text for token in statement.tokens if token.kind in kinds]
    return word, targets, set(re.findall(r"\w+", " ".join(texts))) - targets
