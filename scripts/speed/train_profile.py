"""Run an instrumented warcset on made crawls, for profile-guided optimisation.

Usage: train_profile.py [WARCSET]. The crawls are made from the sample, with no other package.
"""

import gzip
import json
import random
import subprocess
import sys
import tempfile
import uuid
from pathlib import Path

SAMPLE = Path(__file__).parents[2] / "datasets/sample.warc.gz"
CAPTURES = 20_000
# One page in so many is long, and is made of this many of the sample's.
LONG_PAGES, PIECES = 50, 300
SAMPLE_COPIES = 60


def member(kind: str, url: str, block: bytes, own_id: int, capture_id: int) -> bytes:
    fields = {
        "WARC-Type": kind,
        "WARC-Date": "2020-01-02T03:04:05Z",
        "WARC-Record-ID": f"<{uuid.UUID(int=own_id).urn}>",
        "WARC-Concurrent-To": f"<{uuid.UUID(int=capture_id).urn}>",
        "WARC-Target-URI": url,
        "Content-Length": len(block),
    }
    header = "".join(f"{name}: {value}\r\n" for name, value in fields.items())
    return gzip.compress(f"WARC/1.1\r\n{header}\r\n".encode() + block + b"\r\n\r\n", 6)


def modern_crawl(pages: list[str]) -> bytes:
    """UTF-8 pages, mostly short, each with its request and metadata."""
    rng, members = random.Random(0), []
    for number in range(CAPTURES):
        body = "".join(rng.choices(pages, k=3 if number % LONG_PAGES else PIECES)).encode()
        head = f"HTTP/1.1 200 OK\r\nContent-Length: {len(body)}\r\nContent-Type: text/html"
        label = "; charset=utf-8" if number % 5 else ""
        blocks = {
            "response": f"{head}{label}\r\n\r\n".encode() + body,
            "request": b"GET / HTTP/1.1\r\nAccept: */*\r\n\r\n",
            "metadata": b"fetchTimeMs: 80\r\ncharset-detected: UTF-8\r\n",
        }
        url, capture_id = f"http://invented-{number}.org/", rng.getrandbits(120)
        for at, (kind, block) in enumerate(blocks.items()):
            members.append(member(kind, url, block, capture_id + at, capture_id))
    return b"".join(members)


def main(warcset: str = "warcset") -> None:
    def run(*arguments: str | Path) -> bytes:
        return subprocess.run([warcset, *arguments], check=True, stdout=subprocess.PIPE).stdout

    rows = map(json.loads, run("export", SAMPLE, "--kind", "html", "-o", "-").splitlines())
    pages = [row["text"] for row in rows if not row["repair"]]
    with tempfile.TemporaryDirectory() as scratch:
        modern, legacy, out = (Path(scratch, name) for name in ("a.warc.gz", "b.warc.gz", "out"))
        modern.write_bytes(modern_crawl(pages))
        legacy.write_bytes(SAMPLE.read_bytes() * SAMPLE_COPIES)
        # Code that no run reaches is optimised for size, so each main job gets one.
        for flags in ([], ["--text=visible", "--repair", "--language"]):
            run("scan", modern, legacy, "-o", out, "--threads", "1", *flags)
        run("merge", out, "-o", Path(scratch, "merged"), "--threads", "1")


if __name__ == "__main__":
    main(*sys.argv[1:])
