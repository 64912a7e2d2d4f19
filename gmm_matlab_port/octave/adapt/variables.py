"""Which of a script's variables are its results: those that it sets, and never reads again."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from itertools import groupby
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
    unread: dict[Path, set[str]] = defaultdict(set)
    read: dict[Path, set[str]] = defaultdict(set)
    for script in scripts:
        # A loop counts as one statement, since what it reads at its top, its next turn reads.
        for _, statements in groupby(_own_statements(script), _outermost_loop):
            sources = set()
            for word, targets, others in map(_effect, statements):
                unread[script] |= targets
                set_by |= dict.fromkeys(targets, word)
                if word not in (*_DO_NOT_READ, *unchecked_calls):
                    sources |= others
            unread[script] -= sources
            read[script] |= sources
    results: set[str] = set()
    for script, names in unread.items():
        results |= names.difference(*(read[other] for other in read if other != script))
    return Variables(results, set_by)


def _outermost_loop(statement: Statement) -> Statement:
    """Return the first statement of the loops around a statement, or else itself."""
    return next((block for block in statement.blocks if block.first in _LOOPS), statement)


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
    targets = {t.text for t in left if t.kind == "word" and t.bracket in ("", "[") and t.depth < 2}
    if statement.first in ("for", "parfor"):
        word = "for"
        targets = set([token.text for token in statement.tokens if token.kind == "word"][1:2])
    kinds = ("word", "char", "string", "command") if word in _READ_BY_NAME else ("word",)
    texts = [token.text for token in statement.tokens if token.kind in kinds]
    return word, targets, set(re.findall(r"\w+", " ".join(texts))) - targets
