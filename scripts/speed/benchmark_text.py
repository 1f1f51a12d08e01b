"""Time `scan --text=visible` on any WARC, beside FastWARC with Resiliparse's extract_plain_text.

Run it through scripts/speed/benchmark-text. Each figure is the best of several rounds, on one
thread.
"""

import argparse
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
from benchmark import timed
from fastwarc.warc import ArchiveIterator, WarcRecordType
from resiliparse.extract.html2text import extract_plain_text
from resiliparse.parse.encoding import bytes_to_str, detect_encoding


def python_job(archive: Path, output: Path) -> None:
    """The text of each text response, into Parquet. Only markup is parsed."""
    urls, texts = [], []
    for record in ArchiveIterator(str(archive), record_types=WarcRecordType.response):
        mime_type = (record.http_content_type or "text/html").lower()
        is_markup = "html" in mime_type or "xml" in mime_type
        if is_markup or any(word in mime_type for word in ("text/", "json", "javascript")):
            body = record.reader.read()
            charset = record.http_charset or detect_encoding(body, from_html_meta=True)
            try:
                text = bytes_to_str(body, charset or "utf-8")
            except LookupError:  # Python lacks some of the names, such as windows-874.
                text = bytes_to_str(body)
            urls.append(record.headers.get("WARC-Target-URI"))
            texts.append(extract_plain_text(text) if is_markup else text)
    output.mkdir(parents=True, exist_ok=True)
    table = pa.table({"url": urls, "text": pa.array(texts, pa.large_string())})
    pq.write_table(table, output / "text.parquet", compression="zstd")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("archive", type=Path)
    parser.add_argument("--binary", default="target/release/warcset")
    parser.add_argument("--rounds", type=int, default=5)
    args = parser.parse_args()
    pa.set_cpu_count(1)
    records = ArchiveIterator(str(args.archive), parse_http=False)
    megabytes = sum(record.content_length for record in records) / 1e6

    with tempfile.TemporaryDirectory() as scratch:
        theirs, ours = Path(scratch, "python/text"), Path(scratch, "warcset/text")
        scan = [args.binary, "scan", args.archive, "-o", ours.parent, "--text=visible", "--force"]
        jobs: list[Callable[[], object]] = [
            lambda: python_job(args.archive, theirs),
            lambda: subprocess.run([*scan, "-j1"], check=True, stdout=subprocess.DEVNULL),
        ]
        # Rounds are interleaved, so that a busy spell slows both jobs alike.
        rounds = [[timed(job) for job in jobs] for _ in range(args.rounds)]
        columns = [pq.read_table(folder, columns=["text"])["text"] for folder in (theirs, ours)]

    print(f"{megabytes:.0f} MB of records\n{'':24}MB/CPU s  MB/wall s    texts  MB of text")
    names = ["FastWARC + Resiliparse", "warcset --text=visible"]
    for name, timings, texts in zip(names, zip(*rounds, strict=True), columns, strict=True):
        cpu, wall = min(t.cpu for t in timings), min(t.wall for t in timings)
        speeds = f"{megabytes / cpu:8.0f}{megabytes / wall:11.0f}"
        print(f"{name:24}{speeds}{len(texts):9}{texts.nbytes / 1e6:12.1f}")


if __name__ == "__main__":
    main()
