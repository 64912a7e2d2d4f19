"""What a spreadsheet takes for a formula or its error, and how text is kept from being one."""

from typing import Any

import pyarrow.compute as pc

# A sign before mere digits and punctuation, as in a phone number, can call nothing. Text that has
# apostrophes in front already gets one more, so that reading undoes writing exactly.
_FORMULA = r"(?s)('*(?:[=@\t\r].|[+-](?:[eE]|.*[^\d ()./,%eE+-])))"


class ErrorValue(str):
    """What a sheet shows for a formula that failed, such as #DIV/0!."""


def defused(texts: Any) -> Any:
    """Put an apostrophe before each formula."""
    return pc.replace_substring_regex(texts, f"^{_FORMULA}", r"'\1")


def restored(texts: Any) -> Any:
    """Undo `defused`."""
    return pc.replace_substring_regex(texts, f"^'{_FORMULA}", r"\1")
