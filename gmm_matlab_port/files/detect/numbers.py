"""Numbers as people and spreadsheets write them."""

import contextlib
import re
import unicodedata
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...core.arrays import Flags, Floats, Numbers
from ...errors import GMMError
from ..grid import Grid

BLANK, MISSING, NUMBER, TEXT = range(4)

_MISSING_WORDS = pa.array(
    [
        "nan",
        "na",
        "n/a",
        "n.a.",
        "#n/a",
        "<na>",
        "null",
        "none",
        "missing",
        *"?-.\u2013\u2014",
        "--",
    ]
)
_PLAIN = r"^[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?$"
_MAY_BE_DRESSED = (
    r"^[\p{N}\p{Sc}\p{Zs}\p{P}+=\x{2212}\x{ff0b}eEdD]*\p{N}[\p{N}\p{Sc}\p{Zs}\p{P}+eEdD]*$"
)
_WRAPPING = re.compile(r"""^(?:="(.*)"|"(.*)"|'(.*?)'?)$""")
_DRESSED = {
    mark: re.compile(
        rf"(?P<open>\()?(?P<sign>[+-])?(?:[$€£¥] ?(?P<late_sign>-)?)?"
        rf"(?P<whole>[1-9]\d{{0,2}}(?P<gap>[{other} '\u2019])\d{{3}}(?:(?P=gap)\d{{3}})*|\d*)"
        rf"(?:[{mark}](?P<fraction>\d*))?(?:[eEdD](?P<power>[+-]?\d+))?"
        r" ?(?:(?P<percent>%)|[$€£¥])?(?(open)\))(?P<last_sign>-)?"
    )
    for mark, other in (".,", ",.")
}
_SAMPLE = 5_000


def parse_cell(text: str, mark: str) -> float | None:
    """Return the number in a cell, with its thousands, currency or percent sign, or None."""
    text = unicodedata.normalize("NFKC", text).replace("\u2212", "-").strip()
    if wrapped := _WRAPPING.match(text):
        text = wrapped[wrapped.lastindex or 0]
    parts = _DRESSED[mark].fullmatch(text)
    if not parts or not (parts["whole"] or parts["fraction"]):
        return None
    signs = [parts[name] for name in ("open", "sign", "late_sign", "last_sign") if parts[name]]
    if len(signs) > 1:
        return None
    power = int(parts["power"] or 0) - 2 * bool(parts["percent"])
    size = float(f"0{re.sub(r'[^0-9]', '', parts['whole'])}.{parts['fraction'] or 0}e{power}")
    return -size if signs not in ([], ["+"]) else size


class Parsed(NamedTuple):
    """A column's values, NaN where it has no number, and what kind each cell is."""

    values: Floats
    kinds: Numbers


def flags(condition: Any) -> Flags:
    """Return an Arrow condition as NumPy flags, False for a blank cell."""
    return np.asarray(pc.fill_null(condition, False), bool)


def parse_column(cells: Any, mark: str) -> Parsed:
    """Parse a chunked array of strings. Clean chunks, which is most, take one cast."""
    parts = [_parse_chunk(chunk, mark) for chunk in cells.chunks]
    return Parsed(*map(np.concatenate, zip(*parts, strict=True)))


def _cast(cells: Any) -> Floats:
    return cells.cast(pa.float64()).to_numpy(zero_copy_only=False)


def _parse_chunk(cells: Any, mark: str) -> Parsed:
    values, is_text = None, np.zeros(len(cells), bool)
    if mark == ".":
        with contextlib.suppress(pa.ArrowInvalid):
            values, is_blank = _cast(cells), flags(cells.is_null())
    if values is None:
        cells = pc.utf8_trim_whitespace(cells)
        is_blank = ~flags(pc.not_equal(cells, ""))
        plain = cells
        if mark == ",":  # A point is then a thousands separator, which takes the slow way.
            plain = pc.replace_substring(pc.replace_substring(cells, ".", "_"), ",", ".")
        is_plain = pc.match_substring_regex(plain, f"{_PLAIN}|(?i)^[+-]?inf(inity)?$")
        values = _cast(pc.if_else(is_plain, plain, None)).copy()
        is_text = np.isnan(values) & ~is_blank
        if is_text.any():
            is_text &= ~flags(pc.is_in(pc.utf8_lower(cells), _MISSING_WORDS))
            dressed = is_text & flags(pc.match_substring_regex(cells, _MAY_BE_DRESSED))
            coded = cells.filter(dressed).dictionary_encode()
            found = [parse_cell(text, mark) for text in coded.dictionary.to_pylist()]
            values[dressed] = np.array(found, np.float64)[np.asarray(coded.indices)]
            is_text &= np.isnan(values)
    kinds = np.full(len(values), NUMBER, np.int8)
    kinds[np.isnan(values)] = MISSING
    kinds[is_blank], kinds[is_text] = BLANK, TEXT
    return Parsed(values, kinds)


class _Evidence(NamedTuple):
    """The cells of a column that only one decimal mark explains, and one that both do."""

    point: int
    comma: int
    doubtful: str
    has_hundreds: bool
    """Whether some cell is a bare 100 to 999, as among whole numbers grouped in thousands."""


def _evidence(cells: Any) -> _Evidence:
    sample = pc.utf8_trim_whitespace(cells)
    marked = sample.filter(
        pc.match_substring_regex(sample, r"^[^\pL]*\d[.,]\d[^\pL]*([eEdD][+-]?\d+)?$")
    ).unique()
    like_thousands = pc.match_substring_regex(marked, r"^\D*[1-9]\d{0,2}[.,]\d{3}\D*$")
    telling_first = marked.take(np.argsort(flags(like_thousands), stable=True)[:50])
    point = comma = 0
    doubtful = ""
    for text in telling_first.to_pylist():
        as_point, as_comma = (parse_cell(text, mark) is not None for mark in ".,")
        point, comma = point + (as_point and not as_comma), comma + (as_comma and not as_point)
        doubtful = text if as_point and as_comma else doubtful
    has_hundreds = flags(pc.match_substring_regex(sample, r"^-?[1-9]\d\d$")).any()
    return _Evidence(point, comma, doubtful, bool(has_hundreds))


def decimal_marks(grid: Grid) -> list[str]:
    """Return each column's decimal mark: by its own cells, or else by those of the others."""
    columns = [_evidence(cells[:_SAMPLE]) for cells in grid.columns]
    if any(e.doubtful for e in columns) and not any(e.point or e.comma for e in columns):
        columns = [_evidence(cells) for cells in grid.columns]
    points, commas = sum(e.point for e in columns), sum(e.comma for e in columns)
    marks = []
    for evidence in columns:
        point, comma = evidence[:2] if any(evidence[:2]) else (points, commas)
        if evidence.doubtful and not (point or comma):
            has_comma, is_continental = "," in evidence.doubtful, grid.delimiter == ";"
            if has_comma and is_continental and not evidence.has_hundreds:
                comma = 1
            elif has_comma or is_continental:
                raise GMMError(
                    f"{grid.source}: {evidence.doubtful!r} could be a decimal fraction or have a "
                    "thousands separator. Say which mark is decimal with DecimalSeparator "
                    "(--decimal)."
                )
        marks.append("," if comma > point else ".")
    return marks
