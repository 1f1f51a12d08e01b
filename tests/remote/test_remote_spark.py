import json
import os
import signal
import subprocess
import sys
import threading
from pathlib import Path

import pyarrow.dataset
import pytest
from remote_support import ROOT, SAMPLE, WARCSET, local_rows, record, rows

pytest.importorskip("pyspark")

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
    "candidates": "array<struct<charset:string,probability:float>>",
}


@pytest.fixture(autouse=True)
def spark_environment(monkeypatch, tmp_path):
    monkeypatch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
    monkeypatch.setenv("PYSPARK_PYTHON", sys.executable)
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}:{os.environ['PATH']}")
    monkeypatch.chdir(tmp_path)


def submit(names, base, output):
    Path("list").write_text("\r\n".join(names))
    command = ["spark-submit", "--master", "local-cluster[2,1,1024]"]
    command += [word for name, value in CONF.items() for word in ("--conf", f"{name}={value}")]
    command += [ROOT / "pipelines/spark/warcset_spark.py", "--inputs-from=list", "-o", output]
    command += ["--binary", WARCSET, "--batch=2", "--", "--base", base]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)


def finish(job, code):
    log = job.communicate(timeout=600)[0]
    assert job.returncode == code, log
    return json.loads(next(line for line in log.splitlines() if line.startswith('{"complete'))), log


def test_failed_inputs_set_the_exit_code_and_a_second_submit_does_only_them(server, s3, bucket):
    server.files = {
        "a.warc.gz": SAMPLE,
        "b.warc": record(0, b"x"),
        "cut.warc": record(0, b"x" * 99)[:-50],
    }
    names = [*server.files, "late.warc"]
    counts, log = finish(submit(names, server.url, f"s3://{bucket}/out"), 3)
    assert (counts["complete"], counts["damaged"], counts["failed"]) == (2, 1, 1)
    assert "failed: late.warc: HTTP 404" in log
    server.files["late.warc"] = record(0, b"x" * 99)[:-50]
    counts, _ = finish(submit(names, server.url, f"s3://{bucket}/out"), 0)
    assert (counts["damaged"], counts["skipped"]) == (1, 3)
    marks = rows(f"{bucket}/out", "inputs", s3)
    assert len(marks) == 4
    assert len(rows(f"{bucket}/out", filesystem=s3)) == sum(mark["captures"] for mark in marks)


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


@pytest.mark.skipif("KILL_EXECUTOR" not in os.environ, reason="run scripts/test-remote kill")
def test_a_killed_executor_leaves_no_duplicates(server, s3, bucket, tmp_path):
    server.files = {f"{n}.warc.gz": SAMPLE for n in range(8)}
    expected = local_rows(tmp_path, server.files)
    started, killed = threading.Event(), threading.Event()

    def hold(number, offset):
        if number == 12:
            started.set()
            killed.wait(60)

    server.fault = hold
    job = submit(server.files, server.url, f"s3://{bucket}/out")
    assert started.wait(300)
    # Its scan lives on, and so races with the task's second try.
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
