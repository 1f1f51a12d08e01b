"""A collection in real pywb and Chromium, on loopback: garbled before its patch, and right after.

With PICTURE set to a file's name, this also draws the manual's picture.
"""

import base64
import gzip
import hashlib
import http.client
import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import pytest

BIN = Path(sys.executable).parent
WARCSET = os.environ.get("WARCSET", Path(__file__).parents[2] / "target/release/warcset")
FIRST, LATER = "20040506070809", "20120102030405"
RUSSIAN = "С понедельника читальный зал работает до восьми часов вечера."
KOREAN = "시립 도서관은 일요일을 빼고 날마다 문을 엽니다. " * 3
FRENCH = "La bibliothèque est fermée à côté de l'école, où les élèves déjeunent."
LIE = "text/html; charset=iso-8859-1"
SCRIPTS = "<script src=/fr.js></script><script src=/ru.js></script>"
HOME = f"<h1>Районная библиотека</h1><p>{RUSSIAN}</p>{SCRIPTS}".encode("cp1251")


def page(text, codec="cp1251"):
    return f"<html><body><p>{text}</p></body></html>".encode(codec)


def script(text, codec):
    return f'document.body.append(new Text("{text} "))'.encode(codec)


def record(path, content_type, body, *, status="200 OK", time=FIRST, kind="response", more=""):
    block = f"HTTP/1.1 {status}\r\nContent-Type: {content_type}\r\n{more}\r\n".encode()
    block += body if kind == "response" else b""
    date = "{}{}-{}-{}T{}:{}:{}Z".format(*(time[at : at + 2] for at in range(0, 14, 2)))
    digest = base64.b32encode(hashlib.sha1(body).digest()).decode()
    fields = {
        "WARC-Type": kind,
        "WARC-Record-ID": f"<urn:test:{time}{path}>",
        "WARC-Target-URI": f"http://library.example{path}",
        "WARC-Date": date,
        "WARC-Payload-Digest": f"sha1:{digest}",
        "Content-Type": "application/http; msgtype=response",
        "Content-Length": len(block),
    }
    if kind == "revisit":
        fields["WARC-Refers-To-Target-URI"] = fields["WARC-Target-URI"]
    if path == "/identified":
        fields["WARC-Identified-Payload-Type"] = "text/html"
    header = "".join(f"{name}: {value}\r\n" for name, value in fields.items())
    return gzip.compress(f"WARC/1.0\r\n{header}\r\n".encode() + block + b"\r\n\r\n")


def arc_record(url, block):
    line = f"{url} 127.0.0.1 {FIRST} text/html {len(block)}\n".encode()
    return gzip.compress(line + block + b"\n")


ARCHIVES = {
    "a.warc.gz": [
        record("/", LIE, HOME),
        record("/identified", LIE, page(RUSSIAN + "1")),
        record("/johab", LIE, page(KOREAN, "johab")),
        record("/gzip", LIE, gzip.compress(page(RUSSIAN)), more="Content-Encoding: gzip\r\n"),
        record("/changed", "text/html; charset=windows-1251", page(RUSSIAN + "2")),
        record("/missing", LIE, page(RUSSIAN + "3"), status="404 Not Found"),
        record("/moved", LIE, page(RUSSIAN + "4"), status="301 Moved", more="Location: /johab\r\n"),
    ],
    "z.warc.gz": [
        record("/fr.js", "text/javascript", script(FRENCH, "cp1252")),
        record("/ru.js", "text/javascript", script("Новые книги уже на полках.", "cp1251")),
        record("/changed", LIE, page(RUSSIAN + "2"), time=LATER, kind="revisit"),
    ],
    "old.arc.gz": [
        arc_record(
            "filedesc://old.arc",
            b"1 0 test\nURL IP-address Archive-date Content-type Archive-length\n",
        ),
        arc_record(
            "http://library.example/arc",
            f"HTTP/1.0 200 OK\r\nContent-Type: {LIE}\r\n\r\n".encode() + page(RUSSIAN),
        ),
    ],
}
GARBLED = {
    (FIRST, "/"): RUSSIAN,
    (FIRST, "/identified"): RUSSIAN,
    (FIRST, "/johab"): KOREAN.strip(),
    (FIRST, "/gzip"): RUSSIAN,
    (FIRST, "/missing"): RUSSIAN,
    (FIRST, "/arc"): RUSSIAN,
    (LATER, "/changed"): RUSSIAN,
}


def run(folder, *command):
    return subprocess.run(command, cwd=folder, check=True, capture_output=True, timeout=300).stdout


@contextmanager
def wayback(folder):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [BIN / "wayback", "--bind", "127.0.0.1", "--port", str(port)]
    with subprocess.Popen(command, cwd=folder, stderr=subprocess.DEVNULL) as server:
        try:
            for _ in range(1200):
                with socket.socket() as client:
                    if client.connect_ex(("127.0.0.1", port)) == 0:
                        break
                time.sleep(0.1)
            yield port
        finally:
            server.kill()


def address(when, path):
    return f"/library/{when}/http://library.example{path}"


def chromium(folder, url, *flags):
    """It can resolve no name, so it reaches loopback alone."""
    quiet = [
        "--headless",
        "--disable-gpu",
        "--disable-quic",
        "--no-first-run",
        "--no-proxy-server",
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
    ]
    quiet += ["--no-sandbox"] if os.geteuid() == 0 else []
    quiet += [
        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
        f"--user-data-dir={folder}/profile",
    ]
    return run(folder, shutil.which("chromium"), *quiet, *flags, url).decode()


def look(folder, name):
    """What the browser shows of each capture, and the status and Location of some."""
    with wayback(folder) as port:
        browser, root = folder / name, f"http://127.0.0.1:{port}"
        browser.mkdir()
        shown = {key: chromium(browser, root + address(*key), "--dump-dom") for key in GARBLED}
        if "PICTURE" in os.environ:
            chromium(browser, root + address(FIRST, "/"), "--screenshot", "--window-size=520,320")
        answers = {}
        for path in ("/", "/missing", "/moved"):
            connection = http.client.HTTPConnection("127.0.0.1", port, timeout=60)
            connection.request("GET", address(FIRST, path))
            response = connection.getresponse()
            answers[path] = response.status, response.getheader("Location", "").removeprefix(root)
    return shown, answers


@pytest.fixture(scope="module")
def before_and_after(tmp_path_factory):
    folder = tmp_path_factory.mktemp("replay")
    (folder / "config.yaml").write_text("framed_replay: false\n")
    for name, records in ARCHIVES.items():
        (folder / name).write_bytes(b"".join(records))
    run(folder, BIN / "wb-manager", "init", "library")
    run(folder, BIN / "wb-manager", "add", "library", *(n for n in ARCHIVES if "warc" in n))
    shutil.copy(folder / "old.arc.gz", folder / "collections/library/archive")
    run(folder, BIN / "wb-manager", "reindex", "library")
    before = look(folder, "before")
    run(folder, WARCSET, "scan", "collections/library/archive", "-o", "out")
    run(folder, WARCSET, "merge", "out", "-o", "merged")
    run(folder, WARCSET, "patch", "merged", "-o", "fixes.warc.gz")
    run(folder, BIN / "wb-manager", "add", "library", "fixes.warc.gz")
    after = look(folder, "after")
    if picture := os.environ.get("PICTURE"):
        figures = "".join(
            f"<td><b>{n}</b><br><img src={n}/screenshot.png border=1>" for n in ("before", "after")
        )
        (folder / "both.html").write_text(f"<table style='font: 16px sans-serif'><tr>{figures}")
        chromium(
            folder,
            (folder / "both.html").as_uri(),
            f"--screenshot={Path(picture).resolve()}",
            "--window-size=1080,370",
        )
    return before, after


@pytest.mark.parametrize("capture", GARBLED, ids=lambda capture: capture[1])
def test_it_is_garbled_before_and_right_after(before_and_after, capture):
    (before, _), (after, _) = before_and_after
    assert "<p>" in before[capture] and GARBLED[capture] not in before[capture]
    assert GARBLED[capture] in after[capture]


def test_scripts_that_inherit_end_up_right(before_and_after):
    before, after = (shown[FIRST, "/"] for shown, _ in before_and_after)
    assert FRENCH in before and "Новые книги" not in before
    assert FRENCH in after and "Новые книги" in after


def test_redirects_and_errors_are_unchanged(before_and_after):
    (_, before), (_, after) = before_and_after
    assert [status for status, _ in before.values()] == [200, 404, 301]
    assert before["/moved"][1].endswith("/johab")
    assert after == before
