"""What a public server sees of a scan. Only lower bounds are put on times."""

import gzip
import json
import socket
import time
from email.utils import formatdate
from itertools import pairwise

import pytest
from faulty_server import Reply
from remote_support import large_archive, rows, scan, small_archives, warcset


def pauses(requests):
    return [later.at - earlier.at for earlier, later in pairwise(requests)]


@pytest.mark.parametrize("status", [429, 500, 503])
def test_a_refusal_is_not_repeated_within_a_second(server, tmp_path, status):
    server.files = small_archives(1)
    server.fault = lambda request: status if request.number == 1 else None
    assert scan(*server.urls(1), "-o", tmp_path)["complete"] == 1
    assert pauses(server.requests)[0] >= 1


@pytest.mark.parametrize("as_date", [False, True])
def test_retry_after_pauses_the_whole_host(server, tmp_path, as_date):
    def fault(request):
        later = formatdate(time.time() + 4, usegmt=True) if as_date else "3"
        return Reply(503, {"Retry-After": later}) if request.number == 1 else None

    # With no retries, the next request is another input's.
    server.files, server.fault = small_archives(20), fault
    assert scan(*server.urls(20), "-o", tmp_path, "-j1", "--retries=0", code=3)["complete"] == 19
    assert "001" in server.requests[1].path and pauses(server.requests)[0] >= 3


def test_a_pause_of_an_hour_fails_that_host_alone(server, other, tmp_path):
    server.fault, other.files = lambda _: Reply(429, {"Retry-After": "3600"}), small_archives(1)
    summary = scan(*server.urls(20), *other.urls(1), "-o", tmp_path, "-j1", code=3)
    assert (summary["complete"], summary["failed"], len(server.requests)) == (1, 20, 1)
    assert all("wait for 3600 s" in row["message"] for row in rows(tmp_path, "problems"))


def test_denials_slow_the_scan_and_do_not_cost_the_files_after_them(server, tmp_path):
    server.files = small_archives(20)
    server.fault = lambda request: 403 if request.path < "/007" else None
    assert scan(*server.urls(20), "-o", tmp_path, "-j1", code=3)["complete"] == 13
    assert min(pauses(server.requests[4:8])) >= 0.9


def test_new_inputs_are_asked_about_in_their_turn(server, tmp_path):
    server.files = small_archives(20)
    scan(*server.urls(20), "-o", tmp_path, "-j1")
    assert [request.is_probe for request in server.requests] == [True, False] * 20
    server.requests.clear()
    assert scan(*server.urls(20), "-o", tmp_path)["skipped"] == 20
    assert [request.is_probe for request in server.requests] == [True] * 20


def test_a_dead_host_is_given_up(tmp_path):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        urls = [f"http://127.0.0.1:{closed.getsockname()[1]}/{n:02}.warc" for n in range(20)]
        scan(*urls, "-o", tmp_path, "-j1", "--retries=2", code=3)
    first, second, _, *rest = [row["message"] for row in rows(tmp_path, "problems")]
    assert first.endswith("after try 3") and second.endswith("after try 1")
    assert len(rest) == 17 and all(message.startswith("not asked") for message in rest)


def test_one_bad_file_does_not_end_a_good_host(server, tmp_path):
    server.files = small_archives(20)
    server.fault = lambda request: 500 if "000" in request.path else None
    assert scan(*server.urls(20), "-o", tmp_path, "-j1", "--retries=1", code=3)["complete"] == 19


def test_a_redirect_is_remembered_and_renewed(server, other, tmp_path):
    other.files = {"a.warc": large_archive("text/html; charset=utf-8")}
    server.fault = lambda request: Reply(302, {"Location": f"{other.url}/a.warc?{request.number}"})
    other.fault = lambda request: 403 if request.path.endswith("?1") and request.start else None
    assert scan(f"{server.url}/a.warc", "-o", tmp_path, "-j1")["captures"] == 400
    assert len(server.requests) == 2 and len(other.requests) > 4


@pytest.mark.parametrize("target, cause", [("/a.warc", "too many"), ("data:,x", "other than HTTP")])
def test_a_bad_redirect_fails_the_input(server, tmp_path, target, cause):
    server.fault = lambda _: Reply(307, {"Location": target})
    assert cause in warcset("scan", f"{server.url}/a.warc", "-o", tmp_path, code=3).stderr


def test_an_index_leads_to_its_archives_and_never_to_the_captured_site(server, other, tmp_path):
    page = f"{other.url}/page"
    fields = [json.dumps({"url": page, "filename": f"00{n % 2}.warc"}) for n in range(5000)]
    server.files = small_archives(2) | {
        "a.cdx": f"{page} 20040506070809 {page} text/html 200 A - - 9 0 000.warc".encode(),
        "a.cdxj.gz": b"".join(gzip.compress(f"a)/ 20040506070809 {f}\n".encode()) for f in fields),
    }
    for index, count in (("a.cdx", 1), ("a.cdxj.gz", 2)):
        flags = ["--inputs-from", f"{server.url}/{index}", "--base", server.url]
        assert scan(*flags, "-o", tmp_path / index)["complete"] == count
    assert other.requests == []


def test_a_bad_line_is_refused_before_any_request(server, tmp_path):
    (tmp_path / "list").write_text(f"s3://bucket/prefix/\n{server.url}/a.warc\nftp://h/b.warc")
    flags = ["--inputs-from", tmp_path / "list", "s3://bucket/more", "--no-sign-request"]
    assert "line 3" in warcset("scan", *flags, "-o", tmp_path / "out", code=2).stderr
    assert server.requests == []
