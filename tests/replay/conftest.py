"""Real pywb, ReplayWeb.page and Chromium, on loopback."""

import os
import re
import shutil
import socket
import subprocess
import sys
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright
from replay_pages import MADE, SAMPLE

BIN = Path(sys.executable).parent
WARCSET = os.environ.get("WARCSET", Path(__file__).parents[2] / "target/release/warcset")
TYPES = {".js": "text/javascript", ".html": "text/html; charset=utf-8"}


@pytest.fixture(scope="session")
def root(tmp_path_factory):
    return tmp_path_factory.mktemp("replay")


@pytest.fixture(scope="session")
def run(root):
    def run(line):
        program, *words = line.split()
        program = Path(WARCSET).resolve() if program == "warcset" else BIN / program
        done = subprocess.run(
            [program, *words], cwd=root, capture_output=True, text=True, timeout=300
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done

    return run


@pytest.fixture(scope="session")
def folder(root, run):
    """The recipes of docs/replay.md, each on a copy of one collection."""
    for name in ("unpatched", "added", "indexed"):
        archive = root / "collections" / name / "archive"
        archive.mkdir(parents=True)
        archive.with_name("indexes").mkdir()
        shutil.copy(SAMPLE, archive)
        (archive / "made.warc.gz").write_bytes(MADE)
    crawl, indexed = "collections/unpatched/archive", "collections/indexed"
    run("wb-manager reindex unpatched")
    shutil.copy(
        root / "collections/unpatched/indexes/index.cdxj", root / "collections/added/indexes"
    )
    run(f"warcset scan {crawl} -o out")
    run("warcset merge out -o merged")
    run("warcset patch merged -o fixes.warc.gz")
    run("wb-manager add added fixes.warc.gz")

    run(f"cdxj-indexer --sort --post-append {crawl} -o index.cdxj")
    indexes = f"--index index.cdxj --index-output {indexed}/indexes/index.cdxj"
    run(f"warcset patch merged -o {indexed}/archive/fixes.warc.gz {indexes}")

    run(f"wacz create {crawl}/sample.warc.gz {crawl}/made.warc.gz --detect-pages -o unpatched.wacz")
    run("warcset scan unpatched.wacz -o packed")
    run("warcset merge packed -o packed-merged")
    run("warcset patch packed-merged --wacz unpatched.wacz -o patched.wacz")
    run("wacz validate -f patched.wacz")
    return root


@pytest.fixture(scope="session")
def pywb(folder):
    (folder / "config.yaml").write_text("framed_replay: true\n")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [BIN / "wayback", "--bind", "127.0.0.1", "--port", str(port)]
    with subprocess.Popen(
        command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    ) as server:
        try:
            for _ in range(1200):
                with socket.socket() as client:
                    if client.connect_ex(("127.0.0.1", port)) == 0:
                        break
                time.sleep(0.1)
            yield f"http://127.0.0.1:{port}"
        finally:
            server.kill()


@pytest.fixture(scope="session")
def replaywebpage(folder):
    """The application and the WACZs, with the ranges that it reads those by."""
    application = Path(os.environ["REPLAYWEBPAGE"])
    files = {f"/{name}": application / name for name in ("index.html", "ui.js", "sw.js")}
    files |= {f"/{path.name}": path for path in folder.glob("*.wacz")} | {"/": files["/index.html"]}

    class Files(BaseHTTPRequestHandler):
        def do_GET(self):
            if not (path := files.get(self.path.partition("?")[0])):
                return self.send_error(404)
            body = whole = path.read_bytes()
            asked = re.fullmatch(r"bytes=(\d+)-(\d*)", self.headers.get("Range", ""))
            self.send_response(206 if asked else 200)
            if asked:
                start = int(asked[1])
                body = whole[start : int(asked[2] or len(whole)) + 1]
                self.send_header(
                    "Content-Range", f"bytes {start}-{start + len(body) - 1}/{len(whole)}"
                )
            self.send_header("Accept-Ranges", "bytes")
            self.send_header("Content-Type", TYPES.get(path.suffix, "application/zip"))
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body if self.command == "GET" else b"")

        def do_HEAD(self):
            self.do_GET()

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Files) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.fixture(scope="session")
def browser():
    """It can resolve no name, so it reaches loopback alone."""
    flags = ["--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags)


@pytest.fixture
def tab(browser):
    with browser.new_context() as context:
        context.set_default_timeout(120_000)
        yield context.new_page()
