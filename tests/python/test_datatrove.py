import bz2
import gzip
import json

import fsspec
from conftest import RUSSIAN, record
from datatrove.executor import LocalPipelineExecutor
from datatrove.pipeline.readers import WarcReader
from datatrove.pipeline.writers import JsonlWriter
from warcset.datatrove import WarcsetReader

PAGE = f"<html><body><p>{RUSSIAN}</p></body></html>"
ARCHIVE = b"".join(
    [
        record("http://a.example/utf8", PAGE.encode()),
        record("http://b.example/stray-byte", PAGE.encode().replace(b"</p>", b"\xff</p>")),
        record("http://c.example/fragment", f"<p>{RUSSIAN}".encode("koi8-r")),
        record("http://d.example/style", b"p { color: red }", "text/css"),
    ]
)


def run(reader, folder):
    pipeline = [reader, JsonlWriter(str(folder / "out"))]
    LocalPipelineExecutor(pipeline, logging_dir=str(folder / "logs")).run()
    lines = gzip.decompress((folder / "out/00000.jsonl.gz").read_bytes()).splitlines()
    return {document["metadata"]["url"]: document for document in map(json.loads, lines)}


def test_it_keeps_the_pages_that_warcreader_drops(tmp_path):
    (crawl := tmp_path / "crawl").mkdir()
    (crawl / "a.warc.gz").write_bytes(ARCHIVE)
    theirs = run(WarcReader(str(crawl)), tmp_path / "theirs")
    ours = run(WarcsetReader(str(crawl)), tmp_path / "ours")
    assert len(ours) == 3 and all(RUSSIAN in document["text"] for document in ours.values())
    assert set(theirs) < set(ours)
    same, mine = theirs["http://a.example/utf8"], ours["http://a.example/utf8"]
    assert (mine["id"], mine["text"]) == (same["id"], same["text"])
    assert same["metadata"].items() <= mine["metadata"].items()


def test_it_reads_from_any_file_system(tmp_path):
    fsspec.filesystem("memory").pipe("/crawl/a.warc.gz", ARCHIVE)
    documents = run(WarcsetReader("memory://crawl", kinds=["css"]), tmp_path)
    assert [document["text"] for document in documents.values()] == ["p { color: red }"]


def test_the_identified_type_says_what_is_html(tmp_path):
    def identified(url, body, served, found):
        field = f"\r\nWARC-Identified-Payload-Type: {found}\r\n".encode()
        return gzip.decompress(record(url, body.encode(), served)).replace(b"\r\n", field, 1)

    (crawl := tmp_path / "crawl").mkdir()
    (crawl / "a.warc").write_bytes(
        identified("http://a.example/page", PAGE, "text/plain", "text/html")
        + identified("http://a.example/data", '{"a": 1}', "text/html", "application/json")
    )
    ours = run(WarcsetReader(str(crawl)), tmp_path / "ours")
    theirs = run(WarcReader(str(crawl)), tmp_path / "theirs")
    assert list(ours) == list(theirs) == ["http://a.example/page"]


def test_compression_is_the_third_argument(tmp_path):
    (tmp_path / "a.warc.bz2").write_bytes(bz2.compress(gzip.decompress(ARCHIVE)))
    assert len(list(WarcsetReader(str(tmp_path)).run())) == 3
    (tmp_path / "a.warc.bz2").rename(tmp_path / "a")
    assert len(list(WarcsetReader(str(tmp_path), None, "bz2", 2).run())) == 2
