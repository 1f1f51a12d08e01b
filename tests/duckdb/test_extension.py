"""Loads what scripts/build-duckdb-extension wrote, and holds its answers against the command's."""

import gzip
import os
import random
import subprocess
import sys
import threading
from pathlib import Path

import duckdb
import pytest

ROOT = Path(__file__).resolve().parents[2]
EXTENSION = ROOT / "target/warcset.duckdb_extension"
WARCSET = Path(os.environ.get("WARCSET", ROOT / "target/debug/warcset")).resolve()
SAMPLE = ROOT / "datasets/sample.warc.gz"
RUSSIAN = "Мы получили новые книги по истории нашего города."
BULK = random.Random(1).randbytes(10_000)


def connect(database=":memory:"):
    db = duckdb.connect(database, config={"allow_unsigned_extensions": True})
    db.execute(f"LOAD '{EXTENSION}'")
    return db


@pytest.fixture
def db():
    with connect() as connection:
        yield connection


def rows(db, query):
    return db.sql(query).to_arrow_table().to_pylist()


def one(db, expression, *parameters):
    return db.execute(f"SELECT {expression}", parameters).fetchall()[0][0]


def page(url, body=b"<p>hi"):
    head = (
        f"WARC/1.1\r\nWARC-Type: resource\r\nWARC-Target-URI: {url}\r\nContent-Length: {len(body)}"
    )
    return gzip.compress(head.encode() + b"\r\n\r\n" + body + b"\r\n\r\n")


@pytest.mark.parametrize(("text", "repair"), [("full", False), ("visible", True)])
def test_rows_and_types_are_a_scans(db, tmp_path, text, repair):
    flags = [f"--text={text}", f"--repair={str(repair).lower()}"]
    subprocess.run([WARCSET, "scan", SAMPLE, "-o", tmp_path, *flags], check=True)
    ours = f"FROM read_warcset('{SAMPLE}', text := '{text}', repair := {repair})"
    theirs = f"""SELECT r.*, t.text FROM '{tmp_path}/records/*.parquet' r
        LEFT JOIN '{tmp_path}/text/*.parquet' t USING (warc_record_index)"""
    assert db.sql(ours).types == db.sql(theirs).types
    order = " ORDER BY warc_record_index"
    assert rows(db, ours + order) == rows(db, theirs + order) != []


def test_any_columns_come_in_any_order(db):
    source = f"FROM read_warcset('{SAMPLE}', text := 'full')"
    whole = rows(db, f"{source} ORDER BY warc_record_index")
    some = rows(db, f"SELECT text, candidates, url {source} ORDER BY warc_record_index")
    assert some == [{key: row[key] for key in ("text", "candidates", "url")} for row in whole]
    assert one(db, f"count(*) {source}") == len(whole)


@pytest.mark.parametrize("threads", [1, 4])
def test_every_row_of_many_files_comes_once(db, tmp_path, threads):
    for name in "abc":
        pages = (page(f"http://{name}.example/{n}") for n in range(2100))
        (tmp_path / f"{name}.warc.gz").write_bytes(b"".join(pages))
    db.execute(f"SET threads = {threads}")
    assert one(db, f"[count(*), count(DISTINCT url)] FROM read_warcset('{tmp_path}')") == [6300] * 2


def test_patterns_lists_and_folders(db, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("a.warc.gz", "[x].warc.gz", ".hidden.warc.gz", "d/b.warc.gz", "d/e/c.warc.gz"):
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_bytes(page(name))

    def names(given):
        return one(db, "list(warc_filename ORDER BY warc_filename) FROM read_warcset(?)", given)

    assert names("*.warc.gz") == ["[x].warc.gz", "a.warc.gz"]
    assert names("[x].warc.gz") == ["[x].warc.gz"]
    assert names("*/[ab].warc.gz") == ["d/b.warc.gz"]
    assert (
        names("d/**/?.warc.gz") == names("d/**") == names("d") == ["d/b.warc.gz", "d/e/c.warc.gz"]
    )
    assert names(["a.warc.gz", "./a.*"]) == ["a.warc.gz"]


def test_damage_names_its_file_unless_it_is_ignored(db, tmp_path):
    (tmp_path / "cut.warc.gz").write_bytes(page("a") + b"?" * 99 + page("b"))
    (tmp_path / "junk.warc").write_text("no archive")
    for name in ("cut.warc.gz", "junk.warc"):
        with pytest.raises(duckdb.Error, match=f"{name}: .*ignore_errors"):
            rows(db, f"FROM read_warcset('{tmp_path / name}')")
    source = f"read_warcset('{tmp_path}/*', ignore_errors := true)"
    assert one(db, f"list(url ORDER BY url) FROM {source}") == ["a", "b"]


def test_a_limit_stops_the_reading(db, tmp_path):
    (path := tmp_path / "a.warc.gz").write_bytes(page("a", BULK) * 8000 + b"?" * 99 + page("b"))
    assert len(rows(db, f"SELECT url FROM read_warcset('{path}') LIMIT 3")) == 3


def test_an_interrupt_stops_a_query(db, tmp_path):
    """That is what Ctrl-C sends in DuckDB's command line. The query would read 40 GB."""
    (tmp_path / "0.warc.gz").write_bytes(page("a", BULK) * 2000)
    for number in range(1, 2000):
        (tmp_path / f"{number}.warc.gz").hardlink_to(tmp_path / "0.warc.gz")
    threading.Timer(1, db.interrupt).start()
    with pytest.raises(duckdb.InterruptException):
        db.execute(f"SELECT count(*) FROM read_warcset('{tmp_path}')").fetchall()
    assert one(db, "1") == 1


def test_a_rows_payload_decodes_to_its_text(db):
    found = rows(
        db,
        f"""SELECT text, payload_bytes, warcset_decode(payload, charset) AS decoded,
            octet_length(payload) AS length
        FROM (SELECT *, warcset_payload(warc_filename, warc_record_offset) AS payload
            FROM read_warcset('{SAMPLE}', text := 'full'))""",
    )
    assert [(row["decoded"], row["length"]) for row in found] == [
        (row["text"], row["payload_bytes"]) for row in found
    ]
    assert any(row["length"] is None for row in found), "the sample has revisits"


def test_functions_of_values(db):
    koi8 = RUSSIAN.encode("koi8-r")
    assert one(db, "warcset_decode(?)", koi8) == RUSSIAN
    assert one(db, "warcset_decode(?, 'latin1')", b"\0\xe9") == "\0é"
    assert one(db, "warcset_decode(?)", b"\x89PNG\r\n\x1a\n\0\0") is None
    assert one(db, "warcset_repair('Un cafÃ© crÃ¨me')") == "Un café crème"
    told = one(db, "warcset_detect(?, 'text/html; charset=latin1', 'http://a.ru/')", koi8)
    assert (told["charset"], told["browser_charset"]) == ("KOI8-R", "windows-1252")
    assert len(one(db, "warcset_detect(?).candidates", b"5 \xa4")) > 1


def test_null_gives_null_among_other_rows(db):
    found = db.execute(
        """SELECT warcset_detect(b) IS NULL, warcset_detect(b).flags, warcset_decode(b),
            warcset_repair(decode(b))
        FROM (SELECT n, if(n % 2 = 0, NULL, encode(n::VARCHAR)) AS b FROM range(2100) t(n))
        ORDER BY n"""
    ).fetchall()
    null = (True, None, None, None)
    assert found == [(False, [], str(n), str(n)) if n % 2 else null for n in range(2100)]


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ("FROM read_warcset('no-such.warc')", "no-such.warc"),
        ("FROM read_warcset('no-such/*.warc')", "no file matches"),
        ("FROM read_warcset('')", "no path"),
        ("FROM read_warcset(NULL)", "a path or a list"),
        ("FROM read_warcset([1])", "a path or a list"),
        (f"FROM read_warcset('{SAMPLE}', text := 'all')", "'visible'"),
        (f"SELECT warcset_payload('{SAMPLE}', 1)", "offset 1"),
        (f"SELECT warcset_payload('{SAMPLE}', -1)", "offset -1"),
        ("SELECT warcset_payload('a' || chr(27) || chr(0), 0)", r"a\\u\{1b\}"),
        ("SELECT warcset_decode('a'::BLOB, 'klingon')", "klingon"),
    ],
)
def test_a_mistake_is_an_error_and_the_connection_lives(db, query, cause):
    with pytest.raises(duckdb.Error, match=cause):
        rows(db, query)
    assert one(db, "1") == 1


def test_nothing_is_read_once_external_access_is_off(db):
    reads = [f"FROM read_warcset('{SAMPLE}')", f"SELECT warcset_payload('{SAMPLE}', 0)"]
    for number, query in enumerate(reads):
        db.execute(f"PREPARE p{number} AS {query}")
        assert rows(db, f"EXECUTE p{number}")
    db.execute("SET enable_external_access = false")
    for query in [*reads, "EXECUTE p0", "EXECUTE p1", "FROM read_warcset('no-such/*')"]:
        with pytest.raises(duckdb.Error, match="enable_external_access"):
            rows(db, query)
    assert one(db, "warcset_decode('a'::BLOB)") == "a"


def test_the_database_closes(tmp_path):
    with connect(tmp_path / "a.db") as db:
        db.execute(f"CREATE TABLE captures AS FROM read_warcset('{SAMPLE}')")
    assert [path.name for path in tmp_path.iterdir()] == ["a.db"]
    reopen = f"import duckdb; duckdb.connect('{tmp_path}/a.db').execute('FROM captures')"
    subprocess.run([sys.executable, "-c", reopen], check=True)


def test_the_manuals_queries_run(db, monkeypatch):
    monkeypatch.chdir(ROOT)
    blocks = (ROOT / "docs/duckdb.md").read_text().split("```sql\n")[1:]
    assert blocks and all(rows(db, block.split("```")[0]) for block in blocks)
