"""Python's error handlers over warcset's decoders, which only count their faults."""

import codecs
import re
from bisect import bisect_left
from collections.abc import Iterator
from functools import cache

from . import _native

_STATEFUL = re.compile("ISO-2022|HZ|UTF-(7|16|32)|ISCII|GEORGIAN-NUSX|TAM|TCVN3-CAPS|replacement")
_LONGEST_CHARACTER = 6  # Bytes, in CESU-8.
_NO_BREAKS = re.compile(b"[^\n]+")


@cache
def is_stateless(charset: str) -> bool:
    """Whether byte 0A is always a line break, and no shift or font reaches past a character."""
    return not _STATEFUL.match(charset) and _native.decode_as(b"\n", charset)[0] == "\n"


def decode(charset: str, data: bytes, errors: str) -> str:
    text, malformed = _native.decode_as(data, charset)
    # A last character that is cut short is not counted.
    if errors == "replace" or not (malformed or text.endswith("\ufffd")):
        return text
    handler = codecs.lookup_error(errors)
    fault = UnicodeDecodeError(charset, data, 0, 0, "malformed sequence")
    stretches = _stateless if is_stateless(charset) else _stateful
    parts: list[str] = []
    resumed = 0
    for sound, start, end in stretches(charset, data):
        parts.append(sound)
        # A handler may take fewer bytes than it is offered, or more.
        while (resumed := max(resumed, start)) < end:
            fault.start, fault.end = resumed, end
            replacement, position = handler(fault)
            parts.append(str(replacement))
            resumed = max(position if position >= 0 else len(data) + position, resumed + 1)
    return "".join(parts)


def _stateless(charset: str, data: bytes) -> Iterator[tuple[str, int, int]]:
    """Gives each sound text with the place of the fault after it, which is one byte."""

    def read(start: int, end: int) -> tuple[str, int]:
        # Between line breaks nothing passes for a BOM, or for a character that was cut short.
        lead = b"\n" if start else b""
        text, malformed = _native.decode_as(lead + data[start:end] + b"\n", charset)
        return text[len(lead) : -1], malformed

    sound = 0
    for line in _NO_BREAKS.finditer(data):
        at, end = line.span()
        is_faulty = read(at, end)[1]
        while is_faulty and at < end:
            ends = range(at + 1, min(at + _LONGEST_CHARACTER, end) + 1)
            if after := next((after for after in ends if not read(at, after)[1]), None):
                at = after
            else:
                yield read(sound, at)[0], at, at + 1
                sound = at = at + 1
    yield read(sound, len(data))[0], 0, 0


def _stateful(charset: str, data: bytes) -> Iterator[tuple[str, int, int]]:
    """The same, by search: a fault lies where the decoding of a prefix first reaches it."""
    text = _native.decode_as(data, charset)[0]

    def length(end: int) -> int:
        return len(_native.decode_as(data[:end], charset)[0])

    def near(start: int) -> range:
        return range(start, min(start + 2 * _LONGEST_CHARACTER, len(data) + 1))

    is_unicode, sound = charset.startswith("UTF"), 0
    for mark in re.finditer("\ufffd", text):
        found = bisect_left(range(len(data) + 1), mark.end(), key=length) - 1
        # A shift that is cut short reads as U+FFFD too, until it is whole.
        start = max(at for at in near(found) if at == found or length(at) < mark.end())
        end = next((at - 1 for at in near(start + 2) if length(at) > mark.end()), near(start)[-1])
        if not is_unicode or data[start:end].decode(charset, "ignore") != "\ufffd":
            yield text[sound : mark.start()], start, end
            sound = mark.end()
    yield text[sound:], 0, 0
