"""warcset's candidates as chardet's results, under its keywords."""

from collections.abc import Iterable, Iterator
from enum import IntFlag
from itertools import chain
from typing import TypedDict

from . import _names, _native, _text

# What chardet gives an answer that the bytes had no part in.
_FALLBACK_CONFIDENCE = 0.1


class DetectionDict(TypedDict):
    encoding: str | None
    confidence: float
    language: str | None
    mime_type: str | None


class EncodingEra(IntFlag):
    MODERN_WEB = 1
    LEGACY_ISO = 2
    LEGACY_MAC = 4
    LEGACY_REGIONAL = 8
    DOS = 16
    MAINFRAME = 32
    ALL = 63


# By the start of a codec's canonical name. The first that fits counts.
_ERAS = {
    EncodingEra.LEGACY_REGIONAL: ("utf-7", "iso2022_kr", "cp720", "cp1125", "koi8-t"),
    EncodingEra.MAINFRAME: ("cp037", "cp273", "cp424", "cp500", "cp875", "cp1026", "cp1140"),
    EncodingEra.MODERN_WEB: (
        *("ascii", "utf", "cp125", "cp874", "cp9", "koi8", "tis"),
        *("big5", "euc", "gb", "iso2022", "shift"),
    ),
    EncodingEra.LEGACY_ISO: ("iso8859", "johab"),
    EncodingEra.LEGACY_MAC: ("mac",),
    EncodingEra.DOS: ("cp",),
}


def _era(codec: str) -> EncodingEra:
    eras = (era for era, starts in _ERAS.items() if codec.startswith(starts))
    return next(eras, EncodingEra.LEGACY_REGIONAL)


def _canonical(name: str) -> str:
    try:
        return _names.canonical(name)
    except LookupError:
        raise ValueError(f"unknown encoding: {name!r}") from None


class Ranking:
    def __init__(
        self,
        era: int,
        max_bytes: int | None,
        compat_names: bool,
        include: Iterable[str] | None,
        exclude: Iterable[str] | None,
        no_match: str,
        empty_input: str,
    ) -> None:
        if max_bytes is not None and max_bytes < 1:
            raise ValueError("max_bytes must be a positive integer")
        self.era, self.max_bytes, self.compat_names = era, max_bytes, compat_names
        self.include = None if include is None else [_canonical(name) for name in include]
        self.exclude = {_canonical(name) for name in exclude or ()}
        self.no_match, self.empty_input = no_match, empty_input

    def of(self, whole: bytes, is_cut: bool = False) -> Iterator[DetectionDict]:
        """At least one result, the likeliest first."""
        data = whole[: self.max_bytes]
        decision = _text.detect(data)
        language, mime_type = decision.text_language, decision.content_mime_detected

        def result(name: str | None, confidence: float) -> DetectionDict:
            return DetectionDict(
                encoding=name if self.compat_names or not name else _canonical(name),
                confidence=confidence if name else 0.0,
                language=language,
                mime_type=mime_type,
            )

        if not data:
            yield result(self._fallback(self.empty_input), _FALLBACK_CONFIDENCE)
            return
        if not decision.charset:
            yield result(None, 0.0)
            return
        # The bytes that were not seen may be more than ASCII.
        is_open = decision.charset == "US-ASCII" and (is_cut or len(data) < len(whole))
        first = "UTF-8" if is_open else decision.charset
        others = ((it["charset"], it["probability"]) for it in decision.candidates or ())
        seen = set()
        for charset, confidence in chain([(first, decision.confidence or 0.0)], others):
            try:
                name = self._name(charset, data)
            except LookupError:
                if charset == first:
                    yield result(None, 0.0)
                    return
                continue
            if name and name not in seen:
                seen.add(name)
                yield result(name, confidence)
        if not seen:
            yield result(self._fallback(self.no_match), _FALLBACK_CONFIDENCE)

    def _allows(self, name: str) -> bool:
        codec = _canonical(name)
        is_included = self.include is None or codec in self.include
        return is_included and codec not in self.exclude and bool(self.era & _era(codec))

    def _fallback(self, name: str) -> str | None:
        codec = _canonical(name)
        is_barred = codec in self.exclude or (
            self.include is not None and codec not in self.include
        )
        return None if is_barred else name

    def _name(self, charset: str, data: bytes) -> str | None:
        """Raises LookupError if there is no decoder."""
        text, _ = _native.decode_as(data, charset)
        best = _names.closest(_names.of(charset), data, text)
        if self._allows(best):
            return best
        # Another codec that is allowed may give the same text.
        same = (text, data.decode(best, "replace"))
        others = filter(self._allows, chain(_names.of(charset), self.include or ["utf-8"]))
        return next((name for name in others if data.decode(name, "replace") in same), None)
