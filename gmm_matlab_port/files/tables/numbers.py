"""Numbers as people and spreadsheets write them. A cell is a number only if all of it is one."""

import contextlib
from itertools import pairwise
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...core.arrays import Flags, Floats, Numbers
from ...core.data.threads import for_each
from ...errors import GMMError
from .grid import Grid, blanked, flags, matches

BLANK, MISSING, NUMBER, TEXT, _WITH_UNIT = range(5)
CURRENCIES = "$€£¥₹"

_MISSING = ("na", "nan", "n/a", "n.a.", "#n/a", "<na>", "null", "none", "missing", "--", "")
_MISSING_WORDS = pa.array([*_MISSING, *"?.-\u2013\u2014"])
_INFINITIES = pa.array(["inf", "infinity"])
_OTHER_MARK = {".": ",", ",": "."}
_MINUS = "\u2212"
_PLAIN = r"^[+-]?((\d+\.?\d*|\.\d+)([eE][+-]?\d+)?|(?i:inf(inity)?))$"
# The whole expression of a number is slow to compile, and most files need only these.
_MAY_BE_NUMBER = r"^[^a-zA-Z]*\d"
_FRACTION = r"^-?\d*\.(\d\d?|\d{4,})$"
_BLOCK_CELLS = 1 << 15
_SAMPLE_CELLS = 1_000
_FIRST_CELLS = 16


def number_pattern(mark: str) -> str:
    """Return the expression of a number with its thousands, currency, percent sign and quotes."""
    other = _OTHER_MARK[mark]
    currency = f"[{CURRENCIES}]"
    separators = (f"[{other}]", "[ \xa0\u202f]", "['\u2019]")
    grouped = "|".join(rf"[1-9]\d{{0,2}}({each}\d{{3}})+" for each in separators)
    size = rf"(({grouped}|[1-9]\d?([{other}]\d\d)+[{other}]\d{{3}}|\d+)([{mark}]\d*)?|[{mark}]\d+)"
    amount = rf"({currency} ?{size}|{size}([ \xa0]?(%|{currency})|[eEdD][+-]?\d+)?)"
    signed = rf"[+\-{_MINUS}]?{amount}|{currency} ?-{size}|\({amount}\)|{size}-"
    return rf"""^\s*(="|["'])?({signed})["']?\s*$"""


def is_missing(texts: Any) -> Any:
    """Return which cells are empty or hold a word for a missing value."""
    return pc.is_in(pc.utf8_lower(texts), _MISSING_WORDS)


def parse_grid(grid: Grid, decimal: str | None) -> tuple[Floats, Numbers, list[str], Flags]:
    """Parse every cell, with the file's decimal mark unless a column clearly has the other.

    Return each cell's value, NaN where it has no number, and its kind; each column's decimal mark,
    and whether it has numbers with more than digits, such as a percent sign.
    """
    if grid.originals is not None:  # What a sheet stores as a number needs no parsing.
        numbers = [c if type(c) in (int, float) else np.nan for c in grid.originals.flat]
        stored = np.array(numbers, np.float64).reshape(grid.shape)
        is_stored = ~np.isnan(stored)
        grid = grid._replace(cells=blanked(grid.cells, is_stored.ravel()))
    n = grid.shape[1]
    mark = decimal or _decimal_mark(grid)
    values, kinds = (array.reshape(grid.shape) for array in _parse(grid.cells, n, mark))
    marks = [mark] * len(values)
    if decimal is None:
        other_mark = _OTHER_MARK[mark]
        telling = grid.matching(_MAY_BE_NUMBER, kinds == TEXT)
        telling = grid.matching(number_pattern(other_mark), telling)
        for j in np.flatnonzero(telling.any(axis=1)).tolist():
            other, other_kinds = _parse(grid.column(j), n, other_mark)
            if telling[j].sum() > (other != values[j])[~np.isnan(values[j])].sum():
                values[j] = other
                kinds[j] = other_kinds
                marks[j] = other_mark
    # With the 15 digits that .NET and spreadsheets write, the largest double rounds up to Inf.
    is_largest = grid.matching(r"1[.,]797\d*[eE]\+?308", np.isinf(values))
    values[is_largest] = np.nan_to_num(values[is_largest])
    has_unit = kinds == _WITH_UNIT
    kinds[has_unit] = NUMBER
    if grid.originals is not None:
        values[is_stored] = stored[is_stored]
        kinds[is_stored] = NUMBER
    return values, kinds, marks, has_unit.any(axis=1)


def _decimal_mark(grid: Grid) -> str:
    """Return the mark that explains more cells, and ask if both explain them all."""
    cells = grid.cells
    usual = "," if grid.delimiter == ";" else "."  # Semicolons are there to leave the comma free.
    samples = [cells]
    if len(cells) > _SAMPLE_CELLS:
        samples[:0] = [cells.take(np.random.default_rng(0).choice(len(cells), _SAMPLE_CELLS))]
    for some in samples:
        marked = some.filter(matches(some, r"[.,]\d")).unique()
        if len(marked) < 2 * matches(marked, _FRACTION).sum():
            return "."
        as_point, as_comma = (matches(marked, number_pattern(mark)) for mark in ".,")
        if (as_point != as_comma).any():
            return "," if as_comma.sum() > as_point.sum() else "."
    if not as_point.any():
        return usual
    doubtful = marked.filter(as_point)
    # 987 beside 1.918, or 87 beside 2.500, is how whole numbers look when grouped in thousands.
    in_doubt = flags(pc.is_in(cells, doubtful)).reshape(grid.shape).any(axis=1, keepdims=True)
    in_doubt = in_doubt.repeat(grid.shape[1], axis=1)
    words = grid.matching(r"\pL{3}|\pL\d|\d\pL", in_doubt)
    in_doubt &= words.sum(axis=1, keepdims=True) <= 3 + grid.shape[1] / 10  # Or it holds names.
    bare = r"^\s*-?[1-9]\d{0,2}\s*$" if matches(doubtful, "0$").any() else r"^\s*-?[1-9]\d\d\s*$"
    has_bare = grid.matching(bare, in_doubt).any()
    if has_bare or (in_doubt.any() and matches(doubtful, f"[{_OTHER_MARK[usual]}]").any()):
        raise GMMError(
            f"{grid.source}: {doubtful[0].as_py()!r} could be a decimal fraction or have a "
            "thousands separator. Say which mark is decimal with `DecimalSeparator`."
        )
    return usual


def _parse(cells: Any, n: int, mark: str) -> tuple[Floats, Numbers]:
    values = np.empty(len(cells))
    kinds = np.full(len(cells), NUMBER, np.int8)

    def parse_block(block: slice) -> None:
        values[block] = _plain_values(cells[block], mark)
        if len(rest := block.start + np.flatnonzero(np.isnan(values[block]))):
            coded = cells.take(rest).fill_null("").dictionary_encode()
            found, found_kinds = _formatted_values(coded.dictionary, mark)
            values[rest] = found[coded.indices]
            kinds[rest] = found_kinds[coded.indices]

    # A column's name begins a block, where it is seen before a cast is spent on the rest.
    starts = {i if i % n >= _BLOCK_CELLS else i - i % n for i in range(0, len(cells), _BLOCK_CELLS)}
    for_each(parse_block, [slice(*ends) for ends in pairwise([*sorted(starts), len(cells)])])
    return values, kinds


def _cast(cells: Any) -> Floats:
    if len(cells) > _FIRST_CELLS:
        _cast(cells[:_FIRST_CELLS])  # A cast is slow to fail on a block full of text.
    return cells.cast(pa.float64()).to_numpy(zero_copy_only=False)


def _plain_values(cells: Any, mark: str) -> Floats:
    """Return the bare numbers, and NaN for all else. Most blocks take one cast."""
    if mark == ",":
        cells = pc.replace_substring(pc.replace_substring(cells, ".", "_"), ",", ".")
    with contextlib.suppress(pa.ArrowInvalid):
        return _cast(cells)
    # Signs and digits sort before the colon, and names and words such as NA after it.
    cells = blanked(cells, pc.greater_equal(cells, ":"))
    with contextlib.suppress(pa.ArrowInvalid):
        return _cast(cells)
    cells = pc.ascii_trim_whitespace(cells)
    return _cast(blanked(cells, ~matches(cells, _PLAIN)))


def _formatted_values(texts: Any, mark: str) -> tuple[Floats, Numbers]:
    values = np.full(len(texts), np.nan)
    kinds = np.full(len(texts), TEXT, np.int8)
    texts = pc.utf8_trim_whitespace(texts)
    kinds[flags(is_missing(texts))] = MISSING
    kinds[flags(pc.equal(texts, ""))] = BLANK
    is_infinite = flags(pc.is_in(pc.utf8_lower(texts), _INFINITIES))
    values[is_infinite] = np.inf
    kinds[is_infinite] = NUMBER
    if not pc.all(pc.string_is_ascii(texts)).as_py():
        # This turns full-width digits into plain ones. It would do the same to a footnote's ¹.
        is_wide = pc.match_substring_regex(texts, r"^[\x{ff01}-\x{ff5e} -~]+$")
        texts = pc.if_else(is_wide, pc.utf8_normalize(texts, "NFKC"), texts)
    is_number = matches(texts, _MAY_BE_NUMBER)
    if is_number.any() and (is_number := matches(texts, number_pattern(mark))).any():
        bare = texts.filter(is_number)
        is_negative = matches(bare, rf"^\D*[({_MINUS}-]|-\W*$")
        steps = {rf"[^\d{mark}eEdD%+-]": "", "^[+-]|-$": "", "[dD]": "e", "%": "e-2", ",": "."}
        for pattern, replacement in steps.items():
            bare = pc.replace_substring_regex(bare, pattern, replacement)
        values[is_number] = np.where(is_negative, -1, 1) * _cast(bare)
        kinds[is_number] = _WITH_UNIT
    return values, kinds


def half_units(cells: Any, values: Floats) -> Floats:
    """Return half the place value of the last digit that each of these numbers shows."""
    digits = pc.replace_substring_regex(cells.fill_null(""), r"[eEdD].*|\D", "")
    shown, significant = (
        pc.utf8_length(some).to_numpy().reshape(values.shape)
        for some in (digits, pc.utf8_ltrim(digits, "0"))
    )
    first_place = np.floor(np.log10(np.where(values == 0, 1, abs(values))))
    return 10.0 ** (first_place + 1 - np.where(values == 0, shown, significant)) / 2
