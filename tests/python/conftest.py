import gzip
import subprocess
import sys
from pathlib import Path

import duckdb
import pytest

ROOT = Path(__file__).parents[2]
SAMPLE = ROOT / "datasets/sample.warc.gz"
COMMAND = Path(sys.executable).with_name("warcset")
RUSSIAN = "Добро пожаловать на сайт нашей библиотеки. Мы работаем каждый день."


def record(url, body, content_type="text/html", date="2004-05-06T07:08:09Z"):
    block = f"HTTP/1.1 200 OK\r\nContent-Type: {content_type}\r\n\r\n".encode() + body
    head = (
        f"WARC/1.1\r\nWARC-Type: response\r\nWARC-Target-URI: {url}\r\nWARC-Date: {date}\r\n"
        f"WARC-Record-ID: <urn:test:{url}>\r\nContent-Type: application/http; msgtype=response\r\n"
        f"Content-Length: {len(block)}\r\n\r\n"
    )
    return gzip.compress(head.encode() + block + b"\r\n\r\n", mtime=0)


def rows(relation):
    return relation.to_arrow_table().to_pylist()


@pytest.fixture(scope="session")
def scanned(tmp_path_factory):
    """The sample's rows with their texts, as the wheel's command writes them."""
    out = tmp_path_factory.mktemp("out")
    subprocess.run([COMMAND, "scan", SAMPLE, "-o", out, "--text"], check=True)
    return rows(
        duckdb.sql(f"""
            SELECT r.*, t.text FROM '{out}/records/*.parquet' r
            LEFT JOIN '{out}/text/*.parquet' t USING (warc_record_index)
            ORDER BY warc_record_index""")
    )


@pytest.fixture
def damaged(tmp_path):
    """Three pages, with junk before the last."""
    pages = [record(f"http://a.example/{n}", b"<p>page %d" % n) for n in range(3)]
    (path := tmp_path / "damaged.warc.gz").write_bytes(b"".join([*pages[:2], b"?" * 99, pages[2]]))
    return path
