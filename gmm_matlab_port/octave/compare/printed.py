"""The numbers in what a script prints or writes as text, each to the digits that it shows."""

import bisect
import re
from collections import defaultdict
from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple

_NUMBER = re.compile(
    r"(?:-|(?<![\w.]))(?:(?:\d+(?:\.\d+)?|\.\d+)(?:e[-+]?\d{1,3})?|(?:nan|inf|true|false)\b)", re.I
)
_LABEL = re.compile(r"\b(\w+) *[=:][\s\[(]*$")
_WORDS = {"true": 1.0, "false": 0.0, "nan": 1.7e308, "-nan": 1.7e308}  # So that NaN equals NaN.
_ROUNDING = 1e-8


class Number(NamedTuple):
    """A number, how far another may be from it, its text, its line, and the words of that line."""

    value: float
    slack: float
    text: str
    line: str
    words: str
    label: str
    """The name that stands right before it, as in ``n = 3``, also on an earlier line."""

    def stands_for(self, other: "Number") -> bool:
        """Return whether the other number is this one, to the digits that this one shows."""
        return self.value - self.slack <= other.value <= self.value + self.slack


def words_in(text: str) -> str:
    """Return the words of a text, without its numbers and its punctuation."""
    return " ".join(re.findall(r"[^\W\d_]+\d*", _NUMBER.sub(" ", text).lower()))


def numbers_in(text: str) -> list[Number]:
    """Return the numbers of a text. One that shows no decimals stands for itself alone."""
    numbers, lead = [], ""
    for line in text.splitlines():
        words, (*leads, rest) = words_in(line), _NUMBER.split(line.lower())
        for piece, before in zip(_NUMBER.findall(line.lower()), leads, strict=True):
            name = piece.replace("-t", "t").replace("-f", "f")
            value, slack = _WORDS[name] if name in _WORDS else float(piece), 0.0
            if piece[-1].isdigit() and not piece.lstrip("-").isdigit():
                unit = float(f"1e{Decimal(piece).as_tuple().exponent}")
                slack = max(unit / 2 * (1 + 1e-6), _ROUNDING * abs(value))
            numbers.append(
                Number(value, slack, piece, line, words, "".join(_LABEL.findall(lead + before)))
            )
            lead = ""
        lead = f"{lead}{rest}\n"[-80:]
    return numbers


def changed(first: Sequence[Number], again: Sequence[Number]) -> set[int]:
    """Return the places of the numbers that a second run gave otherwise, if it gave as many."""
    pairs = zip(first, again, strict=True) if len(first) == len(again) else ()
    return {place for place, (one, other) in enumerate(pairs) if not one.stands_for(other)}


def missing(theirs: Sequence[Number], ours: Sequence[Number], left_out: set[int]) -> list[Number]:
    """Return those of the reference's numbers that are not among Python's, each as often.

    Where both sides have the same words around equally many numbers, the order counts too. So it
    does among equally many numbers with the same label.
    """
    groups: dict[str, tuple[list[int], list[Number]]] = defaultdict(lambda: ([], []))
    for place, number in enumerate(theirs):
        groups[number.words][0].append(place)
    for number in ours:
        groups[number.words][1].append(number)
    absent, wanted, values = [], [], []
    for places, numbers in groups.values():
        if len(places) == len(numbers):
            absent += [
                p for p, n in zip(places, numbers, strict=True) if not theirs[p].stands_for(n)
            ]
        else:
            wanted += places
            values += [number.value for number in numbers]
    for label in {number.label for number in theirs} & {number.label for number in ours} - {""}:
        places = [place for place, number in enumerate(theirs) if number.label == label]
        numbers = [number for number in ours if number.label == label]
        absent += [places[p] for p in changed([theirs[p] for p in places], numbers)]
    values.sort()
    # The range that ends first takes the least value in it, which pairs as many as can be paired.
    for place in sorted(set(wanted) - left_out, key=lambda p: theirs[p].value + theirs[p].slack):
        value, slack, *_ = theirs[place]
        found = bisect.bisect_left(values, value - slack)
        if found < len(values) and values[found] <= value + slack:
            del values[found]
        else:
            absent.append(place)
    return [theirs[place] for place in sorted(set(absent) - left_out)]
