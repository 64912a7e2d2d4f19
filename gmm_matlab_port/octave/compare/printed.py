"""What two scripts print, line by line: the words, and the numbers to the digits that are shown."""

import math
import re
from collections import Counter
from collections.abc import Collection, Iterator
from decimal import Decimal
from itertools import zip_longest
from typing import NamedTuple

from .differences import Difference, Finding, Gap
from .tolerance import Tolerance

PRINTED = "printed text"
NUMBER = re.compile(
    r"-?(?:(?:\d+(?:\.\d+)?|(?<![\w.])\.\d+)(?:e[-+]?\d{1,3})?|\b(?:nan|inf|true|false)\b)", re.I
)
_NUMPY_WORDS = re.compile(r"\bnp\.\w+(?=\()|\barray(?=\()|\bdtype=\w+")
# 'p < 0.05' is not 'p > 0.05', but an arrow is only an ornament.
_LETTER = re.compile(r"[^\W\d_]|(?<![-=<>])[<>](?![-<>])")
_LOGICALS = {"true": "1", "false": "0"}


class Number(NamedTuple):
    """A number in a text, and half a unit of its last decimal. A whole one stands for itself."""

    value: float
    slack: float
    text: str

    def stands_for(self, other: "Number", tolerance: Tolerance) -> bool:
        """Return whether the other number is this one, to the digits that this one shows."""
        if self.slack == math.inf or str(self.value) == str(other.value):
            return True
        are_whole = self.value.is_integer() and other.value.is_integer()
        rounding = (
            0 if are_whole or math.isinf(self.value) else tolerance.relative * abs(self.value)
        )
        return abs(self.value - other.value) <= max(self.slack, rounding) + tolerance.absolute


ANY_NUMBER = Number(0, math.inf, "")


class Line(NamedTuple):
    """A printed line. `words` has its letters alone, in lower case."""

    words: str
    numbers: list[Number]
    text: str
    variable: str = ""
    """The variable whose final value MATLAB displays here."""
    is_name: bool = False
    """Whether this is the ``x =`` above a display."""
    is_optional: bool = False
    in_python: list[Number] | None = None
    """The numbers as NumPy orders pages, or as pandas prints a row after its index."""


def numbers_in(text: str) -> list[Number]:
    """Return the numbers of a text."""
    numbers = []
    for piece in NUMBER.findall(text):
        word = piece.lower().lstrip("-")
        exact = Decimal(_LOGICALS.get(word, piece))
        is_exact = word.isdigit() or word.isalpha()
        unit = 0 if is_exact else float(f"1e{exact.as_tuple().exponent}")
        numbers.append(Number(float(exact), unit / 2 * (1 + 1e-6), piece))
    return numbers


def lines_in(text: str) -> list[Line]:
    """Return the lines that have words or numbers."""
    lines = []
    for line in text.splitlines():
        plain = _NUMPY_WORDS.sub("", line)
        words = "".join(_LETTER.findall(NUMBER.sub(" ", plain).lower()))
        lines.append(Line(words, numbers_in(plain), line.strip()))
    return [line for line in lines if line.words or line.numbers]


def without_changes(first: list[Number], again: list[Number]) -> list[Number]:
    """Let each number that a second run gave otherwise stand for any."""
    if len(first) != len(again):
        return first
    pairs = zip(first, again, strict=True)
    return [one if one.text == other.text else one._replace(slack=math.inf) for one, other in pairs]


def steady_lines(first: list[Line], again: list[Line]) -> list[Line]:
    """Leave out what a second run printed otherwise. A line with no other number may be omitted."""
    if len(first) != len(again):
        return first
    lines = []
    for line, other in zip(first, again, strict=True):
        numbers = without_changes(line.numbers, other.numbers)
        has_changed = {number.slack for number in numbers} == {math.inf}
        is_optional = has_changed or line.words != other.words
        lines.append(line._replace(numbers=numbers, is_optional=is_optional))
    return lines


def printed_findings(
    theirs: list[Line], ours: list[Line], compared: Collection[str], tolerance: Tolerance
) -> Iterator[Finding]:
    """Yield what Python prints otherwise. It may omit the display of a `compared` variable."""
    theirs = [
        line._replace(is_optional=line.is_optional or line.variable in compared) for line in theirs
    ]
    their_counts = Counter(line.words for line in theirs)
    our_counts = Counter(line.words for line in ours)
    required = [line for line in theirs if line.words and not (line.is_optional or line.is_name)]
    shared = {line.words for line in required if our_counts[line.words]}
    shared |= {words for words, count in their_counts.items() if our_counts[words] == count}
    shared.discard("")
    lacking = [line for line in required if line.words not in shared]
    if lacking:
        more = f", nor {len(lacking) - 1} more" if lacking[1:] else ""
        yield Gap(PRINTED, f"Python prints no line with the words of {_quoted(lacking)}{more}.")
    kept = [line for line in theirs if line.words in shared or not line.is_name]
    passages = (_passages(kept, shared, bool(lacking)), _passages(ours, shared, True))
    for first, second in zip_longest(*passages, fillvalue=list[Line]()):
        both = f"the reference prints {_quoted(first)}, and Python {_quoted(second)}."
        if not (first and second and first[0].words == second[0].words):
            yield Difference(PRINTED, both)
        elif not _are_aligned(first, second, tolerance):
            found = _numbers([line for line in second if not line.is_optional])
            wanted = _numbers(first)
            if len(wanted) != len(found):
                wanted = _numbers(_as_in_python(first))
            if len(wanted) == len(found):
                yield Difference(PRINTED, both + _first_unequal(wanted, found, tolerance))
            else:
                is_certain = len(first) == len(second) == 1
                yield (Difference if is_certain else Gap)(PRINTED, both)


def _first_unequal(theirs: list[Number], ours: list[Number], tolerance: Tolerance) -> str:
    """Return a sentence on the first pair of numbers that differ."""
    pairs = zip(theirs, ours, strict=True)
    unequal = (f" {a.text} is not {b.text}." for a, b in pairs if not a.stands_for(b, tolerance))
    return next(unequal, "")


def _passages(lines: list[Line], shared: set[str], may_add: bool) -> list[list[Line]]:
    """Cut the lines before each that both sides print. What a side adds is optional."""
    passages = [[Line("", [], "")]]
    is_added = False
    for line in lines:
        if line.words:
            is_added = may_add and line.words not in shared
        if line.words in shared:
            passages.append([line._replace(is_optional=False)])
        else:
            passages[-1].append(line._replace(is_optional=line.is_optional or is_added))
    return passages


def _numbers(lines: list[Line]) -> list[Number]:
    return [number for line in lines for number in line.numbers]


def _as_in_python(lines: list[Line]) -> list[Line]:
    return [line._replace(numbers=line.in_python or line.numbers) for line in lines]


def _quoted(lines: list[Line]) -> str:
    text = " ".join(" ".join(line.text for line in lines[:9]).split())
    return repr(text[:80]) if text else "nothing there"


def _skips(lines: list[Line]) -> dict[int, int]:
    """Return the place among the numbers after each optional line, by the place of its first."""
    skips = {}
    start = 0
    for line in lines:
        if line.is_optional and line.numbers:
            skips[start] = start + len(line.numbers)
        start += len(line.numbers)
    return skips


def _are_aligned(theirs: list[Line], ours: list[Line], tolerance: Tolerance) -> bool:
    """Return whether the numbers are the same, with any choice among the optional lines."""
    our_skips = _skips(ours)
    found = _numbers(ours)
    for lines in (theirs, _as_in_python(theirs)):
        wanted = _numbers(lines)
        their_skips = _skips(lines)
        waiting = [(0, 0)]
        seen = set()
        while waiting:
            place = waiting.pop()
            if place in seen:
                continue
            if place == (len(wanted), len(found)):
                return True
            seen.add(place)
            i, j = place
            waiting += (their_skips.get(i, i), j), (i, our_skips.get(j, j))
            if i < len(wanted) and j < len(found) and wanted[i].stands_for(found[j], tolerance):
                waiting.append((i + 1, j + 1))
    return False
