"""warcset's decoders as Python codecs.

`warcset-NAME` is warcset's reading of any encoding. A plain NAME works too where Python has no
codec of that name, as its own are asked first.
"""

import codecs
import re
from functools import cache
from typing import Any, NoReturn

from . import _decoding, _native

PREFIX = "warcset-"


class NoEncoderError(LookupError, UnicodeError):
    """A LookupError, as callers got for the name before warcset was imported."""


def _key(name: str) -> str:
    """Python's versions differ in what they do to a name's hyphens."""
    return re.sub("[^a-z0-9]", "", name.lower())


@cache
def _charsets() -> dict[str, str]:
    return {_key(name): name for name in _native.charsets()}


def _search(name: str) -> codecs.CodecInfo | None:
    charset = _charsets().get(_key(name).removeprefix(_key(PREFIX)))
    return _codec(charset) if charset else None


class _Decoder(codecs.IncrementalDecoder):
    """Gives whole lines, or where a shift or a font may span lines, everything at the end."""

    charset: str

    def __init__(self, errors: str = "strict") -> None:
        super().__init__(errors)
        self.held = bytearray()

    def decode(self, input: Any, final: bool = False) -> str:
        searched = len(self.held)
        self.held += input
        if final:
            text = _decoding.decode(self.charset, bytes(self.held), self.errors)
            self.held.clear()
            return text
        end = self.held.rfind(b"\n", searched) if _decoding.is_stateless(self.charset) else -1
        if end < 0:
            return ""
        # The line break is held back, so that what follows it is not taken for a BOM.
        text = _decoding.decode(self.charset, bytes(self.held[: end + 1]), self.errors)
        del self.held[:end]
        return text[:-1]

    def reset(self) -> None:
        self.held.clear()

    def getstate(self) -> tuple[bytes, int]:
        return bytes(self.held), 0

    def setstate(self, state: tuple[bytes, int]) -> None:
        self.held = bytearray(state[0])


class _Reader(codecs.StreamReader):
    """A StreamReader is not told where its stream ends, so this one reads to there at once."""

    charset: str

    def decode(self, input: Any, errors: str = "strict") -> tuple[str, int]:
        return _decoding.decode(self.charset, input + self.stream.read(), errors), len(input)


def _codec(name: str) -> codecs.CodecInfo:
    def refuse(*_: object, **__: object) -> NoReturn:
        raise NoEncoderError(f"{PREFIX}{name} only decodes")

    def decode(data: Any, errors: str = "strict") -> tuple[str, int]:
        return _decoding.decode(name, bytes(data), errors), len(data)

    # A stream that could be written asks for these two, even if it is only read.
    class Encoder(codecs.IncrementalEncoder):
        encode = refuse

    class Writer(codecs.StreamWriter):
        encode = refuse

    class Decoder(_Decoder):
        charset = name

    class Reader(_Reader):
        charset = name

    return codecs.CodecInfo(refuse, decode, Reader, Writer, Encoder, Decoder, PREFIX + name)


codecs.register(_search)
