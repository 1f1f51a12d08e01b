import gzip
import io
import zipfile

import pytest
from remote_support import SAMPLE, large_archive, local_rows, record, rows, scan, warcset

FILES = {"large.warc": large_archive(), "sample.warc.gz": SAMPLE}
PASSING = {
    "none": lambda request: None,
    "429 and 503": lambda request: {1: 429, 3: 503, 6: 500}.get(request.number),
    "every body dropped": lambda request: "drop",
    "stall": lambda request: "stall" if request.number == 6 else None,
    "no ranges": lambda request: "no ranges",
    "ranges ignored at times": lambda request: "no ranges" if request.number % 5 == 0 else None,
    "no length": lambda request: "no length",
}


@pytest.fixture(scope="module")
def expected(tmp_path_factory):
    return local_rows(tmp_path_factory.mktemp("local"), FILES)


@pytest.mark.parametrize("fault", PASSING)
def test_rows_equal_a_local_scans(server, tmp_path, expected, fault):
    server.files = FILES | {"paths.gz": gzip.compress("\n".join(FILES).encode())}
    server.fault = PASSING[fault]
    flags = ["--inputs-from", f"{server.url}/paths.gz", "--base", server.url, "--timeout=3"]
    assert scan(*flags, "-o", tmp_path, "-j4")["complete"] == 2
    assert rows(tmp_path) == expected
    assert scan(*flags, "-o", tmp_path)["skipped"] == 2


@pytest.mark.parametrize("threads", [1, 4])
@pytest.mark.parametrize("fault", [None, "drop"])
def test_bytes_are_fetched_once(server, tmp_path, threads, fault):
    # A page without a label could be a frame, and so may be fetched again for its links.
    archive = large_archive("text/html; charset=utf-8")
    server.files, server.fault = {"large.warc": archive}, lambda *_: fault
    scan(f"{server.url}/large.warc", "-o", tmp_path, "-j", threads)
    assert server.sent < 1.15 * len(archive)
    # With more threads, the number of requests depends on how they are scheduled.
    assert fault or threads > 1 or len(server.requests) <= 8


@pytest.mark.parametrize("fault, cause", [(503, "HTTP 503"), ("change", "changed"), (404, "404")])
def test_a_fault_in_mid_file_fails_the_input_until_the_next_run(server, tmp_path, fault, cause):
    server.files = FILES
    server.fault = lambda request: fault if request.start > 15_000_000 else "drop"
    flags = [f"{server.url}/large.warc", "-o", tmp_path, "--retries=1"]
    assert scan(*flags, code=3)["failed"] == 1
    [problem] = rows(tmp_path, "problems")
    assert problem["kind"] == "unreadable" and cause in problem["message"]
    assert rows(tmp_path) == []
    server.fault = PASSING["none"]
    assert scan(*flags)["captures"] == 400


@pytest.mark.parametrize("status", [403, 404])
def test_refusals_are_not_retried(server, tmp_path, status):
    server.fault = lambda *_: status
    done = warcset("scan", f"{server.url}/a.warc", "-o", tmp_path, code=3)
    assert f"HTTP {status}" in done.stderr
    assert len(server.requests) <= 2


def test_an_empty_object_is_no_archive(server, tmp_path):
    server.files = {"a.warc": b""}
    scan(f"{server.url}/a.warc", "-o", tmp_path, code=3)
    assert rows(tmp_path, "problems")[0]["kind"] == "not_an_archive"


def test_secrets_stay_out_and_an_expired_url_keeps_its_rows(server, tmp_path):
    server.files = FILES
    url = server.url.replace("//", "//HUSH:HUSH@") + "/{}?X-Amz-Signature=HUSH{}"
    urls = [url.format("sample.warc.gz", 1), url.format("missing.warc", 1)]
    done = warcset("scan", *urls, "-o", tmp_path, code=3)
    assert all(request.path.endswith("=HUSH1") for request in server.requests)
    tables = [rows(tmp_path, table) for table in ("records", "stats", "problems", "inputs")]
    assert "HUSH" not in f"{tables} {done.stdout} {done.stderr}"
    assert scan(url.format("sample.warc.gz", 2), "-o", tmp_path)["skipped"] == 1
    server.fault = lambda *_: 404
    assert scan(urls[0], "-o", tmp_path, code=3)["failed"] == 1
    warcset("prune", tmp_path, "--yes")
    assert rows(tmp_path) == tables[0] != []


def test_cat_fetches_little(server, expected):
    server.files = FILES
    offset = expected[301]["warc_record_offset"]
    done = warcset("cat", "large.warc", "--base", server.url, "--offset", offset, "--alone")
    assert done.stdout == "<p>page 150"
    assert server.sent < 1 << 20


def test_cat_finds_a_member_of_a_wacz(server):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as wacz:
        for name in "ab":
            wacz.writestr(f"archive/{name}.warc", record(0, name.encode()))
    server.files = {"x.wacz": packed.getvalue()}
    assert warcset("cat", f"{server.url}/x.wacz#archive/b.warc", "--offset=0").stdout == "b"


def test_the_metadata_service_is_asked_only_on_request(server, tmp_path):
    flags = ["s3://bucket/a.warc", "-o", tmp_path]
    assert "--no-sign-request" in warcset("scan", *flags, code=2).stderr
    assert server.requests == []
    warcset("scan", *flags, "--instance-metadata", code=3)
    assert server.requests[0].path == "/latest/api/token"
