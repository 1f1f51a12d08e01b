"""Running the binary, and reading what it wrote."""

import json
import os
import random
import subprocess
from pathlib import Path

import pyarrow.dataset

ROOT = Path(__file__).resolve().parents[2]
WARCSET = str(Path(os.environ.get("WARCSET", ROOT / "target/debug/warcset")).resolve())
SAMPLE = (ROOT / "datasets/sample.warc.gz").read_bytes()
KEY, SECRET = "test-key-id", "test-secret-key"


def record(number, body, kind="text/html"):
    head = (
        f"WARC/1.1\r\nWARC-Type: resource\r\nWARC-Target-URI: http://example.org/{number}\r\n"
        f"WARC-Date: 2020-01-01T00:00:00Z\r\nWARC-Record-ID: <urn:x:{number}>\r\n"
        f"Content-Type: {kind}\r\nContent-Length: {len(body)}\r\n\r\n"
    )
    return head.encode() + body + b"\r\n\r\n"


def small_archives(count):
    """What `FaultyServer.urls` names."""
    return {f"{number:03}.warc": record(number, b"x") for number in range(count)}


def large_archive(kind="text/html"):
    """40 MB, which is more than is cached, with a page after each image."""
    noise = random.Random(1)
    return b"".join(
        record(n, noise.randbytes(200_000), "image/png") + record(n, f"<p>page {n}".encode(), kind)
        for n in range(200)
    )


def warcset(*arguments, code=0):
    done = subprocess.run(
        [WARCSET, *map(str, arguments)], capture_output=True, text=True, timeout=300
    )
    assert done.returncode == code, done.stderr
    return done


def scan(*arguments, code=0):
    return json.loads(warcset("scan", "--json", *arguments, code=code).stdout)


def rows(output, table="records", filesystem=None):
    found = pyarrow.dataset.dataset(f"{output}/{table}", filesystem=filesystem).to_table()
    return sorted(found.to_pylist(), key=lambda r: (r["warc_filename"], r.get("warc_record_index")))


def local_rows(folder, files):
    (folder / "in").mkdir()
    for name, data in files.items():
        (folder / "in" / name).write_bytes(data)
    scan(folder / "in", "--base", folder / "in", "-o", folder / "local")
    found = rows(folder / "local")
    assert found
    return found
