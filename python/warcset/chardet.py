"""chardet 7's interface, for code that was written for it: `from warcset import chardet`."""

from collections.abc import Iterable
from enum import IntFlag

from . import _text
from ._ranking import DetectionDict, EncodingEra, Ranking

__all__ = [
    "DEFAULT_MAX_BYTES",
    "MINIMUM_THRESHOLD",
    "DetectionDict",
    "EncodingEra",
    "LanguageFilter",
    "Result",
    "UniversalDetector",
    "detect",
    "detect_all",
]

__version__ = "7.0.0"
"""That of the interface. requests checks it."""

DEFAULT_MAX_BYTES = 200_000
MINIMUM_THRESHOLD = 0.2
Result = DetectionDict


class LanguageFilter(IntFlag):
    """Has no effect, as in chardet 7."""

    CHINESE_SIMPLIFIED = 1
    CHINESE_TRADITIONAL = 2
    JAPANESE = 4
    KOREAN = 8
    NON_CJK = 16
    CHINESE = 3
    CJK = 15
    ALL = 31


def detect(
    byte_str: _text.Bytes,
    should_rename_legacy: bool = False,
    encoding_era: int = EncodingEra.ALL,
    chunk_size: int = 65536,
    max_bytes: int | None = None,
    *,
    prefer_superset: bool = False,
    compat_names: bool = True,
    include_encodings: Iterable[str] | None = None,
    exclude_encodings: Iterable[str] | None = None,
    no_match_encoding: str = "cp1252",
    empty_input_encoding: str = "utf-8",
) -> DetectionDict:
    """Gives the likeliest encoding, as one of Python's own codecs wherever Python has it.

    `encoding` is None for what is not text or has no decoder. Without `max_bytes` all bytes count.
    """
    ranking = Ranking(
        encoding_era,
        max_bytes,
        compat_names,
        include_encodings,
        exclude_encodings,
        no_match_encoding,
        empty_input_encoding,
    )
    return next(ranking.of(_text.as_bytes(byte_str)))


def detect_all(
    byte_str: _text.Bytes,
    ignore_threshold: bool = False,
    should_rename_legacy: bool = False,
    encoding_era: int = EncodingEra.ALL,
    chunk_size: int = 65536,
    max_bytes: int | None = None,
    *,
    prefer_superset: bool = False,
    compat_names: bool = True,
    include_encodings: Iterable[str] | None = None,
    exclude_encodings: Iterable[str] | None = None,
    no_match_encoding: str = "cp1252",
    empty_input_encoding: str = "utf-8",
) -> list[DetectionDict]:
    """Gives what `detect` does, and then the other candidates over MINIMUM_THRESHOLD."""
    ranking = Ranking(
        encoding_era,
        max_bytes,
        compat_names,
        include_encodings,
        exclude_encodings,
        no_match_encoding,
        empty_input_encoding,
    )
    first, *others = ranking.of(_text.as_bytes(byte_str))
    if not ignore_threshold and first["confidence"] > MINIMUM_THRESHOLD:
        others = [other for other in others if other["confidence"] > MINIMUM_THRESHOLD]
    return [first, *others]


class UniversalDetector:
    """Is fed up to `max_bytes`, at which it is `done`, and decides when it is closed."""

    MINIMUM_THRESHOLD = MINIMUM_THRESHOLD

    def __init__(
        self,
        lang_filter: int = LanguageFilter.ALL,
        should_rename_legacy: bool = False,
        encoding_era: int = EncodingEra.ALL,
        max_bytes: int = DEFAULT_MAX_BYTES,
        *,
        prefer_superset: bool = False,
        compat_names: bool = True,
        include_encodings: Iterable[str] | None = None,
        exclude_encodings: Iterable[str] | None = None,
        no_match_encoding: str = "cp1252",
        empty_input_encoding: str = "utf-8",
    ) -> None:
        self._ranking = Ranking(
            encoding_era,
            max_bytes,
            compat_names,
            include_encodings,
            exclude_encodings,
            no_match_encoding,
            empty_input_encoding,
        )
        self._max_bytes = max_bytes
        self.reset()

    def reset(self) -> None:
        self._held = bytearray()
        self._is_closed = False
        self.result = DetectionDict(encoding=None, confidence=0.0, language=None, mime_type=None)

    @property
    def done(self) -> bool:
        return self._is_closed or len(self._held) >= self._max_bytes

    def feed(self, byte_str: _text.Bytes) -> None:
        if self._is_closed:
            raise ValueError("feed() after close() needs a reset()")
        self._held += _text.as_bytes(byte_str)[: self._max_bytes - len(self._held)]

    def close(self) -> DetectionDict:
        if not self._is_closed:
            self.result = next(self._ranking.of(bytes(self._held), is_cut=self.done))
            self._is_closed = True
        return self.result
