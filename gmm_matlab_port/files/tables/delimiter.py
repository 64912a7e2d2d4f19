"""What stands between the cells of a text file."""

import csv
import re
from collections.abc import Iterator

from ...errors import GMMError
from .numbers import number_pattern

# In order of preference, where they explain the same cells. A space is any run of blanks.
_DELIMITERS = "\t;|, "
_NUMBER = re.compile(rf"-?\d+\.?\d*$|{number_pattern('.')}|{number_pattern(',')}")  # Usual first.
_NAME_AND_UNIT = re.compile(r"[^,]{4,}, [^,]{1,2}")  # As in 'Gewicht, kg'.
_LEAST_LINES = 20
_SAMPLE_CHARACTERS = 1_000
_LINE_CHARACTERS = 400
_ROWS_WITHOUT_ZERO = 44  # One group of digits in ten begins with 0, and 0.9^44 is below 1%.


def split(line: str, delimiter: str) -> list[str]:
    """Return the cells of one line."""
    if delimiter == " ":
        return line.split()
    if '"' not in line:
        return line.split(delimiter)
    return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))


def choose_delimiter(source: str, lines: list[str]) -> str:
    """Return the delimiter under which most of the first lines' digits are numbers."""
    with_digits = list(filter(re.compile(r"\d").search, lines))
    count = max(_LEAST_LINES, _SAMPLE_CHARACTERS * len(lines) // (1 + sum(map(len, lines))))
    sample = with_digits[:: 1 + len(with_digits) // count]

    def numbers(delimiter: str) -> Iterator[str]:
        cells = (cell for line in sample for cell in split(line[:_LINE_CHARACTERS], delimiter))
        return filter(_NUMBER.match, cells)

    present = [d for d in _DELIMITERS if 2 * sum(d in line for line in sample) > len(sample)]
    if not present and not any(line.split()[1:] for line in sample):
        return "\t"  # One column, whose name may have spaces.
    has_header = lines[0] not in with_digits and not _NAME_AND_UNIT.fullmatch(lines[0].strip())
    for delimiter in present if has_header else ():
        # Below a header of its width, words that hold numbers are not split.
        widths = {len(split(line, delimiter)) for line in (lines[0], *sample)}
        if len(widths) == 1 and delimiter != " " and any(numbers(delimiter)):
            return delimiter
    # Titles and text columns hold a few digits too, which some splits bring out.
    scores = {d: sum(map(str.isdigit, "".join(numbers(d)))) for d in dict.fromkeys([*present, " "])}
    delimiter = next(d for d, score in scores.items() if score >= 0.6 * max(scores.values()))
    if delimiter == "\t" and any("\t\t" in line for line in with_digits):
        by_tabs, by_blanks = ({len(split(line, d)) for line in with_digits} for d in "\t ")
        return " " if len(by_blanks) == 1 < len(by_tabs) else "\t"  # Tabs may only align.
    return "\t" if delimiter in ", " and _is_one_column(source, lines, delimiter) else delimiter


def _is_one_column(source: str, lines: list[str], delimiter: str) -> bool:
    """Return whether lines such as '56,9' or '5 020' are one number each, or ask."""
    heading = ""
    body = []
    for line in map(str.strip, lines):
        if _NUMBER.match(split(line, delimiter)[0]):
            body.append(line)
        elif not body:
            heading = line
    rows = [split(line, delimiter) for line in body]
    tails = [row[1] for row in rows if row[1:]]
    if not tails or not all(map(_NUMBER.match, body)):
        return False
    widths = set(map(len, rows))
    names = len(split(heading, delimiter)) if heading else 0
    if _NAME_AND_UNIT.fullmatch(heading):
        names = 1
    is_proven = len(widths) > 1 or any(re.match(r"0\d", tail) for tail in tails)
    if names == max(widths) and (delimiter == "," or not is_proven):
        return False
    if is_proven and names == 1:
        return True
    # Fractions are either all of one length, or have lost their closing zeros.
    has_idle_zeros = len(set(map(len, tails))) > 1 and any(re.search(r"\d0$", t) for t in tails)
    lacks_zeros = len(tails) >= _ROWS_WITHOUT_ZERO and not any(t[:1] == "0" for t in tails)
    if not is_proven and (has_idle_zeros or lacks_zeros):
        return False
    example = next(line for line in body if split(line, delimiter)[1:])
    raise GMMError(
        f"{source}: {example!r} could be two columns or one number. Give `Delimiter` "
        f"as {'space' if delimiter == ' ' else ','!r} for two columns, or as ';' for one."
    )
