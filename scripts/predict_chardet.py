#!/usr/bin/env python3
"""Prints chardet's answers as a table for `warcset eval --predictions chardet=FILE`.

Takes WARC or ARC files, or a folder with one subfolder for each encoding. Needs chardet and warcio.
"""

import argparse
import csv
import sys
from collections.abc import Iterator
from pathlib import Path

import chardet
from warcio.archiveiterator import ArchiveIterator

# The URL, the time and the digest.
Key = tuple[str, str, str]


def captures(archive: Path) -> Iterator[tuple[Key, bytes]]:
    with archive.open("rb") as stream:
        for record in ArchiveIterator(stream, arc2warc=True):
            if record.rec_type in ("response", "resource", "conversion"):
                field = record.rec_headers.get_header
                # warcset has no digest for an ARC record, though warcio makes one up.
                digest = "" if ".arc" in archive.suffixes else field("WARC-Payload-Digest", "")
                key = (field("WARC-Target-URI", ""), field("WARC-Date", ""), digest)
                yield key, record.content_stream().read()


def files(suite: Path) -> Iterator[tuple[Key, bytes]]:
    for path in sorted(suite.glob("*/**/*")):
        if path.is_file():
            yield (path.relative_to(suite).as_posix(), "", ""), path.read_bytes()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("inputs", nargs="+", type=Path, metavar="INPUT")
    table = csv.writer(sys.stdout, delimiter="\t", lineterminator="\n")
    inputs = parser.parse_args().inputs
    table.writerow(["url", "fetch_time", "content_digest", "encoding"])
    for path in inputs:
        for key, body in files(path) if path.is_dir() else captures(path):
            if key[0]:
                table.writerow([*key, chardet.detect(body)["encoding"]])


if __name__ == "__main__":
    main()
