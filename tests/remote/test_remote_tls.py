"""HTTPS, with certificate authorities that the tests make."""

import ssl

import pytest
import trustme
from faulty_server import FaultyServer, Reply
from remote_support import large_archive, record, scan, warcset


@pytest.fixture
def authority(tmp_path):
    authority = trustme.CA()
    authority.cert_pem.write_to_path(tmp_path / "own.pem")
    trustme.CA().cert_pem.write_to_path(tmp_path / "stranger.pem")
    return authority


def serve(authority, name="127.0.0.1"):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert(name).configure_cert(context)
    server = FaultyServer(context)
    server.files = {"bucket/a.warc": record(0, b"x")}
    return server


def test_a_trusted_server_is_read(authority, tmp_path, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "own.pem"))
    with serve(authority) as server:
        server.files = {"a.warc": large_archive()}
        server.fault = lambda request: "drop" if request.number % 2 else None
        assert scan(f"{server.url}/a.warc", "-o", tmp_path / "out")["captures"] == 400


@pytest.mark.parametrize(
    "roots, name, cause",
    [
        (None, "127.0.0.1", "invalid peer certificate"),
        ("stranger.pem", "127.0.0.1", "invalid peer certificate"),
        ("own.pem", "other.example", "not valid for name"),
    ],
)
def test_a_bad_certificate_is_final(authority, tmp_path, monkeypatch, roots, name, cause):
    if roots:
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / roots))
    # It is for S3 alone.
    monkeypatch.setenv("AWS_CA_BUNDLE", str(tmp_path / "own.pem"))
    with serve(authority, name) as server:
        done = warcset("scan", f"{server.url}/bucket/a.warc", "-o", tmp_path / "out", code=3)
    assert cause in done.stderr and "gave up" not in done.stderr and server.requests == []


@pytest.mark.parametrize(
    "bundle, roots, code, cause",
    [
        ("own.pem", "stranger.pem", 0, ""),
        (None, "own.pem", 0, ""),
        ("stranger.pem", "own.pem", 3, "invalid peer certificate"),
        ("missing.pem", "own.pem", 2, "AWS_CA_BUNDLE"),
        ("empty.pem", "own.pem", 2, "no certificates"),
    ],
)
def test_aws_ca_bundle(authority, tmp_path, monkeypatch, bundle, roots, code, cause):
    (tmp_path / "empty.pem").touch()
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / roots))
    monkeypatch.setenv("AWS_CA_BUNDLE", str(tmp_path / bundle) if bundle else "")
    with serve(authority) as server:
        monkeypatch.setenv("AWS_ENDPOINT_URL", server.url)
        flags = ["s3://bucket/a.warc", "--no-sign-request", "-o", tmp_path / "out"]
        assert cause in warcset("scan", *flags, code=code).stderr


def test_a_login_for_https_is_not_sent_in_the_clear(authority, other, tmp_path, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "own.pem"))
    other.files = {"a.warc": record(0, b"x")}
    (tmp_path / "cookies.txt").write_text("127.0.0.1\tFALSE\t/\tTRUE\t0\tsig\tHUSH\n")
    with serve(authority) as server:
        server.fault = lambda _: Reply(302, {"Location": f"{other.url}/a.warc"})
        flags = ["--headers-from", tmp_path / "cookies.txt", "-o", tmp_path / "out"]
        scan(f"{server.url}/a.warc", *flags)
    assert server.requests[0].headers["Cookie"] == "sig=HUSH"
    assert {request.headers["Cookie"] for request in other.requests} == {None}
