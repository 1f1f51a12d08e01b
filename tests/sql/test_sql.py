"""Runs the views and every query in DuckDB, on a scan of the sample."""

import csv
import os
import subprocess
from collections import Counter
from pathlib import Path
from urllib.parse import urlsplit

import duckdb
import pyarrow.parquet
import pytest
from warcio.archiveiterator import ArchiveIterator

ROOT = Path(__file__).resolve().parents[2]
SQL = ROOT / "pipelines/sql"
WARCSET = Path(os.environ.get("WARCSET", ROOT / "target/debug/warcset")).resolve()
DATASETS = ROOT / "datasets"
RUSSIAN = "Мы получили новые книги по истории нашего города и подшивки старых газет."


def scan(output, *inputs, code=0):
    command = [WARCSET, "scan", *inputs, "--base", inputs[0].parent, "-o", output]
    assert subprocess.run(command, capture_output=True).returncode == code
    return views(output)


def merge(output, merged):
    subprocess.run([WARCSET, "merge", output, "-o", merged], capture_output=True, check=True)
    return views(merged)


def views(output):
    database = duckdb.connect()
    database.execute("SET VARIABLE output = ?", [str(output)])
    database.execute((SQL / "views.sql").read_text())
    return database


@pytest.fixture(scope="module")
def sample(tmp_path_factory):
    return scan(tmp_path_factory.mktemp("it's out"), DATASETS / "sample.warc.gz")


def query(database, name):
    return database.execute((SQL / "queries" / f"{name}.sql").read_text()).fetchall()


def record(kind, url, year, body=b"", **fields):
    fields = {"Type": kind, "Target_URI": url, "Date": f"{year}-01-01T00:00:00Z", **fields}
    lines = [f"WARC-{name.replace('_', '-')}: {value}\r\n" for name, value in fields.items()]
    head = f"WARC/1.1\r\n{''.join(lines)}Content-Length: {len(body)}\r\n\r\n"
    return head.encode() + body + b"\r\n\r\n"


def test_every_query_has_a_test():
    assert {f"test_{path.stem}" for path in (SQL / "queries").iterdir()} <= globals().keys()


def test_the_folder_is_out_unless_named(tmp_path, monkeypatch):
    scan(tmp_path / "out", DATASETS / "sample.warc.gz")
    monkeypatch.chdir(tmp_path)
    database = duckdb.connect().execute((SQL / "views.sql").read_text())
    assert database.execute("SELECT status FROM inputs").fetchall() == [("complete",)]


def test_encodings_by_year(sample):
    rows = query(sample, "encodings_by_year")
    assert [row[1:] for row in rows if row[0] == 1998] == [
        ("IBM852", 2, 33.3),
        ("ISO-2022-JP", 2, 33.3),
        ("KOI8-R", 2, 33.3),
    ]


def test_encodings_by_tld(sample):
    with (DATASETS / "sample-labels.tsv").open() as file:
        labels = list(csv.DictReader(file, delimiter="\t"))
    pages = [row for row in labels if not row["url"].endswith((".css", ".js", ".json"))]
    japanese = [row["encoding"] for row in pages if urlsplit(row["url"]).hostname.endswith(".jp")]
    rows = query(sample, "encodings_by_tld")
    assert {row[1]: row[2] for row in rows if row[0] == "jp"} == Counter(japanese)


def test_how_decided(sample):
    rows = query(sample, "how_decided")
    assert rows[0][:2] == ("model", "detector")
    assert ("bom", "bom", 2) in rows


def test_declared_against_actual(sample):
    rows = query(sample, "declared_against_actual")
    assert ("ISO-8859-2", "windows-1250", 2, "http://invented-vlaky.cz/") in rows
    assert all(row[0] != row[1] for row in rows)


def test_unknown_labels(sample):
    assert query(sample, "unknown_labels") == [("latin-one", "windows-1252", 2)]


def test_mojibake(sample):
    rows = query(sample, "mojibake")
    assert ("Big5", "windows-1252", "http", 2, "http://invented-shudian.tw/", "false_label") in rows
    causes = {row[4]: row[5] for row in rows}
    assert causes["http://oddities.example/double.html"] == "double_encoded"
    assert causes["http://oddities.example/mixed.html"] == "mixed_encoding"
    assert causes["http://invented-gory.pl/"] == "no_usable_label"
    # The browser's encoding gives the same text on this site, whatever its name.
    assert not [row for row in rows if "invented-limani.gr" in row[4]]


def test_worst_sites(sample):
    assert query(sample, "worst_sites")[0] == ("oddities.example", 3, 5)


def test_tld_modes(sample):
    rows = query(sample, "tld_modes")
    assert ("CentralIso", 7, 4, 0, 2) in rows
    assert [row[4] for row in rows if row[0] == "Greek"] == [0]


def test_findings(sample):
    found = ("double_encoded", 1, 1, "http://oddities.example/double.html")
    assert found in query(sample, "findings")


def test_least_certain(tmp_path):
    sure = record("resource", "http://a.ru/", 2001, RUSSIAN.encode("koi8-r"))
    (tmp_path / "a.warc").write_bytes(sure + record("resource", "http://b.com/", 2001, b"5 \xa4"))
    first, second = query(scan(tmp_path / "out", tmp_path / "a.warc"), "least_certain")
    assert first[:3] == ("a.warc", 1, "http://b.com/")
    assert first[4] < second[4] and first[5] not in (None, first[3])


def test_damaged_inputs(sample, tmp_path):
    assert query(sample, "damaged_inputs") == []
    inputs = [tmp_path / "cut.warc.gz", tmp_path / "junk.warc"]
    inputs[0].write_bytes((DATASETS / "sample.warc.gz").read_bytes()[:-100])
    inputs[1].write_text("no archive")
    rows = query(scan(tmp_path / "out", *inputs, code=3), "damaged_inputs")
    assert {row[:2] for row in rows} == {("cut.warc.gz", "damaged"), ("junk.warc", "failed")}
    assert rows[-1][2:5] == ("not_an_archive", 1, 10)


def test_encodings_with_revisits(sample):
    rows = query(sample, "encodings_with_revisits")
    assert {row[0]: row[1:] for row in rows if row[2]} == {
        "windows-1251": (8, 2),
        "IBM866": (3, 1),
        "KOI8-R": (3, 1),
    }


def test_a_revisit_takes_its_closest_original_from_any_input(tmp_path):
    body, digest = RUSSIAN.encode("koi8-r"), {"Payload_Digest": "sha1:A"}
    originals = [
        record("resource", "http://other.ru/", 2000, body, Record_ID="<urn:x>", **digest),
        *(record("resource", "http://a.ru/", year, body, **digest) for year in (2001, 2002, 2009)),
    ]
    revisits = [
        record("revisit", "http://a.ru/", 2005, Refers_To="<urn:x>", **digest),
        record("revisit", "http://a.ru/", 2005, Refers_To="<urn:lost>", **digest),
        record("revisit", "http://b.ru/", 2005, **digest),
        record("revisit", "http://a.ru/", 2005, Payload_Digest="sha1:B"),
    ]
    (tmp_path / "a.warc").write_bytes(b"".join(originals))
    (tmp_path / "b.warc").write_bytes(b"".join(revisits))
    database = scan(tmp_path / "out", tmp_path / "a.warc", tmp_path / "b.warc")
    select = "SELECT matched_by, original_index, charset FROM revisits ORDER BY warc_record_index"
    assert database.execute(select).fetchall() == [
        ("refers_to", 0, "KOI8-R"),
        ("digest", 2, "KOI8-R"),
        ("digest", 0, "KOI8-R"),
        (None, None, None),
    ]


def recrawl(folder):
    """A page in one file, and in another a revisit with the same head and one with a false one."""
    head = "HTTP/1.1 200 OK\r\nContent-Type: text/html; charset={}\r\n\r\n"
    true, false = (head.format(label).encode() for label in ("koi8-r", "utf-8"))
    url, digest = "http://a.ru/", {"Payload_Digest": "sha1:A"}
    page = record("response", url, 2001, true + RUSSIAN.encode("koi8-r"), **digest)
    revisits = [record("revisit", url, 2005, it, **digest) for it in (true, false)]
    (folder / "a.warc").write_bytes(page)
    (folder / "b.warc").write_bytes(b"".join(revisits) + record("revisit", url + "lost", 2006))
    return scan(folder / "out", folder / "a.warc", folder / "b.warc")


def test_a_revisit_never_has_the_browser_answer_of_another_head(tmp_path):
    select = "SELECT charset, browser_charset, verdict FROM revisits ORDER BY warc_record_index"
    same, lost = ("KOI8-R", "KOI8-R", "consistent"), (None, None, None)
    scanned = recrawl(tmp_path)
    assert scanned.execute(select).fetchall() == [same, ("KOI8-R", None, None), lost]
    merged = merge(tmp_path / "out", tmp_path / "dir")
    assert merged.execute(select).fetchall() == [same, ("KOI8-R", "UTF-8", "contradicted"), lost]
    for database in (scanned, merged):
        assert query(database, "encodings_with_revisits") == [("KOI8-R", 3, 2)]


def test_revisits_by_year(tmp_path):
    assert query(recrawl(tmp_path), "revisits_by_year") == [(2005, 2, 0, 0, 2), (2006, 1, 0, 0, 0)]
    merged = merge(tmp_path / "out", tmp_path / "dir")
    assert query(merged, "revisits_by_year") == [(2005, 2, 2, 1, 2), (2006, 1, 0, 0, 0)]


def test_repairs(sample):
    rows = {row[0]: row for row in query(sample, "repairs")}
    assert rows["encode:windows-1252"][1:] == (1, 1, "http://oddities.example/double.html")


def test_roles(tmp_path):
    records = [
        record("resource", "http://a.ru/", 2001, RUSSIAN.encode("koi8-r")),
        record("conversion", "http://a.ru/", 2001, RUSSIAN.encode()),
        record("resource", "dns:a.ru", 2001, b"192.0.2.1"),
    ]
    (tmp_path / "a.warc").write_bytes(b"".join(records))
    database = scan(tmp_path / "out", tmp_path / "a.warc")
    assert [row[0] for row in query(database, "roles")] == ["crawler", "extract", "page"]
    assert query(database, "encodings_by_year") == [(2001, "KOI8-R", 1, 100)]
    for name in ("encodings_by_tld", "encodings_with_revisits", "how_decided", "least_certain"):
        assert len(query(database, name)) == 1


@pytest.mark.parametrize("is_mixed", [False, True])
def test_tables_without_the_added_columns_open(tmp_path, is_mixed):
    recrawl(tmp_path)
    for table, last in (("records", "browser_is_right"), ("stats", "captures_with_errors")):
        for path in (tmp_path / "out" / table).glob("a.*" if is_mixed else "*"):
            rows = pyarrow.parquet.read_table(path)
            older = rows.select(range(rows.column_names.index(last) + 1))
            pyarrow.parquet.write_table(older, path)
    database = views(tmp_path / "out")
    assert query(database, "encodings_with_revisits") == [("KOI8-R", 3, 2)]
    assert query(database, "encodings_by_year") == [(2001, "KOI8-R", 1, 100)]
    for path in (SQL / "queries").iterdir():
        if path.stem != "common_crawl":
            query(database, path.stem)


def test_common_crawl(sample, tmp_path):
    """The index is a stand-in, with Common Crawl's names and types and warcio's offsets."""
    with (DATASETS / "sample.warc.gz").open("rb") as file:
        records = ArchiveIterator(file)
        next(one for one in records if one.rec_type == "response")
        offset = records.get_record_offset()
    index = duckdb.sql(
        f"""SELECT unnest(['sample.warc.gz', 'other.warc.gz']) AS warc_filename,
        {offset}::INTEGER AS warc_record_offset, 'x' AS url, 'KOI8-U' AS content_charset"""
    )
    index.write_parquet(str(tmp_path / "index.parquet"))
    sample.execute("SET VARIABLE cc_index = ?", [str(tmp_path / "*.parquet")])
    expected = [("KOI8-U", "KOI8-R", 1, "http://invented-biblioteka.ru/")]
    assert query(sample, "common_crawl") == expected


def test_a_tld_mode_that_helps(tmp_path):
    (tmp_path / "a.warc").write_bytes(record("resource", "http://a.cn/", 2001, "书".encode("gbk")))
    assert query(scan(tmp_path / "out", tmp_path / "a.warc"), "tld_modes") == [
        ("Simplified", 1, 1, 1, 0)
    ]
