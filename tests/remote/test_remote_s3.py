import random
import subprocess
from concurrent.futures import ThreadPoolExecutor

from pyarrow.fs import FileSelector
from remote_support import SAMPLE, WARCSET, large_archive, local_rows, record, rows, scan, warcset


def put(s3, folder, files):
    def upload(name):
        with s3.open_output_stream(f"{folder}/{name}", compression=None) as stream:
            stream.write(files[name])

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(upload, files))


def test_scan_resume_change_and_prune(s3, bucket, tmp_path):
    files = {"large.warc": large_archive(), "a b+%20é#.warc.gz": SAMPLE}
    put(s3, f"{bucket}/in", files | {"notes.txt": b"x", ".hidden.warc": b"x"})
    base, out = f"s3://{bucket}/in", f"{bucket}/out"
    flags = [base, "--base", base, "-o", f"s3://{out}"]
    assert scan(*flags)["complete"] == 2
    assert rows(out, filesystem=s3) == local_rows(tmp_path, files)
    assert scan(*flags)["skipped"] == 2

    # A read that fails leaves the earlier rows.
    for content, code, captures in [(b"junk", 3, 400), (record(0, b"new"), 0, 1)]:
        put(s3, f"{bucket}/in", {"large.warc": content})
        assert scan(*flags, code=code)["skipped"] == 1
        assert rows(out, "inputs", s3)[1]["captures"] == captures
        own = [row for row in rows(out, filesystem=s3) if row["warc_filename"] == "large.warc"]
        assert (len(own), len(rows(out, "problems", s3))) == (captures, 0)
    assert warcset("cat", "large.warc", "--base", base, "--offset=0").stdout == "new"

    s3.delete_file(f"{bucket}/in/a b+%20é#.warc.gz")
    warcset("prune", f"s3://{out}", "--yes")
    assert len(rows(out, filesystem=s3)) == 1
    warcset("prune", base, code=2)


def test_listings_of_over_a_thousand_keys(s3, bucket):
    put(s3, f"{bucket}/in", {f"{n}.warc": record(n, b"x") for n in range(1010)})
    flags = [f"s3://{bucket}/in/", "-o", f"s3://{bucket}/out", "-j8"]
    assert scan(*flags)["complete"] == 1010
    assert scan(*flags)["skipped"] == 1010


def test_runs_that_race_leave_one_set_of_rows(s3, bucket, tmp_path, server):
    server.files = {f"{n}.warc": record(n, b"x") for n in range(20)}
    (tmp_path / "list").write_text("\n".join(server.files))
    flags = ["--inputs-from", tmp_path / "list", "-o", f"s3://{bucket}/out"]
    # One of the three fails on every input.
    bases = [server.url, f"{server.url}/missing", server.url]
    runs = [subprocess.Popen([WARCSET, "scan", *flags, "--base", base]) for base in bases]
    assert [run.wait() for run in runs] == [0, 3, 0]
    assert scan(*flags, "--base", server.url)["skipped"] == 20
    assert rows(f"{bucket}/out", filesystem=s3) == local_rows(tmp_path, server.files)
    assert rows(f"{bucket}/out", "problems", s3) == []


def test_a_large_table_is_uploaded_in_parts(s3, bucket, tmp_path):
    noise = random.Random(1)
    data = b"".join(record(noise.randbytes(2000).hex(), b"x") for _ in range(2500))
    expected = local_rows(tmp_path, {"a.warc": data})
    scan(tmp_path / "in", "--base", tmp_path / "in", "-o", f"s3://{bucket}")
    assert s3.get_file_info(FileSelector(f"{bucket}/records"))[0].size > 8 << 20
    assert rows(bucket, filesystem=s3) == expected


def test_credentials(s3, bucket, tmp_path, monkeypatch):
    s3.create_dir("public")
    put(s3, "public", {"a.warc": record(0, b"x")})
    scan("s3://public", "-o", "s3://public/out")
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", "HUSH")
    monkeypatch.setenv("AWS_SESSION_TOKEN", "HUSH")
    message = warcset("scan", f"s3://{bucket}/", "-o", tmp_path, code=1).stderr
    assert "HTTP 4" in message and "HUSH" not in message
    (tmp_path / "c.toml").write_text("no-sign-request = true")
    assert scan("s3://public", "-o", tmp_path, "--config", tmp_path / "c.toml")["complete"] == 1
    warcset("diff", "s3://public/out", tmp_path, "--no-sign-request", "--fail-on-change")
    page = tmp_path / "report.html"
    assert (
        "1 capture" in warcset("report", "s3://public/out", "--no-sign-request", "-o", page).stdout
    )


def test_a_listing_is_signed_whatever_its_prefix_holds(s3, bucket, tmp_path):
    prefix = f"{bucket}/a b+%20é&=~"
    put(s3, prefix, {"<a> &.warc": record(0, b"x")})
    assert scan(f"s3://{prefix}/", "-o", tmp_path)["complete"] == 1
    assert rows(tmp_path)[0]["warc_filename"] == f"s3://{prefix}/<a> &.warc"
