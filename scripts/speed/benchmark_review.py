"""Time `warcset review` on a made collection.

Usage: benchmark_review.py WARCSET DIR [MILLIONS]. Only 100,000 records are scanned. Their rows are
then repeated under other sites' names, and still lead to those records, so DIR needs about 100 MB.
DuckDB writes the table, which so has no checksums to check.
"""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import duckdb

ROWS = 100_000
SENTENCE = "Читальный зал открыт до восьми часов вечера, и мы получили новые книги."
REPEAT = """
COPY (
    SELECT records.* REPLACE (
        'c' || copy || url_host_name AS url_host_name,
        'c' || copy || url_host_registered_domain AS url_host_registered_domain
    )
    FROM range({copies}) AS copies(copy), read_parquet('{source}') AS records
) TO '{target}' (COMPRESSION zstd)
"""


def record(number: int) -> bytes:
    """Of a site's 200 captures, 2 are unsure, 7 have a false label and 1 is mojibake."""
    label, body = "utf-8", f"{SENTENCE} {number}".encode()
    if number % 200 < 2:
        label, body = "", b"Price: %d \xa4" % number
    elif number % 200 < 9:
        label, body = "iso-8859-1", f"{SENTENCE} {number}".encode("cp1251")
    elif number % 200 == 9:
        body = f"La bibliothÃ¨que est fermÃ©e cÃ´tÃ© de l'Ã©cole {number}".encode()
    head = f"HTTP/1.1 200 OK\r\nContent-Type: text/html; charset={label}\r\n\r\n"
    block = head.encode() + (b"<p>" + body) * (1 if number % 200 < 2 else 5)
    url = f"http://site-{number // 200}.example/section-{number % 7}/article-{number}.html"
    header = (
        f"WARC/1.1\r\nWARC-Type: response\r\nWARC-Date: 2010-01-01T00:00:00Z\r\n"
        f"WARC-Target-URI: {url}\r\nContent-Length: {len(block)}\r\n\r\n"
    )
    return header.encode() + block + b"\r\n\r\n"


def write_tables(warcset: str, root: Path, copies: int) -> Path:
    scan, tables = root / "scan", root / f"tables-{copies}"
    if not scan.exists():
        (root / "crawl.warc").write_bytes(b"".join(map(record, range(ROWS))))
        subprocess.run([warcset, "scan", root / "crawl.warc", "-o", scan], check=True)
    if not tables.exists():
        source = next(scan.glob("records/*.parquet"))
        shutil.copytree(scan, tables)
        target = tables / "records" / source.name
        duckdb.sql(REPEAT.format(copies=copies, source=source, target=target))
    return tables


def main() -> None:
    warcset, root = sys.argv[1], Path(sys.argv[2])
    copies = round(float(sys.argv[3] if sys.argv[3:] else 10) * 1e6 / ROWS)
    root.mkdir(parents=True, exist_ok=True)
    tables, page = write_tables(warcset, root, copies), root / "review.html"
    # GNU time, as a child's peak memory would start at this process's.
    timed = ["/usr/bin/time", "-f", "%e s, %U s of CPU, %M KB at most"]
    review = [warcset, "review", str(tables), "-o", str(page), "--json"]
    summary = json.loads(subprocess.check_output(timed + review))
    print(f"{copies * ROWS} rows, a page of {page.stat().st_size} bytes:", summary)


if __name__ == "__main__":
    main()
