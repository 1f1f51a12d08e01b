"""Write the other shapes of crawl that docs/performance.md times: make_workloads.py WARC DIR.

It needs the packages of `scripts/venv dev`.
"""

import gzip
import random
import sys
from collections.abc import Iterator
from pathlib import Path

import pyarrow as pa
from fastwarc.warc import ArchiveIterator, WarcRecordType

TINY_RECORDS = 1_000_000
MEDIA_SIZES = [20_000] * 3000 + [300_000] * 300 + [20_000_000] * 8
Response = tuple[str, bytes]


def responses(archive: str) -> Iterator[Response]:
    for record in ArchiveIterator(archive, record_types=WarcRecordType.response, parse_http=False):
        yield str(record.headers.get("WARC-Target-URI")), record.reader.read()


def http(content_type: str, body: bytes) -> bytes:
    return f"HTTP/1.1 200 OK\r\nContent-Type: {content_type}\r\n\r\n".encode() + body


def tiny() -> Iterator[Response]:
    for n in range(TINY_RECORDS):
        body = f"<p>Número {n}".encode()
        yield f"http://site-{n % 5000}.example/{n}", http("text/html; charset=utf-8", body)


def media() -> Iterator[Response]:
    rng = random.Random(1)
    for n, size in enumerate(rng.sample(MEDIA_SIZES, len(MEDIA_SIZES))):
        yield f"http://example.com/{n}", http("image/jpeg", b"\xff\xd8\xff" + rng.randbytes(size))


def warc(response: Response) -> bytes:
    url, block = response
    head = (
        "WARC/1.0\r\nWARC-Type: response\r\nWARC-Date: 2004-05-06T07:08:09Z\r\n"
        f"WARC-Target-URI: {url}\r\nContent-Length: {len(block)}\r\n\r\n"
    )
    return head.encode() + block + b"\r\n\r\n"


def arc(response: Response) -> bytes:
    url, block = response
    return f"{url} 192.0.2.1 20040506070809 text/html {len(block)}\n".encode() + block + b"\n"


def deflate(record: bytes) -> bytes:
    return gzip.compress(record, 6)


def main() -> None:
    pages, folder = list(responses(sys.argv[1])), Path(sys.argv[2])
    workloads = {
        "plain.warc": map(warc, pages),
        "whole.warc.gz": iter([deflate(b"".join(map(warc, pages)))]),
        "pages.warc.zst": (pa.compress(warc(page), "zstd", asbytes=True) for page in pages),
        "pages.arc.gz": map(deflate, map(arc, pages)),
        "tiny.warc.gz": map(deflate, map(warc, tiny())),
        "media.warc": map(warc, media()),
        "media.warc.gz": map(deflate, map(warc, media())),
    }
    folder.mkdir(parents=True, exist_ok=True)
    for name, records in workloads.items():
        with (folder / name).open("wb") as file:
            file.writelines(records)


if __name__ == "__main__":
    main()
