"""From the bytes of a file to its text: for tables, `load` and .m files."""

import locale
from pathlib import Path
from typing import NamedTuple

from ..errors import GMMError

_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-32")
# A table has few letters to judge by. With the Cyrillic, Czech, Japanese or Korean code page in
# this list, chardet takes many Western headers for them. So only the computer's own is added.
_CODE_PAGES = ("cp1252", "latin-1", "gb18030")


class Decoded(NamedTuple):
    """A file's text, and the code page that was assumed for it, if any."""

    text: str
    assumed: str | None


def decode(path: Path, encoding: str | None = None) -> Decoded:
    """Read a file's text, in the encoding that is named or else in the likeliest one."""
    import chardet

    data = path.read_bytes().removesuffix(b"\x1a")  # Old programs mark the end of a file.
    used = encoding
    if used is None:
        candidates = (*_UNICODE, *_CODE_PAGES, locale.getencoding())
        found = chardet.detect(data, max_bytes=len(data) + 1, include_encodings=candidates)
        used = found["encoding"]
    if used is None:
        raise GMMError(
            f"{path.name} holds NUL bytes or other control codes, so it is binary or damaged. "
            "Save it again as UTF-8 text."
        )
    try:
        text = data.decode(used).lstrip("\ufeff")
    except (UnicodeError, LookupError) as error:
        raise GMMError(
            f"{path.name} is not readable text ({error}). Save it as UTF-8, or give a table's "
            "`Encoding`."
        ) from None
    return Decoded(text, None if encoding or used.lower() in _UNICODE else used)
