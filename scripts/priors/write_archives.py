"""Write the hard pages as archives, with their labels, for `warcset eval`.

Run it through held-out-pages. Pages without a label, with a true one and with a false one
each get an archive.
"""

import gzip
import sys
from collections.abc import Iterable
from pathlib import Path

from pages import Page, pages

PAGES = 6000


def member(url: str, page: Page) -> bytes:
    block = f"HTTP/1.1 200 OK\r\nContent-Type: {page.content_type}\r\n\r\n".encode() + page.body
    fields = f"WARC-Type: response\r\nWARC-Target-URI: {url}\r\nContent-Length: {len(block)}"
    return gzip.compress(f"WARC/1.0\r\n{fields}\r\n\r\n".encode() + block + b"\r\n\r\n", mtime=0)


def write(output: Path, all_pages: Iterable[Page]) -> None:
    archives: dict[str, list[tuple[str, Page]]] = {}
    for serial, page in enumerate(all_pages):
        # A host for each, so that none is evidence for another.
        url = f"http://page-{serial}.{page.tld}/{page.kind}/{page.damage}"
        archives.setdefault(page.label.replace(" ", "-"), []).append((url, page))
    output.mkdir(parents=True, exist_ok=True)
    for name, entries in archives.items():
        (output / f"{name}.warc.gz").write_bytes(b"".join(member(*entry) for entry in entries))
        rows = "".join(f"{url}\t{page.encoding}\n" for url, page in entries)
        (output / f"{name}.tsv").write_text(f"url\tencoding\n{rows}")


if __name__ == "__main__":
    write(Path(sys.argv[2]), pages(Path(sys.argv[1]), "report", PAGES))
