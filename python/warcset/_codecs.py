"""warcset's decoders as Python codecs.

`warcset-NAME` is warcset's reading of any encoding. A plain NAME works too where Python has no
codec of that name, as its own are asked first.
"""

import codecs
import re
from bisect import bisect_left
from functools import cache
from typing import Any, NoReturn

from . import _native

PREFIX = "warcset-"


def _key(name: str) -> str:
    """Python's versions differ in what they do to a name's hyphens."""
    return re.sub("[^a-z0-9]", "", name.lower())


@cache
def _charsets() -> dict[str, str]:
    return {_key(name): name for name in _native.charsets()}


def _decode(charset: str, data: bytes, errors: str) -> str:
    text, malformed = _native.decode_as(data, charset)
    if not malformed or errors == "replace":
        return text
    if errors == "ignore":
        return text.replace("\ufffd", "")

    def is_malformed(end: int) -> bool:
        return _native.decode_as(data[:end], charset)[1] > 0

    end = bisect_left(range(len(data)), True, key=is_malformed)
    raise UnicodeDecodeError(PREFIX + charset, data, max(end - 1, 0), end, "malformed sequence")


def _search(name: str) -> codecs.CodecInfo | None:
    charset = _charsets().get(_key(name).removeprefix(_key(PREFIX)))
    return _codec(charset) if charset else None


def _codec(charset: str) -> codecs.CodecInfo:
    def encode(text: str, errors: str = "strict") -> NoReturn:
        raise UnicodeError(f"{PREFIX}{charset} only decodes")

    def decode(data: Any, errors: str = "strict") -> tuple[str, int]:
        return _decode(charset, bytes(data), errors), len(data)

    class Encoder(codecs.IncrementalEncoder):
        """A stream that could be written asks for one, even if it is only read."""

        def encode(self, input: str, final: bool = False) -> NoReturn:
            encode(input)

    class Decoder(codecs.IncrementalDecoder):
        """Holds everything until the end, as a font's scope or a shift may span any piece."""

        def __init__(self, errors: str = "strict") -> None:
            super().__init__(errors)
            self.held = bytearray()

        def decode(self, input: Any, final: bool = False) -> str:
            self.held += input
            if not final:
                return ""
            whole, self.held = bytes(self.held), bytearray()
            return _decode(charset, whole, self.errors)

        def reset(self) -> None:
            self.held.clear()

    return codecs.CodecInfo(
        encode,
        decode,
        incrementalencoder=Encoder,
        incrementaldecoder=Decoder,
        name=PREFIX + charset,
    )


codecs.register(_search)
