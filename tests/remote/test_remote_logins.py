"""Secrets reach the hosts that they are listed for, and nothing else."""

import base64

import pytest
from faulty_server import Reply
from remote_support import rows, scan, small_archives, warcset

BASIC = "Basic " + base64.b64encode(b"me:HUSH@1").decode()


@pytest.mark.parametrize(
    "text, name, value",
    [
        ("\ufeff[http://HOST]\r\nauthorization: LOW HUSH\r\n", "Authorization", "LOW HUSH"),
        ("[http://HOST]\nCookie: user=me; sig=HUSH", "Cookie", "user=me; sig=HUSH"),
        ("[http://me:HUSH%401@HOST]", "Authorization", BASIC),
    ],
)
def test_a_header_goes_to_its_host_alone(server, other, tmp_path, text, name, value):
    def guard(request):
        if request.headers.get(name) != value:
            return 401
        return Reply(302, {"Location": other.urls(1)[0]})

    server.fault, other.files = guard, small_archives(1)
    (tmp_path / "logins").write_text(text.replace("HOST", server.url.removeprefix("http://")))
    flags = [*server.urls(1), "--headers-from", tmp_path / "logins"]
    done = warcset("scan", *flags, "-o", tmp_path / "out")
    assert warcset("cat", *flags, "--index=0").stdout == "x"
    assert other.requests and not any(name in request.headers for request in other.requests)
    tables = [rows(tmp_path / "out", table) for table in ("records", "problems", "inputs")]
    assert "HUSH" not in f"{tables} {done.stdout} {done.stderr}"


def test_a_cookies_txt_and_a_redirects_cookie_are_both_sent(server, tmp_path):
    def guard(request):
        if request.path == "/download/a.warc":
            return Reply(302, {"Location": "/000.warc", "Set-Cookie": "node=7; Path=/; HttpOnly"})
        return None if request.headers.get("Cookie") == "sig=HUSH; node=7" else 403

    server.files, server.fault = small_archives(1), guard
    cookies = "# Netscape HTTP Cookie File\n\n127.0.0.1\tFALSE\t/\tFALSE\t0\tsig\tHUSH\n"
    (tmp_path / "cookies.txt").write_text(cookies + "a.example\tFALSE\t/\tFALSE\t0\tx\ty\n")
    flags = ["--headers-from", tmp_path / "cookies.txt", "-o", tmp_path / "out"]
    assert scan(f"{server.url}/download/a.warc", *flags)["complete"] == 1


def test_a_urls_password_follows_a_redirect_within_its_origin_only(server, other, tmp_path):
    hops = {"/a.warc?HUSH": f"{server.url}/b.warc", "/b.warc": other.urls(1)[0]}
    server.fault = lambda request: Reply(302, {"Location": hops[request.path]})
    other.files = small_archives(1)
    scan(server.url.replace("//", "//me:HUSH%401@") + "/a.warc?HUSH", "-o", tmp_path)
    assert [request.headers["Authorization"] for request in server.requests] == [BASIC] * 2
    for request in other.requests:
        assert "Authorization" not in request.headers and "HUSH" not in str(request.headers)


def test_mistakes_are_named_without_the_secret(server, tmp_path):
    server.fault = lambda _: 403
    flags = [*server.urls(1), "--headers-from", tmp_path / "logins", "-o", tmp_path / "out"]
    for text, code, cause in [
        ("Cookie: a=HUSH", 2, "logins: line 1: name the host"),
        ("[a.example]\nCookie: a=HUSH", 3, f"no headers are listed for it at {server.url}"),
    ]:
        (tmp_path / "logins").write_text(text)
        message = warcset("scan", *flags, code=code).stderr
        assert cause in message and "HUSH" not in message
