from pathlib import Path

import duckdb
import pyarrow as pa
import pytest
import warcset
from conftest import SAMPLE, record


def test_the_wheel_carries_the_extension(scanned):
    with pytest.raises(ValueError, match="allow_unsigned_extensions"):
        warcset.duckdb.load(duckdb.connect())
    connection = duckdb.connect(config={"allow_unsigned_extensions": True})
    warcset.duckdb.load(connection)
    count = connection.execute("SELECT count(*) FROM read_warcset(?)", [str(SAMPLE)])
    assert count.fetchall() == [(len(scanned),)]


def test_the_wheel_carries_the_notices():
    notices = Path(warcset.__file__).with_name("THIRD-PARTY-NOTICES.txt").read_text()
    for owed in ("MediaWiki", "Apache Arrow\nCopyright", "Eric Biggers", "Mozilla Foundation"):
        assert owed in notices


@pytest.mark.parametrize(
    ("inputs", "settings"),
    [
        ("crawl", {}),
        (["./crawl/a.warc.gz", "../here/crawl/b.warc.gz"], {"overrides": "rules.csv"}),
        ("crawl", {"base": "crawl"}),
        ([], {"inputs_from": "list.txt"}),
    ],
)
def test_a_relative_path_keeps_its_meaning_and_its_name(inputs, settings, tmp_path, monkeypatch):
    for place in ("there", "here"):
        (tmp_path / place / "crawl").mkdir(parents=True)
        monkeypatch.chdir(tmp_path / place)
        for name in "ab":
            pages = (
                record(f"http://{place}.example/", b"<p>caf\xe9") + record("http://a/", b"") * 2100
            )
            Path(f"crawl/{name}.warc.gz").write_bytes(pages)
    Path("list.txt").write_text("crawl/a.warc.gz\ncrawl/b.warc.gz\n")
    Path("rules.csv").write_text("url,charset\nhttp://here.example/,koi8-r\n")
    captures, stream = warcset.read(inputs, **settings), warcset.batches(inputs, **settings)
    before = pa.table(stream)
    monkeypatch.chdir(tmp_path / "there")
    assert pa.table(stream) == before
    assert [capture.url for capture in captures] == before["url"].to_pylist()
