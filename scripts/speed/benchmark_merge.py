"""Time `warcset merge` on made collections, beside DuckDB's sorted COPY of the same files.

Usage: benchmark_merge.py WARCSET DIR [MILLIONS...]. DIR needs about 1 GB for each million rows.
"""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

import duckdb

ROWS_PER_FILE = 100_000
SENTENCE = "Читальный зал открыт до восьми часов вечера, и мы получили новые книги."


def record(number: int) -> bytes:
    """Of 200 captures one is a doubtful page, one a sure legacy page, and ten are revisits.

    A fifth of all are on one giant site. FILE stands for the file's number.
    """
    host = "giant.com" if number // 200 % 5 == 0 else f"site-{number // 200}-GROUP.com"
    kind, label, body = "response", "; charset=utf-8", f"<p>Café {number}".encode()
    digest = f"{number}-FILE"
    if number % 200 == 0:
        label, body = "; charset=iso-8859-1", b"<p>\xd1"
    elif number % 200 == 1:
        label, body = "; charset=windows-1251", f"<p>{SENTENCE}".encode("cp1251")
    elif number % 20 == 2:
        kind, body, digest = "revisit", b"", f"{number + 1}-0000"
    block = f"HTTP/1.1 200 OK\r\nContent-Type: text/html{label}\r\n\r\n".encode() + body
    header = (
        f"WARC/1.1\r\nWARC-Type: {kind}\r\nWARC-Record-ID: <urn:made:FILE-{number}>\r\n"
        f"WARC-Date: 2010-01-01T00:00:00Z\r\nWARC-Target-URI: http://{host}/FILE/{number}\r\n"
        f"WARC-Payload-Digest: sha1:{digest}\r\nContent-Length: {len(block)}\r\n\r\n"
    )
    return header.encode() + block + b"\r\n\r\n"


def write_crawl(folder: Path, files: int) -> None:
    """Every other site lies in five files."""
    folder.mkdir(parents=True, exist_ok=True)
    template = b"".join(map(record, range(ROWS_PER_FILE)))
    for file in range(files):
        data = template.replace(b"FILE", b"%04d" % file).replace(b"GROUP", b"%d" % (file // 5))
        (folder / f"{file:04}.warc").write_bytes(data)


def run(*command: object) -> tuple[bytes, float, float, float]:
    """Its output, wall and CPU seconds, and peak MB."""
    start = time.perf_counter()
    with subprocess.Popen(list(map(str, command)), stdout=subprocess.PIPE) as child:
        assert child.stdout
        output = child.stdout.read()
        _, status, usage = os.wait4(child.pid, 0)
    if status:
        sys.exit(f"{command} failed")
    cpu = usage.ru_utime + usage.ru_stime
    return output, time.perf_counter() - start, cpu, usage.ru_maxrss / 1024


def sorted_copy(tables: Path, target: Path) -> float:
    database = duckdb.connect(config={"memory_limit": "1GB", "temp_directory": f"{target}.tmp"})
    rows = database.read_parquet(f"{tables}/records/*.parquet")
    start = time.perf_counter()
    rows.order("url_host_registered_domain").write_parquet(str(target), compression="zstd")
    return time.perf_counter() - start


def main() -> None:
    warcset, root = sys.argv[1], Path(sys.argv[2])
    sizes = [float(millions) for millions in sys.argv[3:]] or [1, 10]
    results = []
    for millions in sizes:
        work = root / f"{millions:g}"
        write_crawl(work / "crawl", round(millions * 1e6 / ROWS_PER_FILE))
        run(warcset, "scan", work / "crawl", "-o", work / "out")
        flags = ["-o", work / "merged", "--force", "--json"]
        results.append((work, *run(warcset, "merge", work / "out", *flags)))
    # DuckDB comes last, as a child's peak memory starts at its parent's.
    print("rows\tread again\tseconds\tCPU\tMB\trows/s\tDuckDB rows/s")
    for work, output, wall, cpu, peak in results:
        summary = json.loads(output)
        rows, theirs = summary["captures"], sorted_copy(work / "out", work / "sorted.parquet")
        figures = f"{wall:.1f}\t{cpu:.1f}\t{peak:.0f}\t{rows / wall:.0f}\t{rows / theirs:.0f}"
        print(f"{rows}\t{summary['read_again']}\t{figures}")


if __name__ == "__main__":
    main()
