"""The captures that are replayed, and the words that each must show."""

import base64
import csv
import gzip
import hashlib
import re
from pathlib import Path

from warcio import ArchiveIterator

DATASETS = Path(__file__).parents[2] / "datasets"
SAMPLE = DATASETS / "sample.warc.gz"
SITE = "http://library.example"
FIRST, LATER = "20040506070809", "20120102030405"
RUSSIAN = "С понедельника читальный зал работает до восьми часов вечера."
KOREAN = "시립 도서관은 일요일을 빼고 날마다 문을 엽니다." * 3
JAPANESE = "図書館には社会や自然の写真集、車の雑誌、辞書もあります。"
FRENCH = "La bibliothèque est fermée à côté de l'école, où les élèves déjeunent."
LIE, TRUTH = "text/html; charset=iso-8859-1", "text/html; charset=windows-1251"
SCRIPTS = "<script src=/fr.js></script><script src=/ru.js></script>"


def page(text, codec="cp1251", head=""):
    return f"<html><head>{head}</head><body><p>{text}</p></body></html>".encode(codec)


def script(text, codec):
    return f'document.body.append(new Text("{text} "))'.encode(codec)


def date(time):
    return "{}{}-{}-{}T{}:{}:{}Z".format(*(time[at : at + 2] for at in range(0, 14, 2)))


def record(path, content_type, body, *, status="200 OK", revisits=None, more="", fields=()):
    time = LATER if revisits else FIRST
    block = f"HTTP/1.1 {status}\r\nContent-Type: {content_type}\r\n{more}\r\n".encode()
    block += b"" if revisits else body
    fields = {
        "WARC-Type": "revisit" if revisits else "response",
        "WARC-Record-ID": f"<urn:test:{time}{path}>",
        "WARC-Target-URI": SITE + path,
        "WARC-Date": date(time),
        "WARC-Payload-Digest": "sha1:" + base64.b32encode(hashlib.sha1(body).digest()).decode(),
        "Content-Type": "application/http; msgtype=response",
        "Content-Length": len(block),
        **dict(fields),
    }
    if revisits:
        fields |= {"WARC-Refers-To-Target-URI": SITE + revisits, "WARC-Refers-To-Date": date(FIRST)}
    header = "".join(f"{name}: {value}\r\n" for name, value in fields.items())
    return gzip.compress(f"WARC/1.0\r\n{header}\r\n".encode() + block + b"\r\n\r\n")


FALSE_META = page(RUSSIAN + "5", head="<meta charset=utf-8>")
IDENTIFIED = {"WARC-Identified-Payload-Type": "text/html", "WARC-JSON-Metadata": '{"a":1}'}
MADE = b"".join(
    [
        record("/", LIE, page(f"<h1>Районная библиотека</h1>{RUSSIAN}{SCRIPTS}")),
        record("/fr.js", "text/javascript", script(FRENCH, "cp1252")),
        record("/ru.js", "text/javascript", script("Новые книги уже на полках.", "cp1251")),
        record("/identified", LIE, page(RUSSIAN + "1"), fields=IDENTIFIED),
        record("/johab", LIE, page(KOREAN, "johab")),
        record("/johab", LIE, page(KOREAN, "johab"), revisits="/johab"),
        record("/gzip", LIE, gzip.compress(page(RUSSIAN)), more="Content-Encoding: gzip\r\n"),
        record("/changed", TRUTH, page(RUSSIAN + "2")),
        record("/changed", LIE, page(RUSSIAN + "2"), revisits="/changed"),
        record("/missing", LIE, page(RUSSIAN + "3"), status="404 Not Found"),
        record("/list?a[]=1|100%", LIE, page(RUSSIAN + "4")),
        record("/meta", TRUTH, FALSE_META),
        record("/copy", TRUTH, FALSE_META, revisits="/meta"),
        record("/escapes", "text/html; charset=iso-2022-jp", page(JAPANESE, "iso-2022-jp")),
    ]
)
# By time and URL.
MADE_PAGES = {
    (time, SITE + path): words
    for time, path, words in [
        (FIRST, "/", [RUSSIAN, FRENCH, "Новые книги"]),
        (FIRST, "/identified", [RUSSIAN + "1"]),
        (FIRST, "/johab", [KOREAN]),
        (LATER, "/johab", [KOREAN]),
        (FIRST, "/gzip", [RUSSIAN]),
        (LATER, "/changed", [RUSSIAN + "2"]),
        (FIRST, "/missing", [RUSSIAN + "3"]),
        (FIRST, "/list?a[]=1|100%", [RUSSIAN + "4"]),
        (FIRST, "/meta", [RUSSIAN + "5"]),
        (LATER, "/copy", [RUSSIAN + "5"]),
        (FIRST, "/escapes", [JAPANESE]),
    ]
}


def table(name, key):
    with (DATASETS / "sample" / name).open(encoding="utf-8", newline="") as file:
        rows = csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
        return {row[key]: row for row in rows}


def sample_pages():
    """Each site's front page."""
    sites, texts, pages = table("sites.tsv", "host"), table("texts.tsv", "language"), {}
    with SAMPLE.open("rb") as file:
        for capture in ArchiveIterator(file):
            url = capture.rec_headers.get("WARC-Target-URI", "")
            site = sites.get(url.removeprefix("http://").removesuffix("/"))
            if site and capture.rec_type == "response":
                time = re.sub(r"\D", "", capture.rec_headers["WARC-Date"])
                pages[time, url] = [texts[site["language"]][part] for part in ("title", "news")]
    assert len(pages) == len(sites)
    return pages
