#!/usr/bin/env python3
"""Write the sample archive and its true encodings from the texts and sites in datasets/sample."""

import argparse
import base64
import csv
import gzip
import hashlib
import json
import uuid
from dataclasses import dataclass, field
from pathlib import Path

ROOT = Path(__file__).parents[2]
TABLES = ROOT / "crates/warcset-charset/data/tables"
PYTHON_NAMES = {"x-mac-cyrillic": "mac_cyrillic", "windows-874": "cp874"}
REVISIT = "http://netpreserve.org/warc/1.1/revisit/identical-payload-digest"
PIXEL = bytes.fromhex(
    "47494638396101000100800000000000ffffff21f90401000000002c00000000010001000002024401003b"
)
Fields = dict[str, str]


def read_rows(name: str) -> list[Fields]:
    with (ROOT / "datasets/sample" / name).open(encoding="utf-8", newline="") as file:
        rows = csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
        return [{key: "" if cell == "-" else cell for key, cell in row.items()} for row in rows]


def encode(text: str, encoding: str) -> bytes:
    table = TABLES / f"{encoding}.tsv"
    if not table.exists():
        return text.encode(PYTHON_NAMES.get(encoding, encoding))
    keys = {chr(byte): bytes([byte]) for byte in range(128)}
    for line in table.read_text().splitlines():
        key, points = line.split("\t")
        keys.setdefault("".join(chr(int(p, 16)) for p in points.split()), bytes.fromhex(key))
    longest, encoded = max(map(len, keys)), b""
    while text:
        piece = next((text[:n] for n in range(longest, 0, -1) if text[:n] in keys), None)
        if piece is None:
            raise ValueError(f"{encoding} lacks {text[0]!r}")
        encoded, text = encoded + keys[piece], text[len(piece) :]
    return encoded


def head(first_line: str, fields: Fields) -> bytes:
    lines = [first_line, *(f"{name}: {value}" for name, value in fields.items()), "", ""]
    return "\r\n".join(lines).encode()


def digest(body: bytes) -> str:
    return "sha1:" + base64.b32encode(hashlib.sha1(body).digest()).decode()


@dataclass
class Archive:
    year: int = 2024
    members: list[bytes] = field(default_factory=list)
    labels: dict[str, str] = field(default_factory=dict)

    def record(self, kind: str, fields: Fields, block: bytes) -> Fields:
        number = len(self.members)
        fields = {
            "WARC-Type": kind,
            "WARC-Record-ID": f"<{uuid.uuid5(uuid.NAMESPACE_URL, f'sample/{number}').urn}>",
            "WARC-Date": f"{self.year}-06-15T12:{number // 60:02}:{number % 60:02}Z",
            **fields,
            "Content-Length": str(len(block)),
        }
        self.members.append(gzip.compress(head("WARC/1.1", fields) + block + b"\r\n\r\n", mtime=0))
        return fields

    def response(self, url: str, content_type: str, body: bytes, encoding: str = "") -> Fields:
        if encoding:
            self.labels[url] = "US-ASCII" if body.isascii() and b"\x1b" not in body else encoding
        http = {"Content-Type": content_type, "Content-Length": str(len(body))}
        fields = {
            "WARC-Target-URI": url,
            "WARC-Payload-Digest": digest(body),
            "Content-Type": "application/http; msgtype=response",
        }
        return self.record("response", fields, head("HTTP/1.1 200 OK", http) + body)

    def neighbour(self, capture: Fields, kind: str, content_type: str, block: bytes) -> None:
        fields = {
            "WARC-Target-URI": capture["WARC-Target-URI"],
            "WARC-Concurrent-To": capture["WARC-Record-ID"],
            "Content-Type": content_type,
        }
        self.record(kind, fields, block)

    def revisit(self, original: Fields, *, refers_to: bool) -> None:
        fields = {name: original[name] for name in ("WARC-Target-URI", "WARC-Payload-Digest")}
        fields |= {"WARC-Profile": REVISIT, "Content-Type": "application/http; msgtype=response"}
        if refers_to:
            fields["WARC-Refers-To"] = original["WARC-Record-ID"]
            fields["WARC-Refers-To-Target-URI"] = original["WARC-Target-URI"]
            fields["WARC-Refers-To-Date"] = original["WARC-Date"]
        self.record("revisit", fields, head("HTTP/1.1 200 OK", {"Content-Type": "text/html"}))


def page(title: str, text: str, label: str = "", links: str = "") -> str:
    meta = f'<meta http-equiv="Content-Type" content="text/html; charset={label}">\n'
    return (
        f"<html>\n<head>\n{meta if label else ''}<title>{title}</title>\n{links}</head>\n"
        f"<body>\n<h1>{title}</h1>\n<p>{text}</p>\n</body>\n</html>\n"
    )


def add_site(archive: Archive, site: Fields, text: Fields) -> Fields:
    """Returns the record of the site's front page."""
    archive.year = int(site["year"])
    encoding, title, extras = site["encoding"], text["title"], site["extras"].split(",")

    def add(path: str, content_type: str, body: str) -> Fields:
        url = f"http://{site['host']}/{path}"
        return archive.response(url, content_type, encode(body, encoding), encoding)

    html = "text/html" + (f"; charset={site['http_label']}" if site["http_label"] else "")
    links = ""
    if "assets" in extras:
        # The sheet comes before the page that lends it an encoding, and the script after it.
        links = '<link rel="stylesheet" href="site.css">\n<script src="site.js"></script>\n'
        add("site.css", "text/css", f'h1:after {{ content: "{title}" }}\n')
    front = add("", html, page(title, text["news"], site["meta_label"], links))
    request = head("GET / HTTP/1.1", {"Host": site["host"], "Accept-Charset": "utf-8, *;q=0.5"})
    archive.neighbour(front, "request", "application/http; msgtype=request", request)
    if archive.year >= 2018:
        guess = f"charset-detected: {encoding}\r\n".encode()
        archive.neighbour(front, "metadata", "application/warc-fields", guess)
    add("about.html", html, page(title, text["about"], site["meta_label"]))
    if "assets" in extras:
        add("site.js", "application/javascript", f'document.title = "{title}";\n')
        archive.response(f"http://{site['host']}/pixel.gif", "image/gif", PIXEL)
    if "feed" in extras:
        channel = f"<title>{title}</title><description>{text['news']}</description>"
        feed = f'<rss version="2.0"><channel>{channel}</channel></rss>\n'
        declaration = f'<?xml version="1.0" encoding="{encoding}"?>\n'
        add("feed.xml", "application/rss+xml", declaration + feed)
    if "json" in extras:
        add("news.json", "application/json", json.dumps({title: text["news"]}, ensure_ascii=False))
    return front


def add_oddities(archive: Archive, texts: dict[str, Fields]) -> None:
    archive.year = 2015
    site, utf8 = "http://oddities.example", "text/html; charset=utf-8"
    french, russian, german = texts["fr"], texts["ru"], texts["de"]
    twice = page(german["title"], german["news"]).encode().decode("windows-1252").encode()
    archive.response(f"{site}/double.html", utf8, twice, "UTF-8")
    # No one encoding gives this page's text, so it has no label.
    before, after = page(russian["title"], russian["news"] + "</p>\n<p>@").encode().split(b"@")
    mixed = before + russian["about"].encode("windows-1251") + after
    archive.response(f"{site}/mixed.html", utf8, mixed)
    marked = "\ufeff" + page(french["title"], french["about"])
    archive.response(f"{site}/bom.html", "text/html", marked.encode(), "UTF-8")
    archive.response(f"{site}/utf-16.html", "text/html", marked.encode("utf-16le"), "UTF-16LE")
    notes = german["about"].encode("cp850")
    archive.response(f"{site}/liesmich.txt", "text/plain", notes, "IBM850")
    archive.response(f"{site}/image-as-page.html", "text/html", PIXEL)


def build() -> Archive:
    archive = Archive()
    info = b"software: make_sample.py\r\ndescription: Invented sites in many encodings\r\n"
    archive.record("warcinfo", {"Content-Type": "application/warc-fields"}, info)
    texts = {row["language"]: row for row in read_rows("texts.tsv")}
    fronts = [add_site(archive, site, texts[site["language"]]) for site in read_rows("sites.tsv")]
    add_oddities(archive, texts)
    archive.year = 2024
    for number, front in enumerate(fronts[:4]):
        archive.revisit(front, refers_to=number % 2 == 0)
    return archive


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Example: make_sample.py -o /tmp")
    parser.add_argument("-o", "--output", type=Path, default=ROOT / "datasets", help="a folder")
    output, archive = parser.parse_args().output, build()
    (output / "sample.warc.gz").write_bytes(b"".join(archive.members))
    rows = [("url", "encoding"), *archive.labels.items()]
    (output / "sample-labels.tsv").write_text("".join(f"{url}\t{name}\n" for url, name in rows))


if __name__ == "__main__":
    main()
