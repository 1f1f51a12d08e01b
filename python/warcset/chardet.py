"""For code that was written for chardet: `from warcset import chardet`."""

import codecs
from contextlib import suppress
from typing import TypedDict

from . import _codecs, _native, _text

__all__ = ["Result", "detect"]

# The Encoding Standard's encodings are supersets, which Python knows by other names.
_PYTHON_NAMES = {
    "US-ASCII": ["ascii"],
    "UTF-8": ["utf-8", "utf-8-sig"],
    "UTF-16LE": ["utf-16-le", "utf-16"],
    "UTF-16BE": ["utf-16-be", "utf-16"],
    "UTF-32LE": ["utf-32-le", "utf-32"],
    "UTF-32BE": ["utf-32-be", "utf-32"],
    "Shift_JIS": ["cp932", "shift_jis"],
    "EUC-JP": ["euc-jp", "euc-jis-2004"],
    "EUC-KR": ["cp949"],
    "GBK": ["gb18030", "gbk"],
    "Big5": ["cp950", "big5hkscs"],
    "ISO-2022-JP": ["iso-2022-jp", "iso-2022-jp-ext"],
    "ISO-8859-8-I": ["iso-8859-8"],
    "windows-874": ["cp874"],
    "x-mac-cyrillic": ["mac-cyrillic"],
}


class Result(TypedDict):
    encoding: str | None
    confidence: float
    language: str | None


def detect(byte_str: _text.Bytes) -> Result:
    """Gives a name with which `byte_str.decode(name, "replace")` is `warcset.decode(byte_str)`.

    That is a codec of Python's own if one gives this text, and else `warcset-NAME`. `encoding`
    is None for what is not text or has no decoder.
    """
    data = _text.as_bytes(byte_str)
    decision = _text.detect(data)
    if encoding := decision.charset and _codec(decision.charset, data):
        confidence = decision.confidence or 0.0
        return Result(encoding=encoding, confidence=confidence, language=decision.text_language)
    return Result(encoding=None, confidence=0.0, language=None)


def _codec(charset: str, data: bytes) -> str | None:
    try:
        text, _ = _native.decode_as(data, charset)
    except LookupError:
        return None
    for name in _PYTHON_NAMES.get(charset, [charset]):
        with suppress(LookupError, UnicodeError):
            is_pythons = not codecs.lookup(name).name.startswith(_codecs.PREFIX)
            if is_pythons and data.decode(name, "replace") == text:
                return name
    return _codecs.PREFIX + charset
