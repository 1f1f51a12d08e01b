import json
import os
import select
import signal
import subprocess
import sys
import threading
from pathlib import Path

import pyarrow.dataset
import pytest
from pyarrow.fs import FileSelector
from remote_support import ROOT, SAMPLE, WARCSET, local_rows, record, rows, warcset

pytest.importorskip("pyspark")

JOB = ROOT / "pipelines/spark/warcset_spark.py"
CONF = {
    "spark.driver.host": "127.0.0.1",
    "spark.driver.bindAddress": "127.0.0.1",
    "spark.ui.enabled": "false",
    "spark.log.level": "WARN",
}
SQL_TYPES = {
    "string": "string",
    "bool": "boolean",
    "int16": "smallint",
    "int32": "int",
    "int64": "bigint",
    "float": "float",
    "double": "double",
    "timestamp[us, tz=UTC]": "timestamp",
}
LIST_TYPES = {
    "flags": "array<string>",
    "repair": "array<string>",
    "open_to": "array<string>",
    "candidates": "array<struct<charset:string,probability:float>>",
}


@pytest.fixture(autouse=True)
def spark_environment(monkeypatch, tmp_path):
    monkeypatch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
    monkeypatch.setenv("PYSPARK_PYTHON", sys.executable)
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}:{os.environ['PATH']}")
    monkeypatch.chdir(tmp_path)


def submit(names, base, output, own=(), passed_on=()):
    Path("list").write_text("\r\n".join(names))
    # --files is how the binary reaches a remote driver.
    command = ["spark-submit", "--master", "local-cluster[2,1,1024]", "--files", WARCSET]
    command += [word for name, value in CONF.items() for word in ("--conf", f"{name}={value}")]
    command += [JOB, "--inputs-from=list", "-o", output, "--summary=summary.json", *own]
    command += ["--binary", WARCSET, "--batch=2", "--", "--base", base, *passed_on]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)


def finish(job, code):
    log = job.communicate(timeout=600)[0]
    assert job.returncode == code, log
    return json.loads(Path("summary.json").read_text()), log


def test_a_second_submit_scans_what_failed_and_merges_in_shards(server, s3, bucket, tmp_path):
    server.files = {
        "a.warc.gz": SAMPLE,
        "b.warc": record(0, b"\xe0\xe1"),
        "cut.warc": record(1, b"x" * 99)[:-50],
    }
    names, out = [*server.files, "late.warc"], f"s3://{bucket}/out"
    Path("rules.csv").write_text("url,charset\nhttp://example.org/0,IBM866\n")
    counts, log = finish(submit(names, server.url, out, passed_on=["--text"]), 3)
    assert (counts["complete"], counts["damaged"], counts["failed"]) == (2, 1, 1)
    assert "failed: late.warc: HTTP 404" in log

    server.files["late.warc"] = record(2, b"x" * 99)[:-50]
    index = [f'a)/ 20040506070809 {{"filename": "{name}"}}' for name in names * 3]
    sharded = ["--merge", f"s3://{bucket}/merged", "--shards=3"]
    passed_on = ["--text", "--overrides", "rules.csv"]
    counts, _ = finish(submit(index, server.url, out, sharded, passed_on), 3)
    assert (counts["damaged"], counts["skipped"]) == (1, 3)
    marks = rows(f"{bucket}/out", "inputs", s3)
    assert len(marks) == 4
    captures = sum(mark["captures"] for mark in marks)
    assert len(rows(f"{bucket}/out", filesystem=s3)) == counts["merge"]["captures"] == captures
    assert "b.warc" in [row["warc_filename"] for row in rows(f"{bucket}/out", "text", s3)]
    warcset("merge", out, "-o", tmp_path / "whole", "--overrides=rules.csv")
    assert rows(f"{bucket}/merged", filesystem=s3) == rows(tmp_path / "whole")
    assert "override" in [row["charset_source"] for row in rows(tmp_path / "whole")]
    assert len(s3.get_file_info(FileSelector(f"{bucket}/merged/records"))) == 3


def test_a_bad_line_ends_the_job_before_spark_starts(server):
    Path("list").write_text("a.warc\nb.warc,12\n")
    flags = ["--inputs-from=list", "-o", "out", "--binary", WARCSET, "--", "--base", server.url]
    done = subprocess.run([sys.executable, JOB, *flags], capture_output=True, text=True)
    assert (done.returncode, server.requests) == (2, []) and "line 2" in done.stderr


@pytest.mark.skipif(sys.platform != "linux", reason="needs prctl")
def test_a_scan_dies_with_its_worker(server):
    asked = threading.Event()
    server.fault = lambda _: asked.set() or "stall"
    command = [WARCSET, "scan", *server.urls(1), "-o", "out", "--timeout=600"]
    code = f"import runpy; runpy.run_path({str(JOB)!r})['run']({command!r}, [])"
    with subprocess.Popen([sys.executable, "-c", code]) as worker:
        assert asked.wait(120)
        [(scan, _)] = descendants(worker.pid)
        with open(os.pidfd_open(scan), "rb", buffering=0) as ended:
            worker.kill()
            assert select.select([ended], [], [], 60)[0]


def test_spark_sql_reads_the_tables(tmp_path):
    from pyspark.sql import SparkSession

    local_rows(tmp_path, {"a.warc.gz": SAMPLE})
    with SparkSession.builder.master("local[1]").config(map=CONF).getOrCreate() as spark:
        for table in ("records", "stats", "problems", "inputs"):
            written = pyarrow.dataset.dataset(tmp_path / "local" / table)
            read = spark.sql(f"SELECT * FROM parquet.`{tmp_path}/local/{table}`")
            types = {
                f.name: LIST_TYPES.get(f.name) or SQL_TYPES[str(f.type)] for f in written.schema
            }
            assert dict(read.dtypes) == types
            assert len(read.collect()) == written.count_rows()


def descendants(pid):
    for listing in Path(f"/proc/{pid}/task").glob("*/children"):
        try:
            for child in map(int, listing.read_text().split()):
                yield child, Path(f"/proc/{child}/cmdline").read_bytes()
                yield from descendants(child)
        except OSError:
            continue


@pytest.mark.skipif("KILL_EXECUTOR" not in os.environ, reason="run scripts/test/remote kill")
def test_a_killed_executor_leaves_no_duplicates(server, s3, bucket, tmp_path):
    server.files = {f"{n}.warc.gz": SAMPLE for n in range(8)}
    expected = local_rows(tmp_path, server.files)
    started, killed = threading.Event(), threading.Event()

    def hold(request):
        # The driver has asked about each input by then.
        if request.number == len(server.files) + 8:
            started.set()
            killed.wait(60)

    server.fault = hold
    job = submit(server.files, server.url, f"s3://{bucket}/out")
    assert started.wait(300)
    executor = next(
        pid
        for pid, command in descendants(job.pid)
        if b"CoarseGrainedExecutorBackend" in command
        and any(b"\0scan\0" in child for _, child in descendants(pid))
    )
    os.kill(executor, signal.SIGKILL)
    killed.set()
    _, log = finish(job, 0)
    assert "Lost task" in log
    assert rows(f"{bucket}/out", filesystem=s3) == expected
    assert [mark["status"] for mark in rows(f"{bucket}/out", "inputs", s3)] == ["complete"] * 8
