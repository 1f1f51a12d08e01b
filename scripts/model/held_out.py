"""Write pages made of the text that training held out, with their labels, for `warcset eval`.

Run it through scripts/held-out-pages. Each condition gets an archive of its own.
"""

import gzip
import math
import random
import sys
import unicodedata
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

import ngrams
import sources

PAGES_PER_PAIR = 24
SHORT_BYTES = 32
CODECS = {
    "EUC-KR": "cp949",
    "macintosh": "mac_roman",
    "Shift_JIS": "cp932",
    "windows-874": "cp874",
    "x-mac-cyrillic": "mac_cyrillic",
}
# These need a font to say where they apply, or presentation forms that plain text lacks.
LEFT_OUT = {"TAM", "IBM864"}
PLAIN_SIGNS = str.maketrans("’‘“”„–—…șțیک", '\'\'"""--.şţيك')
FOOTERS = ["", "", "", "© 2004 Example", "Home » News", "12 € · 20 °C", "Example®"]
TONES = "\u0300\u0301\u0303\u0309\u0323"


class Page(NamedTuple):
    tld: str
    encoding: str
    body: bytes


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


def encodable(lines: list[str], encoding: str) -> Iterator[bytes]:
    for line in map(loose_tones, lines) if encoding == "windows-1258" else lines:
        for form in (line, line.translate(PLAIN_SIGNS)):
            try:
                yield encoder(encoding)(form)
                break
            except UnicodeError:
                continue


def pages(text_cache: Path, rng: random.Random) -> Iterator[Page]:
    """Common encodings get more pages, though far fewer more than on the web."""
    for tag, _, _, tlds, encodings in ngrams.rows("languages.tsv")[:-1]:
        held_out = sources.text(text_cache, tag)[1]
        for encoding, cost in (cell.split(":") for cell in encodings.split()):
            lines = [] if encoding in LEFT_OUT else list(encodable(held_out, encoding))
            if len(lines) < max(1, len(held_out) // 2):
                continue
            footers = list(encodable(FOOTERS, encoding))
            for _ in range(math.ceil(PAGES_PER_PAIR * math.exp(-float(cost) / 2))):
                chosen = rng.sample(lines, min(len(lines), rng.choice([1, 2, 4, 8, 16])))
                body = b"<html><body><p>%s</p>\n<p>%s" % (b"\n".join(chosen), rng.choice(footers))
                if not body.isascii():
                    yield Page(rng.choice([*tlds.split()[:1], "com"]), encoding, body)


def shortened(body: bytes) -> bytes:
    non_ascii = [at for at, byte in enumerate(body) if byte > 127][SHORT_BYTES:]
    return body[: non_ascii[0]] if non_ascii else body


def conditions(page: Page, rng: random.Random) -> Iterator[tuple[str, str, bytes]]:
    """Each condition's name, charset parameter and body."""
    yield "bare", "", page.body
    yield "short", "", shortened(page.body)
    yield "declared", page.encoding, shortened(page.body)
    if shortened(page.body) != page.body:
        yield "mislabelled", rng.choice(["ISO-8859-1", "UTF-8"]), page.body


def member(url: str, label: str, body: bytes) -> bytes:
    parameter = f"; charset={label}" if label else ""
    block = f"HTTP/1.1 200 OK\r\nContent-Type: text/html{parameter}\r\n\r\n".encode() + body
    fields = f"WARC-Type: response\r\nWARC-Target-URI: {url}\r\nContent-Length: {len(block)}"
    return gzip.compress(f"WARC/1.0\r\n{fields}\r\n\r\n".encode() + block + b"\r\n\r\n", mtime=0)


def main() -> None:
    text_cache, output = map(Path, sys.argv[1:])
    sources.fetch_lingua(text_cache)
    rng = random.Random(1)
    archives: dict[str, list[tuple[bytes, str]]] = {}
    for serial, page in enumerate(pages(text_cache, rng)):
        url = f"http://held-out-{serial}.{page.tld}/"
        for name, label, body in conditions(page, rng):
            row = f"{url}\t{page.encoding}\n"
            archives.setdefault(name, []).append((member(url, label, body), row))
    output.mkdir(parents=True, exist_ok=True)
    for name, entries in archives.items():
        (output / f"{name}.warc.gz").write_bytes(b"".join(entry[0] for entry in entries))
        (output / f"{name}.tsv").write_text("url\tencoding\n" + "".join(e[1] for e in entries))


if __name__ == "__main__":
    main()
