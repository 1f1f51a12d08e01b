"""Bytes and strings that are in no archive."""

import re
from dataclasses import fields

from . import _native
from ._rows import Decision

Bytes = bytes | bytearray | memoryview

_DECISION = tuple(field.name for field in fields(Decision))
_SURROGATES = re.compile("([\ud800-\udfff]+)")


def as_bytes(data: Bytes) -> bytes:
    # Unlike bytes(), memoryview() refuses a number.
    return data if isinstance(data, bytes) else bytes(memoryview(data))


def detect(data: Bytes, *, content_type: str | None = None, url: str | None = None) -> Decision:
    """Decides the encoding of `data`, as if `url` had served it with that Content-Type.

    With a `content_type`, chunks and compression around a text are undone, as in an archive.
    Without one the bytes are sniffed as they are. `charset` is None if they are not text.
    """
    columns = _native.detect(as_bytes(data), content_type, url)
    return Decision(**{name: columns[name] for name in _DECISION})


def decode(
    data: Bytes,
    *,
    content_type: str | None = None,
    url: str | None = None,
    charset: str | None = None,
    repair: bool = False,
) -> str:
    """Gives the text of `data`, by `charset` or else by what `detect` decides.

    Malformed bytes become U+FFFD. `repair` also undoes mojibake and font encodings. Raises
    LookupError for an encoding that is unknown or has no decoder, and ValueError if `data` is
    not text and no `charset` is given, or unpacks to more than the payload limit.
    """
    return _native.decode(as_bytes(data), content_type, url, charset, bool(repair))


def repair(text: str) -> str:
    """Undoes mojibake and font encodings in plain text, and leaves sound text as it is.

    For HTML use `decode(data, repair=True)`, which knows markup and fonts' names.
    """
    try:
        return _native.repair(text)
    except UnicodeEncodeError:
        # Lone surrogates, as from surrogateescape, are no text to judge, and stay.
        parts = _SURROGATES.split(text)
        parts[::2] = map(_native.repair, parts[::2])
        return "".join(parts)
