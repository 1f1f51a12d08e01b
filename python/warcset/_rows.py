"""Rows of `records` as objects. `warcset columns` says what each column means."""

from dataclasses import dataclass
from datetime import datetime, timedelta, timezone
from typing import Any, TypedDict

_EPOCH = datetime(1970, 1, 1, tzinfo=timezone.utc)


class Candidate(TypedDict):
    """An encoding, and the probability that it gives the right text."""

    charset: str
    probability: float


@dataclass(slots=True, repr=False)
class Decision:
    """The columns of `records` that bytes alone fill. Most are None if the bytes are not text."""

    charset: str | None
    """What gives the text that the author meant."""
    confidence: float | None
    """The probability that `charset` gives the right text."""
    charset_source: str | None
    candidates: list[Candidate] | None
    browser_charset: str | None
    """What Firefox would use, right or wrong."""
    browser_source: str | None
    browser_is_right: bool | None
    verdict: str | None
    language: str | None
    text_language: str | None
    content_kind: str
    content_mime_type: str | None
    content_mime_detected: str | None
    payload_bytes: int | None
    non_ascii_bytes: int | None
    is_utf8: bool | None
    bom_charset: str | None
    http_charset_label: str | None
    http_charset: str | None
    document_charset_label: str | None
    document_charset: str | None
    document_charset_offset: int | None
    font_face: str | None
    font_encoding: str | None
    tld_mode: str | None
    detected_charset: str | None
    detected_charset_generic: str | None
    decode_errors: int | None
    text_hash: int | None
    repair: list[str] | None
    repair_confidence: float | None
    flags: list[str]

    def __repr__(self) -> str:
        return _summary(self, "charset", "confidence", "charset_source", "browser_charset")


@dataclass(slots=True, repr=False)
class Capture(Decision):
    """A capture of an archive: every column of `records`, its payload and its text."""

    payload: bytes | None
    """With chunking and content encoding undone. None for a revisit."""
    text: str | None
    """What `warcset cat` prints. None if the capture is not text."""
    warc_filename: str
    warc_record_index: int
    warc_record_offset: int | None
    warc_record_length: int | None
    warc_type: str
    warc_record_urn: str | None
    role: str
    url: str | None
    url_host_name: str | None
    url_host_tld: str | None
    url_host_registered_domain: str | None
    fetch_time: datetime | None
    unreadable_date: str | None
    fetch_status: int | None
    content_digest: str | None
    content_truncated: str | None
    warc_refers_to_urn: str | None
    warc_refers_to_url: str | None
    warc_refers_to_date: datetime | None
    original_filename: str | None
    original_record_index: int | None
    referrer_url: str | None
    referrer_charset: str | None
    accept_charset: str | None
    crawler_charset: str | None
    http_head_hash: int | None
    open_to: list[str] | None
    sure_charset: str | None

    def __repr__(self) -> str:
        return _summary(self, "warc_record_index", "url", "content_kind", "charset", "confidence")


def capture(columns: dict[str, Any], payload: bytes | None, text: str | None) -> Capture:
    for name in ("fetch_time", "warc_refers_to_date"):
        if columns[name] is not None:
            columns[name] = _datetime(columns[name])
    return Capture(payload=payload, text=text, **columns)


def _datetime(microseconds: int) -> datetime:
    try:
        return _EPOCH + timedelta(microseconds=microseconds)
    except OverflowError:
        # A record may be dated in the year 0, which Python does not have.
        return (datetime.min if microseconds < 0 else datetime.max).replace(tzinfo=timezone.utc)


def _summary(row: Decision, *names: str) -> str:
    shown = ", ".join(f"{name}={getattr(row, name)!r}" for name in names)
    return f"{type(row).__name__}({shown}, ...)"
