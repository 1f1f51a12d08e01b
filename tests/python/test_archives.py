import dataclasses
import json
import pickle
import subprocess
from datetime import UTC, datetime

import duckdb
import polars as pl
import pyarrow as pa
import pytest
import warcset
from conftest import COMMAND, RUSSIAN, SAMPLE, record, rows


def test_read_gives_every_column_as_the_command_does(scanned):
    captures = [dataclasses.asdict(capture) for capture in warcset.read(SAMPLE)]
    payloads = [capture.pop("payload") for capture in captures]
    assert captures == scanned
    sizes = [None if payload is None else len(payload) for payload in payloads]
    assert sizes == [row["payload_bytes"] for row in scanned]


def test_batches_are_the_commands_rows_for_each_consumer(scanned):
    captures = warcset.batches(SAMPLE, text=True)
    assert pa.table(captures).to_pylist() == scanned
    assert pl.DataFrame(captures).to_dicts() == scanned
    assert rows(duckdb.sql("FROM captures")) == scanned
    assert "text" not in pa.table(warcset.batches(SAMPLE)).column_names


def test_order_holds_across_chunks_and_inputs(tmp_path):
    for name in "ab":
        pages = (record(f"http://{name}.example/{n}", b"<p>hi") for n in range(3000))
        (tmp_path / f"{name}.warc.gz").write_bytes(b"".join(pages))
    urls = [f"http://{name}.example/{n}" for name in "ab" for n in range(3000)]
    assert [capture.url for capture in warcset.read(tmp_path)] == urls
    assert pa.table(warcset.batches(tmp_path, threads=1))["url"].to_pylist() == urls


def test_visible_and_repaired_text(tmp_path):
    body = f"<script>x()</script><p>{RUSSIAN}".encode("cp1251").decode("cp1252").encode()
    (path := tmp_path / "a.warc.gz").write_bytes(record("http://a.example/", body))
    [capture] = warcset.read(path, text="visible", repair=True)
    assert (capture.text.strip(), capture.payload) == (RUSSIAN, body)
    assert capture.fetch_time == datetime(2004, 5, 6, 7, 8, 9, tzinfo=UTC)
    assert pickle.loads(pickle.dumps(capture)) == capture


def test_damage_warns_each_time_and_reading_goes_on(damaged):
    for _ in range(2):
        with pytest.warns(warcset.DamageWarning) as warned:
            assert len(list(warcset.read(damaged))) == 3
        assert (warned[0].message.skipped_bytes, warned[0].filename) == (99, __file__)
    with pytest.warns(warcset.DamageWarning):
        assert len(pa.table(warcset.batches(damaged))) == 3


def test_damage_raises_if_asked(damaged):
    with pytest.raises(warcset.DamageError) as caught:
        list(warcset.read(damaged, on_damage="raise"))
    assert pickle.loads(pickle.dumps(caught.value)).skipped_bytes == 99
    with pytest.raises(pa.ArrowException, match="DamageError"):
        pa.table(warcset.batches(damaged, on_damage="raise"))


def test_no_archive_is_an_error_alone_and_a_warning_among_others(tmp_path):
    (path := tmp_path / "notes.warc").write_text("no archive")
    with pytest.raises(OSError, match="notes.warc"):
        list(warcset.read(path))
    with pytest.warns(warcset.DamageWarning, match="notes.warc"):
        assert len(list(warcset.read([path, SAMPLE]))) == 137


@pytest.mark.parametrize("call", [warcset.read, warcset.batches])
def test_mistakes_are_raised_at_the_call(call, tmp_path):
    with pytest.raises(FileNotFoundError):
        call(tmp_path / "missing.warc")
    with pytest.raises(ValueError, match="--colour"):
        call(SAMPLE, colour="red")
    with pytest.raises(ValueError, match="on_damage"):
        call(SAMPLE, on_damage="ignore")


def test_scan_gives_the_commands_summary(tmp_path):
    summary = warcset.scan(SAMPLE, tmp_path / "a", locale="cs", no_detect_tld=["ru", "pl"])
    flags = ["--locale=cs", "--no-detect-tld=ru,pl", "--json"]
    printed = json.loads(subprocess.check_output([COMMAND, "scan", SAMPLE, "-o", tmp_path, *flags]))
    varying = {"seconds": 0, "output": ""}
    assert summary | varying == printed | varying
    assert warcset.scan([SAMPLE], tmp_path, locale="cs", no_detect_tld="pl,ru")["skipped"] == 1


def test_scan_warns_of_damage(damaged, tmp_path):
    with pytest.warns(warcset.DamageWarning, match="damaged.warc.gz"):
        assert warcset.scan(damaged, tmp_path / "out")["damaged"] == 1


def test_the_command_has_its_exit_codes(damaged, tmp_path):
    assert subprocess.run([COMMAND, "scan", damaged, "-o", tmp_path / "out"]).returncode == 3
    assert subprocess.run([COMMAND, "scan", "missing", "-o", tmp_path / "out"]).returncode == 2
