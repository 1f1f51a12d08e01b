"""Encode text in the encodings of data/languages.tsv."""

import unicodedata
from collections.abc import Callable
from functools import cache

import ngrams

CODECS = {
    "Big5": "big5hkscs",
    "EUC-KR": "cp949",
    "macintosh": "mac_roman",
    "Shift_JIS": "cp932",
    "windows-874": "cp874",
    "x-mac-cyrillic": "mac_cyrillic",
}
PLAIN_SIGNS = str.maketrans("’‘“”„–—…șțیک", '\'\'"""--.şţيك')
TONES = "\u0300\u0301\u0303\u0309\u0323"


@cache
def encoder(encoding: str) -> Callable[[str], bytes]:
    """Raises UnicodeError for text that the encoding cannot hold."""
    path = ngrams.DATA / "tables" / f"{encoding}.tsv"
    if not path.exists():
        return lambda text: text.encode(CODECS.get(encoding, encoding))
    table = {chr(code): bytes([code]) for code in range(128)}
    for key, points in (line.split("\t") for line in path.read_text().splitlines()[::-1]):
        text = "".join(chr(int(point, 16)) for point in points.split())
        if not text.isascii():
            table[text] = bytes.fromhex(key)

    def encode(text: str) -> bytes:
        encoded, at = b"", 0
        while at < len(text):
            length = next((n for n in range(5, 0, -1) if text[at : at + n] in table), 0)
            if not length:
                raise UnicodeError(text[at])
            encoded, at = encoded + table[text[at : at + length]], at + length
        return encoded

    return encode


def loose_tones(line: str) -> str:
    """windows-1258 writes most Vietnamese tones as marks of their own."""

    def split(letter: str) -> str:
        marks = unicodedata.normalize("NFD", letter)
        base = unicodedata.normalize("NFC", "".join(m for m in marks if m not in TONES))
        return base + "".join(m for m in marks if m in TONES)

    return "".join(c if c.encode("cp1258", "ignore") else split(c) for c in line)


def encode(text: str, encoding: str) -> bytes | None:
    """With plainer signs where the encoding lacks the text's own. None if it lacks a letter."""
    text = loose_tones(text) if encoding == "windows-1258" else text
    for form in (text, text.translate(PLAIN_SIGNS)):
        try:
            return encoder(encoding)(form)
        except UnicodeError:
            continue
    return None
